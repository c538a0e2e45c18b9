"""The sheets of an .xlsx workbook, each as the CSV file that every reader of tables takes."""

import csv
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta
from functools import partial
from typing import IO, Any
from xml.parsers import expat

from sources.errors import InputError
from sources.files import numbers
from sources.files.reader import HEAD_BYTES, Member

PART = "xl/workbook.xml"
# Twenty years of forty columns take under half of each.
MAX_XML_BYTES = 32 << 20
MAX_ELEMENTS = 1_500_000
MAX_DEPTH = 64
MAX_CELLS = 5_000_000
MAX_SHEETS = 200
MAX_TEXT_CHARS = 32 << 20
_EXCELS_COLUMNS = 16_384
_SAVE_AS_CSV = "Save the sheet as CSV, and import that."
# Stands for a formula that was saved without its value.
NOT_COMPUTED = "#NOT COMPUTED"
_PLAN = re.compile(
    r"(?<![a-z])((trainings?)?plan(s|ned|ning|ung)?|targets?|goals?|forecast|projection|template"
    r"|example|schedule|soll|ziele?|objectifs?|objetivos?)(?![a-z])"
)
_LOG = re.compile(r"log|actual|done|diary|track")


def is_named_as_one(member: Member) -> bool:
    return member.name.lower().endswith((".xlsx", ".xlsm"))


def is_plan(sheet: Member) -> bool:
    """Whether a workbook's tab is named for what should happen, and not for what did."""
    book, _, title = sheet.name.lower().rpartition("/")
    return book.endswith((".xlsx", ".xlsm")) and bool(
        _PLAN.search(title) and not _LOG.search(title)
    )


def sheets(workbook: Member, archive: zipfile.ZipFile, stream: IO[bytes]) -> list[Member]:
    """The visible sheets, named `book.xlsx/Sheet1`. A formula gives its last computed value."""
    import openpyxl

    found, budget = [], _Budget()
    try:
        formulas = _checked(archive)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            if len(book.worksheets) > MAX_SHEETS:
                raise _over(f"{MAX_SHEETS} sheets")
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    # The size that a sheet declares can be wrong, or a million empty rows.
                    sheet.reset_dimensions()
                    part = sheet._worksheet_path  # type: ignore[attr-defined]
                    rows = budget.spent_on(sheet.iter_rows(), formulas[part])
                    found.append((sheet.title, _as_csv(rows)))
    except InputError:
        raise
    except Exception:  # openpyxl meets a damaged part with whichever error its parser raises
        raise InputError(
            f"The workbook is damaged, or of a kind that we do not read. {_SAVE_AS_CSV}"
        ) from None
    return [
        replace(
            workbook,
            name=f"{workbook.name}/{title}",
            size=len(content),
            head=content[:HEAD_BYTES],
            open=partial(io.BytesIO, content),
            path=None,
        )
        for title, content in found
    ]


def _checked(archive: zipfile.ZipFile) -> dict[str, set[str]]:
    """Refuses what is too large, since openpyxl holds a whole row, and most other parts, as a tree
    of objects. Gives each part's formulas that are not text, which openpyxl cannot tell from empty
    cells if they have no value."""
    parts = [part for part in archive.infolist() if not part.filename.startswith("xl/media/")]
    if sum(part.file_size for part in parts) > MAX_XML_BYTES:
        raise _over(f"{MAX_XML_BYTES >> 20} MB unpacked")
    elements = depth = in_row = 0
    formulas, cell = defaultdict[str, set[str]](set), dict[str, str]()

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal elements, depth, in_row, cell
        cell = attributes if name == "c" else cell
        if name == "f" and cell.get("t") != "str":
            formulas[part.filename].add(cell.get("r", ""))
        elements, depth = elements + 1, depth + 1
        in_row = 0 if name == "row" else in_row + (name == "c" and depth == 4)
        if elements > MAX_ELEMENTS or depth > MAX_DEPTH:
            raise _over(f"{MAX_ELEMENTS:,} XML elements, or {MAX_DEPTH} levels of them")
        if in_row > _EXCELS_COLUMNS:
            raise _over(f"{_EXCELS_COLUMNS:,} columns")

    def end(_: str) -> None:
        nonlocal depth
        depth -= 1

    def entity(*_: object) -> None:
        raise ValueError("no spreadsheet declares entities")

    for part in parts:
        depth, parser = 0, expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.EntityDeclHandler = entity
        with archive.open(part) as file, suppress(expat.ExpatError):  # not every part is XML
            parser.ParseFile(file)
    return formulas


class _Budget:
    """A few bytes of a workbook can stand for thousands of empty cells, or repeat a long text."""

    cells = chars = 0

    def spent_on(self, rows: Iterable[tuple[Any, ...]], formulas: set[str]) -> Iterator[list[str]]:
        for row in rows:
            self.cells += len(row) + 1
            texts = [_text(cell, formulas) for cell in row]
            self.chars += sum(map(len, texts))
            if self.cells > MAX_CELLS or self.chars > MAX_TEXT_CHARS:
                raise _over(f"{MAX_CELLS:,} cells, or {MAX_TEXT_CHARS >> 20} MB of text")
            while texts and not texts[-1]:
                texts.pop()
            yield texts


def _over(limit: str) -> InputError:
    return InputError(f"The workbook has over {limit}, the limit. {_SAVE_AS_CSV}")


def _as_csv(rows: Iterable[list[str]]) -> bytes:
    """A line for each row, so that a report's line is the sheet's row."""
    content = io.StringIO()
    csv.writer(content).writerows(rows)
    return content.getvalue().encode(errors="replace")


def _text(cell: Any, formulas: set[str]) -> str:
    if (value := cell.value) is None:
        return NOT_COMPUTED if formulas and getattr(cell, "coordinate", None) in formulas else ""
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float):
        written = f"{value * 100:.12g}%" if "%" in cell.number_format else f"{value:.15g}"
        # 1.234 could be taken for thousands, and 1.2340 cannot.
        return f"{written}0" if numbers.reads_two_ways(written) else written
    return " ".join(str(value).splitlines())[:1000]
