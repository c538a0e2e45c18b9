import shlex
from datetime import timedelta

import numpy as np
import pytest

from domains.regression import difference
from tests.health_assets.reports.gym import log_lifts
from tests.support.spreadsheet import import_days

USUAL = {"sleep_hours": 8, "hrv_rmssd_ms": 60, "resting_hr": 50, "training_load": 50}
FINE = {"soreness": "low", "energy": "high"}
LOW_HRV = {"hrv_rmssd_ms": 51}
RULE = "hrv_under_usual"


def history(caution=LOW_HRV, after=FINE, ignored=6, kept=4):
    """Sixty usual days, then a caution every fifth day: first those ignored, then those kept."""
    days = [USUAL | {"hrv_rmssd_ms": 59 + n % 3} for n in range(60 + 5 * (ignored + kept))]
    for count, at in enumerate(range(60, len(days), 5)):
        days[at] |= caution | {"training_load": 80 if count < ignored else 0}
        days[at + 1] |= after if count < ignored else FINE
    return days


def test_cautions_ignored_without_harm_bring_a_looser_line(hai, home, today, tmp_path):
    import_days(hai, tmp_path, today, history())
    found = hai("review", "summary").json
    assert (found["cautions"]["kept"], found["cautions"]["ignored"]) == (4, 6)
    hrv = found["cautions"]["differences"][0]
    assert (hrv["ignored"], hrv["kept"]) == (6, 4) and hrv["low"] < 0 < hrv["high"]
    (offer,) = found["offers"]
    audit = hai("rules", "audit").json
    (rule,) = (rule for rule in audit["rules"] if rule["rule_id"] == RULE)
    assert audit["cautions"] == rule["cautions"] == found["cautions"]
    assert {"rule_id": RULE} | rule["flag"] == offer
    replayed = hai(*shlex.split(offer["replay"])[1:]).json
    assert [day["after"] for day in replayed["verdicts_changed"]].count("go") >= 5
    told = hai("review", "summary", "--text").out
    assert "no proof" in told and offer["replay"] in told
    assert not home.settings_path.exists()


@pytest.mark.parametrize(
    "days",
    [
        history(ignored=4),
        history(after={}),
        history(after=FINE | {"soreness": "high"}),
        history(after=FINE | {"resting_hr": 52.5}),
        history({"sleep_hours": 4.5}),
        history({"hrv_rmssd_ms": 25, "resting_hr": 66, "skin_temp_c": 36}),
    ],
    ids=["too few", "not said", "sore", "worse mornings", "hard stop", "strain"],
)
def test_no_looser_line_is_offered(days, hai, today, tmp_path):
    import_days(hai, tmp_path, today, days)
    found = hai("review", "summary").json
    assert found["cautions"]["ignored"] >= 4 and found["offers"] == []


def test_lifting_at_full_weight_ignores_a_caution_and_no_record_tells_nothing(
    hai, home, today, tmp_path
):
    days = [{"sleep_hours": 6.2 if back in (4, 8) else 8} for back in range(40, -1, -1)]
    import_days(hai, tmp_path, today, days)
    assert hai("review", "summary").json["cautions"]["kept"] == 0
    log_lifts(home, today, (4, 10, 13, 16))
    found = hai("review", "summary").json["cautions"]
    assert (found["kept"], found["ignored"]) == (1, 1)


def test_a_review_need_not_say_what_the_workouts_show(hai, today, tmp_path):
    import_days(hai, tmp_path, today - timedelta(1), history(ignored=1, kept=0)[:61])
    hai("synthesize", "--as-of", today - timedelta(1))
    assert hai("review", "record", "--improved", "yes").json["followed_recommendation"] is False


def test_welchs_interval_matches_a_worked_example():
    # The standard error is 1.5811 with 5.9 degrees of freedom, and t for 5 is 2.571.
    gap, low, high = difference(np.arange(1.0, 6), np.arange(2.0, 11, 2))
    assert (gap, high - gap, gap - low) == pytest.approx((-3, 4.065, 4.065), abs=0.02)


@pytest.mark.parametrize(("usual", "short"), [(8, 6.7), (6.8, 5.9)])
def test_a_short_nights_line_on_offer_is_one_that_the_settings_take(
    usual, short, hai, today, tmp_path
):
    days = history({"sleep_hours": short})
    nights = [day | {"sleep_hours": usual} if day["sleep_hours"] == 8 else day for day in days]
    import_days(hai, tmp_path, today, nights)
    (offer,) = hai("review", "summary").json["offers"]
    replayed = hai(*shlex.split(offer["replay"])[1:]).json
    assert [day["after"] for day in replayed["verdicts_changed"]].count("go") >= 5
