"""The operator's role: each agent-safe command, as a tool that calls it."""

import io
import json
import logging
import sys
from contextlib import redirect_stderr
from functools import partial
from logging.handlers import BufferingHandler

from pydantic import BaseModel

from health_assets.actions import skills
from health_assets.actions.agent import LessCautionError, as_agent
from health_assets.base.home import Home
from health_assets.base.output import to_json
from health_assets.commands import grammar, registry
from health_assets.commands.calling import call, explained
from health_assets.commands.registry import Command
from health_assets.mcp import server
from health_assets.mcp.arguments import Signature, signature_of
from sources.errors import InputError

_INSTRUCTIONS = (
    "The commands of `hai`, with the user's own access. A day runs: intake_readiness, daily, "
    "today, and later review_record. Settings, sharing, credentials, overrides, corrected "
    "readings and the end of an illness or injury are the user's alone, at a terminal, as "
    "is any entry that would make a plan less cautious. The prompts are skills: begin with "
    "hai-router."
)
_AS_TOOLS = (
    "Here a command is a tool, and a flag its argument: `hai intake log --as-of DAY` is "
    "intake_log with as_of. Each skill that is named is a prompt of this server.\n"
)
# The other tools only add: the journal keeps an entry that is corrected.
_DESTRUCTIVE = ("calendar remove", "demo", "memory archive", "state reproject")
_ASK_VENDORS = ("backfill", "daily", "pull")
# Refused even if a command of this class were marked agent-safe.
_USER_ONLY = ("writes-config", "writes-credentials", "writes-skills-dir", "interactive")


def serve(home: Home) -> None:
    server.serve(tools(home), _INSTRUCTIONS, prompts())


def prompts() -> list[server.Prompt]:
    """The packaged skills, for a client that has no folder to install them in."""
    found = []
    for name, content in skills.packaged().items():
        _, front_matter, text = content.decode().split("---\n", 2)
        description = front_matter.partition("description: ")[2].partition("\n")[0]
        found.append(server.Prompt(name, description, _AS_TOOLS + text))
    return found


def tools(home: Home) -> list[server.Tool]:
    commands = registry.load()
    root = grammar.parser(commands)
    return [
        server.Tool(
            name.replace(" ", "_").replace("-", "_"),
            command.description,
            signature.model,
            partial(_call, home, command, signature),
            read_only=command.mutation == "read-only",
            idempotent=command.mutation == "read-only" or command.idempotent == "yes",
            destructive=name in _DESTRUCTIVE,
            open_world=name in _ASK_VENDORS,
        )
        for name, command in commands.items()
        if command.agent_safe
        and command.mutation not in _USER_ONLY
        and (signature := signature_of(command, grammar.parameters(root, name)))
    ]


def _call(home: Home, command: Command, signature: Signature, given: BaseModel) -> server.Result:
    warnings, log = BufferingHandler(sys.maxsize), logging.getLogger("health_assets")
    warnings.setLevel(logging.WARNING)
    log.addHandler(warnings)
    try:
        # Progress is for a person, and clients may show or keep standard error.
        with redirect_stderr(io.StringIO()), as_agent(home):
            reply = call(command, signature.keywords(given, home))
    except LessCautionError as error:
        line = signature.command_line(command.name, given)
        raise InputError(f"{error} If it is right, the user runs: {line}") from None
    except OSError as error:
        raise explained(error) from None
    finally:
        notes = [record.getMessage() for record in warnings.buffer]
        log.removeHandler(warnings)
    data = json.loads(to_json(reply.text if reply.data is None else reply.data, indent=None))
    return server.Result(
        data if isinstance(data, dict) else {"result": data}, notes, bool(reply.exit)
    )
