"""Today's advice, to intervals.icu and so to the watch."""

from dataclasses import dataclass, replace

from domains.training import words
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ingest.live.intervals_icu import athlete
from health_assets.ledger import calendar
from health_assets.ledger.agent import refuse_agent
from health_assets.plans.reading import reconstructed
from health_assets.settings.load import load_settings
from health_assets.store.database import open_store
from sources.errors import InputError
from sources.intervals_icu.push import push
from sources.sessions import REST, Session
from synthesis.advice.model import Advised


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
        rows, changed_here = reconstructed(store, today).advice, calendar.held(store)
    # intervals.icu holds its own sessions already, so one goes only if it is changed.
    theirs = (r for r in rows if r.source == "intervals_icu" and r.session_id not in changed_here)
    unchanged = [row for row in theirs if row.change == "as_planned"]
    sessions = [_titled(row) for row in rows if row.trains and row not in unchanged]
    if not any(row.trains for row in rows) and any(row.change == "dropped" for row in rows):
        sessions = [Session(today, REST, title="Rest day")]
    with athlete(home, settings.pull.intervals_icu) as account:
        pushed = push(account, today, sessions)
    return Sent(sessions, pushed.removed, pushed.errors)


def _titled(row: Advised) -> Session:
    """The planned title of a changed session would name work that is no longer in it."""
    session = row.session()
    now = words.named(row.sport, row.intensity).capitalize()
    if row.change in ("as_planned", "suggested"):
        return replace(session, title=row.title or words.described(session).capitalize())
    if row.intensity == row.planned_intensity and row.sport == row.planned_sport:
        return replace(session, title=f"{row.title or now}, shortened")
    was = words.named(row.planned_sport, row.planned_intensity)
    return replace(session, title=f"{now}, in place of the {was}")
