"""The one reader of tables. A format declares its `Layout`, and gets typed rows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sources.errors import InputError
from sources.files import text
from sources.files.cells import Cells, Column, Unreadable
from sources.files.reader import Context, Member
from sources.files.text import Line, key_of
from sources.mappings import Located
from sources.records import Hint, Rejection

MAX_TABLE_BYTES = 64 * 1024 * 1024
MAX_TABLE_ROWS = 500_000
_SHOWN_CHARS = 80

_Rows = list[tuple[int, list[str]]]


@dataclass
class Table:
    """A row has the keys of the columns that the file has. `notes` are for the import's report."""

    keys: frozenset[str]
    other_columns: list[str]
    rows: list[Located] = field(default_factory=list)
    notes: list[Rejection | Hint] = field(default_factory=list)


@dataclass(frozen=True)
class Layout:
    """The header has each required column, one of `one_of` (if given), and none of `none_of`."""

    columns: Mapping[str, Column]
    one_of: tuple[str, ...] = ()
    none_of: tuple[str, ...] = ()

    def matches(self, member: Member) -> bool:
        return self.header(member) is not None

    def header(self, member: Member) -> Line | None:
        lines = text.top_lines(member.head)
        if not lines:
            return None
        needs = [column.names for column in self.columns.values() if column.required]
        needed = [set(map(key_of, names)) for names in (*needs, self.one_of) if names]
        barred = set(map(key_of, self.none_of))
        for line in lines:
            if not any(keys.isdisjoint(line.keys) for keys in needed):
                return line if barred.isdisjoint(line.keys) else None
        return None

    def read(self, member: Member, context: Context) -> Table:
        header = self.header(member)
        if header is None:
            raise InputError("Its header row was not found. Export the file again.")
        content = text.decode(member.content(MAX_TABLE_BYTES))
        notes: list[Rejection | Hint] = []
        rows = _whole_rows(content, header, notes)
        places = {
            key: place
            for key, column in self.columns.items()
            if (place := _place(column, header, rows)) is not None
        }
        cells = Cells(
            self.columns,
            {key: _cells(self.columns[key], place, rows) for key, place in places.items()},
            [number for number, _ in rows],
            header.delimiter,
            context.date_order,
            lambda: (cell.strip() for _, row in rows for cell in row),
        )
        others = [name for n, name in enumerate(header.cells) if name and n not in places.values()]
        names = {key: header.cells[place] for key, place in places.items()}
        typed = list(_typed_rows(cells, names, notes))
        return Table(frozenset(places), others, typed, [*notes, *map(Hint, cells.hints)])


def _whole_rows(content: str, header: Line, notes: list[Rejection | Hint]) -> _Rows:
    """The rows under the header, padded to its width, less those whose cells have slipped."""
    rows: _Rows = []
    for number, row in text.rows(content, header.delimiter):
        repeats_header = row[0].lstrip("\ufeff") == header.cells[0] and row[1:2] == [
            header.cells[1]
        ]
        if number > header.number and not repeats_header:
            rows.append((number, row))
        if len(rows) > MAX_TABLE_ROWS:
            raise InputError(f"It has over {MAX_TABLE_ROWS:,} rows, the limit. Split it.")
    width = len(header.cells)
    widths = Counter(len(row) for _, row in rows)
    usual = max(width, widths.most_common(1)[0][0]) if rows else width
    lone_short = sum(count for size, count in widths.items() if size < width) == 1 < len(rows)
    cut_line = rows[-1][0] if lone_short and not content.endswith(("\n", "\r")) else None
    kept: _Rows = []
    for number, row in rows:
        if len(row) > usual or any(cell.strip() for cell in row[width:]):
            reason = (
                f"has {len(row)} cells, but the header has {width}; "
                f"put quotation marks round a value that holds {header.delimiter!r}"
            )
        elif number == cut_line and len(row) < width:
            reason = "ends early, so the file may be cut off"
        else:
            kept.append((number, row + [""] * (width - len(row))))
            continue
        shown = header.delimiter.join(row)[:_SHOWN_CHARS]
        notes.append(Rejection(f"line {number}", "row", shown, reason))
    return kept


def _place(column: Column, header: Line, rows: _Rows) -> int | None:
    for name in column.names:
        # intervals.icu has both its own `hrv` and a user's `HRV`.
        places = [n for n, cell in enumerate(header.cells) if cell == name]
        places = places or [n for n, key in enumerate(header.keys) if key == key_of(name)]
        if len(places) > 1 and any(len({row[n] for n in places}) > 1 for _, row in rows):
            raise InputError(
                f'Line {header.number} names the column "{name}" twice. Remove or rename one.'
            )
        if places:
            return places[0]
    return None


def _cells(column: Column, place: int, rows: _Rows) -> list[str]:
    cells = [row[place].strip() for _, row in rows]
    return list(map(column.without_unit, cells)) if column.kind in ("number", "hours") else cells


def _typed_rows(
    cells: Cells, names: Mapping[str, str], notes: list[Rejection | Hint]
) -> Iterator[Located]:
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
            yield where, row
