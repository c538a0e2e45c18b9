"""What agents may rely on, read from the commands themselves."""

import inspect
from typing import Any

import typer

from health_assets import __version__
from health_assets.cli import app, registry
from health_assets.cli.registry import Command

SCHEMA_VERSION = "agent_cli_contract.v1"
_EXAMPLE = "Example:"


def manifest() -> dict[str, Any]:
    commands = registry.load()
    root = typer.main.get_command(app.build(commands))
    return {
        "schema_version": SCHEMA_VERSION,
        "hai_version": __version__,
        "generated_by": __name__,
        "commands": [_entry(declared, root) for declared in commands.values()],
    }


def _entry(declared: Command, root: Any) -> dict[str, Any]:
    parsed = root
    for word in declared.name.split():
        parsed = parsed.commands[word]
    description, _, example = (inspect.getdoc(declared.function) or "").partition(_EXAMPLE)
    return {
        "command": f"hai {declared.name}",
        "description": " ".join(description.split()),
        "example": " ".join(example.split()),
        "mutation": declared.mutation,
        "idempotent": declared.idempotent,
        "json_output": "default" if declared.piped == "json" else "opt-in",
        "exit_codes": [code.name for code in declared.exits],
        "agent_safe": declared.agent_safe,
        "flags": [_flag(parameter) for parameter in parsed.params],
    }


def _flag(parameter: Any) -> dict[str, Any]:
    positional = parameter.param_type_name == "argument"
    name, *aliases = sorted(parameter.opts, key=len, reverse=True)
    switch = getattr(parameter, "is_flag", False)
    choices, kind = parameter.type_descriptor.choices, parameter.type_descriptor.annotation
    default = parameter.default
    return {
        "name": name,
        "aliases": [*aliases, *parameter.secondary_opts],
        "positional": positional,
        "required": parameter.required,
        "type": kind.__name__ if kind in (int, float, bool) else "str",
        "action": "store_true" if switch else "append" if parameter.multiple else "store",
        "nargs": "*" if parameter.nargs == -1 else None,
        "choices": list(choices) if choices else None,
        "default": default if isinstance(default, str | int | float) else None,
        "help": parameter.help or "",
    }
