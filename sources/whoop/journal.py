"""The answers in WHOOP's journal. Its notes are never read."""

from collections.abc import Iterator
from datetime import timedelta

from sources.feeds import Feed
from sources.files.cells import Column
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.mappings import as_wall_time
from sources.records import Habit, Hint, Record
from sources.whoop.headers import HEADERS

_JOURNAL = Layout(
    {
        "cycle_start": Column(HEADERS["cycle_start"], "moment"),
        "question": Column(("Question text", "Fragetext"), "text", required=True),
        "yes": Column(("Answered yes", "Beantwortet mit Ja"), "boolean", required=True),
    },
    one_of=HEADERS["cycle_start"],
)
_A_NIGHT = timedelta(hours=8)


def _read_journal(member: Member, context: Context) -> Iterator[Record]:
    """WHOOP asks on waking, and files the answers under the cycle that began with that night."""
    table = _JOURNAL.read(member, context)
    yield from table.notes
    for row in table.rows:
        began = as_wall_time(row["cycle_start"])
        if began is None or not 1 < began.year < 9999:
            yield Hint("Answers that belong to no cycle have no date, and were left out.")
        elif row["question"] and row["yes"] is not None:
            day = (began + _A_NIGHT).date() - timedelta(1)
            yield Habit(day, row["question"], float(row["yes"]), where=row.where)


READER = Reader("WHOOP journal", Feed("whoop", "journal_csv"), _JOURNAL.matches, _read_journal)
