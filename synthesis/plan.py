"""Proposals to a plan: phase A, the breakers' ceilings, phase B, and the verdict."""

import polars as pl

from domains.plan_words import plan_has, plan_is_light
from synthesis import verdict, x_rules
from synthesis.breakers import SCHEMA as BREAKERS
from synthesis.ceilings import apply_ceilings, lowest_ceilings
from synthesis.phases import phase_a, phase_b
from synthesis.settings import SynthesisSettings

COLUMNS = (
    *("date", "domain", "planned_action", "planned_detail", "planned_confidence"),
    *("action", "action_detail", "confidence", "firings", "ceiling", "ceiling_by", "changed_by"),
    *("vote", "verdict", "verdict_basis", "voting_sport"),
)
_SIGNALS: dict[str, pl.DataType] = {
    "planned_session_type": pl.String(),
    **dict.fromkeys((*x_rules.SIGNALS_READ, *verdict.SIGNALS_READ), pl.Float64()),
}
_PROPOSED: dict[str, pl.DataType] = {
    **dict.fromkeys(("domain", "action", "action_detail", "confidence"), pl.String()),
    **dict.fromkeys(("sleep_debt_band", "garmin_stress_band", "escalation_cause"), pl.String()),
    "overridden_causes": pl.List(pl.String),
}
# "Hill sprints, 2 min rest" has the word too, and must not slip past a ceiling.
_NOTHING_BUT_REST = r"(?i)^\P{L}*(full\P{L}+)?rest(\P{L}+day)?\P{L}*$"


def synthesize(
    proposals: pl.DataFrame,
    breakers: pl.DataFrame,
    snapshot: pl.DataFrame,
    settings: SynthesisSettings,
) -> pl.DataFrame:
    """A row for each date and domain that has a proposal."""
    days = (
        snapshot.lazy()
        .select("date", *_SIGNALS)
        .with_columns(
            light=plan_is_light(),
            rest_day=plan_is_light() & plan_has("rest"),
            only_rest=pl.col("planned_session_type")
            .str.contains(_NOTHING_BUT_REST)
            .fill_null(False),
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
        .collect()
    )
    ceilings = lowest_ceilings(breakers)
    drafts = apply_ceilings(phase_a(rows, settings), ceilings)
    decided = verdict.with_verdict(drafts, ceilings, settings).collect()
    return phase_b(decided, settings).select(COLUMNS)


def synthesize_flat(rows: pl.DataFrame, settings: SynthesisSettings) -> pl.DataFrame:
    """`synthesize` with no breakers, for cases that state their inputs directly.

    A row holds date, domain, action, confidence, and its day's signals and bands; a column that
    is left out is unknown.
    """
    filled = rows.select(
        "date",
        *(
            (pl.col(name) if name in rows.columns else pl.lit(None)).cast(dtype).alias(name)
            for name, dtype in (_SIGNALS | _PROPOSED).items()
        ),
    )
    return synthesize(filled, pl.DataFrame(schema=BREAKERS), filled.unique("date"), settings)
