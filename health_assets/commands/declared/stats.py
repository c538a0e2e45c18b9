from typing import Annotated, Any

import typer

from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.base.output import columns
from health_assets.commands import options
from health_assets.commands.registry import Reply, reads
from sources.errors import InputError


@reads("stats", piped="text")
def stats(
    home: Home,
    limit: Annotated[int, typer.Option(min=0, help="How many syncs and commands to list.")] = 7,
    user_id: options.UserId = DEFAULT_USER_ID,
) -> Reply:
    """Show your streak, how many days each baseline still needs, and recent syncs and commands.

    Example: hai stats --limit 3
    """
    from domains.wording import counted
    from health_assets.reports.stats import stats as gather

    if not home.exists():
        raise InputError("Nothing is stored yet. Start with `hai import FILE` or `hai init`.")
    found = gather(home, limit)

    def wait(days: int | None) -> str:
        if days is None:
            return "no source gives this yet"
        return f"needs {counted(days, 'more day')}" if days else "ready"

    sections: dict[str, list[tuple[str, ...]]] = {
        "Baselines": [(b["label"], wait(b["days_needed"])) for b in found["baselines"]],
        "Recent syncs": [(_at(s), s["source"], s["status"]) for s in found["recent_syncs"]],
        "Recent commands that wrote": [
            (_at(event), event["command"], event["status"]) for event in found["recent_events"]
        ],
    }
    blocks = [f"Streak: a plan on {counted(found['daily_streak_days'], 'day')} in a row."]
    blocks += (f"{title}\n{columns(rows, '  ')}" for title, rows in sections.items() if rows)
    return Reply(found | {"user_id": user_id}, "\n\n".join(blocks))


def _at(event: dict[str, Any]) -> str:
    return f"{str(event['completed_at'])[:16].replace('T', ' ')} UTC"
