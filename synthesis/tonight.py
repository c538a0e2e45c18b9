"""Tonight's sleep: how much earlier to go to bed, whether to nap, and a short sleeper's goal."""

import polars as pl

from domains import vocabulary as v
from synthesis.advice_settings import Tonight

SIGNALS_READ = (
    *("sleep_hours", "usual_sleep_hours", "usual_bedtime", "sleep_start_variance_minutes"),
    *("status_unwell", "status_travelling"),
)
_CLOCK_STEP = "15m"
_MONDAY = 1


def with_tonight(rows: pl.LazyFrame, breakers: pl.DataFrame, own: Tonight) -> pl.LazyFrame:
    """Adds the struct `tonight` to sleep's rows. With no `kind`, the action says all there is."""
    action, usual = pl.col("action"), pl.col("usual_sleep_hours")
    missed = usual.fill_null(own.assumed_usual_hours) - pl.col("sleep_hours")
    alarmed = breakers.filter(pl.col("cause").is_in(["sleep", "strain"]))["date"].implode()
    is_short = (missed >= own.short_by_hours) | (action == v.EARLIER_BEDTIME)
    night_rule = pl.col("firings").list.eval(pl.element().struct.field("metric") == "sleep_hours")
    is_regular = pl.col("sleep_start_variance_minutes").fill_null(0) <= own.regular_sd_min
    sleeps_little, away = usual.round(1) < own.enough_hours, pl.col("status_travelling")
    keeps = action == v.MAINTAIN_SCHEDULE
    cases = {
        "all_you_can": pl.col("status_unwell"),
        "catch_up": (missed >= own.catch_up_by_hours) | ((action == v.REPAY_SLEEP) & (missed > 0)),
        "keep_catching_up": action == v.REPAY_SLEEP,
        "earlier": is_short
        | pl.col("date").is_in(alarmed)
        | night_rule.list.any().any().over("date"),
        "full_night": keeps & away,
        "regular": keeps & (sleeps_little | ~is_regular),
    }
    kind = pl.coalesce(pl.when(holds).then(pl.lit(name)) for name, holds in cases.items())
    moves = pl.when(pl.col("kind").is_in(["catch_up", "keep_catching_up", "earlier"]))
    a_little, more, most = own.earlier_min
    earlier = moves.then(
        pl.when(missed >= own.catch_up_by_hours)
        .then(most)
        .when((missed >= own.very_short_by_hours) | (action == v.REPAY_SLEEP))
        .then(more)
        .otherwise(a_little)
    )
    at = ("2000-01-02 " + pl.col("usual_bedtime")).str.to_datetime("%Y-%m-%d %H:%M", strict=False)
    clock = (at - pl.duration(minutes=earlier)).dt.truncate(_CLOCK_STEP).dt.strftime("%H:%M")
    goal_min = ((usual * 60 + own.goal_step_min) / 5).round() * 5
    sets_goal = sleeps_little & (pl.col("date").dt.weekday() == _MONDAY)
    tonight = pl.struct(
        "kind",
        earlier_min=earlier.cast(pl.Int64),
        bedtime=pl.when(is_regular, away.ne_missing(True)).then(clock),
        nap_min=pl.when(missed >= own.catch_up_by_hours).then(pl.lit(own.nap_min, pl.Int64)),
        is_away=away.fill_null(False),
        goal_min=pl.when(sets_goal).then(goal_min.clip(0, own.enough_hours * 60)).cast(pl.Int64),
        goal_step_min=pl.lit(own.goal_step_min, pl.Int64),
        enough_hours=pl.lit(own.enough_hours, pl.Float64),
    )
    advises = (pl.col("domain") == "sleep") & missed.is_not_null() & (action != v.DEFER)
    return rows.with_columns(kind=kind).with_columns(tonight=pl.when(advises).then(tonight))
