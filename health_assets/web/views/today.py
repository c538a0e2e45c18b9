"""Today: the plan, the check-in, and yesterday's review."""

from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Any, get_args

from starlette.responses import Response

from domains.vocabulary import DEFER, SESSION_TYPES
from health_assets.actions import override as overrides
from health_assets.actions.issue import issue
from health_assets.base import clock
from health_assets.commands.options import comma_list
from health_assets.ledger import intakes, reviews, status
from health_assets.ledger.submitter import Submitter
from health_assets.pipeline.refresh import fresh_store
from health_assets.plans.account import account_for, long_date
from health_assets.plans.document import Plan
from health_assets.plans.domain_lines import other_sport
from health_assets.plans.done import done_between
from health_assets.plans.reading import issued_plan
from health_assets.reports import vitals
from health_assets.reports.cautions import followed_on
from health_assets.store.database import Store, open_store
from health_assets.store.journal import Entry
from health_assets.web.templating import number, short_date
from health_assets.web.visit import Visit
from sources.errors import HaiError, InputError
from sources.fields import FIELDS, LEVELS
from sources.records import Sport
from sources.sessions import ENDURANCE_SPORTS
from synthesis.morning.remarks import is_tracked, seldom_runs

_REVIEWED = "recovery"
_SPORTS = ("running", "strength")
_ANSWERS = ("followed_recommendation", "self_reported_improvement")
_NOT_ANSWERS = ("recommendation_id", "review_event_id", "recorded_at", "re_link")
_REQUIRED = ("soreness", "energy")
# The usual names of sessions give no sport, so each of the person's own is offered by name.
_OWN_SPORTS = "SELECT DISTINCT sport FROM workouts WHERE date > ? AND sport IN ? ORDER BY sport"
_EFFORTS = ("easy", "moderate", "hard", "long")
_OPTIONAL = ("planned_session_type", "manual_stress_score", "sleep_hours")


def show(visit: Visit, faults: tuple[str, ...] = ()) -> Response:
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
        trained = done_between(store, yesterday, yesterday).of_a_day()
        own = store.db.execute(
            _OWN_SPORTS, [today - timedelta(28), list(ENDURANCE_SPORTS)]
        ).fetchall()
        earlier, outcomes = issued_plan(store, yesterday), _outcomes(store, yesterday)
        as_advised = followed_on(store, yesterday) if earlier and not outcomes else None
        spells = status.standing(store, today)
        set_aside = [e.data for e in store.entries(overrides.KIND, yesterday, yesterday)]
        entered = _entered(store, today)
        slept = _held(store, "log", today).get("values", {}).get("sleep_hours")
    return visit.page(
        "today",
        account=account,
        # A sync that has just failed is told once, as the error.
        notices=[n for n in account.notices if not n.endswith(faults)],
        today=today,
        day=today,
        corrected=number(slept, 2) if slept else "",
        long_date=long_date(today),
        newest=newest,
        vitals=vitals.vitals(recent),
        checked_in=bool(checked_in),
        held=checked_in | stress,
        levels=LEVELS,
        sessions=[
            *SESSION_TYPES,
            *(f"{effort} {sport}" for (sport,) in own for effort in _EFFORTS),
        ],
        trained=trained,
        as_advised=as_advised,
        earlier=earlier if earlier and earlier.of(_REVIEWED) else None,
        outcomes=outcomes,
        set_aside=set_aside,
        reviewed_sports=_sports(earlier) if earlier else {},
        spells=spells,
        spell_words=partial(status.in_words, day=partial(short_date, year=False)),
        entered=entered,
        sports={"": "Every hard session"} | {name: name.capitalize() for name in get_args(Sport)},
    )


def check_in(visit: Visit) -> Response:
    """Nothing is recorded unless every field is right."""
    day, values = shown_day(visit, "check_in"), _checked(visit)
    by = Submitter(visit.home, day)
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
    # An answer left as it was shown does not undo one given elsewhere since.
    now = readiness.get("values", {})
    for name in (*_REQUIRED, "planned_session_type") if now else ():
        if visit.has(name) and not visit.changed(name):
            values[name] = now.get(name)
    goal = now.get("active_goal")
    soreness, energy = (values[name] for name in _REQUIRED)
    session = values.get("planned_session_type")
    intakes.record_readiness(by, soreness, energy, session, goal)
    score = visit.changed("manual_stress_score") and values.get("manual_stress_score")
    if score and score != stress.get("values", {}).get("manual_stress_score"):
        intakes.record_stress(by, int(score), stress.get("tags", ()))
    # A field left as it was shown says nothing, even if the night was corrected elsewhere since.
    if visit.text("sleep_hours") != visit.text("shown_sleep"):
        slept = values.get("sleep_hours")
        intakes.record_log(by, {"sleep_hours": str(round(slept, 2)) if slept else ""})
    try:
        hint = issue(visit.home, day).gate.hint
    except InputError as error:
        hint = error.message
    if hint:
        visit.errors["check_in"] = f"Your check-in is recorded. {hint}"
        return show(visit)
    return visit.go_to("/?done=check-in")


