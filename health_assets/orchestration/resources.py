"""What the assets are given: the home, the sources and the checker."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

import dagster as dg
import polars as pl
from pydantic import Field, PrivateAttr

from checks.engines import in_great_expectations, in_polars
from health_assets.actions.issue import Issued
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ingest.files import ImportReport, import_drop_folder
from health_assets.ingest.live import SyncResult, pull_live
from health_assets.orchestration import upkeep
from health_assets.orchestration.days import Days
from health_assets.pipeline.checks import Check, Subject
from health_assets.pipeline.loop import Keys, make
from health_assets.pipeline.model import Frame, Run
from health_assets.settings.load import load_settings
from health_assets.store import stamp, tables
from health_assets.store.database import Store, open_store
from sources.errors import InputError


class HomeResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The folder that holds one person's data, as it stands for one run."""

    root: str
    db_path: str
    journal_dir: str
    _tags: Mapping[str, str] = PrivateAttr()

    @classmethod
    def of(cls, home: Home) -> Self:
        return cls(
            root=str(home.root), db_path=str(home.db_path), journal_dir=str(home.journal_dir)
        )

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        assert context.instance and context.run
        self._tags = context.run.tags
        with upkeep.alive(context.instance, context.run.run_id):
            yield self

    @cached_property
    def folder(self) -> Home:
        usual = Home.at(Path(self.root))
        return Home(usual.root, Path(self.db_path), Path(self.journal_dir), usual.settings_path)

    @cached_property
    def kept(self) -> list[Store]:
        """The connection of a command that keeps one open for the whole run."""
        return []

    def store(self) -> AbstractContextManager[Store]:
        return nullcontext(self.kept[0]) if self.kept else open_store(self.folder)

    @cached_property
    def days(self) -> Days:
        return Days.of(self._tags, clock.today(self.folder))

    @cached_property
    def made_from(self) -> stamp.Stamp:
        with self.store() as store:
            return stamp.take(store, clock.today(self.folder))

    @cached_property
    def run(self) -> Run:
        """Through today, as the refresh computes, whichever days are stored."""
        # Taken before any input is read, so that one which changes meanwhile leaves it stale.
        assert self.made_from
        home = self.folder
        return Run(load_settings(home), self.days.first, clock.today(home))

    @cached_property
    def frames(self) -> dict[str, pl.DataFrame]:
        """Those that the run has computed or read so far, each with all its days."""
        return {}

    @cached_property
    def stage_keys(self) -> Keys:
        return Keys(self.run, self.frames.__getitem__, self.made_from)

    @cached_property
    def records(self) -> dict[str, tables.Record]:
        """What the tables were made from, as the run began."""
        with self.store() as store:
            return tables.records(store)

    def made(self, name: str, inputs: Frame) -> pl.DataFrame:
        """While a command holds the lock, a table made from these very inputs is the answer."""
        if not self.kept:
            return make(self.folder, self.run, name, inputs)
        key, held = self.stage_keys.of(name), self.records.get(name)
        if key and held and held.key == key:
            self.stage_keys.digests[name] = held.digest
            return tables.read(self.kept[0], name)
        return make(self.kept[0], self.run, name, inputs)


@dataclass(frozen=True)
class Fetched:
    dropped: ImportReport | None
    syncs: list[SyncResult]


@dataclass
class Caller:
    """What the command that started a run is told, and Dagster's history must not hold.

    `keep_open` is called once the sources have answered, since a connection holds the home's lock.
    """

    keep_open: Callable[[], Store] | None = None
    fetched: Fetched | None = None
    issued: Issued | None = None


class Sources(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The drop folder and the live sources. One that fails stops nothing."""

    drop_folder: bool = Field(default=True, description="Import what is new in the drop folder")
    live: bool = Field(default=True, description="Pull the live sources")
    only: str | None = Field(default=None, description="The one live source to pull")
    history_days: int | None = Field(default=None, description="How far back to pull")
    since: str | None = Field(default=None, description="A day before the run's to pull from")

    def fetch(self, home: Home, first: date, last: date) -> Fetched:
        settings = load_settings(home)
        dropped = import_drop_folder(home, settings) if self.drop_folder else None
        if not self.live:
            return Fetched(dropped, [])
        first = date.fromisoformat(self.since) if self.since else first
        syncs = pull_live(home, settings, first, last, self.only, history_days=self.history_days)
        return Fetched(dropped, syncs)


class Checker(dg.ConfigurableResource):  # type: ignore[type-arg]
    """Evaluates the suites. Polars finds the same breaches sooner, for a person who waits."""

    engine: Literal["great_expectations", "polars"] = "great_expectations"

    def failure(
        self, check: Check, home: HomeResource, frame: Callable[[str], pl.DataFrame]
    ) -> InputError | None:
        engine = in_polars if self.engine == "polars" else in_great_expectations
        days = home.days.first, home.days.last
        return check.failure(Subject(home.folder, *days, frame, engine, *home.kept))


def evaluation(check: Check, failure: InputError | None) -> dg.AssetCheckEvaluation:
    """For a step that stores nothing, so the result stands for the asset's last materialization.

    An `AssetCheckResult` would be tied to its partition's, and be hidden if another's is newer.
    """
    return dg.AssetCheckEvaluation(
        dg.AssetKey(check.stage),
        check.name,
        passed=failure is None,
        metadata={},
        description=failure.message if failure else None,
        blocking=True,
    )
