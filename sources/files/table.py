"""The one reader of tables. A format declares its `Layout`, and gets typed rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from sources.errors import InputError
from sources.files import text
from sources.files.cells import Cells, Column, Unreadable
from sources.files.reader import Context, Member
from sources.files.text import Line, key_of
from sources.mappings import Item
from sources.records import Columns, Hint, Note, Rejection

MAX_TABLE_BYTES = 64 * 1024 * 1024
MAX_TABLE_ROWS = 500_000
MAX_TABLE_CELLS = 100_000_000
_SHOWN_CHARS = 80


class _Row(NamedTuple):
    """Only the cells that the layout reads, so that a wide table costs no more than a narrow one.

    `shown` is for the report, if the row turns out to have slipped or to be cut off.
    """

    line: int
    width: int
    cells: list[str]
    overflows: bool
    shown: str


@dataclass
class Table:
    """A row has the keys of the columns that the file has. `notes` are for the import's report."""

    keys: frozenset[str]
    other_columns: list[str]
    rows: list[Item] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


@dataclass(frozen=True)
class Layout:
    """The header has each required column, one of `one_of` (if given), and none of `none_of`.

    The column `spills` may hold the delimiter without quotation marks. A text and a number follow
    it, which show where it ends.
    """

    columns: Mapping[str, Column]
    one_of: tuple[str, ...] = ()
    none_of: tuple[str, ...] = ()
    spills: str | None = None

    @cached_property
    def _needed(self) -> list[set[str]]:
        needs = [column.names for column in self.columns.values() if column.required]
        return [set(map(key_of, names)) for names in (*needs, self.one_of) if names]

    def matches(self, member: Member) -> bool:
        return self.header(member) is not None

    def header(self, member: Member) -> Line | None:
        # Most files of an export are of no use, and every layout is asked about each of them.
        anywhere = _top_keys(member.head)
        if any(keys.isdisjoint(anywhere) for keys in self._needed):
            return None
        for line in text.top_lines(member.head):
            if not any(keys.isdisjoint(line.keys) for keys in self._needed):
                return line if set(map(key_of, self.none_of)).isdisjoint(line.keys) else None
        return None

    def unread(self, header: Line) -> list[str]:
        """The names in `header` that are none of this layout's."""
        places = self._places(header).values()
        taken = {place for found in places for place in found}
        return [name for place, name in enumerate(header.cells) if name and place not in taken]

    def first_cells(self, member: Member, header: Line, keys: Iterable[str]) -> list[str]:
        """What the columns `keys` hold in the first few rows, for a format that shows there."""
        found = self._places(header)
        places = [found[key][0] for key in keys if key in found]
        return [
            line.cells[place]
            for line in text.top_lines(member.head)
            if line.delimiter == header.delimiter and line.number > header.number
            for place in places
            if place < len(line.cells) and line.cells[place]
        ]

    def read(self, member: Member, context: Context, header: Line | None = None) -> Table:
        if (header := header or self.header(member)) is None:
            raise InputError("Its header row was not found. Export the file again.")
        content = text.decode(member.content(MAX_TABLE_BYTES))
        places, notes = self._places(header), list[Note]()
        wanted = [place for found in places.values() for place in found]
        spills = places[self.spills][0] if self.spills else None
        rows = _whole(list(_rows(content, header, wanted, spills)), content, header, notes)
        by_place = {place: [row.cells[n] for row in rows] for n, place in enumerate(wanted)}
        names = {key: header.cells[found[0]] for key, found in places.items()}
        for key, (first, *others) in places.items():
            if any(by_place[other] != by_place[first] for other in others):
                name = self.columns[key].names[0]
                raise InputError(
                    f'Line {header.number} names the column "{name}" twice. Remove or rename one.'
                )
        cells = Cells(
            self.columns,
            {key: _cells(self.columns[key], by_place[found[0]]) for key, found in places.items()},
            [row.line for row in rows],
            header.delimiter,
            context.date_order,
            context.zone,
            lambda: (
                cell.strip() for _, row in text.rows(content, header.delimiter) for cell in row
            ),
        )
        typed, unread = list(_typed_rows(cells, names, notes)), self.unread(header)
        notes += (*map(Hint, cells.hints), Columns(tuple(names.values()), tuple(unread)))
        return Table(frozenset(places), unread, typed, notes)

    def _places(self, header: Line) -> dict[str, list[int]]:
        found = {key: _places(column, header) for key, column in self.columns.items()}
        return {key: places for key, places in found.items() if places}


