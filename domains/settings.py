"""Settings for the signals and the six domains."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from domains.nutrition.settings import NutritionBands, NutritionPolicy
from domains.recovery.settings import RecoveryBands, RecoveryPolicy
from domains.running.settings import RunningBands, RunningPolicy
from domains.signals.settings import SignalSettings
from domains.sleep.settings import SleepBands, SleepPolicy
from domains.strength.settings import StrengthBands, StrengthPolicy
from domains.stress.settings import StressBands, StressPolicy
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


class Classify(Section):
    recovery: RecoveryBands = Field(default_factory=RecoveryBands)
    running: RunningBands = Field(default_factory=RunningBands)
    sleep: SleepBands = Field(default_factory=SleepBands)
    stress: StressBands = Field(default_factory=StressBands)
    strength: StrengthBands = Field(default_factory=StrengthBands)
    nutrition: NutritionBands = Field(default_factory=NutritionBands)


class Policy(Section):
    recovery: RecoveryPolicy = Field(default_factory=RecoveryPolicy)
    running: RunningPolicy = Field(default_factory=RunningPolicy)
    sleep: SleepPolicy = Field(default_factory=SleepPolicy)
    stress: StressPolicy = Field(default_factory=StressPolicy)
    strength: StrengthPolicy = Field(default_factory=StrengthPolicy)
    nutrition: NutritionPolicy = Field(default_factory=NutritionPolicy)


class DomainSettings(SourceSettings):
    acwr_method: Literal["coupled", "uncoupled", "ewma"] = Field(
        default="coupled",
        description="The load ratio that the rules read: coupled, uncoupled or ewma",
    )
    week: Week = Field(
        default_factory=Week, description='Your usual sessions, as monday = "easy_z2"'
    )
    signals: SignalSettings = Field(default_factory=SignalSettings)
    classify: Classify = Field(default_factory=Classify)
    policy: Policy = Field(default_factory=Policy)
