"""What the packaged scenarios leave out: edges, odd frames, settings and the audit record."""

import json
import re
from datetime import date, timedelta
from functools import reduce

import polars as pl
import pytest

from domains.catalogue import ACTIONS
from domains.lines import SIGNALS_READ
from domains.numbers import rounded
from domains.registry import DOMAINS, classify
from domains.settings import DomainSettings
from domains.signals.declared import SIGNALS
from domains.training.by_day import with_sessions_read
from domains.vocabulary import (
    CROSS_TRAIN,
    DEFER,
    DOMAIN_NAMES,
    EASY_AEROBIC,
    ESCALATE,
    MAINTAIN_ROUTINE,
    MOBILITY,
    PROCEED,
    REST,
    RUN,
    TECHNIQUE,
    TEMPO,
    ZONE_2,
)
from health_assets.settings.load import assignment, deep_merge
from sources.catalogue import MUSCLE_GROUPS

PLAN = "planned_session_type"
TARGETS = (
    "classify.nutrition.targets.calorie_target_kcal=2400",
    "classify.nutrition.targets.protein_target_g=140",
)
FED = {"calories": 2400, "protein_g": 140, "carbs_g": 280, "fat_g": 80}


def settings_with(*assignments):
    tables = (assignment(*text.split("=")) for text in assignments)
    return DomainSettings.model_validate(reduce(deep_merge, tables, {}))


SETTINGS = settings_with(*TARGETS)


def snapshot(*days):
    rows = [day | {"date": date(2026, 1, 1) + timedelta(n)} for n, day in enumerate(days)]
    read = {name for domain in DOMAINS.values() for name in domain.signals} | {*SIGNALS_READ}
    schema = {"date": pl.Date} | {name: SIGNALS[name].dtype for name in read}
    return with_sessions_read(pl.DataFrame(rows, schema=schema))


def one(name, day, settings=SETTINGS):
    return classify(name, snapshot(day), settings).row(0, named=True)


