"""What a plan lacks that the person could supply, and the command that supplies it."""

from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

from domains.vocabulary import DEFER
from health_assets.pipeline.refresh import refresh
from health_assets.plans.document import Plan, Recommendation
from health_assets.store.database import Store

_TARGETS = "classify.nutrition.targets"


@dataclass(frozen=True)
class Gap:
    """`missing_field` is the uncertainty token that a domain records for it."""

    domain: str
    missing_field: str
    field_description: str
    intake_command: str
    intake_args_template: str
    priority: int = 1


GAPS = (
    Gap(
        "recovery",
        "manual_checkin_missing",
        "How sore are you, how is your energy, and what do you plan?",
        "hai intake readiness",
        "--soreness <low|moderate|high> --energy <low|moderate|high> --planned-session-type <type>",
    ),
    Gap(
        "sleep",
        "sleep_record_missing",
        "How long did you sleep last night?",
        "hai intake log",
        "--set sleep_hours=<hours>",
    ),
    Gap(
        "stress",
        "manual_stress_score_unavailable",
        "How stressed are you, from 1 to 5?",
        "hai intake stress",
        "--score <1-5>",
    ),
    Gap(
        "strength",
        "sessions_history_unavailable",
        "What have you lifted lately?",
        "hai intake gym",
        "--session-json <file>",
    ),
    Gap(
        "nutrition",
        "no_nutrition_row_for_day",
        "What did you eat yesterday, in all?",
        "hai intake nutrition",
        "--as-of <yesterday> --calories <kcal> --protein-g <g> --carbs-g <g> --fat-g <g>",
        priority=2,
    ),
)
_GAP_OF = {gap.domain: gap for gap in GAPS}
START_COMMANDS = {gap.domain: gap.intake_command for gap in GAPS} | {"running": "hai import"}

# Any of these, above zero, shows that the person keeps this domain's data.
_TRACES = {
    "recovery": ("resting_hr", "resting_hr_baseline", "sleep_hours", "soreness_self_report"),
    "running": ("run_days_28d",),
    "sleep": ("rolling_7d_sleep_debt", "sleep_start_variance_minutes"),
    "stress": ("stress_history_days",),
    "strength": ("strength_days_28d",),
    "nutrition": ("nutrition_days_28d",),
}


def gaps_json(store: Store, day: date) -> dict[str, Any]:
    """A gap `blocks_coverage` if its domain defers for it."""
    refresh(store, reach=day)
    found = [
        asdict(gap) | {"blocks_coverage": row["forced_action"] == DEFER}
        for gap in GAPS
        for row in store.rows(f"SELECT * FROM {gap.domain} WHERE date = ?", day)
        if gap.missing_field in row["uncertainty"]
    ]
    gating = sum(gap["blocks_coverage"] for gap in found)
    return {"gaps": found, "gap_count": len(found), "gating_gap_count": gating}


def is_tracked(plan: Plan, item: Recommendation) -> bool:
    if item.domain == "sleep" and plan.signals.get("rolling_7d_sleep_debt") is not None:
        return True
    # A cyclist's days hold 0 km of running, which is enough for the running rules to answer.
    decided = item.action != DEFER and item.domain not in ("running", "strength")
    return decided or any(plan.signals.get(name) for name in _TRACES[item.domain])


def follow_up(plan: Plan, item: Recommendation) -> str:
    """The question whose answer would let a deferred domain decide."""
    signals, domain = plan.signals, item.domain
    if item.proposal.forced_action != DEFER:
        return "Your agent chose not to advise."
    if domain == "nutrition" and any(_TARGETS in d.note for d in item.proposal.policy_decisions):
        return (
            f"What are your daily targets? `hai config set {_TARGETS}.calorie_target_kcal KCAL`, "
            "and the same for `protein_target_g`."
        )
    if domain == "nutrition" and signals.get("nutrition_part_logged"):
        return "Yesterday's diary looks unfinished. What was the total? `hai intake nutrition`"
    if domain == "running":
        return "Have you run lately? `hai import` brings your runs in."
    if domain == "recovery" and signals.get("sleep_hours") is None:
        domain = "sleep"
    gap = _GAP_OF[domain]
    arguments = " --set sleep_hours=HOURS" if domain == "sleep" else ""
    return f"{gap.field_description} `{gap.intake_command}{arguments}`"
