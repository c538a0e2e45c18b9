"""What the files gave, ready to store. A Garmin export holds a file for each of thousands of
workouts, which would otherwise cost a write and a line of the report each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import takewhile
from operator import or_

import polars as pl

from health_assets.ingest.report import FileReport
from health_assets.store.copies import EDITION
from sources.feeds import Feed
from sources.frames import Batch

MAX_LISTED_ONE_BY_ONE = 10


@dataclass(frozen=True)
class Read:
    """There is no batch if the report has an error."""

    report: FileReport
    batch: Batch | None = None


def reported(report: FileReport, batch: Batch) -> Read:
    kinds = batch.frame["kind"]
    filled = replace(
        report,
        dates=frozenset(batch.frame["date"].unique()),
        workouts=int((kinds == "workout").sum()),
        sets=int((kinds == "set").sum()),
        rejections=batch.rejections,
        hints=batch.hints,
        columns=batch.columns,
    )
    return Read(filled, batch)


def condensed(reads: list[Read], max_listed: int = MAX_LISTED_ONE_BY_ONE) -> list[Read]:
    """With the files of a feed joined into one batch, where there are many."""
    by_feed: dict[Feed, list[tuple[FileReport, Batch]]] = defaultdict(list)
    for read in reads:
        if read.batch:
            by_feed[read.batch.feed].append((read.report, read.batch))
    many = {feed: files for feed, files in by_feed.items() if len(files) > max_listed}
    single = [read for read in reads if not (read.batch and read.batch.feed in many)]
    return single + [_joined(feed, files) for feed, files in many.items()]


def _joined(feed: Feed, files: list[tuple[FileReport, Batch]]) -> Read:
    dated = [batch.frame for report, batch in files if report.dates]
    dated.sort(key=lambda frame: frame[EDITION][0])
    frames = [frame.with_columns(file=number) for number, frame in enumerate(dated)]
    frame = files[0][1].frame
    if frames:
        # As in the store, the last file to hold a gym session gives all of its sets.
        is_last = pl.col("file") == pl.col("file").max().over("date", "session")
        frame = pl.concat(frames).filter((pl.col("kind") != "set") | is_last).drop("file")
    rejections = [
        replace(item, where=f"{report.file}, {item.where}")
        for report, batch in files
        for item in batch.rejections
    ]
    hints = list(dict.fromkeys(hint for _, batch in files for hint in batch.hints))
    report = replace(files[0][0], file=common_name([report.file for report, _ in files]))
    columns = reduce(or_, (batch.columns for _, batch in files))
    pieces = [piece for _, batch in files for piece in batch.pieces]
    return reported(report, Batch(feed, frame, rejections, hints, columns, pieces))


def common_name(names: Sequence[str]) -> str:
    if len(names) == 1:
        return names[0]
    paths = [name.replace("\\", "/").split("/") for name in names]
    levels = zip(*(path[:-1] for path in paths), strict=False)
    shared = [level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)]
    return f"{'/'.join(shared) or '.'}/ ({len(paths):,} files)"
