"""A table's cells as typed values. The date order and the decimal mark come from the whole file."""

import re
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, tzinfo
from functools import cached_property, partial
from typing import Literal

from sources.errors import InputError
from sources.fields import Field
from sources.files import amounts, dates, numbers
from sources.files.numbers import Mark
from sources.files.reader import DateOrder
from sources.files.workbooks import NOT_COMPUTED
from sources.mappings import on_the_clock

# An `amount` is a number, or says its own unit (7h30). `bedtime` is a moment, or a time of day.
Kind = Literal["text", "number", "amount", "boolean", "day", "moment", "bedtime", "clock"]

_NO_VALUE = frozenset({"", "-", "--", "—", "–", "n/a", "#n/a", "na", "null", "none"})
BOOLEANS = {
    word: value
    for value, words in (
        (True, "true yes y 1 wahr vrai verdadero verdadeiro vero waar sant sand sann prawda"),
        (False, "false no n 0 falsch faux falso onwaar falskt falsk usann fałsz"),
    )
    for word in words.split()
}
_DAY_FRACTION = re.compile(r"0[.,]\d{3,}|0[.,](?:5|[27]5)")
_UNITS = {"h": "hours", "hrs": "hours", "bpm": "hr"}
_EXPECTED: dict[Kind, str] = {
    "number": "must be a number",
    "boolean": "must be true or false",
    "day": "must be a date, as 2026-03-14",
    "moment": "must be a date and time, as 2026-03-14 07:30",
    "bedtime": "must be a time, as 23:15 or 2026-03-14 23:15",
    "clock": "must be a time of day, as 14:30",
}


@dataclass(frozen=True)
class Column:
    """`names` are its spellings. `like` gives the range, which can settle what 1.234 means.

    A table lacks no `required` column, and a row without a required date is left out. `place`
    gives the column by position, where its name does not tell. A day that `is_local` is taken as
    written, even if its time is marked as UTC.
    """

    names: tuple[str, ...]
    kind: Kind = "number"
    required: bool = False
    like: Field | None = None
    place: int | None = None
    is_local: bool = False

    def without_unit(self, cell: str) -> str:
        """A cell may repeat the unit that ends the column's name: "61 ms" under hrv_rmssd_ms."""
        if not cell[-1:].isalpha():
            return cell
        unit = re.findall("[a-z]+", self.names[0].lower())[-1:]
        number = cell.rstrip(string.ascii_letters)
        written = cell[len(number) :].lower()
        return number.rstrip() if number and [_UNITS.get(written, written)] == unit else cell


@dataclass(frozen=True, slots=True)
class Unreadable:
    reason: str


_NO_SAVED_VALUE = Unreadable(
    "is a formula with no saved value; open the workbook in a spreadsheet, and save it"
)


@dataclass(frozen=True, slots=True)
class Stated:
    """An amount whose cell said its unit, in the unit of the column's `like`."""

    value: float


