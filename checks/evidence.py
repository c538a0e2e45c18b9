"""The document that `hai pull` prints and `hai clean` reads. Ranges are checked value by value."""

import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field

from checks.contract import Contract, Name, parse

_IsoDate = Annotated[str, AfterValidator(lambda text: str(datetime.date.fromisoformat(text)))]


class _Open(Contract):
    model_config = ConfigDict(extra="allow")


class Point(_Open):
    date: _IsoDate

    @property
    def day(self) -> datetime.date:
        return datetime.date.fromisoformat(self.date)

    def get(self, key: str) -> Any:
        return (self.model_extra or {}).get(key)


class Pulled(_Open):
    sleep: dict[str, Any] | None = None
    resting_hr: list[Point] = Field(default_factory=list)
    hrv: list[Point] = Field(default_factory=list)
    training_load: list[Point] = Field(default_factory=list)
    raw_daily_row: dict[str, Any] | None = None


class CheckIn(_Open):
    soreness: Name
    energy: Name
    planned_session_type: Name
    active_goal: str | None = None


class PullDocument(_Open):
    """Only our own `hai pull` gives `syncs`."""

    as_of_date: _IsoDate
    user_id: Name | None = None
    pull: Pulled
    manual_readiness: CheckIn | None = None
    syncs: list[Any] | None = None


def check_pull_document(data: object) -> PullDocument:
    return parse(PullDocument, data)
