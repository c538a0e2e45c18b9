"""One cause, one alarm: the strongest rule speaks, and the others fold under it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum

from domains.vocabulary import MOBILITY, REST
from health_assets.plans.document import Plan, RuleCard, TrippedBreaker
from health_assets.plans.facts import clause, sentence

# A bad night explains these as well, so they need no alarm of their own beside it.
_UNDER_SLEEP = ("recovery", "energy", "mind")


class Force(IntEnum):
    ADVICE = 0
    LIFTED = 1
    SOFTENS = 2
    HOLDS = 3
    RESTS = 4
    STOPS = 5


_EFFECTS = {
    Force.SOFTENS: "That rules out hard sessions.",
    Force.HOLDS: "Hard sessions are on hold.",
    Force.RESTS: "That calls for rest.",
    Force.STOPS: "No reading or override sets this aside.",
}


@dataclass(frozen=True)
class Alarm:
    """`checks` are the escalations among the rules that are `folded` under it."""

    cause: str
    rule_id: str
    force: Force
    reading: str | None
    effect: str | None
    exit: str | None
    advice: str | None = None
    is_escalation: bool = False
    folded: list[str] = field(default_factory=list)
    checks: list["Alarm"] = field(default_factory=list)

    @property
    def label(self) -> str:
        if self.is_escalation:
            return "Check"
        labels = {Force.STOPS: "Hard stop", Force.LIFTED: "Lifted", Force.ADVICE: "Note"}
        return labels.get(self.force, "Alarm")

    @property
    def enforced(self) -> bool:
        return self.force >= Force.SOFTENS

    @property
    def text(self) -> str:
        return " ".join(filter(None, (sentence([self.reading]), self.effect, self.advice)))


def alarms(plan: Plan) -> list[Alarm]:
    """Strongest first."""
    fired = [*_breakers(plan), *_escalations(plan), *_cross_domain(plan)]
    fired.sort(key=lambda alarm: -alarm.force)
    sleep_leads = any(alarm.cause == "sleep" and alarm.enforced for alarm in fired)
    groups: dict[str, list[Alarm]] = {}
    for alarm in fired:
        under_sleep = sleep_leads and alarm.cause in _UNDER_SLEEP
        groups.setdefault("sleep" if under_sleep else alarm.cause, []).append(alarm)
    return [_lead(plan, cause, group) for cause, group in groups.items()]


def readings_that_bind(plan: Plan) -> list[str | None]:
    """The reading of each cause that limits the day, strongest first, before any folding."""
    fired = sorted(
        (*_breakers(plan), *_escalations(plan), *_cross_domain(plan)), key=lambda a: -a.force
    )
    first = {alarm.cause: alarm.reading for alarm in reversed(fired) if alarm.enforced}
    return [first[cause] for cause in dict.fromkeys(a.cause for a in fired if a.enforced)]


def _lead(plan: Plan, cause: str, group: list[Alarm]) -> Alarm:
    lead = next(alarm for alarm in group if alarm.cause == cause)
    others = [alarm for alarm in group if alarm is not lead]
    # "Run up to 30 min" would advise more than a day of rest.
    outdone = plan.verdict == "rest" and Force.ADVICE < lead.force < Force.RESTS
    return replace(
        lead,
        advice=None if outdone else lead.advice,
        folded=[alarm.rule_id for alarm in others],
        checks=[alarm for alarm in others if alarm.is_escalation],
    )


def _breakers(plan: Plan) -> Iterator[Alarm]:
    for breaker in plan.breakers:
        if breaker.state == "overridden":
            continue
        force = _force(plan, breaker)
        effect, advice = _EFFECTS.get(force), breaker.advice
        voters = {"recovery", *(item.domain for item in plan.recommendations if item.vote)}
        if breaker.ceilings and force == Force.SOFTENS and voters.isdisjoint(breaker.ceilings):
            effect = f"That limits {' and '.join(breaker.ceilings)}."
        if breaker.state == "lifted":
            outcome = "so only hard sessions are out" if breaker.ceilings else "so it binds nothing"
            effect = f"Your {breaker.lifted_by}, lifts this, {outcome}."
            advice = (
                None
                if breaker.ceilings or plan.verdict != "go"
                else "Easy is still the safer choice."
            )
        reading = clause(plan, breaker.metric)
        yield Alarm(breaker.cause, breaker.breaker, force, reading, effect, breaker.exit, advice)


def _force(plan: Plan, breaker: TrippedBreaker) -> Force:
    if breaker.authority == "hard_stop":
        return Force.STOPS
    if not breaker.ceilings:
        return Force.LIFTED if breaker.state == "lifted" else Force.ADVICE
    voters = (breaker.ceilings.get(domain or "") for domain in ("recovery", plan.voting_sport))
    return Force.RESTS if {MOBILITY, REST} & set(voters) else Force.SOFTENS


def _escalations(plan: Plan) -> Iterator[Alarm]:
    for item in plan.recommendations:
        rule_id = item.proposal.escalation
        if rule_id and item.proposal.escalation_state == "enforced":
            card = plan.rules[rule_id]
            force = _blocking(card) if item.vote else Force.ADVICE
            reading = clause(plan, card.metric)
            cause = card.cause or item.domain
            yield Alarm(cause, rule_id, force, reading, _EFFECTS.get(force), card.exit, None, True)


def _cross_domain(plan: Plan) -> Iterator[Alarm]:
    """A rule that met only a sport with no vote today has nothing to say about the day."""
    voters = ("recovery", plan.voting_sport)
    fired = {f.rule_id: f for f in plan.firings if f.state != "overridden" and f.domain in voters}
    for rule_id, firing in fired.items():
        card = plan.rules.get(rule_id)
        if card is None or card.cause is None:
            continue
        force = {"block": _blocking(card), "soften": Force.SOFTENS}.get(firing.tier, Force.ADVICE)
        effect = _EFFECTS.get(force, "Today's plan is less sure for it.")
        yield Alarm(card.cause, rule_id, force, clause(plan, firing.metric), effect, card.exit)


def _blocking(card: RuleCard) -> Force:
    return Force.RESTS if card.cause == "recovery" else Force.HOLDS
