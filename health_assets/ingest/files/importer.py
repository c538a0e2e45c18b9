"""One import: each file is read whole before any of it is stored, and so is each archive."""

import errno
import stat
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import polars as pl

from domains.wording import counted
from health_assets.base.home import Home
from health_assets.ingest import editions, removals
from health_assets.ingest.files import calendars, echoes, pieces
from health_assets.ingest.files.batches import Read, common_name, condensed, reported
from health_assets.ingest.reference_db import database, evidence, history
from health_assets.ingest.report import FileReport, ImportReport
from health_assets.ledger.agent import callers
from health_assets.ledger.exercises import catalogue_of
from health_assets.store import raw
from health_assets.store.database import open_store
from sources import readers
from sources.errors import InputError
from sources.feeds import AGENT_PREFIX, Feed
from sources.files import workbooks
from sources.files.archives import ArchiveError, Unpacker, gunzipped, is_zip
from sources.files.reader import AskUnits, Context, GroupReader, Member, Progress, Reader, ReadFile
from sources.frames import Batch, collect
from sources.records import Rejection

_LIFTS_NAMED = 8
# These are faults of the home's disk, for which the file must not be blamed.
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_FILLS_GAPS = (
    "An agent's import counts only where the user's own sources have nothing. "
    "For it to count in full, the user runs `hai import`."
)


@dataclass
class _Found:
    """What an archive, or the loose files, have given so far. None of it is stored yet."""

    read: list[Read] = field(default_factory=list)
    groups: dict[GroupReader, list[Member]] = field(default_factory=lambda: defaultdict(list))
    database_parts: list[Member] = field(default_factory=list)
    histories: list[history.History] = field(default_factory=list)
    planned: list[calendars.Calendar] = field(default_factory=list)
    repeats: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Origin:
    """The file on disk that holds a member. `named` is by the person, and so not by a folder."""

    path: Path
    saved_ns: int
    named: bool


