"""Settings for reading and merging sources, and the base class of every table of settings."""

import ipaddress
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model, model_validator

from sources import fields
from sources.accounts import ACCOUNTS
from sources.feeds import SOURCE_LABELS
from sources.units import Units


class Section(BaseModel):
    """A table of thresholds.toml. Strict, so that `true` is no number and a typo is no default."""

    model_config = ConfigDict(
        strict=True,
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
    )


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone; use a name such as Europe/Oslo") from None
    return name


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _safe_base_url(url: str) -> str:
    parts = urlsplit(url)
    host = parts.hostname or ""
    if not host or parts.scheme not in ("http", "https"):
        raise ValueError("give a scheme and a host, as https://example.com")
    if parts.scheme == "http" and not is_loopback(host):
        raise ValueError("plain HTTP would expose your key; use https, or a loopback address")
    return f"{parts.scheme}://{parts.netloc}"


def _known_source(name: str) -> str:
    if name not in SOURCE_LABELS:
        raise ValueError(f"{name!r} is not a source; use {', '.join(SOURCE_LABELS)}")
    return name


SourceOrder = list[Annotated[str, AfterValidator(_known_source)]]


class Profile(Section):
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = Field(
        default=None, description="Where a day begins and ends. Unset: this machine's zone"
    )
    max_hr: float = Field(
        default=190, ge=100, le=240, description="For zones and load. Unset: from your workouts"
    )
    sex: Literal["male", "female"] | None = Field(
        default=None, description="Picks TRIMP's constants. Unset: the men's"
    )
    units: Units = Field(
        default="metric",
        description="What you read and type: kg and km, or lb and miles. Exports stay metric",
    )

    @property
    def own_max_hr(self) -> float | None:
        """The maximum that the person wrote. The default only stands in until theirs is learnt."""
        return self.max_hr if "max_hr" in self.model_fields_set else None


class Service(Section):
    max_attempts: int = Field(default=3, ge=1, le=10)
    base_delay_seconds: float = Field(default=1.0, ge=0)
    max_delay_seconds: float = Field(default=4.0, ge=0)
    retry_on_rate_limit: bool = True


class HttpService(Service):
    base_url: Annotated[str, AfterValidator(_safe_base_url)] | None = Field(
        default=None, description="Replaces the vendor's scheme and host"
    )
    timeout_seconds: float = Field(default=20.0, gt=0)


class _Reach(Section):
    history_days: int = Field(default=120, ge=1, description="How far back a first pull reaches")
    refetch_days: int = Field(
        default=4, ge=1, description="Fetched again each time: watches sync late"
    )
    drop_folder: str | None = Field(default=None, description="Export files put here are imported")
    drop_folder_units: Literal["metric", "imperial"] | None = Field(
        default=None, description="For files in the drop folder that name no unit"
    )


_SERVICES: dict[str, Any] = {
    each.option: (kind, Field(default_factory=kind))
    for each in sorted(ACCOUNTS.values(), key=lambda each: not each.has_base_url)
    for kind in [HttpService if each.has_base_url else Service]
}


class Pull(create_model("Services", __base__=Section, **_SERVICES), _Reach):  # type: ignore[misc]
    pass


class Merge(Section):
    order: SourceOrder = Field(
        default_factory=lambda: list(SOURCE_LABELS),
        description="The first source with a value gives it. Sources left out come last",
    )
    fields: dict[str, SourceOrder] = Field(
        default_factory=dict, description='An order for one field, as sleep_hours = ["oura"]'
    )

    @model_validator(mode="after")
    def _fields_exist(self) -> Self:
        for name in self.fields.keys() - fields.FIELDS.keys():
            raise ValueError(f"fields.{name} is not an evidence column")
        return self


class LogMetric(Section):
    min: float = 0
    max: float = 1e9
    description: str = "A metric of the daily log"


class DailyLog(Section):
    metrics: dict[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")], LogMetric] = Field(
        default_factory=dict, description="Your own numbers, as alcohol_units = { max = 30 }"
    )


class SourceSettings(Section):
    profile: Profile = Field(default_factory=Profile)
    pull: Pull = Field(default_factory=Pull)
    merge: Merge = Field(default_factory=Merge)
    daily_log: DailyLog = Field(default_factory=DailyLog)

    def log_fields(self) -> dict[str, fields.Field]:
        """The daily log's metrics, ours and the user's."""
        return fields.DAILY_LOG | {
            name: fields.Field(name, metric.description, metric.min, metric.max)
            for name, metric in self.daily_log.metrics.items()
        }

    def evidence_fields(self) -> dict[str, fields.Field]:
        return fields.FIELDS | self.log_fields()
