"""Each vital's usual value and spread, from earlier days of one source's series.

Wild readings and days out of range are left out. Days unwell or travelling do not even count as
days, so the usual values stand through a long spell. A vital that stays out for a week has moved,
and its recent level becomes the usual one.
"""

from functools import partial

import polars as pl

from domains.settings import DomainSettings
from domains.signals.vitals import OUT_OF_RANGE_SD, VITALS, Vital
from sources import rolling
from sources.merge.series import within_series

READINGS_NEEDED = 14
_WINDOW_DAYS = 60
_MAD_TO_SD = 1.4826
_WILD_SD = 5
_SHIFT_DAYS, _SHIFT_SD = 6, 1.5
# By then the long median has caught up.
_FOLLOWS_SHIFT_DAYS = 45
_RECENT_DAYS = 9
_USUAL_CYCLE_DAYS, _LONGEST_CYCLE_DAYS = 28, 45

_X, _OUT, _USUAL, _SD = map(pl.col, ("x", "out", "usual", "sd"))
_UNWELL = pl.col("status_unwell").fill_null(False)
SET_ASIDE = _UNWELL | pl.col("status_travelling").fill_null(False)


def against_usual(
    clean: pl.DataFrame, series: pl.DataFrame, settings: DomainSettings
) -> pl.DataFrame:
    """Columns for the rows of `clean`. All is unknown with `calibration.personal` off."""
    context = clean.select(unwell=_UNWELL, set_aside=SET_ASIDE, second_half=_second_half())
    held = set(series["field"].unique()) if settings.calibration.personal else set()
    parts = (
        within_series(clean, series, vital.fields, partial(_against_usual, name, context))
        if held & set(vital.fields)
        else clean.select("date", **_unknown(name))
        for name, vital in VITALS.items()
    )
    return pl.concat((part.drop("date") for part in parts), how="horizontal")


def _unknown(name: str) -> dict[str, pl.Expr]:
    numbers = dict.fromkeys((f"{name}_usual", f"{name}_sd", f"{name}_sd_out"), pl.Float64)
    flags = dict.fromkeys((f"_{name}_wild", f"_{name}_cycle"), pl.Boolean)
    dtypes = numbers | flags | {f"_{name}_settled_days": pl.Int64}
    return {column: pl.lit(None, dtype) for column, dtype in dtypes.items()}


def _second_half() -> pl.Expr:
    """From a little before the middle of a cycle on record, into the next one's second day."""
    start = pl.when("status_period_start").then("date")
    day = (pl.col("date") - start.forward_fill()).dt.total_days()
    length = (start - start.forward_fill().shift()).dt.total_days().forward_fill()
    middle = length.fill_null(_USUAL_CYCLE_DAYS).clip(20, _USUAL_CYCLE_DAYS) // 2 - 2
    return ((day < 2) | day.is_between(middle, _LONGEST_CYCLE_DAYS)).fill_null(False)


def _against_usual(name: str, context: pl.DataFrame, days: pl.LazyFrame) -> pl.LazyFrame:
    vital, kept, moved = VITALS[name], pl.col("kept"), pl.col("moved")
    value = pl.col("value").log() if vital.ln else pl.col("value")
    wild = ((_X - _USUAL).abs() >= vital.wild_by) & (_OUT.abs() >= _WILD_SD)
    first = (
        # Signed so that higher is worse for every vital.
        days.with_columns(*context, x=value * vital.worse)
        .with_columns(kept=pl.when(~pl.col("set_aside")).then(_X))
        .with_columns(usual=_long_median(kept), enough=_enough(kept))
        .pipe(_measured, vital)
        .with_columns(began=_shift_began(vital))
        .with_columns(moved=rolling.count(pl.col("began"), _FOLLOWS_SHIFT_DAYS) > 0)
    )
    ordinary = moved | ~((_OUT >= OUT_OF_RANGE_SD) | wild).fill_null(False)
    recent = _median(pl.when(~pl.col("unwell")).then(_X), _RECENT_DAYS)
    long, step = pl.col("long"), _step(vital)
    settled = (moved & (_USUAL - long >= OUT_OF_RANGE_SD * step)).fill_null(False)
    usual = (_USUAL * vital.worse).exp() if vital.ln else _USUAL * vital.worse
    return (
        first.with_columns(kept=pl.when(ordinary).then(kept), recent=pl.when(moved).then(recent))
        .with_columns(long=_long_median(kept))
        .with_columns(usual=pl.max_horizontal("long", "recent"))
        .pipe(_measured, vital)
        .select(
            "date",
            pl.when("enough").then(usual.round(2)).alias(f"{name}_usual"),
            _SD.round(3).alias(f"{name}_sd"),
            _OUT.round(2).alias(f"{name}_sd_out"),
            wild.alias(f"_{name}_wild"),
            (((_X - _USUAL) / _SD >= _SHIFT_SD) & (_OUT < _SHIFT_SD)).alias(f"_{name}_cycle"),
            pl.when(settled & (_X - long >= _SHIFT_SD * step))
            .then(rolling.count(settled, _FOLLOWS_SHIFT_DAYS))
            .alias(f"_{name}_settled_days"),
        )
    )


def _median(value: pl.Expr, days: int) -> pl.Expr:
    return value.rolling_median(days, min_samples=3).shift()


def _long_median(value: pl.Expr) -> pl.Expr:
    median = partial(pl.Expr.rolling_median, window_size=_WINDOW_DAYS, min_samples=3)
    return rolling.before(median, value, pl.col("set_aside"))


def _enough(value: pl.Expr) -> pl.Expr:
    known = rolling.before(partial(rolling.known, days=_WINDOW_DAYS), value, pl.col("set_aside"))
    return known.fill_null(0) >= READINGS_NEEDED


def _measured(days: pl.LazyFrame, vital: Vital) -> pl.LazyFrame:
    """Adds `sd`, from the median distance of earlier days to their own usual, and `out`."""
    sd = (_MAD_TO_SD * _long_median((pl.col("kept") - _USUAL).abs())).clip(vital.least_sd)
    gap = _X - _USUAL
    allowed = gap.clip(0, vital.cycle_rise) * pl.col("second_half")
    return days.with_columns(sd=pl.when("enough").then(sd)).with_columns(out=(gap - allowed) / _SD)


def _step(vital: Vital) -> pl.Expr:
    """An SD or a point, whichever is less: the strain alarms read both."""
    return _SD.clip(upper_bound=vital.point) if vital.point else _SD


def _shift_began(vital: Vital) -> pl.Expr:
    """Whether the vital went out a week ago, and has hardly been back."""
    out = pl.when(~pl.col("unwell")).then(_OUT * _SD / _step(vital))
    return pl.all_horizontal(
        out.forward_fill(limit=3).shift(_SHIFT_DAYS) >= _SHIFT_SD,
        _median(out, _SHIFT_DAYS) >= _SHIFT_SD,
        rolling.count(out < 1, _SHIFT_DAYS).shift() <= 1,
    )
