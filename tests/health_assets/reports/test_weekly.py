import re
from datetime import timedelta

import pytest

from health_assets.actions.issue import issue
from tests.health_assets.reports.gym import log_lifts
from tests.support.spreadsheet import import_days


@pytest.fixture
def sunday(today):
    return today - timedelta(today.weekday() + 1)


def test_a_week_beside_those_before_with_bounded_adjustments(hai, tmp_path, sunday):
    days = [{"sleep_hours": 8, "deep_work_hours": 3} for _ in range(14)]
    days[-2] |= {"mental_load": 8}
    import_days(hai, tmp_path, sunday, days)
    week = hai("review", "weekly", "--as-of", sunday - timedelta(3)).json
    assert (week["base"], week["penalties"], week["score"]) == (88, 3, 85)
    assert [earlier["score"] for earlier in week["weeks_before"]] == [88, None, None, None]

    def adjust(points, reason="Teaching", dimension="output", day=sunday):
        flags = ("--dimension", dimension, "--points", points, "--reason", reason)
        return hai("review", "adjust", *flags, "--as-of", day)

    first, second = adjust(4).json, adjust(-1.5).json
    assert (first["score"], second["score"], second["base"]) == (89, 83.5, 88)
    assert second["supersedes"] == first["adjustment_id"]
    for refused in (
        adjust(4.1),
        adjust("nan"),
        adjust(1, " "),
        adjust(1, dimension="luck"),
        adjust(1, day=sunday - timedelta(21)),
    ):
        assert refused.code == 1
    text = hai("review", "weekly", "--as-of", sunday, "--text").out
    assert "83.5 of 100" in text
    assert "output -1.5: Teaching" in text
    assert "mental overload" in text


def test_an_empty_week_says_what_to_do(hai):
    assert hai("review", "weekly").json["score"] is None
    assert "hai intake log" in hai("review", "weekly", "--text").out


def test_someone_who_logs_nothing_gets_their_training_and_no_score(hai, home, tmp_path, sunday):
    minutes = [0, 40, 0, 40, 0, 0, 70] * 4 + [0, 60, 0, 60, 0, 0, 90]
    days = [{"sleep_hours": 8, "run_duration_s": 60 * each} for each in minutes]
    import_days(hai, tmp_path, sunday, days)
    log_lifts(home, sunday, (2, 9))
    told = hai("review", "weekly", "--as-of", sunday, "--text").out
    assert "You trained 3 h 30 min, against 2 h 30 min in your usual week." in told
    assert "Longest run: 1 h 30 min, on Sunday." in told and "1 working set on 1 day" in told
    assert "Next week: Add nothing: this week was 40% over" in told
    assert not re.search("(?i)score|output|mental|deep work|spen", told)
    found = hai("review", "weekly", "--as-of", sunday).json
    assert (found["logged"], found["training"]["long_session"]["longest_before_min"]) == ([], 70)

    hai("intake", "log", "--as-of", sunday, "--set", "deep_work_hours=2")
    told = hai("review", "weekly", "--as-of", sunday, "--text").out
    assert "Output" in told and "Mental" not in told


def test_a_session_that_the_issued_advice_ruled_out_is_not_missed(hai, home, tmp_path, sunday):
    days = [{"sleep_hours": 8, "run_duration_s": 1800 * (n % 2)} for n in range(35)]
    # Monday's run is done, Tuesday's and Wednesday's are ruled out, and Thursday's is skipped.
    week = [(8, 1800), (6.2, 0), (6.8, 0), (8, 0), (8, 0), (8, 0), (8, 0)]
    days += [{"sleep_hours": hours, "run_duration_s": ran} for hours, ran in week]
    import_days(hai, tmp_path, sunday, days)
    for back in (6, 5, 4, 3):
        hai("calendar", "add", sunday - timedelta(back), "--sport", "run", "--intensity", "hard")
    issue(home, sunday - timedelta(5))
    hai("intake", "log", "--as-of", sunday - timedelta(5), "--set", "sleep_hours=8")
    found = hai("review", "weekly", "--as-of", sunday).json["training"]
    outcomes = [session["outcome"] for session in found["sessions"]]
    assert outcomes == ["done", "ruled_out", "ruled_out", "missed"]
    assert found["summary"][0].startswith("You did 1 of 2 planned sessions. The advice ruled out 2")
    assert (found["cautions_kept"], found["cautions_ignored"]) == (2, 0)
