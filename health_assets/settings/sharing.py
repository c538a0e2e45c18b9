"""The user's sharing policy."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sources.settings import Section


class Switches(Section):
    """One switch a category. A category added later must default to off."""

    hrv: bool = Field(default=True, description="HRV against your baseline")
    resting_hr: bool = Field(default=True, description="Resting heart rate against your baseline")
    sleep: bool = Field(default=True, description="Sleep against your baseline")
    workouts: bool = Field(default=True, description="Training load and heart-rate recovery")
    recovery_score: bool = Field(
        default=True, description="One number for the night, from the categories that are on"
    )
    anomaly_alerts: bool = Field(
        default=True, description="Notable states of the categories that are on"
    )
    weight: bool = Field(default=False, description="Body weight; has readings only (share.raw)")
    body_composition: bool = Field(default=False, description="Nothing is stored for it")
    location: bool = Field(default=False, description="Nothing is stored for it")
    nutrition: bool = Field(
        default=False, description="Food and fluid; has readings only (share.raw)"
    )
    stress: bool = Field(default=False, description="Stress scores; has readings only (share.raw)")
    temperature: bool = Field(default=False, description="Skin temperature")
    breathing: bool = Field(default=False, description="Breathing rate in the night")
    spo2: bool = Field(default=False, description="Blood oxygen in the night")
    naps: bool = Field(default=False, description="Time asleep in naps")
    vo2max: bool = Field(default=False, description="VO2max; has readings only (share.raw)")
    status: bool = Field(
        default=False,
        description="Being unwell, injured or away, and periods; has readings only (share.raw)",
    )
    calendar: bool = Field(
        default=False,
        description="Days to your next race and sessions planned; has readings only (share.raw)",
    )
    daily_log: bool = Field(
        default=False, description="Patterns in the daily log's built-in metrics"
    )
    habits: bool = Field(
        default=False,
        description="Patterns in habits from other apps, by name: WHOOP's journal, Oura's tags, "
        "intervals.icu's wellness fields, Cronometer's alcohol and caffeine",
    )
    plan: bool = Field(
        default=False,
        description="Today's verdict alone. A blend of all categories: "
        "it moves with them even when they are off",
    )


CATEGORIES = {name: field.description or "" for name, field in Switches.model_fields.items()}


def known_category(name: str) -> str:
    if name not in CATEGORIES:
        raise ValueError(f"{name!r} is not a category; use one of {', '.join(CATEGORIES)}")
    return name


class ShareSettings(Section):
    inbox: str | None = Field(
        default=None,
        pattern=r"^[^\x00]*$",
        description="The folder for daily summaries and the event log",
    )
    raw: list[Annotated[str, AfterValidator(known_category)]] = Field(
        default_factory=list, description="Categories whose readings pass too, while they are on"
    )
    caveat: Literal["always", "first", "never"] = Field(
        default="always",
        description="Which unprompted mentions carry the caveat: always, first or never",
    )
    caveat_text: str = Field(
        default="This is wellness information, not medical advice.", min_length=1, max_length=500
    )
    categories: Switches = Field(default_factory=Switches)

    def shared(self) -> set[str]:
        return {name for name, on in self.categories if on}
