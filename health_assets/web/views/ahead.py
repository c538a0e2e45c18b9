"""Ahead: the coming weeks, the curve to race day, and the calendar's changes."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import groupby

from starlette.responses import Response

from domains.training import words
from health_assets.actions import calendar, coach
from health_assets.base import clock
from health_assets.ledger.calendar import new_session
from health_assets.plans import ahead, ahead_text
from health_assets.store.database import open_store
from health_assets.web.curve import curve
from health_assets.web.views import programme
from health_assets.web.visit import Visit
from sources.errors import InputError, NotFoundError
from sources.sessions import INTENSITIES, MAX_DAYS_AWAY, SESSION_FIELDS, SPORTS, monday_of

_WEEKS = 3
_CURVE_BACK = timedelta(days=28)
# A name that ends in its unit lets 1:30 and 1h30 be read.
_MINUTES = replace(SESSION_FIELDS["minutes"], name="session_min")
_FIELD_OF = {"date_in_range": "date", "distance_m": "distance"}


def show(visit: Visit) -> Response:
    today = clock.today(visit.home)
    asked = visit.query.get("weeks", "")
    weeks = int(asked) if asked.isdecimal() and len(asked) < 3 and int(asked) else _WEEKS
    changed = _changed_day(visit)
    # The page reaches as far as the session that was just added or moved.
    weeks = max(weeks, ((changed or today) - monday_of(today)).days // 7)
    with open_store(visit.home) as store:
        found = ahead.ahead(store, min(7 * weeks + 6 - today.weekday() + 1, MAX_DAYS_AWAY))
        last = max(found.days[-1].date, found.race.date if found.race else today)
        end = found.race.date if found.race and found.race.date > today + timedelta(7) else last
        rows = store.db.execute(
            "SELECT date, fitness, fatigue FROM snapshot WHERE date >= ? AND date < ? UNION ALL "
            "SELECT date, fitness, fatigue FROM ahead WHERE date <= ? ORDER BY date",
            [today - _CURVE_BACK, today, end],
        ).fetchall()
        main_sport = store.value("SELECT endurance_sport FROM snapshot WHERE date = ?", today)
        outline = coach.under_way(store)
    by_week = groupby(found.days, lambda day: monday_of(day.date))
    return visit.page(
        "ahead",
        200,
        ahead=found,
        weeks=[(monday, list(days)) for monday, days in by_week],
        more=weeks + 4 if len(found.days) < MAX_DAYS_AWAY else None,
        curve=curve(rows, today, found.race.date if found.race else None),
        text=ahead_text,
        outline=outline,
        changed_day=ahead_text.long_day(changed) if changed else "",
        changed_on=f"for {ahead_text.long_day(changed)}" if changed else "to the calendar",
        **programme.form_values(visit),
        words=words,
        main_sport=main_sport or "run",
        sports={name: name.capitalize() for name in SPORTS},
        intensities={"": "By its title"} | {name: name.capitalize() for name in INTENSITIES},
    )


def add(visit: Visit) -> Response:
    day = _day(visit, "date", "date")
    minutes, load = visit.number("minutes", _MINUTES), visit.number("load", SESSION_FIELDS["load"])
    metres = programme.metres(visit, "distance")
    if day and not visit.errors:
        try:
            session = new_session(
                day,
                clock.today(visit.home),
                visit.text("sport"),
                intensity=visit.text("intensity") or None,
                minutes=None if minutes is None else round(minutes),
                load=load,
                title=visit.text("title"),
                priority=visit.text("priority") or None,
                distance_m=metres,
                goal_time=visit.text("goal_time") or None,
            )
        except InputError as error:
            visit.errors[_FIELD_OF.get(error.invariant or "", error.invariant or "date")] = (
                error.message
            )
        else:
            calendar.add(visit.home, session)
    return _answer(visit, "add", day)


def change(visit: Visit) -> Response:
    """Move or remove a session, or accept or decline a suggestion."""
    name, what = visit.text("id"), visit.text("do")
    changed = []
    try:
        if what == "accept":
            changed = calendar.accept(visit.home, name).sessions
        elif what in ("remove", "decline"):
            changed = calendar.remove(visit.home, name).sessions
        elif day := _day(visit, "to", "change"):
            changed = calendar.move(visit.home, name, day, ahead_only=True).sessions
    except InputError as error:
        visit.errors["change"] = error.message
    except NotFoundError:
        visit.errors["change"] = "That is no longer on the calendar. This page is as it stands now."
    done = what if what in ("accept", "remove", "decline") else "move"
    return _answer(visit, done, changed[0].date if len(changed) == 1 else None)


def _changed_day(visit: Visit) -> date | None:
    try:
        return date.fromisoformat(visit.query.get("day", ""))
    except ValueError:
        return None


def _day(visit: Visit, name: str, blamed: str) -> date | None:
    try:
        return date.fromisoformat(visit.text(name))
    except ValueError:
        visit.errors[blamed] = f"Choose a day, or write it as {clock.today(visit.home)}."
        return None


def _answer(visit: Visit, done: str, day: date | None) -> Response:
    return show(visit) if visit.errors else visit.go_to(f"/ahead?done={done}&day={day or ''}")