@dataclass
class Cells:
    """`texts` holds each column's cells, and `lines` their line numbers."""

    columns: Mapping[str, Column]
    texts: Mapping[str, Sequence[str]]
    lines: Sequence[int]
    delimiter: str
    given_order: DateOrder | None
    zone: tzinfo
    every_cell: Callable[[], Iterable[str]]
    hints: list[str] = field(default_factory=list)

    def values(self, key: str) -> list[object]:
        """None for an empty cell, and `Unreadable` for one that is not of the column's kind."""
        kind, like = self.columns[key].kind, self.columns[key].like
        if kind == "text":
            texts = (cell.replace("\u00a0", " ") or None for cell in self.texts[key])
            return [_NO_SAVED_VALUE if cell == NOT_COMPUTED else cell for cell in texts]
        parse, read = self._parser(key), dict[str, object]()
        bad = Unreadable(_EXPECTED.get(kind) or amounts.expected(like.name if like else ""))
        for cell in dict.fromkeys(self.texts[key]):
            if cell.lower() in _NO_VALUE:
                read[cell] = None
            elif cell == NOT_COMPUTED:
                read[cell] = _NO_SAVED_VALUE
            else:
                value = parse(cell)
                read[cell] = bad if value is None else value
        return [read[cell] for cell in self.texts[key]]

    def _parser(self, key: str) -> Callable[[str], object]:
        match self.columns[key].kind:
            case "boolean":
                return lambda cell: BOOLEANS.get(cell.lower())
            case "clock":
                return _clock
            case "day":
                return partial(self._day, is_local=self.columns[key].is_local)
            case "moment":
                return self._moment
            case "bedtime":
                return self._bedtime
        marks: list[Mark] = []

        def number(cell: str) -> float | None:
            plain = numbers.bare(cell)
            if numbers.reads_two_ways(plain):
                marks[:] = marks or [self._mark(key, cell)]
                return numbers.parse(plain, marks[0])
            return amounts.plain_number(plain)

        def part(text: str) -> float | None:
            """In "5,125 km" nothing but the file's other numbers tells what the comma is."""
            if not numbers.reads_two_ways(text):
                return amounts.plain_number(text)
            mark = self._file_mark or ("." if self.delimiter == "," else None)
            return numbers.parse(text, mark) if mark else None

        def amount(cell: str) -> float | Stated | None:
            if (value := number(cell)) is not None or not (like := self.columns[key].like):
                return value
            value = amounts.stated(cell, like.name, part)
            return None if value is None else Stated(value)

        return amount if self.columns[key].kind == "amount" else number

    def _moment(self, cell: str) -> datetime | None:
        return dates.parse_moment(dates.swapped(cell) if self._is_ydm else cell, self._order)

    def _day(self, cell: str, *, is_local: bool) -> date | None:
        if (moment := self._moment(cell)) is None:
            return None
        # Programs write a plain date as midnight in UTC.
        is_dated = is_local or moment.time() == time()
        return (moment if is_dated else on_the_clock(moment, self.zone)).date()

    @cached_property
    def _is_ydm(self) -> bool:
        if example := dates.shows_year_day_month(self._of_kind("day", "moment", "bedtime")):
            self.hints.append(f"Dates were read as year-day-month, as {example[:10]} must be.")
        return bool(example)

    def _bedtime(self, cell: str) -> datetime | time | None:
        moment = _clock(cell) or self._moment(cell)
        is_date_alone = isinstance(moment, datetime) and moment.time() == time() and ":" not in cell
        return None if is_date_alone else moment

    def _of_kind(self, *kinds: Kind) -> list[str]:
        chosen = (cells for key, cells in self.texts.items() if self.columns[key].kind in kinds)
        return list(dict.fromkeys(cell for cells in chosen for cell in cells))

    def _locate(self, cell: str) -> str:
        rows = (cells.index(cell) for cells in self.texts.values() if cell in cells)
        return f'"{cell}" on line {self.lines[min(rows)]}'

    @cached_property
    def _order(self) -> DateOrder | None:
        found = dates.year_last(self._of_kind("day", "moment", "bedtime"))
        day_first = [cell for cell, (a, _, b, _) in found.items() if b <= 12 < a <= 31]
        month_first = [cell for cell, (a, _, b, _) in found.items() if a <= 12 < b <= 31]
        open_ = [cell for cell, (a, _, b, _) in found.items() if a != b and max(a, b) <= 12]
        self._refuse_year_first(found)
        if bool(day_first) != bool(month_first):
            return "dmy" if day_first else "mdy"
        if self.given_order or not (open_ or day_first):
            return self.given_order or "dmy"
        if day_first:
            cause = f"{self._locate(day_first[0])} and {self._locate(month_first[0])} disagree"
        elif all(separator == "." for _, separator, _, _ in found.values()):
            self.hints.append(f"Dates with dots, as {open_[0]}, were read as day.month.year.")
            return "dmy"
        else:
            cause = f"{self._locate(open_[0])} reads both ways"
        raise InputError(
            f"Day and month cannot be told apart: {cause}. "
            "Give --date-order dmy (day first) or --date-order mdy (month first).",
            invariant="date_order_known",
        )

    def _refuse_year_first(self, found: Mapping[str, tuple[int, str, int, str]]) -> None:
        """In 26-03-01, 26-03-02... the last number changes faster than a year does."""
        short = {cell: parts for cell, parts in found.items() if len(parts[3]) == 2}
        firsts, lasts = ({parts[n] for parts in short.values()} for n in (0, 3))
        if len(firsts) < len(lasts) and not self.given_order:
            raise InputError(
                f"The year of {self._locate(next(iter(short)))} may be its first number. "
                "Write years in four digits, or if the year is last give --date-order dmy or mdy.",
                invariant="date_order_known",
            )

    @cached_property
    def _file_mark(self) -> Mark | None:
        ours = map(numbers.bare, self._of_kind("number", "amount"))
        return numbers.proven_mark(ours) or numbers.proven_mark(set(self.every_cell()))

    def _mark(self, key: str, cell: str) -> Mark:
        """The decimal mark of a column in which `cell` reads two ways."""
        cells = [numbers.bare(text) for text in dict.fromkeys(self.texts[key])]
        if mark := numbers.proven_mark(cells) or self._file_mark:
            return mark
        as_decimal, as_groups = _readings(cell)
        like, doubtful = self.columns[key].like, list(filter(numbers.reads_two_ways, cells))
        if like:
            fitting = [
                mark
                for mark in (as_decimal, as_groups)
                if not any(like.problem(numbers.parse(text, mark)) for text in doubtful)
            ]
            if len(fitting) == 1:
                return fitting[0]
        if as_decimal == "." and self.delimiter == ",":
            return "."
        large = numbers.parse(numbers.bare(cell), as_groups)
        if like and (like.high or 0) >= numbers.THOUSANDS_ARE_USUAL_FROM:
            self.hints.append(f"{self._locate(cell)}, and the like, were read as {large:g}.")
            return as_groups
        raise InputError(
            f"{self._locate(cell)} may be {large:g} or {(large or 0) / 1000:g}, and nothing else "
            "in the file settles it. Save the numbers without thousands separators, and with more "
            "or fewer than three decimals.",
            invariant="decimal_mark_known",
        )


def _clock(cell: str) -> time | None:
    """A spreadsheet that has lost a cell's format shows 23:15 as 0.96875."""
    if _DAY_FRACTION.fullmatch(cell):
        return time(*divmod(round(float(cell.replace(",", ".")) * 1440) % 1440, 60))
    return dates.parse_clock(cell)


def _readings(cell: str) -> tuple[Mark, Mark]:
    """The decimal mark if the cell's own sign is one, and if it groups thousands."""
    return (".", ",") if "." in cell else (",", ".")
