"""Turns a domain's declaration into one lazy query over all days."""

import json
from collections.abc import Iterable

import polars as pl

from domains.common import INSUFFICIENT
from domains.conditions import RECORD
from domains.model import COVERAGE, STATUS, Advice, Case, Concern, Domain, Reading, Rule
from domains.numbers import rounded
from domains.settings import DomainSettings, setting
from domains.vocabulary import CONFIDENCES, DEFER, UNKNOWN

_NO_TEXT = pl.lit(None, pl.String)
NO_RECORD = {name: pl.lit(None, dtype) for name, dtype in RECORD.items()}
_CONCERNS = pl.List(pl.Struct({"band": pl.String, "value": pl.String, **RECORD}))
_CONFIDENCE_BY_COVERAGE = {"full": "high", "insufficient": "low"}


def evaluate(domain: Domain, days: pl.LazyFrame, settings: DomainSettings) -> pl.LazyFrame:
    """Each step may read the columns that the steps before it added."""
    fired = {_fired(rule): rule.when.expr(settings) for rule in domain.rules}
    known = pl.col("status_of_known")
    return (
        days.with_columns(m.compute(settings).alias(m.name) for m in domain.measures)
        .with_columns(label(band.cases, settings).alias(band.name) for band in domain.bands)
        .with_columns(label(domain.coverage.cases, settings).alias(COVERAGE))
        .with_columns(status_of_known=label(domain.statuses, settings))
        .with_columns(
            _first([(INSUFFICIENT.expr(settings), pl.lit(UNKNOWN))], known).alias(STATUS),
            score=_score(domain, settings),
        )
        .with_columns(**fired, _advice=_advice_index(domain, settings))
        .with_columns(_blocked=_blocked(domain), capped_confidence=_cap(domain))
        .with_columns(**_unforced(domain))
        .select(
            "date",
            *domain.band_names,
            pl.concat_list(pl.struct(band=pl.lit(n), value=n) for n in domain.band_names).alias(
                "bands"
            ),
            STATUS,
            "score",
            _uncertainty(domain, settings).alias("uncertainty"),
            _forced(domain, pl.when("_blocked").then(pl.lit(DEFER))).alias("forced_action"),
            "capped_confidence",
            _decisions(domain, settings).alias("policy_decisions"),
            *_proposal(domain),
            _rationale(domain).alias("rationale"),
            "unforced_action",
            "unforced_detail",
            "unforced_confidence",
            known,
            _concerns(domain, settings).alias("concerns"),
        )
    )


def _first(cases: Iterable[tuple[pl.Expr, pl.Expr]], otherwise: pl.Expr = _NO_TEXT) -> pl.Expr:
    chosen = otherwise
    for test, value in reversed(list(cases)):
        chosen = pl.when(test).then(value).otherwise(chosen)
    return chosen


def label(cases: Iterable[Case], settings: DomainSettings) -> pl.Expr:
    return _first((when.expr(settings), pl.lit(value)) for value, when in cases)


def _struct(**fields: pl.Expr) -> pl.Expr:
    return pl.struct(value.alias(name) for name, value in fields.items())


def _present(items: Iterable[pl.Expr]) -> pl.Expr:
    # On structs, a filter is several times faster than list.drop_nulls.
    return pl.concat_list(list(items)).list.filter(pl.element().is_not_null())


def _score(domain: Domain, settings: DomainSettings) -> pl.Expr:
    table = setting(settings, domain.penalty_table)
    lost = pl.sum_horizontal(
        when.expr(settings).cast(pl.Float64) * float(getattr(table, key))
        for key, when in domain.penalties.items()
    )
    return pl.when(~INSUFFICIENT.expr(settings)).then(rounded((1 - lost).clip(0, 1), 2))


def _fired(rule: Rule) -> str:
    return f"_fired_{rule.id}"


def _any_fired(rules: Iterable[Rule]) -> pl.Expr:
    return pl.any_horizontal(pl.lit(False), *map(_fired, rules))


def _blocked(domain: Domain) -> pl.Expr:
    blocks = _any_fired(rule for rule in domain.rules if rule.decision == "block")
    return blocks & ~_any_fired(rule for rule in domain.rules if rule.lifts_block)


def _cap(domain: Domain) -> pl.Expr:
    return _first(
        (pl.col(_fired(rule)), pl.lit(level))
        for level in CONFIDENCES
        for rule in domain.rules
        if rule.caps_at == level
    )


def _capped(confidence: pl.Expr) -> pl.Expr:
    cap = pl.col("capped_confidence")
    lowers = (cap == "low") | ((cap == "moderate") & (confidence == "high"))
    return pl.when(lowers).then(cap).otherwise(confidence)


def _advice_index(domain: Domain, settings: DomainSettings) -> pl.Expr:
    rows = ((row.when.expr(settings), pl.lit(index)) for index, row in enumerate(domain.matrix))
    return _first(rows, pl.lit(None, pl.Int32))


