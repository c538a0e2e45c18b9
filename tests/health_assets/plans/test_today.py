import math
import re
import subprocess
import sys
from datetime import timedelta

import pytest

from checks.contract import banned_words
from health_assets.actions.demo.athlete import write_history
from tests.support.days import GOOD, check_in, proposal, saved, steady
from tests.support.spreadsheet import import_days

pytestmark = pytest.mark.slow


def test_the_demo_opens_with_a_verdict_and_its_numbers(hai, home):
    verdict, *others = hai("demo", "--text").out.splitlines()
    assert re.match(r"Go.*: run \d+ min .* at \d:\d\d-\d:\d\d/km \(.* bpm\)", verdict)
    assert any(line.startswith("You slept") and "Week 4 of 10" in line for line in others[:3])
    assert not home.exists()


def test_no_day_shows_an_internal_token_or_an_unknown_value(hai, home, today):
    write_history(home, today, 90)
    verdicts = set()
    for back in range(0, 90, 2):
        day = today - timedelta(back)
        told = re.sub(r"`[^`]+`", "", hai("today", "--as-of", day).out)
        assert not re.search(r"\w_\w|\bX\d|\b(None|nan|null)\b", told), told
        verdicts.add(told.split()[0].strip(":.,"))
    assert {"Go", "Rest"} <= verdicts


def test_today_leaves_out_what_is_empty_or_said_already(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady(planned_session_type="tempo"))
    told = hai("today").out
    assert not re.search("(?i)tracked|stress|nutrition|strength|as planned|no say", told), told
    assert "What are your daily targets?" in hai("today", "--domain", "nutrition").out


def test_a_tracked_domain_that_defers_asks_a_question(hai, today, tmp_path):
    food = {"calories_kcal": 2500, "protein_g": 140, "carbs_g": 300, "fat_g": 70}
    import_days(hai, tmp_path, today, [GOOD | food] * 10)
    assert "What are your daily targets?" in hai("today", "--domain", "nutrition").out


def test_old_data_is_called_old_and_gives_no_call(hai, today, tmp_path):
    import_days(hai, tmp_path, today - timedelta(9), steady())
    told = hai("today", "--format", "json").json
    assert told["verdict"] == "no_call"
    assert "9 days old" in told["notices"][0]


def test_an_empty_home_invents_nothing(hai):
    morning = hai("daily").json
    assert morning["stages"]["synthesize"]["verdict"] == "no_call"
    assert "hai import" in hai("today").out
    assert [row["sleep_hours"] for row in hai("export", "evidence").json] == [None]


def test_a_rough_week_is_one_alarm_and_explain_lists_every_rule(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady(30) + [GOOD | {"sleep_hours": 5.4}] * 6)
    check_in(hai)
    [alarm] = hai("today", "--format", "json").json["alarms"]
    assert (alarm["cause"], alarm["rule_id"]) == ("sleep", "sleep_critical")
    assert alarm["exit"]
    rules = {rule["rule_id"]: rule for rule in hai("explain").json["rules"]}
    assert set(rules) >= {"sleep_critical", "sleep_debt_level_2", "consecutive_poor_sleep"}
    stop = rules["sleep_critical"]
    assert (stop["reading"], stop["threshold"]) == (5.4, 6.5)


def test_a_typed_reading_is_said_to_be_typed(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady(sleep_hours=2))
    assert hai("today", "--format", "json").json["verdict"] == "rest"
    hai("intake", "log", "--set", "sleep_hours=7.5")
    told = hai("today", "--format", "json").json
    assert (told["verdict"], told["notices"]) == ("go", ["Typed by you, not measured: sleep."])


def test_an_issued_plan_never_changes(hai, today, tmp_path):
    yesterday = today - timedelta(1)
    import_days(hai, tmp_path, yesterday, steady(sleep_hours=6))
    hai("synthesize", "--as-of", yesterday)
    before = hai("explain", "--for-date", yesterday).json
    hai("config", "set", "circuit_breakers.sleep_critical.value", 5)
    import_days(hai, tmp_path, yesterday, steady())
    after = hai("explain", "--for-date", yesterday).json
    assert after["plan"]["verdict"] == "rest"
    assert after == before
    assert hai("explain", "--daily-plan-id", "plan_none").code == 3


