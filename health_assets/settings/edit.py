"""Writing thresholds.toml: the commented defaults, and changes that keep the user's comments."""

import re
from collections.abc import Mapping, MutableMapping, Set
from contextlib import suppress
from typing import Any

import tomlkit
from pydantic import BaseModel
from tomlkit.items import Table

from health_assets.base.files import read_text, write_atomically
from health_assets.base.home import Home
from health_assets.settings import upgrade, usual_week, withheld
from health_assets.settings.load import deep_merge, flatten, load_settings, validate, without_unset
from health_assets.settings.model import Settings
from health_assets.settings.ranges import out_of_range
from health_assets.store.database import locked, open_store
from sources.errors import InputError

_HEADER = f"""\
{upgrade.FIRST_LINES}
# Or change one with `hai config set KEY VALUE`; try it first with `hai replay --set KEY=VALUE`.

"""


def default_text(off: Set[str] = frozenset()) -> str:
    defaults = re.sub(r"(?m)^(?=[^\[#\n])", "# ", tomlkit.dumps(_table(Settings())))
    document = tomlkit.parse(_HEADER + defaults)
    _lay_over(document, withheld.as_table(off))
    return tomlkit.dumps(document)


def write_defaults(home: Home) -> None:
    """A file that is there already is kept beside it. What is not shared stays so."""
    path = home.settings_path
    with suppress(InputError):
        load_settings(home)  # which notes what is withheld
    if path.exists():
        write_atomically(path.with_name(f"{path.name}.bak"), path.read_bytes())
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, default_text(withheld.categories(home)).encode())


def change(home: Home, overlay: Mapping[str, object]) -> Settings:
    """Set the keys of `overlay`, unless the result would be invalid. None unsets a key."""
    with locked(home):
        checked(home, overlay)
        # A week that was typed into the file is dated by the file, which is about to change.
        with suppress(InputError):
            _note_week(home, load_settings(home), changes=False)
        write_atomically(home.settings_path, laid_over(home, overlay).encode())
        settings = load_settings(home)
        _note_week(home, settings, changes="week" in overlay)
        return settings


def _note_week(home: Home, settings: Settings, *, changes: bool) -> None:
    if changes or any(text for _, text in settings.week):
        with open_store(home) as store:
            usual_week.note(store, settings.week, is_new=changes)


def checked(home: Home, overlay: Mapping[str, object]) -> None:
    """Refuses a number that these changes put out of its range, and not one that already is."""
    found = _all_out_of_range(load_settings(home, overlay))
    with suppress(InputError):  # the changes may be what mends the file
        found -= _all_out_of_range(load_settings(home, {})) if found else set()
    if found:
        raise InputError("\n".join(sorted(found)))


def _all_out_of_range(settings: Settings) -> set[str]:
    return set(out_of_range(settings, flatten(settings.model_dump())).values())


def laid_over(home: Home, overlay: Mapping[str, object]) -> str:
    """The text of the settings file with these changes."""
    path = home.settings_path
    document = tomlkit.parse(upgrade.upgraded(read_text(path)) if path.exists() else _HEADER)
    stated = document.get("share", {}).get("categories", {})
    unstated = withheld.as_table(withheld.categories(home) - set(stated))
    _lay_over(document, deep_merge(unstated, overlay))
    validate(document.unwrap(), str(path))
    return tomlkit.dumps(document)


def _lay_over(table: MutableMapping[str, object], overlay: Mapping[str, object]) -> None:
    for key, value in overlay.items():
        if value is None:
            table.pop(key, None)
        elif isinstance(value, dict) and isinstance(held := table.get(key), MutableMapping):
            _lay_over(held, value)
        else:
            table[key] = without_unset(value) if isinstance(value, dict) else value


def _table(model: BaseModel) -> Table:
    table = tomlkit.table()
    fields = type(model).model_fields
    # TOML wants a table's own values before its sub-tables.
    for name, value in sorted(model, key=lambda pair: isinstance(pair[1], BaseModel | dict)):
        description = fields[name].description
        if value is None:
            table.add(tomlkit.comment(f"{name} is unset. {description or ''}".rstrip()))
            continue
        item = _item(value)
        table.add(name, item.comment(description) if description else item)
    return table


def _item(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return _table(value)
    if isinstance(value, dict):
        return tomlkit.item({key: _item(inner) for key, inner in value.items()})
    if isinstance(value, list | tuple):
        plain = (v.model_dump(exclude_none=True) if isinstance(v, BaseModel) else v for v in value)
        array = tomlkit.array()
        array.extend(plain)
        return array
    return tomlkit.item(value)
