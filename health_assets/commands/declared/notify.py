import sys
from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.commands.registry import Reply, command
from sources.errors import Exit

_URL = "An Apprise address. Leave it out to type or pipe it, which keeps it from your history."


@command("notify add", mutation="writes-credentials", idempotent="yes", agent_safe=False)
def add(home: Home, url: Annotated[str | None, typer.Argument(help=_URL)] = None) -> Reply:
    """Save in the keyring where the morning's message goes: ntfy, Signal, Telegram, e-mail...

    Example: hai notify add
    """
    from health_assets.actions import notify
    from health_assets.ingest.live.asking import ask

    if url is None and sys.stdin.isatty():
        url = ask(f"Address, as {notify.EXAMPLES}", "", hidden=True)
    service = notify.add(home, sys.stdin.readline() if url is None else url)
    said = f"Saved the {service} address in the keyring. `hai notify test` tries it."
    said += " While set, HAI_NOTIFY_URL wins over it." * bool(notify.ADDRESS.from_environment())
    return Reply({"stored": True, "service": service, "message": said}, said)


@command(
    "notify test",
    mutation="read-only",
    idempotent="n/a",
    agent_safe=False,
    also_exits=Exit.TRANSIENT,
)
def test(home: Home) -> Reply:
    """Send a message that says nothing about you, to see that it arrives.

    Example: hai notify test
    """
    from health_assets.actions import notify

    return Reply({"sent": True}, notify.test(home))


@command("notify remove", mutation="writes-credentials", idempotent="yes", agent_safe=False)
def remove(home: Home) -> Reply:
    """Delete the saved address, so that no more messages are sent.

    Example: hai notify remove
    """
    from health_assets.actions.notify import ADDRESS
    from health_assets.base import credentials

    removed = credentials.forget(home, ADDRESS, "login")
    still_set = [ADDRESS.variables[key] for key in ADDRESS.from_environment()]
    said = "Removed the address." if removed else "No address was saved."
    said += " Messages go on while HAI_NOTIFY_URL is set." * bool(still_set)
    return Reply({"removed": removed, "env_still_set": still_set}, said)