@dataclass
class Importer:
    home: Home
    context: Context
    ask_units: AskUnits | None = None
    progress: Progress | None = None
    dropped: bool = False
    _origins: dict[str, _Origin] = field(default_factory=dict)
    _editions: dict[Feed, editions.Editions] = field(default_factory=dict)
    _began: str = field(default_factory=lambda: f"{time.time_ns():020}")
    _report: ImportReport = field(default_factory=ImportReport)
    _loose: _Found = field(default_factory=_Found)
    _recognised: int = 0

    def add_folder(self, folder: Path, files: Iterable[Path]) -> None:
        before = (self._recognised, len(self._report.files))
        for path in files:
            self.add_file(path, named=False)
        if before == (self._recognised, len(self._report.files)):
            self.fail(str(folder), f"It holds no file that we read. {readers.formats_read()}")

    def add_file(self, path: Path, *, named: bool) -> None:
        """A `named` file of another kind is an error. Any other is only counted."""
        try:
            if not stat.S_ISREG((status := path.stat()).st_mode):
                if named:
                    self.fail(str(path), "It is not a regular file. Save it as one first.")
                return
            member = gunzipped(Member.of(path))
            self._origins[member.name] = _Origin(
                path, status.st_mtime_ns, named and not self.dropped
            )
            if is_zip(member):
                self._add_archive(member, named=named)
            elif not self._take(member, self._loose, named=named):
                self._pass_over(member, named=named)
        except (OSError, ArchiveError) as error:
            if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
                raise
            self.fail(str(path), error)

    def fail(self, name: str, cause: str | Exception) -> None:
        self._report.files.append(FileReport(name, error=_explained(cause)))

    def finish(self) -> ImportReport:
        self._read_groups(self._loose)
        self._store(self._loose)
        return self._report

    def _add_archive(self, archive: Member, *, named: bool) -> None:
        found, before, skipped = _Found(), self._recognised, []
        with ExitStack() as resources:
            for member in Unpacker(resources).members(archive):
                self._origins[member.name] = self._origins[archive.name]
                # The sheets of a named workbook are as good as named.
                if not self._take(
                    member, found, named=named and workbooks.is_named_as_one(archive)
                ):
                    skipped.append(member.name)
            self._read_groups(found)
            if self._recognised == before:
                self._pass_over(archive, named=named)
                return
            self._report.skipped += skipped
            self._store(found)

    def _pass_over(self, member: Member, *, named: bool) -> None:
        if named:
            self.fail(member.name, readers.why_unknown(member, self.context.fields))
        else:
            self._report.skipped.append(member.name)

    def _take(self, member: Member, found: _Found, *, named: bool) -> bool:
        if not named and member.name.startswith(found.repeats):
            return False
        if database.is_part(member):
            self._recognised += 1
            found.database_parts.append(member)
            return True
        if calendars.detect(member):
            self._recognised += 1
            try:
                saved_ns = self._origins[member.name].saved_ns
                found.planned.append(calendars.read(member, self.context, saved_ns))
                self._report.usable.add(self._origins[member.name].path)
            except (InputError, OSError) as error:
                self.fail(member.name, error)
            return True
        reader = readers.reader_of(member, self.context.fields, named=named)
        if reader is None:
            return False
        self._recognised += 1
        if isinstance(reader, GroupReader):
            found.groups[reader].append(member)
            return True
        found.read.append(read := self._read(reader, member, reader.read))
        if reader.repeated_in and read.batch:
            found.repeats += (f"{member.name.removesuffix(member.file_name)}{reader.repeated_in}/",)
        return True

    def _read_groups(self, found: _Found) -> None:
        for reader, members in found.groups.items():
            reads = [self._read(reader, member, read) for member, read in reader.each(members)]
            found.read += condensed(reads, max_listed=1)
        for member, log in database.with_logs(found.database_parts):
            try:
                found.histories.append(
                    history.read(member, log, self.context, self._own(evidence.FEED))
                )
            except (InputError, OSError) as error:
                self.fail(member.name, error)

    def _read(self, reader: Reader | GroupReader, member: Member, read: ReadFile) -> Read:
        names = [part.name for part in member.parts or [member]]
        report = FileReport(common_name(names), reader.label, reader.feed.source)
        context = self._context_for(report.file, member.size)
        origins = [self._origins[name] for name in names]
        feed, origin = self._own(reader.feed), max(origins, key=lambda origin: origin.saved_ns)
        try:
            records = read(member, context)
            if feed.editable and echoes.EXPORT.matches(member):
                records = echoes.without_echoes(
                    self.home, member, context, records, named=origin.named
                )
            batch = collect(feed, records, context.today, context.fields)
            if feed not in self._editions:
                self._editions[feed] = editions.Editions(raw.editions(self.home, feed))
            given = self._editions[feed]
            if feed.editable:
                batch = given.of_sheet(batch, member, origin.saved_ns, named=origin.named)
            else:
                batch = given.of_export(batch, member, origin.saved_ns)
        except (InputError, OSError) as error:
            return Read(replace(report, error=_explained(error)))
        for origin in origins:
            self._report.feeds[origin.path].add(feed)
            if batch.frame.height:
                self._report.usable.add(origin.path)
            elif batch.rejections:
                self._report.refused[origin.path] = min(batch.rejections, key=_line)
        batch.rejections.sort(key=_line)
        return reported(report, batch)

    def _own(self, feed: Feed) -> Feed:
        """The drop folder is the person's, whoever set off its import."""
        return feed if self.dropped else callers(feed)

    def _context_for(self, name: str, size: int) -> Context:
        done = 0

        def advance(count: int) -> None:
            nonlocal done
            done += count
            if self.progress:
                self.progress(name, min(done, size), size)

        advance(0)
        ask_units = partial(self.ask_units, name) if self.ask_units else None
        return replace(self.context, ask_units=ask_units, progress=advance)

    def _store(self, found: _Found) -> None:
        for read in condensed(found.read):
            if read.batch:
                self._keep(pieces.put_together(self.home, read.batch, self.context), read.report)
            self._report.files.append(read.report)
        found.read.clear()
        self._report.files += [history.store(self.home, whole) for whole in found.histories]
        for calendar in found.planned:
            try:
                kept = calendars.keep(self.home, calendar, self.context, self._began)
                self._report.files.append(kept)
            except InputError as error:
                self.fail(calendar.name, error)

    def _keep(self, batch: Batch, report: FileReport) -> None:
        had_source = (self.home.raw_dir / batch.feed.source).exists()
        replaced = self._replaced(batch) if had_source and batch.feed.editable else []
        laid = raw.lay(self.home, batch, at=self._began)
        report.changed = laid.changed
        if laid.removed is not None:
            report.removed = removals.named(self.home, laid.removed)
        report.hints += replaced if report.changed else []
        report.hints += [removals.spared(laid.spared, batch.feed)] * bool(laid.spared)
        report.hints += self._outranked(batch) if had_source else []
        report.hints += [_FILLS_GAPS] * batch.feed.name.startswith(AGENT_PREFIX)
        report.hints += self._unmatched_lifts(batch.frame) if report.sets else []

    def _replaced(self, batch: Batch) -> list[str]:
        days = editions.differing_days(batch, raw.read(self.home, self.context.fields))
        return [f"It replaces values imported before on {counted(days, 'day')}."] if days else []

    def _outranked(self, batch: Batch) -> list[str]:
        days = editions.differing_days(batch, raw.read(self.home, self.context.fields))
        if not days:
            return []
        if batch.feed.editable:
            return [
                f"It disagrees with a newer file on {counted(days, 'day')}, where that one stands. "
                "To use this one, name it alone in `hai import`."
            ]
        return [
            f"It disagrees with a later or fuller file on {counted(days, 'day')}, where that one "
            f"stands. To use this one, run `hai sources forget {batch.feed.source}` first."
        ]

    def _unmatched_lifts(self, frame: pl.DataFrame) -> list[str]:
        with open_store(self.home) as store:
            catalogue = catalogue_of(store)
        counts = frame["exercise"].drop_nulls().value_counts()
        by_use = counts.sort("count", "exercise", descending=[True, False])["exercise"]
        names = [name for name in by_use if catalogue.match(name) is None]
        if not names:
            return []
        more = f" and {len(names) - _LIFTS_NAMED} more" if len(names) > _LIFTS_NAMED else ""
        return [
            f"Not in the exercise catalogue: {', '.join(names[:_LIFTS_NAMED])}{more}. They count "
            "in your total volume, but for no muscle group until `hai intake exercise` adds them."
        ]


def _explained(cause: str | Exception) -> str:
    if isinstance(cause, OSError):
        return f"It cannot be read: {cause.strerror or cause}. Check the path and its permissions."
    return cause.message if isinstance(cause, InputError | ArchiveError) else str(cause)


def _line(rejection: Rejection) -> int:
    number = rejection.where.removeprefix("line ")
    return int(number) if number.isdecimal() else 0
