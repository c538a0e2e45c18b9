"""A circuit breaker as thresholds.toml declares it, and those that we ship."""

import difflib
import re
from collections.abc import Iterable, Mapping
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from domains.vocabulary import MOBILITY, REST, TECHNIQUE, Operator
from sources.settings import Section
from synthesis import ladders

Authority = Literal["hard_stop", "firm", "liftable", "advisory"]

_NAME = re.compile(r"[a-z][a-z0-9_]{0,59}")


class Breaker(Section):
    metric: str
    operator: Operator
    value: float
    authority: Authority
    cause: str = Field(pattern=f"^{_NAME.pattern}$")
    ceilings: dict[str, str] = Field(default_factory=dict)
    lifted_ceilings: dict[str, str] = Field(default_factory=dict)
    advice: str = Field(default="", max_length=500)
    deep_work_hours: float | None = Field(
        default=None, gt=0, le=24, description="The most deep work to advise, if you log any"
    )
    exit: str | None = Field(
        default=None, max_length=500, description="It follows the metric and value"
    )
    enabled: bool = True

    @field_validator("ceilings", "lifted_ceilings")
    @classmethod
    def _on_the_ladder(cls, ceilings: dict[str, str]) -> dict[str, str]:
        for domain, action in ceilings.items():
            if domain not in ladders.LADDERS:
                raise ValueError(f"{domain!r} has no ceiling; use {', '.join(ladders.LADDERS)}")
            if action not in (ladder := ladders.LADDERS[domain]):
                raise ValueError(f"{action!r} is not on {domain}'s ladder; use {', '.join(ladder)}")
        return ceilings

    @model_validator(mode="after")
    def _a_lift_never_tightens(self) -> Self:
        if self.authority == "liftable":
            self._check_lifted_ceilings()
        return self

    def _check_lifted_ceilings(self) -> None:
        for domain, lifted in self.lifted_ceilings.items():
            ceiling = self.ceilings.get(domain, ladders.LADDERS[domain][0])
            if ladders.rung(domain, lifted) > ladders.rung(domain, ceiling):
                raise ValueError(
                    f"lifted_ceilings.{domain} is stricter than ceilings.{domain}, so a good "
                    "morning would cost you training. Change both together"
                )

    def binding_ceilings(self) -> dict[str, str]:
        """Those that hold while it is enforced. A hard stop has one for every ladder."""
        floor = ladders.HARD_STOP_CEILINGS if self.authority == "hard_stop" else {}
        return limiting(floor | self.ceilings)


def limiting(ceilings: Mapping[str, str]) -> dict[str, str]:
    """The top of a ladder limits nothing, which is how a default ceiling is removed."""
    return {name: action for name, action in ceilings.items() if ladders.rung(name, action)}


def _default(trips: str, authority: Authority, cause: str, **rest: object) -> dict[str, object]:
    metric, operator, value = trips.split()
    line = {"metric": metric, "operator": operator, "value": float(value)}
    return {**line, "authority": authority, "cause": cause, **rest}


_ALL_REST = dict.fromkeys(ladders.LADDERS, REST)
_HEALED = "`hai intake status injured --end`, once it has healed"
_BACK_IN_RANGE = "Those readings back in your usual range"

