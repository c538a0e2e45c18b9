"""Invented histories, through the real merge and rules: lines, vitals, status and the check-in."""

import random
from datetime import date, timedelta

import polars as pl
import pytest

from domains import lines
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.settings.load import load_settings
from tests.support.spreadsheet import import_days

LAST = date(2025, 6, 30)
INTERVALS = {"planned_session_type": "intervals_4x4"}


def usual(days, sleep_hours=7.4, seed=1):
    rng = random.Random(seed)
    return [
        {
            "sleep_hours": round(rng.gauss(sleep_hours, 0.3), 2),
            "hrv_rmssd_ms": round(rng.gauss(55, 3)),
            "resting_hr": round(rng.gauss(54, 1)),
            "skin_temp_c": round(rng.gauss(33.5, 0.15), 2),
            "respiratory_rate": round(rng.gauss(14, 0.3), 1),
        }
        for _ in range(days)
    ]


def feverish(day):
    rise = {"skin_temp_c": 1.5, "respiratory_rate": 3, "resting_hr": 8}
    return day | {name: day[name] + by for name, by in rise.items()}


@pytest.fixture
def lived(hai, home, tmp_path):
    """A row a day: its signals, its lines, its verdict and the breakers that it tripped."""

    def live(days):
        import_days(hai, tmp_path, LAST, days)
        run = Run(load_settings(home), LAST - timedelta(len(days) - 1), LAST)
        frames = run_stages(home, run, "synthesis")
        tripped = frames["breakers"].group_by("date").agg(tripped="breaker")
        verdicts = frames["synthesis"].unique("date").select("date", "verdict", "verdict_basis")
        rows = frames["snapshot"]
        for part in (frames["thresholds"], verdicts, tripped):
            rows = rows.join(part, "date", "left", maintain_order="left")
        return rows.with_columns(pl.col("tripped").fill_null([])).to_dicts()

    return live


def status(hai, name, first_back, last_back):
    span = ("--from", LAST - timedelta(first_back), "--to", LAST - timedelta(last_back))
    assert hai("intake", "status", name, *span).code == 0


def stop(day):
    return day[lines.value_column(lines.HARD_STOP)], day[lines.origin_column(lines.HARD_STOP)]


def verdicts(days):
    return [day["verdict"] for day in days]


def test_a_full_night_that_the_user_sets_holds_for_all_7_nights(hai, lived):
    assert hai("config", "set", "signals.baseline_hours", 9).code == 0
    assert hai("config", "set", "policy.sleep.r_chronic_deprivation_hours", 8).code == 0
    day = lived([*usual(30), *[{"sleep_hours": 7.5}] * 7])[-1]
    assert (day["own_sleep_debt_hours"], day["own_short_nights_last_7"]) == (10.5, 7)
    assert "sleep_debt_level_2" in day["tripped"]


def test_a_short_sleeper_gets_lines_of_their_own_after_14_nights(lived):
    days = lived([*usual(60, 6.2), {"sleep_hours": 3.1}])
    assert stop(days[13]) == (6.5, "default")
    assert stop(days[14])[1] == "personal"
    assert all(4 <= stop(day)[0] <= day["usual_sleep_hours"] - 0.95 for day in days[14:])
    assert verdicts(days[21:-1]).count("go") >= 33
    assert days[-1]["verdict"] == "rest"


def test_a_long_sleeper_keeps_the_hard_stop(lived):
    days = lived([*usual(60, 8), {"sleep_hours": 6.49}, {"sleep_hours": 6.5}])
    assert ["sleep_critical" in day["tripped"] for day in days[-2:]] == [True, False]


@pytest.mark.parametrize(
    ("key", "value", "line"),
    [("calibration.personal", "false", (6.5, "default")), (lines.HARD_STOP, 6, (6, "set"))],
)
def test_the_settings_can_fix_a_line(hai, lived, key, value, line):
    assert hai("config", "set", key, value).code == 0
    days = lived(usual(40, 6.2))
    assert {stop(day) for day in days} == {line}
    assert all(("sleep_critical" in d["tripped"]) == (d["sleep_hours"] < line[0]) for d in days)


@pytest.mark.parametrize("swing_c", [0, 0.9])
def test_a_fever_rests_until_the_readings_return(lived, swing_c):
    days = usual(50)
    for n, day in enumerate(days[:44]):
        day["skin_temp_c"] += swing_c * (n % 3 - 1)
    days[45:48] = map(feverish, days[45:48])
    days = lived(days)
    assert verdicts(days[44:]) == ["go", "rest", "rest", "rest", "go", "go"]
    assert days[-1]["resting_hr_usual"] == 54


def test_a_shift_that_lasts_becomes_the_new_normal(lived):
    days = usual(70)
    days = lived([*days[:40], *map(feverish, days[40:])])
    assert 5 <= verdicts(days[40:]).count("rest") <= 7
    assert days[49]["vitals_at_new_normal"] == ["resting_hr", "skin_temp", "respiratory_rate"]
    assert verdicts(days[55:]).count("go") >= 12


