"""Which of two export files wins where they disagree, whichever was imported first.

An edition is text that sorts: the file's last date, then its size, then its digest. A file that is
read again, with other units or another zone, keeps its edition and so replaces its own values.
"""

import hashlib
from dataclasses import replace

import polars as pl

from sources.files.reader import Member
from sources.frames import Batch

EDITION = ":edition"
# Apple's exports are far larger, and name the moment of their making at the top.
_HASHED_BYTES = 16 << 20
_RECORD = ("date", "kind", "start", "sport")
_SET = ("date", "session", "exercise", "lifted_kg", "reps")


def fingerprint(member: Member) -> str:
    """Of two exports made on one day, the later has more in it."""
    with member.open() as file:
        digest = hashlib.sha256(file.read(_HASHED_BYTES)).hexdigest()
    return f"{member.size:012} {digest[:12]}"


def stamped(batch: Batch, tie_break: str) -> Batch:
    edition = pl.format("{} {}", pl.col("date").max(), pl.lit(tie_break))
    return replace(batch, frame=batch.frame.with_columns(edition.alias(EDITION)))


def differing_days(batch: Batch, stored: pl.DataFrame) -> int:
    """On how many of its days `stored` holds another value of the same feed."""
    stored = stored.filter(source=batch.feed.source, feed=batch.feed.name)
    is_set = pl.col("kind") == "set"
    sets = batch.frame.filter(is_set).join(stored, on=_SET, how="anti", nulls_equal=True)
    own = batch.frame.filter(~is_set).group_by(_RECORD).agg(pl.all().drop_nulls().last())
    names = [name for name in stored.columns if name in own.columns and name not in _RECORD]
    others = own.join(stored, on=_RECORD, nulls_equal=True).filter(
        pl.any_horizontal(pl.col(name) != pl.col(f"{name}_right") for name in names)
    )
    return len({*sets["date"], *others["date"]})
