"""Applies the cross-domain rules to a row for each date and domain.

Phase A may change actions and confidence. Phase B reads the result, and may only add detail.
"""

import json
from collections.abc import Sequence

import polars as pl

from domains.conditions import RACE_DAY, RECORD
from domains.engine import NO_RECORD
from domains.vocabulary import RACE_DAY_CAUSES
from sources.errors import HaiError
from synthesis.limits import NO_TEXT, detail_of, sentence, shown
from synthesis.overrides import is_overridden
from synthesis.settings import SynthesisSettings
from synthesis.x_rules import PHASE_A, PHASE_B, XRule

FIRING = pl.Struct(
    {
        **dict.fromkeys(("rule_id", "phase", "tier"), pl.String),
        **RECORD,
        **dict.fromkeys(("note", "state", "action", "reason_token"), pl.String),
    }
)
PHASE_B_DOMAINS = ("nutrition",)
_ROW = ("date", "domain")


def phase_a(rows: pl.DataFrame, settings: SynthesisSettings) -> pl.LazyFrame:
    """Adds firings, changed_by and blocked_for (causes). Every rule reads the original proposal."""
    in_play = pl.col("action").is_not_null() & ~pl.col("overridden")
    best = pl.col("precedence").filter(in_play).min().over(_ROW)
    state = (
        pl.when("overridden")
        .then(pl.lit("overridden"))
        .when(in_play & (pl.col("precedence") != best))
        .then(pl.lit("outranked"))
        .otherwise(pl.lit("applied"))
    )
    wins = in_play & (pl.col("state") == "applied")
    outcome = (
        _firings(rows.lazy(), PHASE_A, "a", settings)
        .with_columns(state=state)
        .group_by(_ROW)
        .agg(
            firings=pl.struct(*FIRING.to_schema()),
            changed_by=pl.col("rule_id").filter(wins).first(),
            imposed=pl.col("action").filter(wins).first(),
            token=pl.col("reason_token").filter(wins).first(),
            capped=(pl.col("tier") == "cap_confidence").any(),
            blocked_for=pl.col("cause").filter(in_play & (pl.col("tier") == "block")),
        )
    )
    imposed = pl.col("imposed")
    return (
        rows.lazy()
        .join(outcome, on=_ROW, how="left", maintain_order="left")
        .with_columns(
            pl.col("firings").fill_null(pl.lit([], pl.List(FIRING))),
            action=pl.coalesce(imposed, "action"),
            action_detail=pl.when(imposed.is_not_null())
            .then(detail_of(imposed, pl.col("token")))
            .otherwise("action_detail"),
            confidence=pl.when(pl.col("capped") & (pl.col("confidence") == "high"))
            .then(pl.lit("moderate"))
            .otherwise("confidence"),
        )
    )


def phase_b(
    rows: pl.DataFrame, settings: SynthesisSettings, rules: Sequence[XRule] = PHASE_B
) -> pl.DataFrame:
    for rule in rules:
        fired = _firings(rows.lazy(), [rule], "b", settings).collect()
        _guard(fired)
        added = fired.select(*_ROW, firing=pl.struct(*FIRING.to_schema()))
        rows = rows.join(added, on=_ROW, how="left", maintain_order="left")
        fires, detail = pl.col("firing").is_not_null(), pl.col("action_detail").fill_null("{}")
        extra = {"reason_token": rule.reason_token, **rule.detail}
        texts = rows.filter(fires).select(detail.unique()).to_series()
        merged = {text: json.dumps((json.loads(text) or {}) | extra) for text in texts}
        rows = rows.with_columns(
            action_detail=pl.when(fires).then(detail.replace(merged)).otherwise("action_detail"),
            firings=pl.when(fires).then(pl.concat_list("firings", "firing")).otherwise("firings"),
        ).drop("firing")
    return rows


def _guard(fired: pl.DataFrame) -> None:
    """Phase B runs after the ceilings, so nothing would check an action that it set."""
    oversteps = fired.filter(
        (pl.col("tier") != "adjust")
        | ~pl.col("domain").is_in(PHASE_B_DOMAINS)
        | pl.col("action").is_not_null()
    )
    for row in oversteps.head(1).iter_rows(named=True):
        raise HaiError(
            f"{row['rule_id']} would do more than add detail to nutrition ({row['domain']}, "
            f"{row['date']}), so no plan was made. This is a fault in the rule: please report it.",
            invariant="phase_b_only_adjusts",
        )


def _firings(
    rows: pl.LazyFrame, rules: Sequence[XRule], phase: str, settings: SynthesisSettings
) -> pl.LazyFrame:
    by_force = sorted(rules, key=lambda rule: (rule.tier != "block", not rule.goes_further))
    return pl.concat(
        rows.filter(_fires(rule, settings)).select(
            *_ROW,
            *_evidence(rule, settings),
            rule_id=pl.lit(rule.id),
            phase=pl.lit(phase),
            tier=pl.lit(rule.tier),
            cause=pl.lit(rule.cause, pl.String),
            action=pl.col("domain").replace_strict(rule.actions, return_dtype=pl.String),
            reason_token=_reason_token(rule, settings),
            overridden=is_overridden(rule.cause) if rule.firm and rule.cause else pl.lit(False),
            precedence=pl.lit(by_force.index(rule)),
            state=pl.lit("applied"),
        )
        for rule in rules
    )


def _fires(rule: XRule, settings: SynthesisSettings) -> pl.Expr:
    holds = rule.when.expr(settings)
    if rule.firm and rule.cause in RACE_DAY_CAUSES:
        holds &= ~RACE_DAY.expr(settings)
    if rule.on_actions:
        holds &= ~pl.col("light") & pl.col("action").is_in(rule.on_actions)
    return holds & pl.col("domain").is_in(list(rule.actions))


def _evidence(rule: XRule, settings: SynthesisSettings) -> list[pl.Expr]:
    """The record and the note of the first trigger that was crossed."""
    evidence = NO_RECORD | {"note": NO_TEXT}
    for trigger in reversed(rule.triggers):
        gauge = trigger.gauge(settings)
        own = gauge.record(settings) | {"reading": pl.col(gauge.signal).cast(pl.Float64)}
        reading = shown(own["reading"] / trigger.shown_per, trigger.decimals)
        own["note"] = sentence(trigger.before, reading, f"{trigger.after}.")
        if trigger is not rule.triggers[-1]:
            crossed = gauge.expr(settings)
            own = {key: pl.when(crossed).then(own[key]).otherwise(evidence[key]) for key in own}
        evidence = own
    evidence["note"] = evidence["note"].fill_null(rule.sentence)
    return [value.alias(key) for key, value in evidence.items()]


def _reason_token(rule: XRule, settings: SynthesisSettings) -> pl.Expr:
    if not rule.token_of_all:
        return pl.lit(rule.reason_token, pl.String)
    crossed = {trigger.word: trigger.when.expr(settings) for trigger in rule.triggers}
    tokens = (pl.when(c).then(pl.lit(f"{rule.reason_token}{word}")) for word, c in crossed.items())
    every = pl.when(pl.all_horizontal(crossed.values())).then(pl.lit(rule.token_of_all))
    return pl.coalesce(every, *tokens)
