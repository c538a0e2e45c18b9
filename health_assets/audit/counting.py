"""For each rule: how often it fired, and what came of it."""

from datetime import timedelta

import polars as pl

from health_assets.audit import flags
from health_assets.audit.report import SMALL_COUNT, Audit, Flag, NextMorning, RuleAudit
from health_assets.audit.reviews import Reviews, reviews_by_rule
from health_assets.audit.text import often_lines
from health_assets.home import Home
from health_assets.pipeline.decisions import read_decisions
from health_assets.pipeline.refresh import fresh_store
from health_assets.settings.load import load_settings
from health_assets.settings.model import Settings
from health_assets.store import tables
from health_assets.store.database import Store
from synthesis.firings import firings, has_data
from synthesis.rulebook import Rule, rules

_MORNING = ("sleep_hours", "hrv_ratio_vs_baseline", "resting_hr_ratio_vs_baseline")


def audit_home(home: Home) -> Audit:
    with fresh_store(home) as store:
        return audit(store, load_settings(home))


def flagged_lines(home: Home) -> list[str]:
    """What an import ends with. Empty if the audit flags nothing."""
    report = audit_home(home)
    lines = often_lines(report)
    silent = [r.rule_id for r in report.rules if r.flag and r.flag.kind == "cannot_fire"]
    if silent:
        lines.append(
            f"These rules cannot fire on your data so far: {', '.join(silent)}. "
            "`hai rules audit` says what each needs."
        )
    return lines


def audit(store: Store, settings: Settings) -> Audit:
    """Firings are those of the stored reconstruction, which `settings` must have made."""
    snapshot, clean = tables.read(store, "snapshot"), tables.read(store, "clean")
    fired = firings(**read_decisions(store))
    with_data = pl.col("date").is_in(clean.filter(has_data())["date"].implode())
    days = snapshot.filter(with_data).height
    evidence, signals = _ever_known(clean), _ever_known(snapshot)
    mornings = snapshot.select(pl.col("date") - timedelta(1), *_MORNING).filter(
        pl.any_horizontal(pl.col(_MORNING).is_not_null())
    )
    reviews = reviews_by_rule(store)
    found = []
    for rule in rules(settings):
        metrics = [limit.metric for limit in rule.limits]
        own = fired.filter(pl.col("rule_id") == rule.rule_id).join(
            snapshot.select("date", *metrics), on="date"
        )
        # Deferrals and the like fire on every empty day too, which says nothing about them.
        own = own if rule.authority else own.filter(with_data)
        # Nor does a morning without a rule's reading say where its line belongs.
        known = pl.any_horizontal(pl.col(metrics).is_not_null()) if metrics else pl.lit(True)
        could_fire = (with_data & known) | pl.col("date").is_in(own["date"].implode())
        whole = snapshot.select(could_fire.sum()).item()
        if own.height:
            flag = flags.fires_often(rule, own, whole, settings)
        else:
            flag = flags.cannot_fire(rule, evidence, signals) if days else None
        reviewed = reviews.get(rule.rule_id.lower(), Reviews())
        found.append(_counted(rule, own, whole, mornings, reviewed, flag))
    return Audit(days, found)


def _ever_known(frame: pl.DataFrame) -> set[str]:
    return {column.name for column in frame if column.null_count() < frame.height}


def _counted(
    rule: Rule,
    fired: pl.DataFrame,
    days: int,
    mornings: pl.DataFrame,
    reviews: Reviews,
    flag: Flag | None,
) -> RuleAudit:
    after_firing = mornings["date"].is_in(fired["date"].implode())
    return RuleAudit(
        rule_id=rule.rule_id,
        kind=rule.kind,
        authority=rule.authority,
        days=days,
        fired=fired.height,
        rate=round(fired.height / days, 4) if days else 0.0,
        changed_action=int(fired["changed_action"].sum()),
        lifted=int((fired["state"] == "lifted").sum()),
        overridden=int((fired["state"] == "overridden").sum()),
        reviewed=len(reviews.reviewed),
        followed=len(reviews.reviewed - reviews.ignored),
        disagreed=len(reviews.disagreed),
        small_count=0 < fired.height < SMALL_COUNT,
        next_morning=_means(mornings.filter(after_firing)),
        other_mornings=_means(mornings.filter(~after_firing)) if fired.height else None,
        flag=flag,
    )


def _means(mornings: pl.DataFrame) -> NextMorning | None:
    if mornings.is_empty():
        return None
    return NextMorning(mornings.height, *mornings.select(pl.col(_MORNING).mean().round(3)).row(0))
