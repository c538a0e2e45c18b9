"""A table's cells as typed values. The date order and the decimal mark come from the whole file."""

import re
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from functools import cached_property, partial
from typing import Literal

from sources.errors import InputError
from sources.fields import Field
from sources.files import dates, numbers
from sources.files.numbers import Mark
from sources.files.reader import DateOrder

# `hours` is a number or H:MM. `bedtime` is a moment, or a time of day alone.
Kind = Literal["text", "number", "hours", "boolean", "day", "moment", "bedtime", "clock"]

_NO_VALUE = frozenset({"", "-", "--", "—", "–", "n/a", "#n/a", "na", "null", "none"})
_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "1", "wahr", "vrai", "verdadero", "waar", "sant"), True),
    **dict.fromkeys(
        ("false", "no", "n", "0", "falsch", "faux", "falso", "onwaar", "falskt"), False
    ),
}
_UNITS = {"h": "hours", "hrs": "hours", "bpm": "hr"}
_EXPECTED: dict[Kind, str] = {
    "number": "must be a number",
    "hours": "must be a number of hours, as 7.5 or 7:30",
    "boolean": "must be true or false",
    "day": "must be a date, as 2026-03-14",
    "moment": "must be a date and time, as 2026-03-14 07:30",
    "bedtime": "must be a time, as 23:15 or 2026-03-14 23:15",
    "clock": "must be a time of day, as 14:30",
}
# Nobody writes a quantity of this size (steps, kcal, metres) to three decimals.
_THOUSANDS_ARE_USUAL_FROM = 20_000


@dataclass(frozen=True)
class Column:
    """`names` are its spellings. `like` gives the range, which can settle what 1.234 means.

    A table lacks no `required` column, and a row without a required date is left out.
    """

    names: tuple[str, ...]
    kind: Kind = "number"
    required: bool = False
    like: Field | None = None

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


@dataclass
class Cells:
    """`texts` holds each column's cells, and `lines` their line numbers."""

    columns: Mapping[str, Column]
    texts: Mapping[str, Sequence[str]]
    lines: Sequence[int]
    delimiter: str
    given_order: DateOrder | None
    every_cell: Callable[[], Iterable[str]]
    hints: list[str] = field(default_factory=list)

    def values(self, key: str) -> list[object]:
        """None for an empty cell, and `Unreadable` for one that is not of the column's kind."""
        kind = self.columns[key].kind
        if kind == "text":
            return [cell.replace("\u00a0", " ") or None for cell in self.texts[key]]
        parse, read = self._parser(key), dict[str, object]()
        for cell in dict.fromkeys(self.texts[key]):
            if cell.lower() in _NO_VALUE:
                read[cell] = None
            else:
                value = parse(cell)
                read[cell] = Unreadable(_EXPECTED[kind]) if value is None else value
        return [read[cell] for cell in self.texts[key]]

    def _parser(self, key: str) -> Callable[[str], object]:
        match self.columns[key].kind:
            case "boolean":
                return lambda cell: _BOOLEANS.get(cell.lower())
            case "clock":
                return dates.parse_clock
            case "day":
                return self._day
            case "moment":
                return partial(dates.parse_moment, order=self._order)
            case "bedtime":
                return self._bedtime
        marks: list[Mark] = []

        def number(cell: str) -> float | None:
            if self.columns[key].kind == "hours" and (clock := dates.parse_clock(cell)):
                return round(clock.hour + clock.minute / 60 + clock.second / 3600, 2)
            plain = numbers.bare(cell)
            if numbers.reads_two_ways(plain):
                marks[:] = marks or [self._mark(key, cell)]
                return numbers.parse(plain, marks[0])
            value = numbers.parse(plain, ".")
            return numbers.parse(plain, ",") if value is None else value

        return number

    def _day(self, cell: str) -> date | None:
        moment = dates.parse_moment(cell, self._order)
        return moment.date() if moment else None

    def _bedtime(self, cell: str) -> datetime | time | None:
        moment = dates.parse_clock(cell) or dates.parse_moment(cell, self._order)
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
        ours = map(numbers.bare, self._of_kind("number", "hours"))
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
        if like and (like.high or 0) >= _THOUSANDS_ARE_USUAL_FROM:
            self.hints.append(f"{self._locate(cell)}, and the like, were read as {large:g}.")
            return as_groups
        raise InputError(
            f"{self._locate(cell)} may be {large:g} or {(large or 0) / 1000:g}, and nothing else "
            "in the file settles it. Save the numbers without thousands separators, and with more "
            "or fewer than three decimals.",
            invariant="decimal_mark_known",
        )


def _readings(cell: str) -> tuple[Mark, Mark]:
    """The decimal mark if the cell's own sign is one, and if it groups thousands."""
    return (".", ",") if "." in cell else (",", ".")
