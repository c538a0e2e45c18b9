"""Settings typed into a form. A field is named by its setting's dotted key."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import reduce
from itertools import starmap

from domains.lines import FOLLOWS
from domains.thresholds import Edges
from health_assets.settings.edit import checked
from health_assets.settings.load import Table, deep_merge, load_settings
from health_assets.settings.model import Settings
from health_assets.settings.ranges import range_of
from health_assets.web.visit import Visit
from sources.errors import InputError
from sources.units import Unit, shown_for


def unit_of(key: str, settings: Settings) -> Unit:
    """What a form shows and takes in place of seconds or kilograms. Other units have no name."""
    stored = {"duration_s": "s", "volume_kg": "kg"}.get(range_of(key, settings).name, "")
    return shown_for(stored, settings.profile.units)


def as_typed(value: float, key: str, settings: Settings) -> str:
    """A setting's value as a form shows it, and reads it back."""
    unit = unit_of(key, settings)
    figure = round(unit.of(value), 1) if unit.name else value
    return f"{figure:.10g} {unit.name}".rstrip()


def overlay_of(
    visit: Visit,
    keys: Iterable[str],
    texts: Collection[str] = (),
    in_force: Mapping[str, object] | None = None,
) -> Table:
    """The fields that were sent and are valid; the others get an error. An empty one is unset.

    The values of `texts` are taken as typed, and the rest as numbers. Given the lines `in_force`,
    a band's edge pushes along the neighbours that it passes.
    """
    held = load_settings(visit.home)  # a fault in the file is no field's fault
    overlay: Table = {}
    for key in filter(visit.has, keys):
        given: dict[str, object] = {key: visit.text(key) or None}
        if given[key] and key not in texts:
            if (number := _number(visit, key, held)) is None:
                continue
            given[key] = number
            given |= _pushed(key, number, held, in_force) if in_force else {}
        if given[key] is None and key not in FOLLOWS and Settings().at(key) is not None:
            visit.errors[key] = "Give a value."
            continue
        merged = reduce(deep_merge, starmap(_nested, given.items()), overlay)
        try:
            checked(visit.home, merged)
        except InputError as error:
            problem = error.message.splitlines()[-1].strip()
            own = problem.replace(f"{key} ", "This ", 1).removeprefix(f"{key}: ")
            visit.errors[key] = "Give a value." if given[key] is None else own
        else:
            overlay = merged
    return overlay


def _number(visit: Visit, key: str, settings: Settings) -> float | None:
    """In the stored unit. A bare number is in the unit that the form shows."""
    limits, unit = range_of(key, settings), unit_of(key, settings)
    if (number := visit.number(key, limits)) is None:
        return None
    if unit.name and not re.search(r"[^\W\d]|:", visit.text(key)):
        number = round(number * unit.size, 3)
    if problem := limits.problem(number):
        low, high = (unit.text(bound or 0) for bound in (limits.low, limits.high))
        problem = f"must be between {low} and {high}" if unit.name else problem
        visit.errors[key] = f"This {problem}, not {as_typed(number, key, settings)}."
        return None
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _pushed(
    key: str, value: float, settings: Settings, in_force: Mapping[str, object]
) -> dict[str, float]:
    """A neighbour whose personal line is out of the way already is fixed where that stands."""
    table, _, name = key.rpartition(".")
    edges: object = settings
    for part in table.split("."):
        edges = getattr(edges, part, None)
    order = dict(edges.ascending()) if isinstance(edges, Edges) else {}
    pushed, bound = {}, min
    for other, edge in order.items() if name in order else ():
        if other == name:
            bound = max
        elif bound(edge, value) != edge:
            line = in_force.get(f"{table}.{other}")
            pushed[f"{table}.{other}"] = bound(line, value) if isinstance(line, float) else value
    return pushed


def _nested(key: str, value: object) -> Table:
    first, _, rest = key.partition(".")
    return {first: _nested(rest, value) if rest else value}
