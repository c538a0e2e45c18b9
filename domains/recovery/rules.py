"""Recovery: whether the body is ready for today's session."""

from domains.common import CLEARLY_GOOD, coverage, min_coverage, short_night, sleep_debt, sparse_cap
from domains.conditions import (
    OTHERWISE,
    Compare,
    Condition,
    IsPersonal,
    any_of,
    at_least,
    counts,
    is_,
    known,
    missing,
    session_is,
    within,
)
from domains.model import (
    Advice,
    Band,
    Concern,
    Domain,
    Doubt,
    Rule,
    graded,
    penalties,
    status,
    steps,
)
from domains.vocabulary import CONVERSATIONAL, ESCALATE, MOBILITY, PROCEED, REST, UNKNOWN, ZONE_2
from sources.fields import LEVELS

_TABLE = "classify.recovery"
_HRV_RATIO = "hrv_ratio_vs_baseline"
_LOAD = "trailing_7d_training_load"
_LOAD_RATIO = "training_load_ratio_vs_baseline"
_SORENESS = "soreness_self_report"

DEBT = sleep_debt(f"{_TABLE}.sleep_debt_band")
RESTING_HR = graded(
    "resting_hr_ratio_vs_baseline",
    ">=",
    f"{_TABLE}.resting_hr_band",
    "below",
    well_above="well_above_ratio",
    above="above_ratio",
    at="at_lower_ratio",
)
_HRV_LOW = Compare(_HRV_RATIO, "<=", f"{_TABLE}.hrv_band.below_max_ratio")
HRV = Band(
    "hrv_band",
    _HRV_RATIO,
    (
        (UNKNOWN, missing(_HRV_RATIO)),
        ("at", within("hrv_ms", "hrv_normal_low_ms", "hrv_normal_high_ms") & ~IsPersonal(_HRV_LOW)),
        *steps(
            _HRV_RATIO,
            ">=",
            f"{_TABLE}.hrv_band",
            well_above="well_above_min_ratio",
            above="above_min_ratio",
        ),
        ("below", _HRV_LOW),
        ("at", OTHERWISE),
    ),
)
LOAD = Band(
    "training_load_band",
    _LOAD_RATIO,
    (
        (UNKNOWN, missing(_LOAD)),
        *steps(
            _LOAD_RATIO,
            ">=",
            f"{_TABLE}.training_load_band",
            spike="spike_ratio",
            high="high_ratio",
            moderate="moderate_ratio",
        ),
        ("low", known(_LOAD_RATIO)),
        *steps(
            _LOAD,
            ">=",
            f"{_TABLE}.training_load_band.absolute_fallback",
            high="high_load",
            moderate="moderate_load",
        ),
        ("low", OTHERWISE),
    ),
)
SORENESS = Band(
    "soreness_band",
    _SORENESS,
    (*((level, is_(_SORENESS, level)) for level in LEVELS), (UNKNOWN, OTHERWISE)),
    citation="Saw et al. 2016",
)


def _is(band: Band, *values: str) -> Condition:
    return counts(band.name, band.is_(*values))


_SEVERE = (_is(DEBT, "elevated"), _is(SORENESS, "high"), _is(RESTING_HR, "well_above"))
_LOAD_SPIKE = _is(LOAD, "spike")
# A week 1.8 times the three before is 1.5 times all four: where the other load rules see a spike.
_SPIKE_TO_ALL_RATIO = 1.8
_OUTVOTED = CLEARLY_GOOD & Compare(_LOAD_RATIO, "<", _SPIKE_TO_ALL_RATIO)
_MILD = (
    _is(DEBT, "mild", "moderate"),
    _is(SORENESS, "moderate"),
    _is(RESTING_HR, "above"),
    _is(HRV, "below"),
    _is(LOAD, "high"),
)
_HARD_PLAN = session_is("hard", "race")
_SPIKE = Compare(
    "resting_hr_spike_days", ">=", "policy.recovery.r6_resting_hr_spike_days_threshold"
)

