"""What an import did, for programs and for people."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path

from domains.wording import counted
from sources.feeds import DAILY_CSV, Feed
from sources.records import Columns, Rejection

_REJECTIONS_SHOWN = 10
_SKIPPED_NAMED = 5
_COLUMNS_NAMED = 12
_REMOVED_NAMED = 10


@dataclass
class FileReport:
    """One file, or the files of one export. With an `error`, nothing of it was stored."""

    file: str
    format: str | None = None
    source: str | None = None
    dates: frozenset[date] = frozenset()
    workouts: int = 0
    sets: int = 0
    sessions: int = 0
    other_events: int = 0
    changed: bool = False
    rejections: list[Rejection] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    error: str | None = None
    columns: Columns = field(default_factory=Columns)

    def as_json(self) -> dict[str, object]:
        return {
            "file": self.file,
            "format": self.format,
            "source": self.source,
            "days": len(self.dates),
            "first": min(self.dates, default=None),
            "last": max(self.dates, default=None),
            "workouts": self.workouts,
            "sets": self.sets,
            "sessions": self.sessions,
            "other_events": self.other_events,
            "changed": self.changed,
            "rejections": [{"file": self.file, **asdict(item)} for item in self.rejections],
            "hints": self.hints,
            "removed": self.removed,
            "error": self.error,
            "columns_read": list(self.columns.read),
            "columns_not_read": list(self.columns.unread),
        }

    def lines(self) -> list[str]:
        if self.error:
            return [f"{self.file}: not imported. {self.error}"]
        lines = [f"{self.file}: {self.format}, {self._amount()}"]
        if self.rejections:
            lines.append(f"  Left out {counted(len(self.rejections), 'value')}:")
        for item in self.rejections[:_REJECTIONS_SHOWN]:
            value = " ".join(item.value.split())[:80]
            lines.append(f'    {item.where}: {item.field} "{value}" {item.reason}')
        if rest := self.rejections[_REJECTIONS_SHOWN:]:
            fields = ", ".join(name for name, _ in Counter(r.field for r in rest).most_common(3))
            lines.append(f"    and {len(rest):,} more ({fields}); --json lists them all")
        read = self.columns.read if self.source == DAILY_CSV else ()
        for label, names in (("Columns read", read), ("Not read", self.columns.unread)):
            lines += [f"  {label}: {_some(names)}."] if names else []
        return lines + [f"  {hint}" for hint in (*self.removal(), *self.hints)]

    def removal(self) -> list[str]:
        if not self.removed:
            return []
        more = len(self.removed) - _REMOVED_NAMED
        named = "; ".join(self.removed[:_REMOVED_NAMED]) + f"; and {more} more" * (more > 0)
        return [
            f"Removed what the newer copy no longer has: {named}. "
            "`hai sources undo` brings that back."
        ]

    def _amount(self) -> str:
        if not self.dates:
            return "nothing to add." if self.changed else "but it holds no value that we can use."
        first, last = min(self.dates), max(self.dates)
        span = f"{first}" if first == last else f"{first} to {last}"
        nothing_new = "" if self.changed else " Nothing new."
        counts = ((len(self.dates), "day"), (self.workouts, "workout"), (self.sets, "set"))
        if self.sessions:
            return f"{counted(self.sessions, 'planned session')}, {span}.{nothing_new}"
        amount = ", ".join(counted(number, noun) for number, noun in counts if number)
        return f"{amount}, {span}.{nothing_new}"


@dataclass
class ImportReport:
    """`skipped` names the files, in folders and archives, that are of no format we read.

    By the path on disk: the `feeds` that it fed, whether any of it was `usable`, and the first
    rejection of a file that was `refused` whole.
    """

    files: list[FileReport] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    feeds: dict[Path, set[Feed]] = field(default_factory=lambda: defaultdict(set))
    usable: set[Path] = field(default_factory=set)
    refused: dict[Path, Rejection] = field(default_factory=dict)

    @property
    def days(self) -> int:
        return len(frozenset[date]().union(*(file.dates for file in self.files)))

    @property
    def changed(self) -> bool:
        return any(file.changed for file in self.files)

    @property
    def read_any(self) -> bool:
        return any(file.dates or file.changed for file in self.files)

    def as_json(self) -> dict[str, object]:
        return {
            "days": self.days,
            "changed": self.changed,
            "rejected": sum(len(file.rejections) for file in self.files),
            "skipped": len(self.skipped),
            "files": [file.as_json() for file in self.files],
        }

    def left_out(self) -> list[str]:
        """For a command that imports on its way: a line for each file that rejects or removes."""
        removals = [f"{Path(f.file).name}: {line}" for f in self.files for line in f.removal()]
        return removals + [
            f"{Path(file.file).name}: left out {counted(len(file.rejections), 'value')} "
            f'({one.where}: {one.field} "{" ".join(one.value.split())[:40]}" {one.reason}).'
            for file in self.files
            if file.dates
            for one in file.rejections[:1]
        ]

    def as_text(self) -> str:
        lines = [line for file in self.files for line in file.lines()]
        if self.skipped:
            names = ", ".join(name.replace("\\", "/").rpartition("/")[2] for name in self.skipped)
            named = f": {names}" if len(self.skipped) <= _SKIPPED_NAMED else ""
            lines.append(f"Skipped {counted(len(self.skipped), 'file')} of other kinds{named}.")
        if self.read_any and not self.changed:
            lines.append("Nothing changed: all of this was imported before.")
        return "\n".join(lines)


def _some(columns: Sequence[str]) -> str:
    """The last are named too: a column that a person adds to a vendor's file goes there."""
    names, half = [" ".join(name.split())[:60] for name in columns], _COLUMNS_NAMED // 2
    if len(names) <= _COLUMNS_NAMED:
        return ", ".join(names)
    shown = ", ".join([*names[:half], "...", *names[-half:]])
    return f"{shown} ({len(names):,} in all; --json lists them)"
