"""A plan that was issued without advice rows, as a plan of today. Its actions stay as they are.

The rows say what that plan said in words. It gave no steps and no loads, so they have none.
"""

from dataclasses import replace
from typing import TypeVar

from domains import vocabulary as v
from sources.session_text import read_sessions
from sources.sessions import REST, Session
from synthesis.advice.model import INJURED, Advised
from synthesis.morning.records import Decided, Line, TrippedBreaker

D = TypeVar("D", bound=Decided)
# Our own breakers' advice as those plans hold it, and the part of it that they told.
_TOLD = {
    "An easy walk at most. Deep work up to 4 h, a 20 min nap, and stop at 22:00.": None,
    "Run up to 30 min with your heart rate up to 145. Lift 30% less. Nap 20-30 min.": None,
    "Walk only. Lift 50% less.": None,
    "Caffeine before 10:00. Deep work up to 3 h.": "Keep caffeine to your first hours awake.",
    "Nap 20-30 min.": None,
    "Deep work up to 2 h.": None,
    "Cut volume.": None,
}


def upgraded(plan: D) -> D:
    allows = _allows(plan)
    rows = [_row(plan, allows, each, place) for place, each in enumerate(_planned(plan))]
    to_do = [row for row in rows if row.trains]
    nothing = Advised(plan.date, f"issued-{plan.date}", REST, "suggested")
    rest = replace(rows[0], sport=REST) if rows else nothing
    return replace(
        plan,
        allows=allows,
        advice=(to_do or [rest]) if plan.verdict else [],
        breakers=[_reworded(each) for each in plan.breakers],
        lines=plan.lines or _own_lines(plan),
    )


def _allows(plan: Decided) -> str | None:
    easing = {item.action for item in plan.recommendations if item.vote == "easy"}
    if plan.endurance and plan.endurance.vote:
        easing.add(plan.endurance.action)
    recovery = plan.of("recovery")
    rest = "mobility" if recovery and recovery.action == v.MOBILITY else "walk"
    return {
        "go": "any",
        "easy": "tempo" if easing == {v.TEMPO} else "easy",
        "rest": "nothing" if plan.readings.status_unwell else rest,
    }.get(plan.verdict or "")


def _planned(plan: Decided) -> list[Session]:
    if not (text := plan.readings.planned_session_type):
        return []
    read, names = read_sessions(text, plan.date), ("sport", "intensity", "minutes")
    stated = (
        Session(plan.date, *(plan.signals.get(f"{at}_{name}") for name in names))  # type: ignore[arg-type]
        for at in ("session", "second_session")
    )
    found = [each for each in stated if each.is_read] or read
    return [replace(found[0], named_type=read[0].named_type), *found[1:]]


def _row(plan: Decided, allows: str | None, session: Session, place: int) -> Advised:
    row = Advised(
        *(plan.date, f"issued-{plan.date}-{place + 1}", session.sport, "as_planned"),
        intensity=session.intensity,
        minutes=session.minutes,
        named_type=session.named_type,
        planned_sport=session.sport,
        planned_intensity=session.intensity,
        planned_minutes=session.minutes,
    )
    is_injured = session.sport in plan.readings.injured_sports and not plan.overrides
    if session.sport == REST or not (is_injured or plan.verdict in ("easy", "rest")):
        return row
    row = replace(row, because=INJURED if is_injured else plan.decided_by)
    if is_injured or plan.verdict == "rest":
        return replace(row, change="dropped", intensity=None, minutes=0)
    if session.is_light:
        return replace(row, because=None)
    if allows == "tempo" and not place and session.intensity in ("hard", "race"):
        return replace(row, change="eased", intensity="moderate")
    if session.intensity == "long" and session.minutes:
        return replace(row, change="shortened", intensity="easy", minutes=session.minutes // 2)
    crosses = any(item.vote and item.action == v.CROSS_TRAIN for item in plan.recommendations)
    if crosses and session.sport in ("run", None):
        return replace(row, change="swapped", sport="ride", intensity="easy", minutes=None)
    return replace(row, change="eased", intensity="easy", minutes=None)


def _reworded(breaker: TrippedBreaker) -> TrippedBreaker:
    return replace(breaker, advice=_TOLD.get(breaker.advice or "", breaker.advice))


def _own_lines(plan: Decided) -> dict[str, Line]:
    """The earliest plans kept a line only with each of the domains' own rules."""
    decisions = (each for item in plan.recommendations for each in item.proposal.policy_decisions)
    return {
        card.setting.replace(".", "_"): Line(
            each.threshold, "default", each.rule_id, card.slug, each.metric or card.metric
        )
        for each in decisions
        if (card := plan.rules.get(each.rule_id)) and card.setting and each.threshold is not None
    }
