"""Today's sessions, as the plan leaves them, to intervals.icu and so to the watch."""

from dataclasses import dataclass, replace
from datetime import timedelta

from domains.steps.building import steps_for
from domains.steps.frame import morning_zones
from domains.training import words
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ingest.live.intervals_icu import athlete
from health_assets.ledger import calendar
from health_assets.ledger.agent import refuse_agent
from health_assets.plans import session as planned
from health_assets.plans.account import account_for
from health_assets.plans.ahead import sessions_between
from health_assets.plans.document import Plan
from health_assets.settings.load import load_settings
from health_assets.store import tables
from health_assets.store.database import open_store
from sources.errors import InputError
from sources.intervals_icu.push import push
from sources.sessions import EVE_MINUTES, REST, Session
from synthesis.ahead.model import Tracked


@dataclass(frozen=True)
class Sent:
    sessions: list[Session]
    removed: int
    errors: tuple[str, ...] = ()


def push_today(home: Home) -> Sent:
    refuse_agent("This writes to your intervals.icu account", "hai calendar push")
    settings, today = load_settings(home), clock.today(home)
    if not settings.calendar.push:
        raise InputError(
            "Pushing is off, and nothing was sent. It writes today's session, and no reading, to "
            "your intervals.icu calendar. To turn it on: `hai config set calendar.push true`.",
            invariant="push_is_on",
        )
    with open_store(home) as store:
        plan = account_for(store, today).plan
        sessions = [each for each in sessions_between(store, today, today) if not each.replaced]
        changed_here = set(calendar.held(store))
        zones = morning_zones(tables.read(store, "zones", today - timedelta(1), today), today)
    adapted = [
        replace(each, steps=steps_for(each, zones, settings.profile.units))
        for each in _adapted(plan, sessions, changed_here)
    ]
    with athlete(home, settings.pull.intervals_icu) as account:
        pushed = push(account, today, adapted)
    return Sent(adapted, pushed.removed, pushed.errors)


def _adapted(plan: Plan, sessions: list[Tracked], changed_here: set[str]) -> list[Session]:
    """One that intervals.icu holds already goes only if the plan changes it."""
    if plan.verdict == "rest" or planned.is_barred(plan):
        return [Session(plan.date, REST, title="Rest day")] if sessions else []
    adapted = []
    for session in sessions:
        old = session.plain()
        if old.sport in (plan.signals.get("injured_sports") or ()) and planned.barred(plan):
            continue
        new = planned.instead(plan, old) if plan.verdict == "easy" else old
        if session.eased_for_race:
            new = Session(old.date, new.sport, "easy", min(new.minutes or EVE_MINUTES, EVE_MINUTES))
        if new != old:
            now, was = (words.named(each.sport, each.intensity) for each in (new, old))
            adapted.append(replace(new, title=f"{now.capitalize()}, in place of the {was}"))
        elif not old.session_id.startswith("icu-") or old.session_id in changed_here:
            adapted.append(replace(old, title=old.title or words.described(old).capitalize()))
    return adapted
