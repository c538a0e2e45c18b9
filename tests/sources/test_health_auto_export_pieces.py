"""A day that lies in several files is put together, in whatever order they come."""

import os
import time
from datetime import date

import pytest

from health_assets.ingest.files import import_paths
from health_assets.store import raw
from tests.sources.test_health_auto_export import at, export, point, stretch, summary
from tests.support.tables import save

DAY = date(2025, 3, 13)


def slept(*records, **metrics):
    return export(sleep_analysis=("hr", *records), **metrics)


def part(start, end, day=13, **hours):
    return {"date": at(day), "sleepStart": at(*start), "sleepEnd": at(*end), **hours}


def steps(*points):
    return {"step_count": ("count", *points)}


def hrv(*points):
    return {"heart_rate_variability": ("ms", *points)}


CASES = {
    "stretches cut at midnight": (
        slept(stretch((12, "22:00"), (13,), "Deep"), **hrv(point(60, 12, "23:00"))),
        slept(
            stretch((13,), (13, "01:00"), "Deep"),
            stretch((13, "01:00"), (13, "06:00")),
            **hrv(point(40, 13, "03:00")),
        ),
        {"sleep_hours": 8, "sleep_deep_min": 180, "sleep_light_min": 300, "hrv_sdnn_ms": 50},
    ),
    "summaries cut at midnight": (
        slept(part((12, "22:00"), (12, "23:59"), 12, totalSleep=2, deep=1, core=1)),
        slept(part((13,), (13, "06:00"), totalSleep=6, deep=0.5, core=5.5)),
        {"sleep_hours": 8, "sleep_deep_min": 90},
    ),
    "since the last sync": (
        slept(summary(end="05:00", totalSleep=5.9, rem=1, core=4.9), **steps(point(300))),
        slept(part((13, "05:00"), (13, "07:00"), totalSleep=1.9, rem=1.9), **steps(point(4000))),
        {"sleep_hours": 7.8, "sleep_rem_min": 174, "steps": 4300},
    ),
    "pieces with no times": (
        slept({"date": at(13), "totalSleep": 5.9, "core": 5.9}, **steps(point(9000))),
        slept({"date": at(13), "totalSleep": 1.9, "core": 1.9}, **steps(point(500))),
        {"sleep_hours": 7.8, "sleep_light_min": 468, "steps": 9500},
    ),
    "hours of steps": (
        export(**steps(point(100, 13, "08:00"), point(50, 13, "09:00"))),
        export(**steps(point(200, 13, "09:00"), point(700, 13, "15:00"))),
        {"steps": 1000},
    ),
    "a later copy": (
        slept(summary(end="05:00", totalSleep=5.9), **steps(point(300))),
        slept(summary(totalSleep=7.8), **steps(point(4000))),
        {"sleep_hours": 7.8, "steps": 4000},
    ),
    "a copy that corrects": (
        slept(summary(end="11:00", totalSleep=11), dietary_energy=("kcal", point(9000))),
        slept(summary(totalSleep=7.5), dietary_energy=("kcal", point(2000))),
        {"sleep_hours": 7.5, "calories_kcal": 2000},
    ),
    "a copy that is cut": (
        slept(summary(start="22:00", totalSleep=9)),
        slept(part((13,), (13, "07:00"), totalSleep=7)),
        {"sleep_hours": 9},
    ),
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("case", CASES)
def test_two_files_of_one_day(home, tmp_path, case, order):
    *contents, expected = CASES[case]
    home.create()
    home.settings_path.write_text('[profile]\ntimezone = "Europe/Berlin"\n')
    paths = [save(tmp_path / f"{n}.json", content) for n, content in enumerate(contents)]
    for n, path in enumerate(paths):
        os.utime(path, (time.time() - 9000 + 3600 * n,) * 2)
    for path in paths[::order]:
        import_paths(home, [path])
    records = raw.read(home)
    assert records.filter(date=DAY).select(*expected).to_dicts() == [expected]
    assert records["nap_hours"].count() == 0
    assert not import_paths(home, paths).changed


def test_a_piece_that_is_saved_again_counts_once(home, tmp_path):
    piece = steps(point(900))
    files = (export(**steps(point(8000))), export(**piece), export(**piece, **hrv(point(60, 14))))
    for n, content in enumerate(files):
        os.utime(path := save(tmp_path / f"{n}.json", content), (time.time() - 900 + 90 * n,) * 2)
        import_paths(home, [path])
    assert raw.read(home).filter(date=DAY)["steps"].to_list() == [8900]


def test_a_folder_of_daily_files(home, tmp_path):
    home.create()
    home.settings_path.write_text('[profile]\ntimezone = "Europe/Berlin"\n')
    for day in range(10, 23):
        both_ends = slept(stretch((day,), (day, "06:00")), stretch((day, "22:00"), (day + 1,)))
        save(tmp_path / "phone" / f"HealthAutoExport-2025-03-{day}.json", both_ends)
    import_paths(home, [tmp_path / "phone"])
    assert raw.read(home)["sleep_hours"].to_list()[1:13] == [8] * 12
