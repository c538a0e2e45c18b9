"""A newer copy is the truth for what it covers. Nothing else removes a record."""

import os
import time
from datetime import date, timedelta

import pytest

from health_assets.ingest.calendar_copies import mark
from health_assets.ingest.files import import_paths
from health_assets.ingest.removals import undo_last
from health_assets.ledger import calendar
from health_assets.store import raw
from health_assets.store.database import open_store
from sources.errors import NotFoundError
from sources.sessions import Session
from tests.support.calendars import event, ics
from tests.support.tables import save


@pytest.fixture
def bring(home, tmp_path):
    """Imports a file that was saved so many hours ago, and gives its report."""

    def imported(content, hours_ago, name=None):
        path = save(tmp_path / (name or f"{hours_ago}.csv"), content)
        os.utime(path, (time.time() - 3600 * hours_ago,) * 2)
        return import_paths(home, [path], units="metric").files[0]

    return imported


def runs(km_by_day, sport="Running"):
    rows = (
        f"{sport},2025-03-{day:02} 07:00:00,{km},00:{day + 20}:00\n"
        for day, km in km_by_day.items()
    )
    return "Activity Type,Date,Distance,Time\n" + "".join(rows)


def sheet(by_day, columns="sleep_hours"):
    return f"date,{columns}\n" + "".join(f"2025-03-{day:02},{v}\n" for day, v in by_day.items())


def held(home, column, per=1):
    rows = raw.read(home).drop_nulls(column).select("date", column).rows()
    return {day.day: value / per for day, value in rows}


RUNS = {1: 5, 3: 6, 5: 7, 7: 8, 9: 5}
NIGHTS = {1: 7.1, 2: 7.2, 3: 7.3, 5: 7.5, 6: 7.6}


@pytest.mark.parametrize("day", [4, 11], ids=["among the others", "the latest"])
def test_a_run_deleted_at_the_vendor_is_removed_named_and_can_come_back(hai, home, bring, day):
    bring(runs(RUNS | {day: 95}), 9)
    report = bring(runs(RUNS), 5)
    assert held(home, "distance_m", 1000) == RUNS
    assert (report.changed, report.removed) == (True, [f"the 95 km run on 2025-03-{day:02}"])
    assert "`hai sources undo`" in report.lines()[1]

    again = bring(runs(RUNS | {day: 95}), 1)
    assert (again.changed, again.removed) == (False, [])
    assert hai("sources", "undo").json["restored"] == report.removed
    bring(runs(RUNS | {13: 4}), 0)
    assert held(home, "distance_m", 1000) == RUNS | {day: 95, 13: 4}
    assert hai("sources", "undo").code == 3


def test_a_newer_export_that_ends_earlier_corrects_its_own_dates(home, bring):
    bring(runs(RUNS), 9)
    assert bring(runs({1: 5, 3: 6.5}), 5).changed
    assert held(home, "distance_m", 1000) == RUNS | {3: 6.5}


@pytest.mark.parametrize(
    ("other", "hours_ago"),
    [
        pytest.param(runs({1: 5, 3: 6, 7: 8, 9: 5}), 20, id="older"),
        pytest.param(runs({1: 5, 5: 7, 9: 5}), 5, id="filtered"),
        pytest.param(runs({1: 5, 3: 6, 5: 7}), 5, id="its first days"),
        pytest.param(runs({3: 6, 5: 7, 7: 8, 9: 5}), 5, id="its last days"),
        pytest.param(runs({2: 30, 4: 40}, "Cycling"), 5, id="another sport"),
        pytest.param(runs({2: 3, 4: 4}), 5, id="other runs"),
    ],
)
def test_any_other_export_loses_nothing(home, bring, other, hours_ago):
    bring(runs(RUNS), 9)
    assert bring(other, hours_ago).removed == []
    assert held(home, "distance_m", 1000).items() >= RUNS.items()


def test_a_filtered_file_says_what_it_lacks(bring):
    bring(runs(RUNS), 9)
    assert "It lacks 2 records" in bring(runs({1: 5, 5: 7, 9: 5}), 5).hints[0]


@pytest.mark.parametrize("wrong_day", [4, 7])
def test_a_night_moved_to_its_right_row_leaves_the_wrong_one(home, bring, wrong_day):
    others = {day: hours for day, hours in NIGHTS.items() if day != 3}
    bring(sheet(others | {wrong_day: 4}), 9)
    assert bring(sheet(others | {3: 4}), 5).removed == [f"sleep on 2025-03-0{wrong_day}"]
    assert held(home, "sleep_hours") == others | {3: 4}
    undo_last(home)
    assert held(home, "sleep_hours") == others | {3: 4, wrong_day: 4}


