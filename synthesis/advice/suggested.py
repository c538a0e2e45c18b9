"""A session for each day that has none, from the person's own habits. It may be rest.

It is what they would do on a good day. The verdict then eases it as it would a planned one.
Every number here is a product default.
"""

import polars as pl

from domains.training.planned import IS_SAID, programme_days
from domains.training.schema import SESSION
from sources.merge.columns import sum_known
from sources.sessions import ENDURANCE_SPORTS, KEY_INTENSITIES, REST
from synthesis.advice.model import SUGGESTED
from synthesis.settings import SynthesisSettings

# A weekday is a habit from this share of the weeks, and a length is long from this many medians.
_HABIT, _LONG, _LONG_MINUTES = 0.5, 1.3, 60
# Hard work is offered to somebody with this many days a week in the sport, for this many weeks.
_REGULAR_DAYS, _REGULAR_WEEKS = 2.5, 4
_LEAST_MINUTES, _HARD_MINUTES = 20, (35, 60)
_TUESDAY, _THURSDAY = 2, 4
_LATELY_WEEKS, _LONGEST_OF_DAYS = 3, 30
_AFTER_A_BREAK = 2 / 3
_STEP_DAYS, _STEP_GRAIN = 28, 500
_SPORT = pl.col("sport")
# With no word of what hurts, any sport might be the wrong one to offer.
_UNNAMED = pl.col("injury_is_unnamed")


def suggested(
    planned: pl.DataFrame,
    limits: pl.DataFrame,
    calendar: pl.DataFrame,
    workouts: pl.DataFrame,
    clean: pl.DataFrame,
    settings: SynthesisSettings,
) -> pl.DataFrame:
    """A row for each day of `limits` that `planned` leaves empty, with a `step_goal`."""
    own = settings.advice.suggested
    habits = _habits(_done(workouts, settings), clean, planned, settings)
    in_a_programme = programme_days(calendar).lazy()
    left = calendar.filter(pl.col("state").is_in(["moved", "removed"])).select("date", "sport")
    chosen = (
        habits.join(limits.lazy().select("date", "barred_sports", _UNNAMED), on="date")
        .join(in_a_programme, on="date", how="left")
        .join(left.lazy().unique().with_columns(left=True), on=["date", "sport"], how="left")
        .with_columns(is_due=_is_due().fill_null(False))
        .sort("is_due", "is_habit", "on_weekday", "count", "sport", descending=True)
        .unique("date", keep="first")
        .select("date", "is_due", "sport", intensity=_intensity(), minutes=_minutes(own.break_days))
    )
    steps = pl.col("steps").rolling_median(_STEP_DAYS, min_samples=7).shift() * own.more_steps
    goal = ((steps / _STEP_GRAIN).ceil() * _STEP_GRAIN).cast(pl.Int64)
    trains, due = pl.col("is_due").is_not_null(), pl.when("is_due")
    walks = ~trains & pl.col("allows").is_not_null() & pl.col("programme_sport").is_null()
    walks &= ~pl.col("barred_sports").list.contains("walk").fill_null(False) & ~_UNNAMED
    rows = (
        clean.lazy()
        .select("date", goal=goal)
        .join(limits.lazy(), on="date", maintain_order="left")
        .join(planned.lazy(), on="date", how="anti", maintain_order="left")
        .join(chosen, on="date", how="left", maintain_order="left")
        .join(in_a_programme, on="date", how="left", maintain_order="left")
        .select(
            "date",
            session_id=pl.format("suggested-{}", "date"),
            sport=due.then(_SPORT).when(walks).then(pl.lit("walk")).otherwise(pl.lit(REST)),
            intensity=due.then("intensity").when(walks).then(pl.lit("easy")),
            minutes=due.then("minutes").when(walks).then(own.walk_minutes).cast(pl.Int64),
            session_type=due.then(pl.when(intensity="hard").then(pl.lit("threshold"))),
            note="programme_note",
            step_goal=pl.when(walks, pl.col("goal") > 0).then("goal"),
            source=pl.lit(SUGGESTED),
        )
    )
    return pl.concat([pl.DataFrame(schema=SESSION), rows.collect()], how="diagonal")


