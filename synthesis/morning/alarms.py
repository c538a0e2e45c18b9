"""Each alarm's force and exit. A cause has one alarm: its strongest rule, over the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal

from domains.vocabulary import BY_RACE_DAY, MOBILITY, REST, SPORT_DOMAINS
from synthesis.advice.model import NEAR_MISS
from synthesis.morning.gauges import Measured, measure
from synthesis.morning.records import Decided, Decision, RuleCard, TrippedBreaker
from synthesis.morning.subjects import subject

# A cause that explains others, which then need no alarm of their own beside it.
_EXPLAINS = {
    "sleep": ("recovery", "energy", "mind"),
    "unwell": ("recovery", "energy", "soreness"),
    "strain": ("recovery",),
}
# What an alarm does, where its force alone does not say.
Effect = Literal["near_miss", "one_sport", "other_sports", "lifted", "part_lifted", "less_sure"]


class Force(IntEnum):
    ADVICE = 0
    LIFTED = 1
    SOFTENS = 2
    HOLDS = 3
    RESTS = 4
    STOPS = 5


@dataclass(frozen=True)
class Exit:
    """What clears an alarm: the first of these that it has. `declared` words give no reading."""

    easy_days: int | None = None
    own_words: str | None = None
    line: Measured | None = None
    declared: str | None = None
    or_full_nights: int | None = None


@dataclass(frozen=True)
class Raised:
    """A rule that limits the day, or advises on it. `limits` are the domains under its ceilings.

    It is `outdone` on a day of rest that others call for, when its own exit would not free the day.
    `checks` are the escalations among the rules that are `folded` under it.
    """

    cause: str
    rule_id: str
    force: Force
    metric: str | None
    measured: Measured | None
    exit: Exit
    effect: Effect | None = None
    limits: tuple[str, ...] = ()
    advice: str | None = None
    deep_work_hours: float | None = None
    is_escalation: bool = False
    outdone: bool = False
    folded: tuple[str, ...] = ()
    checks: tuple["Raised", ...] = ()

    @property
    def enforced(self) -> bool:
        return self.force >= Force.SOFTENS


def raised(day: Decided) -> list[Raised]:
    """Every rule, the strongest first."""
    fired = (*_breakers(day), *_escalations(day), *_cross_domain(day))
    found = (_within_the_day(day, _ending_last(alarm, fired)) for alarm in fired)
    return sorted(found, key=lambda alarm: (-alarm.force, alarm.cause not in _EXPLAINS))


def folded(day: Decided) -> list[Raised]:
    """One alarm a cause, the strongest first."""
    fired = raised(day)
    leading = dict.fromkeys(alarm.cause for alarm in fired if alarm.enforced)
    groups: dict[str, list[Raised]] = {}
    for alarm in fired:
        over = (cause for cause in leading if alarm.cause in _EXPLAINS.get(cause, ()))
        groups.setdefault(next(over, alarm.cause), []).append(alarm)
    return [_lead(cause, group) for cause, group in groups.items()]


def _lead(cause: str, group: list[Raised]) -> Raised:
    lead = next(alarm for alarm in group if alarm.cause == cause)
    others = [alarm for alarm in group if alarm is not lead]
    own = subject(lead.metric)
    return replace(
        lead,
        folded=tuple(alarm.rule_id for alarm in others),
        checks=tuple(a for a in others if a.is_escalation and subject(a.metric) != own),
    )


def _within_the_day(day: Decided, alarm: Raised) -> Raised:
    if day.verdict == "rest" and Force.LIFTED <= alarm.force < Force.RESTS:
        # Advice that suits a mild alarm may allow more than a day of rest does.
        return replace(alarm, outdone=True, advice=None)
    was_close = alarm.enforced and any(row.because == NEAR_MISS for row in day.advice)
    return replace(alarm, effect="near_miss") if was_close and alarm.cause == "sleep" else alarm


def _ending_last(alarm: Raised, fired: Sequence[Raised]) -> Raised:
    """Where equal rules read one quantity, the limit holds until it is past the furthest line."""
    if not (own := alarm.measured) or not alarm.enforced:
        return alarm
    alike = (
        (each.measured.distance, each)
        for each in (alarm, *fired)
        if (each.force, each.cause) == (alarm.force, alarm.cause)
        if each.measured and each.measured.signal == own.signal
    )
    _, last = max(alike, key=lambda pair: pair[0])
    return replace(alarm, exit=last.exit, measured=last.measured)


def _breakers(day: Decided) -> Iterator[Raised]:
    for each in day.breakers:
        force, is_lifted = _force(day, each), each.state == "lifted"
        is_beside_the_point = force == Force.LIFTED and day.verdict != "go"
        if each.state == "overridden" or each.lifted_by == BY_RACE_DAY or is_beside_the_point:
            continue
        measured = measure(day, each.metric, each.threshold, each.origin)
        days_back = round(each.reading) if each.metric == "easy_days_back" else None
        declared = day.rules[each.breaker].exit if each.breaker in day.rules else None
        yield Raised(
            *(each.cause, each.breaker, force, each.metric, measured),
            Exit(days_back, each.own_exit, measured, declared, each.or_full_nights),
            _effect(day, each, force),
            limits=tuple(each.ceilings or ()),
            advice=None if is_lifted else each.advice,
            deep_work_hours=None if is_lifted else each.deep_work_hours,
        )


def _force(day: Decided, breaker: TrippedBreaker) -> Force:
    if breaker.authority == "hard_stop":
        return Force.STOPS
    if not breaker.ceilings:
        return Force.LIFTED if breaker.state == "lifted" else Force.ADVICE
    voters = (breaker.ceilings.get(domain or "") for domain in ("recovery", day.voting_sport))
    return Force.RESTS if {MOBILITY, REST} & set(voters) else Force.SOFTENS


def _effect(day: Decided, breaker: TrippedBreaker, force: Force) -> Effect | None:
    if breaker.state == "lifted":
        return "part_lifted" if breaker.ceilings else "lifted"
    voters = {"recovery", *(item.domain for item in day.recommendations if item.vote)}
    spares_the_voters = voters.isdisjoint(breaker.ceilings or ())
    if force != Force.SOFTENS:
        return None
    if breaker.cause == "injury" and breaker.metric != "injury_bars_hard_sessions":
        return "other_sports"
    return "one_sport" if spares_the_voters else None


def _escalations(day: Decided) -> Iterator[Raised]:
    for item in day.recommendations:
        rule_id = item.proposal.escalation
        if not rule_id or item.proposal.escalation_state != "enforced":
            continue
        card = day.rules[rule_id]
        if (cause := card.cause or item.domain) in day.readings.causes_set_aside:
            continue
        decisions = (d for d in item.proposal.policy_decisions if d.rule_id == rule_id)
        met = next(decisions, Decision(rule_id, "escalate", ""))
        metric, force = met.metric or card.metric, _blocking(card) if item.vote else Force.ADVICE
        measured, ends = measure(day, metric, met.threshold, met.origin), Exit(declared=card.exit)
        yield Raised(cause, rule_id, force, metric, measured, ends, is_escalation=True)


def _cross_domain(day: Decided) -> Iterator[Raised]:
    """A rule that met only a sport with no part in the day has nothing to say about it."""
    changed = (SPORT_DOMAINS.get(row.planned_sport or "") for row in day.advice if row.because)
    voters = ("recovery", day.voting_sport, *changed)
    fired = {f.rule_id: f for f in day.firings if f.state != "overridden" and f.domain in voters}
    for rule_id, firing in fired.items():
        card = day.rules.get(rule_id)
        if card is None or card.cause is None:
            continue
        force = {"block": _blocking(card), "soften": Force.SOFTENS}.get(firing.tier, Force.ADVICE)
        measured = measure(day, firing.metric, firing.threshold, firing.origin)
        effect: Effect | None = "less_sure" if force == Force.ADVICE else None
        if force == Force.SOFTENS and day.allows == "any":
            effect = "one_sport"
        ends = Exit(line=measured, declared=card.exit)
        yield Raised(
            card.cause, rule_id, force, firing.metric, measured, ends, effect, (firing.domain,)
        )


def _blocking(card: RuleCard) -> Force:
    return Force.RESTS if card.cause == "recovery" else Force.HOLDS
