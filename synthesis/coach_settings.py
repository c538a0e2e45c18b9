"""The table `coach`. A change reaches the weeks that have not begun."""

from pydantic import Field

from sources.settings import Section


class Coach(Section):
    weeks: int = Field(default=8, ge=2, le=52, description="The length with no race")
    shortest_min: int = Field(
        default=20, ge=10, le=45, description="Any week may hold three sessions of this length"
    )
    regular_sessions: int = Field(
        default=6, ge=1, le=28, description="With fewer in four weeks, it starts from those three"
    )
    weekly_growth: float = Field(
        default=0.1, ge=0, le=0.3, description="Over the biggest of the four weeks before"
    )
    lighter_share: float = Field(
        default=0.8, ge=0.5, le=0.95, description="A lighter week, of the week before it"
    )
    missed_week_cut: float = Field(
        default=0.25, ge=0, le=0.5, description="What a wholly missed week takes off the next"
    )
    run_growth: float = Field(
        default=0.1, ge=0, le=1, description="One run over the longest of the 30 days before"
    )
    free_run_km: float = Field(default=5, ge=1, le=50, description="A run may always be this long")
    longest_run_km: float = Field(default=32, ge=5, le=80)
    long_share_of_two: float = Field(
        default=0.6, ge=0.55, le=0.8, description="The long session's most, of a week of two"
    )
    long_share_of_three: float = Field(default=0.5, ge=0.4, le=0.7)
    long_share_of_more: float = Field(default=0.4, ge=0.3, le=0.6)
    race_share: float = Field(
        default=0.6, ge=0.2, le=1, description="Of the race, that the long session must reach"
    )
    easy_share: float = Field(default=0.75, ge=0.5, le=1, description="The least, of a week's time")
    hard_sessions: int = Field(default=2, ge=0, le=2, description="The most in a week")
    taper_share: float = Field(
        default=0.59, ge=0.3, le=0.8, description="The last seven days' most, of the biggest week"
    )
    race_week_longest_min: int = Field(default=60, ge=20, le=180)
    far_goal_share: float = Field(
        default=0.06, ge=0, le=0.5, description="A goal this much faster than the range is too far"
    )

    def long_share(self, sessions: int) -> float:
        shares = {1: 1.0, 2: self.long_share_of_two, 3: self.long_share_of_three}
        return shares.get(sessions, self.long_share_of_more)
