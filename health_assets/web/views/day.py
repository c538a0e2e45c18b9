"""A day: planned, adapted and performed, and each rule's reading against its line."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from starlette.responses import Response

from health_assets import clock
from health_assets.ledger import gym
from health_assets.orchestration.history import run_id_for
from health_assets.pipeline.refresh import fresh_store
from health_assets.plans import explain
from health_assets.plans.account import account_for, account_of, long_date
from health_assets.plans.domain_lines import ACTION_WORDS
from health_assets.plans.explain_text import merged_rules, performed
from health_assets.plans.reading import plan_versions
from health_assets.settings.load import load_settings
from health_assets.settings.model import Settings
from health_assets.web.history import evidence_span
from health_assets.web.visit import Visit
from sources.errors import NotFoundError
from sources.feeds import SOURCE_LABELS
from synthesis.limits import COMPARE, Limit
from synthesis.rulebook import Rule, rules

# A reading within this share of its line is called close.
_CLOSE = 0.1
# Column: its label, the unit shown, how many of the column's make one, and decimals.
_RECORDED = {
    "training_load": ("Load", "", 1, 0),
    "run_distance_m": ("Run", "km", 1000, 1),
    "run_duration_s": ("Running time", "min", 60, 0),
    "run_vigorous_min": ("Of it hard", "min", 1, 0),
    "strength_volume_kg": ("Lifted", "kg", 1, 0),
    "calories_kcal": ("Eaten", "kcal", 1, 0),
    "protein_g": ("Protein", "g", 1, 0),
    "hydration_l": ("Fluid", "l", 1, 1),
}


@dataclass(frozen=True)
class Idle:
    """One limit of a rule that did not fire."""

    rule: Rule
    limit: Limit
    reading: float | None
    line: float

    @property
    def standing(self) -> str | None:
        if self.reading is None:
            return None
        if COMPARE[self.limit.operator](self.reading, self.line):
            return "Crossed"
        return "Close" if abs(self.reading - self.line) <= _CLOSE * abs(self.line) else None


def show(visit: Visit) -> Response:
    day, today, settings = visit.day(), clock.today(visit.home), load_settings(visit.home)
    frame: dict[str, Any] = {
        "day": day,
        "today": today,
        "long_date": long_date(day),
        "before": day - timedelta(1),
        "after": day + timedelta(1) if day < today else None,
    }
    with fresh_store(visit.home) as store:
        versions = plan_versions(store, day)
        if not versions and not explain.has_evidence(store, day):
            return visit.page("day", **frame, account=None, held=evidence_span(store))
        numbered = {str(number): plan for number, plan in enumerate(versions, 1)}
        if (wanted := visit.text("version")) and wanted not in numbered:
            raise NotFoundError(f"The plan for {day} has no such version.")
        account = account_of(numbered[wanted]) if wanted else account_for(store, day)
        traced, lifts = explain.trace(store, account.plan), store.entries(gym.KIND, day, day)
    plan = account.plan
    fired = merged_rules([rule for rule in traced.rules if rule.state != "quiet"])
    return visit.page(
        "day",
        **frame,
        account=account,
        traced=traced,
        issued_at=plan.issued_at
        and clock.local(visit.home, datetime.fromisoformat(plan.issued_at)),
        action_words=ACTION_WORDS,
        performed={item.domain: performed(traced, item) for item in plan.recommendations},
        fired=fired,
        idle=sorted(_idle(traced, settings), key=lambda row: row.standing is None),
        tunable={rule.rule_id for rule in rules(settings) if rule.limits},
        settings_moved=plan.settings_hash not in (None, settings.digest()),
        recorded=[
            (label, traced.recorded[column] / per, unit, decimals)
            for column, (label, unit, per, decimals) in _RECORDED.items()
            if traced.recorded.get(column)
        ],
        lifts=[entry.data for entry in lifts],
        source_labels=SOURCE_LABELS,
        run_id=run_id_for(visit.home, day),
    )


def _idle(traced: explain.Trace, settings: Settings) -> Iterator[Idle]:
    """A plan keeps the lines of the domains' own rules. The others are those of today."""
    fired = {rule.rule_id for rule in traced.rules if rule.state != "quiet"}
    kept = {rule.rule_id: rule.threshold for rule in traced.rules if rule.threshold is not None}
    for rule in sorted(rules(settings), key=lambda rule: rule.authority != "hard_stop"):
        for limit in rule.limits if rule.rule_id not in fired else ():
            line = kept.get(rule.rule_id, settings.at(limit.setting))
            yield Idle(rule, limit, traced.plan.signals.get(limit.metric), line)
