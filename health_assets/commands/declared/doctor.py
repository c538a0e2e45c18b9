from pathlib import Path
from typing import Annotated

import typer

from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.commands.options import AsOf, UserId, day_or_today
from health_assets.commands.registry import Reply, reads
from sources.errors import Exit


@reads("doctor", piped="text")
def doctor(
    home: Home,
    thresholds_path: Annotated[Path | None, typer.Option(help="Another settings file.")] = None,
    skills_dest: Annotated[Path | None, typer.Option(help="Where the skills should be.")] = None,
    as_of: AsOf = None,
    user_id: UserId = DEFAULT_USER_ID,
) -> Reply:
    """Check the home, and name the command that mends each fault. Exits 1 if something is broken.

    Example: hai doctor
    """
    from health_assets.actions import skills
    from health_assets.actions.doctor import report

    settings_path = thresholds_path or home.settings_path
    dest = skills_dest or skills.default_dest()
    checks = report.examine(home, day_or_today(home, as_of), user_id, settings_path, dest)
    code = Exit.USER_INPUT if report.overall(checks) == "fail" else Exit.OK
    return Reply(report.as_json(checks), report.as_text(checks), code)
