"""Stores each asset as the DuckDB table of its name, and reads it back."""

import dagster as dg
import polars as pl

from health_assets.orchestration.resources import Checker, HomeResource, evaluation
from health_assets.pipeline.checks import Check, checks_of
from health_assets.pipeline.loop import graph
from health_assets.pipeline.refresh import refresh
from health_assets.store import tables


class TableIOManager(dg.IOManager):
    """Writes as the refresh does: all of an asset's days, less those that the table has already.

    A change on one day moves the baselines of later ones, so a table of mixed runs would be wrong.
    """

    def __init__(self, home: HomeResource, checker: Checker) -> None:
        self._home, self._checker = home, checker
        self._passed: set[Check] = set()

    def handle_output(self, context: dg.OutputContext, obj: pl.DataFrame) -> None:
        name = context.asset_key.to_user_string()
        self._passed.update(checks_of(name))
        keys, held = self._home.stage_keys, self._home.records.get(name)
        key, digest = keys.of(name), keys.digest(name)
        if not held or (held.key, held.digest) != (key, digest):
            with self._home.store() as store, tables.writing(store) as writer:
                writer.write(name, obj, key, digest)

    def load_input(self, context: dg.InputContext) -> pl.DataFrame:
        """An input that this run does not compute is read from its table, refreshed and checked."""
        name = context.asset_key.to_user_string()
        for check in checks_of(*_upstream(name)):
            if check not in self._passed:
                failure = self._checker.failure(check, self._home, self._frame)
                context.instance.report_runless_asset_event(evaluation(check, failure))
                if failure:
                    raise failure
                self._passed.add(check)
        return self._frame(name)

    def _frame(self, name: str) -> pl.DataFrame:
        home = self._home
        if name not in home.frames:
            with home.store() as store:
                refresh(store, reach=home.run.first)
                home.frames[name] = tables.read(store, name)
        return home.frames[name]


def _upstream(name: str) -> set[str]:
    assets, found = graph(), [name]
    for each in found:
        found += (given for given in assets[each].inputs if given not in found)
    return set(found)


@dg.io_manager(required_resource_keys={"home", "checker"})
def table_io_manager(context: dg.InitResourceContext) -> TableIOManager:
    """A DuckDB table for each asset."""
    return TableIOManager(context.resources.home, context.resources.checker)
