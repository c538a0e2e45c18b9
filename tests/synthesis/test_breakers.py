import json

import pytest

from domains.vocabulary import REST, TECHNIQUE, ZONE_2
from synthesis.breakers import SCHEMA, breakers
from tests.support.mornings import (
    GOOD_HRV,
    overrides_of,
    settings_of,
    slept,
    snapshot_of,
    tripped,
)

DEBT = {"unrepaid_sleep_debt": 6.2, "good_nights_streak": 1}


@pytest.mark.parametrize(
    ("name", "metric", "trips", "clear"),
    [
        ("sleep_critical", "sleep_duration", 6.49, 6.5),
        ("sleep_debt_level_1", "unrepaid_sleep_debt", 5.0, 4.99),
        ("sleep_debt_level_2", "rolling_7d_sleep_debt", 8.01, 8.0),
        ("consecutive_poor_sleep", "consecutive_poor_sleep", 2, 1),
        ("hrv_recovery_alert", "hrv_above_red_line_ms", -0.01, 0.0),
        ("energy_collapse", "energy_level", 3.99, 4.0),
        ("mental_overload", "mental_load", 7.0, 6.99),
        ("overtraining_warning", "load_ratio", 1.501, 1.5),
        ("spending_surge", "single_transaction", 30.01, 30.0),
    ],
)
def test_each_trips_and_exits_at_its_edge(name, metric, trips, clear):
    line = {"hrv_red_line_ms": 30.0}
    over, at, unknown = tripped([line | {metric: trips}, line | {metric: clear}, {}])
    assert list(over) == [name]
    assert over[name]["reading"] == trips
    assert over[name]["exit"]
    assert at == unknown == {}


def test_the_lift_needs_every_part_and_names_its_reading():
    cases = [
        ({}, "lifted"),
        ({"hrv_ms": 51.01}, "lifted"),
        ({"hrv_ms": 51.0}, "enforced"),
        ({"hrv_baseline_readings": 7}, "lifted"),
        ({"hrv_baseline_readings": 6}, "enforced"),
        ({"hrv_above_red_line_ms": 0.0}, "enforced"),
        ({"hrv_above_red_line_ms": None}, "enforced"),
        ({"hrv_above_red_line_ms": None, "hrv_kind": "sdnn"}, "lifted"),
        ({"hrv_ms": None}, "enforced"),
        (slept(6.4), "enforced"),
    ]
    days = tripped([DEBT | GOOD_HRV | change for change, _ in cases])
    rows = [day["sleep_debt_level_1"] for day in days]
    assert [row["state"] for row in rows] == [state for _, state in cases]
    assert rows[0]["lifted_by"] == "HRV of 60 ms, 100% of your baseline of 60 ms"
    assert rows[0]["ceilings"] is None
    assert json.loads(rows[0]["recommended_ceilings"])["recovery"] == ZONE_2
    assert rows[2]["lifted_by"] is None


def test_a_lift_leaves_lifted_ceilings_and_firm_breakers():
    (day,) = tripped([GOOD_HRV | {"rolling_7d_sleep_debt": 9.0, "energy_level": 2.0}])
    assert json.loads(day["sleep_debt_level_2"]["ceilings"])["recovery"] == ZONE_2
    assert day["energy_collapse"]["state"] == "enforced"


def test_an_override_covers_its_cause_but_never_the_hard_stop():
    rough = DEBT | slept(5.0) | {"consecutive_poor_sleep": 3, "energy_level": 2.0, "mental_load": 9}
    (day,) = tripped([rough | {"overridden": ["sleep", "mind"]}])
    assert {name: row["state"] for name, row in day.items()} == {
        "sleep_critical": "enforced",
        "sleep_debt_level_1": "overridden",
        "consecutive_poor_sleep": "overridden",
        "energy_collapse": "enforced",
        "mental_overload": "advisory",
    }
    assert day["sleep_debt_level_1"]["ceilings"] is None


def test_exits_say_how_far_away_they_are():
    low_hrv = {"hrv_above_red_line_ms": -3.0, "hrv_red_line_ms": 28.5}
    (day,) = tripped([DEBT | slept(6.1) | low_hrv | {"mental_load": 7}])
    assert {name: row["exit"] for name, row in day.items()} == {
        "sleep_critical": "A night of 6.5 h or more (you slept 6.1 h: 0.4 h under the line)",
        "sleep_debt_level_1": "Sleep debt under 5 h (your debt is 6.2 h: 1.2 h over the line), "
        "or two more nights of 7.5 h",
        "hrv_recovery_alert": "HRV of 28.5 ms or more (yours is 25.5 ms: 3 ms under the line)",
        "mental_overload": "Mental load under 7 (yours is 7: right at the line)",
    }


def test_an_exit_follows_the_changed_value():
    settings = settings_of(
        circuit_breakers={"sleep_debt_level_1": {"value": 6}}, signals={"baseline_hours": 8}
    )
    (day,) = tripped([DEBT | {"good_nights_streak": 0}], settings)
    assert day["sleep_debt_level_1"]["exit"] == (
        "Sleep debt under 6 h (your debt is 6.2 h: 0.2 h over the line), or three nights of 8 h"
    )


def test_ones_own_breaker_reads_ones_own_metric():
    own = {"metric": "knee_pain", "operator": ">=", "value": 4, "exit": "A {calm} knee"}
    settings = settings_of(
        daily_log={"metrics": {"knee_pain": {"max": 10}}},
        circuit_breakers={"knee": own | {"ceilings": {"running": REST}}},
    )
    sore, fine = tripped([{"knee_pain": 6}, {"knee_pain": 3}], settings)
    assert (sore["knee"]["authority"], sore["knee"]["cause"], fine) == ("firm", "knee", {})
    assert sore["knee"]["exit"] == "A {calm} knee (yours is 6: 2 over the line)"


def test_a_hard_stop_of_ones_own_holds_every_ladder():
    own = {"metric": "resting_hr", "operator": ">", "value": 80, "authority": "hard_stop"}
    settings = settings_of(circuit_breakers={"sleep_critical": {"enabled": False}, "pulse": own})
    (day,) = tripped([slept(4.0) | {"resting_hr": 90}], settings)
    assert list(day) == ["pulse"]
    ceilings = {"recovery": REST, "running": REST, "strength": TECHNIQUE}
    assert json.loads(day["pulse"]["ceilings"]) == ceilings


def test_the_scoring_defaults_reach_no_breaker():
    gloomy = settings_of(weekly={"assumed": {"energy_level": 1, "mental_load": 10}})
    mornings = [{}, DEBT, {"energy_level": 2}]
    assert tripped(mornings, gloomy) == tripped(mornings)
    assert tripped(mornings, gloomy)[0] == {}


def test_the_schema_holds_with_no_days_and_with_no_breakers():
    settings = settings_of()
    off = settings_of(circuit_breakers={n: {"enabled": False} for n in settings.circuit_breakers})
    for mornings, chosen in (([], settings), ([slept(3.0)], off)):
        frame = breakers(snapshot_of(mornings, chosen), overrides_of(mornings), chosen)
        assert frame.is_empty()
        assert frame.schema == SCHEMA
