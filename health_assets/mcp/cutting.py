"""A long reply, cut to what an assistant can take in. It stays JSON of the same shape."""

import json
from bisect import bisect_left
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

MAX_REPLY_BYTES = 32_000
_LEAST_CHARS = 1000
_PLACES_NAMED = 8
_NARROWING = (
    *("from", "to", "since", "until", "days", "lookback_days", "history_days", "limit"),
    *("by", "domain", "category", "exercise", "brief"),
)


class _Spared(NamedTuple):
    """Lists of up to so many `items` stay whole, and objects of up to so many `keys`."""

    items: int
    keys: int


# The first that can fit is used. Six items are most often the six domains, which are one answer.
_WAYS = (_Spared(6, 300), _Spared(6, 25), _Spared(0, 300))


def cut(
    data: Mapping[str, object], arguments: Collection[str], room_bytes: int
) -> dict[str, object]:
    """The heaviest lists lose items until all fits in `room_bytes`. `truncated` says what went."""
    full_bytes = size(data)
    if full_bytes <= room_bytes:
        return dict(data)

    def keeping(share_bytes: int, spared: _Spared) -> dict[str, object]:
        lost: dict[str, str] = {}
        kept: dict[str, object] = (
            _shortened(data, share_bytes, spared, "", lost) if share_bytes else {}
        )
        places = dict(list(lost.items())[:_PLACES_NAMED])
        advice = how_to_ask_for_less(arguments)
        return kept | {"truncated": {"full_bytes": full_bytes, "kept": places, "advice": advice}}

    way = next((way for way in _WAYS if size(keeping(1, way)) <= room_bytes), _WAYS[-1])
    shares = range(1, room_bytes)
    fits = bisect_left(shares, True, key=lambda n: size(keeping(n, way)) > room_bytes)
    return keeping(fits, way)


def how_to_ask_for_less(arguments: Collection[str]) -> str:
    names = ", ".join(name for name in _NARROWING if name in arguments)
    less = f"Ask for less with: {names}." if names else "No argument of this tool asks for less."
    return (
        f"This reply was over {MAX_REPLY_BYTES // 1000} kB and is cut, so it is not the whole "
        f"answer. {less} The same command at a terminal prints all of it."
    )


def size(data: object) -> int:
    return len(json.dumps(data))


def _shortened(
    value: Any, share_bytes: int, spared: _Spared, path: str, lost: dict[str, str]
) -> Any:
    """Each text, list and table gets about `share_bytes`."""

    def inner(item: Any, place: str) -> Any:
        return _shortened(item, share_bytes, spared, place, lost)

    if isinstance(value, str) and len(value) > (chars := max(share_bytes, _LEAST_CHARS)):
        lost.setdefault(path, f"the first {chars:,} of {len(value):,} characters")
        return f"{value[:chars]}…"
    if isinstance(value, list):
        if len(value) > spared.items and len(value) > (items := _room_for(value, share_bytes)):
            newest = _is_oldest_first(value)
            end = "newest" if newest else "first"
            lost.setdefault(path, f"the {end} {items:,} of {len(value):,} items")
            value = value[-items:] if newest else value[:items]
        return [inner(item, f"{path}[]") for item in value]
    if isinstance(value, dict):
        keys = list(value)
        # A list's items are records, whose keys must stay; a large object elsewhere is a table.
        if path and not path.endswith("[]") and len(keys) > spared.keys:
            keys = keys[: _room_for(list(value.items()), share_bytes)]
        if len(keys) < len(value):
            lost.setdefault(path, f"the first {len(keys):,} of {len(value):,} keys")
        return {key: inner(value[key], f"{path}.{key}".lstrip(".")) for key in keys}
    return value


def _room_for(items: list[Any], share_bytes: int) -> int:
    """At least one. The ends stand for the rest, since a list may run to megabytes."""
    return max(1, share_bytes // min(size(items[0]), size(items[-1])))


def _is_oldest_first(rows: list[Any]) -> bool:
    first, last = (
        str(row.get("date") or row.get("as_of_date")) if isinstance(row, dict) else ""
        for row in (rows[0], rows[-1])
    )
    return first < last
