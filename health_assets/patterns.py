"""The pattern search on a home's own habits and mornings."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date, time, timedelta
from typing import Any, Literal

import duckdb
import numpy as np

from health_assets.settings.load import load_settings
from health_assets.store.database import Store
from sources.fields import DAILY_LOG
from synthesis.insight_kinds import PATTERN, Insight
from synthesis.patterns import (
    FALSE_DISCOVERY_RATE,
    MIN_DAYS,
    Estimate,
    Floats,
    Untested,
    above_median,
    search,
)

WINDOW_DAYS = 365
CITATION = (
    "product default: a difference in means, less weekday and drift, allowing for runs of days, "
    f"at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}"
)
_WHY = "The two go together more than chance explains. Something else may lie behind both."
_TAG, _METRIC = "tag:", "metric:"


@dataclass(frozen=True)
class Outcome:
    """Of its `columns` and their sources, the one with most readings is used: they never mix."""

    label: str
    unit: str
    category: str
    columns: tuple[str, ...]
    lower: str = "lower"
    higher: str = "higher"


OUTCOMES = {
    "hrv": Outcome("HRV", "ms", "hrv", ("hrv_rmssd_ms", "hrv_sdnn_ms")),
    "resting_hr": Outcome("resting heart rate", "bpm", "resting_hr", ("resting_hr",)),
    "sleep_hours": Outcome("sleep", "h", "sleep", ("sleep_hours",), "shorter", "longer"),
}


@dataclass(frozen=True)
class Finding:
    """`effect` and its 95% `interval` are in `unit`. `text` says it all in a sentence."""

    habit: str
    habit_kind: Literal["tag", "metric"]
    outcome: str
    effect: float
    interval: tuple[float, float]
    unit: str
    p_value: float
    days_with: int
    days_without: int
    text: str
    insight: Insight


@dataclass(frozen=True)
class Skipped:
    """A habit that could be tested against no outcome."""

    habit: str
    days_with: int
    days_without: int
    reason: str


@dataclass(frozen=True)
class Patterns:
    """`tested` counts pairs of habit and outcome."""

    as_of: date
    tested: int
    findings: list[Finding]
    untested: list[Skipped]

    def data(self) -> dict[str, Any]:
        return asdict(self) | {"summary": self.summary()}

    def summary(self) -> str:
        pairs = f"{self.tested} pair{'s' * (self.tested != 1)} of habit and morning tested"
        if self.findings:
            return f"{len(self.findings)} found, of {pairs}."
        if self.tested:
            return f"Nothing yet: of {pairs}, none stands out from chance."
        return (
            f"Nothing yet: a habit needs {MIN_DAYS} days with it and {MIN_DAYS} without, each with "
            "a reading the next morning. Tag one with `hai intake note --text TEXT --tags TAG`."
        )

    def text(self) -> str:
        lines = [self.summary(), *(f"  {finding.text}" for finding in self.findings)]
        if self.findings:
            lines.append(_WHY)
        if self.untested:
            lines += ["", "Not tested:", *(f"  {s.habit}: {s.reason}" for s in self.untested)]
        return "\n".join(lines)


def find_patterns(store: Store, day: date) -> Patterns:
    """The year of mornings through `day`. The store's tables must be fresh."""
    habits = _tags(store, day) | _metrics(store.db, day, load_settings(store.home).log_fields())
    found = search(habits, {name: _mornings(store.db, day, o) for name, o in OUTCOMES.items()})
    tested = {pair.habit for pair in found.tested}
    by_days = sorted(found.untested, key=lambda pair: pair.days_with + pair.days_without)
    skipped = {pair.habit: _skipped(pair) for pair in by_days if pair.habit not in tested}
    findings = [_finding(pair, day) for pair in found.findings]
    return Patterns(day, len(found.tested), findings, [skipped[key] for key in sorted(skipped)])


def shareable_patterns(db: duckdb.DuckDBPyConnection, day: date) -> list[Insight]:
    """Patterns that owe nothing to the user's words, nor to any outcome but their own.

    In a joint search, what is found for one outcome moves the bar for the others. So each
    is searched alone, with its share of the rate.
    """
    habits, rate = _metrics(db, day, DAILY_LOG), FALSE_DISCOVERY_RATE / len(OUTCOMES)
    return [
        _finding(pair, day).insight
        for name, outcome in OUTCOMES.items()
        for pair in search(habits, {name: _mornings(db, day, outcome)}, rate).findings
    ]


