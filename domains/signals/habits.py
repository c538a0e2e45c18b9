"""What the person usually does, so that advice fits it."""

from functools import partial

from domains.signals.model import Days, Expr, Signal
from domains.signals.personal import NIGHTS_NEEDED
from domains.signals.sleep import bedtime_min
from domains.wording import hours

_sleep = partial(Signal, category="sleep", over="windows")


def _usual_bedtime(d: Days) -> Expr:
    at_home = d.only_if(~d.status_travelling.fill_null(False), bedtime_min(d))
    minutes = at_home.rolling_median(28, min_samples=5).round().cast(int)
    return (d.pl.datetime(2000, 1, 1, 12) + d.pl.duration(minutes=minutes)).dt.strftime("%H:%M")


def _nights_to_learn(d: Days) -> Expr:
    left = (NIGHTS_NEEDED - d.nights_on_record.fill_null(0)).clip(0)
    return d.only_if(d.pl.lit(d.settings.calibration.personal), left)


def _says_napped(napped: float, _: object) -> str:
    return f"you napped for {hours(napped)} yesterday"


HABITS = {
    "usual_bedtime": _sleep(
        "The median start of the last 28 nights, given 5",
        compute=_usual_bedtime,
        reads=("sleep_start",),
        kind="clock",
    ),
    "nights_to_learn": _sleep(
        "Nights until the lines follow the person; empty if they never will",
        "nights",
        _nights_to_learn,
        reads=("sleep_hours",),
        kind="integer",
    ),
    "yesterday_nap_hours": Signal(
        "Yesterday's naps",
        "h",
        lambda d: d.nap_hours.shift(),
        _says_napped,
        category="naps",
        reads=("nap_hours",),
    ),
    "deep_work_days_28d": Signal(
        "Days with deep work logged among the last 28",
        "days",
        lambda d: d.days_before(d.deep_work_hours.is_not_null(), 28),
        category="daily_log",
        reads=("deep_work_hours",),
        over="windows",
        kind="integer",
    ),
}
