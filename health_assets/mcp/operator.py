"""The operator's role: each agent-safe command of the manifest, as a tool.

A call becomes a command line for the real CLI, so both check, log and answer alike.
"""

import io
import json
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from health_assets.cli import main, registry
from health_assets.cli.manifest import manifest
from health_assets.home import Home
from health_assets.ledger.agent import OVER_MCP
from health_assets.mcp import server
from health_assets.mcp.arguments import Signature, signature_of
from sources.errors import InputError

_INSTRUCTIONS = (
    "The commands of `hai`, with the user's own access. A day runs: intake_readiness, daily, "
    "today, and later review_record. Settings, sharing, credentials, overrides and corrected "
    "readings are the user's alone, at a terminal."
)
# Refused even if a command of this class were marked agent-safe.
_USER_ONLY = ("writes-config", "writes-credentials", "writes-skills-dir", "interactive")


def serve(home: Home) -> None:
    server.serve(tools(home), _INSTRUCTIONS)


def tools(home: Home) -> list[server.Tool]:
    commands, found = registry.load(), []
    for entry in manifest()["commands"]:
        if not entry["agent_safe"] or entry["mutation"] in _USER_ONLY:
            continue
        name = entry["command"].removeprefix("hai ")
        if signature := signature_of(commands[name]):
            read_only = entry["mutation"] == "read-only"
            found.append(
                server.Tool(
                    name.replace(" ", "_").replace("-", "_"),
                    entry["description"],
                    signature.model,
                    partial(_call, home, name, signature),
                    read_only=read_only,
                    idempotent=read_only or entry["idempotent"] == "yes",
                )
            )
    return found


def _call(home: Home, name: str, signature: Signature, given: BaseModel) -> server.Result:
    out, err = io.StringIO(), io.StringIO()
    fixed = [f"--db-path={home.db_path}", f"--base-dir={home.journal_dir}"] * signature.takes_home
    token = OVER_MCP.set(True)
    try:
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(out), redirect_stderr(err):
            words = signature.words(given, Path(folder))
            code = main.run([*name.split(), "--json", *fixed, *words])
    finally:
        OVER_MCP.reset(token)
    # A JSON argument's file is named after it, so a message about the file names the argument.
    said = err.getvalue().replace(str(Path(folder) / "_")[:-1], "").strip()
    if code and not out.getvalue():
        raise InputError(_cause(said))
    try:
        data = json.loads(out.getvalue())
    except ValueError:
        data = out.getvalue()
    notes = [line.removeprefix("hai: ") for line in said.splitlines() if line.startswith("hai: ")]
    return server.Result(data if isinstance(data, dict) else {"result": data}, notes, bool(code))


def _cause(said: str) -> str:
    """The last message, without the progress or usage lines before it."""
    text = "\n" + said
    start = max(text.rfind(f"\n{mark}") for mark in ("hai: ", "Error: "))
    return text[start:].partition(": ")[2] if start >= 0 else said or "The command failed."
