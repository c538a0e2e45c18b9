"""Invented mornings, taken from their signals through the real rules to a plan."""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from domains import registry
from domains.signals.declared import signals_of
from domains.training.by_day import with_sessions_read
from sources import rolling
from synthesis.breakers import breakers
from synthesis.plan import synthesize
from synthesis.proposals import proposals
from synthesis.settings import SynthesisSettings

FIRST = date(2025, 3, 3)
RESTED = {
    "sleep_hours": 8.0,
    "sleep_duration": 8.0,
    "resting_hr": 50.0,
    "soreness_self_report": "low",
    "weekly_mileage_m": 40_000.0,
    "weekly_mileage_baseline_m": 40_000.0,
    "acwr_ratio": 1.0,
    "run_days_28d": 16,
    "sessions_last_28d": 9,
    "strength_days_28d": 9,
    "planned_session_type": "intervals_4x4",
}
GOOD_HRV = {
    "hrv_ms": 60.0,
    "hrv_kind": "rmssd",
    "hrv_baseline": 60.0,
    "hrv_baseline_readings": 14,
    "hrv_above_red_line_ms": 30.0,
    "hrv_red_line_ms": 30.0,
}
_SUBMITTED = {
    "date": pl.Date,
    **dict.fromkeys(("domain", "proposal_id", "action", "action_detail", "confidence"), pl.String),
    **dict.fromkeys(("rationale", "uncertainty"), pl.List(pl.String)),
}


def settings_of(**table):
    return SynthesisSettings.model_validate(table)


def slept(hours):
    return {"sleep_hours": hours, "sleep_duration": hours}


def snapshot_of(mornings, settings):
    schema = {"date": pl.Date} | {name: s.dtype for name, s in signals_of(settings).items()}
    rows = [
        {"date": FIRST + timedelta(n), "causes_set_aside": morning.get("overridden"), **morning}
        for n, morning in enumerate(mornings)
    ]
    ratio = rolling.ratio(pl.col("hrv_ms"), pl.col("hrv_baseline"))
    return with_sessions_read(pl.DataFrame(rows, schema=schema)).with_columns(
        pl.col("hrv_ratio_vs_baseline").fill_null(ratio)
    )


def overrides_of(mornings):
    rows = [
        (FIRST + timedelta(n), "a rule", cause)
        for n, morning in enumerate(mornings)
        for cause in morning.get("overridden", ())
    ]
    schema = {"date": pl.Date, "rule": pl.String, "cause": pl.String}
    return pl.DataFrame(rows, schema=schema, orient="row")


def _submitted(mornings):
    rows = [
        (FIRST + timedelta(n), domain, "prop_01", action, None, confidence, ["Mine."], [])
        for n, morning in enumerate(mornings)
        for domain, (action, confidence) in morning.get("agent", {}).items()
    ]
    return pl.DataFrame(rows, schema=_SUBMITTED, orient="row")


@dataclass
class Morning:
    proposals: dict
    breakers: dict
    plan: dict

    @property
    def verdict(self):
        (verdict,) = {row["verdict"] for row in self.plan.values()}
        return verdict

    @property
    def basis(self):
        return next(iter(self.plan.values()))["verdict_basis"]

    def action(self, domain):
        return self.plan[domain]["action"]

    def firings(self, domain):
        return {firing["rule_id"]: firing["state"] for firing in self.plan[domain]["firings"]}


def tripped(mornings, settings=None):
    """For each morning, its breakers by id."""
    settings = settings or settings_of()
    frame = breakers(snapshot_of(mornings, settings), overrides_of(mornings), settings)
    return _by_day(frame, "breaker", len(mornings))


def frames_of(mornings, settings):
    """A morning holds signals, and may hold `overridden` causes and an `agent`'s proposals."""
    snapshot, overrides = snapshot_of(mornings, settings), overrides_of(mornings)
    classified = {}
    for name in registry.DOMAINS:
        classified[name] = registry.classify(name, snapshot, settings, classified.get("recovery"))
    proposed = proposals(classified, _submitted(mornings), overrides, settings)
    held = breakers(snapshot, overrides, settings)
    return proposed, held, synthesize(proposed, held, snapshot, settings)


def planned(mornings, settings=None):
    frames = frames_of(mornings, settings or settings_of())
    keys = ("domain", "breaker", "domain")
    parts = (_by_day(frame, key, len(mornings)) for frame, key in zip(frames, keys, strict=True))
    return [Morning(*day) for day in zip(*parts, strict=True)]


def _by_day(frame, key, count):
    days = [{} for _ in range(count)]
    for row in frame.iter_rows(named=True):
        days[(row["date"] - FIRST).days][row[key]] = row
    return days