DEFAULT_BREAKERS = {
    "sleep_critical": _default(
        "sleep_duration < 6.5",
        "hard_stop",
        "sleep",
        ceilings=ladders.HARD_STOP_CEILINGS,
        deep_work_hours=4,
    ),
    "sleep_debt_level_1": _default(
        "unrepaid_sleep_debt >= 5",
        "liftable",
        "sleep",
        ceilings=ladders.SOFTENED,
    ),
    "sleep_debt_level_2": _default(
        "rolling_7d_sleep_debt > 8",
        "liftable",
        "sleep",
        ceilings={"recovery": MOBILITY, "running": REST, "strength": TECHNIQUE},
        lifted_ceilings=ladders.SOFTENED,
    ),
    "consecutive_poor_sleep": _default(
        "consecutive_poor_sleep >= 2",
        "liftable",
        "sleep",
        ceilings=ladders.SOFTENED,
        advice="Keep caffeine to your first hours awake.",
        deep_work_hours=3,
    ),
    "hrv_recovery_alert": _default(
        "hrv_above_red_line_ms < 0",
        "firm",
        "recovery",
        ceilings=ladders.SOFTENED,
    ),
    "energy_collapse": _default(
        "energy_level < 4",
        "firm",
        "energy",
        ceilings=_ALL_REST,
        deep_work_hours=2,
    ),
    "mental_overload": _default(
        "mental_load >= 7", "advisory", "mind", advice="One task at a time. No extra meetings."
    ),
    "overtraining_warning": _default(
        "load_ratio > 1.5", "liftable", "load", ceilings=ladders.SOFTENED
    ),
    "spending_surge": _default(
        "single_transaction > 30", "advisory", "money", advice="Note the reason."
    ),
    "status_unwell": _default(
        "status_unwell > 0",
        "firm",
        "unwell",
        ceilings=_ALL_REST,
        advice="Drink enough.",
        exit="`hai intake status unwell --end`, once you are well. A few easy days follow",
    ),
    "back_from_unwell": _default("easy_days_back > 0", "firm", "unwell", ceilings=ladders.SOFTENED),
    "status_injured": _default(
        "injury_bars_hard_sessions > 0",
        "firm",
        "injury",
        ceilings=ladders.SOFTENED,
        advice="Do nothing that hurts.",
        exit=_HEALED,
    ),
    **{
        f"injured_{what}": _default(
            f"injury_bars_{what} > 0",
            "firm",
            "injury",
            ceilings=ceilings,
            exit=_HEALED,
        )
        for what, ceilings in (
            ("session", ladders.SOFTENED),
            ("running", {"running": REST}),
            ("lifting", {"strength": REST}),
        )
    },
    **{
        name: _default(
            trips,
            "firm",
            "strain",
            ceilings=_ALL_REST,
            advice="If you feel unwell, or it lasts, ask a doctor.",
            exit=_BACK_IN_RANGE,
        )
        for name, trips in (
            ("body_under_strain", "strain_points >= 6"),
            ("vitals_far_out", "strain_sd >= 7.5"),
        )
    },
    "vitals_out_of_range": _default(
        "vitals_out >= 2", "firm", "strain", ceilings=ladders.SOFTENED, exit=_BACK_IN_RANGE
    ),
    "hrv_under_usual": _default("hrv_sd_out >= 1.5", "firm", "recovery", ceilings=ladders.SOFTENED),
    "resting_hr_over_usual": _default(
        "resting_hr_sd_out >= 2", "firm", "recovery", ceilings=ladders.SOFTENED
    ),
    "after_big_day": _default(
        "load_over_big_day > 1",
        "liftable",
        "load",
        ceilings=ladders.SOFTENED,
        exit="One easier day",
    ),
    "check_in_sore": _default(
        "soreness_rank >= 3",
        "firm",
        "soreness",
        ceilings=ladders.SOFTENED,
        exit="Less soreness at a check-in",
    ),
    "check_in_low_energy": _default(
        "energy_rank <= 1",
        "firm",
        "energy",
        ceilings=ladders.SOFTENED,
        exit="More energy at a check-in",
    ),
}


_OF_THE_GUARDRAILS = (
    *("sleep_critical", "sleep_debt_level_1", "sleep_debt_level_2", "consecutive_poor_sleep"),
    *("hrv_recovery_alert", "energy_collapse", "mental_overload", "overtraining_warning"),
    "spending_surge",
)


def over_defaults(given: object) -> object:
    """The user's entries, merged by id over ours."""
    if not isinstance(given, dict):
        return given
    merged: dict[str, object] = dict(DEFAULT_BREAKERS)
    for name, entry in given.items():
        merged[name] = _completed(name, entry) if isinstance(entry, dict) else entry
    return merged


def _completed(name: str, entry: dict[str, object]) -> dict[str, object]:
    default = DEFAULT_BREAKERS.get(name)
    # A whole line on another metric makes it the person's own breaker, unless it is one of ours
    # whose ceilings and authority must survive such an edit.
    is_whole = {"metric", "operator", "value"} <= entry.keys()
    if default and (
        not is_whole or entry["metric"] == default["metric"] or name in _OF_THE_GUARDRAILS
    ):
        tables = {
            key: ours | value
            for key, value in entry.items()
            if isinstance(value, dict) and isinstance(ours := default.get(key), dict)
        }
        return default | entry | tables
    if not _NAME.fullmatch(name):
        raise ValueError(f"{name!r} cannot be an id; use lower-case letters, digits and _")
    if not {"metric", "operator", "value"} <= entry.keys():
        raise ValueError(
            f"{name} is not one of our breakers (the nearest is {nearest(name, DEFAULT_BREAKERS)}),"
            " and one of your own needs its metric, operator and value together, as "
            '{ metric = "mental_load", operator = ">=", value = 9 }'
        )
    return {"authority": "firm" if entry.get("ceilings") else "advisory", "cause": name} | entry


def check_hard_stop(breakers: dict[str, Breaker]) -> dict[str, Breaker]:
    stops = [name for name, b in breakers.items() if b.enabled and b.authority == "hard_stop"]
    if len(stops) > 1:
        raise ValueError(
            f"{' and '.join(stops)} are each a hard_stop, and there can be only one. "
            'Give the others authority = "firm"'
        )
    for name in stops:
        for domain, action in breakers[name].ceilings.items():
            allowed = ladders.HARD_STOP_CEILINGS[domain]
            if ladders.rung(domain, action) < ladders.rung(domain, allowed):
                raise ValueError(
                    f"{name}.ceilings.{domain}: a hard stop allows nothing above {allowed}. "
                    f"If it fires too often, move its line, {name}.value"
                )
    return breakers


def nearest(name: str, known: Iterable[str]) -> str:
    return difflib.get_close_matches(name, list(known), n=1, cutoff=0)[0]
