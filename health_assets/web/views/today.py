"""Today: the plan, the check-in, and yesterday's review."""

import os
import subprocess
import sys
from datetime import date, timedelta
from typing import Any

from starlette.responses import Response

from domains.vocabulary import SESSION_TYPES
from health_assets import clock
from health_assets.cli.options import comma_list
from health_assets.ledger import intakes, overrides, reviews
from health_assets.pipeline.refresh import fresh_store
from health_assets.plans.account import account_for, long_date
from health_assets.plans.issuing import issue
from health_assets.plans.reading import issued_plan
from health_assets.plans.text import exit_line
from health_assets.store.database import Store, open_store
from health_assets.web import vitals
from health_assets.web.visit import Visit
from sources.errors import InputError
from sources.fields import FIELDS, LEVELS

_REVIEWED = "recovery"
_ANSWERS = ("followed_recommendation", "self_reported_improvement")
_NOT_ANSWERS = ("recommendation_id", "review_event_id", "recorded_at", "re_link")
_REQUIRED = ("soreness", "energy", "planned_session_type")
_OPTIONAL = ("manual_stress_score", "sleep_hours")


def show(visit: Visit) -> Response:
    today = clock.today(visit.home)
    yesterday = today - timedelta(1)
    with fresh_store(visit.home) as store:
        account = account_for(store, today)
        recent = store.rows(
            f"SELECT {', '.join(vitals.COLUMNS)} FROM snapshot WHERE date BETWEEN ? AND ? "
            "ORDER BY date",
            today - timedelta(vitals.DAYS),
            today,
        )
        newest = store.value("SELECT max(last_reading_date) FROM snapshot")
        checked_in = _held(store, "readiness", today).get("values", {})
        stress = _held(store, "stress", today).get("values", {})
        earlier, outcome = issued_plan(store, yesterday), _outcome(store, yesterday)
    planned = {"planned_session_type": account.plan.signals.get("planned_session_type")}
    return visit.page(
        "today",
        account=account,
        today=today,
        long_date=long_date(today),
        newest=newest,
        vitals=vitals.vitals(recent),
        exit_line=exit_line,
        checked_in=bool(checked_in),
        held=planned | checked_in | stress,
        levels=LEVELS,
        sessions=SESSION_TYPES,
        earlier=earlier if earlier and earlier.of(_REVIEWED) else None,
        outcome=outcome,
    )


def check_in(visit: Visit) -> Response:
    """Nothing is recorded unless every field is right."""
    day, values = _shown_day(visit, "check_in"), _checked(visit)
    by = intakes.Submitter(visit.home, day)
    note, tags = visit.text("note"), comma_list(visit.text("tags"))
    if (note or tags) and not visit.errors:
        try:
            intakes.record_note(by, note or ", ".join(tags), tags)
        except InputError as error:
            visit.errors["tags" if error.invariant == "tags" else "note"] = error.message
    if visit.errors:
        return show(visit)
    with open_store(visit.home) as store:
        readiness, stress = _held(store, "readiness", day), _held(store, "stress", day)
    goal = readiness.get("values", {}).get("active_goal")
    soreness, energy, session = (values[name] for name in _REQUIRED)
    intakes.record_readiness(by, soreness, energy, session, goal)
    score = values.get("manual_stress_score")
    if score and score != stress.get("values", {}).get("manual_stress_score"):
        intakes.record_stress(by, int(score), stress.get("tags", ()))
    if "sleep_hours" in values:
        intakes.record_log(by, {"sleep_hours": str(values["sleep_hours"])})
    if hint := issue(visit.home, day).gate.hint:
        visit.errors["check_in"] = f"Your check-in is recorded. {hint}"
        return show(visit)
    return visit.go_to("/?done=check-in")


def review(visit: Visit) -> Response:
    """One answer, laid over those given before."""
    with visit.blaming("review"):
        day = visit.day()
        given = {name: visit.text(name) for name in _ANSWERS if visit.text(name)}
        if not given or set(given.values()) - {"yes", "no"}:
            raise InputError("Answer yes or no.")
        with open_store(visit.home) as store:
            held = _outcome(store, day)
        answers = {key: value for key, value in held.items() if not key.startswith(_NOT_ANSWERS)}
        answers |= {name: text == "yes" for name, text in given.items()}
        reviews.record_for(visit.home, day, _REVIEWED, answers)
    return show(visit) if visit.errors else visit.go_to("/#review")


def override(visit: Visit) -> Response:
    day, rule = _shown_day(visit, "plan"), visit.text("rule")
    if not visit.errors:
        with visit.blaming(f"reason-{rule}"):
            if not (reason := visit.text(f"reason-{rule}")):
                raise InputError("Say why. Tomorrow's review asks how it went.")
            overrides.override(visit.home, rule, reason, day)
    return show(visit) if visit.errors else visit.go_to("/?done=override")


def sync(visit: Visit) -> Response:
    """`hai daily`, in a process of its own, so that the pages never load Dagster."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", "health_assets", "daily"],
        env=os.environ | visit.home.environ(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        cause = done.stderr.rpartition("hai: ")[2].strip()
        visit.errors["plan"] = cause or "The sync failed. `hai daily` says why."
        return show(visit)
    return visit.go_to("/?done=sync")


def _shown_day(visit: Visit, form: str) -> date:
    """Today. A page left open overnight must not answer for a day that it does not show."""
    today = clock.today(visit.home)
    if visit.text("date") not in ("", today.isoformat()):
        visit.errors[form] = "That page was from another day. Look it over, and send it again."
    return today


def _checked(visit: Visit) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name in (*_REQUIRED, *_OPTIONAL):
        text = visit.text(name)
        if not text:
            visit.errors.update({name: "Choose one."} if name in _REQUIRED else {})
            continue
        values[name] = text if name in _REQUIRED else _number_or_text(text)
        if problem := FIELDS[name].problem(values[name]):
            visit.errors[name] = f"This {problem}."
        elif values[name] == 0 and FIELDS[name].zero_is_unknown:
            visit.errors[name] = "This must be above 0."
    return values


def _number_or_text(text: str) -> float | str:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return text


def _held(store: Store, kind: str, day: date) -> dict[str, Any]:
    entries = store.entries(kind, day, day)
    return entries[-1].data if entries else {}


def _outcome(store: Store, day: date) -> dict[str, Any]:
    outcomes = (entry.data for entry in reversed(store.entries(reviews.KIND, day, day)))
    return next((data for data in outcomes if data.get("domain") == _REVIEWED), {})
