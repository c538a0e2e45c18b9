"""Each advised session's steps, length, distance and load: the figures that every outlet uses."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple, TypeVar

import polars as pl

from domains.steps.building import steps_for
from domains.steps.frame import steps_series, zones_of
from domains.steps.reading import NAMES_A_RACE_PACE
from domains.steps.size import distance_m_of, minutes_of, scaled
from domains.steps.zones import Zones
from domains.training.usual import UNTIMED_MINUTES, usual_minutes, usual_rate, with_history
from sources.sessions import EVE_MINUTES, PACED_SPORTS, REST, Session
from sources.steps import Step, Steps
from synthesis.advice.model import SUGGESTED
from synthesis.settings import SynthesisSettings

T = TypeVar("T")
_AS_PLANNED = ("title", "named_type", "minutes", "distance_m", "goal_time_s", "steps", "text")
_SHAPE = (
    *("how", "sport", "intensity", "planned_sport", "planned_intensity", *_AS_PLANNED),
    *("usual_minutes", "easy_minutes", "most_minutes"),
)
_SIZE = {"minutes": pl.Int64, "distance_m": pl.Float64, "planned_minutes": pl.Int64}
_WRITTEN = ("check_in", "daily_csv", "week", SUGGESTED)
_KEEPS_ITS_PACE = ("keep", "trim")


@dataclass(frozen=True)
class Asked:
    """A planned session, and how it is to change. The minutes are the person's usual ones."""

    planned: Session
    text: str | None
    how: str
    sport: str | None
    usual_minutes: int | None
    easy_minutes: int | None
    most_minutes: int | None


class Size(NamedTuple):
    steps: Steps
    minutes: int | None
    distance_m: float | None
    planned_minutes: int | None


def with_sizes(
    rows: pl.DataFrame,
    workouts: pl.DataFrame,
    clean: pl.DataFrame,
    zones: pl.DataFrame,
    settings: SynthesisSettings,
) -> pl.DataFrame:
    """Replaces `minutes`, `distance_m`, `load` and `steps` in rows that have their changes."""
    planned, stated = pl.col("planned_intensity"), pl.col("load")
    by_load = ((stated / usual_rate(planned) / 5).round().clip(1, 576) * 5).cast(int, strict=False)
    rows = with_history(rows, workouts, clean).with_columns(
        usual_minutes=pl.coalesce(by_load, usual_minutes(planned)),
        easy_minutes=pl.when(~pl.col("how").is_in(_KEEPS_ITS_PACE)).then(
            usual_minutes(pl.lit("easy"))
        ),
        # A token such as `intervals_4x4` is no title, but it does name steps.
        text=pl.when(pl.col("source").is_in(_WRITTEN), pl.col("title").is_null()).then(
            "session_type"
        ),
        rate=usual_rate(pl.col("intensity")),
    )
    sizes = _sizes(rows, zones, settings)
    minutes, how = pl.col("minutes"), pl.col("how")
    length = pl.coalesce(minutes, pl.col("usual_minutes") * _share(settings), UNTIMED_MINUTES)
    estimate = length * pl.col("rate")
    in_proportion = stated * (minutes / pl.col("planned_minutes")).fill_null(_share(settings))
    load = (
        pl.when((how == "drop") | (pl.col("sport") == REST))
        .then(0.0)
        .when(how == "keep")
        .then(pl.coalesce(stated, estimate.round()))
        .when(how.is_in(["trim", "halve"]))
        .then(pl.coalesce(in_proportion, estimate).round())
        .otherwise(pl.min_horizontal(estimate, in_proportion).round())
    )
    return rows.with_columns(sizes).with_columns(load=load).drop("_minutes", "_rates")


def _share(settings: SynthesisSettings) -> pl.Expr:
    own = {"trim": settings.advice.near_miss.work_share, "halve": settings.advice.long_share}
    return pl.col("how").replace_strict(own, default=1.0, return_dtype=pl.Float64)


