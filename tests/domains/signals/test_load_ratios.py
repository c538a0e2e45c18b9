import json

import pytest

from tests.support.histories import day, morning, signals, workout


def loads(values, source="daily_csv", first=0):
    return [day(n, source, training_load=load) for n, load in enumerate(values, start=first)]


def test_the_published_example(shared):
    athletes = json.loads((shared / "cases" / "acwr_example.json").read_text())["athletes"]
    assert len(athletes) == 3
    for athlete in athletes:
        found = morning(loads(athlete["daily_load"]), 28)
        published, package = athlete["published_day_28"], athlete["package_output"]
        uncoupled = package["rolling_day_28"]["uncoupled_ratio"]
        assert found["acwr_coupled"] == pytest.approx(published["rolling_coupled_ratio"], abs=0.005)
        assert found["acwr_ewma"] == pytest.approx(published["ewma_ratio"], abs=0.005)
        assert found["acwr_ewma"] == round(package["ewma_ratio"][-1], 3)
        assert found["acwr_uncoupled"] == pytest.approx(uncoupled, abs=0.005)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("coupled", 80 / 50),
        ("uncoupled", 80 / 40),
        ("ewma", (80 - 40 * (3 / 4) ** 7) / (80 - 40 * (27 / 29) ** 7)),
    ],
)
def test_the_setting_picks_the_form_that_the_rules_read(method, expected):
    found = morning(loads([40] * 21 + [80] * 7), 28, acwr_method=method)
    assert found["acwr_ratio"] == found["load_ratio"] == found[f"acwr_{method}"]
    assert found["acwr_ratio"] == round(expected, 3)


def test_a_steady_load_reads_as_1_once_28_days_are_known():
    table = signals(loads([50] * 40), 40)
    assert table["acwr_ratio"].to_list() == [None] * 28 + [1.0] * 13
    last = table.row(-1, named=True)
    assert (last["trailing_7d_training_load"], last["training_load_baseline"]) == (350, 350)
    assert last["training_load_ratio_vs_baseline"] == last["acwr_uncoupled"] == 1


@pytest.mark.parametrize(("days_off", "usual", "ratio"), [(14, 350, 1.0), (15, None, 2.154)])
def test_the_return_from_a_holiday_is_no_spike_but_from_a_layoff_it_is(days_off, usual, ratio):
    found = morning(loads([50] * 90 + [0] * days_off + [50] * 7), 97 + days_off)
    assert (found["usual_weekly_load"], found["acwr_ratio"]) == (usual, ratio)


def test_an_empty_week_is_exactly_0():
    found = morning(loads([0.1, 33.3, 71.7] * 10 + [0] * 28), 58)
    assert found["trailing_7d_training_load"] == found["training_load_baseline"] == 0
    assert found["training_load_ratio_vs_baseline"] is found["acwr_ratio"] is None


def test_a_vendors_own_ratio_serves_only_where_it_gives_no_daily_load():
    stated = [day(5, "garmin", acute_load=600, chronic_load=400)]
    assert signals(stated, 7)["acwr_ratio"].to_list() == [None] * 6 + [1.5, None]
    assert morning(stated + loads([50] * 3, "garmin"), 6)["acwr_ratio"] is None


def test_two_sources_scales_never_share_a_window():
    new = loads([200] * 7, "garmin", first=33)
    beside = morning(loads([50] * 40, "intervals_icu") + new, 40)
    assert (beside["trailing_7d_training_load"], beside["acwr_ratio"]) == (350, 1)
    after = morning(loads([50] * 33, "intervals_icu") + new, 40)
    assert (after["trailing_7d_training_load"], after["acwr_ratio"]) == (1400, None)


def test_a_vendors_load_never_shares_a_window_with_our_trimp():
    old = [workout(n, duration_s=3600, average_hr=140) for n in range(0, 60, 4)]
    new = [workout(n, duration_s=3600, average_hr=140, load=400) for n in range(60, 100, 4)]
    table = signals(old + new, 97)
    assert table["acwr_ratio"].max() < 1.2
    assert table["training_load_ratio_vs_baseline"].max() < 1.3
    assert table["trailing_7d_training_load"][-1] == 800
    assert table["acwr_ratio"][-1] is not None