DEBT = "5.99 elevated, 6 moderate, 6.99 moderate, 7 mild, 7.49 mild, 7.5 none"
TREND = (
    "0.499 very_low, 0.5 low, 0.799 low, 0.8 moderate, 1.199 moderate, 1.2 high, 1.499 high, "
    "1.5 very_high"
)
EDGES = [
    ("recovery", "sleep_debt_band", "sleep_hours", {}, DEBT),
    (
        "recovery",
        "resting_hr_band",
        "resting_hr_ratio_vs_baseline",
        {},
        "0.949 below, 0.95 at, 1.049 at, 1.05 above, 1.149 above, 1.15 well_above",
    ),
    (
        "recovery",
        "hrv_band",
        "hrv_ratio_vs_baseline",
        {},
        "0.95 below, 0.951 at, 1.019 at, 1.02 above, 1.099 above, 1.1 well_above",
    ),
    (
        "recovery",
        "hrv_band",
        "hrv_ms",
        {"hrv_ratio_vs_baseline": 0.9, "hrv_normal_low_ms": 50, "hrv_normal_high_ms": 70},
        "49.9 below, 50 at, 70 at, 70.1 below",
    ),
    (
        "recovery",
        "training_load_band",
        "training_load_ratio_vs_baseline",
        {"trailing_7d_training_load": 900},
        "0.699 low, 0.7 moderate, 1.099 moderate, 1.1 high, 1.399 high, 1.4 spike",
    ),
    (
        "recovery",
        "training_load_band",
        "trailing_7d_training_load",
        {},
        "0 low, 199.9 low, 200 moderate, 499.9 moderate, 500 high",
    ),
    (
        "running",
        "weekly_mileage_trend_band",
        "weekly_mileage_m",
        {"weekly_mileage_baseline_m": 1},
        TREND,
    ),
    (
        "running",
        "weekly_mileage_trend_band",
        "weekly_mileage_baseline_m",
        {"weekly_mileage_m": 0},
        "0 unknown, 1 very_low",
    ),
    (
        "running",
        "hard_session_load_band",
        "recent_hard_session_count_7d",
        {},
        "0 none, 1 light, 2 moderate, 3 heavy",
    ),
    (
        "running",
        "freshness_band",
        "acwr_ratio",
        {},
        "0.799 fresh, 0.8 neutral, 1.299 neutral, 1.3 fatigued, 1.499 fatigued, 1.5 overreaching",
    ),
    (
        "running",
        "recovery_adjacent_band",
        "training_readiness_pct",
        {"sleep_hours": 8},
        "39 compromised, 40 neutral, 69 neutral, 70 favourable",
    ),
    (
        "running",
        "coverage_band",
        "activity_count_14d",
        {"weekly_mileage_m": 9000},
        "2 insufficient, 3 sparse",
    ),
    ("sleep", "sleep_debt_band", "sleep_hours", {}, DEBT),
    (
        "sleep",
        "sleep_quality_band",
        "sleep_score_overall",
        {},
        "59 poor, 60 fair, 79 fair, 80 good, 89 good, 90 excellent",
    ),
    (
        "sleep",
        "sleep_efficiency_band",
        "sleep_awake_min",
        {"sleep_hours": 7.5},
        "150.5 poor, 150.4 fair, 79.8 fair, 79.7 good, 50.3 good, 50.2 excellent, 0 excellent",
    ),
    (
        "sleep",
        "sleep_timing_consistency_band",
        "sleep_start_variance_minutes",
        {},
        "29.9 consistent, 30 variable, 59.9 variable, 60 highly_variable",
    ),
    (
        "stress",
        "garmin_stress_band",
        "garmin_all_day_stress",
        {},
        "39 low, 40 moderate, 59 moderate, 60 high, 79 high, 80 very_high",
    ),
    (
        "stress",
        "manual_stress_band",
        "manual_stress_score",
        {},
        "2 low, 3 moderate, 4 high, 5 very_high",
    ),
    (
        "stress",
        "body_battery_trend_band",
        "body_battery",
        {"body_battery_prev_day": 50},
        "20 depleted, 21 declining, 40 declining, 41 steady, 60 steady, 61 improving",
    ),
    ("strength", "recent_volume_band", "volume_ratio_7d_vs_28d_week_mean", {}, TREND),
    (
        "strength",
        "freshness_core",
        "days_since_heavy_core",
        {},
        "0 fatigued, 1 recent, 2 recent, 3 fresh",
    ),
    (
        "strength",
        "coverage_band",
        "sessions_last_28d",
        {},
        "2 insufficient, 3 sparse, 4 sparse, 5 partial, 8 partial, 9 full",
    ),
    (
        "nutrition",
        "calorie_balance_band",
        "calories",
        {},
        "1900 high_deficit, 1900.01 moderate_deficit, 2100 moderate_deficit, 2101 mild_deficit, "
        "2300 mild_deficit, 2301 met, 2699 met, 2700 surplus",
    ),
    (
        "nutrition",
        "protein_sufficiency_band",
        "protein_g",
        {},
        "97.99 very_low, 98 low, 139.99 low, 140 met",
    ),
    ("nutrition", "hydration_band", "hydration_l", {}, "0 low, 1.874 low, 1.875 met"),
]


@pytest.mark.parametrize(
    ("name", "band", "signal", "day", "edges"), EDGES, ids=[f"{e[1]}-{e[2]}" for e in EDGES]
)
def test_each_side_of_every_edge(name, band, signal, day, edges):
    readings, values = zip(*(edge.split() for edge in edges.split(", ")), strict=True)
    days = snapshot(*(day | {signal: json.loads(reading)} for reading in readings))
    assert tuple(classify(name, days, SETTINGS)[band]) == values


PLANS = (
    "hard",
    "intervals_4x4",
    "race",
    "tempo",
    "long",
    "easy_z2",
    "cross_train",
    "terrace",
    None,
)
RUNNER = {"weekly_mileage_m": 40_000, "weekly_mileage_baseline_m": 40_000, "acwr_ratio": 1.0}


