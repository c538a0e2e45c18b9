"""Records written briefly, and the merge and the signals run on them."""

from datetime import date, datetime, time, timedelta

import polars as pl

from domains.settings import DomainSettings
from domains.signals.acwr import acwr
from domains.signals.snapshot import snapshot
from domains.signals.windows import windows
from domains.training.planned import CALENDAR
from health_assets.ledger.exercises import bundled
from sources.frames import record_schema
from sources.merge import clean
from sources.merge.done import workouts
from sources.merge.sets import sets

START = date(2024, 1, 1)


def on(n):
    return START + timedelta(n)


def _row(n, source, kind, values):
    return {"date": on(n), "source": source, "feed": "file", "feed_rank": 50, "kind": kind} | values


def day(n, source="daily_csv", **values):
    return _row(n, source, "day", values)


def workout(n, source="garmin", at="07:00", sport="run", **values):
    start = datetime.combine(on(n), time.fromisoformat(at))
    return _row(n, source, "workout", {"start": start, "sport": sport} | values)


def lift(n, exercise, kg, reps, source="strong", session="a", **values):
    logged = {"exercise": exercise, "lifted_kg": kg, "reps": reps, "session": session}
    return _row(n, source, "set", logged | values)


def pulled(days, source):
    return [_row(n, source, "pulled", {"feed": "api"}) for n in days]


def frame(rows, settings=None):
    fields = (settings or DomainSettings()).evidence_fields()
    return pl.DataFrame(rows, schema=record_schema(fields))


def evidence(rows, last, first=0, **settings):
    """Row n is day n, unless `first` is negative."""
    chosen = DomainSettings.model_validate(settings)
    records = frame(rows, chosen)
    return clean(records, sets(records, bundled(), chosen.merge), chosen, on(first), on(last))


def signals(rows, last, first=0, **settings):
    chosen = DomainSettings.model_validate(settings)
    merged = evidence(rows, last, first, **settings)
    done, planned = (
        workouts(frame(rows, chosen), merged, chosen.merge),
        pl.DataFrame(schema=CALENDAR),
    )
    return snapshot(merged, windows(merged, chosen), acwr(merged, chosen), done, planned, chosen)


def morning(rows, n, **settings):
    return signals(rows, n, **settings).row(-1, named=True)
