"""Running: whether today's run fits the recent weeks and this morning's recovery."""

from dataclasses import replace

import polars as pl

from domains.common import (
    CLEARLY_GOOD,
    NOT_IMPAIRED,
    cold_start,
    coverage,
    min_coverage,
    sparse_cap,
    trend,
)
from domains.conditions import (
    OTHERWISE,
    PLAN_GIVEN,
    PLAN_IS_LIGHT,
    RACE_DAY,
    Compare,
    Condition,
    all_of,
    any_of,
    at_least,
    counts,
    is_,
    known,
    missing,
    session_is,
    set_aside,
)
from domains.model import (
    ACWR_CITATION,
    Advice,
    Band,
    Concern,
    Domain,
    Doubt,
    Measure,
    Rule,
    graded,
    penalties,
    status,
)
from domains.vocabulary import (
    COMPROMISING_BANDS,
    CONVERSATIONAL,
    CROSS_TRAIN,
    EASY_AEROBIC,
    ESCALATE,
    RUN,
    TEMPO,
    UNKNOWN,
)
from sources.rolling import ratio

_TABLE = "classify.running"
_HARD_COUNT = "recent_hard_session_count_7d"
_READINESS = "training_readiness_pct"
_MIN_RUNS_WITHOUT_BASELINE = 3

# Some watches give a run's time and no distance.
_WEEKS = ("weekly_mileage_m", "weekly_run_time_s")
_BASELINES = ("weekly_mileage_baseline_m", "weekly_run_time_baseline_s")
_MILEAGE_RATIO = Measure(
    "weekly_mileage_ratio",
    "weekly_mileage_m / weekly_mileage_baseline_m; with no distance, the same of running time",
    (*_WEEKS, *_BASELINES),
    lambda _: pl.coalesce(map(ratio, map(pl.col, _WEEKS), map(pl.col, _BASELINES))),
)


def _not_known(band: str) -> Condition:
    return missing(band) | is_(band, UNKNOWN)


MILEAGE = trend(_MILEAGE_RATIO.name, f"{_TABLE}.weekly_mileage_trend_band")
HARD_LOAD = Band(
    "hard_session_load_band",
    _HARD_COUNT,
    (
        (UNKNOWN, missing(_HARD_COUNT)),
        ("none", Compare(_HARD_COUNT, "<=", 0)),
        ("light", Compare(_HARD_COUNT, "<=", f"{_TABLE}.hard_session_load_band.light_max_count")),
        (
            "moderate",
            Compare(_HARD_COUNT, "<=", f"{_TABLE}.hard_session_load_band.moderate_max_count"),
        ),
        ("heavy", OTHERWISE),
    ),
)
FRESHNESS = replace(
    graded(
        "acwr_ratio",
        "<",
        f"{_TABLE}.freshness_band",
        "overreaching",
        fresh="fresh_max_ratio",
        neutral="neutral_max_ratio",
        fatigued="fatigued_max_ratio",
    ),
    citation=ACWR_CITATION,
)
_ADJACENT = f"{_TABLE}.recovery_adjacent_band"
LOW_READINESS = Compare(_READINESS, "<", f"{_ADJACENT}.compromised_max_training_readiness_pct")
ADJACENT = Band(
    "recovery_adjacent_band",
    _READINESS,
    (
        (
            UNKNOWN,
            all_of(
                missing(_READINESS), _not_known("sleep_debt_band"), _not_known("resting_hr_band")
            ),
        ),
        (
            "compromised",
            any_of(
                # A watch's score mostly repeats the night's sleep and HRV.
                LOW_READINESS & ~set_aside("sleep") & ~set_aside("recovery"),
                *(counts(band, is_(band, *values)) for band, values in COMPROMISING_BANDS.items()),
            ),
        ),
        (
            "favourable",
            at_least(
                2,
                Compare(_READINESS, ">=", f"{_ADJACENT}.favourable_min_training_readiness_pct"),
                is_("sleep_debt_band", "none"),
                is_("resting_hr_band", "below", "at"),
            ),
        ),
        ("neutral", OTHERWISE),
    ),
)

_FEW_RUNS = Compare("activity_count_14d", "<", _MIN_RUNS_WITHOUT_BASELINE) | missing(
    "activity_count_14d"
)
_TIRED = counts(FRESHNESS.name, FRESHNESS.is_("fatigued") | HARD_LOAD.is_("heavy"))
_STRAINED = ADJACENT.is_("compromised") | (_TIRED & ~CLEARLY_GOOD)
_OVERREACHING = counts(FRESHNESS.name, FRESHNESS.is_("overreaching"))
# Impact is no risk after a short night, so that is no reason to change sports.
_SHORT_NIGHT = known("sleep_hours") & is_("sleep_debt_band", "moderate", "elevated")
_SPIKE = Compare("acwr_ratio", ">=", "policy.running.r_acwr_spike_min_ratio")

