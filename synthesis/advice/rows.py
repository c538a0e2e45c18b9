"""The advice: a row for each date and session, as the day's verdict and status leave it."""

from dataclasses import asdict, replace
from datetime import date, timedelta

import polars as pl

from domains.lifting.routine import lifts_for
from domains.training import planned
from domains.training.by_day import assumed_sport, sport_totals
from domains.training.schema import STEPS
from sources.catalogue import MUSCLE_GROUPS
from sources.sessions import REST
from synthesis.advice.changes import limits_of, with_changes
from synthesis.advice.model import SUGGESTED, Advised
from synthesis.advice.sizes import with_sizes
from synthesis.advice.suggested import suggested
from synthesis.settings import SynthesisSettings

_LIFT = {"exercise": pl.String, "weight_kg": pl.Float64, "reps": pl.Int64, "sets": pl.Int64}
_LIFTS = pl.List(pl.Struct(_LIFT | {"why": pl.String, "assistance_kg": pl.Float64}))
SCHEMA = pl.Schema(
    {
        "date": pl.Date(),
        **dict.fromkeys(("session_id", "sport", "intensity", "title"), pl.String()),
        "minutes": pl.Int64(),
        **dict.fromkeys(("distance_m", "load"), pl.Float64()),
        **dict.fromkeys(("change", "because"), pl.String()),
        "steps": STEPS,
        "lifts": _LIFTS,
        "muscles": pl.List(pl.String),
        "step_goal": pl.Int64(),
        **dict.fromkeys(("named_type", "note", "source"), pl.String()),
        **dict.fromkeys(("planned_sport", "planned_intensity"), pl.String()),
        "planned_minutes": pl.Int64(),
    }
)
_CHANGES = {
    "keep": "as_planned",
    **dict.fromkeys(("trim", "halve"), "shortened"),
    **dict.fromkeys(("tempo", "ease", "eve"), "eased"),
    "swap": "swapped",
    "drop": "dropped",
}
# A suggestion looks this far ahead for races and other plans.
_LOOKS_AHEAD = timedelta(days=3)
_HOW = pl.col("how")


def advice(
    synthesis: pl.DataFrame,
    snapshot: pl.DataFrame,
    calendar: pl.DataFrame,
    clean: pl.DataFrame,
    workouts: pl.DataFrame,
    zones: pl.DataFrame,
    sets: pl.DataFrame,
    settings: SynthesisSettings,
) -> pl.DataFrame:
    """A day's hardest session comes first. No row reads a workout of its own day or a later one."""
    today = clean["date"][-1]
    found = scheduled(calendar, clean, workouts, settings, today + _LOOKS_AHEAD)
    found = found.filter(~pl.col("replaced"))
    limits = limits_of(synthesis, snapshot)
    habitual = suggested(found, limits, calendar, workouts, clean, settings)
    sessions = pl.concat([found.filter(pl.col("date") <= today), habitual], how="diagonal")
    # Nobody planned a suggested session, so there is no part of it to save: it is easy or whole.
    is_habitual = pl.col("date").is_in(habitual["date"].implode())
    gentle = is_habitual & pl.col("allows").fill_null("tempo").is_in(["less_work", "tempo"])
    limits = limits.with_columns(allows=pl.when(gentle).then(pl.lit("easy")).otherwise("allows"))
    changed = with_changes(sessions.sort("date", maintain_order=True), limits, race_days(found))
    rows = _one_rest(labelled(with_sizes(changed, workouts, clean, zones, settings)))
    newest = (Advised.of(row) for row in rows.filter(date=today).to_dicts())
    listed = [asdict(with_lifts(each, sets, settings)) for each in newest]
    return pl.concat([rows.filter(pl.col("date") < today), pl.DataFrame(listed, schema=SCHEMA)])


def scheduled(
    calendar: pl.DataFrame,
    clean: pl.DataFrame,
    workouts: pl.DataFrame,
    settings: SynthesisSettings,
    last: date,
) -> pl.DataFrame:
    """The planned sessions through `last`. An effort that names no sport is in the main one."""
    main = sport_totals(clean, workouts).select("date", "main_sport")
    return (
        planned.sessions(clean, calendar, settings, last)
        .join_asof(main, on="date", check_sortedness=False)
        .with_columns(sport=assumed_sport())
        .drop("main_sport")
    )


def race_days(sessions: pl.DataFrame) -> pl.Series:
    """A C race is one that people train through, and a check-in's was not known the day before."""
    is_race = (pl.col("intensity") == "race") & pl.col("priority").ne_missing("C")
    return sessions.filter(is_race, ~planned.IS_SAID)["date"]


def with_lifts(row: Advised, sets: pl.DataFrame, settings: SynthesisSettings) -> Advised:
    """Adds the lifts of the routine that is due. Working them out for years would be slow."""
    if row.sport != "strength" or not row.trains or sets.is_empty():
        return row
    is_easy = row.intensity == "easy" or row.change == "shortened"
    muscle_of = dict(sets.select("exercise", "muscle").unique().drop_nulls().rows())
    lifts = lifts_for(sets, row.date, settings.lifting, row.muscles, is_easy)
    tired = set(sets.filter(date=row.date - timedelta(1))["muscle"])
    if not row.muscles and 2 * sum(muscle_of.get(each.exercise) in tired for each in lifts) > len(
        lifts
    ):
        # With no muscles named, the day goes to those that were not worked yesterday.
        rested = [group for group in MUSCLE_GROUPS if group not in tired]
        lifts = lifts_for(sets, row.date, settings.lifting, rested, is_easy) or lifts
    worked = {muscle_of.get(each.exercise) for each in lifts}
    muscles = row.muscles or tuple(group for group in MUSCLE_GROUPS if group in worked)
    return replace(row, lifts=tuple(lifts), muscles=muscles)


def labelled(rows: pl.DataFrame) -> pl.DataFrame:
    """Sized rows in the table's form."""
    is_habitual = pl.col("source") == SUGGESTED
    only_shorter = (_HOW == "eve") & (pl.col("planned_intensity") == "easy")
    change = pl.coalesce(
        pl.when(is_habitual).then(pl.lit("suggested")),
        pl.when(only_shorter).then(pl.lit("shortened")),
        _HOW.replace_strict(_CHANGES),
    )
    was = ("planned_sport", "planned_intensity", "planned_minutes")
    rows = rows.with_columns(
        *(pl.when(~is_habitual).then(name) for name in was),
        pl.col("muscles").fill_null([]),
        sport=pl.when(is_habitual, _HOW == "drop").then(pl.lit(REST)).otherwise("sport"),
        step_goal=pl.when(_HOW == "keep", pl.col("allows").is_in(["any", "easy"])).then(
            pl.col("step_goal") if "step_goal" in rows.columns else None
        ),
        change=change,
        lifts=pl.lit([], _LIFTS),
    )
    return rows.select(pl.col(name).cast(dtype) for name, dtype in SCHEMA.items())


def _one_rest(rows: pl.DataFrame) -> pl.DataFrame:
    """A day with nothing left to do has one row, and any other has what is to be done first."""
    is_off = (pl.col("change") == "dropped") | pl.col("sport").eq_missing(REST)
    all_off = is_off.all().over("date")
    return (
        rows.with_columns(sport=pl.when(all_off).then(pl.lit(REST)).otherwise("sport"), off=is_off)
        .filter(
            pl.when(all_off)
            .then(pl.col("date").is_first_distinct())
            .otherwise(pl.col("sport").ne_missing(REST))
        )
        .sort("date", "off", maintain_order=True)
        .drop("off")
    )
