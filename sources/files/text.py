"""A delimited text file as rows of cells, whatever saved it."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from sources.errors import InputError

DELIMITERS = ",;\t|"
MAX_ROWS_ABOVE_HEADER = 30
_STRAY_NULS = 3


@dataclass(frozen=True)
class Line:
    """A row near the top, as one delimiter splits it. `keys` are its cells' `key_of`."""

    delimiter: str
    number: int
    cells: tuple[str, ...]
    keys: tuple[str, ...]


def decode(content: bytes) -> str:
    encoding: str = json.detect_encoding(content)  # byte-order marks, and UTF-16 without one
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        cut_in_a_character = error.reason == "unexpected end of data"
        if encoding == "utf-8" and not cut_in_a_character:
            encoding = _code_page(content)
        return content.decode(encoding, errors="replace")


def _code_page(content: bytes) -> str:
    # A few accents are too little to detect anything by. Whole words of another script are enough.
    if not re.search(rb"[\x80-\xff]{4}", content) or b"\0" in content:
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(
        b" ".join(re.findall(rb"\w*[\x80-\xff][\w\x80-\xff]*", content)[:2000])
    ).best()
    return best.encoding if best and not best.encoding.startswith("utf") else "cp1252"


def key_of(name: str) -> str:
    """What is left of a column's name without case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name[:200].casefold()))


@lru_cache(maxsize=8)
def top_lines(head: bytes) -> tuple[Line, ...]:
    """The rows that may be the header, topmost first. Every table format asks, hence the cache."""
    text = decode(head)
    if text.count("\0") > _STRAY_NULS or text.lstrip().startswith(("{", "[{", "<")):
        return ()
    lines = []
    for delimiter in DELIMITERS:
        with suppress(InputError):
            for number, cells in islice(rows(text, delimiter), MAX_ROWS_ABOVE_HEADER + 2):
                if len(cells) > 1:
                    names = tuple(cell.strip() for cell in cells)
                    lines.append(Line(delimiter, number, names, tuple(map(key_of, names))))
    return tuple(sorted(lines, key=lambda line: line.number))


def rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line on which it starts."""
    lines = io.StringIO(text.rstrip("\x1a").replace("\0", "\ufffd"), newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            end = reader.line_num
            if end > start + 1 or end == len(lines):
                _check_quotes(lines[start:end], delimiter)
            if any(cell.strip() for cell in cells):
                yield start + 1, cells
            start = end
    except csv.Error:
        raise InputError(
            f"A quotation mark on line {start + 1} is not closed, or a cell there is too long. "
            "If the file was cut off, export it again; otherwise mend that line."
        ) from None


def _check_quotes(lines: list[str], delimiter: str) -> None:
    """The lenient reader would let a stray quotation mark swallow the rows after it."""
    try:
        list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        if len(lines) > 1 or "end of data" in str(error):
            raise
