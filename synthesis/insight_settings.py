"""When a day's state is notable."""

from pydantic import Field

from sources.settings import Section


class InsightSettings(Section):
    usual_within_sd: float = Field(
        default=0.5, ge=0, description="This close to the baseline counts as usual"
    )
    hrv_drop_sd: float = Field(
        default=1.5, gt=0, description="HRV this far below baseline is notable"
    )
    recovery_low_score: float = Field(
        default=50, ge=0, le=100, description="A recovery score under this is notable"
    )
    resting_hr_trend_sd: float = Field(
        default=1.0, gt=0, description="Three days in one direction are notable from this total"
    )
    heart_rate_recovery_share: float = Field(
        default=0.1, gt=0, lt=0.5, description="This share of workouts at either end is notable"
    )
    short_sleep_nights: int = Field(default=3, ge=1, description="This many short nights running")
