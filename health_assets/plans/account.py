"""A plan as it is told to a person. The terminal, the pages and Dagster all show this."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta

from health_assets.base import clock
from health_assets.plans import notices
from health_assets.plans.ahead import move_line
from health_assets.plans.alarms import Alarm, alarms
from health_assets.plans.document import Plan
from health_assets.plans.domain_lines import DomainLine, domain_lines
from health_assets.plans.done import done_between
from health_assets.plans.facts import Telling, listed, sentence
from health_assets.plans.headline import headline, reason, session_lines
from health_assets.plans.lifting import last_top_set
from health_assets.plans.reading import issued_plan, reconstructed
from health_assets.settings.units import chosen_units
from health_assets.store import activity
from health_assets.store.database import Store
from sources.errors import InputError
from synthesis.morning.remarks import MEASURED, moved

VERDICT_WORDS = {"go": "Go", "easy": "Easy", "rest": "Rest", "no_call": "No call"}
_REVIEW = "`hai review record --followed yes|no`"
_BETTER = "Do you feel better for it? `hai review record --improved yes|no`"
# Not from the plan's document: to read one, DuckDB unpacks up to 2,047 others.
_LAST_PLAN = "SELECT arg_max(daily_plan_id, seq) FROM issued_plans WHERE date = ?"
_QUESTION = """
    SELECT review_question FROM recommendations WHERE daily_plan_id = ? AND domain = 'recovery'
"""


@dataclass(frozen=True)
class Account:
    """`replaces` is the issued plan, when today's decision has changed since it was issued.

    `session` is what the headline leaves out of the day's sessions. `readiness` sets the vendor's
    own score beside the verdict.
    """

    plan: Plan
    headline: str
    session: list[str]
    reason: str
    readiness: str | None
    notices: list[str]
    alarms: list[Alarm]
    domains: list[DomainLine]
    closing: list[str] = field(default_factory=list)
    replaces: Plan | None = None


def account_of(plan: Plan, top_set: str | None = None) -> Account:
    """What the plan says by itself. A fact goes to the first part that has a use for it."""
    telling = Telling(plan, top_set)
    why, raised = reason(telling), alarms(telling)
    told = (notices.readiness(telling), notices.of(telling), raised, domain_lines(telling))
    return Account(plan, headline(plan), session_lines(plan), why, *told)


def told_from(store: Store, plan: Plan) -> Account:
    """The plan in the units that the person now reads, with their last top set."""
    plan = replace(plan, units=chosen_units(store.home))
    return account_of(plan, last_top_set(store, plan))


def account_for(store: Store, day: date) -> Account:
    """The day's plan with its standing: issued or not, overtaken or not, and the next review."""
    today, issued = clock.today(store.home), issued_plan(store, day)
    try:
        now = reconstructed(store, day)
    except InputError:
        # A past day's issued plan can be told even while the settings cannot be read.
        if not issued or day == today:
            raise
        now = issued
    first: list[str] = []
    plan, overtaken = now, None
    if issued and issued.stands_for(now, today):
        plan = issued.with_readings_of(now)
    elif issued and day == today:
        overtaken, first = issued, [_overtaken(store, issued, now)]
    elif issued:
        plan, first = issued, _corrected_since(issued, now)
    account = told_from(store, plan)
    first += filter(None, [move_line(store, day)])
    told = [*first, *account.notices, *(_failed_syncs(store, today) if day == today else ())]
    told += activity.drop_faults(store.home, day) if day == today else ()
    closing = [_standing(store, plan, today), *_next_review(store, plan, today)]
    return replace(account, notices=told, closing=closing, replaces=overtaken)


def long_date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def _overtaken(store: Store, issued: Plan, now: Plan) -> str:
    from health_assets.settings.load import load_settings  # an eighth of `hai today`'s time

    def agents(plan: Plan) -> list[str | None]:
        proposals = (item.proposal for item in plan.recommendations)
        return [each.proposal_id for each in proposals if each.author == "agent"]

    evidence = moved(issued, now)
    # The settings that a plan was issued with are known only by a digest, which a release changes.
    upgraded = issued.is_upgraded
    resettled = issued.settings_hash != load_settings(store.home).digest() and not upgraded
    causes = {
        "newer data": evidence,
        "a change in your settings": resettled,
        "an update to the rules": upgraded and not evidence,
        "your agent's proposal": agents(issued) != agents(now) and not (evidence or resettled),
    }
    otherwise = "a change in your sessions" if _sessions(issued) != _sessions(now) else None
    named = [cause for cause, holds in causes.items() if holds] or [otherwise or "newer data"]
    what = "'s details" if issued.verdict == now.verdict else f", which was {_call(issued)}"
    changed = f"{listed(named)} {'have' if named[1:] else 'has'} changed the plan{what}"
    return f"{sentence([changed])} `hai daily` issues this one."


def _sessions(plan: Plan) -> list[object]:
    return [(row.session_id, row.title, row.planned_intensity) for row in plan.advice]


def _corrected_since(issued: Plan, now: Plan) -> list[str]:
    """A past day keeps the plan that it was given, with what has been learnt since."""
    changed = [name for name in moved(issued, now) if name in MEASURED]
    if not issued.verdict or not (facts := Telling(now).fresh(changed, at_most=3)):
        return []
    call = f" The call would be {_call(now)}." if now.verdict != issued.verdict else ""
    return [f"This is the plan as it was issued. Since then: {sentence(facts)}{call}"]


def _call(plan: Plan) -> str:
    return f"“{VERDICT_WORDS.get(plan.verdict or '', 'No verdict')}”"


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
        standing = "worked out from your data as it is now"
    flag = "" if plan.date == today else f" --for-date {plan.date}"
    return f"{long_date(plan.date)}, {standing}. Every rule: `hai explain{flag}`."


def _next_review(store: Store, plan: Plan, today: date) -> list[str]:
    if plan.date != today:
        return []
    yesterday = today - timedelta(1)
    earlier = store.value(_LAST_PLAN, yesterday)
    if earlier and not store.entries("outcome", yesterday, yesterday):
        question = store.value(_QUESTION, earlier) or "How did it go?"
        done = done_between(store, yesterday, yesterday)
        ask = (question, _REVIEW) if done.followed is None else (_BETTER,)
        asked = " ".join(filter(None, (done.of_a_day(), *ask)))
        return [f"Review yesterday's plan. {asked}"]
    return []


def _local(store: Store, moment: str) -> datetime:
    return clock.local(store.home, datetime.fromisoformat(moment))
