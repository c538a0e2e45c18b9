"""Stores each asset as the DuckDB table of its name."""

from datetime import date

import polars as pl
from dagster import InputContext, IOManager, OutputContext

from health_assets.orchestration.run_state import RunState
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.stages import STAGES
from health_assets.store import tables
from health_assets.store.database import open_store


class TableIOManager(IOManager):
    def __init__(self, state: RunState) -> None:
        self._state = state

    def handle_output(self, context: OutputContext, obj: pl.DataFrame) -> None:
        name, run = context.asset_key.to_user_string(), self._state.run
        self._state.frames[name] = obj
        first = date.min if STAGES[name].writes_history else run.first
        days = obj.filter(pl.col("date").is_between(first, run.last))
        with open_store(run.home) as store:
            tables.replace_days(store, name, days, first, run.last)

    def load_input(self, context: InputContext) -> pl.DataFrame:
        return frame_of(self._state, context.asset_key.to_user_string())


def frame_of(state: RunState, name: str) -> pl.DataFrame:
    """An asset that the run leaves out is computed: its table may be stale, or lack early days."""
    if name not in state.frames:
        state.frames.update(run_stages(state.run, name, given=state.frames))
    return state.frames[name]
