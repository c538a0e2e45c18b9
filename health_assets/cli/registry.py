"""A command is declared once. The CLI, the manifest, the docs and the MCP tools come from it."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, ParamSpec

from health_assets.cli import commands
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


COMMANDS: dict[str, Command] = {}


def command(
    name: str,
    *,
    mutation: Mutation,
    idempotent: Idempotent,
    agent_safe: bool,
    exits: tuple[Exit, ...] = (Exit.OK, Exit.USER_INPUT),
    piped: Literal["json", "text"] = "json",
) -> Callable[[Callable[P, Reply]], Callable[P, Reply]]:
    """Declare `hai NAME`. `piped` is what it prints off a terminal, given no flag.

    Every command gets --json and --text. One with a `home` parameter gets the resolved `Home`,
    and --db-path, --base-dir and --user-id. The docstring is its help, and ends in an example.
    """

    def declare(function: Callable[P, Reply]) -> Callable[P, Reply]:
        COMMANDS[name] = Command(name, function, mutation, idempotent, agent_safe, exits, piped)
        return function

    return declare


def load(first_word: str | None = None) -> dict[str, Command]:
    """The commands that begin with `first_word`; all of them if it begins none."""
    modules = {
        found.name.rstrip("_").replace("_", "-"): f"{commands.__name__}.{found.name}"
        for found in pkgutil.iter_modules(commands.__path__)
    }
    words = [first_word] if first_word in modules else list(modules)
    for word in words:
        importlib.import_module(modules[word])
    return {name: COMMANDS[name] for name in sorted(COMMANDS) if name.split()[0] in words}
