"""iCalendar text, and an invented cyclist with a calendar."""

import json
from datetime import timedelta


def event(title, start, *lines, uid=None):
    body = (f"UID:{uid or title}", f"SUMMARY:{title}", f"DTSTART{start}", *lines)
    return "\r\n".join(("BEGIN:VEVENT", *body, "END:VEVENT"))


def ics(*events):
    return "\r\n".join(("BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:x", *events, "END:VCALENDAR", ""))


def import_cyclist(hai, folder, today, hard_days_ago=()):
    """Six weeks of good nights, and an hour's ride of load 60 on each day before today."""
    days = [today - timedelta(ago) for ago in range(42, -1, -1)]
    nights = [
        {"id": str(day), "sleepSecs": 8 * 3600, "restingHR": 51 - (today - day).days % 2, "hrv": 60}
        for day in days
    ]
    rides = [
        {"start_date_local": f"{day}T17:00:00", "type": "Ride", "moving_time": 3600}
        | {"icu_training_load": 60, "distance": 30_000}
        | {"icu_hr_zone_times": [0, 0, 0, 2400 * ((today - day).days in hard_days_ago)]}
        for day in days[:-1]
    ]
    for name, rows in (("wellness", nights), ("activities", rides)):
        (folder / f"{name}.json").write_text(json.dumps(rows))
    assert hai("import", folder / "wellness.json", folder / "activities.json").json["rejected"] == 0


def add(hai, day, sport="ride", **options):
    flags = [part for name, value in options.items() for part in (f"--{name}", value)]
    return hai("calendar", "add", day, "--sport", sport, *flags).json["session_id"]