def test_today_loads_neither_dagster_nor_great_expectations(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady())
    check_in(hai)

    def loaded():
        command = [sys.executable, "-X", "importtime", "-m", "health_assets", "today"]
        imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        return set(re.findall(r"\| +(\w+)$", imports, re.MULTILINE))

    refreshing, fresh = loaded(), loaded()
    assert "polars" in refreshing - fresh
    assert not refreshing & {"dagster", "great_expectations"}


def test_a_short_night_counts_with_no_heart_rate(hai, today, tmp_path):
    rides = [{"sleep_hours": 8, "training_load": 50, "run_distance_m": 0}] * 40
    import_days(hai, tmp_path, today, [*rides, {"sleep_hours": 6.6}])
    verdict, reason, *_ = hai("today").out.splitlines()
    assert verdict.startswith("Go easy")
    assert reason == "You slept 6 h 36 min; your usual is 8 h."
    assert hai("today", "--as-of", today - timedelta(1)).out.startswith(
        "Go: your usual training, or"
    )


def test_a_breaker_on_the_planned_sport_alone_sets_the_verdict(hai, today, tmp_path):
    import_days(hai, tmp_path, today, [day | {"run_distance_m": 0} for day in steady()])
    hai("config", "set", "daily_log.metrics.knee_pain.max", 10)
    limit = '{running = "cross_train_instead"}'
    knee = f'{{metric = "knee_pain", operator = ">=", value = 4, ceilings = {limit}}}'
    assert hai("config", "set", "circuit_breakers.knee", knee).code == 0
    hai("intake", "log", "--set", "knee_pain=6")
    check_in(hai, "intervals_4x4")
    assert hai("today").out.startswith("Go easy: ride 45 min, easy enough to talk, in place of")
    check_in(hai, "strength_upper")
    told = hai("today").out
    assert (told.startswith("Go: lift"), "That limits running." in told) == (True, True)


def test_an_agents_choice_is_named_with_its_reason(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady())
    path = saved(tmp_path, proposal(today, action="cross_train_instead"))
    hai("propose", "--domain", "running", "--proposal-json", path)
    assert "Your agent's running proposal: “The paths are icy.”" in hai("today").out


def test_a_correction_shows_at_once_and_a_saved_line_is_not_blamed_on_evidence(
    hai, today, tmp_path
):
    import_days(hai, tmp_path, today, steady(sleep_hours=5))
    issued = hai("synthesize").json["daily_plan_id"]
    hai("intake", "log", "--set", "sleep_hours=5.9")
    told = hai("today", "--format", "json").json
    assert (told["daily_plan_id"], told["overtaken"]) == (issued, None)
    assert told["reason"] == "You slept 5 h 54 min; your usual is 8 h."
    assert told["notices"] == ["Typed by you, not measured: sleep."]
    assert "You slept 5 h 54 min" in hai("explain", "--text").out

    hai("intake", "undo")
    hai("config", "set", "circuit_breakers.sleep_critical.value", 4.5)
    notice = hai("today", "--format", "json").json["notices"][0]
    assert notice.startswith("A change in your settings has changed the plan, which was “Rest”.")


def test_why_a_day_was_for_rest_is_a_short_answer(hai, today, tmp_path):
    nights = [GOOD | {"sleep_hours": 6.2 + n % 5 / 10} for n in range(40)]
    import_days(hai, tmp_path, today, [*nights, GOOD | {"sleep_hours": 3.1}, *nights[:7]])
    reply = hai("explain", "--brief", "--for-date", today - timedelta(7))
    assert len(reply.out) < 2000
    why = reply.json["why"]
    assert why["causes"][0]["fact"] == "you slept 3 h 6 min; your usual is 6 h 24 min"
    assert (why["causes"][0]["origin"], why["decided_by"][:13]) == ("personal", "The hard stop")
    assert "a night of 5 h 24 min or more" in why["would_change"]
    week = [hai("today", "--as-of", today - timedelta(back)).out for back in range(7)]
    assert sum("This week's goal: 6 h 40 min" in told for told in week) == 1


def test_an_override_that_leaves_the_day_easy_says_why(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady(sleep_hours=6.7, planned_session_type="intervals_4x4"))
    check_in(hai, soreness="high")
    hai("override", "X1a", "--reason", "The strap was loose")
    told = hai("today", "--format", "json").json
    assert told["notices"][-1] == "The call is still an easy day: the soreness alarm holds."
    assert [cause["fact"] for cause in told["why"]["causes"]] == ["your soreness is high"]


