from typing import Annotated, Literal

import typer

from health_assets.base.home import Home
from health_assets.base.output import columns
from health_assets.commands.registry import Reply, command, reads


@reads("share list")
def list_(home: Home) -> Reply:
    """Show which categories a companion assistant may learn about.

    Example: hai share list
    """
    from health_assets.settings.load import load_settings
    from health_assets.settings.sharing import CATEGORIES

    policy = load_settings(home).share
    shared = policy.shared()
    states = {name: "on" if name in shared else "off" for name in CATEGORIES}
    states |= dict.fromkeys(shared.intersection(policy.raw), "on, with readings")
    categories = [
        {"category": name, "shared": name in shared, "raw": name in policy.raw, "about": about}
        for name, about in CATEGORIES.items()
    ]
    table = columns((name, states[name], about) for name, about in CATEGORIES.items())
    return Reply(
        {"categories": categories, "inbox": policy.inbox or None, "caveat": policy.caveat},
        f"{table}\n\nInbox: {policy.inbox or 'none'}. Notes, tags and memory are never shared.",
    )


@command("share set", mutation="writes-config", idempotent="yes", agent_safe=False)
def set_(
    home: Home,
    category: Annotated[str, typer.Argument(help="A category, as `hai share list` names them.")],
    state: Annotated[
        Literal["on", "off"], typer.Argument(help="Off also clears it from the inbox.")
    ],
) -> Reply:
    """Switch a category on or off, from a companion's next question on.

    Example: hai share set sleep off
    """
    from health_assets.settings.sharing import CATEGORIES
    from health_assets.sharing.switches import set_sharing

    warning = set_sharing(home, category, state == "on")
    data = {"category": category, "shared": state == "on", "warning": warning}
    return Reply(data, f"{category} is {state}. {CATEGORIES[category]}.")


@reads("share preview")
def preview(home: Home) -> Reply:
    """Show exactly what each of a companion's tools would answer now.

    Example: hai share preview
    """
    from health_assets.sharing.companion import preview
    from health_assets.sharing.summaries import prose

    answers = preview(home)
    text = "\n\n".join("\n".join([f"{name}:", *prose(answer)]) for name, answer in answers.items())
    return Reply({name: answer.model_dump(mode="json") for name, answer in answers.items()}, text)


@reads("share log")
def log(
    home: Home,
    limit: Annotated[int, typer.Option("--limit", min=1, help="How many, newest first.")] = 20,
) -> Reply:
    """Show what was served to a companion, and when.

    Example: hai share log --limit 5
    """
    from health_assets.sharing import served

    entries = served.recent(home, limit)
    rows = [(e["at"], e["via"], e["request"], served.contents(e)) for e in entries]
    return Reply({"served": entries}, columns(rows) or "Nothing has been served to a companion.")
