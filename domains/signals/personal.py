"""What the personal lines are drawn from, and the signals that are measured against them."""

from collections.abc import Callable
from functools import partial

from domains.signals.model import Days, Expr, Morning, Series, Signal
from domains.signals.normal import known_figure
from domains.signals.sleep import asleep_hours, is_restless, says_debt
from domains.wording import counted, number
from sources.fields import HRV_FIELDS, LEVELS

NIGHTS_NEEDED = 14
_NIGHT_WINDOW_DAYS = 180
_FULL_NIGHT = "signals.baseline_hours"
_SHORT_NIGHT = "policy.sleep.r_chronic_deprivation_hours"
# About two hours of steady exercise, on the scales that the sources use.
_WEEK_THAT_MATTERS = 200
_REGULAR_DAYS = 10
_MOST_EASY_DAYS_BACK = 7
_BIG_DAY_SHARE, _BIG_DAY_WINDOW_DAYS, _TRAINING_DAYS_NEEDED = 0.9, 90, 14

_usual = partial(Signal, category="sleep", reads=("sleep_hours",), over=Series(("sleep_hours",)))
_own = partial(_usual, over="windows")
_load = partial(Signal, category="workouts", reads=("training_load",))
# No switch passes these to a companion: only the verdict that they bear on.
_said = partial(Signal, category="plan", kind="integer")


def _percentile(share: float, d: Days) -> Expr:
    def of(nights: Expr) -> Expr:
        return nights.rolling_quantile(
            share, "lower", _NIGHT_WINDOW_DAYS, min_samples=NIGHTS_NEEDED
        )

    return d.before(of, d.value, d.set_aside).round(2)


def _nights_on_record(d: Days) -> Expr:
    return d.before(partial(d.known, days=_NIGHT_WINDOW_DAYS), d.value, d.set_aside).fill_null(0)


def _full_nights(d: Days) -> Expr:
    return d.streak(asleep_hours(d) >= d.line(_FULL_NIGHT))


def _over_week(d: Days, key: str, weigh: Callable[[Expr], Expr]) -> Expr:
    """Sums what 7 nights weigh, from the hours by which each is under that line.

    A night is held to its own day's line or today's, whichever is lower. Otherwise the nights
    from before a line was learnt would count for a week against a default that never fitted.
    """
    line, slept = d.line(key), asleep_hours(d)
    under = (line.shift(back).clip(upper_bound=line) - slept.shift(back) for back in range(7))
    return d.only_if(d.total(slept, 7).is_not_null(), d.pl.sum_horizontal(map(weigh, under)))


def _debt(d: Days) -> Expr:
    most = d.settings.signals.max_debt_per_night_hours
    missed = _over_week(d, _FULL_NIGHT, lambda under: under.clip(0, most))
    napped = d.total(d.nap_hours.shift(), 7).fill_null(0)
    return (missed - napped).clip(0).round(2)


def _says_poor(nights: float, morning: Morning) -> str:
    said = f"you have had {counted(nights, 'poor night')} in a row"
    if not morning.get("restless_night"):
        return said
    awake_min = known_figure(morning, "sleep_awake_min")
    return f"{said}; in the last you were awake for {number(awake_min)} min"


def _swing(ratio: Expr) -> Expr:
    """As a standard deviation round 1, which one spike does not move."""
    return (1.4826 * (ratio - 1).abs().rolling_median(180, min_samples=14).shift()).round(3)


def _ratio_that_matters(d: Days) -> Expr:
    weeks = d.pl.concat_list(d.week.shift(7 * back) for back in (1, 2, 3))
    uneven = weeks.list.max() > 2 * weeks.list.min()
    irregular = uneven | (d.count(d.value > 0, 21).shift(7) < _REGULAR_DAYS * 3 / 4)
    # The ratio that a week of that size would give. Small weeks before it give the highest.
    return d.only_if(irregular, (_WEEK_THAT_MATTERS / weeks.list.mean()).clip(0, 99).round(2))


def _big_day_load(d: Days) -> Expr:
    """Unknown with fixed lines, which turns the rule on big days off."""
    trained = d.only_if((d.value > 0) & d.settings.calibration.personal, d.value)
    line = trained.rolling_quantile(
        _BIG_DAY_SHARE, "linear", _BIG_DAY_WINDOW_DAYS, min_samples=_TRAINING_DAYS_NEEDED
    )
    return line.shift().round(2)


