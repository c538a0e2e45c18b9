"""Less volume before an A race, with the intensity and the number of sessions kept."""

from collections.abc import Sequence
from datetime import date, timedelta

import polars as pl

from domains.training import words
from domains.wording import number
from sources.sessions import EVE_MINUTES
from synthesis.ahead.model import Resize, Suggestion, Tracked, resized, suggestion_id
from synthesis.programme.model import COACH

# Bosquet et al. 2007: about two weeks, with volume down by 41-60%.
WITHIN = timedelta(days=14)
_LEAST_CUT = 0.41
# The shares of the usual volume that the last week, and the days before it, are cut to.
_LAST_WEEK_SHARE, _EARLIER_SHARE = 0.5, 0.75
# The sessions left do not pay in full for what was overdone earlier in the week.
_LEAST_SHARE = 0.4
# Nobody changes clothes for less.
_LEAST_MINUTES = 15
# Room for a warm-up before hard work: the first of these that leaves the week cut enough.
_LEAST_HARD_MINUTES = (30, 25, 20, _LEAST_MINUTES)
_DAY, _WEEK, _USUAL = timedelta(days=1), timedelta(days=7), timedelta(days=28)


def taper(
    sessions: Sequence[Tracked], workouts: pl.DataFrame, clean: pl.DataFrame, today: date
) -> Suggestion | None:
    """Volume is time, or load where some session has a load of its own and no length."""
    races = (s for s in sessions if s.priority == "A" and today < s.date <= today + WITHIN)
    if (race := next(races, None)) is None:
        return None
    coming = [s for s in sessions if s.is_coming and s.date < race.date and not s.is_race]
    if any(session.source == COACH for session in coming):
        return None  # A programme has its own taper.
    begins, week_begins = race.date - WITHIN, race.date - _WEEK
    last_week = [session for session in coming if session.date >= week_begins]
    earlier = [session for session in coming if session.date < week_begins]
    # The walks and commutes that nobody plans are no part of the volume to cut.
    sports = [session.sport for session in sessions if session.sport and session.date <= race.date]
    own = workouts.filter(pl.col("sport").is_in(sports))
    timed = own.drop_nulls("duration_s").select("date", size=pl.col("duration_s") / 60)
    loaded = clean.select("date", size="training_load").drop_nulls()
    unsized = any(s.expected_minutes is None or (s.load and not s.minutes) for s in coming)
    by_time = not (unsized or (timed.is_empty() and not loaded.is_empty()))
    done = timed if by_time else loaded

    def planned(some: Sequence[Tracked]) -> float:
        return sum((s.expected_minutes if by_time else s.expected_load) or 0 for s in some)

    def done_in(first: date, last: date) -> float:
        return float(done.filter(pl.col("date").is_between(first, last))["size"].sum())

    def amount(size: float) -> str:
        return words.hours_and_minutes(round(size / 5) * 5) if by_time else f"{number(size)} load"

    so_far, so_far_earlier = done_in(week_begins, today), done_in(begins, week_begins - _DAY)
    final, week_before = planned(last_week) + so_far, planned(earlier) + so_far_earlier
    recorded = begins - max(begins - _USUAL, min(done["date"], default=begins))
    usual = done_in(begins - _USUAL, begins - _DAY) * (_WEEK / max(recorded, _WEEK))
    against = f", and your usual is {amount(usual)}"
    # A record that far under the plan is not the person's training.
    if usual < final * _LAST_WEEK_SHARE:
        usual, against = max(week_before, final), ""
    if not planned(last_week) or final <= max(usual, week_before) * (1 - _LEAST_CUT):
        return None

    allowed = usual * _LAST_WEEK_SHARE
    share = max(_share(allowed - so_far, planned(last_week)), min(_LEAST_SHARE, allowed / final))
    eve = [session for session in last_week if session.date == race.date - _DAY]
    on_the_eve = min(share, EVE_MINUTES / max(1, sum(s.expected_minutes or 0 for s in eve)))
    if others := planned(last_week) - planned(eve):
        share = _share(share * planned(last_week) - on_the_eve * planned(eve), others)
    # What an illness or an injury rules out now may be back on by then.
    paused = [s for s in sessions if s.ruled_out and max(today, week_begins - _DAY) < s.date]
    week = [s for s in (*last_week, *paused) if s.date < race.date and not s.is_race]
    for least in _LEAST_HARD_MINUTES if by_time else (_LEAST_MINUTES,):
        resizes = [
            _cut(s, on_the_eve) if s.date == race.date - _DAY else _cut(s, share, least)
            for s in week
        ]
        left = so_far + sum(cut.minutes or 0 for cut in resizes[: len(last_week)])
        if left <= usual * (1 - _LEAST_CUT):
            break
    sooner = _share(usual * _EARLIER_SHARE - so_far_earlier, planned(earlier))
    sooner = max(sooner, _EARLIER_SHARE, share)
    before = [_cut(session, sooner, _LEAST_HARD_MINUTES[0]) for session in earlier if sooner < 1]
    if not by_time:
        left = so_far + on_the_eve * planned(eve) + share * others
    reason = (
        f"The week before your A race holds {amount(final)}{against}. A taper cuts volume by "
        "41-60%, and keeps the intensity and the number of sessions. Accept to shorten that week "
        f"to about {amount(left)}{', and the days before it by less' if before else ''}."
    )
    name = suggestion_id("taper", race.session_id, race.date)
    return Suggestion(name, "taper", race.date, reason, race.session_id, None, (*before, *resizes))


def _cut(session: Tracked, share: float, least_if_hard: int = _LEAST_MINUTES) -> Resize:
    minutes = least_if_hard if session.intensity in ("hard", "moderate") else _LEAST_MINUTES
    # The half minute keeps a float's error from rounding it down a step.
    least = (minutes + 0.5) / session.expected_minutes if session.expected_minutes else 0
    return resized(session, min(1, max(share, least)))


def _share(allowed: float, planned: float) -> float:
    return min(1, allowed / planned) if planned else 1
