"""The pattern search on a home's own habits and mornings."""

import difflib
from collections import Counter
from dataclasses import asdict, dataclass, field
from datetime import date

import duckdb
import numpy as np

from domains.regression import Floats
from health_assets.reports import habits
from health_assets.reports.habits import WINDOW_DAYS, Habit
from health_assets.settings.load import load_settings
from health_assets.settings.sharing import ShareSettings
from health_assets.store.database import Store
from sources.errors import InputError
from sources.fields import DAILY_LOG
from synthesis.insight_kinds import PATTERN, Insight, in_plain_words
from synthesis.patterns import FALSE_DISCOVERY_RATE, MIN_DAYS, Estimate, Untested, search

CITATION = (
    "product default: a difference in means, less weekday and drift, allowing for runs of days, "
    f"at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}"
)
_WHY = "The two go together more than chance explains. Something else may lie behind both."
_MOST_ASKED = 2
_NEWEST = "SELECT max(last_reading_date) FROM snapshot"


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
    "sleep_score": Outcome("sleep score", "points", "sleep", ("sleep_score",)),
    "sleep_deep_min": Outcome("deep sleep", "min", "sleep", ("sleep_deep_min",), "less", "more"),
    "sleep_rem_min": Outcome("REM sleep", "min", "sleep", ("sleep_rem_min",), "less", "more"),
    "sleep_light_min": Outcome("light sleep", "min", "sleep", ("sleep_light_min",), "less", "more"),
}


@dataclass(frozen=True)
class Finding:
    """`effect` and its 95% `interval` are in `unit`. `text` says it all in a sentence."""

    habit: str
    habit_kind: str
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
    """`tested` counts pairs of habit and outcome. `unclear` has those of a habit that was asked
    about which do not stand out from chance, each in a sentence."""

    as_of: date
    tested: int
    findings: list[Finding]
    untested: list[Skipped]
    asked: str | None = None
    unclear: list[str] = field(default_factory=list)
    newest: date | None = None

    def data(self) -> dict[str, object]:
        return asdict(self) | {"summary": self.summary()}

    def summary(self) -> str:
        pairs = f"{self.tested} pair{'s' * (self.tested != 1)} of habit and morning tested"
        if self.asked and not self.findings:
            if self.unclear:
                return "No link stands out from chance. A small one may still be there."
            return f"Not enough yet: a habit needs {MIN_DAYS} days with it and {MIN_DAYS} without."
        if self.findings:
            return f"{len(self.findings)} found, of {pairs}, in the year to {self.as_of}."
        if self.tested:
            return f"Nothing yet: of {pairs}, none stands out from chance."
        if self.newest and _is_long_before(self.newest, self.as_of):
            return f"Nothing yet: your readings end earlier. Try `--as-of {self.newest}`."
        return (
            f"Nothing yet: a habit needs {MIN_DAYS} days with it and {MIN_DAYS} without, each with "
            "a reading the next morning. Tag one with `hai intake note --text TEXT --tags TAG`, "
            "or import a journal from WHOOP, Oura, intervals.icu or Cronometer."
        )

    def text(self) -> str:
        lines = [self.summary(), *(f"  {finding.text}" for finding in self.findings)]
        if self.findings:
            lines.append(_WHY)
        if self.unclear:
            lines += [
                "",
                "Could be chance, among all the pairs that were searched:",
                *(f"  {text}" for text in self.unclear),
            ]
        if self.untested:
            lines += ["", "Not tested:", *(f"  {s.habit}: {s.reason}" for s in self.untested)]
        return "\n".join(lines)


def newest_year_end(store: Store, today: date) -> date:
    """Today, unless the readings ended so long ago that most of its year would be empty."""
    newest: date | None = store.value(_NEWEST)
    return newest if newest and _is_long_before(newest, today) else today


def _is_long_before(newest: date, day: date) -> bool:
    return (day - newest).days > WINDOW_DAYS / 2


def find_patterns(store: Store, day: date, asked: str | None = None) -> Patterns:
    """The year of mornings through `day`. The store's tables must be fresh.

    All habits are searched even if one is `asked` about, so that asking cannot make a finding.
    """
    logged = habits.metrics(store.db, day, load_settings(store.home).log_fields())
    every = {h.key: h for h in (*habits.tags(store, day), *logged, *habits.imported(store.db, day))}
    found = search(
        {key: habit.done for key, habit in every.items()},
        {name: _mornings(store.db, day, outcome) for name, outcome in OUTCOMES.items()},
    )
    shown = _matching(asked, every) if asked and every else every
    tested = [pair for pair in found.tested if pair.habit in shown]
    left = shown.keys() - {pair.habit for pair in tested}
    by_days = sorted(found.untested, key=lambda pair: pair.days_with + pair.days_without)
    skipped = {p.habit: _skipped(shown[p.habit], p) for p in by_days if p.habit in left}
    return Patterns(
        day,
        len(tested),
        [_finding(shown[p.habit], p, day) for p in tested if p in found.findings],
        [skipped[key] for key in sorted(skipped)],
        asked if every else None,
        [_unclear(shown[p.habit], p) for p in tested if asked and p not in found.findings],
        store.value(_NEWEST),
    )