def review(visit: Visit) -> Response:
    """One answer, laid over those given before."""
    with visit.blaming("review"):
        day, domain = visit.day(), visit.text("domain") or _REVIEWED
        given = {name: visit.text(name) for name in _ANSWERS if visit.text(name)}
        if not given or set(given.values()) - {"yes", "no"}:
            raise InputError("Answer yes or no.")
        with open_store(visit.home) as store:
            held = _outcomes(store, day).get(domain, {})
        answers = {key: value for key, value in held.items() if not key.startswith(_NOT_ANSWERS)}
        answers |= {name: text == "yes" for name, text in given.items()}
        if "followed_recommendation" not in answers:
            with fresh_store(visit.home) as store:
                answers["followed_recommendation"] = followed_on(store, day)
        reviews.record_for(visit.home, day, domain, answers)
    return show(visit) if visit.errors else visit.go_to("/#review")


def override(visit: Visit) -> Response:
    day, rule = shown_day(visit, "plan"), visit.text("rule")
    if not visit.errors:
        with visit.blaming(f"reason-{rule}"):
            if not (reason := visit.text(f"reason-{rule}")):
                raise InputError("Say why. Tomorrow's review asks how it went.")
            overrides.override(visit.home, rule, reason, day)
    return show(visit) if visit.errors else visit.go_to("/?done=override")


def sync(visit: Visit) -> Response:
    """The morning run, as `hai daily` makes it."""
    # Imported here, so that the pages start without Dagster.
    from health_assets.orchestration.daily import Request, daily

    try:
        fetched = daily(visit.home, Request(clock.today(visit.home))).fetched
    except HaiError as error:
        visit.errors["plan"] = error.message
        return show(visit)
    dropped = fetched.dropped.files if fetched.dropped else []
    faults = [each.message for each in fetched.syncs if not each.ok]
    faults += [f"{Path(file.file).name}: {file.error}" for file in dropped if file.error]
    if faults:
        visit.errors["plan"] = f"{' '.join(faults)} The plan is made from what is stored."
        return show(visit, tuple(faults))
    came = any(each.days for each in fetched.syncs) or any(file.dates for file in dropped)
    return visit.go_to(f"/?done={'sync' if came else 'no-news' if fetched.syncs else 'no-source'}")


def shown_day(visit: Visit, form: str) -> date:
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
        values[name] = text if FIELDS[name].kind == "text" else visit.number(name, FIELDS[name])
        if name in visit.errors:
            continue
        if problem := FIELDS[name].problem(values[name]):
            visit.errors[name] = f"This {problem}."
        elif values[name] == 0 and FIELDS[name].zero_is_unknown:
            visit.errors[name] = "This must be above 0."
    return values


def _held(store: Store, kind: str, day: date) -> dict[str, Any]:
    entries = store.entries(kind, day, day)
    return entries[-1].data if entries else {}


def _outcomes(store: Store, day: date) -> dict[str, dict[str, Any]]:
    """The answers held, by domain."""
    return {e.data.get("domain", ""): e.data for e in store.entries(reviews.KIND, day, day)}


def _sports(plan: Plan) -> dict[str, str]:
    """Each sport that the person does and the plan advised on, by its domain."""
    advised = (item for item in plan.recommendations if item.action != DEFER)
    sports = {i.domain: i.domain for i in advised if i.domain in _SPORTS and is_tracked(plan, i)}
    # Running's recommendation answers for the sport of somebody who seldom runs.
    if (other := other_sport(plan)) and seldom_runs(plan):
        sports["running"] = other
    return sports


def _entered(store: Store, today: date) -> list[Entry]:
    """What was said today that the forms do not show, and can be taken back."""
    statuses = [e for e in store.entries("status") if e.data.get("stated_on") == today.isoformat()]
    sleep = [e for e in store.entries("log", today, today) if "sleep_hours" in e.data["values"]]
    others = (e for kind in ("note", overrides.KIND) for e in store.entries(kind, today, today))
    return [*statuses[-1:], *sleep, *others]
