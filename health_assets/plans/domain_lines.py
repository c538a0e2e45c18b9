"""A short line for each domain. None advises more than the verdict."""

from dataclasses import dataclass

from domains import vocabulary as v
from health_assets.plans.document import Plan, Recommendation
from health_assets.plans.facts import clause, sentence
from health_assets.plans.gaps import START_COMMANDS, follow_up, is_tracked
from health_assets.plans.headline import tempo_stands

ACTION_WORDS = {
    v.PROCEED: "Train as planned",
    v.RUN: "Run as planned",
    v.ZONE_2: "Zone 2 at most",
    v.MOBILITY: "Mobility work only",
    v.REST: "Rest",
    v.TEMPO: "Tempo, not intervals",
    v.EASY_AEROBIC: "Easy pace only",
    v.CROSS_TRAIN: "Cross-train, with no impact",
    v.MODERATE_LOAD: "Moderate loads",
    v.TECHNIQUE: "Technique or accessory work",
    v.MAINTAIN_SCHEDULE: "Keep your usual bedtime",
    v.WIND_DOWN: "Wind down early tonight",
    v.EARLIER_BEDTIME: "Go to bed earlier",
    v.REPAY_SLEEP: "Catch up: nap, and have an early night",
    v.MAINTAIN_ROUTINE: "Keep your routine",
    v.LOW_INTENSITY_RECOVERY: "Add a quiet walk or a break",
    v.DECOMPRESS: "Set time aside to unwind",
    v.MAINTAIN_TARGETS: "Keep to your targets",
    v.MORE_PROTEIN: "Eat more protein",
    v.MORE_FLUID: "Drink more",
    v.REDUCE_DEFICIT: "Eat more",
    v.DEFER: "No call",
    v.ESCALATE: "Needs a check by you",
}
_SPORTS = ("running", "strength")
_SHOWN = {
    "recovery": ("hrv_ms", "resting_hr"),
    "running": ("weekly_mileage_m",),
    "sleep": ("sleep_hours", "sleep_score_overall"),
    "stress": ("garmin_all_day_stress", "manual_stress_score", "body_battery"),
    "strength": ("volume_ratio_7d_vs_28d_week_mean",),
    "nutrition": ("calorie_deficit_kcal",),
}
# The reading behind an action, by the action or by the band that it names.
_BECAUSE = {
    v.MORE_PROTEIN: ("protein_ratio",),
    v.MORE_FLUID: ("hydration_ratio",),
    "sleep_efficiency_band": ("sleep_hours", "sleep_efficiency_pct"),
    "sleep_timing_consistency_band": ("sleep_hours", "sleep_start_variance_minutes"),
    "body_battery_trend_band": ("body_battery", "garmin_all_day_stress"),
}


@dataclass(frozen=True)
class DomainLine:
    """Where the domain defers, `detail` asks for what it lacks."""

    domain: str
    advice: str
    detail: str
    confidence: str


@dataclass(frozen=True)
class DomainLines:
    """`set_apart` are tracked sports with no say today. `untracked` maps to what starts each."""

    lines: list[DomainLine]
    set_apart: list[str]
    untracked: dict[str, str]


def domain_lines(plan: Plan) -> DomainLines:
    found = DomainLines([], [], {})
    for item in plan.recommendations:
        if plan.verdict and not is_tracked(plan, item):
            found.untracked[item.domain] = START_COMMANDS[item.domain]
        elif plan.verdict and item.domain in _SPORTS and not _has_a_say(plan, item):
            found.set_apart.append(item.domain)
        else:
            found.lines.append(line_of(plan, item))
    return found


def line_of(plan: Plan, item: Recommendation) -> DomainLine:
    if item.action == v.DEFER:
        detail = follow_up(plan, item) if plan.verdict else ""
    else:
        token = str((item.action_detail or {}).get("reason_token"))
        signals = _BECAUSE.get(item.action) or _BECAUSE.get(token) or _SHOWN[item.domain]
        detail = sentence([said for name in signals if (said := clause(plan, name))][:2])
    return DomainLine(item.domain, f"{_advice(plan, item)}.", detail, item.confidence)


def _has_a_say(plan: Plan, item: Recommendation) -> bool:
    """It votes, or it is the planned sport and has a question to ask."""
    planned = plan.signals.get("planned_session_type")
    lifting = "strength" in v.plan_words(planned)
    is_planned = planned and plan.verdict != "rest" and lifting == (item.domain == "strength")
    return item.domain == plan.voting_sport or bool(is_planned and item.action == v.DEFER)


def _advice(plan: Plan, item: Recommendation) -> str:
    words, detail = ACTION_WORDS.get(item.action, item.action), item.action_detail or {}
    if item.domain in ("recovery", *_SPORTS):
        return _within_verdict(plan, item) or words
    if item.action == v.EARLIER_BEDTIME and (minutes := detail.get("target_shift_minutes")):
        return f"Go to bed {minutes} min earlier"
    if "protein_target_multiplier" in detail and plan.verdict == "go" and item.action != v.DEFER:
        return f"{words}, with extra protein for today's session"
    return words


def _within_verdict(plan: Plan, item: Recommendation) -> str | None:
    """Other words for a training action, where its own would promise more than the day allows."""
    planned = plan.signals.get("planned_session_type")
    if item.action == v.DEFER:
        ceiling = ACTION_WORDS.get(item.ceiling or "") if plan.verdict != "rest" else None
        return ceiling and f"No call, but the limit is: {ceiling.lower()}"
    if plan.verdict == "rest":
        return None if item.vote == "rest" and item.action != v.ESCALATE else "Rest"
    if item.action == v.ESCALATE:
        return "Nothing hard until the alarm ends"
    goes_ahead = item.action in (v.PROCEED, v.RUN)
    if goes_ahead and plan.verdict == "easy":
        return "Keep it easy" if item.vote == "easy" else "No concern here, but keep it easy"
    if goes_ahead and plan.verdict == "go" and (v.is_light(planned) or not planned):
        return "Easy, as planned" if planned else "Any effort is fine"
    if item.action == v.TEMPO and plan.verdict and not tempo_stands(plan):
        return ACTION_WORDS[v.EASY_AEROBIC]
    if item.action == v.ZONE_2 and "strength" in v.plan_words(planned):
        return "Keep it easy"
    return None
