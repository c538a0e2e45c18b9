"""Every rule in force, in one list: the domains' own, the cross-domain rules and the breakers."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

from domains import model
from domains.conditions import Compare, Operator
from domains.lines import DEFAULT, SET, is_set
from domains.registry import DOMAINS
from synthesis.breaker_settings import Authority, Breaker
from synthesis.breakers import trips
from synthesis.exits import exit_goal
from synthesis.limits import plain
from synthesis.settings import SynthesisSettings
from synthesis.x_rules import X_RULES, XRule

_SHARED_COLUMNS = ("rule_id", "kind", "slug", "sentence", "citation", "cause", "authority", "exit")
_EFFECTS = {
    "hard_stop": "the day is for rest, and nothing sets that aside",
    "firm": "training is capped, unless you override it",
    "liftable": "training is capped, unless this morning's HRV lifts it or you override it",
    "advisory": "the plan gives advice",
}


@dataclass(frozen=True)
class Limit:
    """Crossed when `metric` `operator` the line of `setting`, which may follow the person.

    `metric_once_set` is what the rule reads when the user fixes that line.
    """

    metric: str
    operator: Operator
    setting: str
    follows: bool
    metric_once_set: str

    @classmethod
    def of(cls, gauge: Compare, settings: SynthesisSettings) -> "Limit":
        follows = gauge.follows(settings) is not None
        return cls(gauge.metric(settings), gauge.operator, gauge.setting, follows, gauge.signal)


@dataclass(frozen=True)
class Rule:
    """A rule with no `authority` raises no alarm. Crossing any of its `limits` can fire it."""

    rule_id: str
    kind: Literal["r_rule", "escalation", "x_rule", "breaker"]
    slug: str
    sentence: str
    citation: str
    cause: str | None = None
    authority: Authority | None = None
    exit: str | None = None
    limits: tuple[Limit, ...] = ()


def rules(settings: SynthesisSettings) -> list[Rule]:
    return [
        *(_of_domain(rule, settings) for rule in domain_rules().values()),
        *(_of_x_rule(rule, settings) for rule in X_RULES.values()),
        *(_of_breaker(*entry, settings) for entry in settings.enabled_breakers().items()),
    ]


def rulebook(settings: SynthesisSettings) -> pl.DataFrame:
    """A row for each rule, with its first limit. `value` and `origin` are the settings' own."""

    def first(limits: tuple[Limit, ...]) -> tuple[object, ...]:
        for limit in limits:
            origin = SET if is_set(limit.setting, settings) else DEFAULT
            return limit.metric, limit.setting, origin, float(settings.at(limit.setting))
        return (None,) * 4

    rows = [
        (
            *(getattr(rule, name) for name in _SHARED_COLUMNS),
            *first(rule.limits),
        )
        for rule in rules(settings)
    ]
    schema = dict.fromkeys((*_SHARED_COLUMNS, "metric", "setting", "origin"), pl.String)
    return pl.DataFrame(rows, schema=schema | {"value": pl.Float64}, orient="row")


def domain_rules() -> dict[str, model.Rule]:
    """A rule that several domains share is listed once."""
    return {rule.id: rule for domain in DOMAINS.values() for rule in domain.rules}


def escalation_causes() -> dict[str, str | None]:
    return {rule.id: rule.cause for domain in DOMAINS.values() for rule in domain.escalations}


def _of_domain(rule: model.Rule, settings: SynthesisSettings) -> Rule:
    named = (rule.slug, rule.sentence, rule.citation)
    if rule.decision != "escalate":
        return Rule(rule.id, "r_rule", *named)
    limits = (Limit.of(rule.gauge, settings),) if rule.gauge and rule.setting else ()
    return Rule(rule.id, "escalation", *named, rule.cause, "firm", rule.exit, limits)


def _of_x_rule(rule: XRule, settings: SynthesisSettings) -> Rule:
    gauges = [trigger.gauge(settings) for trigger in rule.triggers]
    limits = tuple(Limit.of(gauge, settings) for gauge in gauges if gauge.setting)
    lines = (
        plain(gauge.threshold(settings) / trigger.shown_per)
        for gauge, trigger in zip(gauges, rule.triggers, strict=True)
    )
    return Rule(
        *(rule.id, "x_rule", rule.slug, rule.sentence, rule.citation, rule.cause),
        authority="firm" if rule.firm else None,
        exit=rule.exit and rule.exit.format(*lines),
        limits=limits,
    )


def effect_of(authority: str, *, limits: bool) -> str:
    """What a tripped breaker does. One that `limits` no domain only advises."""
    return _EFFECTS[authority if limits else "advisory"]


def _of_breaker(name: str, breaker: Breaker, settings: SynthesisSettings) -> Rule:
    effect = effect_of(breaker.authority, limits=bool(breaker.binding_ceilings()))
    return Rule(
        name,
        "breaker",
        name.replace("_", "-"),
        f"When {breaker.metric} {breaker.operator} {plain(breaker.value)}, {effect}.",
        model.PRODUCT_DEFAULT,
        breaker.cause,
        breaker.authority,
        exit_goal(breaker),
        (Limit.of(trips(name, breaker), settings),),
    )
