"""The lifts of an earlier day's advice. The table lists only today's, since they are slow."""

from health_assets.base import clock
from health_assets.store.database import Store
from synthesis.advice.model import Advised


def with_lifts(store: Store, rows: list[Advised]) -> list[Advised]:
    lifts = (row for row in rows if row.sport == "strength" and row.trains)
    if (lifting := next(lifts, None)) is None or lifting.date == clock.today(store.home):
        return rows
    from health_assets.settings.load import load_settings
    from health_assets.store import tables
    from synthesis.advice import rows as advice

    sets, settings = tables.read(store, "sets", last=lifting.date), load_settings(store.home)
    return [advice.with_lifts(row, sets, settings) for row in rows]
