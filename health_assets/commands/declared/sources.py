from dataclasses import asdict
from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.base.output import columns
from health_assets.commands.calling import afterwards
from health_assets.commands.registry import Reply, command, reads
from sources.errors import Exit
from sources.feeds import SOURCE_LABELS


@reads("sources")
def sources(home: Home) -> Reply:
    """Show each source's span, fields and freshness, in the order of the merge.

    Example: hai sources
    """
    from textwrap import fill, indent

    from health_assets.reports.sources import list_sources

    held = list_sources(home)
    headings = columns(
        (item.source, f"{item.first} to {item.last}", f"{item.days:,} d", _age(item.age_days))
        for item in held
    )
    text = "\n".join(
        f"{heading}\n{indent(fill(', '.join(item.fields), 94), '  ')}"
        for heading, item in zip(headings.splitlines(), held, strict=True)
    )
    empty = "No source yet. Start with `hai import FILE`, or `hai auth intervals-icu`."
    return Reply({"sources": [asdict(item) for item in held]}, text or empty)


@command("sources forget", idempotent="yes", agent_safe=False, also_exits=Exit.NOT_FOUND)
def forget(
    home: Home,
    name: Annotated[str, typer.Argument(help="A source, as `hai sources` lists them.")],
    undo: Annotated[
        bool, typer.Option("--undo", help="Bring back what was last forgotten of this source.")
    ] = False,
) -> Reply:
    """Undo a wrong import: set aside one source's records. The journal stays as it is.

    Example: hai sources forget strong
    """
    from health_assets.base.credentials import configured
    from health_assets.ingest import forgetting as held
    from health_assets.pipeline.refresh import fresh_store

    source = held.source_named(name)
    aside = (held.bring_back if undo else held.forget)(home, source)
    with afterwards(), fresh_store(home):
        pass
    if undo:
        said = f"The records of {SOURCE_LABELS[source]} are back."
        return Reply({"source": source, "moved_from": aside}, said)
    caveat = held.NOT_FORGOTTEN.get(source)
    if source in (account.source for account in configured(home)):
        caveat = f"Its account is pulled again until you run `hai auth remove --source {source}`."
    text = (
        f"Set the records of {SOURCE_LABELS[source]} aside in {aside}. Until you delete that, "
        f"`hai sources forget {source} --undo` brings them back."
    )
    data = {"source": source, "moved_to": aside, "caveat": caveat}
    return Reply(data, f"{text}\n{caveat}" if caveat else text)


@command("sources undo", idempotent="no", agent_safe=False, also_exits=Exit.NOT_FOUND)
def undo(home: Home) -> Reply:
    """Bring back what an import last removed because a newer copy of a file lacked it.

    Run it again to go back one import further.

    Example: hai sources undo
    """
    from health_assets.ingest.removals import undo_last

    restored = undo_last(home)
    return Reply({"restored": restored}, f"Brought back, to stay: {'; '.join(restored)}.")


def _age(days: int) -> str:
    return {0: "up to today", 1: "up to yesterday"}.get(days, f"newest is {days:,} days old")
