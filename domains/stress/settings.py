"""The tables classify.stress and policy.stress."""

from pydantic import Field

from domains.thresholds import Days, Edges, Penalty, Percent, Positive
from sources.settings import Section


class AllDayEdges(Edges):
    moderate_min_score: Percent = 40
    high_min_score: Percent = 60
    very_high_min_score: Percent = 80


class ManualEdges(Edges):
    moderate_min_score: Positive = 3
    high_min_score: Positive = 4
    very_high_min_score: Positive = 5


class BatteryEdges(Edges):
    depleted_max_bb: Percent = 20
    declining_max_delta: float = -10
    steady_max_delta: float = 10

    def ascending(self) -> list[tuple[str, float]]:
        return [(key, value) for key, value in self if key.endswith("_delta")]


class Penalties(Section):
    garmin_moderate: Penalty = 0.1
    garmin_high: Penalty = 0.2
    garmin_very_high: Penalty = 0.3
    manual_moderate: Penalty = 0.05
    manual_high: Penalty = 0.15
    manual_very_high: Penalty = 0.25
    body_battery_declining: Penalty = 0.1
    body_battery_depleted: Penalty = 0.2
    body_battery_improving: Penalty = -0.05


class StressBands(Section):
    garmin_stress_band: AllDayEdges = Field(default_factory=AllDayEdges)
    manual_stress_band: ManualEdges = Field(default_factory=ManualEdges)
    body_battery_trend_band: BatteryEdges = Field(default_factory=BatteryEdges)
    stress_score_penalty: Penalties = Field(default_factory=Penalties)


class StressPolicy(Section):
    r_sustained_stress_days: Days = Field(
        default=5, description="High-stress days in a row that escalate"
    )
    r_sustained_stress_min_score: Percent = Field(
        default=60, description="All-day stress from which a day counts as high"
    )
