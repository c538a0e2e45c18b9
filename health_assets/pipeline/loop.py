"""Runs the stage list without Dagster, which pays for every asset-day."""

from collections.abc import Mapping
from datetime import date

import polars as pl

from health_assets.base.home import Home
from health_assets.pipeline.model import Asset, Run
from health_assets.pipeline.roots import ROOTS
from health_assets.pipeline.stages import STAGES
from health_assets.settings.load import load_settings
from health_assets.store import stamp, tables
from health_assets.store.database import Store, open_store
from synthesis.rulebook import rulebook


def graph() -> dict[str, Asset]:
    return {**ROOTS, **STAGES}


def make(home: Home, run: Run, name: str, *inputs: pl.DataFrame) -> pl.DataFrame:
    if name in STAGES:
        return STAGES[name].compute(run, *inputs)
    with open_store(home) as store:
        return ROOTS[name].read(store, run)


def run_stages(
    home: Home, run: Run, *targets: str, given: Mapping[str, pl.DataFrame] | None = None
) -> dict[str, pl.DataFrame]:
    """The frames of `targets` (default: every asset) and of all they read. Nothing is stored."""
    frames = dict(given or {})

    def frame(name: str) -> pl.DataFrame:
        if name not in frames:
            frames[name] = make(home, run, name, *map(frame, graph()[name].inputs))
        return frames[name]

    for name in targets or graph():
        frame(name)
    return frames


def recompute(
    store: Store, first: date, last: date, current: stamp.Stamp, saved: stamp.Stamp | None
) -> None:
    run = Run(load_settings(store.home), first, last)
    if saved and saved.inputs == current.inputs:
        # Only a plan was issued, and only `review` reads those.
        held = {name: tables.read(store, name) for name in ("synthesis", "intake")}
        frames = run_stages(store.home, run, "review", given=held)
        tables.replace_all(store, {n: frames[n] for n in frames if n not in held}, current)
    else:
        store_frames(store, run, run_stages(store.home, run), current)


def store_frames(
    store: Store, run: Run, frames: Mapping[str, pl.DataFrame], made_from: stamp.Stamp
) -> None:
    """With the rules in force, which readers without Polars need too."""
    tables.replace_all(store, {**frames, "rulebook": rulebook(run.settings)}, made_from)