def _done(workouts: pl.DataFrame, settings: SynthesisSettings) -> pl.DataFrame:
    """A row for each day and sport."""
    return (
        workouts.filter(_SPORT != "walk")
        .group_by("date", "sport")
        .agg(
            minutes=sum_known(pl.col("duration_s")) / 60,
            was_hard=pl.sum("vigorous_min") >= settings.signals.hard_run_min,
            did=True,
        )
    )


def _habits(
    done: pl.DataFrame, clean: pl.DataFrame, planned: pl.DataFrame, settings: SynthesisSettings
) -> pl.LazyFrame:
    """A row for each day and each sport that the person does, from the days before it."""
    own = settings.advice.suggested
    span, backs = 7 * own.weeks, range(7, 7 * own.weeks + 1, 7)
    did, hard, minutes = pl.col("did"), pl.col("was_hard"), pl.col("minutes")

    def before(flag: pl.Expr, days: int) -> pl.Expr:
        return flag.rolling_sum(days, min_samples=1).shift(fill_value=0)

    def days_since(flag: pl.Expr) -> pl.Expr:
        return (
            pl.col("date") - pl.when(flag > 0).then("date").forward_fill().shift()
        ).dt.total_days()

    first = pl.when(did > 0).then("date").min()
    own_sport = {
        "weeks": ((pl.col("date") - first).dt.total_days() / 7).clip(1, own.weeks),
        "count": before(did, span),
        "last_6": before(did, 6),
        "lately": before(did, 7 * _LATELY_WEEKS) / _LATELY_WEEKS,
        "longest": minutes.rolling_max(_LONGEST_OF_DAYS, min_samples=1).shift(),
        "days_since": days_since(did),
        "on_weekday": pl.sum_horizontal(did.shift(back) for back in backs),
        "hard_on_weekday": pl.sum_horizontal(hard.shift(back) for back in backs),
        "median": minutes.rolling_median(span, min_samples=1).shift(),
        "weekday_median": pl.concat_list(minutes.shift(back) for back in backs).list.median(),
        "since_hard": days_since(hard),
        "yesterday": minutes.shift(),
    }
    grid = (
        clean.lazy()
        .select("date")
        .join(
            done.lazy().select("sport").unique().sort("sport"), how="cross", maintain_order="left"
        )
        .join(done.lazy(), on=["date", "sport"], how="left", maintain_order="left")
        .with_columns(pl.col("did", "was_hard").fill_null(False).cast(pl.Int64))
        .select("date", "sport", **{name: each.over("sport") for name, each in own_sport.items()})
        .with_columns(
            # Somebody who has begun to train more often is not held to their older weeks.
            rate=pl.max_horizontal(pl.col("count") / pl.col("weeks"), "lately"),
            is_habit=pl.col("on_weekday") >= _HABIT * pl.col("weeks").floor().clip(2),
            is_long=(pl.col("weekday_median") >= _LONG * pl.col("median"))
            & (pl.col("weekday_median") >= _LONG_MINUTES),
        )
    )
    was_big = (pl.col("since_hard") == 1) | (
        (pl.col("yesterday") >= _LONG * pl.col("median")) & (pl.col("yesterday") >= _LONG_MINUTES)
    )
    enough = pl.col("count") >= pl.min_horizontal(own.min_workouts, 2 * pl.col("weeks"))
    return (
        grid.with_columns(after_big=(was_big & _SPORT.is_in(ENDURANCE_SPORTS)).any().over("date"))
        .filter(enough)
        .pipe(_with_plans_nearby, planned)
    )


