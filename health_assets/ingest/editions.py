"""Which of two files is the newer, whichever was imported first.

An edition is text that sorts, and ends with the file's fingerprint. The file saved later is newer.
"""

import hashlib
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

import polars as pl
import polars.selectors as cs

from health_assets.store.copies import BY_NAME, EDITION
from health_assets.store.raw import OBSERVED
from sources.files.reader import Member
from sources.frames import Batch

# Apple's exports are far larger, and name the moment of their making at the top.
_HASHED_BYTES = 16 << 20
# Files saved this close together were copied together, so their times say nothing.
TOGETHER_NS = 30 * 10**9
_SAVED = re.compile(r" w(\d{20}) .* ([0-9a-f]{8}) \d{12} [0-9a-f]{12}$")
_FINGERPRINT_CHARS = 25
_RECORD = ("date", "kind", "start", "sport", "habit_name")
_SET = ("date", "session", "exercise", "lifted_kg", "reps")


class Editions:
    """Gives out one feed's editions, knowing those `held` from earlier imports."""

    def __init__(self, held: Sequence[str]) -> None:
        self._held = held
        self._known = {name[-_FINGERPRINT_CHARS:]: name for name in held}
        self._paths_saved_at: dict[int, set[str]] = defaultdict(set)
        for found in filter(None, map(_SAVED.search, held)):
            self._paths_saved_at[int(found[1])].add(found[2])

    def of_export(self, batch: Batch, member: Member, saved_ns: int) -> Batch:
        """Of files saved together, the one that reaches the later date is newer, then the one with
        more values on that date. A file that is read again, or a copy of it, keeps its edition."""
        last, mark, saved_ns = _last_date(batch), fingerprint(member), _possible(saved_ns)
        if mark in self._known:
            return _with(batch, self._known[mark])
        path = hashlib.sha256(repr(member.name).encode()).hexdigest()[:8]
        together = (
            at
            for at, paths in self._paths_saved_at.items()
            if abs(at - saved_ns) <= TOGETHER_NS and path not in paths
        )
        at = max(together, default=saved_ns)
        self._paths_saved_at[at].add(path)
        measures = cs.numeric() - cs.by_name("lifted_kg")  # a weight can be corrected to none
        numbers = batch.frame.filter(pl.col("date").eq_missing(last)).select(measures)
        values = int((numbers != 0).sum().sum_horizontal().item())
        day = datetime.fromtimestamp(at / 1e9, UTC).date()
        return _with(batch, f"{day} w{at:020} {last or 0} {values:06} {saved_ns:020} {path} {mark}")

    def of_sheet(self, batch: Batch, member: Member, saved_ns: int, *, named: bool) -> Batch:
        """A sheet that the person `named` wins over all that came before it."""
        saved = f"{_possible(saved_ns):020}"
        counts_from = max([saved, *(name[: len(saved)] for name in self._held if named)])
        edition = f"{counts_from} {len(self._held):06} {saved} {fingerprint(member)}"
        return _with(batch, edition + BY_NAME * (counts_from != saved))


def _possible(saved_ns: int) -> int:
    return min(max(saved_ns, 0), time.time_ns())


def fingerprint(member: Member) -> str:
    with member.open() as file:
        digest = hashlib.sha256(file.read(_HASHED_BYTES)).hexdigest()
    return f"{member.size:012} {digest[:12]}"


def stamped(batch: Batch, tie_break: str) -> Batch:
    return _with(batch, f"{_last_date(batch)} {tie_break}")


def _last_date(batch: Batch) -> object:
    """A status can lie ahead, and so says nothing of when the file was made."""
    return batch.frame["date"].filter(batch.frame["kind"].is_in(OBSERVED)).max()


def _with(batch: Batch, edition: str) -> Batch:
    frame = batch.frame.with_columns(pl.lit(edition).alias(EDITION))
    return replace(batch, frame=frame, pieces=[replace(p, edition=edition) for p in batch.pieces])


def differing_days(batch: Batch, stored: pl.DataFrame) -> int:
    """On how many of its days `stored` holds another value of the same feed."""
    stored = stored.filter(source=batch.feed.source, feed=batch.feed.name)
    is_set = pl.col("kind") == "set"
    sessions = [
        frame.filter(is_set).group_by(_SET).len().with_columns(all=pl.sum("len").over(_SET[:2]))
        for frame in (batch.frame, stored)
    ]
    sets = sessions[0].join(sessions[1], on=(*_SET, "all"), how="anti", nulls_equal=True)
    own = batch.frame.filter(~is_set).group_by(_RECORD).agg(pl.all().drop_nulls().last())
    names = [name for name in stored.columns if name in own.columns and name not in _RECORD]
    others = own.join(stored, on=_RECORD, nulls_equal=True).filter(
        pl.any_horizontal(pl.col(name) != pl.col(f"{name}_right") for name in names)
    )
    return len({*sets["date"], *others["date"]})