def _detail(advice: Advice) -> pl.Expr:
    if not any(isinstance(value, Reading) for value in advice.detail.values()):
        return _json(dict(advice.detail)) if advice.detail else _NO_TEXT
    values = {
        key: rounded(pl.col(v.signal), v.decimals) if isinstance(v, Reading) else pl.lit(v)
        for key, v in advice.detail.items()
    }
    return _struct(**values).struct.json_encode()


def _json(detail: object) -> pl.Expr:
    return pl.lit(json.dumps(detail, separators=(",", ":")))


def _unforced(domain: Domain) -> dict[str, pl.Expr]:
    """The proposal with every escalation set aside."""
    blocked = pl.col("_blocked")
    rows = [(pl.col("_advice") == index, row) for index, row in enumerate(domain.matrix)]
    actions = _first((chosen, pl.lit(row.action)) for chosen, row in rows)
    details = _first((chosen, _detail(row)) for chosen, row in rows if row.detail)
    confidence = pl.col(COVERAGE).replace_strict(_CONFIDENCE_BY_COVERAGE, default="moderate")
    return {
        "unforced_action": _first([(blocked, pl.lit(DEFER))], actions),
        "unforced_detail": _first([(blocked, _NO_TEXT)], details),
        "unforced_confidence": _first([(blocked, pl.lit("low"))], _capped(confidence)),
    }


def _forced(domain: Domain, otherwise: pl.Expr) -> pl.Expr:
    forced = ((pl.col(_fired(rule)), pl.lit(rule.forces)) for rule in domain.escalations)
    return _first(forced, otherwise)


def _proposal(domain: Domain) -> list[pl.Expr]:
    rules = domain.escalations
    details = ((pl.col(_fired(r)), _json({"reason_token": r.reason_token})) for r in rules)
    confidence = [(_any_fired(rules), _capped(pl.lit("moderate")))]
    return [
        _forced(domain, pl.col("unforced_action")).alias("action"),
        _first(details, pl.col("unforced_detail")).alias("action_detail"),
        _first(confidence, pl.col("unforced_confidence")).alias("confidence"),
    ]


def _unset(domain: Domain, settings: DomainSettings) -> list[str]:
    return [key for key in domain.required_settings if setting(settings, key) is None]


def _uncertainty(domain: Domain, settings: DomainSettings) -> pl.Expr:
    tokens = {f"setting_missing:{key}": (pl.lit(True), None) for key in _unset(domain, settings)}
    found: dict[str, tuple[pl.Expr, pl.Expr | None]] = {
        **tokens,
        **{doubt.token: (doubt.when.expr(settings), doubt.suffix) for doubt in domain.doubts},
        **{rule.token: (pl.col(_fired(rule)), None) for rule in domain.rules if rule.token},
    }
    return _present(
        pl.when(test).then(pl.lit(token) if suffix is None else pl.lit(token) + suffix)
        for token, (test, suffix) in sorted(found.items(), key=lambda item: item[0])
    )


def _decision(rule: Rule, note: str, settings: DomainSettings) -> pl.Expr:
    fired = pl.col(_fired(rule))
    record = _struct(
        rule_id=pl.lit(rule.id),
        decision=_first([(fired, pl.lit(rule.decision))], pl.lit("allow")),
        note=_first([(fired, pl.lit(note))], pl.lit(rule.idle, pl.String)),
        **(rule.gauge.record(settings) if rule.gauge else NO_RECORD),
    )
    return record if rule.idle else pl.when(fired).then(record)


def _decisions(domain: Domain, settings: DomainSettings) -> pl.Expr:
    unset = _unset(domain, settings)
    ask = f"No advice until you set {' and '.join(unset)}, with `hai config set KEY VALUE`."
    return _present(
        _decision(rule, ask if unset and rule.decision == "block" else rule.note, settings)
        for rule in domain.rules
    )


def _concerns(domain: Domain, settings: DomainSettings) -> pl.Expr:
    def found(concern: Concern) -> pl.Expr:
        band, gauge = concern.band, concern.gauge
        record = gauge.record(settings) if gauge else NO_RECORD | {"metric": pl.lit(band.signal)}
        told = _struct(band=pl.lit(band.name), value=pl.col(band.name), **record)
        return pl.when(band.is_(*concern.values).expr(settings)).then(told)

    return _present(map(found, domain.concerns)) if domain.concerns else pl.lit([], _CONCERNS)


def _rationale(domain: Domain) -> pl.Expr:
    def stated(label: str, column: str, quiet: tuple[str, ...] = ()) -> pl.Expr:
        value = pl.col(column)
        return pl.when(~value.is_in([UNKNOWN, *quiet])).then(pl.lit(f"{label}=") + value)

    bands = (stated(band.name, band.name, band.quiet) for band in (*domain.bands, domain.coverage))
    return _present([stated(f"{domain.name}_status", STATUS), *bands])
