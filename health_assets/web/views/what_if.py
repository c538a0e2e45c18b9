"""What if: move a rule's line, replay the history, and save it if wanted."""

from dataclasses import dataclass, field
from datetime import date
from functools import partial
from urllib.parse import urlencode

from starlette.responses import Response

from domains.catalogue import ACTION_WORDS
from domains.signals.declared import SIGNALS
from health_assets.reports.audit import audit_home
from health_assets.reports.audit.report import SMALL_COUNT, Audit
from health_assets.reports.replay import ActionChange, DayChange, Replay, replay
from health_assets.settings.edit import change
from health_assets.settings.load import Table, load_settings
from health_assets.settings.model import Settings
from health_assets.web.typed_settings import as_typed, overlay_of
from health_assets.web.visit import Visit
from sources.errors import NotFoundError
from synthesis.rulebook import Rule, rules

_DAYS_LISTED = 30


@dataclass
class ChangedDay:
    verdict: DayChange | None = None
    actions: list[ActionChange] = field(default_factory=list)


def show(visit: Visit) -> Response:
    settings = load_settings(visit.home)
    rule, book = _chosen(visit, settings), {each.rule_id: each for each in rules(settings)}
    report = audit_home(visit.home)
    overlay = _overlay(visit, rule, settings, report)
    tried = replay(visit.home, overlay) if overlay and not visit.errors else None
    return visit.page(
        "what_if",
        rule=rule,
        book=book,
        lines={limit.setting: limit for limit in reversed(rule.limits)},
        shown=partial(as_typed, settings=settings),
        rule_of={limit.setting: each for each in book.values() for limit in each.limits},
        signals=SIGNALS,
        tried=tried,
        changed_days=_changed_days(tried) if tried else {},
        action_words=ACTION_WORDS,
        report=report,
        audits={audit.rule_id: audit for audit in report.rules},
        small_count=SMALL_COUNT,
    )


def save(visit: Visit) -> Response:
    rule = _chosen(visit, settings := load_settings(visit.home))
    overlay = _overlay(visit, rule, settings, audit_home(visit.home))
    if visit.errors or not overlay:
        return show(visit)
    change(visit.home, overlay)
    return visit.go_to(f"/what-if?{urlencode({'rule': rule.rule_id, 'done': 'saved'})}")


def _chosen(visit: Visit, settings: Settings) -> Rule:
    """The hard stop, unless another is named."""
    tunable = [rule for rule in rules(settings) if rule.limits]
    if not (named := visit.text("rule")):
        return min(tunable, key=lambda rule: rule.authority != "hard_stop")
    for rule in tunable:
        if rule.rule_id == named:
            return rule
    raise NotFoundError(f"No rule with a line to move is called {named!r:.60}.")


def _overlay(visit: Visit, rule: Rule, settings: Settings, report: Audit) -> Table:
    """Of a rule's lines, one that is left as shown is not set along with one that was changed."""
    in_force = {line.setting: line.value for audit in report.rules for line in audit.lines}
    keys = [key for key in dict.fromkeys(each.setting for each in rule.limits) if visit.has(key)]
    changed = [
        key
        for key in keys
        if not isinstance(line := in_force.get(key), int | float)
        or visit.text(key) != as_typed(line, key, settings)
    ]
    return overlay_of(visit, changed or keys, in_force=in_force)


def _changed_days(tried: Replay) -> dict[date, ChangedDay]:
    """The newest, first."""
    days = {verdict.date: ChangedDay(verdict) for verdict in tried.verdicts_changed}
    for action in tried.changed:
        days.setdefault(action.date, ChangedDay()).actions.append(action)
    return {day: days[day] for day in sorted(days, reverse=True)[:_DAYS_LISTED]}
