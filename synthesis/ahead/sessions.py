"""Every session, past and coming, with what became of it and the load to expect of it."""

from datetime import date, timedelta

import polars as pl

from domains.training import planned
from domains.training.done import with_outcomes
from sources.sessions import MAX_DAYS_AWAY, REST
from sources.status import Spell
from synthesis.advice.changes import LIMITS, with_changes
from synthesis.advice.model import NEAR_MISS, RACE_TOMORROW, SUGGESTED
from synthesis.advice.rows import labelled, race_days, scheduled
from synthesis.advice.sizes import with_sizes
from synthesis.settings import SynthesisSettings

_SPORT, _INTENSITY, _CHANGE = pl.col("sport"), pl.col("intensity"), pl.col("change")
_ADVISED = ("sport", "intensity", "minutes", "load")


def tracked(
    calendar: pl.DataFrame,
    clean: pl.DataFrame,
    workouts: pl.DataFrame,
    advice: pl.DataFrame,
    zones: pl.DataFrame,
    settings: SynthesisSettings,
    today: date,
) -> pl.DataFrame:
    """Through today, each figure is the advice's. A day ahead is sized as its morning will be."""
    found = scheduled(calendar, clean, workouts, settings, today + timedelta(MAX_DAYS_AWAY))
    later, coming = found.filter(pl.col("date") > today), advice.clear()
    if not later.is_empty():
        later = with_changes(later, pl.DataFrame(schema=LIMITS), race_days(found))
        coming = labelled(with_sizes(later, workouts, clean, zones, settings))
    sizes = pl.concat([advice, coming]).select(
        "date", "session_id", "change", "because", pl.col(_ADVISED).name.prefix("advised_")
    )
    rows = (
        pl.concat([found, _suggested_today(advice, workouts, today)], how="diagonal")
        .sort("date", maintain_order=True)
        .pipe(with_outcomes, workouts, clean, today)
        .join(sizes, on=["date", "session_id"], how="left", maintain_order="left")
    )
    stands = ~pl.col("replaced") & _SPORT.ne_missing(REST)
    # A day of rest has one row of advice, however many sessions it takes the place of.
    dropped = stands & _CHANGE.fill_null("dropped").eq("dropped")
    paused = pl.any_horizontal(False, *map(_bars, planned.spans(calendar))).fill_null(False)
    paused &= stands & (pl.col("date") > today)
    for_a_race = pl.col("because").eq_missing(RACE_TOMORROW) & _CHANGE.ne_missing("suggested")
    is_eased = _CHANGE.is_in(["shortened", "eased", "swapped"]).fill_null(False)
    is_eased &= pl.col("because").ne_missing(NEAR_MISS) & ~for_a_race
    by_habit = pl.col("source") == "week"
    is_eve = (pl.col("date") + timedelta(1)).is_in(race_days(found).implode())
    to_come = pl.when(pl.col("outcome") == "planned", ~pl.col("replaced"))
    return rows.select(
        *planned.SESSION,
        *("source", "outcome", "replaced", "done_minutes", "done_load"),
        change=pl.when(dropped | paused).then(pl.lit("dropped")).when(stands).then(_CHANGE),
        # What a race's eve has no room for is not worth moving, whatever else the day brings.
        eased_for_race=for_a_race | (dropped & by_habit & is_eve),
        eased_to=pl.when(is_eased | for_a_race).then("advised_intensity"),
        swapped_for=pl.when(_CHANGE == "swapped").then("advised_sport"),
        ruled_out=dropped | paused | is_eased,
        expected_minutes=to_come.then(pl.when(dropped).then(0).otherwise("advised_minutes")),
        expected_load=to_come.then(pl.when(dropped | paused).then(0.0).otherwise("advised_load")),
    )


def _suggested_today(advice: pl.DataFrame, workouts: pl.DataFrame, today: date) -> pl.DataFrame:
    """It stands among the sessions until the person has trained in another sport instead."""
    done = workouts.filter(_SPORT != "walk", date=today)["sport"]
    is_open = _SPORT.is_in(done.implode()) | done.is_empty()
    rows = advice.filter(_SPORT != REST, is_open, date=today, source=SUGGESTED)
    names = ("date", "session_id", "sport", "intensity", "minutes", "muscles", "steps", "source")
    return rows.select(*names, replaced=False)


def _bars(spell: Spell) -> pl.Expr:
    within = pl.col("date").is_between(spell.first, spell.last or date.max)
    if spell.status == "injured":
        hard = _INTENSITY.is_in(["hard", "long", "race"])
        return within & (_SPORT.eq(spell.sport) if spell.sport else hard)
    return within & pl.lit(spell.status == "unwell")
