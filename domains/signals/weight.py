"""Signals of body weight and of energy spent. `domains.signals.energy` works them out."""

from functools import partial
from typing import TypeVar

from domains.signals.model import Days, Expr, Morning, Signal
from domains.signals.normal import figure, known_figure
from domains.wording import mass_in, number

KCAL_PER_KG = 7700
# Water moves a weight by less than the first share, and no diet by the second in a day.
_WILD_SHARE, _WILD_SHARE_A_DAY = 0.03, 0.003
_Number = TypeVar("_Number", float, Expr)

_weight = partial(Signal, category="weight", reads=("weight_kg",), over="windows")
_spent = partial(
    _weight, category="nutrition", reads=("weight_kg", "calories_kcal", "diary_complete")
)


def plausible_gap_kg(usual_kg: _Number, days_apart: _Number) -> _Number:
    """How far a true weighing can lie from a weight that many days before or after it."""
    return usual_kg * (_WILD_SHARE + _WILD_SHARE_A_DAY * abs(days_apart))


def _loss_pct(d: Days) -> Expr:
    beyond_noise = d.weight_change_kg_per_week + d.weight_change_margin_kg < 0
    return d.only_if(beyond_noise, -100 * d.weight_change_kg_per_week / d.weight_trend_kg).round(2)


def _says_trend(kg: float, morning: Morning) -> str:
    unit, rate = mass_in(morning), figure(morning, "weight_change_kg_per_week")
    if rate is None:
        return f"you weigh about {unit.text(kg, 1)}"
    if abs(rate) <= known_figure(morning, "weight_change_margin_kg") or abs(unit.of(rate)) < 0.05:
        return f"your weight is steady at {unit.text(kg, 1)}"
    way = "down" if rate < 0 else "up"
    return f"your weight is {unit.text(kg, 1)}, {way} {unit.text(abs(rate), 1)} a week"


def _says_loss(percent: float, morning: Morning) -> str:
    lost = mass_in(morning).text(-known_figure(morning, "weight_change_kg_per_week"), 1)
    return f"you are losing {lost} a week, or {share_lost(percent)} of your weight"


def share_lost(percent: float) -> str:
    """Just over the usual line of 1%, one decimal would read as on it."""
    return f"{number(percent, 2 if round(percent, 1) == 1 else 1)}%"


WEIGHT = {
    "weight_trend_kg": _weight(
        "Body weight, smoothed, and without a wrong weighing", "kg", says=_says_trend
    ),
    "weight_change_kg_per_week": _weight("The slope of body weight over 28 days", "kg"),
    "weight_change_margin_kg": _weight("Half of that slope's 95% interval", "kg"),
    "weight_loss_pct_per_week": _weight(
        "Weight lost in a week, if the loss is beyond the noise",
        "%",
        _loss_pct,
        _says_loss,
        over="signals",
    ),
    "weighings_28d": _weight("Weighings that count, of the last 28 days", "days", kind="integer"),
    "full_food_days_28d": _spent("Fully logged days of the last 28", "days", kind="integer"),
    "expenditure_kcal": _spent(
        "Energy spent in a day: mean intake, less what the weight's slope took",
        "kcal",
        says=lambda kcal, _: f"you spend about {number(round(kcal, -1))} kcal a day",
    ),
    "expenditure_margin_kcal": _spent("Half of that estimate's 95% interval", "kcal"),
}
