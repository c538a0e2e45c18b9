"""`hai state init`, `migrate` and `reproject`."""

from dataclasses import asdict
from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.commands.registry import Reply, command


@command("state init", idempotent="yes", agent_safe=True)
def init(home: Home) -> Reply:
    """Create the database. Any command that writes does so too.

    Example: hai state init
    """
    from health_assets.store import repair

    created = repair.migrate(home).applied
    said = f"Set up {home.db_path}." if created else f"{home.db_path} is set up already."
    return Reply({"db_path": home.db_path, "created": created}, said)


@command("state migrate", idempotent="yes", agent_safe=True)
def migrate(home: Home) -> Reply:
    """Bring the database up to this release's schema.

    Example: hai state migrate
    """
    from health_assets.store import repair

    done = repair.migrate(home)
    data = {
        "db_path": home.db_path,
        "schema_version_before": done.before,
        "schema_version_after": done.after,
        "applied": done.applied,
    }
    state = f"went from schema {done.before} to" if done.applied else "is up to date, at schema"
    return Reply(data, f"The database {state} {done.after}.")


@command("state reproject", idempotent="yes", agent_safe=True)
def reproject(
    home: Home,
    allow_empty: Annotated[
        bool, typer.Option("--allow-empty-reproject", help="Go on even if there is no journal.")
    ] = False,
    mend_journal: Annotated[
        bool,
        typer.Option(
            "--mend-journal",
            help="Put back entries that the journal lost, merge a sync tool's conflicted copy, "
            "and move damaged lines out.",
        ),
    ] = False,
    cascade_synthesis: Annotated[
        bool, typer.Option("--cascade-synthesis", help="Not needed: plans are in the journal.")
    ] = False,
) -> Reply:
    """Rebuild the database from the journal and the raw files. What is damaged goes to damaged/.

    Example: hai state reproject
    """
    from health_assets.ingest.files import drop_memory
    from health_assets.ledger import conflicts
    from health_assets.pipeline.refresh import refresh, spare_memory
    from health_assets.store.database import open_store

    spare_memory()
    from health_assets.store import repair

    merged = conflicts.merge(home) if mend_journal else conflicts.Merged()
    rebuilt = repair.reproject(home, allow_empty=allow_empty, mend_journal=mend_journal)
    rebuilt.entries_put_back += merged.entries
    rebuilt.set_aside += merged.set_aside
    with open_store(home) as store:
        drop_memory.restate(home, rebuilt.sources_to_fetch, drop_memory.READ, drop_memory.OWED)
        refresh(store)
        counts = repair.counts(store)
    lines = [
        f"Rebuilt {home.db_path}. Entries: {counts['entries']}. Issued plans: {counts['plans']}. "
        f"Raw files: {counts['raw_files']}.",
        *(f"Set aside: {path}" for path in rebuilt.set_aside),
        *(f"Import or pull {source} again." for source in dict.fromkeys(rebuilt.sources_to_fetch)),
    ]
    if rebuilt.entries_put_back:
        lines.append(f"Entries put back in the journal: {rebuilt.entries_put_back}.")
    data = {"base_dir": home.journal_dir, "db_path": home.db_path, "reprojected": counts}
    return Reply(data | asdict(rebuilt), "\n".join(lines))
