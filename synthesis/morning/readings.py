"""The signals that a plan is told with, typed. The rules read all the others by their own names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Self


@dataclass(frozen=True)
class Readings:
    """Each field is the signal of its name. One that is unknown keeps its default."""

    sleep_hours: float | None = None
    usual_sleep_hours: float | None = None
    sleep_from_agent: bool = False
    yesterday_nap_hours: float | None = None
    nights_to_learn: int | None = None
    hrv_ms: float | None = None
    hrv_sd_out: float | None = None
    vitals_out: int | None = None
    questioned_vital: str | None = None
    vitals_at_new_normal: Sequence[str] = ()
    cycle_explains: bool = False
    training_readiness_pct: float | None = None
    soreness_self_report: str | None = None
    usually_has_readings: bool = False
    last_reading_date: str | None = None
    field_sources: Mapping[str, str] = field(default_factory=dict)
    yesterday_field_sources: Mapping[str, str] = field(default_factory=dict)
    acwr_ratio: float | None = None
    training_load_baseline: float | None = None
    run_days_28d: int | None = None
    endurance_days_28d: int | None = None
    planned_session_type: str | None = None
    plan_source: str | None = None
    session_sport: str | None = None
    second_session_sport: str | None = None
    race_day: bool = False
    causes_set_aside: Sequence[str] = ()
    status_unwell: bool = False
    status_injured: bool = False
    status_travelling: bool = False
    status_stated_days_ago: int | None = None
    injured_sports: Sequence[str] = ()
    easy_days_back: int | None = None
    protein_ratio: float | None = None
    nutrition_part_logged: bool = False
    weight_trend_kg: float | None = None
    weight_loss_pct_per_week: float | None = None
    expenditure_kcal: float | None = None
    expenditure_margin_kcal: float | None = None

    @classmethod
    def of(cls, signals: Mapping[str, object]) -> Self:
        known = {each.name: signals.get(each.name) for each in fields(cls)}
        return cls(**{name: value for name, value in known.items() if value is not None})  # type: ignore[arg-type]

    @property
    def barred_sports(self) -> Sequence[str]:
        """Those that an injury rules out, unless the person has set that aside."""
        return () if "injury" in self.causes_set_aside else self.injured_sports
