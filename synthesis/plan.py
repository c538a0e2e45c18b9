"""Proposals to a plan: phase A, the breakers' ceilings, phase B, and the verdict."""

import polars as pl

from domains import lines
from domains.conditions import PLAN_IS_LIGHT
from domains.engine import label
from domains.model import graded
from domains.signals.declared import SIGNALS
from domains.training.by_day import with_sessions_read
from domains.vocabulary import UNKNOWN
from synthesis import allowance, tonight, verdict, x_rules
from synthesis.breakers import SCHEMA as BREAKERS
from synthesis.ceilings import apply_ceilings, lowest_ceilings
from synthesis.phases import phase_a, phase_b
from synthesis.settings import SynthesisSettings
from synthesis.stand_in import standing_in, stood_down

COLUMNS = (
    *("date", "domain", "planned_action", "planned_detail", "planned_confidence"),
    *("action", "action_detail", "confidence", "firings", "ceiling", "ceiling_by", "changed_by"),
    *("vote", "verdict", "verdict_basis", "voting_sport", "decided_by"),
    *("endurance_action", "endurance_vote", "endurance_status", "endurance_concerns"),
    *(*allowance.COLUMNS, "tonight"),
)
_PROPOSED: dict[str, pl.DataType] = {
    **dict.fromkeys(("domain", "action", "action_detail", "confidence"), pl.String()),
    **dict.fromkeys(("sleep_debt_band", "garmin_stress_band"), pl.String()),
    **dict.fromkeys(("status", "status_of_known", "escalation", "escalation_cause"), pl.String()),
    "overridden_causes": pl.List(pl.String),
    "author": pl.String(),
    "concerns": pl.List(pl.Struct({"band": pl.String})),
}
_ENDURANCE = {
    "date": pl.Date(),
    **dict.fromkeys(("action", "action_detail", "status"), pl.String()),
    "concerns": pl.List(pl.String),
}


def synthesize(
    proposals: pl.DataFrame,
    breakers: pl.DataFrame,
    snapshot: pl.DataFrame,
    settings: SynthesisSettings,
    thresholds: pl.DataFrame | None = None,
    endurance: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """A row for each date and domain that has a proposal."""
    tests = [*x_rules.conditions(settings), *verdict.CONDITIONS, *allowance.CONDITIONS]
    read = {name for test in tests for name in test.columns()}
    read.update(verdict.SIGNALS_READ, tonight.SIGNALS_READ)
    keys = (key for test in tests for key in test.setting_keys())
    other = pl.DataFrame(schema=_ENDURANCE) if endurance is None else endurance
    proposed = other.select(
        "date",
        endurance_action="action",
        endurance_detail="action_detail",
        endurance_status="status",
        endurance_concerns="concerns",
    )
    days = (
        snapshot.select("date", *sorted(read & SIGNALS.keys()))
        .hstack(lines.columns_of(snapshot, thresholds, keys, settings))
        .join(proposed, on="date", how="left", maintain_order="left")
        .lazy()
        .with_columns(
            light=PLAN_IS_LIGHT.expr(settings),
            rest_day=pl.col("session_sport").eq_missing("rest"),
            voting_sport=verdict.voting_sport(),
        )
    )
    rows = (
        proposals.lazy()
        .select("date", *_PROPOSED)
        .with_columns(
            planned_action="action", planned_detail="action_detail", planned_confidence="confidence"
        )
        .join(days, on="date", maintain_order="left")
        .pipe(standing_in, settings)
        .collect()
    )
    ceilings = lowest_ceilings(breakers)
    drafts = apply_ceilings(stood_down(phase_a(rows, settings)), ceilings)
    decided = (
        verdict.with_verdict(drafts, ceilings, settings)
        .pipe(allowance.with_allowance, settings)
        .pipe(tonight.with_tonight, breakers, settings.advice.tonight)
        .collect()
    )
    return phase_b(decided, settings).select(COLUMNS)


def synthesize_flat(rows: pl.DataFrame, settings: SynthesisSettings) -> pl.DataFrame:
    """`synthesize` with no breakers, for cases that state their inputs directly.

    A row holds date, domain, action, confidence, and its day's signals and bands; a column that
    is left out is unknown.
    """
    dtypes = {name: signal.dtype for name, signal in SIGNALS.items()} | _PROPOSED
    given = {n: pl.col(n) if n in rows.columns else pl.lit(None) for n in dtypes}
    by_score = graded(
        "garmin_all_day_stress",
        ">=",
        "synthesis.x_rules.x7",
        "low",
        **{value: f"{value}_min_score" for value in ("very_high", "high", "moderate")},
    )
    stated = pl.col("garmin_stress_band").replace(UNKNOWN, None)
    filled = rows.select(
        "date", **{name: value.cast(dtypes[name]) for name, value in given.items()}
    ).with_columns(stated.fill_null(label(by_score.cases, settings)))
    return synthesize(
        filled, pl.DataFrame(schema=BREAKERS), with_sessions_read(filled.unique("date")), settings
    )
