"""The companion's five questions. Each drafts a full answer, and leaves the policy to the gate.

A docstring here is the tool's description.
"""

import math
import statistics
from collections.abc import Sequence
from datetime import date
from itertools import groupby
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from health_assets.settings.sharing import CATEGORIES
from health_assets.sharing.facts import Facts, Night, Workout
from health_assets.sharing.gate import Draft, Reading, Week
from sources.sessions import monday_of
from synthesis.insight_kinds import KINDS, WORKOUT, Direction, Insight, in_plain_words
from synthesis.insight_settings import InsightSettings

MAX_RANGE_DAYS = 366
_BASELINE_READINGS = 14
_RECENT_WORKOUTS = 10


class Question(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)

    def draft(self, facts: Facts, limits: InsightSettings) -> Draft:
        raise NotImplementedError


class TodaySummary(Question):
    """The user's newest HRV, resting heart rate, sleep (with deep, REM and light), training load
    and recovery score, each compared with their own past, and what is notable today."""

    proactive: bool = Field(
        default=False, description="True if the user did not ask. Adds the caveat"
    )

    def draft(self, facts: Facts, limits: InsightSettings) -> Draft:
        return Draft(
            facts.day,
            list(CATEGORIES),
            facts.insights,
            readings=facts.readings,
            verdict=facts.verdict,
            proactive=self.proactive,
        )


class RecoveryScore(Question):
    """The user's newest recovery score, from 0 to 100, made from the shared categories alone."""

    def draft(self, facts: Facts, limits: InsightSettings) -> Draft:
        scores = [insight for insight in facts.insights if insight.kind == "recovery_score"]
        return Draft(facts.day, ["recovery_score"], scores)


