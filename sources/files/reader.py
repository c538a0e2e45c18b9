"""What a reader of export files is given, and what it declares."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import IO, Literal, Self
from zoneinfo import ZoneInfo

from sources.errors import InputError
from sources.feeds import Feed
from sources.fields import FIELDS, Field
from sources.records import Record
from sources.units import Units

DateOrder = Literal["dmy", "mdy"]

HEAD_BYTES = 64 * 1024


@dataclass(frozen=True, eq=False)
class Member:
    """A file on disk, or one in an archive (`path` is then None).

    `name` is for reports, as `export.zip/folder/file.csv`. It may hold an e-mail address, so it is
    never stored. `head` is the first `HEAD_BYTES`, and `open()` starts again at the first byte.
    One that stands for a whole export has its files as `parts`.
    """

    name: str
    size: int
    head: bytes = field(repr=False)
    open: Callable[[], IO[bytes]] = field(repr=False)
    path: Path | None = None
    parts: Sequence["Member"] = field(default=(), repr=False)

    @classmethod
    def of(cls, path: Path) -> Self:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
        return cls(str(path), path.stat().st_size, head, lambda: path.open("rb"), path)

    @property
    def file_name(self) -> str:
        return self.name.replace("\\", "/").rpartition("/")[2]

    def content(self, max_bytes: int) -> bytes:
        """The whole file, for a format that is not streamed."""
        if self.size > max_bytes:
            raise InputError(
                f"It is over {max_bytes >> 20} MB, the limit for this format. Is it the right file?"
            )
        with self.open() as file:
            return file.read(max_bytes)


@dataclass(frozen=True)
class Context:
    """What a file does not say. A long read calls `progress` with each further count of bytes."""

    zone: ZoneInfo
    today: date
    fields: Mapping[str, Field] = field(default_factory=lambda: FIELDS)
    units: Units | None = None
    date_order: DateOrder | None = None
    ask_units: Callable[[str], Units] | None = None
    progress: Callable[[int], None] = lambda _: None

    def units_of(self, what: str) -> Units:
        """The units of `what` ("its weights"), as given or as answered. Never a guess."""
        if self.units:
            return self.units
        if self.ask_units:
            return self.ask_units(what)
        raise InputError(
            f"The file names no unit for {what}. "
            "Give --units metric (kg, km) or --units imperial (lb, miles).",
            invariant="units_known",
        )


# Called with a file's name, the bytes read of it, and its size.
Progress = Callable[[str, int, int], None]
# Called with a file's name and what lacks a unit.
AskUnits = Callable[[str, str], Units]
ReadFile = Callable[[Member, Context], Iterable[Record]]


@dataclass(frozen=True)
class Reader:
    """A format whose files stand alone.

    `detect` gives a true value for a file of this format. It looks at `head` only, and never
    raises. `read` yields a `Rejection` for a bad record, and raises `InputError` for a file that it
    cannot read, of which nothing is then stored. The report puts the file's name before that
    message. The folder `repeated_in`, beside such a file, holds the same records again, and is
    passed over.
    """

    label: str
    feed: Feed
    detect: Callable[[Member], object]
    read: ReadFile
    repeated_in: str | None = None


@dataclass(frozen=True)
class GroupReader:
    """A format whose files need each other: `each` gets all that it detected in one archive, or
    among the loose files of one import, and gives each with its `read`, in the order to read in."""

    label: str
    feed: Feed
    detect: Callable[[Member], object]
    each: Callable[[Sequence[Member]], Iterable[tuple[Member, ReadFile]]]
