"""The demo's own home, made anew on each run."""

import shutil
from dataclasses import replace
from datetime import date, timedelta

from filelock import FileLock
from platformdirs import user_cache_path

from health_assets.actions import calendar
from health_assets.actions.demo.athlete import usual_runs, write_history
from health_assets.actions.demo.story import PROGRAMME_WEEK, PROGRAMME_WEEKS, WEEK
from health_assets.actions.issue import issue
from health_assets.base import clock
from health_assets.base.home import APP_NAME, Home
from health_assets.ledger import programme
from health_assets.ledger.calendar import Held, entry_of, new_session
from health_assets.ledger.reviews import record_for
from health_assets.ledger.submitter import Submitter
from health_assets.store.database import open_store
from sources.session_text import read_sessions
from sources.sessions import monday_of
from synthesis.programme.draft import choose
from synthesis.programme.history import MEMORY
from synthesis.programme.model import BEGUN, CHOSEN, DAY, Choices, Week
from synthesis.programme.records import text_of
from synthesis.programme.weeks import Facts, weeks

_ISSUED_DAYS = 3
_GOAL = "1:45:00"


def demo_home() -> Home:
    return Home.at(user_cache_path(APP_NAME, appauthor=False, ensure_exists=True) / "demo")


def fresh_demo_home() -> Home:
    """Its last days are issued and the first of them reviewed, so that each command has data."""
    home = demo_home()
    with FileLock(home.root.with_suffix(".lock")):
        shutil.rmtree(home.root, ignore_errors=True)
        today = clock.today(home)
        choices, begun = _programme(today)
        write_history(home, today, coached=[each for week in begun for each in week.sessions])
        _accept(home, today, choices, begun)
        days = [today - timedelta(ago) for ago in reversed(range(_ISSUED_DAYS))]
        for day in days:
            issue(home, day)
        answers = {"followed_recommendation": True, "self_reported_improvement": True}
        record_for(home, days[0], "recovery", answers)
    return home


def _programme(today: date) -> tuple[Choices, list[Week]]:
    """The programme that the athlete accepted some weeks ago, and its weeks up to this one."""
    monday = monday_of(today) - timedelta(weeks=PROGRAMME_WEEK - 1)
    eve, race_day = monday - DAY, monday + timedelta(weeks=PROGRAMME_WEEKS) - DAY
    race = new_session(race_day, today, "run", title="Half marathon", priority="A", goal_time=_GOAL)
    usual = {(today.weekday() + n) % 7: read_sessions(plan, today) for n, plan in enumerate(WEEK)}
    facts = Facts(eve, usual_runs(eve - MEMORY, eve, today), [race], usual)
    choices = replace(choose("run", facts, race), id="demo")
    return choices, weeks(choices, facts)[:PROGRAMME_WEEK]


def _accept(home: Home, today: date, choices: Choices, begun: list[Week]) -> None:
    by = Submitter(home, today)
    entries = [entry_of(by, Held(race)) for race in (choices.race,) if race]
    entries.append(programme.entry_of(by, CHOSEN, text_of(choices)))
    entries += (programme.entry_of(by, BEGUN, text_of(week)) for week in begun)
    with open_store(home) as store:
        store.append(*entries)
    # Tomorrow is left free, so that today's workout has somewhere to go.
    calendar.remove(home, f"week-{today + DAY}")
