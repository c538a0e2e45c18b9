"""Whether a caution was kept to, judged by the day's workouts."""

from datetime import date

import polars as pl

from domains.lifting.progress import scored, top_sets
from sources.merge.columns import RUNS, sum_known

# An easy day is ignored beyond this share of what was advised, or else of a usual training day.
_EASY_SHARE = 1.25
# A rest day is ignored beyond this share of a usual training day, or with this much of a sport.
_REST_SHARE, _REST_MINUTES = 0.4, 20
# Lifting is at full weight from this share of the person's recent top sets.
_FULL_WEIGHT_SHARE, _RECENT_LIFTS = 0.85, 7
USUAL_OF_DAYS = 56

_SPORT = pl.col("sport")


def days_done(
    clean: pl.DataFrame, workouts: pl.DataFrame, sets: pl.DataFrame, log_span: tuple[date, date]
) -> pl.DataFrame:
    """A row for each day of `clean`: its training but for walks, and what was usual before it.

    Within `log_span` the person kept a lifting log, so a day with nothing in it was a day off.
    """
    seconds, is_walk = pl.col("duration_s"), _SPORT == "walk"
    listed = workouts.group_by("date").agg(
        minutes=sum_known(seconds.filter(~is_walk, _SPORT != "strength")) / 60,
        sport_minutes=seconds.filter(~_SPORT.is_in(["walk", "other", "strength"])).sum() / 60,
        walk_load=pl.col("load").filter(is_walk).sum(),
        listed=(~is_walk).any(),
    )
    kg = pl.col("load_kg")
    recent = kg.rolling_median(_RECENT_LIFTS, min_samples=1).shift().over("lift")
    lifted = (
        top_sets(scored(sets).filter(kg > 0), "load_kg")
        .with_columns(share=kg / recent)
        .group_by("date")
        .agg(weight_share=pl.col("share").median())
    )
    load = (pl.col("training_load") - pl.col("walk_load").fill_null(0)).round()

    recorded = pl.col(RUNS).is_not_null() | pl.col("date").is_between(*log_span)

    def usual(name: str) -> pl.Expr:
        trained = pl.when(pl.col(name) > 0).then(name)
        return trained.rolling_median(USUAL_OF_DAYS, min_samples=3).shift()

    return (
        clean.select("date", "training_load", RUNS)
        .join(listed, on="date", how="left", maintain_order="left")
        .join(lifted, on="date", how="left", maintain_order="left")
        .with_columns(load=load, trained=pl.col("listed").fill_null(False) | (load > 0))
        .with_columns(
            trained=pl.coalesce("trained", pl.when(recorded).then(False)),
            usual_load=usual("load"),
            usual_minutes=usual("minutes"),
            trains=pl.col("trained").fill_null(False).rolling_max(USUAL_OF_DAYS, min_samples=1),
        )
    )


def ignored() -> pl.Expr:
    """Over `days_done`, with `caution`, `advised_load`, `advised_minutes` and `set_aside`.

    The caution is easy or rest. Null where the workouts cannot tell.
    """
    is_rest, trained = pl.col("caution") == "rest", pl.col("trained")

    def over(name: str) -> pl.Expr:
        usual, advised = pl.col(f"usual_{name}"), pl.col(f"advised_{name}")
        easy = _EASY_SHARE * pl.when(advised > 0).then(advised).otherwise(usual)
        most = pl.when(is_rest).then(_REST_SHARE * usual).otherwise(easy)
        return pl.when(pl.col(name) > 0).then(pl.col(name) > most)

    signs = (
        pl.coalesce(over("load"), over("minutes")),
        pl.col("weight_share") >= _FULL_WEIGHT_SHARE,
        pl.when(is_rest, pl.col("sport_minutes") >= _REST_MINUTES).then(True),
        pl.when("set_aside").then(True),
    )
    return pl.when(trained).then(pl.max_horizontal(signs)).otherwise(trained)
