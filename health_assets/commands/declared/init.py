import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from health_assets import __version__
from health_assets.base.home import Home
from health_assets.commands import options
from health_assets.commands.registry import Reply, command


@command("init", mutation="interactive", idempotent="yes", agent_safe=False)
def init(
    home: Home,
    timezone: Annotated[
        str | None, typer.Option(help="As Europe/Oslo. Default: follow this machine.")
    ] = None,
    thresholds_path: Annotated[Path | None, typer.Option(help="Another settings file.")] = None,
    skills_dest: Annotated[Path | None, typer.Option(help="Where the skills go.")] = None,
    skip_skills: Annotated[bool, typer.Option("--skip-skills", help="Install none.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the settings and edited skills.")
    ] = False,
    with_auth: Annotated[
        bool, typer.Option("--with-auth", help="On a terminal, offer each live source.")
    ] = False,
    with_first_pull: Annotated[
        bool, typer.Option("--with-first-pull", help="Then fetch your history.")
    ] = False,
    history_days: options.HistoryDays = None,
    no_input: Annotated[bool, typer.Option("--no-input", help="Ask nothing.")] = False,
) -> Reply:
    """Set up a home. On a terminal, go on to your watch, the schedule and the message.

    It writes the settings, the database and the agent's skills, and is safe to run again.

    Example: hai init --skip-skills
    """
    from health_assets.actions import first_run

    if thresholds_path:
        home = replace(home, settings_path=thresholds_path.expanduser())
    steps = {"config": first_run.settings(home, timezone, force=force)}
    steps["state_db"] = first_run.database(home)
    steps["skills"] = first_run.SKIPPED if skip_skills else first_run.skills(skills_dest, force)
    can_ask = sys.stdin.isatty() and not no_input
    if with_auth:
        steps["interactive_auth"] = first_run.sign_in(home, can_ask=can_ask)
    if can_ask and sys.stdout.isatty():
        from health_assets.actions.guide import arrange

        steps |= arrange(home)
    steps |= first_run.accounts(home)
    if with_first_pull:
        steps["first_pull"] = first_run.first_pull(home, history_days)
    lines = [step.message for step in steps.values() if step.message]
    lines.append(first_run.next_step(home))
    data = {"version": __version__, "steps": {name: step.as_json() for name, step in steps.items()}}
    return Reply(data, "\n".join(lines))
