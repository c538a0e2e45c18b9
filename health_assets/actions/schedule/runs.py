"""What each `hai schedule run` did. The next one reads it, so that nothing is done twice."""

from datetime import date, datetime
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.store import activity

_LOG = "schedule"


class Run(BaseModel):
    """`inputs`, `sent` and `pushed` are digests of what was last planned from, sent and pushed.

    `outages` gives each source whose failure has been said, with the time that it last worked.
    """

    at: AwareDatetime
    day: date
    outcome: Literal["planned", "nothing_new", "failed"] = "failed"
    waiting: bool = False
    messaged: bool = False
    failures: list[str] = Field(default_factory=list)
    inputs: str | None = None
    sent: str | None = None
    pushed: str | None = None
    outages: dict[str, str] = Field(default_factory=dict)


def last(home: Home) -> Run | None:
    try:
        return next((Run(**noted) for noted in activity.recent(home, _LOG, 1)), None)
    except ValidationError:
        return None


def begin(home: Home, today: date) -> Run:
    """A new run, which knows what the earlier ones have done."""
    run = Run(at=clock.now().replace(microsecond=0), day=today)
    if earlier := last(home):
        run.outages = earlier.outages
        if earlier.day == today:
            run.inputs, run.sent, run.pushed = earlier.inputs, earlier.sent, earlier.pushed
    return run


def record(home: Home, run: Run) -> None:
    activity.record(home, _LOG, **run.model_dump(mode="json"))


def outages(home: Home, sources: list[str]) -> dict[str, str]:
    """Each source that has failed on two days or more, with the time that it last worked."""
    syncs, found = activity.recent(home, "syncs"), {}
    for source in sources:
        days, worked = set(), ""
        for sync in (each for each in syncs if each.get("source") == source):
            if sync.get("ok"):
                worked = str(sync["at"])
                break
            days.add(clock.local(home, datetime.fromisoformat(str(sync["at"]))).date())
        if len(days) >= 2:
            found[source] = worked
    return found
