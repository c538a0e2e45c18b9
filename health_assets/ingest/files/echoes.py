"""What `hai export evidence` wrote, when it comes back to a home that holds its sources.

As a daily CSV it would outrank those sources for good, and no correction of theirs would land.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

from domains.wording import counted
from health_assets.base.home import Home
from health_assets.pipeline.refresh import fresh_store
from health_assets.store import tables
from sources.feeds import DAILY_CSV, TYPED
from sources.files.cells import Column
from sources.files.reader import Context, Member
from sources.files.table import Layout
from sources.records import Day, Hint, Record

EXPORT = Layout(
    {
        "date": Column(("date",), "day", required=True),
        "sources": Column(("field_sources",), "text", required=True),
    }
)


def without_echoes(
    home: Home, member: Member, context: Context, records: Iterable[Record], *, named: bool
) -> Iterator[Record]:
    """In a file that the person `named`, a value that differs from the home's is their edit."""
    if not home.exists():
        yield from records
        return
    with fresh_store(home) as store:
        evidence = {row["date"]: row for row in tables.read(store, "clean").to_dicts()}
        typed = {TYPED} if store.value("SELECT count(*) FROM entries") else set()
    held = {path.name.partition("-")[0] for path in home.forgotten_dir.glob("*")}
    held = (held | typed | {path.name for path in home.raw_dir.glob("*")}) - {DAILY_CSV}
    theirs, echoes, edits = _given_by(held, member, context), 0, 0
    for record in records:
        if isinstance(record, Day):
            values = dict(record.values)
            for name in values.keys() & theirs.get(record.date, ()):
                is_edit = values[name] != evidence.get(record.date, {}).get(name)
                if not (is_edit and named):
                    del values[name]
                    echoes, edits = echoes + 1, edits + is_edit
            record = replace(record, values=values)
        yield record
    if echoes:
        yield Hint(f"It is an export of ours. Its sources keep their {counted(echoes, 'value')}.")
    if edits:
        yield Hint(
            f"It differs from them in {counted(edits, 'value')}. If you edited those, name the "
            "file in `hai import`."
        )


def _given_by(sources: set[str], member: Member, context: Context) -> dict[date, set[str]]:
    found = {}
    for row in EXPORT.read(member, context).rows:
        with suppress(ValueError, TypeError, AttributeError, RecursionError):
            named = json.loads(row["sources"]).items()
            found[row["date"]] = {name for name, source in named if source in sources}
    return found
