"""The local record of what was served to a companion."""

from typing import TypedDict, cast

from health_assets.base.home import Home
from health_assets.sharing.gate import Answer
from health_assets.store import activity

_LOG = "served"


class Served(TypedDict):
    """A line of the record."""

    at: str
    via: str
    request: str
    status: str
    insights: list[str]
    weeks: int
    readings: list[str]
    verdict: bool


def record(home: Home, via: str, request: str, answer: Answer | None) -> None:
    """`answer` is None for an error. Of readings, only the names are kept."""
    activity.record(
        home,
        _LOG,
        via=via,
        request=request,
        status=answer.status if answer else "error",
        insights=[insight.id for insight in answer.insights] if answer else [],
        weeks=len(answer.weeks) if answer else 0,
        readings=sorted({reading.name for reading in answer.readings}) if answer else [],
        verdict=bool(answer and answer.verdict),
    )


def recent(home: Home, limit: int | None = None) -> list[Served]:
    """Newest first."""
    return cast(list[Served], activity.recent(home, _LOG, limit))


def contents(entry: Served) -> str:
    """What a record says was served, for people."""
    parts = [*entry["insights"], *(f"{name} (reading)" for name in entry["readings"])]
    parts += [f"{entry['weeks']} weeks of HRV"] * bool(entry["weeks"])
    return ", ".join(parts + ["the verdict"] * entry["verdict"]) or entry["status"]
