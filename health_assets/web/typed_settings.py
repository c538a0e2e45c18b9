"""Settings typed into a form. A field is named by its setting's dotted key."""

from collections.abc import Collection, Iterable
from typing import Any

from domains.lines import FOLLOWS
from health_assets.settings.edit import checked
from health_assets.settings.load import Table, deep_merge, load_settings
from health_assets.settings.model import Settings
from health_assets.settings.ranges import range_of
from health_assets.web.visit import Visit
from sources.errors import InputError


def overlay_of(visit: Visit, keys: Iterable[str], texts: Collection[str] = ()) -> Table:
    """The fields that were sent and are valid; the others get an error. An empty one is unset.

    The values of `texts` are taken as typed, and the rest as numbers in a file are.
    """
    held = load_settings(visit.home)  # a fault in the file is no field's fault
    overlay: Table = {}
    for key in filter(visit.has, keys):
        value: object = visit.text(key) or None
        if value and key not in texts:
            if (number := visit.number(key, range_of(key, held))) is None:
                continue
            value = int(number) if number.is_integer() and abs(number) < 2**53 else number
        if value is None and key not in FOLLOWS and Settings().at(key) is not None:
            visit.errors[key] = "Give a value."
            continue
        try:
            checked(visit.home, merged := deep_merge(overlay, _nested(key, value)))
        except InputError as error:
            problem = error.message.splitlines()[-1].strip()
            own = problem.replace(f"{key} ", "This ", 1).removeprefix(f"{key}: ")
            visit.errors[key] = "Give a value." if value is None else own
        else:
            overlay = merged
    return overlay


def _nested(key: str, value: Any) -> Table:
    first, _, rest = key.partition(".")
    return {first: _nested(rest, value) if rest else value}
