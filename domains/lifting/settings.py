"""The table `lifting`."""

from pydantic import Field

from domains.thresholds import Days
from sources.settings import Section


class LiftingSettings(Section):
    step_back_share: float = Field(
        default=0.1, gt=0, le=0.5, description="Taken off a lift after a stall or a break"
    )
    easy_share: float = Field(
        default=0.3, gt=0, le=0.9, description="Taken off each lift on an easy day"
    )
    break_days: Days = Field(default=21, description="Days without a lift that count as a break")
