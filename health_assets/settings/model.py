"""Every package's settings, joined. Each layer's model extends the one below it."""

import hashlib
from typing import Literal, Self

from pydantic import Field, model_validator

from health_assets.settings.sharing import ShareSettings
from health_assets.settings.ui import Ui
from sources.settings import Section
from synthesis.breaker_settings import DEFAULT_BREAKERS
from synthesis.settings import SynthesisSettings


class Schedule(Section):
    hour: int = Field(default=7, ge=0, le=23, description="When a schedule plans the day")
    minute: int = Field(default=0, ge=0, le=59)
    wait_hours: float = Field(
        default=5, ge=0, le=24, description="How long it then tries again for the night's data"
    )
    retry_minutes: float = Field(default=30, ge=1, le=1440, description="Between those tries")


class Calendar(Section):
    push: Literal[False, True, "daily"] = Field(
        default=False,
        description='Lets `hai calendar push` write to intervals.icu; "daily" schedules it too',
    )


class Notify(Section):
    reasons: bool = Field(
        default=False, description="Adds the reason and alarms, with their readings, to the message"
    )


class Settings(SynthesisSettings):
    share: ShareSettings = Field(default_factory=ShareSettings)
    calendar: Calendar = Field(default_factory=Calendar)
    schedule: Schedule = Field(default_factory=Schedule)
    notify: Notify = Field(default_factory=Notify)
    ui: Ui = Field(default_factory=Ui)

    @model_validator(mode="after")
    def _own_names_are_sound(self) -> Self:
        ours = {(name, entry["metric"]) for name, entry in DEFAULT_BREAKERS.items()}
        given = {(name, breaker.metric) for name, breaker in self.circuit_breakers.items()}
        if given - ours or self.daily_log.metrics:
            # Imported here, since it needs Polars and most files name nothing of their own.
            from synthesis.names import check_names

            check_names(self)
        return self

    def digest(self) -> str:
        """Of all that can bear on a plan."""
        apart = {"calendar", "notify", "schedule", "ui"}
        written = sorted(key for key in self.written if key.partition(".")[0] not in apart)
        text = self.model_dump_json(exclude=apart) + " ".join(written)
        return hashlib.sha256(text.encode()).hexdigest()[:16]
