"""Planned days that would trip a load rule, and the least cut that would not."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date, timedelta

import polars as pl

from domains.signals.load import ACUTE_DAYS
from domains.training import words
from domains.wording import counted, number, times_usual
from synthesis.ahead.curve import Projection
from synthesis.ahead.model import Suggestion, Tracked, resized, suggestion_id
from synthesis.programme.model import COACH
from synthesis.settings import SynthesisSettings

LOOKS_AHEAD = timedelta(days=28)
_CUTS_PCT = range(5, 100, 5)
_DAY, _WEEK = timedelta(days=1), timedelta(days=ACUTE_DAYS)


def ramp(
    sessions: Sequence[Tracked],
    loads: pl.DataFrame,
    projection: Projection,
    settings: SynthesisSettings,
) -> Suggestion | None:
    """A race is meant to be a spike, so it is never cut, and the week after it is let be."""
    today = projection.today
    loads = loads.filter(pl.col("date") <= today + LOOKS_AHEAD)
    coming = [s for s in sessions if s.is_coming and s.expected_load and not s.is_race]
    coming = [session for session in coming if session.source != COACH]
    races = [session.date for session in sessions if session.is_race]

    def tripped(cut: Sequence[Tracked] = (), percent: int = 0) -> dict[date, float]:
        less = pl.DataFrame(
            [(s.date, (s.expected_load or 0) * percent / 100) for s in cut],
            schema={"date": pl.Date, "load": pl.Float64},
            orient="row",
        ).with_columns(-pl.col("load"))
        days = pl.concat([loads, less]).group_by("date", maintain_order=True)
        summed = days.agg(pl.col("load").sum().round(6).clip(0))
        mornings = projection.signals(summed, "acwr_ratio")
        over = mornings.filter(pl.col("acwr_ratio") >= _line(settings))
        return {
            day: ratio
            for day, ratio in over.select("date", "acwr_ratio").rows()
            if not any(race < day <= race + _WEEK for race in races)
        }

    coming = [session for session in coming if session.date < today + LOOKS_AHEAD]
    trips = tripped() if coming else {}
    # What is done already cannot be cut.
    anyway = tripped(coming, _CUTS_PCT[-1]) if trips else {}
    days = sorted(trips.keys() - anyway.keys())
    cut = [s for s in coming if days and days[0] - _WEEK <= s.date < days[-1]]
    if not cut:
        return None

    def is_enough(percent: int) -> bool:
        return all(day > days[-1] for day in tripped(cut, percent).keys() - anyway.keys())

    place = bisect_left(_CUTS_PCT, True, key=is_enough)
    percent = _CUTS_PCT[min(place, len(_CUTS_PCT) - 1)]
    less = sum(session.expected_load or 0 for session in cut) * percent / 100
    first, last = (words.day_name(session.date, today) for session in (cut[0], cut[-1]))
    which = (
        f"the {counted(len(cut), 'session')} from {first} to {last}"
        if first != last
        else f"{first}'s training"
    )
    reason = (
        f"As planned, your week's load would be {times_usual(trips[days[0]])} "
        f"{words.on_day(days[0], today)}, and hard sessions are eased from "
        f"{number(_line(settings), 2)}. Cutting {which} by {percent}% "
        f"({number(less)} load in all) would keep it under."
    )
    sizes = [(s.session_id, s.date, s.minutes, s.load) for s in cut if s.date >= days[0] - _DAY]
    resizes = tuple(resized(session, 1 - percent / 100) for session in cut)
    name = suggestion_id("ramp", days[0], sizes[:1])
    return Suggestion(name, "ramp", days[0], reason, cut[-1].session_id, None, resizes)


def _line(settings: SynthesisSettings) -> float:
    return settings.synthesis.x_rules.x3a.acwr_ratio_lower
