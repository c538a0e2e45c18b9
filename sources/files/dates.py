"""Dates and times as people and spreadsheets spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache

from sources.files.reader import DateOrder
from sources.mappings import without_accents

# Where a month's name means one thing in one of these and another in another, the first wins.
_LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs sk hu ro tr ru uk el ca id".split()  # noqa: SIM905
_SHORTEST_MONTH = 3
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?P<zone>z|utc|gmt)?(?P<offset>[-+]\d\d:?\d\d)?$",
    re.I,
)
_NUMERIC = re.compile(r"(?:[^\W\d]+\.?,? )?(\d{1,4})([-./ ]) ?(\d{1,2})\2 ?(\d{1,4})\.?")
_YEAR_FIRST = re.compile(r"(\d{4})([-./])(\d\d?)\2(\d\d?)(?!\d)")
_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30)
_MAX_CHARS = 80
# The medium formats of East Asia, Canadian French and the Nordic countries, in our own spelling.
_RESPELLINGS = (
    (re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일] ?"), r"\1-\2-\3 "),
    (re.compile(r"^(\d\d?) (\d\d?) ?[月월] (\d{4})"), r"\3-\2-\1"),
    (re.compile(r"(?<=\d)(,? \d\d?)(?:\.| h )(\d\d)(?:\.| min )(\d\d)\b(?: s)?"), r"\1:\2:\3"),
    (re.compile(r"(?:上午|凌晨|清晨|午前|오전) ?([\d:]+)"), r"\1 am"),
    (re.compile(r"(?:下午|中午|晚上|午後|오후) ?([\d:]+)"), r"\1 pm"),
)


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


def shows_year_day_month(cells: Iterable[str]) -> str | None:
    """A cell that shows the dates to be year-day-month, if they are.

    One alone may be a typing error, so it counts only if the dates lie closer together for it.
    """
    found = {cell: (int(p[3]), int(p[4])) for cell in cells if (p := _YEAR_FIRST.match(cell))}
    proofs = [cell for cell, (middle, last) in found.items() if 1 <= last <= 12 < middle <= 31]
    if len(proofs) <= sum(middle <= 12 < last for middle, last in found.values()):
        return None
    middles, lasts = zip(*(pair for pair in found.values() if pair[1] <= 12), strict=True)
    return proofs[0] if len(proofs) > 1 or len({*lasts}) < len({*middles}) - 1 else None


def swapped(cell: str) -> str:
    return _YEAR_FIRST.sub(r"\1\2\4\2\3", cell, count=1)


def _split(cell: str) -> tuple[str, str]:
    text = " ".join(cell.split()).lstrip("'") if len(cell) <= _MAX_CHARS else ""
    for spelling, ours in _RESPELLINGS:
        text = spelling.sub(ours, text)
    clock = _CLOCK.search(text)
    if not clock:
        return text.rstrip(), ""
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
    plain = _plain(text)
    numbers = re.findall(r"\d+", plain)
    words = re.findall(r"[^\W\d]+", plain) if len(numbers) == 2 else []
    months = list(filter(None, map(_month_named, words)))
    if not months:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    # The last month word, since a weekday can look like one: "mar. 3 févr. 2026".
    return _date(year, months[-1], int(day))


def _plain(text: str) -> str:
    return without_accents(text.casefold())


@lru_cache(maxsize=1024)
def _month_named(word: str) -> int | None:
    """A month's name, or else the beginning of one, as "sept"."""
    if len(word) < _SHORTEST_MONTH:
        return None
    whole = (n for language in _LANGUAGES for name, n in _months(language) if name == word)
    begun = (n for language in _LANGUAGES for name, n in _months(language) if name.startswith(word))
    return 3 if word == "mrz" else next(whole, None) or next(begun, None)  # Windows' German


@cache
def _months(language: str) -> list[tuple[str, int]]:
    from babel.dates import get_month_names

    return [
        (_plain(name).rstrip(".").rpartition(" ")[2], number)  # Catalan has "de gen."
        for width in ("abbreviated", "wide")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    ]


def _date(year: str, month: int, day: int) -> date | None:
    if len(year) not in (2, 4):
        return None
    century = 0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000
    try:
        return date(century + int(year), month, day)
    except (ValueError, OverflowError):
        return None
