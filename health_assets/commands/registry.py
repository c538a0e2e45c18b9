"""A command is declared once. The CLI, the manifest, the docs and the MCP tools come from it."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, ParamSpec

from sources.errors import Exit

Mutation = Literal[
    "read-only",
    "writes-state",
    "writes-config",
    "writes-credentials",
    "writes-memory",
    "writes-skills-dir",
    "writes-sync-log",
    "writes-file",
    "interactive",
]
Idempotent = Literal["yes", "no", "yes-with-supersede", "yes-with-replace", "n/a"]
P = ParamSpec("P")


@dataclass(frozen=True)
class Reply:
    """`data` is printed as JSON for programs, `text` for people. None prints nothing.

    `content` is a file's bytes, which a pipe gets unchanged.
    """

    data: Any
    text: str | None
    exit: Exit = Exit.OK
    content: bytes | None = None


@dataclass(frozen=True)
class Command:
    name: str
    function: Callable[..., Reply]
    mutation: Mutation
    idempotent: Idempotent
    agent_safe: bool
    exits: tuple[Exit, ...]
    piped: Literal["json", "text"]
    users_alone: tuple[str, ...]

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").partition("Example:")[0].split())

    @property
    def example(self) -> str:
        return " ".join((self.function.__doc__ or "").partition("Example:")[2].split())


COMMANDS: dict[str, Command] = {}


def command(
    name: str,
    *,
    mutation: Mutation = "writes-state",
    idempotent: Idempotent,
    agent_safe: bool,
    refuses: bool = True,
    also_exits: Exit | None = None,
    piped: Literal["json", "text"] = "json",
    users_alone: tuple[str, ...] = (),
) -> Callable[[Callable[P, Reply]], Callable[P, Reply]]:
    """Declare `hai NAME`. `piped` is what it prints off a terminal, given no flag.

    Every command gets --json and --text. One with a `home` parameter gets the resolved `Home`,
    and --db-path, --base-dir and --user-id. The docstring is its help, and ends in an example.
    `users_alone` are the choices that its MCP tool does not offer. One that never `refuses`
    its input has no exit code for that.
    """
    exits = (Exit.OK, *[Exit.USER_INPUT] * refuses, *filter(None, [also_exits]))

    def declare(function: Callable[P, Reply]) -> Callable[P, Reply]:
        COMMANDS[name] = Command(
            name, function, mutation, idempotent, agent_safe, exits, piped, users_alone
        )
        return function

    return declare


# Declares a command that changes nothing, and that an agent may therefore run.
reads = partial(command, mutation="read-only", idempotent="n/a", agent_safe=True)


def load(first_word: str | None = None) -> dict[str, Command]:
    """The commands that begin with `first_word`; all of them if it begins none."""
    modules = [found.name for found in pkgutil.iter_modules([Path(__file__).with_name("declared")])]
    # A word's commands are in the module of its name, and in any named WORD_MORE.
    stem = (first_word or "").replace("-", "_")
    _import(name for name in modules if f"{name}_".startswith(f"{stem}_"))
    own = [name for name in COMMANDS if name.split()[0] == first_word]
    if not own:
        _import(modules)
    return {name: COMMANDS[name] for name in sorted(own or COMMANDS)}


def _import(modules: Iterable[str]) -> None:
    for module in modules:
        importlib.import_module(f"{__package__}.declared.{module}")