@pytest.mark.parametrize(
    ("name", "day", "actions"),
    [
        ("recovery", {"sleep_hours": 8, "soreness_self_report": "low"}, [PROCEED] * 9),
        (
            "recovery",
            {"sleep_hours": 8, "soreness_self_report": "high"},
            [ZONE_2] * 3 + [PROCEED] * 6,
        ),
        (
            "recovery",
            {"sleep_hours": 5, "soreness_self_report": "high"},
            [MOBILITY] * 3 + [REST] * 6,
        ),
        ("running", RUNNER | {"sleep_hours": 8}, [RUN] * 9),
        ("running", RUNNER | {"acwr_ratio": None}, [RUN] * 9),
        ("running", RUNNER | {"sleep_hours": 6.5}, [TEMPO] * 3 + [EASY_AEROBIC] * 2 + [RUN] * 4),
        (
            "running",
            RUNNER | {"sleep_hours": 6.5, "weekly_mileage_m": 48_000},
            [EASY_AEROBIC] * 5 + [RUN] + [EASY_AEROBIC] * 3,
        ),
        (
            "running",
            RUNNER | {"sleep_hours": 8, "training_readiness_pct": 20, "weekly_mileage_m": 48_000},
            [CROSS_TRAIN] * 5 + [RUN] + [EASY_AEROBIC] * 3,
        ),
    ],
)
def test_the_action_for_each_plan(name, day, actions):
    days = snapshot(*(day | {PLAN: plan} for plan in PLANS))
    assert classify(name, days, SETTINGS)["action"].to_list() == actions


@pytest.mark.parametrize(
    ("plan", "groups"),
    [
        ("strength_sbd", "quads hamstrings glutes chest back"),
        ("strength_lower", "quads hamstrings glutes calves"),
        ("Legs", "quads hamstrings glutes calves"),
        ("strength_upper", "chest back shoulders biceps triceps"),
        ("strength_push", "chest shoulders triceps"),
        ("pull", "back biceps"),
        ("strength_back_biceps", "back biceps"),
        ("strength_accessory", ""),
        (None, ""),
    ],
)
def test_only_a_planned_group_s_fatigue_changes_the_lifting(plan, groups):
    day = {"sessions_last_28d": 12, PLAN: plan}
    days = snapshot(*(day | {f"days_since_heavy_{group}": 0} for group in MUSCLE_GROUPS))
    changed = classify("strength", days, SETTINGS).filter(action=TECHNIQUE)["action_detail"]
    assert [json.loads(detail)["reason_token"] for detail in changed] == [
        f"fatigued_group:{group}" for group in groups.split()
    ]


@pytest.mark.parametrize("name", DOMAIN_NAMES)
def test_a_day_with_nothing_known_defers(name):
    day = one(name, {})
    assert (day["action"], day["confidence"], day["score"]) == (DEFER, "low", None)
    assert {each["value"] for each in day["bands"]} == {"unknown", "insufficient"}
    assert day["uncertainty"] == sorted(set(day["uncertainty"])) != []
    assert day["rationale"] == ["coverage_band=insufficient"]
    assert [d["decision"] for d in day["policy_decisions"]][:3] == ["block", "allow", "allow"]


@pytest.mark.parametrize("name", DOMAIN_NAMES)
def test_no_days_give_no_rows_and_the_same_schema(name):
    empty = classify(name, snapshot(), SETTINGS)
    assert empty.is_empty()
    assert empty.schema == classify(name, snapshot({}), DomainSettings()).schema
    assert "Null" not in str(empty.schema)


def test_recovery_is_joined_by_date():
    days = snapshot(RUNNER | {"sleep_hours": 8}, RUNNER | {"sleep_hours": 5})
    second_only = classify("recovery", days.tail(1), SETTINGS)
    running = classify("running", days, SETTINGS, second_only)
    assert running["recovery_adjacent_band"].to_list() == ["unknown", "compromised"]


@pytest.mark.parametrize("given", [(), TARGETS[:1], TARGETS[1:]])
def test_nutrition_defers_until_both_targets_are_set_and_names_what_is_missing(given):
    settings, starved = settings_with(*given), FED | {"calories": 600, "protein_g": 10}
    day = one("nutrition", starved, settings)
    assert day["action"] == DEFER
    for target in TARGETS:
        key = target.split("=")[0]
        assert (key in day["policy_decisions"][0]["note"]) == (target not in given)
        assert (f"setting_missing:{key}" in day["uncertainty"]) == (target not in given)
    derived = snapshot(starved).select(
        **{m.name: m.compute(settings) for m in DOMAINS["nutrition"].measures}
    )
    assert derived.select("calorie_deficit_kcal", "protein_ratio").row(0) == (None, None)