def _sizes(rows: pl.DataFrame, zones: pl.DataFrame, settings: SynthesisSettings) -> pl.DataFrame:
    """Years of sessions hold few that differ, so each distinct one is worked out once."""
    # Today's workout must not move today's targets, so a session takes the day before's zones.
    eves = zones.select(pl.col("date") + pl.duration(days=1), "zones", "predictions")
    mornings = pl.concat([zones.select(eves.columns).head(1), eves])
    # Predictions move a little each day, and only a race's pace needs them.
    races = pl.col("steps").list.eval(pl.element().struct.field("race_m").is_not_null()).list.any()
    names_a_pace = pl.coalesce("title", "text").str.contains(NAMES_A_RACE_PACE)
    may_race = races | names_a_pace | (pl.col("planned_intensity") == "race")
    is_paced = pl.col("planned_sport").fill_null("run").is_in(PACED_SPORTS)
    has_targets = is_paced | (pl.col("how") == "swap")
    known = (
        rows.select("date", has_targets=has_targets, may_race=may_race)
        .join_asof(mornings, on="date", check_sortedness=False)
        .select(
            zones=pl.when("has_targets").then("zones"),
            predictions=pl.when("has_targets", "may_race").then("predictions"),
        )
    )
    shapes = rows.select(_SHAPE)
    keys = pl.DataFrame({"shape": shapes.hash_rows(), "zones": known.hash_rows()})
    asked = _by_key(shapes, keys["shape"], _asked)
    targets = _by_key(known, keys["zones"], lambda row: zones_of(row["zones"], row["predictions"]))
    distinct = keys.unique(maintain_order=True)
    found = [size(asked[shape], targets[own], settings) for shape, own in distinct.iter_rows()]
    sized = pl.DataFrame([each[1:] for each in found], schema=_SIZE, orient="row").with_columns(
        steps_series(each.steps for each in found), *distinct
    )
    return keys.join(sized, on=keys.columns, maintain_order="left").drop(keys.columns)


def _by_key(
    rows: pl.DataFrame, keys: pl.Series, read: Callable[[dict[str, Any]], T]
) -> dict[int, T]:
    """Reads one row of each key."""
    first = keys.is_first_distinct()
    return dict(zip(keys.filter(first), map(read, rows.filter(first).to_dicts()), strict=True))


def _asked(row: dict[str, Any]) -> Asked:
    planned = {"date": date.min, "muscles": (), "sport": row["planned_sport"]}
    session = Session.of(row | planned | {"intensity": row["planned_intensity"]})
    names = ("text", "how", "sport", "usual_minutes", "easy_minutes", "most_minutes")
    return Asked(session, *(row[name] for name in names))


def size(asked: Asked, zones: Zones, settings: SynthesisSettings) -> Size:
    planned, own = asked.planned, settings.advice
    if planned.sport == REST:
        return Size((), 0, None, None)
    is_paced = planned.is_read and (planned.sport or "run") in PACED_SPORTS
    usual = asked.usual_minutes or (own.session_minutes if is_paced else None)
    if planned.intensity == "long" and not asked.usual_minutes and usual:
        usual *= 2
    # A race is as long as it is, whatever the person usually does.
    usual = None if planned.is_race else usual
    units = settings.profile.units
    steps = (
        steps_for(planned, zones, units, text=asked.text, usual_minutes=usual) if is_paced else ()
    )
    whole = minutes_of(steps) or planned.minutes or (None if steps else usual)
    if asked.how == "drop":
        return Size((), 0, None, whole)
    if asked.how == "keep":
        return Size(steps, whole, distance_m_of(steps) or planned.distance_m, whole)
    share = own.near_miss.work_share if asked.how == "trim" else own.long_share
    if steps and (asked.how == "trim" or (asked.how == "halve" and _is_one_distance(steps))):
        steps = _rounded(scaled(steps, share))
        return Size(steps, minutes_of(steps), distance_m_of(steps), whole)
    minutes = _changed_minutes(asked, whole, share, own.session_minutes if is_paced else None)
    session = Session(
        date.min, asked.sport, "moderate" if asked.how == "tempo" else "easy", minutes
    )
    steps = steps_for(session, zones, units) if is_paced or asked.how == "swap" else ()
    return Size(steps, minutes, distance_m_of(steps), whole)


def _changed_minutes(
    asked: Asked, whole: int | None, share: float, default: int | None
) -> int | None:
    if asked.how in ("trim", "halve"):
        part = _to_five((whole or asked.usual_minutes or default or 0) * share)
        limits = [part, asked.most_minutes if asked.how == "halve" else None]
    elif asked.how == "tempo":
        limits = [
            whole or default,
            (asked.usual_minutes or default) if asked.planned.is_race else 0,
        ]
    elif asked.how == "eve":
        limits = [whole, EVE_MINUTES if whole or default else None]
    elif asked.how == "swap":
        limits = [whole, asked.most_minutes, asked.easy_minutes, default or EVE_MINUTES]
    elif asked.sport == "strength":
        limits = [whole]
    else:
        limits = [whole, asked.most_minutes or asked.easy_minutes or default]
    return min(filter(None, limits), default=None)


def _is_one_distance(steps: Steps) -> bool:
    return len(steps) == 1 and steps[0].is_easy and steps[0].distance_m is not None


def _rounded(steps: Steps) -> Steps:
    """Nobody sets out for 67 easy minutes."""

    def rounded(step: Step) -> Step:
        is_long = step.seconds and step.seconds > 1200 and not step.distance_m
        return replace(step, seconds=60 * _to_five((step.seconds or 0) / 60)) if is_long else step

    return tuple(rounded(step) if step.kind == "work" else step for step in steps)


def _to_five(minutes: float) -> int:
    return 5 * round(minutes / 5) or round(minutes)
