from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.commands.registry import Reply, command


@command("restore", idempotent="no", agent_safe=False)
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
    from health_assets.pipeline.refresh import spare_memory

    spare_memory()
    from health_assets.actions.backup import restoring

    done = restoring.restore(home, file, force=force)
    lines = [
        f"Restored the backup of {done.created_at[:10]} to {done.home} "
        f"(journal entries: {done.entries}).",
        *([f"What was there is kept in {done.old_home}."] if done.old_home else []),
        f"A companion may learn of: {', '.join(done.shared) or 'nothing'}. See `hai share list`.",
        *([f"On in the backup, and left off: {', '.join(done.kept_off)}."] * bool(done.kept_off)),
        "A backup holds no credentials: `hai auth status` shows which are set up here.",
    ]
    return Reply(asdict(done), "\n".join(lines))
