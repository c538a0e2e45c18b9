"""Making every table of a new database in little memory, where nobody waits for the last second."""

import os

from health_assets.base import clock
from health_assets.store import stamp
from health_assets.store.database import Store

_ROWS_WORTH_A_CHECKPOINT = 1000


def spare_memory() -> None:
    """Call it before Polars loads, which is when these are read."""
    os.environ.setdefault("POLARS_MAX_THREADS", "1")
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:0,muzzy_decay_ms:0")


def rebuild(store: Store) -> None:
    """Stores each frame at once, and holds it only until its last reader has run."""
    import polars as pl

    from health_assets.pipeline.loop import graph, make, store_frames
    from health_assets.pipeline.model import Run
    from health_assets.settings.load import load_settings
    from health_assets.store import tables

    today = clock.today(store.home)
    run, made_from = (
        Run(load_settings(store.home), today, today),
        stamp.take(store, today),
    )
    frames: dict[str, pl.DataFrame] = {}
    waiting = list(graph().values())
    while waiting:
        stage = next(each for each in waiting if frames.keys() >= set(each.inputs))
        waiting.remove(stage)
        frames[stage.name] = make(
            store.home, run, stage.name, *(frames[name] for name in stage.inputs)
        )
        tables.replace_all(store, {stage.name: frames[stage.name]}, None)
        if frames[stage.name].height > _ROWS_WORTH_A_CHECKPOINT:
            store.db.execute("CHECKPOINT")  # until then, DuckDB holds the rows uncompressed
        frames = {name: frames[name] for each in waiting for name in each.inputs if name in frames}
    store_frames(store, run, {}, made_from)