RECOVERY = Domain(
    name="recovery",
    description="Whether the body is ready: sleep, resting heart rate, HRV, load and soreness.",
    bands=(DEBT, RESTING_HR, HRV, LOAD, SORENESS),
    coverage=coverage(
        "sleep_hours",
        insufficient=missing("sleep_hours") | (missing(_SORENESS) & missing("resting_hr")),
        sparse=any_of(missing(_SORENESS), missing("resting_hr"), missing(_LOAD)),
        partial=missing("hrv_ms") | missing("resting_hr_baseline"),
    ),
    statuses=(
        ("impaired", at_least(2, *_SEVERE, _LOAD_SPIKE)),
        (
            "mildly_impaired",
            any_of(*_SEVERE, _LOAD_SPIKE & ~_OUTVOTED, at_least(2, *_MILD) & ~CLEARLY_GOOD),
        ),
        ("recovered", OTHERWISE),
    ),
    concerns=(
        short_night(DEBT, f"{_TABLE}.sleep_debt_band"),
        Concern(
            RESTING_HR,
            ("above", "well_above"),
            Compare(RESTING_HR.signal, ">=", f"{_TABLE}.resting_hr_band.above_ratio"),
        ),
        Concern(HRV, ("below",), _HRV_LOW),
        Concern(
            LOAD,
            ("high", "spike"),
            Compare(_LOAD_RATIO, ">=", f"{_TABLE}.training_load_band.high_ratio"),
        ),
        Concern(SORENESS, ("moderate", "high")),
    ),
    penalty_table=f"{_TABLE}.readiness_score_penalty",
    penalties={
        **penalties("sleep_debt", DEBT, "mild", "moderate", "elevated"),
        **penalties("soreness", SORENESS, "moderate", "high"),
        **penalties("resting_hr", RESTING_HR, "above", "well_above", "below"),
        **penalties("hrv", HRV, "below"),
        "hrv_above_or_well_above": HRV.is_("above", "well_above"),
        **penalties("load", LOAD, "high", "spike"),
    },
    doubts=(
        Doubt("sleep_record_missing", DEBT.is_(UNKNOWN)),
        Doubt("resting_hr_record_missing", missing("resting_hr")),
        Doubt("baseline_window_too_short", known("resting_hr") & RESTING_HR.is_(UNKNOWN)),
        Doubt("hrv_unavailable", HRV.is_(UNKNOWN)),
        Doubt("training_load_window_incomplete", LOAD.is_(UNKNOWN)),
        Doubt("training_load_baseline_missing", known(_LOAD) & missing(_LOAD_RATIO)),
        Doubt("manual_checkin_missing", SORENESS.is_(UNKNOWN)),
    ),
    rules=(
        min_coverage("last night's sleep, and a resting heart rate or a check-in"),
        sparse_cap("sparse"),
        Rule(
            id="resting_hr_spike_escalation",
            slug="resting-hr-spike-escalates",
            sentence="A resting heart rate well above your baseline for days on end needs a look.",
            decision="escalate",
            when=_SPIKE,
            gauge=_SPIKE,
            forces=ESCALATE,
            reason_token="resting_hr_spike_3_days_running",
            cause="recovery",
            exit="A morning with resting heart rate back near your baseline",
            note="Resting heart rate has stayed well above your baseline.",
            idle="No run of days with a raised resting heart rate is on record.",
        ),
    ),
    matrix=(
        Advice(status("recovered"), PROCEED),
        Advice(
            status("mildly_impaired") & _HARD_PLAN,
            ZONE_2,
            {"target_intensity": "zone_2", "target_duration_minutes": 45},
        ),
        Advice(status("mildly_impaired"), PROCEED, {"caveat": CONVERSATIONAL}),
        Advice(
            status("impaired") & _HARD_PLAN,
            MOBILITY,
            {"reason_token": "impaired_recovery_with_hard_plan"},
        ),
        Advice(status("impaired"), REST, {"suggested_activity": "walk_or_mobility"}),
    ),
)
