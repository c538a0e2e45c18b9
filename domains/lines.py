"""The thresholds that follow the person, each under the key of its setting.

A line has, for each day, a value and an origin: `default`, `personal` or `set`. Every number
here is a product default, not a finding.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Final

import polars as pl

from domains.settings import DomainSettings, setting
from domains.thresholds import Edges

DEFAULT: Final = "default"
PERSONAL: Final = "personal"
SET: Final = "set"
ORIGIN = pl.Enum((DEFAULT, PERSONAL, SET))


@dataclass(frozen=True)
class Follows:
    """`value` takes the shipped default, and is null until there is enough history.

    The line applies to the `signals` alone. With a `twin`, the rules read that signal in their
    place: the same quantity, measured against the person.
    """

    sentence: str
    signals: tuple[str, ...]
    value: Callable[[float], pl.Expr]
    twin: str | None = None

    @property
    def reads(self) -> set[str]:
        """The signals that the line is drawn from."""
        return set(self.value(LOWEST_STOP_HOURS).meta.root_names())


_USUAL_NIGHT = pl.col("usual_sleep_hours")
_HOURS = ("sleep_hours", "sleep_duration")
LOWEST_STOP_HOURS = 4.0


def _once_known(usual: pl.Expr, line: pl.Expr) -> pl.Expr:
    return pl.when(usual.is_not_null()).then(line)


def _stop(default: float) -> pl.Expr:
    # Watches record fragments, which drag the percentile down. A long sleeper keeps the default.
    floor = pl.max_horizontal(0.62 * _USUAL_NIGHT, 6.5 - 8 * (7.9 - _USUAL_NIGHT))
    rare = pl.min_horizontal(_USUAL_NIGHT - 1, "sleep_p03_hours")
    line = pl.max_horizontal(rare, floor).clip(LOWEST_STOP_HOURS, default)
    return _once_known(_USUAL_NIGHT, line).round(1)


def _under_usual(by_hours: float, percentile: str) -> Callable[[float], pl.Expr]:
    def line(default: float) -> pl.Expr:
        own = pl.min_horizontal(_USUAL_NIGHT - by_hours, percentile)
        # However irregular the nights, one that is this far short counts.
        floor = pl.max_horizontal(_USUAL_NIGHT - 2 * by_hours, _stop(6.5))
        return _once_known(_USUAL_NIGHT, pl.max_horizontal(own, floor).clip(0, default)).round(1)

    return line


def _as_shipped(default: float) -> pl.Expr:
    return _once_known(_USUAL_NIGHT, pl.lit(default))


def _night_count(sentence: str, signal: str, twin: str) -> Follows:
    return Follows(sentence, (signal,), _as_shipped, twin)


def _pulse(sds: float) -> Follows:
    ratio = 1 + sds * pl.col("resting_hr_sd") / pl.col("resting_hr_usual")
    return Follows(
        f"{sds:+g} SD from your usual resting heart rate",
        ("resting_hr_ratio_vs_baseline",),
        lambda _: ratio.round(3),
        "resting_hr_ratio_vs_usual",
    )


def _hrv(sds: float) -> Follows:
    return Follows(
        f"{sds:+g} SD from your usual ln HRV",
        ("hrv_ratio_vs_baseline",),
        lambda _: (sds * pl.col("hrv_sd")).exp().round(3),
        "hrv_ratio_vs_usual",
    )


def _load(sds: float, signals: tuple[str, ...], swing: str) -> Follows:
    def line(default: float) -> pl.Expr:
        irregular = 1 + sds * pl.col(swing)
        wider = pl.max_horizontal(default, irregular, "load_ratio_that_matters")
        wider *= pl.col("load_return_factor").fill_null(1)
        return pl.when(pl.col(swing).is_not_null() | (wider > default)).then(wider).round(2)

    return Follows(
        f"The default, or {sds:g} times your ratio's usual swing if that is more; higher for a "
        "small, irregular load, and after days unwell",
        signals,
        line,
    )


_STOP = Follows(
    "The lowest of the default, your usual night less 1 h and your 3rd percentile; at least 4 h "
    "and 62% of your usual night, and the default if that is 7.9 h or more",
    _HOURS,
    _stop,
)
_SHORT = Follows(
    "The lowest of the default, your usual night less 0.75 h and your 15th percentile; at most "
    "1.5 h under your usual night",
    _HOURS,
    _under_usual(0.75, "sleep_p15_hours"),
)
_FULL = Follows(
    "The lowest of the default, your usual night less 0.5 h and your 25th percentile; at most "
    "1 h under your usual night",
    _HOURS,
    _under_usual(0.5, "sleep_p25_hours"),
)
_VERY_SHORT = Follows(
    "The lower of the default and your own hard stop",
    _HOURS,
    lambda default: _stop(6.5).clip(0, default),
)
_DEBT = "Debt counts from your own full night, less naps"
_ACWR = ("acwr_ratio", "load_ratio")
_WEEK = ("training_load_ratio_vs_baseline",)
_RAISED, _SPIKE = (_load(sds, _ACWR, "acwr_swing") for sds in (1.5, 2.5))

HARD_STOP: Final = "circuit_breakers.sleep_critical.value"
FULL_NIGHT: Final = "signals.baseline_hours"
POOR_NIGHT: Final = "signals.poor_night_hours"
DEPRIVED_NIGHT: Final = "policy.sleep.r_chronic_deprivation_hours"

FOLLOWS: dict[str, Follows] = {
    HARD_STOP: _STOP,
    **{
        f"classify.{domain}.sleep_debt_band.{band}_min_hours": follows
        for domain in ("recovery", "sleep")
        for band, follows in (("moderate", _VERY_SHORT), ("mild", _SHORT), ("none", _FULL))
    },
    FULL_NIGHT: _FULL,
    POOR_NIGHT: _SHORT,
    DEPRIVED_NIGHT: _SHORT,
    "policy.sleep.r_chronic_deprivation_nights": _night_count(
        "Short means under your own line", "short_nights_last_7", "own_short_nights_last_7"
    ),
    "circuit_breakers.consecutive_poor_sleep.value": _night_count(
        "Poor means under your own line", "consecutive_poor_sleep", "own_poor_nights"
    ),
    "circuit_breakers.sleep_debt_level_1.value": _night_count(
        _DEBT, "unrepaid_sleep_debt", "own_unrepaid_sleep_debt_hours"
    ),
    "circuit_breakers.sleep_debt_level_2.value": _night_count(
        _DEBT, "rolling_7d_sleep_debt", "own_sleep_debt_hours"
    ),
    "classify.recovery.resting_hr_band.at_lower_ratio": _pulse(-1),
    "classify.recovery.resting_hr_band.above_ratio": _pulse(1),
    "classify.recovery.resting_hr_band.well_above_ratio": _pulse(3),
    "classify.recovery.hrv_band.below_max_ratio": _hrv(-1),
    "classify.recovery.hrv_band.above_min_ratio": _hrv(1),
    "classify.recovery.hrv_band.well_above_min_ratio": _hrv(2),
    "classify.recovery.training_load_band.high_ratio": _load(1, _WEEK, "weekly_load_swing"),
    "classify.recovery.training_load_band.spike_ratio": _load(2.5, _WEEK, "weekly_load_swing"),
    "classify.running.freshness_band.neutral_max_ratio": _RAISED,
    "classify.running.freshness_band.fatigued_max_ratio": _SPIKE,
    "policy.running.r_acwr_spike_min_ratio": _SPIKE,
    "synthesis.x_rules.x3a.acwr_ratio_lower": _RAISED,
    "synthesis.x_rules.x3a.acwr_ratio_upper": _SPIKE,
    "synthesis.x_rules.x3b.acwr_ratio_min": _SPIKE,
    "circuit_breakers.overtraining_warning.value": _SPIKE,
}
SIGNALS_READ = sorted({name for follows in FOLLOWS.values() for name in follows.reads})


def is_set(key: str, settings: DomainSettings) -> bool:
    """Whether the user's own value stands there, even one that equals the shipped default."""
    return key in settings.written


