"""Settings for the signals and the domains."""

from collections.abc import Iterator, Mapping
from functools import reduce
from importlib import import_module
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    ModelWrapValidatorHandler,
    PrivateAttr,
    create_model,
    model_validator,
)

from domains.lifting.settings import LiftingSettings
from domains.signal_settings import SignalSettings
from domains.vocabulary import DOMAIN_NAMES
from domains.zone_settings import ZoneSettings
from sources.fields import FIELDS
from sources.settings import Section, SourceSettings


def _session_type(text: str) -> str:
    if problem := FIELDS["planned_session_type"].problem(text):
        raise ValueError(f"{problem}, as easy_z2. `hai planned-session-types` lists them")
    return text


SessionType = Annotated[str, AfterValidator(_session_type)]


class Week(Section):
    monday: SessionType | None = None
    tuesday: SessionType | None = None
    wednesday: SessionType | None = None
    thursday: SessionType | None = None
    friday: SessionType | None = None
    saturday: SessionType | None = None
    sunday: SessionType | None = None


def _by_domain(name: str, suffix: str) -> Any:
    """A table with each domain's model of that suffix, such as `SleepBands`."""
    fields: dict[str, Any] = {}
    for domain in DOMAIN_NAMES:
        model = getattr(import_module(f"domains.{domain}.settings"), domain.title() + suffix)
        fields[domain] = (model, Field(default_factory=model))
    return create_model(name, __base__=Section, __module__=__name__, **fields)


Classify: Any = _by_domain("Classify", "Bands")
Policy: Any = _by_domain("Policy", "Policy")


class Calibration(Section):
    personal: bool = Field(
        default=True,
        description="Whether the lines follow your own history. False gives the fixed rules",
    )


class DomainSettings(SourceSettings):
    calibration: Calibration = Field(default_factory=Calibration)
    acwr_method: Literal["coupled", "uncoupled", "ewma"] = Field(
        default="coupled",
        description="The load ratio that the rules read: coupled, uncoupled or ewma",
    )
    week: Week = Field(
        default_factory=Week, description='Your usual sessions, as monday = "easy_z2"'
    )
    zones: ZoneSettings = Field(default_factory=ZoneSettings)
    signals: SignalSettings = Field(default_factory=SignalSettings)
    lifting: LiftingSettings = Field(default_factory=LiftingSettings)
    classify: Classify = Field(default_factory=Classify)
    policy: Policy = Field(default_factory=Policy)
    _written: frozenset[str] = PrivateAttr(frozenset())

    @model_validator(mode="wrap")
    @classmethod
    def _note_written(cls, given: object, validated: ModelWrapValidatorHandler[Self]) -> Self:
        settings = validated(given)
        if isinstance(given, dict):
            settings._written = frozenset(_keys(given))
        return settings

    @property
    def written(self) -> frozenset[str]:
        """The dotted keys that the user gave a value. The others hold a default."""
        return self._written


def _keys(table: Mapping[str, object], prefix: str = "") -> Iterator[str]:
    for name, value in table.items():
        yield from _keys(value, f"{prefix}{name}.") if isinstance(value, dict) else [prefix + name]


def setting(settings: DomainSettings, key: str) -> Any:
    """The value under a dotted key. None under a breaker that is not there."""
    return reduce(_child, key.split("."), settings)


def _child(table: Any, name: str) -> Any:
    return table.get(name) if isinstance(table, dict) else table and getattr(table, name)
