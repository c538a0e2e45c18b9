"""A command's parameters as a tool's typed arguments, and those back as its keywords."""

import os
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

from health_assets.base.home import Home
from health_assets.commands.documents import Document
from health_assets.commands.registry import Command
from sources.errors import InputError

# The only paths that a caller may give: these are read, and never written.
_READ_PATHS = {"import": "paths", "replay": "config", "eval run": "cases"}
# A tool always answers in JSON.
_FORM_SWITCHES = ("json", "text", "markdown", "operator")
_WHO = ("ingest_actor", "user_id")
_STRICT = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, defer_build=True)

Form = Literal["value", "yes_no", "document", "path"]


@dataclass(frozen=True)
class Argument:
    """`name` is the tool's, `parameter` the function's, and `flag` the command line's."""

    name: str
    parameter: str
    form: Form
    flag: str | None

    def words(self, value: object) -> list[str]:
        """As they are typed on the command line."""
        if self.form == "document":
            value = "FILE.json"
        if isinstance(value, bool) and self.flag:
            return [self.flag] * value
        values = map(str, value if isinstance(value, list) else [value])
        return [word for each in values for word in (self.flag, each) if word is not None]

    def value(self, given: Any) -> Any:
        if self.form == "document":
            return Document(self.name, lambda: given)
        if self.form == "yes_no":
            return "yes" if given else "no"
        if given == []:
            raise InputError(f"{self.name}: give at least one.")
        if self.form == "path":
            return list(map(self._path, given)) if isinstance(given, list) else self._path(given)
        return given

    def _path(self, text: str) -> Path:
        """Not `-`, a device or a pipe, any of which could be standard input."""
        if str(Path(text)) == "-" or not (os.path.isfile(text) or os.path.isdir(text)):  # noqa: PTH112, PTH113 (never raise)
            raise InputError(f"{self.name}: give the path of a file or folder that exists.")
        return Path(text)


@dataclass(frozen=True)
class Signature:
    model: type[BaseModel]
    arguments: dict[str, Argument]
    takes_home: bool

    def keywords(self, given: BaseModel, home: Home) -> dict[str, object]:
        """What the command's function is called with."""
        keywords: dict[str, object] = {"home": home} if self.takes_home else {}
        for field in given.model_fields_set & self.arguments.keys():
            argument = self.arguments[field]
            value, required = getattr(given, field), self.model.model_fields[field].is_required()
            if required or (value is not None and (value != [] or argument.form == "document")):
                keywords[argument.parameter] = argument.value(value)
        return keywords

    def command_line(self, name: str, given: BaseModel) -> str:
        """The same call, for the user to run."""
        words = ["hai", *name.split()]
        for field, argument in self.arguments.items():
            value = getattr(given, field)
            if field in given.model_fields_set and value is not None and argument.name not in _WHO:
                words += argument.words(argument.value(value))
        return shlex.join(words)


def signature_of(command: Command, options: Iterable[Any]) -> Signature | None:
    """None if the command needs something that no tool may give."""
    kinds = get_type_hints(command.function)
    arguments: dict[str, Argument] = {}
    fields: dict[str, Any] = {}
    for number, option in enumerate(o for o in options if o.name in kinds):
        kind = _without_none(kinds[option.name])
        if get_origin(kind) is Literal:
            kind = Literal[tuple(c for c in get_args(kind) if c not in command.users_alone)]
        argument = _argument(command, option, kind)
        if argument is None and option.required:
            return None
        if argument:
            # Under an alias, since `from` is a keyword and `json` a method of the model.
            arguments[f"field_{number}"] = argument
            fields[f"field_{number}"] = _field(argument, option, kind)
    if "home" in kinds and "user_id" not in kinds:
        fields["user_id"] = (str | None, None)
    model = create_model(command.name, __config__=_STRICT, **fields)
    return Signature(model, arguments, "home" in kinds)


def _argument(command: Command, option: Any, kind: Any) -> Argument | None:
    flag = next((word for word in option.opts if word.startswith("--")), None)
    name = (flag or option.name).lstrip("-").replace("-", "_")
    picks_form = name == "format" or (kind is bool and name in _FORM_SWITCHES)
    withheld = option.hidden or name in command.users_alone
    if picks_form or withheld or name.endswith(("_stdin", "_env")):
        return None
    if kind is Document:
        return Argument(name, option.name, "document", flag)
    if Path in (kind, *get_args(kind)):
        readable = _READ_PATHS.get(command.name) == name
        return Argument(name, option.name, "path", flag) if readable else None
    answers = set(get_args(kind)) == {"yes", "no"}
    return Argument(name, option.name, "yes_no" if answers else "value", flag)


def _field(argument: Argument, option: Any, kind: Any) -> tuple[Any, Any]:
    if argument.name in _WHO:  # accepted, and without effect here
        return _plain(kind) | None, Field(None, alias=argument.name)
    description = option.help
    if argument.form == "document":
        kind = dict[str, object] | list[object]
        description = f"As JSON, not a file. {description or ''}".strip()
    elif argument.form == "yes_no":
        kind = bool
    elif get_origin(kind) is list:
        kind = list[_plain(get_args(kind)[0])]  # type: ignore[misc]
    else:
        kind = _plain(kind)
    if kind in (int, float):
        kind = Annotated[kind, Field(ge=option.min, le=option.max)]
    named = {"alias": argument.name, "description": description}
    if option.required:
        return kind, Field(**named)
    default = option.default if isinstance(option.default, str | int | float) else None
    return kind | None, Field(default, **named)


def _plain(kind: Any) -> Any:
    """A path is given as text."""
    return kind if kind in (bool, int, float, date) or get_origin(kind) is Literal else str


def _without_none(kind: Any) -> Any:
    if get_origin(kind) in (Union, UnionType):
        return next(part for part in get_args(kind) if part is not NoneType)
    return kind
