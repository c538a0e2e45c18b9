"""The tables classify.running and policy.running."""

from pydantic import Field

from domains.thresholds import Count, Edges, Penalty, Percent, Positive, TrendEdges
from sources.settings import Section


class HardSessionEdges(Edges):
    light_max_count: Count = 1
    moderate_max_count: Count = 2


class FreshnessEdges(Edges):
    fresh_max_ratio: Positive = 0.8
    neutral_max_ratio: Positive = 1.3
    fatigued_max_ratio: Positive = 1.5


class ReadinessEdges(Edges):
    compromised_max_training_readiness_pct: Percent = 40
    favourable_min_training_readiness_pct: Percent = 70


class Penalties(Section):
    mileage_trend_high: Penalty = 0.05
    mileage_trend_very_high: Penalty = 0.15
    hard_session_load_moderate: Penalty = 0.05
    hard_session_load_heavy: Penalty = 0.15
    freshness_fresh: Penalty = -0.02
    freshness_fatigued: Penalty = 0.15
    freshness_overreaching: Penalty = 0.3
    recovery_adjacent_favourable: Penalty = -0.05
    recovery_adjacent_compromised: Penalty = 0.2


class RunningBands(Section):
    weekly_mileage_trend_band: TrendEdges = Field(default_factory=TrendEdges)
    hard_session_load_band: HardSessionEdges = Field(default_factory=HardSessionEdges)
    freshness_band: FreshnessEdges = Field(default_factory=FreshnessEdges)
    recovery_adjacent_band: ReadinessEdges = Field(default_factory=ReadinessEdges)
    readiness_score_penalty: Penalties = Field(default_factory=Penalties)


class RunningPolicy(Section):
    r_acwr_spike_min_ratio: Positive = Field(
        default=1.5, description="The load ratio that escalates"
    )
