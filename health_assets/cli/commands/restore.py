from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from health_assets.cli.registry import Reply, command
from health_assets.home import Home


@command("restore", mutation="writes-state", idempotent="no", agent_safe=False)
def restore(
    home: Home,
    file: Annotated[Path, typer.Argument(help="An archive that `hai backup` wrote.")],
    force: Annotated[
        bool, typer.Option("--force", help="Replace a home in use, and keep it in replaced/.")
    ] = False,
) -> Reply:
    """Verify a backup, and make it your home.

    Example: hai restore health.zip
    """
    from health_assets.backup import restoring

    done = restoring.restore(home, file, force=force)
    lines = [
        f"Restored the backup of {done.created_at[:10]} to {done.home} "
        f"(journal entries: {done.entries}).",
        *([f"What was there is kept in {done.old_home}."] if done.old_home else []),
        "A backup holds no credentials: `hai auth status` shows which are set up here.",
    ]
    return Reply(asdict(done), "\n".join(lines))
