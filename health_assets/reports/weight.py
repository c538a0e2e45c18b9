"""The trend of body weight, the energy that the person spends, and the targets on offer."""

from dataclasses import dataclass, field
from datetime import date

from domains.nutrition.offers import Offer, is_doubtful, offers
from domains.signals.declared import SIGNALS
from domains.signals.energy import (
    MIN_FOOD_DAYS,
    MIN_WEIGHINGS,
    RATE_MIN_SPAN_DAYS,
    RATE_MIN_WEIGHINGS,
    WINDOW_DAYS,
)
from domains.signals.model import Morning
from domains.signals.normal import figure, known_figure
from domains.signals.weight import WEIGHT, share_lost
from domains.wording import counted, number
from health_assets.settings.model import Settings
from health_assets.store.database import Store
from sources.errors import InputError
from sources.units import mass


@dataclass(frozen=True)
class Weight:
    """As of a morning. `expenditure_interval_kcal` holds the truth 95 times in 100."""

    summary: list[str]
    weighings: int = 0
    full_food_days: int = 0
    weight_trend_kg: float | None = None
    weight_change_kg_per_week: float | None = None
    expenditure_kcal: float | None = None
    expenditure_interval_kcal: tuple[float, float] | None = None
    doubtful: bool = False
    offers: list[Offer] = field(default_factory=list)


def weight_on(store: Store, settings: Settings, day: date) -> Weight:
    """The store's tables must be fresh."""
    names = ", ".join((*WEIGHT, "week_over_target_kcal"))
    rows = store.rows(f"SELECT {names} FROM snapshot WHERE date = ?", day)
    morning: Morning = (rows[0] if rows else {}) | {"units": settings.profile.units}
    counts = (
        int(figure(morning, "weighings_28d") or 0),
        int(figure(morning, "full_food_days_28d") or 0),
    )
    kg, spent = figure(morning, "weight_trend_kg"), figure(morning, "expenditure_kcal")
    said, trend = _trend(morning, settings), (kg, figure(morning, "weight_change_kg_per_week"))
    if kg is None or spent is None:
        said.append(
            f"Not enough yet to estimate what you spend: that needs {MIN_FOOD_DAYS} fully logged "
            f"days of food and {MIN_WEIGHINGS} weighings in {WINDOW_DAYS} days. You have "
            f"{counted(counts[1], 'day')} and {counted(counts[0], 'weighing')}."
        )
        return Weight(said, *counts, *trend)
    margin = known_figure(morning, "expenditure_margin_kcal")
    doubtful, found = is_doubtful(kg, spent), offers(kg, spent, margin)
    low, high = (number(round(max(0, spent + side * margin), -1)) for side in (-1, 1))
    said.append(f"{_sentence('expenditure_kcal', morning)[:-1]} (95% interval {low} to {high}).")
    if doubtful:
        said.append(
            "That is doubtful: it is low for your weight, and diaries tend to miss food. "
            "No target is offered from it."
        )
    elif not found:
        said.append("That is too uncertain to offer a target from. More weighings narrow it.")
    return Weight(said, *counts, *trend, spent, (spent - margin, spent + margin), doubtful, found)


def offered(weight: Weight, goal: str) -> Offer:
    if offer := next((offer for offer in weight.offers if offer.goal == goal), None):
        return offer
    why = "It would be too little to eat." if weight.offers else weight.summary[-1]
    raise InputError(f"No target to {goal!s:.20} is on offer. {why}")


def as_settings(offer: Offer) -> dict[str, object]:
    targets = {
        "calorie_target_kcal": offer.calorie_target_kcal,
        "protein_target_g": offer.protein_target_g,
    }
    return {"classify": {"nutrition": {"targets": targets}}}


def offer_text(offer: Offer, settings: Settings) -> str:
    pace = mass(settings.profile.units).text(abs(offer.change_kg_per_week), 1)
    aim = "To keep your weight" if offer.goal == "maintain" else f"To {offer.goal} {pace} a week"
    return f"{aim}: {offer.calorie_target_kcal:,} kcal and {offer.protein_target_g} g of protein"


def as_text(weight: Weight, settings: Settings) -> str:
    lines = [" ".join(weight.summary)]
    if weight.offers:
        lines += ["", "Daily targets on offer. None is set until you accept it:"]
        lines += [
            f"  {offer_text(offer, settings)} (`hai targets accept {offer.goal}`)"
            for offer in weight.offers
        ]
    return "\n".join(lines)


def _trend(morning: Morning, settings: Settings) -> list[str]:
    policy, said = settings.policy.nutrition, []
    if figure(morning, "weight_trend_kg") is not None:
        said.append(_sentence("weight_trend_kg", morning))
        if morning["weight_change_kg_per_week"] is None:
            said.append(
                f"Its direction needs {RATE_MIN_WEIGHINGS} weighings over "
                f"{RATE_MIN_SPAN_DAYS + 1} days."
            )
    if (
        lost := figure(morning, "weight_loss_pct_per_week") or 0
    ) > policy.fast_loss_min_pct_per_week:
        said.append(
            f"That is a fast loss, at {share_lost(lost)} of your weight a week: eat enough to "
            f"keep it under {number(policy.fast_loss_min_pct_per_week, 1)}%."
        )
    if (figure(morning, "week_over_target_kcal") or 0) >= policy.week_over_target_min_kcal:
        said.append(_sentence("week_over_target_kcal", morning))
    return said


def _sentence(signal: str, morning: Morning) -> str:
    clause = SIGNALS[signal].clause(morning[signal], morning) or ""
    return f"{clause[:1].upper()}{clause[1:]}."
