"""Keeps an iCalendar file's repeat rules to what can be unrolled in about a second."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from dateutil.rrule import rrulestr
from icalendar import Event, vRecur

from sources.errors import InputError
from sources.fields import EARLIEST_DAY

MAX_RULES = 4
MAX_STEPS = 300_000
_MAX_RULE_VALUES, _MAX_REPEATED_DAYS, _MAX_ZONES = 60, 31, 20
# In days looked at: setting a rule up, one listed date, and the search for a rule's next rare day.
_STEPS_OF_A_RULE, STEPS_OF_A_DATE, _STEPS_OF_A_SEARCH = 400, 100, 20_000
_FREQUENCIES = ("DAILY", "WEEKLY", "MONTHLY", "YEARLY")
_ZONE_OR_EDGE = re.compile(r"(?im)^(BEGIN|END):VTIMEZONE\r?$")
_CLOCK_CHANGE = re.compile(
    r"(?i)RRULE:(?=.*FREQ=YEARLY)(?:(?:FREQ=YEARLY|BYMONTH=(?:0?[1-9]|1[0-2])|INTERVAL=1|WKST=\w\w"
    r"|BYDAY=(?:-1|\+?[1-4])\w\w|UNTIL=\w{8,16})(?:;|$)){1,6}"
)
_MEND = "Mend it in your calendar, and export that again."


def without_odd_zones(text: str) -> str:
    """A zone's clock changes are repeat rules too. A well-known zone needs none, so only a few
    plain definitions are kept."""
    parts, kept, zones = _ZONE_OR_EDGE.split(text), [], 0
    for edge, part in zip(["END", *parts[1::2]], parts[::2], strict=True):
        rules = [
            line for line in part.splitlines() if line[:6].upper().startswith(("RRULE", "EXRULE"))
        ]
        if edge.upper() == "END":
            kept.append(part.strip())
        elif zones < _MAX_ZONES >= len(rules) and all(map(_CLOCK_CHANGE.fullmatch, rules)):
            zones += max(1, len(rules) // 2)
            kept.append(f"BEGIN:VTIMEZONE\r\n{part.strip()}\r\nEND:VTIMEZONE")
    return "\r\n".join(filter(None, kept))


@dataclass
class Budget:
    """One file's. Its events are unrolled from their first day to `horizon`."""

    horizon: date
    steps: float = 0

    def admit(self, event: Event, what: str) -> None:
        rules, start = event.rrules, event.start
        if len(rules) > MAX_RULES:
            raise InputError(f"{what} has over {MAX_RULES} repeat rules, the limit. {_MEND}")
        self.steps += STEPS_OF_A_DATE * len(event.rdates)
        for rule in rules:
            if not _is_usual(rule) or start.year < EARLIEST_DAY.year:
                cause = f"repeats more than once a day, or since before {EARLIEST_DAY.year}"
                raise InputError(f"{what} {cause}. {_MEND}")
            if (
                sum(len(values) for values in rule.values()) > _MAX_RULE_VALUES
                or event.duration.days > _MAX_REPEATED_DAYS
            ):
                raise InputError(f"{what} or its repeat rule is too long. {_MEND}")
            self.steps += _STEPS_OF_A_RULE + self._days_looked_at(rule, start)
        if self.steps > MAX_STEPS:
            raise InputError("Its workouts repeat too often to read. Export a calendar with fewer.")
        if not all(_ever_repeats(rule, start) for rule in rules):
            raise InputError(f"{what} repeats on a day that never comes. {_MEND}")

    def _days_looked_at(self, rule: vRecur, start: date) -> float:
        last = min(day.toordinal() for day in (self.horizon, *rule.get("UNTIL", ())))
        days, filters = max(last - start.toordinal(), 0), [key for key in rule if key[:2] == "BY"]
        if filters not in ([], ["BYDAY"], ["BYMONTHDAY"]):
            return days + _STEPS_OF_A_SEARCH
        if rule["FREQ"][0] == "WEEKLY":
            days = days * len(rule.get("BYDAY", "1")) // 7
        return float(min([days, *(31 * count for count in rule.get("COUNT", ()) if count > 0)]))


def _is_usual(rule: vRecur) -> bool:
    often = any(len(rule.get(key, ())) > 1 for key in ("BYHOUR", "BYMINUTE", "BYSECOND"))
    return (
        rule.get("FREQ", [""])[0] in _FREQUENCIES and rule.get("INTERVAL", [1])[0] > 0 and not often
    )


def _ever_repeats(rule: vRecur, start: date) -> bool:
    """dateutil seeks a rule's next day up to the year 9999, which takes seconds if there is none.

    So it is first sought from a late year with the same calendar. Calendars recur in 28 years.
    """
    alike = (y for y in range(9970, 9940, -1) if monthrange(y, 2) == monthrange(start.year, 2))
    endless: Any = vRecur({k: v for k, v in rule.items() if k not in ("COUNT", "UNTIL")})
    late = datetime(next(alike), start.month, start.day)
    try:
        return next(iter(rrulestr(endless.to_ical().decode(), dtstart=late)), None) is not None
    except ValueError as error:
        # A weekly rule's last week reaches into the year 10000.
        if "year" not in str(error):
            raise
        return False
