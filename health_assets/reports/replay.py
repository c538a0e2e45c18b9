"""What the rules would have said under other settings. Both sides are reconstructions."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl

from domains.lines import FOLLOWS
from domains.settings import DomainSettings
from health_assets.base.home import Home
from health_assets.base.output import columns
from health_assets.pipeline.decisions import read_decisions
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.pipeline.refresh import fresh_store
from health_assets.pipeline.stages import STAGES
from health_assets.plans import bedtime
from health_assets.plans.rule_words import title
from health_assets.plans.session import to_do
from health_assets.reports.lines import Standing, chances, newest_day, standing
from health_assets.settings.load import (
    Table,
    assignment,
    deep_merge,
    flatten,
    load_settings,
    read_table,
)
from health_assets.settings.model import Settings
from health_assets.store import tables
from sources.errors import InputError
from sources.settings import SourceSettings
from synthesis.advice.model import Advised
from synthesis.firings import firings, has_data
from synthesis.morning.records import Tonight
from synthesis.rulebook import rules

_DAYS_LISTED = 15
_OF_THE_ADVICE, _ADVISED = ("advice", "zones", "week"), ("advice", "synthesis")
Frames = Mapping[str, pl.DataFrame]


@dataclass(frozen=True)
class SettingChange:
    """The lines are those of the newest day with data, where a default may follow the person."""

    key: str
    before: object
    after: object
    line_before: Standing
    line_after: Standing


@dataclass(frozen=True)
class ActionChange:
    date: date
    domain: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class DayChange:
    date: date
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Rate:
    """The days on which a rule fired, and their share of those on which it could."""

    rule_id: str
    fired_before: int
    fired_after: int
    rate_before: float
    rate_after: float


@dataclass(frozen=True)
class Replay:
    days: int
    days_with_data: int
    days_changed: int
    settings: list[SettingChange]
    changed: list[ActionChange]
    verdicts_changed: list[DayChange]
    rules: list[Rate]
    advice_changed: list[DayChange]


def overlay_of(config: Path | None, assignments: Sequence[str]) -> Table:
    """The keys of a TOML file, under KEY=VALUE pairs."""
    if config is None and not assignments:
        raise InputError("Name the settings to try, with --set KEY=VALUE or --config FILE.")
    overlay = read_table(config) if config else {}
    for text in assignments:
        key, equals, value = text.partition("=")
        if not equals or not key.strip():
            raise InputError(f"--set {text} is not KEY=VALUE. `hai config show` lists the keys.")
        overlay = deep_merge(overlay, assignment(key.strip(), value.strip()))
    return overlay


def replay(
    home: Home, overlay: Mapping[str, object], first: date = date.min, last: date = date.max
) -> Replay:
    """Compare the current settings with `overlay` laid over them. Nothing is stored."""
    current, tried = load_settings(home), load_settings(home, overlay)
    # A rule's line shows in the actions and the verdict. These settings show only in the advice.
    is_of_advice = any(getattr(current, name) != getattr(tried, name) for name in _OF_THE_ADVICE)
    with fresh_store(home) as store:
        advised = {name: tables.read(store, name, first, last) for name in _ADVISED * is_of_advice}
        given = {name: tables.read(store, name) for name in _unaffected(current, tried)}
        before = read_decisions(store, first, last)
        metrics = {limit.metric for rule in rules(current) for limit in rule.limits}
        signals = tables.read(
            store, "snapshot", first, last, columns=", ".join(map(json.dumps, ["date", *metrics]))
        )
        calendar = tables.read(store, "clean", columns="date, field_sources")
        newest = newest_day(calendar)
        drawn = tables.read(store, "thresholds", newest, newest)
    run = Run(tried, calendar["date"][0], calendar["date"][-1])
    rerun = run_stages(home, run, "synthesis", *advised, given=given)
    within = pl.col("date").is_between(first, last)
    after = {name: rerun[name].filter(within) for name in before}
    days = calendar.filter(within).select(has_data=has_data())
    sides = (
        (current, before, signals.hstack(days)),
        (tried, after, rerun["snapshot"].filter(within).hstack(days)),
    )
    with_data = int(days["has_data"].sum())
    actions = _differing(before, after, "action", "date", "domain")
    verdicts = _differing(before, after, "verdict", "date")
    redone = {name: rerun[name].filter(within) for name in advised}
    advice = _advice_changes(advised, redone) if advised else []
    return Replay(
        days=days.height,
        days_with_data=with_data,
        days_changed=len({*actions["date"], *verdicts["date"], *(each.date for each in advice)}),
        settings=_setting_changes(current, tried, drawn, rerun["thresholds"].filter(date=newest)),
        changed=[ActionChange(*row) for row in actions.iter_rows()],
        verdicts_changed=[DayChange(*row) for row in verdicts.iter_rows()],
        rules=_rates(*(_counts(*side) for side in sides)),
        advice_changed=advice,
    )


def _advice_changes(before: Frames, after: Frames) -> list[DayChange]:
    def in_words(frames: Frames) -> dict[date, str]:
        days: dict[date, list[str]] = {}
        for row in map(Advised.of, frames["advice"].to_dicts()):
            days.setdefault(row.date, []).append(to_do(row, "metric") if row.trains else "rest")
        for day, tonight in frames["synthesis"].select("date", "tonight").drop_nulls().rows():
            days[day] += filter(None, [bedtime.advice(Tonight(**tonight))])
        return {day: "; ".join(parts) for day, parts in days.items()}

    old, new = in_words(before), in_words(after)
    return [DayChange(day, was, new.get(day)) for day, was in old.items() if was != new.get(day)]


def _unaffected(current: Settings, tried: Settings) -> tuple[str, ...]:
    """The stored frames to start from. A package can read no settings but its own model's."""
    changed = {name for name, value in tried if value != getattr(current, name)}
    changed |= {key.partition(".")[0] for key in current.written ^ tried.written}
    if changed & SourceSettings.model_fields.keys():
        return ()
    if changed & DomainSettings.model_fields.keys():
        return ("intake", "clean", "workouts", *["calendar"] * ("week" not in changed))
    if "proposals" in changed:
        return ("snapshot", *STAGES["proposals"].inputs)
    return ("intake", "snapshot", "proposals")


