from datetime import date, timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from pydantic import ValidationError

from domains.steps.frame import zones_on
from domains.steps.zones import HALF_M, MARATHON_M, Zones
from domains.zone_settings import ZoneSettings
from domains.zones.table import zones
from sources.fields import WORKOUT_FIELDS

FIRST = date(2025, 1, 6)
LAST = FIRST + timedelta(83)
SCHEMA = dict.fromkeys(WORKOUT_FIELDS, pl.Float64) | {
    "date": pl.Date,
    "sport": pl.String,
    "indoor": pl.Boolean,
}


def run(day, km=8, pace_s=350, average_hr=142, max_hr=158, **more):
    sized = {"distance_m": km and km * 1000, "duration_s": (km or 8) * pace_s}
    heart = {"average_hr": average_hr, "max_hr": max_hr}
    return {"date": FIRST + timedelta(day), "sport": "run"} | sized | heart | more


def runner(**changes):
    """Twelve weeks of two easy runs and a fast one."""
    fast = {"km": 6, "pace_s": 285, "average_hr": 168, "max_hr": 186}
    weeks = range(0, 84, 7)
    easy = [run(monday + day, **changes) for monday in weeks for day in (0, 5)]
    return easy + [run(monday + 2, **fast | changes) for monday in weeks]


def table(workouts, last=LAST, max_hr=None, **settings):
    frame = pl.DataFrame(workouts, schema=SCHEMA).sort("date")
    days = pl.date_range(FIRST, last, eager=True).alias("date")
    return zones(days, frame.filter(pl.col("date") <= last), max_hr, ZoneSettings(**settings))


def latest(workouts, last=LAST, **settings):
    return zones_on(table(workouts, last, **settings), last)


def test_zones_rise_in_order_and_the_usual_run_is_easy():
    found = latest(runner())
    easy, steady, threshold, interval = found.bands
    assert {(band.sport, band.origin) for band in found.bands} == {("run", "history")}
    assert easy.fast_s_per_km <= 350 <= easy.slow_s_per_km and easy.high_bpm >= 142
    for slower, faster in ((easy, steady), (steady, threshold), (threshold, interval)):
        assert faster.slow_s_per_km <= slower.fast_s_per_km
        assert faster.low_bpm == slower.high_bpm + 1
    assert all(race.low_s < race.seconds < race.high_s for race in found.predictions)
    # The easy runs' heart rates show a little more than the fast run proved.
    assert 0.93 * 6 * 285 < found.predicted(6000).seconds < 6 * 285


@pytest.mark.parametrize(
    "odd",
    [
        {"max_hr": 238},
        {"max_hr": 207},
        {"average_hr": 205, "max_hr": 219},
        {"average_hr": 70},
        {"km": 14, "pace_s": 200},
        {"km": 14, "pace_s": 200, "average_hr": None, "max_hr": None},
        {"km": 80, "pace_s": 35},
        {"km": 10, "pace_s": 250, "average_hr": 175, "max_hr": 185, "indoor": True},
        {"km": 12, "pace_s": 600, "average_hr": 160, "elevation_gain_m": 1100},
    ],
    ids=str,
)
def test_one_odd_workout_moves_no_zone(odd):
    assert latest([*runner(), run(80, **odd)]).bands == latest(runner()).bands


def test_a_real_race_moves_the_paces_from_the_next_morning():
    frame = table([*runner(), run(80, km=10, pace_s=265, average_hr=175, max_hr=187)])
    day = FIRST + timedelta(80)
    assert zones_on(frame, day).predicted(10_000).seconds == 2650
    assert zones_on(frame, day - timedelta(1)) == latest(runner(), day - timedelta(1))


def test_a_day_is_made_from_that_day_and_earlier_ones():
    workouts = [*runner(), run(70, km=10, pace_s=265, average_hr=178, max_hr=190)]
    for days in (0, 12, 69):
        assert_frame_equal(table(workouts, FIRST + timedelta(days)), table(workouts).head(days + 1))


def test_with_no_basis_there_is_no_figure():
    assert latest([]) == latest(runner()[:5]) == Zones()
    no_distance, no_heart = latest(runner(km=None)), latest(runner(average_hr=None, max_hr=None))
    assert (no_distance.predictions, no_distance.pace_s_per_km()) == ((), None)
    assert no_distance.bands[0].high_bpm and no_heart.bands[0].high_bpm is None
    assert len(no_heart.predictions) == 4


def test_predictions_lapse_in_a_break_and_come_back_slower():
    back = [run(day, pace_s=400, average_hr=155) for day in range(260, 280, 3)]
    assert latest(runner(), FIRST + timedelta(150)).predictions == ()
    after = latest([*runner(), *back], FIRST + timedelta(280))
    assert after.predicted(5000).seconds > 1.15 * latest(runner()).predicted(5000).seconds


def test_weekly_distance_and_a_long_race_speed_up_only_the_long_predictions():
    before = latest(runner())
    more = latest([*runner(), *(run(day, indoor=True) for day in range(84))])
    assert more.predicted(5000) == before.predicted(5000)
    assert more.predicted(MARATHON_M).seconds < 0.92 * before.predicted(MARATHON_M).seconds
    raced = latest([*runner(), run(83, km=21.0975, pace_s=300, average_hr=168)])
    assert raced.predicted(HALF_M).seconds == pytest.approx(21.0975 * 300, abs=5)


def test_set_beats_vendor_which_beats_history():
    stated = runner(vendor_threshold_hr=160, vendor_threshold_m_s=4.0)
    vendor = latest(stated).band("run", "threshold")
    assert (vendor.origin, vendor.fast_s_per_km, vendor.high_bpm) == ("vendor", 250, 163)
    own = latest(stated, threshold_pace="8:03/mi", threshold_hr=170).band("run", "threshold")
    assert (own.origin, own.fast_s_per_km, own.high_bpm) == ("set", 295, 173)
    assert latest(stated, race="half 1:40:00").predicted(HALF_M).seconds == 6000
    only_set = latest([], max_hr=200, ftp_w=200)
    assert only_set.band("run", "easy").high_bpm == 160
    assert (only_set.band("ride", "easy").high_w, only_set.predictions) == (150, ())


def test_a_riders_power_comes_from_their_rides():
    def ride(day, watts, average_hr):
        return run(day, 30, 120, average_hr, 180, sport="ride", average_power_w=watts)

    rides = [*(ride(day, 160, 130) for day in range(0, 80, 3)), ride(83, 250, 165)]
    assert table(rides)["ftp_w"][-1] == 250
    assert latest([*rides, ride(82, 480, 130)]) == latest(rides)
    assert {band.sport for band in latest(rides).bands} == {"ride"}


@pytest.mark.parametrize(
    "given",
    [
        {"threshold_pace": "4:45"},
        {"threshold_pace": "0:45/km"},
        {"race": "half 1:40"},
        {"race": "0k 20:00"},
    ],
)
def test_a_pace_or_race_that_cannot_be_read_gets_an_example(given):
    with pytest.raises(ValidationError, match=', as "'):
        ZoneSettings(**given)


def test_the_first_prediction_already_reads_heart_rate():
    frame = table([run(day, max_hr=185) for day in range(0, 84, 2)])
    first, later = (zones_on(frame, FIRST + timedelta(day)).predicted(5000) for day in (10, 80))
    assert first == later
