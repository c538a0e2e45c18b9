from pathlib import Path
from typing import Annotated

import typer

from health_assets.commands.registry import Reply, command


@command("setup-skills", mutation="writes-skills-dir", idempotent="yes", agent_safe=True)
def setup_skills(
    dest: Annotated[
        Path | None, typer.Option(help="The agent's skills folder. Default: ~/.claude/skills.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace edited skills too, keeping a copy of each.")
    ] = False,
) -> Reply:
    """Install or update the skills that teach an agent to use hai.

    A skill that you edited is left as it is.

    Example: hai setup-skills --dest .agents/skills
    """
    from health_assets.actions import skills

    done = skills.install(dest or skills.default_dest(), force)
    lines = [f"Skills in {done.dest}: {len(done.copied)} written, {len(done.unchanged)} current."]
    lines += (f"Kept your own {folder.name}; --force replaces it." for folder in done.kept)
    lines += (f"Your version is saved as {backup}." for backup in done.backups)
    return Reply(done.as_json(), "\n".join(lines))
