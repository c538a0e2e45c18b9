"""Runs the stage list without Dagster, which pays for every asset-day."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from graphlib import TopologicalSorter

import polars as pl

from health_assets.base.home import Home
from health_assets.pipeline.model import Asset, Frame, Run
from health_assets.pipeline.roots import ROOTS
from health_assets.pipeline.stages import STAGES
from health_assets.store import stamp, tables
from health_assets.store.database import Store, open_store
from synthesis.rulebook import rulebook


def graph() -> dict[str, Asset]:
    return {**ROOTS, **STAGES}


def make(source: Home | Store, run: Run, name: str, frame: Frame) -> pl.DataFrame:
    """One asset, from the inputs that `frame` gives, exactly as its table will give it back."""
    if stage := STAGES.get(name):
        inputs = (stage.seen(each, frame(each)) for each in stage.inputs)
        made = stage.compute(run if stage.opens_days else replace(run, first=run.last), *inputs)
    elif isinstance(source, Store):
        made = ROOTS[name].read(source, run)
    else:
        with open_store(source) as store:
            made = ROOTS[name].read(store, run)
    if enums := [column for column, dtype in made.schema.items() if dtype == pl.Enum]:
        made = made.cast(dict.fromkeys(enums, pl.String))
    in_order = "date" not in made.columns or made["date"].is_sorted()
    return made if in_order else made.sort("date", maintain_order=True)


def run_stages(
    source: Home | Store, run: Run, *targets: str, given: Mapping[str, pl.DataFrame] | None = None
) -> dict[str, pl.DataFrame]:
    """The frames of `targets` (default: every asset) and of all they read. Nothing is stored."""
    frames = dict(given or {})

    def frame(name: str) -> pl.DataFrame:
        if name not in frames:
            frames[name] = make(source, run, name, frame)
        return frames[name]

    for name in targets or graph():
        frame(name)
    return frames


class Keys:
    """A stage's key is a digest of all that it can see, so the same key means the same frame."""

    def __init__(self, run: Run, frame: Frame, made_from: stamp.Stamp) -> None:
        self._run, self._frame, self._files = run, frame, made_from.files
        settings = run.settings.model_dump_json(), sorted(run.settings.written)
        self.basis = _hashed(run.last, stamp.code(), settings)
        self.digests: dict[str, str] = {}
        self._views: dict[tuple[str, object], str] = {}

    def digest(self, name: str) -> str:
        if name not in self.digests:
            self.digests[name] = tables.digest(self._frame(name))
        return self.digests[name]

    def of(self, name: str) -> str:
        """Empty for a root of the journal: only reading it shows whether it has changed."""
        if not (stage := STAGES.get(name)):
            return _hashed(self.basis, self._files) if ROOTS[name].files_only else ""
        for each, view in stage.views.items():
            if (each, view) not in self._views:
                self._views[each, view] = tables.digest(view(self._frame(each)))
        seen = [
            self._views[each, stage.views[each]] if each in stage.views else self.digest(each)
            for each in stage.inputs
        ]
        return _hashed(self.basis, stage.opens_days and self._run.first, seen)


def recompute(store: Store, run: Run, made_from: stamp.Stamp) -> None:
    """Computes the stages whose keys have changed, and holds a frame only while it has readers."""
    frames: dict[str, pl.DataFrame] = {}

    def frame(name: str) -> pl.DataFrame:
        if name not in frames:
            frames[name] = tables.read(store, name)
        return frames[name]

    inputs = {name: asset.inputs for name, asset in graph().items()}
    keys, records = Keys(run, frame, made_from), tables.records(store)
    with tables.writing(store) as writer:
        for name in list(TopologicalSorter(inputs).static_order()):
            key, held = keys.of(name), records.get(name)
            if key and held and held.key == key:
                keys.digests[name] = held.digest
            else:
                frames[name] = make(store, run, name, frame)
                writer.write(name, frames[name], key, keys.digest(name))
            del inputs[name]
            for unread in frames.keys() - set().union(*inputs.values()):
                del frames[unread]
        # Readers without Polars need the rules in force too.
        if not (held := records.get("rulebook")) or held.key != keys.basis:
            rules = rulebook(run.settings)
            writer.write("rulebook", rules, keys.basis, tables.digest(rules))
        stamp.save(store, made_from)


def _hashed(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
