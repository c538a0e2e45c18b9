"""What decided a plan's verdict, and what would have changed it, in words."""

from dataclasses import dataclass

from domains.wording import words
from health_assets.plans.alarms import days_back, name_of
from health_assets.plans.document import Plan
from health_assets.plans.facts import listed, sentence
from health_assets.plans.gauges import Gauge, amount, worded
from synthesis.morning import causes
from synthesis.morning.alarms import Force
from synthesis.morning.subjects import clause, subject, vitals_out

_MOST_CAUSES = 3
_WITHOUT = {
    "status_unwell": "being well",
    "easy_days_back": "the end of your easy days back",
    "injury_bars_hard_sessions": "being free of injury",
    **{f"injury_bars_{what}": "being free of injury" for what in ("session", "running", "lifting")},
    "endurance_hard_days_7d": "fewer hard days this week",
    "soreness_self_report": "less soreness",
    "energy_self_report": "more energy",
    "consecutive_poor_sleep": "one night that was not poor",
    "short_nights_last_7": "fewer short nights this week",
    "recent_hard_session_count_7d": "fewer hard runs this week",
    "acwr_ratio": "a lighter week",
    "load_over_big_day": "an easier day yesterday",
    "vitals_out": "those vitals back in your usual range",
    "resting_hr": "a resting heart rate back near your usual",
    "calorie_deficit_kcal": "more food yesterday",
    "sleep_score_overall": "a better sleep score",
    "sleep_efficiency_pct": "less time awake in the night",
    "sleep_start_variance_minutes": "a steadier bedtime",
    "training_readiness_pct": "a better readiness score",
}
_NEAREST = {
    "sleep_hours": "a night under",
    "hrv_sd_out": "HRV under",
    "resting_hr_sd_out": "a resting heart rate over",
    "acwr_ratio": "a week's load over",
}


@dataclass(frozen=True)
class Cause:
    """A reading that counted against the day, and the line that it was past."""

    fact: str
    line: str | None
    origin: str | None
    without: str


@dataclass(frozen=True)
class Why:
    decided_by: str
    causes: list[Cause]
    would_change: str

    def sentences(self) -> list[str]:
        lines = (
            sentence([cause.fact]) + (f" The line is {cause.line}." if cause.line else "")
            for cause in self.causes
        )
        return [text for text in (self.decided_by, *lines, self.would_change) if text]


def why(plan: Plan) -> Why:
    if not plan.verdict:
        return Why("", [], "")
    if plan.verdict == "no_call":
        return Why(
            "Too little was known.", [], "A night's reading or a check-in would give a call."
        )
    if plan.verdict == "go" and plan.verdict_basis != "easy_as_planned":
        if plan.overrides:
            return Why("With your override, nothing was left to limit the day.", [], "")
        if plan.readings.race_day:
            return Why(
                "On race day, only the hard stop, strain or your own word holds you back.", [], ""
            )
        return Why("Nothing counted enough against the day to limit it.", [], _nearest(plan))
    found = _causes(plan)
    shown = list(found.values())[:_MOST_CAUSES]
    if plan.verdict_basis == "planned_rest":
        if found:
            return Why("You planned a day of rest, and you need one.", shown, "")
        return Why("You planned a day of rest.", [], "Planning a session would give another call.")
    if plan.verdict == "go":
        return Why("Your session is an easy one, and only a hard one is ruled out.", shown, "")
    change = listed(cause.without for cause in found.values())
    told = f"It would have taken {change} to change the call." if change else ""
    if list(found) == ["easy_days_back"] and plan.readings.easy_days_back:
        told = f"{days_back(plan.readings.easy_days_back)}."
    return Why(_decider(plan, len(found)), shown, told)


def _causes(plan: Plan) -> dict[str, Cause]:
    """By their subjects."""
    found: dict[str, Cause] = {}
    for metric, measured in causes.past_their_lines(plan):
        about = subject(metric)
        listed_already = "vitals_out" in found and about in vitals_out(plan)
        if (fact := clause(plan, metric)) and not listed_already:
            gauge = worded(measured, plan.units)
            # A sum over vitals, or a line with no reading of its own, would say nothing.
            is_shown = gauge and gauge.reading and about not in ("vitals_out", "load_over_big_day")
            found.setdefault(about, _cause(fact, metric, gauge if is_shown else None))
    return found


def _cause(fact: str, metric: str | None, measured: Gauge | None) -> Cause:
    goal = (measured and measured.goal) or _WITHOUT.get(subject(metric))
    if not goal and (metric or "").startswith("yesterday_"):
        goal = "an easier day yesterday"
    goal = goal or f"{words(subject(metric)).lower()} on the right side of its line"
    if measured is None:
        return Cause(fact, None, None, goal)
    if measured.from_usual and subject(metric) == "acwr_ratio":
        fact += f" ({measured.reading})"
    # Rounded, the two may read alike.
    close = ", and you only just reach it" * (measured.reading == measured.line)
    return Cause(fact, measured.line_and_origin + close, measured.origin, goal)


def _decider(plan: Plan, count: int) -> str:
    rules = causes.deciding(plan)
    if rules and rules[0].force == Force.STOPS:
        return "The hard stop decided it, and nothing sets that aside."
    if rules and rules[0].effect == "near_miss":
        return "It was close: only the night counted against the day, and by little."
    if rules:
        names = list(dict.fromkeys(name_of(alarm.cause) for alarm in rules))
        return f"The {listed(names)} alarm{'s' * (len(names) > 1)} decided it."
    if any(i.proposal.author == "agent" and causes.urges(plan, i) for i in plan.recommendations):
        return "Your agent proposed it."
    return "No alarm decided it: " + ("these added up." if count > 1 else "this did.")


def _nearest(plan: Plan) -> str:
    if plan.is_light:
        return "Only a call to rest would have changed an easy session."
    near = [
        f"{_NEAREST[each.metric]} {amount(each.signal, each.line, plan.units)}"
        for each in causes.nearest_lines(plan)
    ]
    any_of = ", ".join([*near, "high soreness or low energy"])
    return f"Any of these would have ruled out a hard session: {any_of}."
