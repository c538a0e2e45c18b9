"""The day's alarms in words."""

import math
from dataclasses import dataclass

from domains.training.words import hours_and_minutes
from domains.wording import counted, hours, spelled
from health_assets.plans.document import Plan
from health_assets.plans.facts import Telling, listed, sentence
from health_assets.plans.gauges import worded
from synthesis.morning.alarms import Effect, Force, Raised, folded, raised
from synthesis.morning.subjects import clause, subject

# Each stands before "alarm", also in a review question, which may hold no banned word.
_NAMES = {
    "sequencing": "back-to-back training",
    "mind": "stress",
    "money": "spending",
    "unwell": "health",
}
_LABELS = {Force.STOPS: "Hard stop", Force.LIFTED: "Lifted", Force.ADVICE: "Note"}
_FORCES = {
    Force.SOFTENS: "rules out hard sessions",
    Force.HOLDS: "puts hard sessions on hold",
    Force.RESTS: "calls for rest",
    Force.STOPS: "calls for rest, and nothing sets that aside",
}
_EFFECTS: dict[Effect, str] = {
    "one_sport": "limits {}",
    "other_sports": "leaves other sports open",
    "lifted": "does not limit today, since your HRV is holding up",
    "part_lifted": "only rules out hard sessions, since your HRV is holding up",
    "less_sure": "makes today's plan less sure",
}
# How an alarm refers to a reading that has been given already.
_ABOUT = {
    "sleep_hours": "A night that short",
    "rolling_7d_sleep_debt": "That much sleep debt",
    "consecutive_poor_sleep": "A run of poor nights",
    "short_nights_last_7": "A week of short nights",
    "hrv_ms": "HRV that low",
    "resting_hr": "A resting heart rate that high",
    "acwr_ratio": "That jump in load",
    "volume_ratio_7d_vs_28d_week_mean": "That jump in lifting",
    "body_battery": "A body battery that low",
    "energy_level": "Low energy",
    "energy_self_report": "Low energy",
    "soreness_self_report": "That much soreness",
    "status_unwell": "Being unwell",
    "easy_days_back": "Coming back from illness",
    "injury_bars_hard_sessions": "The injury",
    "calorie_deficit_kcal": "Eating that little",
    "load_over_big_day": "A day that big",
    "protein_ratio": "So little protein",
}


@dataclass(frozen=True)
class Alarm:
    """An alarm as it is told. `exit` is what clears it, and `ends` says so in a sentence."""

    cause: str
    rule_id: str
    label: str
    enforced: bool
    text: str
    reading: str | None
    advice: str | None
    exit: str | None
    ends: str | None
    folded: list[str]
    checks: list["Alarm"]


def name_of(cause: str) -> str:
    return _NAMES.get(cause, cause.replace("_", " "))


def alarms(telling: Telling) -> list[Alarm]:
    """The strongest first."""
    return [_told(telling, alarm) for alarm in folded(telling.plan)]


def advice_given(plan: Plan) -> dict[str, str | None]:
    """Each rule's advice as this person is told it, for programs that pass it on."""
    return {alarm.rule_id: _advice(Telling(plan), alarm) or None for alarm in raised(plan)}


def days_back(easy_days: int) -> str:
    """As "Two more easy days, then back to normal". Today is one of the `easy_days`."""
    if easy_days == 1:
        return "Back to normal tomorrow"
    more = f"{spelled(easy_days - 1)} more easy day{'s' * (easy_days > 2)}"
    return f"{more.capitalize()}, then back to normal"


def _told(telling: Telling, alarm: Raised) -> Alarm:
    plan, label = telling.plan, _LABELS.get(alarm.force, "Alarm")
    label = "Check" if alarm.is_escalation else "Close" if alarm.effect == "near_miss" else label
    text, (goal, ends) = _text(telling, alarm), _exit(plan, alarm)
    return Alarm(
        *(alarm.cause, alarm.rule_id, label, alarm.enforced, text, clause(plan, alarm.metric)),
        *(alarm.advice, goal, None if alarm.outdone or alarm.force == Force.LIFTED else ends),
        list(alarm.folded),
        [_told(telling, each) for each in alarm.checks],
    )


def _text(telling: Telling, alarm: Raised) -> str:
    if alarm.effect == "near_miss" and alarm.measured:
        return (
            f"It was close: {hours(alarm.measured.distance)} under your line, with your HRV and "
            "resting heart rate in range. So the session stays, with less work."
        )
    facts = telling.fresh([alarm.metric])
    if subject(alarm.metric) == "vitals_out":
        facts = [f"your body is under strain: {fact}" for fact in facts]
    effect = _EFFECTS[alarm.effect] if alarm.effect else _FORCES.get(alarm.force, "")
    if alarm.outdone:
        # "Only hard sessions are out" would advise more than a day of rest.
        effect = "still holds" if alarm.cause == "injury" else "is one more reason to rest"
    own = "Yesterday's training" if alarm.cause == "sequencing" else f"Your {name_of(alarm.cause)}"
    about = "That" if facts else _ABOUT.get(subject(alarm.metric), own)
    advice = _advice(telling, alarm)
    effect = effect.format(listed(alarm.limits)) or ("" if facts or advice else "is worth watching")
    return " ".join(filter(None, (sentence(facts), effect and f"{about} {effect}.", advice)))


def _advice(telling: Telling, alarm: Raised) -> str:
    own = alarm.advice if alarm.advice and telling.is_new(alarm.advice) else None
    limit = alarm.deep_work_hours
    work = f"Keep deep work to {hours(limit)}." if limit and telling.is_new("deep work") else None
    return " ".join(filter(None, (own, work)))


def _exit(plan: Plan, alarm: Raised) -> tuple[str | None, str | None]:
    """What clears the alarm, and that as a sentence."""
    ends, line = alarm.exit, alarm.exit.line
    if ends.easy_days:
        return days_back(ends.easy_days), f"{days_back(ends.easy_days)}."
    gauge = worded(line, plan.units)
    if not (goal := ends.own_words or (gauge and gauge.goal) or ends.declared):
        return None, None
    if not ends.own_words and alarm.metric == "single_transaction":
        return "The next day", "This clears tomorrow."
    if ends.or_full_nights and not ends.own_words:
        goal += f", or {counted(ends.or_full_nights, 'full night')} in a row"
    goal = goal[0].upper() + goal[1:].rstrip(".")
    if not ends.own_words and line and line.is_under and subject(line.signal) == "sleep_hours":
        night = hours_and_minutes(5 * math.ceil(round(line.line * 60) / 5))
        return goal, f"Sleep {night} tonight and this clears."
    # "HRV" keeps its capital.
    inside = goal if goal[:2].isupper() and goal[1:2] != " " else goal[0].lower() + goal[1:]
    return goal, f"This clears with {inside}."
