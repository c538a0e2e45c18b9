"""For each rule: how often it fired, and what came of it."""

from dataclasses import replace
from datetime import timedelta

import polars as pl

from health_assets.base.home import Home
from health_assets.pipeline.decisions import read_decisions
from health_assets.pipeline.refresh import fresh_store
from health_assets.reports.audit import flags, payoff
from health_assets.reports.audit.report import (
    SMALL_COUNT,
    Audit,
    Flag,
    NextMorning,
    Payoff,
    RuleAudit,
)
from health_assets.reports.audit.reviews import Reviews, reviews_by_rule
from health_assets.reports.audit.text import often_lines
from health_assets.reports.cautions import MORNING
from health_assets.reports.lines import (
    Standing,
    chances,
    lines_of,
    newest_day,
    reads_status,
)
from health_assets.settings.load import load_settings
from health_assets.settings.model import Settings
from health_assets.store import tables
from health_assets.store.database import Store
from synthesis.firings import firings, has_data
from synthesis.rulebook import Rule, rules


def audit_home(home: Home) -> Audit:
    with fresh_store(home) as store:
        return audit(store, load_settings(home))


def flagged_lines(home: Home) -> list[str]:
    """What an import ends with. Empty if the audit flags nothing."""
    report = audit_home(home)
    lines = often_lines(report)
    if silent := sum(bool(r.flag and r.flag.kind == "cannot_fire") for r in report.rules):
        lines.append(
            f"{silent} of the rules cannot fire on your data so far. "
            "`hai rules audit` says what each needs."
        )
    return lines


def audit(store: Store, settings: Settings) -> Audit:
    """Firings are those of the stored reconstruction, which `settings` must have made."""
    snapshot, clean = tables.read(store, "snapshot"), tables.read(store, "clean")
    fired = firings(**read_decisions(store))
    with_data = pl.col("date").is_in(clean.filter(has_data())["date"].implode())
    marked = snapshot.with_columns(has_data=with_data)
    thresholds = tables.read(store, "thresholds", last=newest_day(clean))
    days = marked.filter("has_data").height
    evidence, signals = _ever_known(clean), _ever_known(snapshot)
    mornings = snapshot.select(pl.col("date") - timedelta(1), *MORNING).filter(
        pl.any_horizontal(pl.col(MORNING).is_not_null())
    )
    reviews = reviews_by_rule(store)
    cautioned = payoff.year_of_cautions(store)
    by_rule, found = payoff.by_rule(cautioned, fired, settings), []
    for rule in rules(settings):
        own, whole = chances(rule, marked, fired)
        if reads_status(rule):
            flag = None
        elif own.height:
            flag = flags.fires_often(rule, marked, thresholds, fired, settings)
        else:
            flag = flags.cannot_fire(rule, evidence, signals) if days else None
        reviewed = reviews.get(rule.rule_id.lower(), Reviews())
        drawn = lines_of(rule, thresholds, settings)
        counts = _counted(rule, own, whole, mornings, reviewed, flag, drawn)
        if rule.authority and (held := by_rule.get(rule.rule_id)) is not None:
            flag = payoff.looser(rule, held, snapshot, thresholds, settings) or flag
            counts = replace(counts, flag=flag, cautions=payoff.payoff(held))
        found.append(counts)
    return Audit(days, found, payoff.payoff(cautioned))


def did_it_pay(store: Store, settings: Settings) -> tuple[Payoff, dict[str, Flag]]:
    """The audit's part on cautions, with the looser lines on offer by rule. It reads one year."""
    days, offers = payoff.year_of_cautions(store), {}
    if days["ignored"].any():
        span = days["date"][0], days["date"][-1]
        by_rule = payoff.by_rule(days, firings(**read_decisions(store, *span)), settings)
        signals = tables.read(store, "snapshot", *span)
        newest = newest_day(tables.read(store, "clean", span[1], columns="date, field_sources"))
        lines = tables.read(store, "thresholds", newest, newest)
        for rule in rules(settings):
            held = by_rule.get(rule.rule_id)
            if held is not None and (flag := payoff.looser(rule, held, signals, lines, settings)):
                offers[rule.rule_id] = flag
    return payoff.payoff(days), offers


def _ever_known(frame: pl.DataFrame) -> set[str]:
    return {column.name for column in frame if column.null_count() < frame.height}


def _counted(
    rule: Rule,
    fired: pl.DataFrame,
    days: int,
    mornings: pl.DataFrame,
    reviews: Reviews,
    flag: Flag | None,
    lines: list[Standing],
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
        lines=lines,
    )


def _means(mornings: pl.DataFrame) -> NextMorning | None:
    if mornings.is_empty():
        return None
    return NextMorning(mornings.height, *mornings.select(pl.col(MORNING).mean().round(3)).row(0))
