"""The habits that the pattern search tries, each as a 1 or a 0 for every day of its window."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import Any, Literal

import duckdb
import numpy as np

from domains.regression import Floats
from health_assets.store.database import Store
from sources.feeds import SOURCE_LABELS
from sources.fields import DAILY_LOG, HABIT_KINDS
from synthesis.patterns import above_median

WINDOW_DAYS = 365
_IMPORTED = """
SELECT source, habit_name, date - $1, habit_amount, kind = 'tag' FROM pull
WHERE list_contains($3, kind) AND date BETWEEN $1 AND $2
QUALIFY row_number() OVER (PARTITION BY source, habit_name, date ORDER BY feed_rank, feed) = 1
ORDER BY source, habit_name
"""


@dataclass(frozen=True)
class Habit:
    """`told` begins a sentence. `done` covers the days before each morning; NaN is unknown."""

    name: str
    kind: Literal["tag", "metric", "imported"]
    told: str
    done: Floats
    source: str | None = None

    @property
    def key(self) -> str:
        return f"{self.source or self.kind}:{self.name}"

    @property
    def category(self) -> str:
        return "habits" if self.source else "daily_log"


def tags(store: Store, day: date) -> list[Habit]:
    """Of notes and stress intakes. These are the person's own words."""
    first, last = day - timedelta(WINDOW_DAYS), day - timedelta(1)
    found: dict[str, Floats] = defaultdict(lambda: np.zeros(WINDOW_DAYS))
    for entry in store.entries("note", first, last) + store.entries("stress", first, last):
        for tag in entry.data.get("tags") or ():
            found[tag.strip().casefold()][(entry.date - first).days] = 1
    return [Habit(name, "tag", f"“{name}”", done) for name, done in found.items()]


def metrics(db: duckdb.DuckDBPyConnection, day: date, names: Iterable[str]) -> list[Habit]:
    found = []
    for name in names:
        if rows := year(db, name, day - timedelta(1)):
            values = np.full(WINDOW_DAYS, np.nan)
            for index, value, _ in rows:
                values[index] = _minutes(value) if isinstance(value, str) else value
            is_clock = name in DAILY_LOG and DAILY_LOG[name].kind == "clock"
            words = f"{name.replace('_', ' ').capitalize()} {'later than' if is_clock else 'above'}"
            found.append(Habit(name, "metric", f"{words} your median", above_median(values)))
    return found


def imported(db: duckdb.DuckDBPyConnection, day: date) -> list[Habit]:
    """What was logged in other apps."""
    span = [day - timedelta(WINDOW_DAYS), day - timedelta(1), list(HABIT_KINDS)]
    amounts: dict[tuple[str, str, bool], Floats] = defaultdict(lambda: np.full(WINDOW_DAYS, np.nan))
    tagging: dict[str, list[int]] = defaultdict(list)
    for source, name, index, amount, is_tag in db.execute(_IMPORTED, span).fetchall():
        amounts[source, name, is_tag][index] = amount
        tagging[source] += [index] * is_tag
    found = []
    for (source, name, is_tag), values in amounts.items():
        if is_tag and np.nanmin(values) > 0:
            # It is never logged as none, so a day without it has none, while tags were in use.
            in_use = slice(min(tagging[source]), max(tagging[source]) + 1)
            values[in_use] = np.nan_to_num(values[in_use])
        is_yes_or_no = np.isin(values[~np.isnan(values)], (0, 1)).all()
        done = values if is_yes_or_no else above_median(values)
        amount = "" if np.array_equal(done == 1, values > 0) else " above your median"
        answer = "A yes to " * name.endswith("?")
        told = f"{answer}“{name}”{amount} in {SOURCE_LABELS.get(source, source)}"
        found.append(Habit(name, "imported", told, done, source))
    return found


def year(db: duckdb.DuckDBPyConnection, column: str, last: date) -> list[tuple[int, Any, str]]:
    """Each known value of the window ending on `last`, with its place in it and its source.

    Days of illness are left out: they would drown any habit.
    """
    first = last - timedelta(WINDOW_DAYS - 1)
    return db.execute(
        f'SELECT date - $1, "{column}", json_extract_string(field_sources, $3) FROM clean '
        f'WHERE date BETWEEN $1 AND $2 AND "{column}" IS NOT NULL AND status_unwell IS NOT TRUE '
        "ORDER BY date",
        [first, last, column],
    ).fetchall()


def _minutes(clock: str) -> int:
    moment = time.fromisoformat(clock)
    return moment.hour * 60 + moment.minute
