from dataclasses import asdict
from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.commands.options import AsOf, day_or_today
from health_assets.commands.registry import Reply, command


@command("override", idempotent="yes-with-supersede", agent_safe=False)
def override(
    home: Home,
    rule: Annotated[str, typer.Argument(help="A rule's id or slug, as `hai explain` shows it.")],
    reason: Annotated[str, typer.Option(help="Why. Required: the next review asks about it.")] = "",
    as_of: AsOf = None,
) -> Reply:
    """Set aside, for one day, a rule and the others of its cause, and issue the plan again.

    Example: hai override hrv_recovery_alert --reason "The strap was loose"
    """
    from health_assets.actions import override as overrides

    done = overrides.override(home, rule, reason, day_or_today(home, as_of))
    return Reply(asdict(done), overrides.override_text(done))
