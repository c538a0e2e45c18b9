"""The inbox folder: a summary for each issued day, and the event log."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import date
from functools import partial
from pathlib import Path

import duckdb

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.reports import insights
from health_assets.settings.sharing import CATEGORIES, ShareSettings
from health_assets.sharing import events, served, summaries
from health_assets.sharing.facts import traced, with_patterns
from health_assets.sharing.gate import Draft, Refusal, settings_in_force
from health_assets.store.database import locked, open_store

log = logging.getLogger(__name__)
Step = Callable[[Path, ShareSettings], None]


def publish(home: Home, day: date) -> str | None:
    """Write what an issued day has to say. A problem is logged and returned, never raised."""
    return _run(
        home,
        summaries.withdraw,
        events.withdraw,
        partial(_summary, home, day),
        partial(_events, home, day),
    )


def withdraw(home: Home) -> str | None:
    """Take out of the inbox all that is no longer shared. A problem is logged and returned."""
    return _run(home, summaries.withdraw, events.withdraw)


def _run(home: Home, *steps: Step) -> str | None:
    # Under the lock, a switch cannot turn between reading the policy and writing by it.
    with locked(home):
        try:
            policy = settings_in_force(home).share
        except Refusal:
            problems = ["the settings cannot be read; see `hai config show`"]
        else:
            problems = [_attempt(home, policy, step) for step in steps] if policy.inbox else []
    if not any(problems):
        return None
    causes = "; ".join(dict.fromkeys(filter(None, problems)))
    message = f"The inbox is not up to date: {causes}. Check the setting share.inbox."
    log.warning("%s", message)
    return message


def _attempt(home: Home, policy: ShareSettings, step: Step) -> str:
    # A relative path starts at the home, so that it is the same from any working folder.
    try:
        folder = home.root / Path(policy.inbox or "").expanduser()
    except RuntimeError:
        return f"{policy.inbox} names an unknown user"
    try:
        step(folder, policy)
    except OSError as error:
        return f"{error.filename or folder}: {error.strerror}"
    return ""


def _summary(home: Home, day: date, folder: Path, policy: ShareSettings) -> None:
    with _tables(home) as db:
        found = with_patterns(db, policy, day, insights.between(db, day, day))
    with open_store(home) as store:
        verdict = store.value("SELECT verdict FROM current_plans WHERE date = ?", day)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = Draft(day, list(CATEGORIES), found, verdict=verdict, proactive=True)
    if answer := summaries.write(folder, policy, draft):
        served.record(home, "inbox", f"{day}.md", answer)


def _events(home: Home, day: date, folder: Path, policy: ShareSettings) -> None:
    with _tables(home) as db:
        begun = traced(policy, insights.beginning(db, day))
    for answer in events.append(folder, policy, begun):
        served.record(home, "inbox", events.LOG_NAME, answer)


def _tables(home: Home) -> AbstractContextManager[duckdb.DuckDBPyConnection]:
    from health_assets.sharing.view import shared_tables

    return shared_tables(home, settings_in_force(home), clock.today(home))
