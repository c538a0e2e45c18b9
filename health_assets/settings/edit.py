"""Writing thresholds.toml: the commented defaults, and changes that keep the user's comments."""

from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel
from tomlkit.items import Table

from health_assets.files import read_text, write_atomically
from health_assets.home import Home
from health_assets.settings.load import load_settings, validate
from health_assets.settings.model import Settings
from health_assets.store.database import locked

_HEADER = """\
# Settings for health-assets. A key that you delete takes its default.
# Change one with `hai config set KEY VALUE`; try it first with `hai replay --set KEY=VALUE`.

"""


def default_text() -> str:
    return _HEADER + tomlkit.dumps(_table(Settings()))


def write_defaults(path: Path) -> None:
    """A file that is there already is kept beside it."""
    if path.exists():
        write_atomically(path.with_name(f"{path.name}.bak"), path.read_bytes())
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, default_text().encode())


def change(home: Home, overlay: Mapping[str, Any]) -> Settings:
    """Set the keys of `overlay`, unless the result would be invalid. None unsets a key."""
    path = home.settings_path
    with locked(home):
        load_settings(home, overlay)
        document = tomlkit.parse(read_text(path) if path.exists() else _HEADER)
        _lay_over(document, overlay)
        settings = validate(document.unwrap(), str(path))
        write_atomically(path, tomlkit.dumps(document).encode())
    return settings


def _lay_over(table: MutableMapping[str, Any], overlay: Mapping[str, Any]) -> None:
    for key, value in overlay.items():
        if value is None:
            table.pop(key, None)
        elif isinstance(value, dict) and isinstance(table.get(key), MutableMapping):
            _lay_over(table[key], value)
        else:
            table[key] = _set_only(value)


def _set_only(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _set_only(inner) for key, inner in value.items() if inner is not None}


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
