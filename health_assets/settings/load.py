"""Reading thresholds.toml, with errors that name the key."""

import difflib
import logging
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from health_assets.base.files import read_text, write_atomically
from health_assets.base.home import Home
from health_assets.settings import upgrade, withheld
from health_assets.settings.model import Settings
from health_assets.settings.ranges import out_of_range
from sources.errors import InputError

Table = dict[str, object]
log = logging.getLogger(__name__)


def load_settings(home: Home, overlay: Mapping[str, object] | None = None) -> Settings:
    """The defaults, under what is withheld from sharing, under the user's file, under `overlay`.

    None in the overlay unsets a key. With an overlay, even an empty one, nothing is written.
    """
    path = home.settings_path
    table = read_table(path) if path.exists() else {}
    table = deep_merge(withheld.as_table(withheld.categories(home)), table)
    laid_over = without_unset(deep_merge(table, overlay or {}))
    settings = validate(laid_over, "the settings" if overlay else str(path))
    if overlay is None:
        withheld.note(home, settings.share)
        _upgrade_file(home)
        for problem in out_of_range(settings, flatten(table)).values():
            _warn_once(f"In {path}, {problem} It is used as it stands; `hai config set` mends it.")
    return settings


def _upgrade_file(home: Home) -> None:
    path = home.settings_path
    if (
        path == Home.at(home.root).settings_path
        and path.exists()
        and upgrade.is_old(read_text(path))
    ):
        from health_assets.store.database import locked

        # In a read-only home it is upgraded each time that it is read.
        with suppress(OSError), locked(home):
            write_atomically(path, upgrade.upgraded(read_text(path)).encode())


@cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)


def settings_or_defaults(home: Home) -> Settings:
    """For what must load whatever the file says, and leaves its faults for a run to report."""
    try:
        return load_settings(home)
    except InputError:
        return Settings()


def read_table(path: Path) -> Table:
    try:
        return tomllib.loads(upgrade.upgraded(read_text(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. Mend that line.") from None


def validate(table: Mapping[str, object], origin: str) -> Settings:
    try:
        return Settings.model_validate(_with_every_table(Settings, table))
    except ValidationError as error:
        problems = "\n".join(f"  {_explain(detail)}" for detail in error.errors())
        raise InputError(f"Cannot use {origin}:\n{problems}") from None


def _with_every_table(model: type[BaseModel], table: Mapping[str, object]) -> Table:
    """Pydantic would build a second validator for each table that is left to its default."""
    whole = dict(table)
    for name, field in model.model_fields.items():
        inner, given = field.default_factory, table.get(name, {})
        if isinstance(inner, type) and issubclass(inner, BaseModel) and isinstance(given, dict):
            whole[name] = _with_every_table(inner, given)
    return whole


def deep_merge(under: Mapping[str, object], over: Mapping[str, object]) -> Table:
    merged = dict(under)
    for key, value in over.items():
        if isinstance(value, dict) and isinstance(held := merged.get(key), dict):
            value = deep_merge(held, value)
        merged[key] = value
    return merged


def without_unset(table: Mapping[str, object]) -> Table:
    kept = ((key, value) for key, value in table.items() if value is not None)
    return {key: without_unset(value) if isinstance(value, dict) else value for key, value in kept}


def assignment(key: str, text: str) -> Table:
    """`a.b` and `1` as the table {a: {b: 1}}. What is not a TOML value is taken as text."""
    try:
        value: Any = tomllib.loads(f"value = {text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        value = text
    first, *rest = key.split(".")
    if not (first and all(rest)):
        raise InputError(f"{key!r} is no key. `hai config show` lists them.")
    for part in reversed(rest):
        value = {part: value}
    return {first: value}


def flatten(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value under its dotted key."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _explain(detail: ErrorDetails) -> str:
    key = ".".join(str(part) for part in detail["loc"])
    given = detail["input"]
    if detail["type"] == "extra_forbidden":
        if isinstance(given, dict) and given:
            key = next(flatten(given, f"{key}."))[0]
        return f"{key} is not a setting. The nearest is {_nearest(key)}."
    if detail["type"] == "missing":
        return f"{key} is missing."
    if detail["type"] == "value_error":
        return f"{key or 'settings'}: {detail['msg'].removeprefix('Value error, ')}"
    if detail["type"] == "model_type":
        return f"{key} is a table, not a value. One of its keys is {_nearest(key)}."
    return f"{key} {detail['msg'].removeprefix('Input ')}, not {given!r}."


def _nearest(key: str) -> str:
    known = [name for name, _ in flatten(Settings().model_dump())]
    same_ending = [name for name in known if name.endswith(f".{key.rpartition('.')[2]}")]
    return difflib.get_close_matches(key, same_ending or known, n=1, cutoff=0)[0]
