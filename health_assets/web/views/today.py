"""Today: the plan, the check-in, and yesterday's review."""

from dataclasses import dataclass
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
_SESSION = "planned_session_type"
# The usual names of sessions give no sport, so each of the person's own is offered by name.
_OWN_SPORTS = "SELECT DISTINCT sport FROM workouts WHERE date > ? AND sport IN ? ORDER BY sport"
_EFFORTS = ("easy", "moderate", "hard", "long")
_RECENT = (
    f"SELECT {', '.join(vitals.COLUMNS)} FROM snapshot WHERE date BETWEEN ? AND ? ORDER BY date"
)


@dataclass(frozen=True)
class Review:
    """Yesterday's plan. `as_advised` is whether the workouts show it followed, if they can tell."""

    plan: Plan
    trained: str | None
    as_advised: bool | None
    overrides: list[Entry]
    outcomes: dict[str, dict[str, object]]
    sports: dict[str, str]


def show(visit: Visit, faults: tuple[str, ...] = ()) -> Response:
    today = clock.today(visit.home)
    with fresh_store(visit.home) as store:
        account = account_for(store, today)
        checked_in = _values(store, "readiness", today)
        slept = _values(store, "log", today).get("sleep_hours")
        own = store.rows(_OWN_SPORTS, today - timedelta(28), list(ENDURANCE_SPORTS))
        return visit.page(
            "today",
            account=account,
            # A sync that has just failed is told once, as the error.
            notices=[n for n in account.notices if not n.endswith(faults)],
            today=today,
            day=today,
            corrected=number(slept, 2) if slept else "",
            long_date=long_date(today),
            newest=store.value("SELECT max(last_reading_date) FROM snapshot"),
            vitals=vitals.vitals(store.rows(_RECENT, today - timedelta(vitals.DAYS), today)),
            checked_in=bool(checked_in),
            held=checked_in | _values(store, "stress", today),
            levels=LEVELS,
            sessions=[*SESSION_TYPES, *(f"{e} {row['sport']}" for row in own for e in _EFFORTS)],
            review=_review_of(store, today - timedelta(1)),
            spells=status.standing(store, today),
            spell_words=partial(status.in_words, day=partial(short_date, year=False)),
            entered=_entered(store, today),
            sports={"": "Every hard session"} | {s: s.capitalize() for s in get_args(Sport)},
        )


def check_in(visit: Visit) -> Response:
    """Nothing is recorded unless every field is right."""
    by = Submitter(visit.home, shown_day(visit, "check_in"))
    said = {name: visit.text(name) for name in (*_REQUIRED, _SESSION)}
    own_words = visit.text("own_session")
    visit.errors.update({name: "Choose one." for name in _REQUIRED if not said[name]})
    for name, text in (*said.items(), ("own_session", own_words)):
        if text and (problem := FIELDS.get(name, FIELDS[_SESSION]).problem(text)):
            visit.errors[name] = f"This {problem}."
    score, slept = checked(visit, "manual_stress_score"), checked(visit, "sleep_hours")
    _record_note(visit, by)
    if visit.errors:
        return show(visit)
    with open_store(visit.home) as store:
        now, stress = _values(store, "readiness", by.day), store.entries("stress", by.day, by.day)
    # An answer left as it was shown does not undo one given elsewhere since.
    said |= {n: now.get(n, "") for n in said if now and visit.has(n) and not visit.changed(n)}
    session, goal = own_words or said[_SESSION] or None, now.get("active_goal")
    intakes.record_readiness(by, said["soreness"], said["energy"], session, goal)
    if score and visit.changed("manual_stress_score"):
        intakes.record_stress(by, int(score), stress[-1].data.get("tags", ()) if stress else ())
    if visit.text("sleep_hours") != visit.text("shown_sleep"):
        record_sleep(by, slept)
    try:
        hint = issue(visit.home, by.day).gate.hint
    except InputError as error:
        hint = error.message
    if hint:
        visit.errors["check_in"] = f"Your check-in is recorded. {hint}"
    return show(visit) if hint else visit.go_to("/?done=check-in")


def record_sleep(by: Submitter, hours: float | None) -> None:
    """With no hours, the correction is taken back."""
    intakes.record_log(by, {"sleep_hours": str(round(hours, 2)) if hours else ""})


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


def checked(visit: Visit, name: str) -> float | None:
    """The number typed in a field, if any. What is wrong with it is noted as the field's error."""
    value = visit.number(name, FIELDS[name])
    if value is not None and (problem := FIELDS[name].problem(value)):
        visit.errors[name] = f"This {problem}."
    elif value == 0 and FIELDS[name].zero_is_unknown:
        visit.errors[name] = "This must be above 0."
    return value


def _record_note(visit: Visit, by: Submitter) -> None:
    note, tags = visit.text("note"), comma_list(visit.text("tags"))
    if (note or tags) and not visit.errors:
        try:
            intakes.record_note(by, note or ", ".join(tags), tags)
        except InputError as error:
            visit.errors["tags" if error.invariant == "tags" else "note"] = error.message


def _values(store: Store, kind: str, day: date) -> dict[str, Any]:
    entries = store.entries(kind, day, day)
    return dict(entries[-1].data["values"]) if entries else {}


def _review_of(store: Store, day: date) -> Review | None:
    if not (plan := issued_plan(store, day)) or not plan.of(_REVIEWED):
        return None
    trained, aside = done_between(store, day, day), store.entries(overrides.KIND, day, day)
    followed, outcomes = followed_on(store, day), _outcomes(store, day)
    return Review(plan, trained.of_a_day(), followed, aside, outcomes, _sports(plan))


def _outcomes(store: Store, day: date) -> dict[str, dict[str, object]]:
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
