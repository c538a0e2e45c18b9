"""Each source's own values for a day, less those that only look like readings."""

from collections.abc import Sequence

import polars as pl

from sources.fields import SLEEP_STAGES
from sources.merge.order import NIGHT_DETAILS, rank
from sources.settings import Merge

_AGGREGATOR = pl.col("source") == "intervals_icu"
# It passes on scores in the scale of whichever app feeds it. Above these, that scale is 0-100.
_SCALE_SHOWN_ABOVE = {"sleep_score": 20, "training_readiness": 10}
_REPEATS_OF_A_SETTING = 14
_NIGHT = ("sleep_hours", "sleep_start", "sleep_end", "sleep_awake_min", "nap_hours", *SLEEP_STAGES)
SAME_NIGHT_WITHIN_HOURS = 1.0


def source_days(records: pl.DataFrame, fields: Sequence[str], merge: Merge) -> pl.DataFrame:
    """A row for each source and date. Within a source the best feed wins, then the later row."""
    rows = records.select("date", "source", "feed", "feed_rank", "kind", *fields)
    days = (
        rows.filter(pl.col("kind") == "day")
        .sort("date", "feed_rank", "feed", descending=[False, True, True], maintain_order=True)
        .with_columns(_resting_hr_unless_repeated(), *_scores_of_known_scale())
        .with_columns(_night_of_the_best_feed())
        .group_by("date", "source")
        .agg(pl.col(fields).last(ignore_nulls=True))
    )
    return _without_strays(days, merge)


def _night_of_the_best_feed() -> pl.Expr:
    """A lesser feed may hold only a piece of a night, so it fills no gap in a better feed's."""
    tells = pl.when(pl.any_horizontal(pl.col(_NIGHT).is_not_null())).then("feed_rank")
    return pl.when(pl.col("feed_rank") == tells.min().over("date", "source")).then(pl.col(_NIGHT))


def _scores_of_known_scale() -> list[pl.Expr]:
    return [
        pl.when(~_AGGREGATOR | (_AGGREGATOR & (pl.col(name) > line)).fill_null(False).cum_max())
        .then(name)
        .alias(name)
        for name, line in _SCALE_SHOWN_ABOVE.items()
    ]


def _resting_hr_unless_repeated() -> pl.Expr:
    """The aggregator's CSV writes the profile's resting heart rate on days with no reading."""
    value = pl.when(_AGGREGATOR & pl.col("feed").str.ends_with("wellness_csv")).then("resting_hr")
    number = value.is_not_null().cum_sum()
    changed = value.is_not_null() & value.ne_missing(value.forward_fill().shift(1))
    repeats = number - pl.when(changed).then(number).forward_fill()
    return pl.when(value.is_null() | (repeats < _REPEATS_OF_A_SETTING)).then("resting_hr")


def _without_strays(days: pl.DataFrame, merge: Merge) -> pl.DataFrame:
    """Drop what describes another night, or another diary, than the one that wins."""

    def winning(column: str, field: str) -> pl.Expr:
        given = pl.when(pl.col(field).is_not_null()).then(column)
        return given.sort_by(f"_rank_{field}", "source").first(ignore_nulls=True).over("date")

    ranks = {f"_rank_{field}": rank(field, merge) for field in ("sleep_hours", "calories_kcal")}
    apart = (pl.col("sleep_hours") - winning("sleep_hours", "sleep_hours")).abs()
    gave_night = (pl.col("source") == winning("source", "sleep_hours")).fill_null(True)
    days = days.with_columns(**ranks).with_columns(
        _same_night=(apart <= SAME_NIGHT_WITHIN_HOURS).fill_null(True),
        _same_diary=(pl.col("source") == winning("source", "calories_kcal")).fill_null(True),
    )
    return days.with_columns(
        *(pl.when("_same_night").then(name) for name in NIGHT_DETAILS if name not in merge.fields),
        # Devices stage one night very differently, so stages are the winning source's alone.
        *(pl.when(gave_night).then(name) for name in SLEEP_STAGES if name not in merge.fields),
        pl.when("_same_diary").then("diary_complete"),
    ).drop(*ranks, "_same_night", "_same_diary")