RUNNING = Domain(
    name="running",
    description="Whether today's run fits: distance, hard days, the load ratio and recovery.",
    reads_recovery=True,
    measures=(_MILEAGE_RATIO,),
    bands=(MILEAGE, HARD_LOAD, FRESHNESS, ADJACENT),
    coverage=coverage(
        "weekly_mileage_m",
        insufficient=all_of(*map(missing, _WEEKS)) | all_of(*map(missing, _BASELINES), _FEW_RUNS),
        sparse=missing("acwr_ratio"),
        partial=missing(_HARD_COUNT) | ADJACENT.is_(UNKNOWN),
    ),
    statuses=(
        (
            "hold",
            _OVERREACHING | (ADJACENT.is_("compromised") & MILEAGE.is_("high", "very_high")),
        ),
        (
            "ready",
            all_of(
                FRESHNESS.is_("fresh", "neutral"),
                ADJACENT.is_("favourable", "neutral"),
                ~HARD_LOAD.is_("heavy"),
            ),
        ),
        ("conditional", OTHERWISE),
    ),
    concerns=(
        Concern(
            FRESHNESS,
            ("fatigued", "overreaching"),
            Compare("acwr_ratio", ">=", f"{_TABLE}.freshness_band.neutral_max_ratio"),
        ),
        Concern(
            HARD_LOAD,
            ("heavy",),
            Compare(_HARD_COUNT, ">", f"{_TABLE}.hard_session_load_band.moderate_max_count"),
        ),
        Concern(ADJACENT, ("compromised",)),
    ),
    penalty_table=f"{_TABLE}.readiness_score_penalty",
    penalties={
        **penalties("mileage_trend", MILEAGE, "high", "very_high"),
        **penalties("hard_session_load", HARD_LOAD, "moderate", "heavy"),
        **penalties("freshness", FRESHNESS, "fresh", "fatigued", "overreaching"),
        **penalties("recovery_adjacent", ADJACENT, "favourable", "compromised"),
    },
    doubts=(
        Doubt("weekly_mileage_baseline_unavailable", MILEAGE.is_(UNKNOWN)),
        Doubt("hard_session_history_unavailable", HARD_LOAD.is_(UNKNOWN)),
        Doubt("acwr_unavailable", FRESHNESS.is_(UNKNOWN)),
        Doubt("recovery_adjacent_signals_unavailable", ADJACENT.is_(UNKNOWN)),
    ),
    rules=(
        min_coverage("last week's distance or time, and a baseline or a few recent runs"),
        cold_start("running", NOT_IMPAIRED & PLAN_GIVEN, caps_at="moderate"),
        sparse_cap("sparse"),
        Rule(
            id="acwr_spike_escalation",
            slug="load-spike-escalates",
            sentence="A week's load far above your usual load needs a look before you train.",
            citation=ACWR_CITATION,
            decision="escalate",
            when=_SPIKE & ~RACE_DAY,
            gauge=_SPIKE,
            forces=ESCALATE,
            reason_token="acwr_spike",
            cause="load",
            exit="Easier days, until the load ratio is back under the line",
            note="The last week's load is far above your usual load.",
            idle="No spike in the load ratio is on record.",
        ),
    ),
    matrix=(
        Advice(all_of(status("hold"), _SHORT_NIGHT, ~_OVERREACHING, ~PLAN_IS_LIGHT), EASY_AEROBIC),
        Advice(
            status("hold") & session_is("moderate", "hard", "long", "race"),
            CROSS_TRAIN,
            {"reason_token": "hold_status_avoid_impact"},
        ),
        Advice(status("hold") & PLAN_IS_LIGHT, RUN, {"caveat": CONVERSATIONAL}),
        Advice(status("hold"), EASY_AEROBIC),
        Advice(status("ready", UNKNOWN) | ~_STRAINED, RUN),
        Advice(
            status("conditional") & session_is("hard", "race"),
            TEMPO,
            {"target_zone": "tempo", "reason_token": "conditional_readiness"},
        ),
        Advice(
            status("conditional") & session_is("moderate", "long"),
            EASY_AEROBIC,
            {"target_zone": "easy_aerobic"},
        ),
        Advice(status("conditional"), RUN, {"caveat": CONVERSATIONAL}),
    ),
)
