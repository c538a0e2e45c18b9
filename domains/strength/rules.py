"""Strength: whether today's lifting fits the recent volume and the muscles it needs."""

import polars as pl

from domains.common import (
    LIFTING_GOAL,
    NOT_IMPAIRED,
    cold_start,
    coverage,
    min_coverage,
    sparse_cap,
    trend,
)
from domains.conditions import (
    OTHERWISE,
    PLAN_LIFTS,
    RACE_DAY,
    Compare,
    Condition,
    all_of,
    any_of,
    missing,
    named,
    session_works,
    set_aside,
)
from domains.model import Advice, Band, Domain, Doubt, Measure, Rule, penalties, status
from domains.vocabulary import ESCALATE, MODERATE_LOAD, PROCEED, TECHNIQUE, UNKNOWN
from sources.catalogue import MUSCLE_GROUPS

_TABLE = "classify.strength"
_SESSIONS = "sessions_last_28d"
_VOLUME_RATIO = "volume_ratio_7d_vs_28d_week_mean"


def _rest(group: str) -> Measure:
    signals = (f"days_since_hard_{group}", f"days_since_heavy_{group}")
    description = f"Days of rest for {group}: by your usual sets, else by the fixed volume"
    return Measure(f"rest_days_{group}", description, signals, lambda _: pl.coalesce(signals))


def _freshness(group: str) -> Band:
    days = f"rest_days_{group}"
    cases = (
        (UNKNOWN, missing(days)),
        ("fresh", Compare(days, ">=", f"{_TABLE}.freshness_band.fresh_min_days_since_heavy")),
        # Not bounded above, or a gap between the two settings would read as more tired than day 1.
        ("recent", Compare(days, ">=", 1)),
        ("fatigued", OTHERWISE),
    )
    return Band(f"freshness_{group}", days, cases, quiet=("fresh", "recent"))


def _sessions_at_most(coverage_value: str) -> Condition:
    return Compare(_SESSIONS, "<=", f"{_TABLE}.coverage_band.{coverage_value}_max_sessions_28d")


VOLUME = trend(_VOLUME_RATIO, f"{_TABLE}.recent_volume_band")
FRESHNESS = {group: _freshness(group) for group in MUSCLE_GROUPS}
SESSIONS = coverage(
    _SESSIONS,
    insufficient=missing(_SESSIONS) | _sessions_at_most("insufficient"),
    sparse=_sessions_at_most("sparse"),
    partial=_sessions_at_most("partial"),
)

_PLANNED = {group: session_works(group) for group in MUSCLE_GROUPS}
_PLANNED_ARE_FRESH = named(
    "the plan names muscle groups, and all of them are fresh",
    all_of(
        any_of(*_PLANNED.values()),
        *(~planned | FRESHNESS[group].is_("fresh") for group, planned in _PLANNED.items()),
    ),
)
_UNMATCHED = Compare("unmatched_exercise_count", ">", 0)
_SPIKE = Compare(_VOLUME_RATIO, ">=", "policy.strength.r_volume_spike_min_ratio")
_LIFTS_OFTEN = Compare(_SESSIONS, ">=", "policy.strength.r_volume_spike_min_sessions_last_28d")

STRENGTH = Domain(
    name="strength",
    description="Whether today's lifting fits: recent volume, and rest for each muscle group.",
    reads_recovery=True,
    measures=tuple(map(_rest, MUSCLE_GROUPS)),
    bands=(VOLUME, *FRESHNESS.values()),
    coverage=SESSIONS,
    statuses=(
        ("overreaching", VOLUME.is_("very_high")),
        ("undertrained", SESSIONS.is_("sparse") | VOLUME.is_("very_low")),
        ("progressing", VOLUME.is_("high")),
        ("maintaining", OTHERWISE),
    ),
    penalty_table=f"{_TABLE}.strength_score_penalty",
    penalties={
        **penalties("recent_volume", VOLUME, "very_high", "very_low"),
        **penalties("coverage", SESSIONS, "sparse", "partial"),
        "unmatched_exercise_present": _UNMATCHED,
    },
    doubts=(
        Doubt("volume_baseline_unavailable", VOLUME.is_(UNKNOWN)),
        Doubt("sessions_history_unavailable", missing(_SESSIONS)),
        LIFTING_GOAL,
    ),
    rules=(
        min_coverage("a few gym sessions in the last four weeks"),
        cold_start("strength", NOT_IMPAIRED & PLAN_LIFTS, caps_at="moderate"),
        sparse_cap("sparse"),
        Rule(
            id="volume_spike_escalation",
            slug="volume-spike-escalates",
            sentence="A week's lifting far above your usual week needs a look before you lift.",
            decision="escalate",
            when=all_of(_SPIKE, _LIFTS_OFTEN, ~RACE_DAY),
            gauge=_SPIKE,
            forces=ESCALATE,
            reason_token="volume_spike_detected",
            cause="load",
            exit="Lighter sessions, until the week's volume is back under the line",
            note="The last week's lifting volume is far above your usual week.",
            idle="No spike in volume over a regular month of lifting is on record.",
        ),
        Rule(
            id="unmatched_exercise_confidence_cap",
            slug="unknown-lift-caps-confidence",
            sentence="A lift outside the catalogue counts for no muscles, so confidence is capped.",
            decision="soften",
            when=_UNMATCHED,
            gauge=_UNMATCHED,
            caps_at="moderate",
            token="unmatched_exercise_tokens_present",
            note="The catalogue lacks a lift of yesterday. Add it with `hai intake exercise`.",
            idle="No lift of yesterday's is missing from the catalogue.",
        ),
    ),
    matrix=(
        *(
            Advice(
                planned & FRESHNESS[group].is_("fatigued"),
                TECHNIQUE,
                {"reason_token": f"fatigued_group:{group}"},
            )
            for group, planned in _PLANNED.items()
        ),
        Advice(status("overreaching") & ~set_aside("load"), MODERATE_LOAD),
        Advice(status("undertrained"), PROCEED, {"caveat": "undertrained_resume_gradually"}),
        Advice(status("maintaining") & _PLANNED_ARE_FRESH, PROCEED, {"caveat": "steady_state"}),
        Advice(OTHERWISE, PROCEED),
    ),
)
