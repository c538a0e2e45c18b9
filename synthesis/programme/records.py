"""Choices and begun weeks as the journal keeps them."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cache
from itertools import pairwise

from pydantic import TypeAdapter

from synthesis.programme.model import CHOSEN, DAY, Choices, Week


@cache
def _adapters() -> tuple[TypeAdapter[Choices], TypeAdapter[Week]]:
    """Built on first use, so that a home with no programme pays nothing."""
    return TypeAdapter(Choices), TypeAdapter(Week)


def text_of(record: Choices | Week) -> str:
    if isinstance(record, Choices):
        return _adapters()[0].dump_json(record, exclude_defaults=True).decode()
    return _adapters()[1].dump_json(record, exclude_defaults=True).decode()


def programmes(entries: Iterable[tuple[str, str]]) -> list[tuple[Choices, dict[date, Week]]]:
    """From each entry's kind and JSON, oldest first. A later entry replaces an earlier one.

    A programme ends when the next one starts, so only the last can be under way.
    """
    chosen: dict[str, Choices] = {}
    begun: dict[str, dict[date, Week]] = {}
    for kind, text in entries:
        if kind == CHOSEN:
            choices = _adapters()[0].validate_json(text)
            chosen[choices.id] = choices
        else:
            week = _adapters()[1].validate_json(text)
            begun.setdefault(week.programme, {})[week.start] = week
    found = list(chosen.values())
    ended = (
        replace(old, until=min(old.until or date.max, new.start - DAY))
        for old, new in pairwise(found)
    )
    return [(choices, begun.get(choices.id, {})) for choices in (*ended, *found[-1:])]
