from datetime import date, datetime, timedelta

import pytest

from tests.support.days import check_in, set_clock, steady
from tests.support.spreadsheet import import_days


@pytest.mark.parametrize(
    ("zone", "moment", "day"),
    [
        ("Europe/Oslo", "2025-03-29T23:01Z", "2025-03-30"),  # just after midnight; 23 hours long
        ("Europe/Oslo", "2025-10-26T22:30Z", "2025-10-26"),  # the 25th hour
        ("America/Santiago", "2024-09-08T04:10Z", "2024-09-08"),  # a day with no midnight
        ("America/Havana", "2024-11-03T04:30Z", "2024-11-03"),  # a day with two
        ("Pacific/Kiritimati", "2024-02-28T10:05Z", "2024-02-29"),
        ("Pacific/Pago_Pago", "2024-03-01T10:55Z", "2024-02-29"),
    ],
)
@pytest.mark.slow
def test_the_morning_run_plans_the_persons_day(hai, tmp_path, monkeypatch, zone, moment, day):
    set_clock(monkeypatch, moment)
    hai("config", "set", "profile.timezone", zone)
    import_days(hai, tmp_path, date.fromisoformat(day), steady(sleep_hours=5))
    assert check_in(hai)["as_of_date"] == day
    morning = hai("daily").json
    assert (morning["as_of_date"], morning["stages"]["synthesize"]["verdict"]) == (day, "rest")
    review_at = datetime.fromisoformat(hai("explain").json["recommendations"][0]["review_at"])
    assert (review_at.date() - timedelta(1), review_at.hour) == (date.fromisoformat(day), 7)
    dates = [row["date"] for row in hai("export", "signals").json]
    assert (len(dates), len(set(dates)), dates[-1]) == (40, 40, day)


def test_after_midnight_today_is_a_new_day_without_any_command(hai, tmp_path, monkeypatch):
    hai("config", "set", "profile.timezone", "Asia/Kolkata")
    set_clock(monkeypatch, "2025-05-05T23:59+05:30")
    import_days(hai, tmp_path, date(2025, 5, 5), steady(sleep_hours=5))
    assert hai("synthesize").json["verdict"] == "rest"
    set_clock(monkeypatch, "2025-05-06T00:01+05:30")
    told = hai("today", "--format", "json").json
    assert (told["for_date"], told["origin"]) == ("2025-05-06", "reconstructed")
    assert "1 day old" in told["notices"][0]


@pytest.mark.slow
def test_flying_west_over_the_date_line_loses_nothing(hai, tmp_path, monkeypatch):
    hai("config", "set", "profile.timezone", "Pacific/Auckland")
    set_clock(monkeypatch, "2025-05-06T07:00+12:00")
    import_days(hai, tmp_path, date(2025, 5, 6), steady())
    check_in(hai, "tempo")
    issued = hai("daily").json["stages"]["synthesize"]["daily_plan_id"]

    hai("config", "set", "profile.timezone", "Pacific/Honolulu")
    set_clock(monkeypatch, "2025-05-05T19:00-10:00")
    assert hai("daily").json["as_of_date"] == "2025-05-05"
    assert hai("doctor", "--json").json["checks"]["state_db"]["status"] == "ok"

    set_clock(monkeypatch, "2025-05-06T07:00-10:00")
    assert hai("today", "--format", "json").json["daily_plan_id"] == issued
    assert hai("export", "evidence").json[-1]["planned_session_type"] == "tempo"


@pytest.mark.parametrize(
    ("night", "status", "tripped"),
    [
        (4, (), ["sleep_critical"]),
        (8, ("unwell",), ["status_unwell"]),
        (8, ("unwell", "--from", "2025-05-07"), []),
    ],
)
def test_flying_west_over_the_date_line_keeps_this_mornings_alarms(
    hai, tmp_path, monkeypatch, night, status, tripped
):
    hai("config", "set", "profile.timezone", "Pacific/Auckland")
    set_clock(monkeypatch, "2025-05-06T07:00+12:00")
    import_days(hai, tmp_path, date(2025, 5, 6), [{"sleep_hours": h} for h in (8, 8, night)])
    assert not status or hai("intake", "status", *status).code == 0

    hai("config", "set", "profile.timezone", "Pacific/Honolulu")
    for moment in ("2025-05-05T19:00-10:00", "2025-05-06T07:00-10:00"):
        set_clock(monkeypatch, moment)
        rows = hai("export", "breakers").json
        assert [(row["date"], row["breaker"]) for row in rows] == [
            (moment[:10], n) for n in tripped
        ]


def test_with_no_zone_set_the_day_follows_the_machine(hai_process, monkeypatch):
    def day_in(zone):
        monkeypatch.setenv("TZ", zone)
        return hai_process("intake", "stress", "--score", 2).json["as_of_date"]

    # They are 25 hours apart, so never on the same date.
    assert day_in("Pacific/Kiritimati") > day_in("Pacific/Pago_Pago")
