import csv
import math
from datetime import date, timedelta

import pytest

from tests.support import histories


def rows_of(loads, source="daily_csv", **first):
    rows = [
        histories.day(n, source, training_load=load, **(first if n == 0 else {}))
        for n, load in enumerate(loads)
        if load is not None
    ]
    return histories.signals(rows, len(loads))


def by_hand(loads, days):
    keeps, start = math.exp(-1 / days), sum(loads[:28]) / max(len(loads[:28]), 7)
    for load in loads:
        start = start * keeps + load * (1 - keeps)
    return start


def test_a_morning_holds_the_means_through_the_day_before():
    loads = [80, 0, 120, 45, 0, 200] * 6
    found = rows_of(loads)
    assert found["fitness"][0] is None
    for day in range(1, len(loads) + 1):
        fitness, fatigue, form = found.select("fitness", "fatigue", "form").row(day)
        assert fitness == pytest.approx(by_hand(loads[:day], 42), abs=0.006)
        assert fatigue == pytest.approx(by_hand(loads[:day], 7), abs=0.006)
        assert form == pytest.approx(fitness - fatigue)


def test_an_unknown_day_is_no_rest_day_and_a_long_gap_is_unknown():
    fitness = rows_of([100] * 5 + [None] * 9)["fitness"]
    assert fitness[5] == fitness[12] > 0
    assert fitness[13] is None


def test_another_vendors_chronic_load_is_no_start():
    assert rows_of([50] * 7, "garmin", chronic_load=700)["fitness"][7] == 50


def test_a_steady_athlete_has_no_form_to_pay_off():
    found = rows_of([50] * 60)[7:]
    assert (set(found["fitness"]), set(found["form"])) == ({50}, {0})


def test_load_alone_gives_intervals_icus_own_figures(shared):
    with (shared / "samples/intervals_csv/wellness.csv").open(encoding="utf-8-sig") as file:
        days = sorted(csv.DictReader(file), key=lambda row: row["date"])
    assert date.fromisoformat(days[-1]["date"]) - date.fromisoformat(days[0]["date"]) == timedelta(
        len(days) - 1
    )
    start = {"chronic_load": float(days[0]["ctl"]), "acute_load": float(days[0]["atl"])}
    found = rows_of([float(day["ctlLoad"]) for day in days], "intervals_icu", **start)[1:]
    for ours, theirs in (("fitness", "ctl"), ("fatigue", "atl")):
        assert found[ours].to_list() == pytest.approx([float(d[theirs]) for d in days], abs=0.01)
