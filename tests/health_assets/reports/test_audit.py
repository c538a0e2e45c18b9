import json
import shlex
from datetime import timedelta

import polars as pl
import pytest

from health_assets.actions.issue import issue
from health_assets.base.home import Home
from health_assets.reports.audit.offers import rare_values
from health_assets.settings.model import Settings
from synthesis.rulebook import rules
from tests.support.spreadsheet import import_days, short_sleeper


def audited(hai):
    return {rule["rule_id"]: rule for rule in hai("rules", "audit").json["rules"]}


def test_each_value_offered_makes_its_rule_rare_when_replayed(hai, tmp_path, today, home):
    days = short_sleeper()
    hai("config", "set", "calibration.personal", "false")
    settings = home.settings_path.read_text()
    imported = import_days(hai, tmp_path, today, days)
    report = audited(hai)
    assert report["sleep_critical"]["fired"] == sum(day["sleep_hours"] < 6.5 for day in days)
    offered = {name: r["flag"] for name, r in report.items() if r["flag"] and r["flag"]["offer"]}
    assert {"sleep_critical", "mental_overload", "X6a"} <= offered.keys()
    for name, flag in offered.items():
        replayed = hai(*shlex.split(flag["replay"])[1:]).json
        (rate,) = (rule["rate_after"] for rule in replayed["rules"] if rule["rule_id"] == name)
        assert rate <= (0.05 if name == "sleep_critical" else 0.1), name
    assert offered["sleep_critical"]["replay"] in imported.out
    assert home.settings_path.read_text() == settings


def test_an_offer_for_a_personal_line_holds_once_it_is_fixed(hai, tmp_path, today):
    # Each week is shorter than the last, so the usual night lags behind.
    import_days(hai, tmp_path, today, [{"sleep_hours": 9 - n / 20} for n in range(90)])
    report = audited(hai)
    assert report["sleep_critical"]["lines"][0]["origin"] == "personal"
    offered = {name: r["flag"] for name, r in report.items() if r["flag"] and r["flag"]["offer"]}
    assert {"sleep_critical", "consecutive_poor_sleep"} <= offered.keys()
    for name, flag in offered.items():
        replayed = hai(*shlex.split(flag["replay"])[1:]).json
        (rate,) = (rule for rule in replayed["rules"] if rule["rule_id"] == name)
        assert rate["rate_before"] == pytest.approx(report[name]["rate"], abs=1e-3)
        assert rate["rate_after"] <= 0.1, name


def test_the_days_before_a_line_was_learned_raise_no_flag(hai, tmp_path, today):
    import_days(hai, tmp_path, today, [{"sleep_hours": 6.1}] * 40)
    stop = audited(hai)["sleep_critical"]
    assert (stop["fired"], stop["flag"]) == (14, None)


def test_no_hard_stop_under_four_hours_is_offered(hai, tmp_path, today):
    import_days(hai, tmp_path, today, [{"sleep_hours": 7 if n % 5 else 2} for n in range(60)])
    flag = audited(hai)["sleep_critical"]["flag"]
    assert (flag["kind"], flag["replay"]) == ("fires_often", None)


@pytest.mark.parametrize(("short_nights", "flagged"), [(4, False), (5, True)])
def test_the_hard_stop_is_flagged_over_a_tenth_of_the_nights_known(
    hai, tmp_path, today, short_nights, flagged
):
    hai("config", "set", "calibration.personal", "false")
    nights = [{"sleep_hours": 6 if n < short_nights else 8} for n in range(40)]
    import_days(hai, tmp_path, today - timedelta(100), [*nights, *[{"steps": 9000}] * 30])
    report = audited(hai)
    stop = report["sleep_critical"]
    assert (stop["days"], bool(stop["flag"]), stop["small_count"]) == (40, flagged, True)
    assert stop["next_morning"]["mornings"] == short_nights
    assert stop["next_morning"]["sleep_hours"] == (6 * (short_nights - 1) + 8) / short_nights
    assert "body battery" in report["X6a"]["flag"]["message"]
    assert report["resting_hr_spike_escalation"]["flag"]["kind"] == "cannot_fire"
    assert report["sleep_debt_level_2"]["flag"] is None
    assert "small count" in hai("rules", "audit", "--text").out


@pytest.mark.parametrize(
    ("rule_id", "readings", "offer"),
    [
        ("sleep_critical", {"sleep_duration": [4.0, 5.0, 5.77, 6.4]}, [5.7]),
        ("sleep_debt_level_2", {"rolling_7d_sleep_debt": [12.0, 11.0, 9.0, 8.5]}, [9]),
        ("consecutive_poor_sleep", {"consecutive_poor_sleep": [5, 4, 3, 2]}, [4]),
        (
            "X2",
            {"calorie_deficit_kcal": [900.0, 600.0, 0.0], "protein_ratio": [0.5, 0.9, 0.655]},
            [610, 0.65],
        ),
    ],
)
def test_an_offer_is_the_nearest_round_value(rule_id, readings, offer):
    settings = Settings()
    (rule,) = (rule for rule in rules(settings) if rule.rule_id == rule_id)
    assert list(rare_values(rule.limits, pl.DataFrame(readings), 2, settings).values()) == offer


def test_outcomes_count_for_the_rules_of_the_plan_that_they_answer(hai, tmp_path, today):
    morning = {"resting_hr": 50, "soreness": "low", "planned_session_type": "tempo"}
    import_days(hai, tmp_path, today, [morning | {"sleep_hours": h} for h in (6.8, 6.8, 6, 8)])
    for back, followed, disagreed in ((3, True, []), (2, False, ["X1a:recovery"]), (1, True, [])):
        item = issue(Home.resolve(), today - timedelta(back)).plan.of("recovery")
        outcome = {
            "review_event_id": item.review_event_id,
            "recommendation_id": item.recommendation_id,
            "user_id": "u_local_1",
            "followed_recommendation": followed,
            "disagreed_firing_ids": disagreed,
        }
        (tmp_path / "outcome.json").write_text(json.dumps(outcome))
        assert hai("review", "record", "--outcome-json", tmp_path / "outcome.json").code == 0
    report = audited(hai)
    keys = ("fired", "changed_action", "reviewed", "followed", "disagreed")
    assert [report["X1a"][key] for key in keys] == [3, 2, 3, 2, 1]
    assert [report["sleep_critical"][key] for key in keys] == [1, 1, 1, 1, 0]


def test_a_rule_is_counted_over_the_days_that_had_its_reading(hai, tmp_path, today):
    steps_only, nights = [{"steps": 9000}] * 30, [{"sleep_hours": 6.8, "soreness": "low"}] * 20
    hai("config", "set", "calibration.personal", "false")
    import_days(hai, tmp_path, today - timedelta(100), steps_only + nights)
    report = hai("rules", "audit").json
    rules = {rule["rule_id"]: rule for rule in report["rules"]}
    assert (report["days_with_data"], rules["X1a"]["days"], rules["X1a"]["fired"]) == (50, 20, 20)
    assert rules["require_min_coverage"]["fired"] == 50


def test_a_rule_on_the_daily_log_does_not_deny_the_check_ins(hai, tmp_path, today):
    import_days(hai, tmp_path, today, [{"energy": "high", "hrv_sdnn_ms": 50}] * 11)
    report = audited(hai)
    said = report["energy_collapse"]["flag"]["message"]
    assert "from the daily log" in said and "your check-in's energy" in said
    assert "which is SDNN" in report["hrv_recovery_alert"]["flag"]["message"]
    assert report["check_in_low_energy"]["flag"] is None
