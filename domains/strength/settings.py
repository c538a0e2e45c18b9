"""The tables classify.strength and policy.strength."""

from pydantic import Field

from domains.thresholds import Count, Days, Edges, Penalty, Positive, TrendEdges
from sources.settings import Section


class FreshnessEdges(Edges):
    recent_max_days_since_heavy: Count = Field(
        default=2, description="Days past this that are not yet fresh count as recent too"
    )
    fresh_min_days_since_heavy: Days = 3


class CoverageEdges(Edges):
    insufficient_max_sessions_28d: Count = 2
    sparse_max_sessions_28d: Count = 4
    partial_max_sessions_28d: Count = 8


class Penalties(Section):
    recent_volume_very_high: Penalty = 0.2
    recent_volume_very_low: Penalty = 0.1
    coverage_sparse: Penalty = 0.15
    coverage_partial: Penalty = 0.05
    unmatched_exercise_present: Penalty = 0.05


class StrengthBands(Section):
    recent_volume_band: TrendEdges = Field(default_factory=TrendEdges)
    freshness_band: FreshnessEdges = Field(default_factory=FreshnessEdges)
    coverage_band: CoverageEdges = Field(default_factory=CoverageEdges)
    strength_score_penalty: Penalties = Field(default_factory=Penalties)


class StrengthPolicy(Section):
    r_volume_spike_min_ratio: Positive = Field(
        default=1.5, description="The volume ratio that escalates"
    )
    r_volume_spike_min_sessions_last_28d: Count = Field(
        default=8, description="With fewer sessions, the ratio is too noisy to escalate"
    )
