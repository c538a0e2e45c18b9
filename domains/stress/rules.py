"""Stress: how much strain the person carries outside training."""

import polars as pl

from domains.common import cold_start, coverage, min_coverage, sparse_cap
from domains.conditions import OTHERWISE, Compare, all_of, any_of, at_least, is_, known, missing
from domains.model import Advice, Band, Domain, Doubt, Measure, Rule, graded, penalties, status
from domains.numbers import NOISE_DP
from domains.vocabulary import (
    DECOMPRESS,
    ESCALATE,
    LOW_INTENSITY_RECOVERY,
    MAINTAIN_ROUTINE,
    UNKNOWN,
)
from sources.fields import LEVELS

_TABLE = "classify.stress"
_TREND = f"{_TABLE}.body_battery_trend_band"
_SCORE_KEYS = {value: f"{value}_min_score" for value in ("very_high", "high", "moderate")}

_DELTA = Measure(
    "body_battery_delta",
    "body_battery less body_battery_prev_day",
    ("body_battery", "body_battery_prev_day"),
    lambda _: (pl.col("body_battery") - pl.col("body_battery_prev_day")).round(NOISE_DP),
)

ALL_DAY = graded(
    "garmin_all_day_stress", ">=", f"{_TABLE}.garmin_stress_band", "low", **_SCORE_KEYS
)
MANUAL = graded("manual_stress_score", ">=", f"{_TABLE}.manual_stress_band", "low", **_SCORE_KEYS)
BATTERY = Band(
    "body_battery_trend_band",
    "body_battery",
    (
        ("depleted", Compare("body_battery", "<=", f"{_TREND}.depleted_max_bb")),
        (UNKNOWN, missing(_DELTA.name)),
        ("declining", Compare(_DELTA.name, "<=", f"{_TREND}.declining_max_delta")),
        ("improving", Compare(_DELTA.name, ">", f"{_TREND}.steady_max_delta")),
        ("steady", OTHERWISE),
    ),
)

_ABSENT = tuple(missing(band.signal) for band in (ALL_DAY, MANUAL, BATTERY))
_OVERLOADS = ((ALL_DAY, "very_high"), (MANUAL, "very_high"), (BATTERY, "depleted"))
_RAISED = (ALL_DAY.is_("high"), MANUAL.is_("high"), BATTERY.is_("declining"))
_MILD = (ALL_DAY.is_("moderate"), MANUAL.is_("moderate"))
_GOOD = (ALL_DAY.is_("low"), MANUAL.is_("low"), BATTERY.is_("improving"))
# A moderate band is a cause only where two raised ones do not already give the status.
_ALL_DAY_ELEVATES = ALL_DAY.is_("high") | (ALL_DAY.is_("moderate") & ~at_least(2, *_RAISED))
_SUSTAINED = Compare("high_stress_streak_days", ">=", "policy.stress.r_sustained_stress_days")

STRESS = Domain(
    name="stress",
    description="Strain outside training: all-day stress, your own rating and body battery.",
    measures=(_DELTA,),
    bands=(ALL_DAY, MANUAL, BATTERY),
    coverage=coverage(
        ALL_DAY.signal,
        insufficient=missing(ALL_DAY.signal) & missing(MANUAL.signal),
        sparse=at_least(2, *_ABSENT),
        partial=any_of(*_ABSENT),
    ),
    statuses=(
        ("overloaded", any_of(*(band.is_(value) for band, value in _OVERLOADS))),
        ("elevated", at_least(2, *_RAISED) | (any_of(*_RAISED) & any_of(*_MILD))),
        ("calm", all_of(at_least(2, *_GOOD), ~any_of(*_RAISED, *_MILD))),
        ("manageable", OTHERWISE),
    ),
    penalty_table=f"{_TABLE}.stress_score_penalty",
    penalties={
        **penalties("garmin", ALL_DAY, "moderate", "high", "very_high"),
        **penalties("manual", MANUAL, "moderate", "high", "very_high"),
        **penalties("body_battery", BATTERY, "declining", "depleted", "improving"),
    },
    doubts=(
        Doubt("garmin_all_day_stress_unavailable", ALL_DAY.is_(UNKNOWN)),
        Doubt("manual_stress_score_unavailable", MANUAL.is_(UNKNOWN)),
        Doubt("body_battery_unavailable", missing("body_battery")),
        Doubt("body_battery_prev_day_unavailable", known("body_battery") & BATTERY.is_(UNKNOWN)),
    ),
    rules=(
        min_coverage("an all-day stress level or your own stress rating"),
        cold_start("stress", is_("energy_self_report", *LEVELS), caps_at="low"),
        sparse_cap("sparse"),
        Rule(
            id="sustained_very_high_stress_escalation",
            slug="sustained-stress-escalates",
            sentence="High all-day stress for days on end needs a look.",
            decision="escalate",
            when=_SUSTAINED,
            gauge=_SUSTAINED,
            forces=ESCALATE,
            reason_token="sustained_very_high_stress",
            cause="mind",
            exit="One day on which all-day stress is not high",
            note="All-day stress has stayed high, day after day.",
            idle="No long run of high-stress days is on record.",
        ),
    ),
    matrix=(
        Advice(status("calm", UNKNOWN), MAINTAIN_ROUTINE),
        Advice(status("manageable"), MAINTAIN_ROUTINE, {"caveat": "minor_variation"}),
        Advice(
            status("elevated") & _ALL_DAY_ELEVATES,
            LOW_INTENSITY_RECOVERY,
            {"reason_token": ALL_DAY.name},
        ),
        Advice(status("elevated"), LOW_INTENSITY_RECOVERY, {"reason_token": MANUAL.name}),
        *(
            Advice(status("overloaded") & band.is_(value), DECOMPRESS, {"reason_token": band.name})
            for band, value in _OVERLOADS
        ),
    ),
)
