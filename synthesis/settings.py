"""Settings for the cross-domain rules, the circuit breakers and the weekly score."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from domains.settings import DomainSettings, setting
from sources.settings import Section
from synthesis.advice_settings import AdviceSettings
from synthesis.breaker_settings import DEFAULT_BREAKERS, Breaker, check_hard_stop, over_defaults
from synthesis.coach_settings import Coach
from synthesis.insight_settings import InsightSettings
from synthesis.rubric import Rubric

DebtBand = Literal["none", "mild", "moderate", "elevated"]
StressBand = Literal["low", "moderate", "high", "very_high"]


class X1a(Section):
    sleep_debt_trigger_band: DebtBand = "moderate"


class X1b(Section):
    sleep_debt_trigger_band: DebtBand = "elevated"


class X2(Section):
    deficit_kcal_min: float = 500.0
    protein_ratio_max: float = Field(default=0.7, ge=0)


class X3a(Section):
    acwr_ratio_lower: float = Field(default=1.3, ge=0)
    acwr_ratio_upper: float = Field(default=1.5, ge=0)


class X3b(Section):
    acwr_ratio_min: float = Field(default=1.5, ge=0)


class X4(Section):
    heavy_lower_body_min_volume: float = Field(default=2000.0, ge=0)


class X5(Section):
    vigorous_intensity_min: float = Field(default=20, ge=0)
    long_run_min_duration_s: float = Field(default=4500, ge=0)


class X6a(Section):
    body_battery_max: float = Field(default=30, ge=0, le=100)


class X6b(Section):
    body_battery_max: float = Field(default=15, ge=0, le=100)


class X7(Section):
    stress_trigger_bands: list[StressBand] = ["high", "very_high"]  # noqa: RUF012
    moderate_min_score: float = Field(
        default=40, description="These three apply only with no stress band"
    )
    high_min_score: float = 60
    very_high_min_score: float = 80


class XRules(Section):
    x1a: X1a = Field(default_factory=X1a)
    x1b: X1b = Field(default_factory=X1b)
    x2: X2 = Field(default_factory=X2)
    x3a: X3a = Field(default_factory=X3a)
    x3b: X3b = Field(default_factory=X3b)
    x4: X4 = Field(default_factory=X4)
    x5: X5 = Field(default_factory=X5)
    x6a: X6a = Field(default_factory=X6a)
    x6b: X6b = Field(default_factory=X6b)
    x7: X7 = Field(default_factory=X7)


class Lift(Section):
    hrv_ratio_above: float = Field(
        default=0.85, gt=0, description="This morning's HRV over its baseline"
    )
    min_baseline_readings: int = Field(default=7, ge=1)


class Synthesis(Section):
    x_rules: XRules = Field(default_factory=XRules)
    lift: Lift = Field(default_factory=Lift, description="When HRV lifts a liftable breaker")


class SynthesisSettings(DomainSettings):
    proposals: Literal["default", "agent"] = Field(
        default="default",
        description='"agent": code proposes nothing, and a plan waits for `hai propose`',
    )
    synthesis: Synthesis = Field(default_factory=Synthesis)
    circuit_breakers: Annotated[
        dict[str, Breaker], BeforeValidator(over_defaults), AfterValidator(check_hard_stop)
    ] = Field(default_factory=dict, validate_default=True)
    advice: AdviceSettings = Field(default_factory=AdviceSettings)
    weekly: Rubric = Field(default_factory=Rubric)
    insights: InsightSettings = Field(default_factory=InsightSettings)
    coach: Coach = Field(default_factory=Coach)

    def enabled_breakers(self) -> dict[str, Breaker]:
        enabled = {name: each for name, each in self.circuit_breakers.items() if each.enabled}
        return {name: self._on_its_signal(name, breaker) for name, breaker in enabled.items()}

    def _on_its_signal(self, name: str, breaker: Breaker) -> Breaker:
        """The user's breaker on a metric of their log reads that, not our signal of its name."""
        is_ours = DEFAULT_BREAKERS.get(name, {}).get("metric") == breaker.metric
        if is_ours or breaker.metric not in self.daily_log.metrics:
            return breaker
        # Imported here, since most commands need the settings and not the signals.
        from domains.signals.declared import signal_name

        return breaker.model_copy(update={"metric": signal_name(breaker.metric)})

    def at(self, key: str) -> Any:
        """The value under a dotted key."""
        return setting(self, key)
