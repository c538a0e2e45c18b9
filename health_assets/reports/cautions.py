"""The days with a caution: whether each was kept to, and how the person was afterwards."""

from datetime import date, timedelta

import polars as pl

from health_assets.base import clock
from health_assets.plans.done import done_between
from health_assets.plans.reading import advice_between
from health_assets.reports.lifts.progress import logged_span
from health_assets.reports.verdicts import verdicts
from health_assets.store import tables
from health_assets.store.database import Store
from sources.merge.columns import RUNS
from synthesis.kept import USUAL_OF_DAYS, days_done, ignored

MORNING = ("sleep_hours", "hrv_ratio_vs_baseline", "resting_hr_ratio_vs_baseline")
_DAYS = """
WITH said AS (
    SELECT date, bool_and((data ->> 'followed_recommendation')::BOOLEAN) AS followed,
        bool_and((data ->> 'self_reported_improvement')::BOOLEAN) AS improved
    FROM entry_history WHERE kind = 'outcome' AND NOT superseded
        AND (data ->> 'domain') IN ('recovery', 'running', 'strength') GROUP BY date
)
SELECT date, followed, improved, soreness_self_report AS soreness, energy_self_report AS energy,
    status_unwell AS unwell,
    date IN (SELECT date FROM entry_history WHERE kind = 'override' AND NOT superseded) AS aside,
    date IN (SELECT date FROM synthesis WHERE verdict_basis = 'planned_rest') AS planned_rest,
    sleep_hours, hrv_ratio_vs_baseline, resting_hr_ratio_vs_baseline
FROM snapshot LEFT JOIN said USING (date) WHERE date BETWEEN ? AND ? ORDER BY date
"""


def cautions(store: Store, first: date, last: date) -> pl.DataFrame:
    """A row for each finished day that was easy or rest, or whose alarm was set aside.

    `ignored` is null if neither the workouts nor a review tells. `felt_fine` and the readings of
    `MORNING` are the next morning's. Someone who does not train has no rows.
    """
    last = min(last, clock.today(store.home) - timedelta(1))
    span = (first - timedelta(USUAL_OF_DAYS), last)
    done = days_done(
        tables.read(store, "clean", *span, columns=f"date, training_load, {RUNS}"),
        tables.read(store, "workouts", *span),
        tables.read(store, "sets", *span),
        logged_span(store),
    )
    called = pl.DataFrame(
        list(verdicts(store, first, last).items()),
        {"date": pl.Date, "verdict": pl.String},
        orient="row",
    )
    verdict, said_no = pl.col("verdict"), ~pl.col("followed")
    held_back = verdict.is_in(["easy", "rest"]) & ~pl.col("planned_rest")
    return (
        store.frame(_DAYS, first, last + timedelta(1))
        .with_columns(pl.col(MORNING).shift(-1), felt_fine=_felt_fine())
        .join(called, on="date", maintain_order="left")
        .join(done, on="date", maintain_order="left")
        .join(_advised(store, first, last), on="date", how="left", maintain_order="left")
        .with_columns(
            caution=pl.when(held_back).then(verdict).when("aside").then(pl.lit("easy")),
            set_aside=pl.col("aside") & ~held_back.fill_null(False),
        )
        .filter(pl.col("caution").is_not_null(), pl.col("trains") | said_no.is_not_null())
        .select(
            *("date", "caution", "felt_fine", *MORNING),
            # Someone who trained and says that they did not follow the plan knows best.
            ignored=pl.when(said_no & pl.col("trained"))
            .then(True)
            .otherwise(pl.coalesce(ignored(), said_no)),
        )
    )


def followed_on(store: Store, day: date) -> bool | None:
    """Whether the workouts show that the day's advice was followed. None if they cannot tell."""
    # After an override the day's advice is the session itself, and doing it follows that.
    if not store.entries("override", day, day):
        for was_ignored in cautions(store, day, day)["ignored"].drop_nulls():
            return not was_ignored
    return done_between(store, day, day).followed


def _advised(store: Store, first: date, last: date) -> pl.DataFrame:
    """Each day's load and time as advised, leaving out what `days_done` does."""
    rows = [
        (row.date, row.load, None if row.sport == "strength" else row.minutes)
        for row in advice_between(store, first, last)
        if row.trains and row.sport != "walk"
    ]
    schema = {"date": pl.Date, "advised_load": pl.Float64, "advised_minutes": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row").group_by("date").sum()


def _felt_fine() -> pl.Expr:
    """From the day's review and the next morning's check-in, or else that morning's own."""
    checked_in = (pl.col("soreness") != "high") & (pl.col("energy") != "low")
    fell_ill = pl.when(pl.col("unwell").shift(-1)).then(False)
    return pl.coalesce(pl.min_horizontal("improved", checked_in.shift(-1), fell_ill), checked_in)