@lru_cache(maxsize=8)
def _top_keys(head: bytes) -> frozenset[str]:
    return frozenset(key for line in text.top_lines(head) for key in line.keys)


def _places(column: Column, header: Line) -> list[int]:
    """Finds where the header names the column, which may be in more than one place."""
    if column.place is not None:
        return [column.place]
    for name in column.names:
        # intervals.icu has both its own `hrv` and a user's `HRV`.
        places, key = [n for n, cell in enumerate(header.cells) if cell == name], key_of(name)
        if places := places or [n for n, other in enumerate(header.keys) if other == key]:
            return places
    return []


def _rows(content: str, header: Line, wanted: list[int], spills: int | None) -> Iterator[_Row]:
    width = len(header.cells)
    # A spreadsheet pads the header, and every other row, to the longest row.
    named = max(place for place, name in enumerate(header.cells, 1) if name)
    for count, (number, row) in enumerate(text.rows(content, header.delimiter)):
        if count > MAX_TABLE_ROWS:
            raise InputError(f"It has over {MAX_TABLE_ROWS:,} rows, the limit. Split it.")
        if count * width > MAX_TABLE_CELLS:
            raise InputError(
                f"With {width:,} columns it has over {MAX_TABLE_CELLS:,} cells, the limit. "
                "Delete the empty columns."
            )
        repeats = row[0].lstrip("\ufeff") == header.cells[0] and row[1:2] == [header.cells[1]]
        if number <= header.number or repeats:
            continue
        if spills is not None and len(row) > named:
            row = _folded(row, len(row) - named, spills)
            row += [""] * (width - len(row))
        size = len(row)
        yield _Row(
            number,
            size,
            [row[place].strip() if place < size else "" for place in wanted],
            any(cell.strip() for cell in row[width:]),
            "" if size == width else header.delimiter.join(row)[:_SHOWN_CHARS],
        )


def _folded(row: list[str], surplus: int, place: int) -> list[str]:
    is_text = [any(map(str.isalpha, cell)) for cell in row]
    ends = range(place + 1, place + surplus + 2)
    end = next((end for end in ends if is_text[end : end + 2] == [True, False]), place + 1)
    return [*row[:place], ", ".join(cell.strip() for cell in row[place:end]), *row[end:]]


def _whole(rows: list[_Row], content: str, header: Line, notes: list[Note]) -> list[_Row]:
    """Leaves out the rows whose cells have slipped, and a last row that was cut off."""
    width = len(header.cells)
    widths = Counter(row.width for row in rows)
    usual = max(width, widths.most_common(1)[0][0]) if rows else width
    lone_short = sum(count for size, count in widths.items() if size < width) == 1 < len(rows)
    cut_line = rows[-1].line if lone_short and not content.endswith(("\n", "\r")) else None
    kept = []
    for row in rows:
        if row.width > usual or row.overflows:
            reason = (
                f"has {row.width} cells, but the header has {width}; "
                f"put quotation marks round a value that holds {header.delimiter!r}"
            )
        elif row.line == cut_line and row.width < width:
            reason = "ends early, so the file may be cut off"
        else:
            kept.append(row)
            continue
        notes.append(Rejection(f"line {row.line}", "row", row.shown, reason))
    return kept


def _cells(column: Column, cells: list[str]) -> list[str]:
    return list(map(column.without_unit, cells)) if column.kind == "number" else cells


def _typed_rows(cells: Cells, names: Mapping[str, str], notes: list[Note]) -> Iterator[Item]:
    keys: Sequence[str] = list(names)
    columns = [cells.values(key) for key in keys]
    dating = [
        key
        for key in keys
        if cells.columns[key].required and cells.columns[key].kind in ("day", "moment")
    ]
    for index, values in enumerate(zip(*columns, strict=True)):
        where = f"line {cells.lines[index]}"
        row: dict[str, Any] = dict(zip(keys, values, strict=True))
        undated = next((k for k in dating if not row[k] or isinstance(row[k], Unreadable)), None)
        if undated and row[undated] is None:
            if all(value is None for value in values):
                continue
            row[undated] = Unreadable("is empty, so the row has no date")
        for key in [undated] if undated else keys:
            if isinstance(row[key], Unreadable):
                shown = cells.texts[key][index][:_SHOWN_CHARS]
                notes.append(Rejection(where, names[key], shown, row[key].reason))
                row[key] = None
        if not undated:
            yield Item(row, where)
