"""The tables classify.recovery and policy.recovery."""

from pydantic import Field

from domains.thresholds import Days, Edges, Penalty, Positive, SleepDebtEdges
from sources.settings import Section


class RestingHrEdges(Edges):
    at_lower_ratio: Positive = 0.95
    above_ratio: Positive = 1.05
    well_above_ratio: Positive = 1.15


class HrvEdges(Edges):
    below_max_ratio: Positive = 0.95
    above_min_ratio: Positive = 1.02
    well_above_min_ratio: Positive = 1.1


class AbsoluteLoadEdges(Edges):
    moderate_load: Positive = 200
    high_load: Positive = 500


class LoadEdges(Edges):
    moderate_ratio: Positive = 0.7
    high_ratio: Positive = 1.1
    spike_ratio: Positive = 1.4
    absolute_fallback: AbsoluteLoadEdges = Field(
        default_factory=AbsoluteLoadEdges, description="A week's load, until there is a baseline"
    )


class Penalties(Section):
    sleep_debt_mild: Penalty = 0.05
    sleep_debt_moderate: Penalty = 0.15
    sleep_debt_elevated: Penalty = 0.25
    soreness_moderate: Penalty = 0.1
    soreness_high: Penalty = 0.2
    resting_hr_above: Penalty = 0.1
    resting_hr_well_above: Penalty = 0.2
    resting_hr_below: Penalty = -0.02
    hrv_below: Penalty = 0.15
    hrv_above_or_well_above: Penalty = -0.05
    load_high: Penalty = 0.05
    load_spike: Penalty = 0.15


class RecoveryBands(Section):
    sleep_debt_band: SleepDebtEdges = Field(default_factory=SleepDebtEdges)
    resting_hr_band: RestingHrEdges = Field(default_factory=RestingHrEdges)
    hrv_band: HrvEdges = Field(default_factory=HrvEdges)
    training_load_band: LoadEdges = Field(default_factory=LoadEdges)
    readiness_score_penalty: Penalties = Field(default_factory=Penalties)


class RecoveryPolicy(Section):
    r6_resting_hr_spike_days_threshold: Days = Field(
        default=3, description="Days in a row with resting HR well above its baseline that escalate"
    )
