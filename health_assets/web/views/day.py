"""A day: planned, adapted and performed, and each rule's reading against its line."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from starlette.responses import Response

from domains.conditions import COMPARE
from health_assets.base import clock
from health_assets.ledger import gym
from health_assets.ledger.undo import undo
from health_assets.orchestration.history import run_id_for
from health_assets.pipeline.refresh import fresh_store
from health_assets.plans import explain, rule_words
from health_assets.plans.account import account_for, long_date, told_from
from health_assets.plans.done import done_between
from health_assets.plans.gauges import Gauge, gauge
from health_assets.plans.reading import plan_versions
from health_assets.plans.why import why
from health_assets.settings.load import load_settings
from health_assets.settings.model import Settings
from health_assets.store.database import Store
from health_assets.web.history import evidence_span
from health_assets.web.templating import OPERATOR_WORDS
from health_assets.web.visit import Visit
from sources.errors import NotFoundError
from sources.feeds import SOURCE_LABELS
from sources.fields import CHECK_IN
from sources.status import LASTING
from sources.units import mass, shown_for
from synthesis.rulebook import Limit, Rule, rules

# A reading within this share of its line is called close.
_CLOSE = 0.1
# Column: its label, its stored unit, and decimals.
_RECORDED = {
    "training_load": ("Load", "", 0),
    "run_distance_m": ("Run", "m", 1),
    "run_duration_s": ("Running time", "s", 0),
    "run_vigorous_min": ("Of it hard", "min", 0),
    "strength_volume_kg": ("Lifted", "kg", 0),
    "calories_kcal": ("Eaten", "kcal", 0),
    "protein_g": ("Protein", "g", 0),
    "hydration_l": ("Fluid", "l", 1),
}


@dataclass(frozen=True)
class Idle:
    """One limit of a rule that did not fire."""

    rule: Rule
    limit: Limit
    reading: float | None
    line: float
    gauge: Gauge

    @property
    def title(self) -> str:
        return rule_words.titled(self.rule.slug)

    @property
    def fires_when(self) -> str:
        """HRV is shown in ms, which fall as its distance from the usual grows."""
        operator = self.limit.operator
        flipped = operator.translate(str.maketrans("<>", "><"))
        return OPERATOR_WORDS[flipped if self.limit.metric == "hrv_sd_out" else operator]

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
        account = told_from(store, numbered[wanted]) if wanted else account_for(store, day)
        traced, lifts = explain.trace(store, account.plan), store.entries(gym.KIND, day, day)
        said = _said(store, day, settings)
        training = done_between(store, day, day).of_a_day()
    plan, units = account.plan, settings.profile.units
    return visit.page(
        "day",
        **frame,
        account=account,
        traced=traced,
        training=training,
        issued_at=plan.issued_at
        and clock.local(visit.home, datetime.fromisoformat(plan.issued_at)),
        why=why(plan),
        states=rule_words.states(traced),
        said=said,
        fired=rule_words.fired(traced),
        idle=list(_idle(traced, settings)),
        tunable={rule.rule_id for rule in rules(settings) if rule.limits},
        settings_moved=plan.is_upgraded and plan.settings_hash not in (None, settings.digest()),
        recorded=[
            (label, shown_for(unit, units).text(traced.recorded[column], decimals))
            for column, (label, unit, decimals) in _RECORDED.items()
            if traced.recorded.get(column)
        ],
        lifts=[entry.data for entry in lifts],
        mass=mass(units),
        source_labels=SOURCE_LABELS,
        run_id=run_id_for(visit.home, day),
    )


def take_back(visit: Visit) -> Response:
    entry, _ = undo(visit.home, visit.text("submission_id") or "none")
    return visit.go_to(f"/day?date={entry.date}&done=undo#recorded")


def _said(store: Store, day: date, settings: Settings) -> dict[str, object]:
    """The check-in, any status, and the daily log."""
    rows = store.rows("SELECT * FROM clean WHERE date = ?", day)
    held = rows[0] if rows else {}
    status = ", ".join(name for name in LASTING if held.get(f"status_{name}"))
    told = {name: held.get(name) for name in (*CHECK_IN, *settings.log_fields())}
    told["status"] = status or None
    return {name: value for name, value in told.items() if value is not None}


def _idle(traced: explain.Trace, settings: Settings) -> Iterator[Idle]:
    """Each rule is shown with the plan's own line, or today's if the plan does not hold one."""
    plan = traced.plan
    fired = {rule.rule_id for rule in traced.rules if rule.state != "quiet"}
    for rule in sorted(rules(settings), key=lambda rule: rule.authority != "hard_stop"):
        for limit in rule.limits if rule.rule_id not in fired else ():
            own = plan.line(limit.setting)
            line = own.value if own else settings.at(limit.setting)
            measured = gauge(plan, limit.metric, line, own.origin if own else None)
            if measured:
                yield Idle(rule, limit, plan.signals.get(limit.metric), line, measured)
