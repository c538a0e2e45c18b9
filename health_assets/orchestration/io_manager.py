"""Stores each asset as the DuckDB table of its name, and reads it back."""

from datetime import date

import dagster as dg
import polars as pl

from health_assets.orchestration.days import COMMAND
from health_assets.orchestration.resources import Checker, HomeResource, evaluation
from health_assets.pipeline.checks import Check, checks_of
from health_assets.pipeline.loop import graph, store_frames
from health_assets.pipeline.refresh import refresh
from health_assets.store import tables
from health_assets.store.database import open_store


class TableIOManager(dg.IOManager):
    """A run stores its own days, asset by asset.

    A run of every stage that issues, or that a command started, is followed by a reader. It stores
    all days in one transaction as its last stage ends, and so doubles as the refresh.
    """

    def __init__(self, home: HomeResource, checker: Checker, by_command: bool) -> None:
        self._home, self._checker, self._by_command = home, checker, by_command
        # Whole frames, since a table is given only the run's days and a stage reads all before.
        self._frames: dict[str, pl.DataFrame] = {}
        self._passed: set[Check] = set()

    def handle_output(self, context: dg.OutputContext, obj: pl.DataFrame) -> None:
        stage, home = graph()[context.asset_key.to_user_string()], self._home
        self._frames[stage.name] = obj
        self._passed.update(checks_of(stage.name))
        has_all = graph().keys() <= set(context.step_context.execution_plan.step_keys_to_execute)
        if has_all and (self._by_command or home.days.issues):
            if len(self._frames) == len(graph()):
                with open_store(home.folder) as store:
                    store_frames(store, home.run, self._frames, home.made_from)
            return
        first = home.days.first if stage.partitioned and not stage.writes_history else date.min
        last = home.days.last if stage.partitioned else date.max
        with open_store(home.folder) as store:
            days = obj.filter(pl.col("date").is_between(first, last))
            tables.replace_days(store, stage.name, days, first, last)

    def load_input(self, context: dg.InputContext) -> pl.DataFrame:
        """Of an asset that the run leaves out, the table: up to date, and past its checks."""
        name = context.asset_key.to_user_string()
        if name in self._frames:
            return self._frames[name]
        for check in checks_of(*_upstream(name)):
            if check not in self._passed:
                failure = self._checker.failure(check, self._home, self._read)
                context.instance.report_runless_asset_event(evaluation(check, failure))
                if failure:
                    raise failure
                self._passed.add(check)
        return self._read(name)

    def _read(self, name: str) -> pl.DataFrame:
        with open_store(self._home.folder) as store:
            refresh(store, reach=self._home.days.first)
            return tables.read(store, name)


def _upstream(name: str) -> set[str]:
    return {name}.union(*map(_upstream, graph()[name].inputs))


@dg.io_manager(required_resource_keys={"home", "checker"})
def table_io_manager(context: dg.InitResourceContext) -> TableIOManager:
    """A DuckDB table for each asset."""
    assert context.run
    by_command = COMMAND in context.run.tags
    return TableIOManager(context.resources.home, context.resources.checker, by_command)
