"""The one function between the user's data and a companion."""

import datetime as dt
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from health_assets.base.home import Home
from health_assets.settings.load import load_settings
from health_assets.settings.model import Settings
from health_assets.settings.sharing import ShareSettings
from sources.errors import InputError
from synthesis.insight_kinds import Direction, Insight

NOT_SHARED: Literal["not shared"] = "not shared"
NO_DATA: Literal["no data yet"] = "no data yet"


class Refusal(InputError):
    """An error that is fit for a companion: it names no data, setting or path."""


@dataclass(frozen=True)
class Week:
    """HRV over the nights of one calendar week, against the baseline."""

    start: dt.date
    end: dt.date
    nights: int
    direction: Direction
    deviation_sd: float


@dataclass(frozen=True)
class Reading:
    category: str
    date: dt.date
    name: str
    value: float


@dataclass(frozen=True)
class Draft:
    """All that could be said on a question `about` some categories, whatever the policy.

    A `refusal` that depends on the data is raised only if that data is shared.
    """

    day: dt.date
    about: Sequence[str]
    insights: Sequence[Insight] = ()
    weeks: Sequence[Week] = ()
    workout_ids: Sequence[str] = ()
    readings: Sequence[Reading] = ()
    verdict: str | None = None
    proactive: bool = False
    refusal: str | None = None


class Answer(BaseModel):
    """What a companion gets. Every field is always present."""

    status: Literal["ok", "not shared", "no data yet"]
    date: dt.date = Field(description="The user's day that this answers for")
    data_date: dt.date | None = Field(description="The day of the newest data in this answer")
    age_days: int | None = Field(description="Days from data_date to date")
    categories: dict[str, Literal["shared", "not shared"]]
    insights: list[Insight] = Field(description="Each has its own date and citation")
    weeks: list[Week]
    workout_ids: list[str] = Field(description="Recent workouts, newest first")
    readings: list[Reading] = Field(description="Empty unless the user shares readings")
    verdict: str | None = Field(description="rest, easy, go or no_call, if the plan is shared")
    caveat: str | None = Field(description="Set on a proactive answer")


def gate(policy: ShareSettings, draft: Draft, *, first: bool = True) -> Answer:
    """What the policy lets through. `first` says that no proactive mention came before.

    Status, dates and age are worked out from what has passed, so they betray nothing else.
    """
    shared = policy.shared()
    if draft.refusal and shared.issuperset(draft.about):
        raise Refusal(draft.refusal)
    insights = [insight for insight in draft.insights if shared >= _needs(insight)]
    weeks = list(draft.weeks) if "hrv" in shared else []
    readings = [item for item in draft.readings if item.category in shared.intersection(policy.raw)]
    verdict = draft.verdict if "plan" in shared else None
    dates = [item.date for item in insights] + [item.date for item in readings]
    dates += [week.end for week in weeks] + [draft.day] * bool(verdict)
    newest = max(dates, default=None)
    warned = draft.proactive and (policy.caveat == "always" or (policy.caveat == "first" and first))
    return Answer(
        status="ok" if dates else NO_DATA if shared.intersection(draft.about) else NOT_SHARED,
        date=draft.day,
        data_date=newest,
        age_days=(draft.day - newest).days if newest else None,
        categories={name: "shared" if name in shared else NOT_SHARED for name in draft.about},
        insights=insights,
        weeks=weeks,
        workout_ids=list(draft.workout_ids) if "workouts" in shared else [],
        readings=readings,
        verdict=verdict,
        caveat=policy.caveat_text if warned else None,
    )


def settings_in_force(home: Home) -> Settings:
    """Read afresh. A file that cannot be read must not fall back to the defaults."""
    try:
        if os.path.lexists(home.settings_path):
            home.settings_path.stat()
        return load_settings(home)
    except (InputError, OSError):
        raise Refusal(
            "Nothing is shared, because the settings cannot be read. "
            "The user can see why with `hai config show`."
        ) from None


def _needs(insight: Insight) -> set[str]:
    # An insight that names no category can be allowed by none.
    named = insight.categories or ["unnamed"]
    if named == ["recovery_score"]:  # An inbox may hold old scores, which named no part.
        named = [*named, "sleep", "hrv", "resting_hr", "workouts"]
    return {*named, *["anomaly_alerts"] * insight.notable}