def _tags(store: Store, day: date) -> dict[str, Floats]:
    first, last = day - timedelta(WINDOW_DAYS), day - timedelta(1)
    habits: dict[str, Floats] = {}
    for entry in store.entries("note", first, last) + store.entries("stress", first, last):
        for tag in entry.data.get("tags") or ():
            done = habits.setdefault(_TAG + tag.strip().casefold(), np.zeros(WINDOW_DAYS))
            done[(entry.date - first).days] = 1
    return habits


def _metrics(db: duckdb.DuckDBPyConnection, day: date, names: Iterable[str]) -> dict[str, Floats]:
    habits: dict[str, Floats] = {}
    for name in names:
        if rows := _year(db, name, day - timedelta(1)):
            values = np.full(WINDOW_DAYS, np.nan)
            for index, value, _ in rows:
                values[index] = _minutes(value) if isinstance(value, str) else value
            habits[_METRIC + name] = above_median(values)
    return habits


def _mornings(db: duckdb.DuckDBPyConnection, day: date, outcome: Outcome) -> Floats:
    rows = [(column, *row) for column in outcome.columns for row in _year(db, column, day)]
    series = Counter((column, source) for column, _, _, source in rows).most_common(1)
    values = np.full(WINDOW_DAYS, np.nan)
    for column, index, value, source in rows:
        if (column, source) == series[0][0]:
            values[index] = value
    return values


def _year(db: duckdb.DuckDBPyConnection, column: str, last: date) -> list[tuple[int, Any, str]]:
    """Each known value of the window ending on `last`, with its place in it and its source."""
    first = last - timedelta(WINDOW_DAYS - 1)
    return db.execute(
        f'SELECT date - $1, "{column}", json_extract_string(field_sources, $3) FROM clean '
        f'WHERE date BETWEEN $1 AND $2 AND "{column}" IS NOT NULL ORDER BY date',
        [first, last, column],
    ).fetchall()


def _minutes(clock: str) -> int:
    moment = time.fromisoformat(clock)
    return moment.hour * 60 + moment.minute


def _finding(pair: Estimate, day: date) -> Finding:
    outcome, habit = OUTCOMES[pair.outcome], pair.habit.partition(":")[2]
    is_tag, rises = pair.habit.startswith(_TAG), pair.effect > 0
    claim = (
        f"{f'“{habit}”' if is_tag else _above_usual(habit)} goes with "
        f"{outcome.higher if rises else outcome.lower} {outcome.label} the next morning"
    )
    digits = 2 if outcome.unit == "h" else 1
    effect, low, high = (f"{value:+.{digits}f}" for value in (pair.effect, pair.low, pair.high))
    insight = Insight(
        id=f"{PATTERN}_{day}_{pair.outcome}_{pair.habit}",
        date=day,
        kind=PATTERN,
        categories=["daily_log", outcome.category],
        what=f"{claim}, by {abs(pair.effect_sd):.1f} SD.",
        why=_WHY,
        when=f"the {WINDOW_DAYS} days to {day}",
        citation=CITATION,
        direction="above" if rises else "below",
        deviation_sd=round(pair.effect_sd, 1),
    )
    return Finding(
        habit=habit,
        habit_kind="tag" if is_tag else "metric",
        outcome=pair.outcome,
        effect=round(pair.effect, 3),
        interval=(round(pair.low, 3), round(pair.high, 3)),
        unit=outcome.unit,
        p_value=float(f"{pair.p_value:.2g}"),
        days_with=pair.days_with,
        days_without=pair.days_without,
        text=f"{claim}: {effect} {outcome.unit} (95% interval {low} to {high}; "
        f"{pair.days_with} days with, {pair.days_without} without).",
        insight=insight,
    )


def _above_usual(metric: str) -> str:
    word = "later than" if metric in DAILY_LOG and DAILY_LOG[metric].kind == "clock" else "above"
    return f"{metric.replace('_', ' ').capitalize()} {word} your median"


def _skipped(pair: Untested) -> Skipped:
    reason = (
        f"too rare ({pair.days_with} mornings after it and {pair.days_without} others; "
        f"each needs {MIN_DAYS})"
        if pair.too_rare
        else "too few days or too little variety to tell it from the weekday and slow drift"
    )
    return Skipped(pair.habit.partition(":")[2], pair.days_with, pair.days_without, reason)
