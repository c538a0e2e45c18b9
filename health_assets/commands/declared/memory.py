from typing import Annotated

import typer

from health_assets.base import clock
from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.base.output import columns
from health_assets.commands.options import Actor, UserId
from health_assets.commands.registry import Reply, command, reads
from health_assets.ledger import memory
from health_assets.ledger.memory import Category
from health_assets.ledger.submitter import Submitter
from health_assets.store.database import open_store


@command("memory set", mutation="writes-memory", idempotent="no", agent_safe=True)
def set_(
    home: Home,
    category: Annotated[Category, typer.Option(help="What kind of thing it is.")],
    value: Annotated[str, typer.Option(help="What to remember.")],
    key: Annotated[str | None, typer.Option(help="A short handle for it.")] = None,
    domain: Annotated[str | None, typer.Option(help="The domain that it bears on.")] = None,
    memory_id: Annotated[str | None, typer.Option(help="Makes a repeat change nothing.")] = None,
    source: Annotated[str, typer.Option(help="Where it came from.")] = "user_manual",
    user_id: UserId = DEFAULT_USER_ID,
    actor: Actor = "hai_cli_direct",
) -> Reply:
    """Remember a goal, a preference, a constraint or some context. No rule reads it.

    Example: hai memory set --category goal --value "A half marathon in May"
    """
    by = Submitter(home, clock.today(home), actor)
    labels = {"key": key, "domain": domain, "source": source}
    entry, inserted = memory.remember(by, category, value, memory_id, **labels)
    data = memory.as_json(entry, user_id) | {"inserted": inserted}
    return Reply(data, f"Remembered as {data['memory_id']}.")


@reads("memory list")
def list_(
    home: Home,
    category: Annotated[Category | None, typer.Option(help="Only this kind.")] = None,
    archived: Annotated[bool, typer.Option("--include-archived", help="Those too.")] = False,
    user_id: UserId = DEFAULT_USER_ID,
) -> Reply:
    """List what is remembered.

    Example: hai memory list --category goal
    """
    with open_store(home) as store:
        entries = [
            entry
            for entry in store.entries(memory.KIND)
            if category in (None, entry.data["category"])
            and (archived or not entry.data["archived_at"])
        ]
    data = {"user_id": user_id, "category": category, "include_archived": archived}
    rows = [
        (d["memory_id"], "archived" if d["archived_at"] else d["category"], d["value"])
        for d in (entry.data for entry in entries)
    ]
    text = columns(rows) or "Nothing is remembered. Add something with `hai memory set`."
    return Reply(data | memory.listing(entries, user_id), text)


@command("memory archive", mutation="writes-memory", idempotent="yes", agent_safe=True)
def archive(
    home: Home, memory_id: Annotated[str, typer.Option(help="As `hai memory list` shows it.")]
) -> Reply:
    """Retire something that no longer holds. It stays in the history.

    Example: hai memory archive --memory-id ID
    """
    entry, changed = memory.archive(home, memory_id)
    data = {"memory_id": memory_id, "archived": changed, "archived_at": entry.data["archived_at"]}
    return Reply(data, f"{memory_id} is archived.")
