import io
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sources.errors import InputError
from sources.files.reader import Context, Member
from sources.frames import collect
from sources.garmin.fit import READER
from sources.records import Hint, Rejection, Workout
from tests.support.fit_files import (
    START,
    activity,
    fit_file,
    lift,
    message,
    sealed,
    session,
    zone_times,
)

CONTEXT = Context(ZoneInfo("America/New_York"), date(2025, 1, 1))
MORNING = START + 12 * 3600
RUN = fit_file(
    message(20, (253, "I", START), (3, "B", 140)) + b"\x80" + bytes(5),
    zone_times(19, 0, 0, 0, 0, 60, 0, 0),
    zone_times(18, 100, 200, 300, 600, 420, 120, 60),
    session(),
    activity(offset_h=5.5),
)


def read(content):
    member = Member("a", len(content), content, lambda: io.BytesIO(content))
    return list(READER.read(member, CONTEXT))


def test_a_run_has_its_local_time_and_the_zones_of_the_session_not_of_a_lap():
    start = datetime(2024, 3, 2, 5, 0)
    assert read(RUN) == [Workout(start, "run", 1800, 6000, 150, 80, 10, where="session 1")]


@pytest.mark.parametrize("order", "<>")
def test_without_an_offset_the_time_is_in_the_users_zone(order):
    (run,) = read(fit_file(session(order=order)))
    assert (run.start, run.vigorous_min) == (datetime(2024, 3, 1, 18, 30), None)


def test_each_of_chained_files_is_read():
    legs = read(fit_file(session(2)) + fit_file() + fit_file(session(start=START + 1800)))
    assert [leg.sport for leg in legs] == ["ride", "run"]


def test_each_leg_of_a_multisport_file_is_a_workout():
    legs = read(
        fit_file(session(5), session(2, start=START + 1800), session(1, start=START + 3600))
    )
    assert [leg.sport for leg in legs] == ["swim", "ride", "run"]


def test_sets_leave_out_rests_and_keep_unrecognised_lifts():
    sets = [lift(0, 80, 5), lift(0xFFFF, 0, 0, active=False), lift(65534, 20, 8)]
    workout, *lifted = read(fit_file(*sets, session(10, 20)))
    assert workout.sport == "strength"
    assert [(s.exercise, s.lifted_kg, s.reps) for s in lifted] == [
        ("bench press", 80, 5),
        ("unknown", 20, 8),
    ]


@pytest.mark.parametrize("file_type", [32, 44])
def test_a_monitoring_file_is_not_even_opened(file_type):
    head = fit_file(session(), file_type=file_type)
    assert not READER.detect(Member("a", len(head), head, pytest.fail))


def test_a_missing_summary_or_start_is_reported():
    assert [type(record) for record in read(fit_file())] == [Hint]
    assert [type(record) for record in read(fit_file(session(start=0xFFFFFFFF)))] == [Rejection]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (fit_file(session())[:-9], "cut off"),
        (fit_file()[:-1] + b"\xff", "checksum"),
        (sealed(b"\x07abc"), "out of place"),
    ],
)
def test_damage_is_named(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "content",
    [RUN[:-1], RUN[:-9], RUN[:-5] + b"\xff" + RUN[-4:], RUN[:4] + bytes(4) + RUN[8:-2]],
    ids=["in the checksum", "in the last message", "a wrong byte", "no length"],
)
def test_a_session_before_the_damage_is_read_with_a_warning(content):
    run, hint = read(content)
    assert (run.duration_s, run.distance_m, run.vigorous_min) == (1800, 6000, 10)
    assert "is damaged" in hint.text


@pytest.mark.parametrize("seconds", [(50, 100, 200, 300, 420, 180), (100, 200, 300, 420, 180)])
def test_zone_times_may_be_in_the_session(seconds):
    times = (65, "I", *(s * 1000 for s in seconds))
    (run,) = read(fit_file(message(18, (2, "I", START), (5, "B", 1), times)))
    assert run.vigorous_min == 10


@pytest.mark.parametrize(
    ("file_type", "reading", "values"),
    [
        (68, message(370, (253, "I", MORNING), (1, "H", 57 * 128)), {"hrv_rmssd_ms": 57}),
        (73, message(398, (253, "I", MORNING), (1, "f", -0.3)), {"skin_temp_deviation_c": -0.3}),
        (44, message(229, (0, "I", MORNING), (2, "H", 512)), {"vo2max": 51.2}),
    ],
)
def test_a_wellness_file_gives_its_reading(file_type, reading, values):
    content = fit_file(reading, file_type=file_type)
    assert READER.detect(Member("a", len(content), content, pytest.fail))
    (day,) = read(content)
    assert (day.date, day.values) == (date(2024, 3, 2), values)


@given(st.integers(0, len(RUN) - 15), st.binary(min_size=1, max_size=4))
def test_any_change_under_a_good_checksum_is_read_or_refused(at, junk):
    body = RUN[12:-2]
    try:
        records = read(sealed(body[:at] + junk + body[at + len(junk) :]))
    except InputError as error:
        assert "damaged" in error.message
    else:
        assert collect(READER.feed, records, CONTEXT.today).frame.height <= 1


def test_a_ride_has_the_thresholds_that_the_watch_held():
    zones = message(216, (0, "H", 18), (1, "H", 0), (13, "B", 168))
    ride = message(18, (2, "I", START), (5, "B", 2), (8, "I", 1_800_000), (45, "H", 240))
    (found,) = read(fit_file(zones, ride))
    assert (found.vendor_threshold_hr, found.vendor_ftp_w) == (168, 240)
