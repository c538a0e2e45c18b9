"""Sessions and workouts as columns with a row a day, which the signals over "sessions" read."""

import polars as pl

from domains.settings import DomainSettings
from domains.training import planned
from domains.vocabulary import RACE_DAY_CAUSES
from sources import rolling
from sources.merge.columns import RUNS, sum_known
from sources.sessions import ENDURANCE_SPORTS, PACED_SPORTS

_SPORT = pl.col("sport")
# Commuting by bike makes no runner a cyclist: running is the main sport from half as many days.
_RUN_WEIGHT = 2
_OVERRIDES = {"date": pl.Date, "cause": pl.String}
_PLAN_SOURCES = {"intervals_icu": "calendar", "vendor": "calendar", "coach": "calendar"}


def by_day(
    clean: pl.DataFrame,
    workouts: pl.DataFrame,
    calendar: pl.DataFrame,
    settings: DomainSettings,
    overrides: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """`overrides` has a date and a cause for each alarm that the person set aside."""
    causes = pl.DataFrame(schema=_OVERRIDES) if overrides is None else overrides
    causes = causes.group_by("date").agg(overridden=pl.col("cause").unique().sort())
    days = (
        sport_totals(clean, workouts)
        .with_columns(clean["injured_sports"])
        .join(causes, on="date", how="left", maintain_order="left")
    )
    known = days.select("date", "main_sport", "injured_sports", "overridden")
    found = (
        planned.sessions(clean, calendar, settings, clean["date"][-1])
        .filter(~pl.col("replaced"))
        .join(known, on="date", maintain_order="left")
    )
    overridden = pl.col("overridden").fill_null(pl.lit([], pl.List(pl.String)))
    on_race_day = overridden.list.set_union(list(RACE_DAY_CAUSES)).list.sort()
    return days.join(
        _session_signals(found), on="date", how="left", maintain_order="left"
    ).with_columns(
        pl.col("endurance_sport").fill_null(pl.col("main_sport")),
        causes_set_aside=pl.when("race_day").then(on_race_day).otherwise("overridden"),
    )


def with_sessions_read(days: pl.DataFrame) -> pl.DataFrame:
    """For cases that state a `planned_session_type`, and leave the session's signals unknown."""
    texts = days.select("date", text="planned_session_type")
    found = texts.join(planned.read_texts(texts["text"]).drop("date"), on="text").sort("place")
    unknown = {
        "main_sport": pl.String(),
        "source": pl.String(),
        **dict.fromkeys(("injured_sports", "overridden"), pl.List(pl.String)),
    }
    read = _session_signals(found.with_columns(**{n: pl.lit(None, t) for n, t in unknown.items()}))
    names = [name for name in read.columns if name in days.columns and name != "date"]
    return (
        days.join(read, on="date", how="left", suffix="_read", maintain_order="left")
        .with_columns(pl.coalesce(name, f"{name}_read") for name in names)
        .select(days.columns)
    )


def _session_signals(sessions: pl.DataFrame) -> pl.DataFrame:
    """From rows that hold each day's hardest session first. An injury leaves the day its others."""
    named = (_SPORT == "strength") & pl.col("named_type").is_not_null()
    muscles = pl.col("muscles").filter(named).first()
    barred = pl.col("barred")
    trains_anyway = pl.col("overridden").list.contains("injury").fill_null(False)
    source = pl.col("source").replace(_PLAN_SOURCES)
    races = (pl.col("intensity") == "race") & (source == "calendar") & (~barred | trains_anyway)
    return (
        sessions.with_columns(sport=assumed_sport())
        .with_columns(barred=pl.col("injured_sports").list.contains(_SPORT).fill_null(False))
        .filter(~barred | trains_anyway | barred.all().over("date"))
        .group_by("date")
        .agg(
            injury_bars_session=pl.when(barred.all()).then(True),
            planned_session_type=pl.col("session_type").first(),
            plan_source=source.first(),
            race_day=pl.when(races.any()).then(True),
            session_muscles=muscles,
            endurance_sport=_SPORT.filter(_SPORT.is_in(PACED_SPORTS)).first(),
            **{
                f"{prefix}_{name}": pl.col(name).slice(place, 1).first()
                for place, prefix in enumerate(("session", "second_session"))
                for name in ("sport", "intensity", "minutes")
            },
        )
    )


def assumed_sport() -> pl.Expr:
    """An effort that names no sport is in the main one. Text that could not be read is in none."""
    return _SPORT.fill_null(pl.when(pl.col("intensity").is_not_null()).then("main_sport"))


def sport_totals(clean: pl.DataFrame, workouts: pl.DataFrame) -> pl.DataFrame:
    """Each sport's count, time and hard minutes of each day, and that morning's `main_sport`."""

    def of(sport: str, column: str) -> pl.Expr:
        return pl.when(sport == _SPORT).then(column).alias(f"{sport}_{column}")

    measures = ("count", "s", "vigorous_min")
    totals = (
        workouts.with_columns(count=1, s="duration_s")
        .select("date", *(of(sport, name) for sport in PACED_SPORTS for name in measures))
        .group_by("date")
        .agg(sum_known(pl.all()))
    )
    # Runs are counted on each day that a source of workouts covers.
    listed = pl.col(RUNS).is_not_null()
    rested = (
        pl.when(listed & pl.col(f"{sport}_count").is_null()).then(0).otherwise(name).alias(name)
        for sport in PACED_SPORTS
        for name in (f"{sport}_count", f"{sport}_s")
    )
    return (
        clean.select("date", RUNS)
        .join(totals, on="date", how="left", maintain_order="left")
        .with_columns(rested)
        .with_columns(main_sport=_main_sport())
    )


def _main_sport() -> pl.Expr:
    days = {sport: rolling.count(pl.col(f"{sport}_count") > 0, 28) for sport in ENDURANCE_SPORTS}
    days["run"] *= _RUN_WEIGHT
    most = pl.max_horizontal(*days.values())
    leading = (pl.when((n == most) & (n > 0)).then(pl.lit(sport)) for sport, n in days.items())
    return pl.coalesce(leading).forward_fill().shift()
