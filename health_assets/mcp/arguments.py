"""A command's parameters as a tool's typed arguments, and those back as a command line."""

import json
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model
from typer.main import get_command

from health_assets.cli import app
from health_assets.cli.registry import Command
from sources.errors import InputError

# The only paths that a caller may give: these are read, and never written.
_READ_PATHS = {"import": "paths", "replay": "config", "eval run": "cases"}
# A tool always answers in JSON.
_FORM_SWITCHES = ("json", "text", "markdown", "operator")
_STRICT = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, defer_build=True)

Form = Literal["value", "switch", "yes_no", "document", "path"]


@dataclass(frozen=True)
class Argument:
    """`flag` is None for a positional one. `off_flag` is a switch's opposite, if it has one."""

    name: str
    form: Form
    flag: str | None
    off_flag: str | None = None

    def words(self, value: Any, folder: Path) -> list[str]:
        if self.form == "switch":
            flag = self.flag if value else self.off_flag
            return [flag] if flag else []
        if self.form == "document":
            path = folder / self.name
            path.write_text(json.dumps(value), encoding="utf-8")
            value = path
        elif self.form == "yes_no":
            value = "yes" if value else "no"
        texts = [str(item) for item in (value if isinstance(value, list) else [value])]
        if self.form == "path" and not all(map(_is_stored, texts)):
            raise InputError(f"{self.name}: give the path of a file or folder that exists.")
        # Joined to its flag, a value that begins with a dash is still a value.
        return [f"{self.flag}={text}" if self.flag else text for text in texts]


@dataclass(frozen=True)
class Signature:
    model: type[BaseModel]
    arguments: list[Argument]
    takes_home: bool

    def words(self, given: BaseModel, folder: Path) -> list[str]:
        """Documents are saved in `folder`."""
        values = given.model_dump(by_alias=True, exclude_unset=True)
        options: list[str] = []
        positional: list[str] = []
        for argument in self.arguments:
            if (value := values.get(argument.name)) is not None:
                (options if argument.flag else positional).extend(argument.words(value, folder))
        return [*options, "--", *positional] if positional else options


def signature_of(command: Command) -> Signature | None:
    """None if the command needs something that no tool may give."""
    kinds = get_type_hints(command.function)
    takes_home = "home" in kinds
    arguments: list[Argument] = []
    fields: dict[str, Any] = {}
    for number, option in enumerate(o for o in _options(command) if o.name in kinds):
        kind = _without_none(kinds[option.name])
        argument = _argument(command, option, kind)
        if argument is None and option.required:
            return None
        if argument:
            arguments.append(argument)
            # Under an alias, since `from` is a keyword and `json` a method of the model.
            fields[f"field_{number}"] = _field(argument, option, kind)
    if takes_home and all(argument.name != "user_id" for argument in arguments):
        fields["user_id"] = (str | None, Field(None, description="Selects nothing"))
    model = create_model(command.name, __config__=_STRICT, **fields)
    return Signature(model, arguments, takes_home)


def _options(command: Command) -> list[Any]:
    found: Any = get_command(app.build({command.name: command}))
    for word in command.name.split():
        found = found.commands[word]
    return list(found.params)


def _argument(command: Command, option: Any, kind: Any) -> Argument | None:
    flag = next((word for word in option.opts if word.startswith("--")), None)
    name = (flag or option.name).lstrip("-").replace("-", "_")
    picks_form = name == "format" or (kind is bool and name in _FORM_SWITCHES)
    if picks_form or option.hidden or name.endswith(("_stdin", "_env")):
        return None
    if name.endswith("_json"):
        return Argument(name, "document", flag)
    if Path in (kind, *get_args(kind)):
        return Argument(name, "path", flag) if _READ_PATHS.get(command.name) == name else None
    if kind is bool:
        return Argument(name, "switch", flag, next(iter(option.secondary_opts), None))
    return Argument(name, "yes_no" if set(get_args(kind)) == {"yes", "no"} else "value", flag)


def _field(argument: Argument, option: Any, kind: Any) -> tuple[Any, Any]:
    description = option.help
    if argument.form == "document":
        kind = dict[str, Any] | list[Any]
        description = f"The JSON value itself, in place of the file. {description or ''}".strip()
    elif argument.form == "yes_no":
        kind = bool
    elif get_origin(kind) is list:
        kind = list[_plain(get_args(kind)[0])]  # type: ignore[misc]
    else:
        kind = _plain(kind)
    if kind in (int, float):
        kind = Annotated[kind, Field(ge=option.min, le=option.max)]
    named = {"alias": argument.name, "title": argument.name, "description": description}
    if option.required:
        return kind, Field(**named)
    default = option.default if isinstance(option.default, str | int | float) else None
    return kind | None, Field(default, **named)


def _plain(kind: Any) -> Any:
    """What the command line parses from text in a way of its own is given as text."""
    return kind if kind in (bool, int, float, date) or get_origin(kind) is Literal else str


def _without_none(kind: Any) -> Any:
    if get_origin(kind) in (Union, UnionType):
        return next(part for part in get_args(kind) if part is not NoneType)
    return kind


def _is_stored(text: str) -> bool:
    """Not `-`, a device or a pipe, any of which could be standard input."""
    try:
        return text != "-" and (Path(text).is_file() or Path(text).is_dir())
    except OSError:
        return False