def shareable_patterns(
    db: duckdb.DuckDBPyConnection, day: date, policy: ShareSettings
) -> list[Insight]:
    """Patterns that owe nothing to the user's notes, nor to any category but their own.

    In a joint search, what is found for one outcome moves the bar for the others. So each category
    is searched alone, with its share of the rate.
    """
    groups = [habits.metrics(db, day, DAILY_LOG)] if policy.categories.daily_log else []
    groups += [habits.imported(db, day)] if policy.categories.habits else []
    categories = dict.fromkeys(outcome.category for outcome in OUTCOMES.values())
    rate = FALSE_DISCOVERY_RATE / len(categories)
    return [
        _finding(by_key[pair.habit], pair, day).insight
        for by_key in ({habit.key: habit for habit in group} for group in groups if group)
        for category in categories
        for pair in search(
            {key: habit.done for key, habit in by_key.items()},
            {n: _mornings(db, day, one) for n, one in OUTCOMES.items() if one.category == category},
            rate,
        ).findings
    ]


def _matching(asked: str, every: dict[str, Habit]) -> dict[str, Habit]:
    def plain(text: str) -> str:
        return text.casefold().replace("_", " ").strip()

    names = {key: plain(habit.name) for key, habit in every.items()}
    if keys := sorted((k for k in names if plain(asked) in names[k]), key=lambda k: len(names[k])):
        return {key: every[key] for key in keys[:_MOST_ASKED]}
    nearest = difflib.get_close_matches(plain(asked)[:200], set(names.values()), n=12, cutoff=0)
    raise InputError(f"No habit like {asked!r:.60} is logged. You log: {'; '.join(nearest)}.")


def _mornings(db: duckdb.DuckDBPyConnection, day: date, outcome: Outcome) -> Floats:
    rows = [(column, *row) for column in outcome.columns for row in habits.year(db, column, day)]
    series = Counter((column, source) for column, _, _, source in rows).most_common(1)
    values = np.full(WINDOW_DAYS, np.nan)
    for column, index, value, source in rows:
        if (column, source) == series[0][0]:
            values[index] = value
    return values


def _size(pair: Estimate) -> str:
    unit = OUTCOMES[pair.outcome].unit
    digits = 2 if unit == "h" else 1
    effect, low, high = (f"{value:+.{digits}f}" for value in (pair.effect, pair.low, pair.high))
    return (
        f"{effect} {unit} (95% interval {low} to {high}; "
        f"{pair.days_with} days with, {pair.days_without} without)."
    )


def _unclear(habit: Habit, pair: Estimate) -> str:
    return f"{habit.told} and the next morning's {OUTCOMES[pair.outcome].label}: {_size(pair)}"


def _finding(habit: Habit, pair: Estimate, day: date) -> Finding:
    outcome, rises = OUTCOMES[pair.outcome], pair.effect > 0
    side = outcome.higher if rises else outcome.lower
    claim = f"{habit.told} goes with {side} {outcome.label} the next morning"
    insight = Insight(
        id=f"{PATTERN}_{day}_{pair.outcome}_{pair.habit}",
        date=day,
        kind=PATTERN,
        categories=[habit.category, outcome.category],
        what=f"{claim}, by {abs(pair.effect_sd):.1f} SD. {in_plain_words(pair.effect_sd)}",
        why=_WHY,
        when=f"the {WINDOW_DAYS} days to {day}",
        citation=CITATION,
        direction="above" if rises else "below",
        deviation_sd=round(pair.effect_sd, 1),
    )
    return Finding(
        habit=habit.name,
        habit_kind=habit.kind,
        outcome=pair.outcome,
        effect=round(pair.effect, 3),
        interval=(round(pair.low, 3), round(pair.high, 3)),
        unit=outcome.unit,
        p_value=float(f"{pair.p_value:.2g}"),
        days_with=pair.days_with,
        days_without=pair.days_without,
        text=f"{claim}: {_size(pair)}",
        insight=insight,
    )


def _skipped(habit: Habit, pair: Untested) -> Skipped:
    few = "too rare" if pair.days_with <= pair.days_without else "too seldom left out"
    reason = (
        f"{few} ({pair.days_with} mornings after it and {pair.days_without} others; "
        f"each needs {MIN_DAYS})"
        if pair.too_rare
        else "too few days or too little variety to tell it from the weekday and slow drift"
    )
    return Skipped(habit.name, pair.days_with, pair.days_without, reason)