def test_the_escalation_rounds_its_readings_and_the_bands_do_not():
    meals = [(1900.05, 97.9), (1900.06, 97.9), (1900, 97.93)]
    days = snapshot(*(FED | {"calories": kcal, "protein_g": grams} for kcal, grams in meals))
    found = classify("nutrition", days, SETTINGS)
    assert found["forced_action"].to_list() == [ESCALATE, None, None]
    assert found["calorie_balance_band"][0] == "moderate_deficit"
    assert found["protein_sufficiency_band"][2] == "very_low"


def test_halves_round_away_from_zero_despite_binary():
    values = pl.DataFrame({"x": [1.005, 0.125, 0.285, -0.125, 0.1 + 0.2, 0.12499]})
    assert values.select(rounded(pl.col("x"), 2))["x"].to_list() == [
        1.01,
        0.13,
        0.29,
        -0.13,
        0.3,
        0.12,
    ]


def test_an_escalation_records_its_numbers_and_what_it_displaced():
    lower = settings_with("policy.running.r_acwr_spike_min_ratio=1.35")
    day = one(
        "running",
        RUNNER
        | {"acwr_ratio": 1.4, "recent_hard_session_count_7d": 0, "sleep_hours": 8, PLAN: "race"},
        lower,
    )
    record = day["policy_decisions"][-1]
    assert (record["decision"], record["reading"], record["threshold"]) == ("escalate", 1.4, 1.35)
    assert (day["action"], day["confidence"]) == (ESCALATE, "moderate")
    assert (day["unforced_action"], day["unforced_confidence"]) == (TEMPO, "high")
    assert json.loads(day["unforced_detail"])["target_zone"] == "tempo"


def test_an_escalation_set_aside_leaves_the_deferral():
    day = one("running", {"acwr_ratio": 2.0})
    assert (day["action"], day["unforced_action"], day["unforced_detail"]) == (
        ESCALATE,
        DEFER,
        None,
    )


def test_a_cold_start_keeps_the_block_on_record_and_its_cap_binds_an_escalation():
    new = {"energy_self_report": "low", "stress_history_days": 6, "high_stress_streak_days": 5}
    day = one("stress", new)
    assert [d["decision"] for d in day["policy_decisions"]] == [
        "block",
        "soften",
        "allow",
        "escalate",
    ]
    assert (day["confidence"], day["unforced_action"]) == ("low", MAINTAIN_ROUTINE)


def test_a_score_never_falls_below_zero():
    harsh = settings_with("classify.sleep.sleep_score_penalty.debt_elevated=0.9")
    assert one("sleep", {"sleep_hours": 4, "sleep_score_overall": 20}, harsh)["score"] == 0


def test_a_longer_wait_for_fresh_muscles_makes_no_later_day_fatigued():
    patient = settings_with("classify.strength.freshness_band.fresh_min_days_since_heavy=5")
    days = snapshot(*({"days_since_heavy_back": n} for n in (0, 2, 4, 5)))
    assert classify("strength", days, patient)["freshness_back"].to_list() == [
        "fatigued",
        "recent",
        "recent",
        "fresh",
    ]


def test_a_part_logged_day_says_so():
    assert (
        "nutrition_day_part_logged"
        in one("nutrition", {"nutrition_part_logged": True})["uncertainty"]
    )


@pytest.mark.parametrize("domain", DOMAINS.values(), ids=DOMAINS)
def test_declarations_are_whole_and_use_no_clinical_word(domain):
    banned = {
        "diagnosis",
        "diagnose",
        "diagnosed",
        "syndrome",
        "disease",
        "disorder",
        "condition",
        "infection",
        "illness",
        "sick",
    }
    texts = [
        (r.slug, r.sentence, r.note, r.idle, r.exit, r.token, r.reason_token) for r in domain.rules
    ]
    texts += [
        domain.description,
        [d.token for d in domain.doubts],
        [a.detail for a in domain.matrix],
    ]
    assert banned.isdisjoint(re.findall("[a-z]+", str(texts).lower()))
    escalation = domain.escalations[0]
    assert all(
        (escalation.cause, escalation.exit, escalation.setting, escalation.metric in SIGNALS)
    )
    assert {escalation.forces, *(row.action for row in domain.matrix)} <= set(ACTIONS[domain.name])
