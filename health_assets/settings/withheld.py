"""`withheld.json`: the categories that are shared by default, but that the person switched off.

It outlives the settings file, so that losing that file, or a key of it, shares nothing again.
"""

import json
from collections.abc import Set
from contextlib import suppress

from health_assets.base.files import write_atomically
from health_assets.base.home import Home
from health_assets.settings.sharing import ShareSettings, Switches

FILE = "withheld.json"
_ON_BY_DEFAULT = {name for name, field in Switches.model_fields.items() if field.default}


def categories(home: Home) -> set[str]:
    if home.settings_path != Home.at(home.root).settings_path:
        return set()
    try:
        return _ON_BY_DEFAULT & set(json.loads((home.root / FILE).read_bytes()))
    except FileNotFoundError:
        # Nothing says what an emptied file had switched off.
        emptied = home.settings_path.is_file() and not home.settings_path.read_bytes().strip()
        return _ON_BY_DEFAULT if emptied and home.exists() else set()
    except (OSError, ValueError, TypeError):
        return _ON_BY_DEFAULT


def as_table(names: Set[str]) -> dict[str, object]:
    return {"share": {"categories": dict.fromkeys(sorted(names), False)}} if names else {}


def note(home: Home, policy: ShareSettings) -> None:
    """Only a switch that the settings file turns on leaves the list."""
    off, path = _ON_BY_DEFAULT - policy.shared(), home.root / FILE
    own = home.settings_path == Home.at(home.root).settings_path
    content = json.dumps(sorted(off)).encode()
    with suppress(OSError):  # a read-only home
        if own and (path.read_bytes() != content if path.exists() else off):
            write_atomically(path, content)
