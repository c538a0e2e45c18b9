"""Whether one of the checks that stand before every plan would fail."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

import duckdb

from health_assets.actions.doctor.check import Check
from health_assets.base.home import Home
from health_assets.pipeline.checks import first_failure
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.settings.load import load_settings
from health_assets.store import migrations, projection, stamp
from health_assets.store.database import Store, connect_read_only


def plan_check(home: Home, today: date) -> Check:
    with _level_store(home) as store:
        if stamp.saved(store) == stamp.take(store, today):
            failure = first_failure(store, today)
        else:
            run = Run(load_settings(home, {}), today, today)
            failure = first_failure(store, today, run_stages(store, run, "proposals").__getitem__)
    if not failure:
        return Check("ok", "Your data passes the checks that stand before a plan.")
    *problems, remedy = (line.strip() for line in failure.message.splitlines()[1:])
    reason = "\n".join((f"No plan can be issued while {failure.invariant} fails.", *problems))
    return Check("fail", reason, remedy, {"check": failure.invariant})


@contextmanager
def _level_store(home: Home) -> Iterator[Store]:
    """The doctor changes nothing, so a journal that the database lags is read into memory."""
    with connect_read_only(home) as db:
        if not projection.lags(db, home):
            yield Store(home, db)
            return
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as db:
        migrations.migrate(db)
        projection.catch_up(db, home)
        yield Store(home, db)
