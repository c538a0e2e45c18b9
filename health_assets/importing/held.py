"""The sources that a home holds: what each gave, and forgetting one."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl

from health_assets import clock
from health_assets.home import Home
from health_assets.settings.load import load_settings
from health_assets.store import raw
from health_assets.store.database import locked, open_store
from sources.errors import InputError, NotFoundError
from sources.feeds import SOURCE_LABELS, TYPED
from sources.files.text import key_of

# Said beside any attempt to forget the source.
NOT_FORGOTTEN = {
    "reference": "Only its wearable rows and workouts can be forgotten. The check-ins, meals, gym "
    "sets, notes, exercises, memory, plans and outcomes that it brought are in the journal, and "
    "still count. To be rid of them, `hai restore` a backup made before the import."
}
_TYPED_KINDS = ("readiness", "stress", "nutrition", "log", "gym")
_TYPED = """
    SELECT list(DISTINCT date), list(DISTINCT field.key) FILTER (field.type != 'NULL'),
        bool_or(kind = 'gym')
    FROM entry_history LEFT JOIN json_each(data, '$.values') AS field ON true
    WHERE list_contains(?, kind) AND NOT superseded
"""
_RECORD_NAMES = {"workout": "workouts", "set": "sets"}


@dataclass(frozen=True)
class SourceSummary:
    """`fields` are evidence columns, then "workouts" and "sets". `age_days` is since `last`."""

    source: str
    label: str
    first: date
    last: date
    days: int
    age_days: int
    fields: tuple[str, ...]


def list_sources(home: Home) -> list[SourceSummary]:
    """Each source that gave anything, in the order of the merge."""
    if not home.exists():
        return []
    settings, today = load_settings(home), clock.today(home)
    fields = settings.evidence_fields()
    records = raw.read(home, fields).filter(pl.col("kind") != "pulled")
    given = {TYPED: _typed(home)}
    for (source,), frame in records.partition_by("source", as_dict=True).items():
        filled = {name for name in fields if frame[name].count()}
        kinds = {_RECORD_NAMES.get(kind, kind) for kind in frame["kind"].unique()}
        given[source] = (set(frame["date"].unique()), filled | kinds)
    summaries = []
    for source in dict.fromkeys([*settings.merge.order, *SOURCE_LABELS]):
        days, names = given.get(source, (set(), set()))
        if days:
            listed = tuple(name for name in (*fields, *_RECORD_NAMES.values()) if name in names)
            first, last, label = min(days), max(days), SOURCE_LABELS[source]
            age_days = (today - last).days
            summaries.append(SourceSummary(source, label, first, last, len(days), age_days, listed))
    return summaries


def _typed(home: Home) -> tuple[set[date], set[str]]:
    with open_store(home) as store:
        [(days, names, has_sets)] = store.db.execute(_TYPED, [list(_TYPED_KINDS)]).fetchall()
    return set(days or ()), {*(names or ()), *(["sets"] if has_sets else [])}


def source_named(name: str) -> str:
    """Takes intervals.icu and intervals-icu for intervals_icu."""
    for source, label in SOURCE_LABELS.items():
        if key_of(name) in (key_of(source), key_of(label)):
            return source
    names = ", ".join(source for source in SOURCE_LABELS if source != TYPED)
    raise InputError(f"{name!r} is not a source. Use one of {names}.")


def forget(home: Home, source: str) -> Path:
    """Move all that `source` gave out of the evidence, and return where it now lies."""
    if source == TYPED:
        raise InputError("What you typed stays in the journal. To correct it, enter it again.")
    folder = home.raw_dir / source
    if not any(folder.glob("*.parquet")):
        advice = NOT_FORGOTTEN.get(source, "`hai sources` lists what is.")
        raise NotFoundError(f"No record from {source} is stored. {advice}")
    aside = home.root / "forgotten" / f"{source}-{clock.now():%Y%m%dT%H%M%S%f}"
    with locked(home):
        aside.parent.mkdir(mode=0o700, exist_ok=True)
        folder.rename(aside)
    return aside