def easy_days_owed(spell_days: Expr) -> Expr:
    return (spell_days // 2 + 1).clip(0, _MOST_EASY_DAYS_BACK)


def _easy_days_back(d: Days) -> Expr:
    unwell = d.status_unwell.fill_null(False)
    spell_days = d.only_if(unwell, d.streak(unwell)).forward_fill()
    owed = easy_days_owed(spell_days)
    return d.only_if(~unwell, (owed - d.streak(~unwell) + 1).clip(0))


def _return_factor(d: Days) -> Expr:
    lost = d.days_before(d.status_unwell | (_easy_days_back(d) > 0), 28)
    return d.only_if(lost > 0, (21 / (21 - lost).clip(3)).round(2))


def _usually_has_readings(d: Days) -> Expr:
    read = d.pl.coalesce("sleep_hours", *HRV_FIELDS).is_not_null()
    return (d.days_before(read, 60) >= 7) | (d.days_before(read, 7) >= 3)


def _rank(column: str, d: Days) -> Expr:
    return d[column].replace_strict(LEVELS, range(1, len(LEVELS) + 1), default=None)


PERSONAL = {
    "usual_sleep_hours": _usual(
        "Your usual night: the median of 180 days, given 14 nights", "h", partial(_percentile, 0.5)
    ),
    **{
        f"sleep_p{percent:02}_hours": _usual(
            f"{percent}% of those nights were shorter", "h", partial(_percentile, percent / 100)
        )
        for percent in (3, 15, 25)
    },
    "nights_on_record": _usual(
        "The nights that your usual one is taken from",
        "nights",
        _nights_on_record,
        kind="integer",
    ),
    "own_sleep_debt_hours": _own(
        "Sleep missed over 7 nights, from your own full night, less naps",
        "h",
        _debt,
        says_debt,
        reads=("sleep_hours", "nap_hours"),
    ),
    "own_unrepaid_sleep_debt_hours": _own(
        "Your own sleep debt, or 0 after a run of full nights",
        "h",
        lambda d: _debt(d) * (_full_nights(d) < d.settings.signals.debt_repaid_after_nights),
        says_debt,
        reads=("sleep_hours", "nap_hours"),
    ),
    "own_full_nights_streak": _own(
        "Nights in a row that were full for you", "nights", _full_nights, kind="integer"
    ),
    "own_short_nights_last_7": _own(
        "Nights among the last 7 that were short for you",
        "nights",
        lambda d: _over_week(d, _SHORT_NIGHT, lambda under: (under > 0).cast(int)),
        "{} of your last 7 nights were short",
        kind="integer",
    ),
    "own_short_nights_streak": _own(
        "Nights in a row that were short for you",
        "nights",
        lambda d: d.streak(asleep_hours(d) < d.line(_SHORT_NIGHT)),
        kind="integer",
    ),
    "restless_night": _own(
        "Whether last night was poor for its time awake, with a low HRV",
        compute=is_restless,
        reads=("sleep_awake_min", *HRV_FIELDS),
        kind="boolean",
    ),
    "own_poor_nights": _own(
        "Nights in a row that were poor for you",
        "nights",
        lambda d: d.streak((asleep_hours(d) < d.line("signals.poor_night_hours")) | is_restless(d)),
        _says_poor,
        reads=("sleep_hours", "sleep_awake_min", *HRV_FIELDS),
        kind="integer",
    ),
    "acwr_swing": _load(
        "How far your load ratio usually strays from 1",
        compute=lambda d: _swing(d.ratio(d.week / 7, d.mean(d.value, 28, needs=21))),
        over="load",
    ),
    "weekly_load_swing": _load(
        "How far your week over the 3 before usually strays from 1",
        compute=lambda d: _swing(d.ratio(d.week / 7, d.mean(d.value, 21, needs=15).shift(7))),
        over="load",
    ),
    "load_ratio_that_matters": _load(
        "For irregular weeks, the ratio at which this one would reach a load of 200",
        compute=_ratio_that_matters,
        over="load",
    ),
    "big_day_load": _load(
        "The load that 90% of your training days stayed under: of 90 days, given 14",
        compute=_big_day_load,
        over="load",
    ),
    "load_over_big_day": _load(
        "Yesterday's load over that of a big day",
        compute=lambda d: d.ratio(d.value.round(2), _big_day_load(d), 3),
        says="yesterday was one of your biggest training days",
        over="load",
    ),
    "load_return_factor": _said(
        "How much higher the load lines stand for the days lost to being unwell",
        compute=_return_factor,
        reads=("status_unwell",),
        kind="number",
    ),
    "easy_days_back": _said(
        "Easy days still due after being unwell, today included",
        "days",
        _easy_days_back,
        "you have just been unwell",
        reads=("status_unwell",),
    ),
    "injury_bars_hard_sessions": _said(
        "Whether you are injured, with no sport named",
        compute=lambda d: d.status_injured & d.status_injury_unnamed.fill_null(False),
        says="you are injured",
        reads=("status_injured", "status_injury_unnamed"),
        kind="boolean",
    ),
    "soreness_rank": _said(
        "Soreness at the check-in, from 1 (low) to 3 (high)",
        compute=partial(_rank, "soreness"),
        says=lambda rank, _: f"your soreness is {LEVELS[int(rank) - 1]}",
        reads=("soreness",),
    ),
    "energy_rank": _said(
        "Energy at the check-in, from 1 (low) to 3 (high)",
        compute=partial(_rank, "energy"),
        says=lambda rank, _: f"your energy is {LEVELS[int(rank) - 1]}",
        reads=("energy",),
    ),
    "usually_has_readings": _said(
        "Whether 7 of the last 60 nights, or 3 of the last 7, gave a reading",
        compute=_usually_has_readings,
        reads=("sleep_hours", *HRV_FIELDS),
        kind="boolean",
    ),
}