@pytest.mark.parametrize(
    ("other", "hours_ago"),
    [
        pytest.param(sheet({1: 7.1, 2: 7.2, 5: 7.5, 6: 7.6}), 20, id="older, and named"),
        pytest.param(sheet({1: 8, 2: 8, 5: 8, 6: 8}), 5, id="another sheet"),
        pytest.param(sheet({1: 70, 6: 71}, "weight_kg"), 5, id="another column"),
        pytest.param(sheet(NIGHTS | {3: 73}), 5, id="a slip of the finger"),
    ],
)
def test_any_other_sheet_loses_nothing(home, bring, other, hours_ago):
    bring(sheet(NIGHTS), 9)
    assert bring(other, hours_ago).removed == []
    assert held(home, "sleep_hours").keys() == NIGHTS.keys()
    with pytest.raises(NotFoundError):
        undo_last(home)


def test_a_sheets_next_copy_spares_the_day_that_another_sheet_filled(home, bring):
    bring(sheet(NIGHTS), 9)
    bring(sheet({4: 6}), 7)
    bring(sheet(NIGHTS | {7: 8}), 5)
    assert held(home, "sleep_hours") == NIGHTS | {4: 6, 7: 8}


def test_the_same_sheet_again_leaves_its_raw_file_as_it_is(home, bring):
    bring(sheet(NIGHTS), 9)
    before = raw.files(home)[0].read_bytes()
    assert not bring(sheet(NIGHTS), 9).changed
    assert raw.files(home)[0].read_bytes() == before


PLAN = {1: "Easy run", 2: "Tempo run", 3: "Long ride", 4: "Hill run", 6: "Long run"}


@pytest.fixture
def plan(bring, home, today):
    """Imports a calendar, and gives the report and the days that then have a session."""

    def imported(titles, hours_ago, uids="a"):
        days = {n: f";VALUE=DATE:{today + timedelta(n):%Y%m%d}" for n in titles}
        events = (event(title, days[n], uid=f"{uids}{n}") for n, title in titles.items())
        report = bring(ics(*events), hours_ago, "plan.ics")
        with open_store(home) as store:
            standing = [each for each in calendar.held(store).values() if not each.removed]
        return report, sorted((each.session.date - today).days for each in standing)

    return imported


def without(titles, *days):
    return {day: title for day, title in titles.items() if day not in days}


@pytest.mark.parametrize("uids", ["a", "b"])
@pytest.mark.parametrize("day", [1, 2, 6])
def test_a_session_that_the_coach_deleted_is_removed_and_can_come_back(home, plan, day, uids):
    plan(PLAN, 9)
    report, days = plan(without(PLAN, day), 5, uids)
    assert days == list(without(PLAN, day))
    assert [PLAN[day].lower() in named.lower() for named in report.removed] == [True]
    assert plan(PLAN, 9)[1] == days
    assert undo_last(home) == report.removed
    assert plan(without(PLAN, day), 1, uids)[1] == list(PLAN)


def test_new_uids_double_nothing_and_keep_a_move(hai, plan, today):
    plan(PLAN, 9)
    first = hai("calendar", "list").json["sessions"][0]["session_id"]
    hai("calendar", "move", first, today + timedelta(5))
    report, days = plan(PLAN, 5, "b")
    assert (report.changed, days) == (False, [2, 3, 4, 5, 6])


@pytest.mark.parametrize(
    ("other", "hours_ago", "uids"),
    [
        pytest.param(without(PLAN, 2), 20, "a", id="older"),
        pytest.param(without(PLAN, 3), 5, "a", id="runs only"),
        pytest.param(without(PLAN, 2, 4), 5, "a", id="filtered"),
        pytest.param(without(PLAN, 4, 6), 5, "a", id="its first days"),
        pytest.param({1: "Easy run", 3: "Club run", 5: "Trail run"}, 5, "b", id="another calendar"),
    ],
)
def test_any_other_calendar_loses_nothing(plan, other, hours_ago, uids):
    plan(PLAN, 9)
    report, days = plan(other, hours_ago, uids)
    assert (report.removed, {*days} >= {*PLAN}) == ([], True)


def test_a_sessions_mark_begins_with_the_one_that_was_first_stored():
    session = Session(date(2025, 3, 1), "run", "easy", 40, title="Easy run", session_id="ics-1")
    assert mark(session).startswith("8d86bf94bef1a9c9")
