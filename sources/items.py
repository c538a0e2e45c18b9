"""Walking a vendor's JSON, in which any part may be missing or of another type."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from sources.errors import InputError
from sources.files import text
from sources.files.reader import Member
from sources.mappings import Item
from sources.records import Record, Rejection

MAX_FILE_BYTES = 128 * 1024 * 1024
_KEY = re.compile(rb'"(\w{1,64})"\s*:')


def objects(rows: object, name: str) -> tuple[list[Item], list[Rejection]]:
    """A list's objects with their places, and a rejection for whatever else it holds."""
    numbered = enumerate(rows if isinstance(rows, list) else [], 1)
    items = [Item(row, f"{name}, record {number}") for number, row in numbered]
    return [item for item in items if isinstance(item.data, dict)], [
        Rejection(item.where, "record", type(item.data).__name__, "must be a JSON object")
        for item in items
        if not isinstance(item.data, dict)
    ]


def each(rows: object, name: str, read: Callable[[Item], Iterable[Record]]) -> Iterator[Record]:
    found, rejections = objects(rows, name)
    yield from rejections
    for item in found:
        yield from read(item)


def undated(item: Item, *path: str, reason: str = "must be a date") -> Rejection:
    return Rejection(item.where, path[-1], str(item.get(*path)), reason)


def opening(head: bytes) -> bytes:
    return text.opening(head).lstrip().encode()


def keys_in(member: Member, bracket: bytes) -> frozenset[str]:
    """The keys near the top, at any depth, of JSON that opens with `bracket`."""
    opens, keys = _top_of(member.head)
    return keys if opens == bracket else frozenset()


@lru_cache(maxsize=8)
def _top_of(head: bytes) -> tuple[bytes, frozenset[str]]:
    """Every JSON format asks, hence the cache."""
    top = opening(head)
    found = set(_KEY.findall(top)) if top.startswith((b"[", b"{")) else set()
    return top[:1], frozenset(key.decode() for key in found)


def load(member: Member) -> Any:
    try:
        return json.loads(text.decode(member.content(MAX_FILE_BYTES)))
    except RecursionError:
        raise InputError("Its JSON is nested too deeply. Is it the right file?") from None
    except ValueError as error:
        line = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"Its JSON is cut off or damaged{line}. Download it again.") from None
