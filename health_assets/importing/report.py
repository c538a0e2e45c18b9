"""What an import did, for programs and for people."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any

from health_assets.wording import counted
from sources.records import Rejection

_REJECTIONS_SHOWN = 10
_SKIPPED_NAMED = 5


@dataclass
class FileReport:
    """One file, or the files of one export. With an `error`, nothing of it was stored."""

    file: str
    format: str | None = None
    source: str | None = None
    dates: frozenset[date] = frozenset()
    workouts: int = 0
    sets: int = 0
    changed: bool = False
    rejections: list[Rejection] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    error: str | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "format": self.format,
            "source": self.source,
            "days": len(self.dates),
            "first": min(self.dates, default=None),
            "last": max(self.dates, default=None),
            "workouts": self.workouts,
            "sets": self.sets,
            "changed": self.changed,
            "rejections": [{"file": self.file, **asdict(item)} for item in self.rejections],
            "hints": self.hints,
            "error": self.error,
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
        return lines + [f"  {hint}" for hint in self.hints]

    def _amount(self) -> str:
        if not self.dates:
            return "but it holds no value that we can use."
        first, last = min(self.dates), max(self.dates)
        span = f"{first}" if first == last else f"{first} to {last}"
        counts = ((len(self.dates), "day"), (self.workouts, "workout"), (self.sets, "set"))
        amount = ", ".join(counted(number, noun) for number, noun in counts if number)
        return f"{amount}, {span}." + ("" if self.changed else " Nothing new.")


@dataclass
class ImportReport:
    """`skipped` names the files, in folders and archives, that are of no format we read."""

    files: list[FileReport] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    @property
    def days(self) -> int:
        return len(frozenset[date]().union(*(file.dates for file in self.files)))

    @property
    def changed(self) -> bool:
        return any(file.changed for file in self.files)

    @property
    def read_any(self) -> bool:
        return any(file.dates or file.changed for file in self.files)

    def as_json(self) -> dict[str, Any]:
        return {
            "days": self.days,
            "changed": self.changed,
            "rejected": sum(len(file.rejections) for file in self.files),
            "skipped": len(self.skipped),
            "files": [file.as_json() for file in self.files],
        }

    def as_text(self) -> str:
        lines = [line for file in self.files for line in file.lines()]
        if self.skipped:
            names = ", ".join(name.replace("\\", "/").rpartition("/")[2] for name in self.skipped)
            named = f": {names}" if len(self.skipped) <= _SKIPPED_NAMED else ""
            lines.append(f"Skipped {counted(len(self.skipped), 'file')} of other kinds{named}.")
        if self.read_any and not self.changed:
            lines.append("Nothing changed: all of this was imported before.")
        return "\n".join(lines)