def _differing(before: Frames, after: Frames, column: str, *keys: str) -> pl.DataFrame:
    old, new = (
        side["synthesis"]
        .select(*keys, pl.col(column).alias(name))
        .unique(keys, maintain_order=True)
        for name, side in (("before", before), ("after", after))
    )
    joined = old.join(new, on=keys, how="full", coalesce=True, maintain_order="left_right")
    return joined.filter(pl.col("before").ne_missing(pl.col("after"))).sort(
        "date", maintain_order=True
    )


def _setting_changes(
    current: Settings, tried: Settings, drawn: pl.DataFrame, redrawn: pl.DataFrame
) -> list[SettingChange]:
    old, new = (dict(flatten(side.model_dump(mode="json"))) for side in (current, tried))
    # Writing a line's default stops it following the person.
    pinned = (tried.written - current.written) & FOLLOWS.keys()
    return [
        SettingChange(
            key,
            old.get(key),
            value,
            standing(key, old.get(key), drawn, current),
            standing(key, value, redrawn, tried),
        )
        for key, value in new.items()
        if (value != old.get(key) or key in pinned) and value not in ({}, "")
    ]


def _counts(settings: Settings, frames: Frames, days: pl.DataFrame) -> dict[str, tuple[int, float]]:
    """As the audit counts them."""
    fired, counts = firings(**frames), {}
    for rule in rules(settings):
        own, whole = chances(rule, days, fired)
        counts[rule.rule_id] = (own.height, round(own.height / whole, 4) if whole else 0.0)
    return counts


def _rates(old: dict[str, tuple[int, float]], new: dict[str, tuple[int, float]]) -> list[Rate]:
    pairs = ((name, old.get(name, (0, 0.0)), new.get(name, (0, 0.0))) for name in old | new)
    return [Rate(name, was[0], now[0], was[1], now[1]) for name, was, now in pairs]


def replay_text(result: Replay) -> str:
    if not result.settings:
        return "Those are your settings already, so no day would differ."
    tried = [(c.key, f"{c.line_before.text} -> {c.line_after.text}") for c in result.settings]
    parts = [f"Trying:\n{columns(tried, '  ')}"]
    if not result.days_with_data:
        return f"{parts[0]}\n\nThose days hold no data to replay. Bring some in with `hai import`."
    parts.append(
        f"{result.days_changed} of {result.days} days would differ, "
        f"{len(result.verdicts_changed)} of them in the verdict."
    )
    moved = [
        (
            title(r.rule_id),
            f"{r.fired_before} ({r.rate_before:.0%})",
            f"{r.fired_after} ({r.rate_after:.0%})",
        )
        for r in result.rules
        if r.fired_before != r.fired_after
    ]
    if moved:
        parts.append(columns([("Days on which it fires", "Now", "Tried"), *moved], "  "))
    if result.days_changed:
        parts.append(_days_text(result))
    parts.append("Nothing was changed. To keep a setting: `hai config set KEY VALUE`.")
    return "\n\n".join(parts)


def _days_text(result: Replay) -> str:
    lines: dict[date, list[tuple[str, str | None, str | None]]] = {}
    for verdict in result.verdicts_changed:
        lines[verdict.date] = [("verdict", verdict.before, verdict.after)]
    for change in result.changed:
        lines.setdefault(change.date, []).append((change.domain, change.before, change.after))
    for each in result.advice_changed:
        lines.setdefault(each.date, []).append(("advice", each.before, each.after))
    rows = [
        ("" if index else day, name, f"{_words(before)} -> {_words(after)}")
        for day in sorted(lines)[-_DAYS_LISTED:]
        for index, (name, before, after) in enumerate(lines[day])
    ]
    more = len(lines) > _DAYS_LISTED
    head = f"The last {_DAYS_LISTED} of those days (--json has all):" if more else "Those days:"
    return f"{head}\n{columns(rows, '  ')}"


def _words(token: str | None) -> str:
    return (token or "no plan").replace("_", " ")
