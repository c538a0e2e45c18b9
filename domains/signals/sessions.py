"""The day's sessions, and the recent weeks of its endurance sport, in time."""

from collections.abc import Callable
from functools import partial

from domains.signals.model import Days, Expr, Morning, Signal
from domains.signals.normal import figure
from domains.training.words import ACTIVITIES, hours_and_minutes
from sources.sessions import PACED_SPORTS
from sources.sports import TERMS

# No switch passes these to a companion: only the verdict that they bear on.
_plan = partial(
    Signal, category="calendar", reads=("planned_session_type",), over="sessions", kind="text"
)
_done = partial(Signal, category="workouts", reads=("training_load",), over="sessions")
_count = partial(_done, kind="integer")


def _bars(sport: str, d: Days) -> Expr:
    return d.injured_sports.list.contains(sport)


def _says_injured(_: bool, morning: Morning) -> str:
    injured = morning.get("injured_sports")
    sports = " and ".join(ACTIVITIES[s] for s in injured) if isinstance(injured, list) else ""
    return f"an injury keeps you from {sports or 'training'}"


_barred = partial(
    _plan, says=_says_injured, category="status", reads=("injured_sports",), kind="boolean"
)


def _in_its_sport(window: Callable[[Days, str], Expr]) -> Callable[[Days], Expr]:
    return lambda d: d.pl.coalesce(
        d.only_if(d.endurance_sport == sport, window(d, sport)) for sport in PACED_SPORTS
    )


def _hard_days(d: Days, sport: str) -> Expr:
    did, vigorous = d[f"{sport}_count"] > 0, d[f"{sport}_vigorous_min"]
    # Without heart-rate zones, nothing says that a week's workouts held no hard one.
    judged = (d.count(did, 7) == 0) | (d.known(vigorous, 7) > 0)
    return d.only_if(judged, d.count(vigorous >= d.settings.signals.hard_run_min, 7)).shift()


def _did(morning: Morning) -> str | None:
    return next(terms.past for name, terms in TERMS.items() if name == morning["endurance_sport"])


def _says_time(seconds: float, morning: Morning) -> str:
    usual = figure(morning, "endurance_time_baseline_s")
    compared = f" (usually {hours_and_minutes(usual / 60)})" if usual else ""
    return f"you {_did(morning)} {hours_and_minutes(seconds / 60)} in the last 7 days{compared}"


def _says_hard(days: int, morning: Morning) -> str:
    return f"you {_did(morning)} hard on {days} of the last 7 days"


SESSIONS = {
    "planned_session_type": _plan("The session planned for the day"),
    "plan_source": _plan("Where the plan came from: check_in, daily_csv, calendar or week"),
    "session_sport": _plan("The hardest session's sport, or rest. If it names none, your main one"),
    "session_intensity": _plan("Its intensity: easy, moderate, hard, long or race"),
    "session_minutes": _plan("Its planned length", "min", kind="integer"),
    "session_muscles": _plan(
        "The muscle groups of the day's lifting, if it names any", kind="texts"
    ),
    "second_session_sport": _plan("The sport of the day's second session"),
    "second_session_intensity": _plan("The second session's intensity"),
    "second_session_minutes": _plan("The second session's planned length", "min", kind="integer"),
    "race_day": _plan("Whether the day has a race that stands in a calendar", kind="boolean"),
    "causes_set_aside": _plan(
        "The causes that you overrode, and on race day sleep, load and sequencing", kind="texts"
    ),
    "injury_bars_session": _barred(
        "Whether an injury rules out the sport of every session planned"
    ),
    "injury_bars_running": _barred(
        "Whether an injury rules out running", compute=partial(_bars, "run")
    ),
    "injury_bars_lifting": _barred(
        "Whether an injury rules out lifting", compute=partial(_bars, "strength")
    ),
    "endurance_sport": _plan("The day's endurance sport; with none planned, your main one"),
    "endurance_time_7d_s": _done(
        "Time in that sport in the 7 days to yesterday",
        "s",
        _in_its_sport(lambda d, sport: d.total(d[f"{sport}_s"], 7).shift()),
        _says_time,
    ),
    "endurance_time_baseline_s": _done(
        "Mean weekly time in that sport over 28 days",
        "s",
        _in_its_sport(lambda d, sport: (7 * d.mean(d[f"{sport}_s"], 28, needs=7)).round().shift()),
    ),
    "endurance_hard_days_7d": _count(
        "Hard days in that sport among the last 7", "days", _in_its_sport(_hard_days), _says_hard
    ),
    "endurance_count_14d": _count(
        "Workouts in that sport in the last 14 days",
        "workouts",
        _in_its_sport(lambda d, sport: d[f"{sport}_count"].rolling_sum(14, min_samples=1).shift()),
    ),
    "endurance_days_28d": _count(
        "Days with that sport among the last 28",
        "days",
        _in_its_sport(lambda d, sport: d.days_before(d[f"{sport}_count"] > 0, 28)),
    ),
    "endurance_history_days": _count(
        "Earlier days with that sport",
        "days",
        _in_its_sport(lambda d, sport: d.days_before(d[f"{sport}_count"] > 0)),
    ),
}
