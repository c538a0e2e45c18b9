"""The tables that a companion's answers come from: the usual graph, run on shared data alone.

What is not shared is taken out before the first stage. So it cannot reach an answer by any
route, such as a status that keeps days out of a baseline.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from typing import Generic, TypeVar

import duckdb
import polars as pl

from health_assets.base.home import Home
from health_assets.ledger.frames import typed_records
from health_assets.pipeline import date_line
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.pipeline.roots import ROOTS
from health_assets.settings.model import Settings
from health_assets.sharing.evidence import FIELDS, KINDS, input_state
from health_assets.store import raw
from health_assets.store.database import open_store
from sources.merge.agents import admitted

_TABLES = ("clean", "snapshot", "insights", "calendar")
_Frames = dict[str, pl.DataFrame]
T = TypeVar("T")


class _Last(Generic[T]):
    """Holds one result, until it is asked for under another key."""

    _held: tuple[object, T] | None = None

    def get(self, key: object, make: Callable[[], T]) -> T:
        held = self._held
        if held is None or held[0] != key:
            held = self._held = key, make()
        return held[1]


# Kept apart so that turning a switch does not wait for the home's lock.
_roots, _shared = _Last[_Frames](), _Last[_Frames]()


@contextmanager
def shared_tables(home: Home, settings: Settings, day: date) -> Iterator[duckdb.DuckDBPyConnection]:
    """Nothing is stored. With `plan` on there is also `synthesis`, made from all the data."""
    run, state = Run(settings, day, day), input_state(home, settings, day)
    roots = _roots.get(state, lambda: _read(home, run))
    frames = _shared.get((state, settings.share.shared()), lambda: _computed(home, run, roots))
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as db:
        for name, frame in frames.items():
            db.register(name, frame)
        yield db


def _read(home: Home, run: Run) -> _Frames:
    with open_store(home) as store:
        roots = {name: root.read(store, run) for name, root in ROOTS.items()}
        return roots | {"raw": raw.read(home, run.settings.evidence_fields())}


def _computed(home: Home, run: Run, roots: _Frames) -> _Frames:
    shared, fields = run.settings.share.shared(), run.settings.evidence_fields()
    given = admitted(_only(roots["raw"], run.settings), fields)
    given = date_line.readings_through(given, run.last, run.last)
    typed = _only(typed_records(roots["intake"], fields), run.settings)
    inputs = {
        "pull": pl.concat([given, typed], how="diagonal_relaxed"),
        "intake": roots["intake"].clear(),
        "standing": roots["standing"].filter(
            pl.col("calendar").is_not_null() & ("calendar" in shared)
        ),
    }
    made = run_stages(home, run, *_TABLES, given=inputs)
    frames = {name: made[name] for name in ("pull", *_TABLES)}
    if "plan" in shared:
        frames["synthesis"] = run_stages(home, run, "synthesis", given=roots)["synthesis"]
    return frames


def _only(records: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """The records of the categories that are on. A field or kind with no category is left out."""
    shared, fields = settings.share.shared(), settings.evidence_fields()
    kept = [name for category in shared for name in FIELDS.get(category, ())]
    kinds = [kind for category in shared for kind in KINDS.get(category, ())]
    has_value = pl.any_horizontal(pl.lit(False), *(pl.col(name).is_not_null() for name in kept))
    return records.filter(pl.col("kind").is_in(kinds) | has_value).with_columns(
        pl.lit(None, records.schema[name]).alias(name) for name in fields if name not in kept
    )
