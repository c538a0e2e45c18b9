"""The verdict as something to do, and the reason in the person's own numbers."""

from domains.training.words import ACTIVITIES
from health_assets.plans import session
from health_assets.plans.document import Plan
from health_assets.plans.facts import Telling, listed, sentence
from synthesis.advice.model import NEAR_MISS, RACE_TOMORROW, Advised
from synthesis.morning import causes
from synthesis.morning.remarks import trains_unseen
from synthesis.morning.subjects import subject, vitals_out

MAX_REASONS = 3
CHECK_IN = "`hai intake readiness --soreness LEVEL --energy LEVEL`"
_CALLS = {"go": "Go", "easy": "Go easy", "rest": "Rest"}
_DAY_OFF = {"go": "Go about your day, with no training", "easy": "Go easy, with no training"}
_BASES = {
    "load_alone": "The call rests on load alone.",
    "check_in": "The call rests on your check-in.",
}


def headline(plan: Plan) -> str:
    if plan.verdict not in _CALLS:
        return bare(plan)
    if plan.verdict == "rest":
        return _rest(plan)
    call, rows = _CALLS[plan.verdict], plan.sessions
    barred = " or ".join(ACTIVITIES[sport] for sport in plan.readings.barred_sports)
    what = "; and ".join(_with_its_change(row, plan) for row in rows)
    if not rows:
        return f"{_DAY_OFF[plan.verdict]}: {_why_off(plan, barred)}."
    if dropped := [session.planned_name(row) for row in plan.advice if row.change == "dropped"]:
        what += f"; skip {listed(dropped)}"
    if any(row.because == RACE_TOMORROW for row in plan.advice):
        what = f"you race tomorrow, so keep today short and easy: {what}"
    if barred and any(row.sport == "other" for row in rows):
        # A triathlon or a match may well have the injured sport in it.
        return f"{call}: {what}, only if you can without {barred}."
    return f"{call}: {what}{f'; no {barred}' if barred else ''}."


def bare(plan: Plan) -> str:
    """The verdict and the session, with no reading, status or reason."""
    if plan.verdict is None:
        return "This plan came from health-agent-infra, which gave no verdict."
    if plan.verdict == "no_call":
        return "No call: there is too little to go on."
    what = _to_do(plan)
    return f"{_CALLS[plan.verdict]}: {what}." if what else f"{_DAY_OFF.get(plan.verdict, 'Rest')}."


def session_lines(plan: Plan) -> list[str]:
    """What the headline leaves out of the day's sessions."""
    lines = [line for row in plan.sessions for line in session.details(row, plan.units)]
    return [*if_well(plan), *lines]


def if_well(plan: Plan) -> list[str]:
    """The sessions of a day with no call, whose headline names none."""
    what = _to_do(plan)
    return [f"If you feel well: {what}."] if what and plan.verdict == "no_call" else []


def _to_do(plan: Plan) -> str:
    return "; and ".join(session.to_do(row, plan.units) for row in plan.sessions)


def _with_its_change(row: Advised, plan: Plan) -> str:
    what = session.to_do(row, plan.units)
    if row.because == NEAR_MISS:
        return f"{what}, which is less work than planned"
    if row.change == "suggested" and row.sport == "walk" and trains_unseen(plan):
        return f"your usual training{' kept easy' * (plan.verdict == 'easy')}, or {what}"
    keeps_its_words = row.sport == "strength" or row.because == RACE_TOMORROW
    if row.change in ("as_planned", "suggested") or keeps_its_words:
        return what
    if row.change != "swapped" and row.planned_intensity is None:
        return what
    return f"{what}, in place of {session.planned_name(row)}"


def _why_off(plan: Plan, barred: str) -> str:
    row = next(iter(plan.advice), None)
    if barred:
        return f"{barred} is ruled out"
    if row and row.change == "dropped":
        return "the session is ruled out"
    if row and row.because == RACE_TOMORROW:
        return "you race tomorrow"
    if row and row.note:
        return "your programme has no session today"
    is_injured = plan.readings.status_injured and "injury" not in plan.readings.causes_set_aside
    if is_injured and row and row.change == "suggested":
        return "none is suggested while you are injured"
    return "that fits your week" if row and row.source else "no session was planned"


def _rest(plan: Plan) -> str:
    if plan.allows == "nothing":
        return "Rest: no training until you feel well."
    if plan.verdict_basis == "planned_rest":
        return "Rest, as planned."
    dropped = [row for row in plan.advice if row.change == "dropped"]
    skipped = [session.planned_name(row) for row in dropped]
    if not plan.sessions and (second := plan.readings.second_session_sport):
        skipped.append(session.name(second, None))
    stopped = any(breaker.authority == "hard_stop" for breaker in plan.breakers)
    others = any(each.cause in ("strain", "injury") for each in plan.breakers if each.ceilings)
    if stopped and not others and any(row.planned_intensity == "race" for row in dropped):
        return "Rest: the call is not to race. Whether you start is your own decision."
    most = "mobility work" if plan.allows == "mobility" else "an easy walk"
    most = listed(session.to_do(row, plan.units) for row in plan.sessions) or most
    return f"Rest: {f'skip {listed(skipped)}; ' if skipped else ''}{most} at most."


def reason(telling: Telling) -> str:
    """The readings behind the call, what it rests on, and where the day stands in a programme."""
    plan = telling.plan
    if plan.verdict == "no_call":
        return _missing(plan)
    said = sentence(_against(telling))
    if not said:
        said = sentence(telling.fresh(causes.in_favour(plan), MAX_REASONS))
        excused = causes.looks_worse(plan) and not plan.readings.causes_set_aside
        said += " That is not enough to hold you back." * excused
    known = plan.readings
    is_blind = plan.verdict == "go" and known.usually_has_readings and known.sleep_hours is None
    basis = _BASES.get(
        plan.verdict_basis or "", "Last night's sleep is unknown." if is_blind else ""
    )
    note = next((f"{row.note.rstrip('.')}." for row in plan.advice if row.note), "")
    return " ".join(filter(None, (said, basis if plan.verdict != "rest" else "", note)))


def _against(telling: Telling) -> list[str]:
    plan, clauses = telling.plan, []
    metrics = causes.against(plan)
    if strain := [metric for metric in metrics if subject(metric) == "vitals_out"]:
        # Their alarm lists them.
        telling.said.update(vitals_out(plan))
        clauses = telling.fresh(metrics[: metrics.index(strain[0])], MAX_REASONS - 1)
        # Small rises add up to the alarm too, while each is still within its own range.
        state = "out of range" if (plan.readings.vitals_out or 0) > 1 else "raised"
        clauses.append(f"several of your vitals are {state} at once")
    others = (metric for metric in metrics if metric not in strain)
    return clauses + telling.fresh(others, MAX_REASONS - len(clauses))


def _missing(plan: Plan) -> str:
    if not plan.recommendations:
        return "The plan is waiting for your agent's proposals."
    if plan.readings.soreness_self_report:
        return "Your check-in is here, but no reading from last night."
    lacks = "is no reading from last night"
    lacks = lacks if plan.readings.sleep_hours is None else "are too few readings"
    return f"There {lacks}, and no check-in. For a call now, say how you feel: {CHECK_IN}"
