"""The demo's own home, made anew on each run."""

import shutil
from datetime import date, timedelta

from filelock import FileLock
from platformdirs import user_cache_path

from health_assets.actions import calendar
from health_assets.actions.demo.athlete import write_history
from health_assets.actions.demo.story import AHEAD, RACE_IN_DAYS
from health_assets.actions.issue import issue
from health_assets.base import clock
from health_assets.base.home import APP_NAME, Home
from health_assets.ledger.calendar import Held, entry_of, new_session
from health_assets.ledger.reviews import record_for
from health_assets.ledger.submitter import Submitter
from health_assets.store.database import open_store

_ISSUED_DAYS = 3


def demo_home() -> Home:
    return Home.at(user_cache_path(APP_NAME, appauthor=False, ensure_exists=True) / "demo")


def fresh_demo_home() -> Home:
    """Its last days are issued and the first of them reviewed, so that each command has data."""
    home = demo_home()
    with FileLock(home.root.with_suffix(".lock")):
        shutil.rmtree(home.root, ignore_errors=True)
        today = clock.today(home)
        write_history(home, today)
        _plan_ahead(home, today)
        days = [today - timedelta(ago) for ago in reversed(range(_ISSUED_DAYS))]
        for day in days:
            issue(home, day)
        answers = {"followed_recommendation": True, "self_reported_improvement": True}
        record_for(home, days[0], "recovery", answers)
    return home


def _plan_ahead(home: Home, today: date) -> None:
    sessions = [
        new_session(today + timedelta(days), today, sport, title=title, minutes=minutes)
        for days, sport, title, minutes in AHEAD
    ]
    race_day = today + timedelta(RACE_IN_DAYS)
    race = new_session(race_day, today, "run", title="Half marathon", minutes=100, priority="A")
    with open_store(home) as store:
        store.append(*(entry_of(Submitter(home, today), Held(each)) for each in (*sessions, race)))
    # Tomorrow is left free, so that today's intervals have somewhere to go.
    calendar.remove(home, f"week-{today + timedelta(1)}")