def _with_plans_nearby(habits: pl.LazyFrame, planned: pl.DataFrame) -> pl.LazyFrame:
    """Adds the days planned in that sport within three days, and whether a key one is near."""
    scheduled = planned.lazy().filter(~IS_SAID)

    def around(rows: pl.LazyFrame, before: int, after: int) -> pl.LazyFrame:
        first, last = (pl.col("date") + pl.duration(days=days) for days in (-before, after))
        return rows.select("sport", date=pl.date_ranges(first, last)).explode("date")

    counts = (
        around(scheduled.unique(["date", "sport"]), 3, 3).group_by("date", "sport").len("planned")
    )
    key = around(scheduled.filter(pl.col("intensity").is_in(KEY_INTENSITIES)), 1, 1)
    races = around(scheduled.filter(intensity="race"), 3, 5)
    near = pl.concat([key, races]).select("date", near_key=True).unique()
    return habits.join(counts, on=["date", "sport"], how="left").join(near, on="date", how="left")


def _is_due() -> pl.Expr:
    """Its usual weekday, or the week is a session short and the usual gap has passed."""
    rate, lately = pl.col("rate"), pl.col("last_6")
    behind = (lately + 0.5 <= rate) & (pl.col("days_since") >= (7 / rate).round())
    # Somebody whose plan fills the week in this sport has left the day free on purpose.
    has_a_plan = (pl.col("planned").fill_null(0) >= rate - 0.5) & pl.col("planned").is_not_null()
    return pl.all_horizontal(
        (pl.col("is_habit") & (lately < rate + 0.5)) | behind,
        ~has_a_plan,
        ~_UNNAMED,
        pl.col("left").is_null(),
        pl.col("programme_sport").ne_missing(_SPORT),
        ~pl.col("barred_sports").list.contains(_SPORT).fill_null(False),
    )


def _intensity() -> pl.Expr:
    """One hard session a week: on the person's own day for it, else on the first of midweek."""
    weeks, weekday = pl.col("weeks"), pl.col("date").dt.weekday()
    is_fresh = ~pl.col("after_big") & pl.col("near_key").is_null() & (pl.col("days_since") <= 7)
    is_regular = (pl.col("rate") >= _REGULAR_DAYS) & (weeks >= _REGULAR_WEEKS)
    own_day = pl.col("hard_on_weekday") >= _HABIT * weeks
    first_of_midweek = weekday.is_between(_TUESDAY, _THURSDAY) & (
        pl.col("days_since") > weekday - _TUESDAY
    )
    since_hard = pl.col("since_hard").fill_null(99)
    is_hard = (own_day & (since_hard > 1)) | (first_of_midweek & (since_hard > 3))
    return (
        pl.when(~_SPORT.is_in(ENDURANCE_SPORTS))
        .then(pl.lit(None, pl.String))
        .when(is_fresh, pl.col("is_long"), pl.col("is_habit"))
        .then(pl.lit("long"))
        .when(is_fresh, is_regular, is_hard, pl.col("median") >= _HARD_MINUTES[0] - 10)
        .then(pl.lit("hard"))
        .otherwise(pl.lit("easy"))
    )


def _minutes(break_days: int) -> pl.Expr:
    intensity, median = _intensity(), pl.col("median")
    usual = pl.when("is_habit").then("weekday_median").otherwise(median).fill_null(median)
    length = (
        pl.when(intensity == "hard")
        .then(usual.clip(*_HARD_MINUTES))
        .when(intensity.eq_missing("easy"), pl.col("is_long") | pl.col("after_big"))
        .then(pl.min_horizontal(usual, median))
        .otherwise(usual)
    )
    share = pl.when(pl.col("days_since") >= break_days).then(_AFTER_A_BREAK).otherwise(1.0)
    # No suggestion is longer than the longest of the last month (Frandsen et al. 2025).
    most = pl.when(length.is_not_null()).then((pl.col("longest") / 5).floor())
    return pl.min_horizontal((length * share / 5).round(), most).clip(_LEAST_MINUTES / 5) * 5