def following(key: str, settings: DomainSettings) -> Follows | None:
    """How that line follows the person, unless the settings fix it."""
    follows = FOLLOWS.get(key) if settings.calibration.personal else None
    return None if follows is None or is_set(key, settings) else follows


def value_column(key: str) -> str:
    return key.replace(".", "_")


def origin_column(key: str) -> str:
    return f"{value_column(key)}_origin"


def fixed_origin(key: str, settings: DomainSettings) -> pl.Expr:
    return pl.lit(SET if is_set(key, settings) else DEFAULT, ORIGIN)


def value(key: str, settings: DomainSettings) -> pl.Expr:
    """Each day's line, worked out from that day's signals."""
    return _own(key, settings).fill_null(float(setting(settings, key)))


def thresholds(
    snapshot: pl.DataFrame, settings: DomainSettings, keys: Iterable[str] = FOLLOWS
) -> pl.DataFrame:
    """A row a day, with the value and the origin of each of those lines."""
    found = {}
    for key in keys:
        learned = pl.when(_own(key, settings).is_not_null()).then(pl.lit(PERSONAL, ORIGIN))
        found[value_column(key)] = value(key, settings)
        found[origin_column(key)] = learned.otherwise(fixed_origin(key, settings))
    return snapshot.lazy().select("date", **found).collect()


def columns_of(
    snapshot: pl.DataFrame,
    given: pl.DataFrame | None,
    keys: Iterable[str],
    settings: DomainSettings,
) -> list[pl.Series]:
    """Those keys' columns of the `thresholds`, which are worked out if they are not given."""
    wanted = [key for key in dict.fromkeys(keys) if key in FOLLOWS]
    names = [name(key) for key in wanted for name in (value_column, origin_column)]
    frame = thresholds(snapshot, settings, wanted) if given is None else given
    return [frame[name] for name in names]


def _own(key: str, settings: DomainSettings) -> pl.Expr:
    if not (follows := following(key, settings)):
        # A row for each day: a literal is one value, and a shift of that is null.
        return pl.repeat(None, pl.len(), dtype=pl.Float64)
    line = follows.value(float(setting(settings, key)))
    table, _, name = key.rpartition(".")
    if isinstance(edges := setting(settings, table), Edges):
        # An edge that the user set is used as it stands, so its neighbours make room for it.
        passed = False
        for other, edge in edges.ascending():
            passed |= other == name
            if is_set(f"{table}.{other}", settings):
                line = line.clip(upper_bound=edge) if passed else line.clip(lower_bound=edge)
    return line