def test_one_wild_reading_is_questioned_and_orders_no_rest(lived):
    days = usual(42)
    days[40]["resting_hr"] = 110
    *_, wild, after = lived(days)
    assert (wild["questioned_vital"], wild["verdict"]) == ("resting_hr", "easy")
    assert (after["resting_hr_usual"], after["verdict"]) == (54, "go")


@pytest.mark.parametrize("has_cycles", [True, False])
def test_a_cycles_second_half_raises_no_alarm(hai, lived, has_cycles):
    days = usual(50)
    for day in days[-3:]:
        day |= {"skin_temp_c": 34.2, "resting_hr": 59}
    for back in (48, 20) * has_cycles:
        status(hai, "period", back, back)
    last = lived(days)[-1]
    assert (last["verdict"] == "go", bool(last["cycle_explains"])) == (has_cycles, has_cycles)


@pytest.mark.parametrize(("days_unwell", "easy_days"), [(1, 1), (6, 4)])
def test_being_unwell_rests_and_easy_days_follow(hai, lived, days_unwell, easy_days):
    status(hai, "unwell", 5 + days_unwell, 6)
    days = lived([usual(1)[0] | INTERVALS] * 45)
    back = ["easy"] * easy_days + ["go"] * (6 - easy_days)
    assert verdicts(days[-7 - days_unwell :]) == ["go", *["rest"] * days_unwell, *back]


def test_travel_stays_out_of_the_usual_night_and_lifts_no_alarm(hai, lived):
    status(hai, "travelling", 19, 0)
    days = lived([*usual(16, 8), *usual(20, 5)])
    assert days[-1]["usual_sleep_hours"] == days[16]["usual_sleep_hours"]
    assert set(verdicts(days[16:])) == {"rest"}


def test_the_check_in_counts_with_or_without_a_watch(lived):
    sore, flat = ({"soreness": s, "energy": e} for s, e in (("high", "high"), ("low", "low")))
    *nights, one, other = usual(30)
    said = [sore, flat, *nights, one | sore, other | flat]
    days = lived([day | INTERVALS for day in said])
    assert "go" not in verdicts([*days[:2], *days[-2:]])
    assert days[-3]["verdict"] == "go"


def test_a_gap_in_the_readings_gets_no_call(lived):
    trained = [day | {"training_load": 50} for day in (*usual(40), *[{}] * 6)]
    assert verdicts(lived(trained)[-7:]) == ["go", *["no_call"] * 6]


def test_one_missing_reading_silences_no_other(lived):
    trained = [day | {"training_load": 50} for day in usual(40, 8)]
    last = lived([*trained, {"sleep_hours": 6.57, "hrv_rmssd_ms": 55}])[-1]
    assert last["verdict"] == "easy"


def test_a_metric_of_the_log_may_have_a_signals_name(hai):
    for name in ("fatigue", "weight_trend_kg", "hrv_usual"):
        assert hai("config", "set", f"daily_log.metrics.{name}.max", 10).code == 0
    own = '{ metric = "fatigue", operator = ">=", value = 8 }'
    assert hai("config", "set", "circuit_breakers.worn_out", own).code == 0
    assert hai("intake", "log", "--set", "fatigue=9").code == 0
    assert hai("export", "evidence").json[-1]["fatigue"] == 9
    signals = hai("export", "signals").json[-1]
    assert (signals["my_fatigue"], signals["fatigue"]) == (9, None)
    assert [row["breaker"] for row in hai("export", "breakers").json] == ["worn_out"]


def trained(days):
    """Four days a week, with loads from 60 to 100."""
    week = (60, 0, 80, 0, 70, 100, 0)
    return [{"sleep_hours": 7.6, "training_load": week[n % 7]} for n in range(days)]


def after(load, days=56):
    night = {"sleep_hours": 7.6}
    return [*trained(days), night | {"training_load": load}, night | INTERVALS]


@pytest.mark.parametrize(("load", "verdict"), [(100, "go"), (110, "easy")])
def test_the_day_after_a_load_above_the_90th_percentile_is_easy(lived, load, verdict):
    *before, today = lived(after(load))
    assert (today["big_day_load"], today["verdict"]) == (100, verdict)
    assert today["tripped"] == ["after_big_day"] * (verdict == "easy")
    assert not any("after_big_day" in day["tripped"] for day in before)


def test_a_big_day_needs_14_training_days(lived):
    assert lived(after(110, days=23))[-1]["big_day_load"] is None


def test_fixed_lines_know_no_big_day(lived, hai):
    assert hai("config", "set", "calibration.personal", "false").code == 0
    assert lived(after(110))[-1]["tripped"] == []


def test_a_good_hrv_lifts_the_rule_on_big_days(lived):
    today = lived([day | {"hrv_rmssd_ms": 55} for day in after(110)])[-1]
    assert (today["tripped"], today["verdict"]) == (["after_big_day"], "go")


def test_the_usual_values_stand_through_a_long_trip(lived, hai):
    days = usual(240)
    status(hai, "travelling", 200, 0)
    rows = lived([*days, feverish(days[-1])])
    names = ("usual_sleep_hours", "hrv_usual", "resting_hr_usual", "resting_hr_sd")
    assert [rows[-1][name] for name in names] == [rows[40][name] for name in names]
    assert rows[-1]["verdict"] == "rest"
