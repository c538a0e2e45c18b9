from datetime import date
from typing import Annotated

import typer

from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.commands.options import Actor, UserId, date_option
from health_assets.commands.registry import Reply, command
from sources.errors import InputError
from sources.status import LASTING, USERS_ALONE, Spell, Status


@command("intake status", idempotent="no", agent_safe=True, users_alone=(*USERS_ALONE, "end"))
def status(
    home: Home,
    status: Annotated[Status, typer.Argument(help="What holds.")],
    first: Annotated[date | None, date_option("--from", help="Default: today.")] = None,
    last: Annotated[
        date | None, date_option("--to", help="The last day. Default: until you end it.")
    ] = None,
    sport: Annotated[
        str | None, typer.Option(help="What an injury rules out. Default: every hard session.")
    ] = None,
    end: Annotated[
        bool,
        typer.Option("--end", help="End this status alone, or cancel the next ahead."),
    ] = False,
    user_id: UserId = DEFAULT_USER_ID,
    actor: Actor = "hai_cli_direct",
) -> Reply:
    """Say that you are unwell, injured or travelling, now or on other days.

    Saying it again confirms it, or gives it a new last day.

    Example: hai intake status injured --sport run
    """
    from health_assets.ledger import status as ledger

    if end and last:
        raise InputError("With --end, give the first day without it as --from.", invariant="to")
    if end:
        stated = ledger.end(home, status, first, sport, actor)
    else:
        stated = ledger.record(home, status, first, last, sport, actor)
    data = {
        "submission_id": stated.entry.id,
        "user_id": user_id,
        **_as_json(stated.said),
        "ended": [_as_json(spell) for spell in stated.ended],
        "current": [_as_json(spell) for spell in stated.current],
    }
    lines = [ledger.confirmation(stated)]
    if others := [spell for spell in stated.current if spell != stated.said]:
        lines.append(f"On record: {'; '.join(map(ledger.in_words, others))}.")
    if len({(spell.status, spell.sport) for spell in stated.ended}) > 1:
        lines.append("To end just one, run `hai intake undo`, then name that status with --end.")
    elif stated.said.last is None and status in LASTING:
        named = f" --sport {stated.said.sport}" if stated.said.sport else ""
        lines.append(f"When it is over, say `hai intake status {status}{named} --end`.")
    return Reply(data, "\n".join(lines))


def _as_json(spell: Spell) -> dict[str, object]:
    return {
        "status": spell.status,
        "from": spell.first,
        "to": spell.last,
        "sport": spell.sport,
        "source": spell.source,
    }