def test_an_overridden_alarm_has_one_name_in_the_plan_and_its_review(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady(planned_session_type="intervals_4x4"))
    squats = ("--session-id", "legs", "--exercise", "squat", "--weight-kg", 100, "--reps", 10)
    for number in (1, 2, 3):
        hai("intake", "gym", *squats, "--set-number", number, "--as-of", today - timedelta(1))
    assert hai("override", "X4", "--reason", "My legs are fresh").code == 0
    overrode = "You overrode the back-to-back training alarm"
    assert f"{overrode}: My legs are fresh" in hai("today", "--format", "json").json["notices"]
    assert hai("daily").code == 0
    assert f"{overrode}. Did you feel fine" in hai("explain", "--as-of", today).out


def test_the_review_of_an_overridden_illness_holds_no_banned_word(hai, today):
    hai("intake", "status", "unwell")
    assert hai("override", "status_unwell", "--reason", "It has passed").code == 0
    asked = re.findall(
        r'"review_question": "(You overrode.*)"', hai("explain", "--as-of", today).out
    )
    assert asked
    assert banned_words(asked) == []


def test_an_hrv_that_counts_against_the_day_is_not_called_normal(hai, today, tmp_path):
    """Just under its line, a reading still rounds into the range that is shown."""
    days = [GOOD | {"hrv_rmssd_ms": (52, 70)[n % 2]} for n in range(80)]
    import_days(hai, tmp_path, today, days)
    known = hai("export", "signals").json[-1]
    line = known["hrv_usual"] / math.exp(known["hrv_sd"])
    under = round(line - 0.1, 1)
    assert round(under) == round(line)
    hai("intake", "log", "--set", f"hrv_rmssd_ms={under}")
    check_in(hai, "intervals_4x4", "moderate")
    told = hai("today", "--format", "json").json
    facts = " ".join(cause["fact"] for cause in told["why"]["causes"])
    assert told["verdict"] == "easy" and "% under your usual" in facts
    assert "normal for you" not in told["reason"]


def test_a_sore_lifter_is_not_fresh_and_a_good_night_has_no_source(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady())
    for ago in range(5, 40, 4):
        lift = ("--exercise", "Back Squat", "--set-number", 1, "--weight-kg", 90, "--reps", 8)
        hai("intake", "gym", "--as-of", today - timedelta(ago), "--session-id", f"s{ago}", *lift)
    check_in(hai, "heavy leg day")
    told = " ".join(hai("today").out.split())
    assert "Fresh: quads" in told and "You planned “heavy leg day”." in told
    check_in(hai, "heavy leg day", "high")
    assert not re.search("Fresh|The night is from", " ".join(hai("today").out.split()))


def test_a_call_for_a_regular_bedtime_says_how_much_it_varies(hai, today, tmp_path):
    rows = (
        f"{today - timedelta(n)},6.8,60,50,{('21:30,4:20', '23:50,6:40')[n % 2]}" for n in range(30)
    )
    sheet = "\n".join(["Date,Sleep (h),HRV,RHR,Bedtime,Wake time", *rows])
    hai("import", saved(tmp_path, sheet, "nights.csv"))
    assert re.search(r"regular bedtime\..* varies by 7\d min", " ".join(hai("today").out.split()))


def test_a_race_that_is_too_near_is_offered_no_programme(hai, today):
    race = ("--sport", "run", "--priority", "A", "--text")
    assert "coach draft" not in hai("calendar", "add", today + timedelta(13), *race).out
    assert "coach draft" in hai("calendar", "add", today + timedelta(14), *race).out


def test_no_session_is_suggested_in_a_sport_that_may_hurt(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady())
    assert hai("today").out.startswith("Go: run")
    assert hai("intake", "status", "injured").code == 0
    assert hai("today").out.startswith("Go easy, with no training: none is suggested")
    assert hai("intake", "status", "injured", "--end").code == 0
    assert hai("intake", "status", "injured", "--sport", "run").code == 0
    assert hai("today").out.startswith("Go about your day, with no training: running is ruled out")


def test_a_reading_that_rounds_to_its_line_says_so(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady(hrv_rmssd_ms=53, sleep_hours=6.8))
    night, hrv = (cause["line"] for cause in hai("explain").json["why"]["causes"])
    assert hrv.startswith("53 ms") and hrv.endswith("you only just reach it")
    assert "only just" not in night