class HrvBaseline(Question):
    """The user's newest HRV, and each week's, as a distance in SD from the baseline of the days
    before that newest reading."""

    window: int = Field(
        default=30, ge=7, le=MAX_RANGE_DAYS, description="The baseline's length in days"
    )

    def draft(self, facts: Facts, limits: InsightSettings) -> Draft:
        if not facts.nights:
            return Draft(facts.day, ["hrv"])
        newest = facts.nights[-1]
        nights = [
            night
            for night in facts.nights[-self.window - 1 :]
            if (newest.date - night.date).days <= self.window
            and (night.column, night.source) == (newest.column, newest.source)
        ]
        logs = [math.log(night.hrv_ms) for night in nights[:-1]]
        if len(logs) < min(_BASELINE_READINGS, self.window // 2 + 1) or len(set(logs)) == 1:
            return Draft(facts.day, ["hrv"], readings=[_reading(newest)])
        mean, spread = statistics.fmean(logs), statistics.stdev(logs)
        distances = [(night.date, (math.log(night.hrv_ms) - mean) / spread) for night in nights]
        insight = _hrv_insight(
            f"hrv_baseline_{self.window}d",
            "HRV is {} your " + f"{self.window}-day baseline.",
            distances[-1:],
            limits,
        )
        usual = Reading("hrv", newest.date, f"baseline_{newest.column}", round(math.exp(mean), 1))
        weeks = _weeks(distances, limits)
        return Draft(facts.day, ["hrv"], [insight], weeks, readings=[_reading(newest), usual])


class HrvWindow(Question):
    """The user's HRV between two dates, by week, as a distance in SD from the 30-day baseline that
    each night had."""

    start: date = Field(description="The first day, as 2026-03-14")
    end: date = Field(description=f"The last day. The range holds at most {MAX_RANGE_DAYS} days")

    @model_validator(mode="after")
    def _range_is_sound(self) -> Self:
        if self.start > self.end:
            raise ValueError("start is after end. Swap them")
        if (self.end - self.start).days >= MAX_RANGE_DAYS:
            raise ValueError(f"the range is over {MAX_RANGE_DAYS} days. Ask for less")
        return self

    def draft(self, facts: Facts, limits: InsightSettings) -> Draft:
        nights = [night for night in facts.nights if self.start <= night.date <= self.end]
        readings = [_reading(night) for night in nights]
        distances = [(n.date, n.deviation_sd) for n in nights if n.deviation_sd is not None]
        if not distances:
            return Draft(facts.day, ["hrv"], readings=readings)
        sentence = "On average HRV was {} your 30-day baseline."
        insight = _hrv_insight(f"hrv_from_{distances[0][0]}_to", sentence, distances, limits)
        return Draft(facts.day, ["hrv"], [insight], _weeks(distances, limits), readings=readings)


class HrrRecent(Question):
    """How the fall in heart rate in the minute after a workout compares with the user's other
    workouts."""

    workout_id: str | None = Field(
        default=None,
        max_length=64,
        description="One of an answer's workout_ids. Default: the latest",
    )

    def draft(self, facts: Facts, limits: InsightSettings) -> Draft:
        by_id = {workout.id: workout for workout in reversed(facts.workouts)}
        if not by_id:
            return Draft(facts.day, ["workouts"])
        workout = facts.workouts[-1] if self.workout_id is None else by_id.get(self.workout_id)
        if workout is None:
            refusal = "No workout has that id. Leave workout_id out to list the recent ones."
            return Draft(facts.day, ["workouts"], refusal=refusal)
        return Draft(
            facts.day,
            ["workouts"],
            [_workout_insight(workout, limits)],
            workout_ids=list(by_id)[:_RECENT_WORKOUTS],
            readings=[
                Reading("workouts", workout.date, "hr_recovery_bpm", workout.hr_recovery_bpm)
            ],
        )


QUESTIONS: dict[str, type[Question]] = {
    "get_today_summary": TodaySummary,
    "get_recovery_score": RecoveryScore,
    "get_hrv_baseline": HrvBaseline,
    "query_hrv_window": HrvWindow,
    "get_hrr_recent": HrrRecent,
}
Distances = Sequence[tuple[date, float]]


def _reading(night: Night) -> Reading:
    return Reading("hrv", night.date, night.column, night.hrv_ms)


def _weeks(distances: Distances, limits: InsightSettings) -> list[Week]:
    by_monday = groupby(distances, key=lambda night: monday_of(night[0]))
    return [_span(list(nights), limits) for _, nights in by_monday]


def _span(distances: Distances, limits: InsightSettings) -> Week:
    # Adding zero turns -0.0 into 0.0.
    mean = round(statistics.fmean(distance for _, distance in distances), 1) + 0.0
    direction: Direction = "above" if mean > 0 else "below"
    if abs(mean) <= limits.usual_within_sd:
        direction = "usual"
    return Week(distances[0][0], distances[-1][0], len(distances), direction, mean)


def _hrv_insight(name: str, sentence: str, nights: Distances, limits: InsightSettings) -> Insight:
    span = _span(nights, limits)
    side = "above" if span.deviation_sd > 0 else "below"
    distance = f"{abs(span.deviation_sd)} SD {side}"
    plain = f"{sentence.format(distance)} {in_plain_words(span.deviation_sd)}"
    return Insight(
        id=f"{name}_{span.end}",
        date=span.end,
        kind="hrv",
        categories=["hrv"],
        what=plain if span.deviation_sd else sentence.format("at"),
        why=KINDS["hrv"].why,
        when=f"{span.start} to {span.end}" if span.nights > 1 else f"the morning of {span.end}",
        citation=KINDS["hrv"].citation,
        direction=span.direction,
        deviation_sd=span.deviation_sd,
    )


def _workout_insight(workout: Workout, limits: InsightSettings) -> Insight:
    what = "There are too few workouts so far to compare this one's fall in heart rate."
    direction: Direction | None = None
    if (rank := workout.rank) is not None:
        what = f"Your heart rate fell faster than after about {rank:.0%} of your workouts."
        share = limits.heart_rate_recovery_share
        direction = "below" if rank <= share else "above" if rank >= 1 - share else "usual"
    return Insight(
        id=workout.id,
        date=workout.date,
        kind=WORKOUT,
        categories=["workouts"],
        what=what,
        why=KINDS[WORKOUT].why,
        when=f"the workout of {workout.date}",
        citation=KINDS[WORKOUT].citation,
        direction=direction,
    )
