"""The numbers behind the advice. All are product defaults, unless a source is named."""

from pydantic import Field

from sources.settings import Section


class NearMiss(Section):
    within_min: float = Field(
        default=15,
        ge=0,
        le=60,
        description="So far under the easy line keeps the session",
    )
    in_range_sd: float = Field(
        default=1, gt=0, description="HRV and resting heart rate must be under this far out"
    )
    work_share: float = Field(default=2 / 3, gt=0, le=1, description="What is left of the work")


class Suggested(Section):
    weeks: int = Field(default=8, ge=2, le=26, description="The weeks that habits are read from")
    min_workouts: int = Field(
        default=4, ge=1, description="With fewer in those weeks, the advice is a walk"
    )
    walk_minutes: int = Field(default=30, ge=5, le=180)
    more_steps: float = Field(default=1.1, ge=1, le=2, description="The goal, over your usual")
    break_days: int = Field(
        default=14,
        ge=2,
        description="After a break this long, a session is shorter",
    )


class Tonight(Section):
    enough_hours: float = Field(
        default=7, gt=0, le=12, description="What most adults need (Watson et al. 2015)"
    )
    assumed_usual_hours: float = Field(default=7.5, gt=0, le=12, description="Until yours is known")
    short_by_hours: float = Field(default=0.6, gt=0, description="Under your usual: to bed early")
    very_short_by_hours: float = Field(default=1.25, gt=0, description="Go to bed earlier still")
    catch_up_by_hours: float = Field(default=2, gt=0, description="Nap as well")
    earlier_min: list[int] = Field(
        default=[30, 45, 60], min_length=3, max_length=3, description="For those three nights"
    )
    nap_min: int = Field(default=20, ge=1, le=120)
    goal_step_min: int = Field(default=15, ge=5, le=60, description="A short sleeper's weekly step")
    regular_sd_min: float = Field(
        default=120, gt=0, description="Nights that start further apart have no usual bedtime"
    )


class AdviceSettings(Section):
    session_minutes: int = Field(
        default=45, ge=10, le=240, description="A session's length, if yours are not known"
    )
    long_share: float = Field(
        default=0.5, gt=0, le=1, description="What an easy day leaves of a long session"
    )
    near_miss: NearMiss = Field(default_factory=NearMiss)
    suggested: Suggested = Field(default_factory=Suggested)
    tonight: Tonight = Field(default_factory=Tonight)
