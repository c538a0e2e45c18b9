"""`activities.csv` of Strava's export. Its headings are translated, and several appear twice, so
the columns are found by their order. Its times are UTC."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from sources.feeds import Feed
from sources.fields import WORKOUT_FIELDS
from sources.files import amounts, text
from sources.files.cells import Column
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.files.text import Line, key_of
from sources.mappings import scaled, utc_as_local
from sources.records import Hint, Record, Workout
from sources.sports import indoors, other_sports, sport_named

_SECONDS, _METRES = WORKOUT_FIELDS["duration_s"], WORKOUT_FIELDS["distance_m"]
_START, _TYPE, _ELAPSED, _DISTANCE = 1, 3, 5, 6
# How far these follow the second Distance, which is in metres. The first is only for display.
_MOVING_AT, _CLIMB_AT, _MEAN_HR_AT, _POWER_AT, _EFFORT_AT = -1, 3, 14, 16, 20
_OF_2018 = ("id", "date", "name", "type", "description", "elapsedtime", "distance")
_OF_2019 = (*(f"activity{key}" for key in _OF_2018[:5]), *_OF_2018[5:])
_HEART = re.compile(r"heart|herz|hart|card|puls|syke|tetno|心|пульс")
_ID = re.compile("id|ид")
# Markup, and the number that pandas gives the second of two headings.
_TAG = re.compile(r"<[^<>]*>|\.1$")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


def _found(member: Member) -> tuple[Line, Layout] | None:
    lines = text.top_lines(member.head)
    # The short tables of 2019 end with each activity's file, in any language.
    names_files = any(line.cells[-1].startswith("activities/") for line in lines)
    for line in lines:
        if len(line.keys) > _DISTANCE and _ID.search(line.keys[0]):
            names = tuple(_TAG.sub("", cell) for cell in line.cells)
            header = replace(line, cells=names, keys=tuple(map(key_of, names)))
            if places := _places(header.keys, names_files):
                return header, _layout(names, places)
    return None


def _places(keys: tuple[str, ...], names_files: bool) -> dict[str, int] | None:
    later = range(_DISTANCE + 1, len(keys))
    # Where a translation was missing, the second of two headings is in English.
    metres = next((n for n in later if keys[n] and keys[n] in (keys[_DISTANCE], "distance")), None)
    if metres is None:
        if keys[: len(_OF_2018)] == _OF_2018:
            return {"metres": _DISTANCE}
        return {"km": _DISTANCE} if names_files or keys[: len(_OF_2019)] == _OF_2019 else None
    if keys[metres - 2] not in (keys[_ELAPSED], "elapsedtime"):
        return None
    places = {"metres": metres, "moving": metres + _MOVING_AT}
    hr, effort = metres + _MEAN_HR_AT, metres + _EFFORT_AT
    if "averageheartrate" in keys:
        places["hr"] = keys.index("averageheartrate")
    elif hr < len(keys) and _HEART.search(keys[hr - 1]) and _HEART.search(keys[hr]):
        places |= {"hr": hr, "max_hr": hr - 1, "climb": metres + _CLIMB_AT}
        places |= {"power": metres + _POWER_AT} if metres + _POWER_AT < len(keys) else {}
    english = {"maxheartrate": "max_hr", "averagewatts": "power", "elevationgain": "climb"}
    places |= {english[key]: n for n, key in enumerate(keys) if key in english}
    if effort < len(keys) and keys[effort] in (
        *keys[_DISTANCE + 1 : _DISTANCE + 3],
        "relativeeffort",
    ):
        places["effort"] = effort
    return places


def _layout(names: tuple[str, ...], places: dict[str, int]) -> Layout:
    columns = {
        "start": Column((), "moment", required=True),
        "type": Column((), "text"),
        "elapsed": Column((), like=_SECONDS),
        "moving": Column((), like=_SECONDS),
        "metres": Column((), like=_METRES),
        "km": Column((), like=_METRES),
        "hr": Column((), like=WORKOUT_FIELDS["average_hr"]),
        "max_hr": Column((), like=WORKOUT_FIELDS["max_hr"]),
        "power": Column((), like=WORKOUT_FIELDS["average_power_w"]),
        "climb": Column((), like=WORKOUT_FIELDS["elevation_gain_m"]),
        "effort": Column((), like=WORKOUT_FIELDS["load"]),
    }
    places = {"start": _START, "type": _TYPE, "elapsed": _ELAPSED, **places}
    return Layout(
        {key: replace(columns[key], names=(names[n],), place=n) for key, n in places.items()}
    )


def _read(member: Member, context: Context) -> Iterator[Record]:
    if not (found := _found(member)):
        return
    header, layout = found
    table = layout.read(member, context, header)
    yield from table.notes
    for where, row in table.rows:
        distance_m = row.get("metres") or row.get("km")
        if row.get("km") and not amounts.is_in_metres(row["km"], row["elapsed"]):
            distance_m = scaled(row["km"], 1000, 1)
        yield Workout(
            utc_as_local(row["start"], context.zone),
            sport_named(_type(row)),
            duration_s=row.get("moving") or row["elapsed"],
            distance_m=distance_m or None,
            average_hr=row.get("hr"),
            load=row.get("effort"),
            max_hr=row.get("max_hr"),
            average_power_w=row.get("power"),
            elevation_gain_m=row.get("climb"),
            indoor=indoors(row["type"]),
            where=where,
        )
    yield Hint(f"Strava's times are UTC, and were counted in {context.zone}.")
    yield from map(Hint, other_sports(_type(row) for _, row in table.rows))


def _type(row: Mapping[str, Any]) -> str:
    return _WORD_START.sub(" ", row["type"] or "")


READER = Reader(
    "Strava export",
    Feed("strava", "activities_csv"),
    lambda member: _found(member) is not None,
    _read,
    repeated_in="activities",
)
