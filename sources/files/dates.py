"""Dates and times as people and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from sources.files.reader import DateOrder

# How each month begins in English, German, French, Spanish, Italian, Portuguese, Dutch and Nordic.
_MONTH_STARTS = (
    "jan ene gen",
    "feb fev",
    "mar mrz mrt maa",
    "apr avr abr",
    "may mai mag mei maj",
    "jun juin giu",
    "jul juil lug",
    "aug aou ago",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez dic des",
)
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?P<zone>z|utc|gmt)?(?P<offset>[-+]\d\d:?\d\d)?$",
    re.I,
)
_NUMERIC = re.compile(r"(?:[^\W\d]+\.?,? )?(\d{1,4})([-./ ]) ?(\d{1,2})\2 ?(\d{1,4})\.?")
_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30)
_MAX_CHARS = 80


def parse_moment(cell: str, order: DateOrder | None) -> datetime | None:
    """A date alone is its midnight. 3/4/2026 is read only with an `order`."""
    if _SERIAL.fullmatch(cell):
        return _SERIAL_ZERO + timedelta(seconds=round(float(cell.replace(",", ".")) * 86400))
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    day_text, clock_text = _split(cell)
    day = _numeric_date(day_text, order) or _worded_date(day_text)
    clock = parse_clock(clock_text) if clock_text else time()
    return datetime.combine(day, clock) if day and clock is not None else None


def parse_clock(cell: str) -> time | None:
    if not (found := _CLOCK.match(" ".join(cell.split()))):
        return None
    hour = int(found["hour"])
    if found["half"] and hour <= 12:
        hour = hour % 12 + 12 * (found["half"].lower() == "p")
    offset = found["offset"] or ("Z" if found["zone"] else "")
    try:
        return time.fromisoformat(f"{hour:02}:{found['minute']}:{found['second'] or '00'}{offset}")
    except ValueError:
        return None


def year_last(cells: Iterable[str]) -> dict[str, tuple[int, str, int, str]]:
    """The cells whose reading depends on the order: first number, separator, second, year."""
    found = {}
    for cell in cells:
        if not cell[:4].isdigit() and (parts := _NUMERIC.fullmatch(_split(cell)[0])):
            first, separator, second, year = parts.groups()
            if len(first) <= 2:
                found[cell] = (int(first), separator, int(second), year)
    return found


def _split(cell: str) -> tuple[str, str]:
    text = " ".join(cell.split()).lstrip("'") if len(cell) <= _MAX_CHARS else ""
    clock = _CLOCK.search(text)
    if not clock:
        return text, ""
    return text[: clock.start()].removesuffix(" at ").rstrip(" ,T"), clock.group()


def _numeric_date(text: str, order: DateOrder | None) -> date | None:
    if not (parts := _NUMERIC.fullmatch(text)):
        return None
    first, _, second, last = parts.groups()
    if len(first) == 4:
        return _date(first, int(second), int(last))
    if order is None:
        return None
    month, day = (second, first) if order == "dmy" else (first, second)
    return _date(last, int(month), int(day))


def _worded_date(text: str) -> date | None:
    plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    months = [
        number
        for word in re.findall("[a-z]+", plain)
        for number, starts in enumerate(_MONTH_STARTS, 1)
        if word.startswith(tuple(starts.split()))
    ]
    numbers = re.findall(r"\d+", plain)
    if not months or len(numbers) != 2:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    # The last month word, since a weekday can look like one: "mar. 3 févr. 2026".
    return _date(year, months[-1], int(day))


def _date(year: str, month: int, day: int) -> date | None:
    if len(year) not in (2, 4):
        return None
    century = 0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000
    try:
        return date(century + int(year), month, day)
    except (ValueError, OverflowError):
        return None
