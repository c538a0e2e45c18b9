"""The nearest value of a rule's setting at which it would have been rare."""

import math
from collections.abc import Sequence

import polars as pl

from domains.signals.declared import SIGNALS
from domains.thresholds import Edges
from health_assets.reports.lines import standing
from health_assets.settings.load import assignment, deep_merge, validate
from health_assets.settings.model import Settings
from sources.errors import InputError
from synthesis.rulebook import Limit, Rule


def rare_values(
    limits: Sequence[Limit],
    days: pl.DataFrame,
    allowed_days: int,
    settings: Settings,
    thresholds: pl.DataFrame | None = None,
) -> dict[str, float]:
    """Setting -> value, from the signals of the days that could fire. Empty if none does it.

    A rule with several settings fires on any of them, so they share the allowed days.
    With `thresholds`, a band's edge that is in the way is offered too, as it stands there.
    """
    by_setting: dict[str, list[Limit]] = {}
    for limit in limits:
        by_setting.setdefault(limit.setting, []).append(limit)
    offers: dict[str, float] = {}
    for key, group in by_setting.items():
        value = _line(group, days, allowed_days // len(by_setting), settings.at(key))
        if value is not None:
            offers[key] = value
    if thresholds is not None and not _valid(offers, settings):
        offers |= _edges_in_the_way(offers, thresholds, settings)
    return offers if _valid(offers, settings) else {}


def _edges_in_the_way(
    offers: dict[str, float], thresholds: pl.DataFrame, settings: Settings
) -> dict[str, float]:
    """A personal line may lie under the default of the edge below it, which a fixed one may not."""
    moved = {}
    for key, value in offers.items():
        table, _, name = key.rpartition(".")
        edges = band.ascending() if isinstance(band := settings.at(table), Edges) else []
        for lower, default in edges:
            if lower == name:
                break
            own = standing(f"{table}.{lower}", default, thresholds, settings).value
            if default > value and isinstance(own, float):
                moved[f"{table}.{lower}"] = min(own, value)
    return moved


def offered(rule: Rule, offer: dict[str, float]) -> tuple[str, str]:
    """The values in words, and the command that replays them."""
    units = {each.setting: _unit(each.metric) for each in rule.limits}
    values = " and ".join(
        f"{offer[key]} {unit}".rstrip() for key, unit in units.items() if key in offer
    )
    return values, "hai replay " + " ".join(f"--set {key}={value}" for key, value in offer.items())


def _unit(metric: str) -> str:
    return SIGNALS[metric].unit if metric in SIGNALS else ""


def _line(group: Sequence[Limit], days: pl.DataFrame, allowed: int, now: float) -> float | None:
    operator = group[0].operator
    # Negated for a rule that trips on low readings, so that higher is always worse.
    sign = 1 if operator.startswith(">") else -1
    worst = pl.max_horizontal(pl.col(limit.metric_once_set) * sign for limit in group)
    readings = days.select(worst.drop_nulls().sort(descending=True)).to_series()
    if len(readings) <= allowed or readings[allowed] < sign * now:
        return None
    spared = readings[allowed]
    step = _step(max(abs(spared), abs(now)))
    if readings.dtype.is_integer() or isinstance(now, int):
        step = max(1, round(step))
    steps = round(spared / step, 6)
    line = math.floor(steps) + 1 if operator.endswith("=") else math.ceil(steps)
    value = round(float(sign * line * step), 6)
    return int(value) if value.is_integer() else value


def _step(size: float) -> float:
    """A round step for numbers of this size: 0.05 near 1.5, 0.1 near 6.5, 100 near 2000."""
    magnitude = 10.0 ** math.floor(math.log10(size or 1))
    return magnitude / (20 if size < 2 * magnitude else 10)


def _valid(offers: dict[str, float], settings: Settings) -> bool:
    table = settings.model_dump()
    for key, value in offers.items():
        table = deep_merge(table, assignment(key, str(value)))
    try:
        validate(table, "the offer")
    except InputError:
        return False
    return True
