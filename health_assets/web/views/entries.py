"""Today's last card: a status, a corrected night, and taking back what was entered."""

from datetime import date
from typing import cast

from starlette.responses import Response

from health_assets.actions.issue import issue
from health_assets.ledger import status, undo
from health_assets.ledger.submitter import Submitter
from health_assets.web.views.today import checked, record_sleep, show, shown_day
from health_assets.web.visit import Visit
from sources.errors import NotFoundError
from sources.status import STATUSES, Status


def record_status(visit: Visit) -> Response:
    day, said = shown_day(visit, "status"), visit.text("end") or visit.text("status")
    first, last = _date(visit, "status_from"), _date(visit, "status_to")
    if said not in STATUSES:
        visit.errors["status"] = "Choose one."
    if not visit.errors:
        with visit.blaming("status"):
            # The form offers a sport beside every status.
            sport = visit.text("sport") if said in ("injured", "well") else None
            if visit.text("end"):
                status.end(visit.home, cast(Status, said), _date(visit, "end_from"), sport or None)
            else:
                status.record(visit.home, cast(Status, said), first, last, sport or None)
    return _planned_again(visit, day)


def correct_sleep(visit: Visit) -> Response:
    day, slept = shown_day(visit, "sleep_hours"), checked(visit, "sleep_hours")
    if not (visit.text("sleep_hours") or visit.text("was.sleep_hours")):
        visit.errors["sleep_hours"] = "Give the hours that you slept, as 7.5 or 7:30."
    if not visit.errors and visit.changed("sleep_hours"):
        record_sleep(Submitter(visit.home, day), slept)
    return _planned_again(visit, day)


def take_back(visit: Visit) -> Response:
    day, kind = shown_day(visit, "entered"), visit.text("kind")
    if not visit.errors:
        try:
            if kind == "log":  # the day's other values stay
                record_sleep(Submitter(visit.home, day), None)
            else:
                take = undo.withdraw_override if kind == "override" else undo.undo
                take(visit.home, visit.text("submission_id") or "none")
        except NotFoundError:
            visit.errors["entered"] = "That was taken back already."
    return _planned_again(visit, day)


def _planned_again(visit: Visit, day: date) -> Response:
    if not visit.errors:
        with visit.blaming("plan"):
            issue(visit.home, day)
    return show(visit) if visit.errors else visit.go_to("/")


def _date(visit: Visit, name: str) -> date | None:
    try:
        return date.fromisoformat(visit.text(name)) if visit.text(name) else None
    except ValueError:
        visit.errors[name] = "Write the date as 2026-03-14."
        return None
