"""Settings typed into a form. A field is named by its setting's dotted key."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from health_assets.settings.load import Table, assignment, deep_merge, load_settings
from health_assets.web.visit import Visit
from sources.errors import InputError

# A phone's number pad may offer only a comma. "2,500" is not taken for 2.5.
_DECIMAL_COMMA = re.compile(r"^(\d+),(\d\d?)$")


def overlay_of(visit: Visit, keys: Iterable[str], texts: Collection[str] = ()) -> Table:
    """The fields that were sent and are valid; the others get an error. An empty one is unset.

    The values of `texts` are taken as typed, and the rest as `hai config set` takes them.
    """
    load_settings(visit.home)  # a fault in the file is no field's fault
    overlay: Table = {}
    for key in filter(visit.has, keys):
        text = visit.text(key)
        if text and key not in texts:
            one = assignment(key, _DECIMAL_COMMA.sub(r"\1.\2", text))
        else:
            one = _nested(key, text or None)
        try:
            load_settings(visit.home, merged := deep_merge(overlay, one))
        except InputError as error:
            problem = error.message.splitlines()[-1].strip()
            own = problem.replace(f"{key} ", "This ", 1).removeprefix(f"{key}: ")
            visit.errors[key] = own if text else "Give a value."
        else:
            overlay = merged
    return overlay


def _nested(key: str, value: Any) -> Table:
    first, _, rest = key.partition(".")
    return {first: _nested(rest, value) if rest else value}
