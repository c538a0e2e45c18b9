"""An export whose files are read as one, since a night or a day is spread over several."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from sources.errors import InputError
from sources.files.reader import Context, Member, ReadFile
from sources.files.table import Table
from sources.mappings import Item
from sources.records import Record, Rejection

ReadAll = Callable[[Sequence[Member], Context], Iterable[Record]]


def as_one(read: ReadAll) -> Callable[[Sequence[Member]], list[tuple[Member, ReadFile]]]:
    """A `GroupReader`'s `each`. The largest file stands for the export."""

    def each(members: Sequence[Member]) -> list[tuple[Member, ReadFile]]:
        largest = max(members, key=lambda member: (member.size, member.file_name))
        whole = replace(largest, size=sum(member.size for member in members), parts=members)
        return [(whole, lambda _, context: read(members, context))]

    return each


def each_file(
    members: Sequence[Member], context: Context, read: Callable[[Member], Iterable[Record]]
) -> Iterator[Record]:
    """A file that cannot be read costs only itself, and is reported, unless none can be."""
    faults = []
    for member in members:
        try:
            yield from list(read(member))
        except InputError as error:
            faults.append(error)
            yield Rejection(member.file_name, "file", "", f"was not read. {error.message}")
        context.progress(member.size)
    if len(faults) == len(members):
        raise faults[0]


def located(table: Table, member: Member) -> tuple[list[Item], list[Record]]:
    """A table's rows and notes, each with the name of its file."""
    name = member.file_name
    return [Item(row.data, f"{name}, {row.where}") for row in table.rows], [
        replace(note, where=f"{name}, {note.where}") if isinstance(note, Rejection) else note
        for note in table.notes
    ]
