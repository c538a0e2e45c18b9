"""The tables classify.sleep and policy.sleep."""

from pydantic import Field

from domains.thresholds import Days, Edges, Hours, Penalty, Percent, Positive, SleepDebtEdges
from sources.settings import Section


class QualityEdges(Edges):
    fair_min_score: Percent = 60
    good_min_score: Percent = 80
    excellent_min_score: Percent = 90


class EfficiencyEdges(Edges):
    fair_min_pct: Percent = 75
    good_min_pct: Percent = 85
    excellent_min_pct: Percent = 90


class TimingEdges(Edges):
    consistent_max_stddev_min: Positive = 30
    variable_max_stddev_min: Positive = 60


class Penalties(Section):
    debt_mild: Penalty = 0.05
    debt_moderate: Penalty = 0.15
    debt_elevated: Penalty = 0.25
    quality_excellent: Penalty = -0.02
    quality_good: Penalty = 0.0
    quality_fair: Penalty = 0.1
    quality_poor: Penalty = 0.2
    efficiency_excellent: Penalty = -0.02
    efficiency_fair: Penalty = 0.05
    efficiency_poor: Penalty = 0.15
    consistency_variable: Penalty = 0.02
    consistency_highly_variable: Penalty = 0.08


class SleepBands(Section):
    sleep_debt_band: SleepDebtEdges = Field(default_factory=SleepDebtEdges)
    sleep_quality_band: QualityEdges = Field(default_factory=QualityEdges)
    sleep_efficiency_band: EfficiencyEdges = Field(default_factory=EfficiencyEdges)
    sleep_timing_consistency_band: TimingEdges = Field(default_factory=TimingEdges)
    sleep_score_penalty: Penalties = Field(default_factory=Penalties)


class SleepPolicy(Section):
    r_chronic_deprivation_hours: Hours = Field(
        default=6.0, description="A night under this is short"
    )
    r_chronic_deprivation_nights: Days = Field(
        default=4, description="Short nights in the last seven that escalate"
    )
