"""How cautious the plans are, as named amounts. An agent's write may lower none of them."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from domains.signals.baselines import SET_ASIDE
from domains.signals.declared import SIGNALS
from domains.vocabulary import DEFER, ESCALATE
from domains.wording import words
from sources.fields import HRV_FIELDS, LEVELS
from synthesis import ladders

TABLES = ("clean", "snapshot", "breakers", "synthesis")
# A person reports an illness or a trip this many days late, and an agent may pass that on.
_RECENT_DAYS = 3
_LEVEL = {level: rank for rank, level in enumerate(LEVELS)}
# What the person rates, signed so that more is worse.
_RATINGS = {
    "soreness": pl.col("soreness").replace_strict(_LEVEL, default=None),
    "energy": -pl.col("energy").replace_strict(_LEVEL, default=None),
    "stress": pl.col("manual_stress_score"),
    "energy level": -pl.col("energy_level"),
    "mental load": pl.col("mental_load"),
}
_ALLOWS = ("any", "less_work", "tempo", "easy", "mobility", "walk", "nothing")
_EFFORT = {"easy": 0, "moderate": 1, "long": 2, "hard": 2, "race": 3}
_OFF_LADDER = {DEFER: 0, ESCALATE: 1}
_USUAL_LOADS = ("training_load_baseline", "usual_weekly_load")


class Care(NamedTuple):
    """`loss` finishes "This would". Care that is `of_session` depends on what is planned.

    Care that `lapses` holds only for the session in its `detail`, and says nothing of another.
    """

    loss: str
    day: date
    of_session: bool = False
    detail: object = None
    lapses: bool = False


def first_loss(
    before: Mapping[str, pl.DataFrame],
    after: Mapping[str, pl.DataFrame],
    days: Collection[date],
    today: date,
    *,
    names_session: bool,
) -> Care | None:
    """The day's first check-in `names_session`, and may change what follows from the session."""
    left = _caution(after, days, today)
    for care, amount in _caution(before, days, today).items():
        is_less = left[care] < amount if care in left else not care.lapses
        if is_less and not (care.of_session and names_session):
            return care
    return None


def _caution(
    tables: Mapping[str, pl.DataFrame], days: Collection[date], today: date
) -> dict[Care, float]:
    """Of those days and today. Tomorrow has no night yet, so only its alarms count."""
    tomorrow, asked = today + timedelta(1), {day for day in days if day <= today} | {today}

    def on(table: str, *more: date) -> pl.DataFrame:
        return tables[table].filter(pl.col("date").is_in([*asked, *more]))

    return dict(
        [
            *_alarms(on("breakers", tomorrow)),
            *_calls(on("synthesis"), on("snapshot")),
            *_ratings(on("clean")),
            *_usual(tables["clean"], tables["snapshot"].filter(date=tomorrow), today),
        ]
    )


def _alarms(breakers: pl.DataFrame) -> Iterable[tuple[Care, float]]:
    """By cause, since one alarm may give way to a stricter one: easy days back, to being unwell."""
    amounts: dict[Care, float] = defaultdict(float)
    rows = breakers.select("date", "cause", "metric", "state", "ceilings").rows()
    for day, cause, metric, state, ceilings in rows:
        of_session = metric in SIGNALS and SIGNALS[metric].over == "sessions"
        alarm = Care(f"lift the “{words(cause)}” alarm", day, of_session)
        amounts[alarm] += 1 + (state == "enforced")
        for domain, action in json.loads(ceilings or "{}").items():
            limit = alarm._replace(detail=domain)
            amounts[limit] = max(amounts[limit], ladders.rung(domain, action))
    return amounts.items()


def _calls(plans: pl.DataFrame, snapshot: pl.DataFrame) -> Iterator[tuple[Care, float]]:
    planned = dict(snapshot.select("date", "planned_session_type").rows())
    for day, intensity in snapshot.select("date", "session_intensity").drop_nulls().rows():
        yield Care("make the planned session harder", day, True, lapses=True), -_EFFORT[intensity]
    for day, allows, domain, action in plans.select("date", "allows", "domain", "action").rows():
        yield Care("loosen the verdict", day, True), _ALLOWS.index(allows or "any")
        if domain in ladders.LADDERS:
            rung = _OFF_LADDER[action] if action in _OFF_LADDER else ladders.rung(domain, action)
            yield Care(f"loosen the {domain} advice", day, True, planned[day], lapses=True), rung


def _ratings(clean: pl.DataFrame) -> Iterator[tuple[Care, float]]:
    for name, rating in _RATINGS.items():
        for day, value in clean.select("date", rating).drop_nulls().rows():
            yield Care(f"improve or blank the {name} on record", day), value


def _usual(clean: pl.DataFrame, morning: pl.DataFrame, today: date) -> Iterator[tuple[Care, float]]:
    """What later mornings are measured against."""
    has_night = pl.coalesce("sleep_hours", "resting_hr", *HRV_FIELDS).is_not_null()
    settled = pl.col("date") < today - timedelta(_RECENT_DAYS)
    for day in clean.filter(settled, has_night, ~SET_ASIDE)["date"]:
        yield Care("take earlier nights out of the usual figures", day), 1
    for name in _USUAL_LOADS:
        for load in morning[name].drop_nulls():
            yield Care("raise the usual training load", today, detail=name), -load
