"""A plan as it is told to a person. The terminal, the pages and Dagster all show this."""

import textwrap
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta

from health_assets import clock
from health_assets.plans.alarms import Alarm, alarms
from health_assets.plans.document import Plan
from health_assets.plans.domain_lines import DomainLines, domain_lines, line_of
from health_assets.plans.headline import headline, reason
from health_assets.plans.reading import issued_plan, reconstructed
from health_assets.store import activity
from health_assets.store.database import Store
from health_assets.wording import counted
from sources.feeds import TYPED
from sources.fields import READINGS

_UNITS = ("hours", "ms", "kg", "m", "s", "min")
_QUOTED_CHARS = 200
_REVIEW = "`hai review record --followed yes|no`"


@dataclass(frozen=True)
class Account:
    """`replaces` is the issued plan, when newer evidence has given today another."""

    plan: Plan
    headline: str
    reason: str
    notices: list[str]
    alarms: list[Alarm]
    domains: DomainLines
    closing: list[str] = field(default_factory=list)
    replaces: Plan | None = None


def account_of(plan: Plan) -> Account:
    """What the plan says by itself."""
    notices = [*_age(plan), *_typed(plan), *_by_agent(plan)]
    notices += (f"You overrode the {o.cause} alarm: {o.reason}" for o in plan.overrides)
    return Account(plan, headline(plan), reason(plan), notices, alarms(plan), domain_lines(plan))


def account_for(store: Store, day: date) -> Account:
    """The day's plan with its standing: issued or not, overtaken or not, and the next review."""
    today, issued = clock.today(store.home), issued_plan(store, day)
    plan = issued if issued and day != today else reconstructed(store, day)
    overtaken = issued if issued and issued.decision() != plan.decision() else None
    account = account_of(plan if overtaken else issued or plan)
    notices = [*account.notices, *(_failed_syncs(store, today) if day == today else ())]
    if overtaken:
        before = headline(overtaken)
        same = before == account.headline
        notices.insert(
            0,
            "Newer evidence has changed the plan"
            + ("'s details." if same else f", which was “{before}”")
            + " `hai daily` issues this one.",
        )
    closing = [_standing(store, account.plan, today), *_next_review(store, account.plan, today)]
    return replace(account, notices=notices, closing=closing, replaces=overtaken)


def long_date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def _age(plan: Plan) -> list[str]:
    if not plan.signals:
        return []
    newest = plan.signals.get("last_reading_date")
    if newest is None:
        return [
            "There are no readings from a watch yet. Load yours with `hai import FILE`, connect "
            "a source with `hai auth intervals-icu`, or look around with `hai demo`."
        ]
    age_days = (plan.date - date.fromisoformat(newest)).days
    if age_days == 0:
        return []
    return [
        f"Your data is {counted(age_days, 'day')} old: the newest reading is from {newest}. "
        f"Sync or import again, or see that day with `hai today --as-of {newest}`."
    ]


def _typed(plan: Plan) -> list[str]:
    words = dict.fromkeys(
        " ".join(word for word in name.split("_") if word not in _UNITS) + when
        for key, when in (("field_sources", ""), ("yesterday_field_sources", " of the day before"))
        for name, source in (plan.signals.get(key) or {}).items()
        if source == TYPED and name in READINGS and name != "strength_volume_kg"
    )
    return [f"Typed by you, not measured: {', '.join(words)}."] if words else []


def _by_agent(plan: Plan) -> list[str]:
    """Even for a sport that has no line today."""
    chosen = [item for item in plan.recommendations if item.proposal.author == "agent"]
    # Where an agent proposes everything, saying so each time would only bury the plan.
    if len(chosen) == len(plan.recommendations):
        return []
    notices = []
    for item in chosen:
        why = textwrap.shorten(" ".join(item.proposal.rationale), _QUOTED_CHARS, placeholder="…")
        said = f": “{why}”" if why else "."
        notices.append(
            f"Your agent's {item.domain} proposal{said} Now: {line_of(plan, item).advice}"
        )
    return notices


def _failed_syncs(store: Store, today: date) -> list[str]:
    latest = {
        sync.get("source"): sync for sync in reversed(activity.recent(store.home, "syncs", 6))
    }
    return [
        f"This plan is from stored data. {sync['message']}"
        for sync in latest.values()
        if not sync.get("ok") and _local(store, sync["at"]).date() == today
    ]


def _standing(store: Store, plan: Plan, today: date) -> str:
    if plan.issued_at:
        at = _local(store, plan.issued_at)
        when = f"at {at:%H:%M}" if at.date() == plan.date else f"on {at.date()}"
        standing = f"issued {when}"
    else:
        standing = "reconstructed from the evidence now held"
    flag = "" if plan.date == today else f" --for-date {plan.date}"
    return f"{long_date(plan.date)}, {standing}. Every rule: `hai explain{flag}`."


def _next_review(store: Store, plan: Plan, today: date) -> list[str]:
    if plan.date != today:
        return []
    yesterday = today - timedelta(1)
    earlier = issued_plan(store, yesterday)
    if earlier and not store.entries("outcome", yesterday, yesterday):
        recovery = earlier.of("recovery")
        question = recovery.review_question if recovery else "How did it go?"
        return [f"Next review: yesterday's plan, now. {question} {_REVIEW}"]
    if plan.origin == "issued":
        return [f"Next review: tomorrow morning, with {_REVIEW}."]
    return ["Next review: tomorrow morning, once `hai daily` has issued this plan."]


def _local(store: Store, moment: str) -> datetime:
    return clock.local(store.home, datetime.fromisoformat(moment))