def test_a_source_that_measures_no_load_does_not_displace_one_that_does():
    ring = [workout(n, "oura", sport="walk", duration_s=900) for n in range(0, 40, 2)]
    table = signals(ring + loads([50] * 40, "intervals_icu"), 40)
    assert set(table["acwr_ratio"][28:]) == {1.0}


def test_walks_on_a_second_device_count_and_do_not_take_over_the_windows():
    runs = [workout(n, load=100) for n in range(43) if n % 7 in (0, 2, 4)]
    walks = [workout(n, "apple_health", "12:00", "walk", load=5) for n in (36, 38, 40)]
    assert signals(runs + walks, 42)["trailing_7d_training_load"][-1] == 315


def test_walks_that_nothing_measured_leave_the_rest_days_known():
    walks = [workout(n, "oura", "12:00", "walk", duration_s=900) for n in range(71)]
    assert morning(runs_in("garmin") + walks, 70)["acwr_ratio"] == 1


HOUR = {"duration_s": 3600, "average_hr": 145}
WINDOWS = ("acwr_ratio", "trailing_7d_training_load", "fitness")


def runs_in(source, days=range(71), **values):
    return [workout(n, source, **HOUR, **values) for n in days if n % 7 in (0, 2, 4)]


def rides_in(source, **values):
    ride = {"duration_s": 3 * 3600, "average_hr": 135} | values
    return [workout(n, source, "12:00", "ride", **ride) for n in range(63, 70)]


@pytest.mark.parametrize("own", [{}, {"load": 120}])
@pytest.mark.parametrize(("usual", "second"), [("garmin", "strava"), ("strava", "garmin")])
def test_a_week_of_rides_that_another_source_saw_is_the_same_spike(usual, second, own):
    apart = morning(runs_in(usual, **own) + rides_in(second, load=77), 70)
    together = morning(runs_in(usual, **own) + rides_in(usual), 70)
    assert together["acwr_ratio"] > 2
    assert [apart[name] for name in WINDOWS] == [together[name] for name in WINDOWS]


def test_rides_with_only_a_length_count_by_the_minute():
    found = morning(runs_in("garmin", load=60) + rides_in("strava", average_hr=None), 70)
    assert found["trailing_7d_training_load"] == 3 * 60 + 7 * 180


@pytest.mark.parametrize("own", [{}, {"load": 300}])
@pytest.mark.parametrize("days", [(67, 70), (28, 67)])
def test_two_rows_that_repeat_another_source_change_no_window(days, own):
    strava = runs_in("strava", load=60)
    both = signals(strava + runs_in("garmin", days, **own), 72)
    assert both.select(WINDOWS).equals(signals(strava, 72).select(WINDOWS))


def test_a_change_of_vendor_keeps_the_ratio_through_the_change_of_scale():
    rows = runs_in("strava", load=60) + runs_in("garmin", range(71, 141), load=200)
    table = signals([*rows, day(71, "garmin", steps=1)], 140)
    assert set(table["acwr_ratio"][28:]) == {1}
    assert table["trailing_7d_training_load"].gather([90, 140]).to_list() == [180, 600]


def test_a_day_that_only_a_sheet_has_is_converted_by_the_days_that_both_have():
    sheet = [day(n, training_load=load) for n, load in ((63, 300), (65, 300), (66, 600))]
    assert morning(runs_in("garmin", load=60) + sheet, 70)["trailing_7d_training_load"] == 300


def test_the_source_that_is_set_for_load_leads_at_once():
    rows = runs_in("strava", load=60) + runs_in("garmin", range(63, 71), load=200)
    found = morning(rows, 70, merge={"fields": {"training_load": ["garmin"]}})
    assert found["trailing_7d_training_load"] == 600
