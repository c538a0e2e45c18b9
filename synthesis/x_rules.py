"""The cross-domain rules, as data. `synthesis.phases` applies them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import polars as pl

from domains.common import CLEARLY_GOOD
from domains.conditions import (
    PLAN_GIVEN,
    PLAN_IS_LIGHT,
    Chosen,
    Compare,
    Condition,
    Fixed,
    Operator,
    any_of,
    known,
    session_works,
)
from domains.model import ACWR_CITATION, PRODUCT_DEFAULT
from domains.vocabulary import DOMAIN_NAMES, EASY_AEROBIC, ESCALATE, MODERATE_LOAD, TECHNIQUE, TEMPO
from sources.catalogue import LEGS
from synthesis import ladders
from synthesis.settings import SynthesisSettings

Tier = Literal["block", "soften", "cap_confidence", "adjust"]

_KEYS = "synthesis.x_rules"
_BLOCKED = dict.fromkeys(ladders.LADDERS, ESCALATE)
_HARD = (*ladders.AS_PLANNED, TEMPO)
_ROUNDED = {"calorie_deficit_kcal": 1, "protein_ratio": 3}


@dataclass(frozen=True)
class Trigger:
    """A comparison, and the words around its reading. `word` goes into a reason token.

    `edge` picks the line's setting where that depends on the band that the user chose.
    """

    when: Compare
    before: str
    after: str = ""
    decimals: int = 2
    shown_per: float = 1
    word: str = ""
    edge: Callable[[SynthesisSettings], str] | None = None

    def gauge(self, settings: SynthesisSettings) -> Compare:
        return replace(self.when, limit=self.edge(settings)) if self.edge else self.when


@dataclass(frozen=True)
class XRule:
    """Fires on each domain of `actions` when a trigger is crossed and `also` holds.

    With `band`, that condition decides alone, and the trigger only supplies the reading.
    `on_actions` names the proposals that it meets on a plan that is not light; None means all
    proposals, on any plan. Of the rules that soften, one that `goes_further` wins.
    """

    id: str
    slug: str
    sentence: str
    tier: Tier
    cause: str | None
    actions: Mapping[str, str | None]
    reason_token: str | None
    triggers: tuple[Trigger, ...] = ()
    also: Condition | None = None
    band: Condition | None = None
    on_actions: tuple[str, ...] | None = _HARD
    goes_further: bool = False
    token_of_all: str | None = None
    exit: str | None = None
    citation: str = PRODUCT_DEFAULT
    detail: Mapping[str, float] = field(default_factory=dict)

    @property
    def firm(self) -> bool:
        return self.tier in ("block", "soften")

    @property
    def when(self) -> Condition:
        holds = self.band or any_of(*(trigger.when for trigger in self.triggers))
        return holds & self.also if self.also else holds


def _limit(metric: str, operator: Operator, key: str) -> Compare:
    # A deficit of 499.96 kcal is 500 to a rule, as it is to the person reading it.
    return Compare(metric, operator, f"{_KEYS}.{key}", _ROUNDED.get(metric, 9))


def _short_night(rule: str) -> tuple[Trigger]:
    band_key = f"{_KEYS}.{rule}.sleep_debt_trigger_band"

    def upper_edge(settings: SynthesisSettings) -> str:
        better = {"elevated": "moderate", "moderate": "mild"}.get(settings.at(band_key), "none")
        return f"classify.sleep.sleep_debt_band.{better}_min_hours"

    return (Trigger(Compare("sleep_hours", "<", band_key), "You slept ", " h", edge=upper_edge),)


def _lowest_stress_edge(settings: SynthesisSettings) -> str:
    chosen = settings.synthesis.x_rules.x7.stress_trigger_bands
    band = next((name for name in ("moderate", "high") if name in chosen), "very_high")
    return f"classify.stress.garmin_stress_band.{band}_min_score"


def _debt_band(rule: str) -> Condition:
    return Chosen("sleep_debt_band", f"{_KEYS}.{rule}.sleep_debt_trigger_band")


def _load_from(key: str) -> tuple[Trigger]:
    limit = _limit("acwr_ratio", ">=", key)
    return (Trigger(limit, "Your last 7 days' load is ", " times your usual"),)


def _battery_under(rule: str) -> tuple[Trigger]:
    limit = _limit("body_battery", "<", f"{rule}.body_battery_max")
    return (Trigger(limit, "Your body battery is "),)


# A rule case states bare proposals and no session of a person's, so no verdict holds it back.
_HELD_BACK = pl.col("verdict").is_in(["easy", "rest"]) & pl.col("plan_source").is_not_null()
_TRAINS = Fixed(
    pl.col("action").is_in(ladders.AS_PLANNED).any().over("date") & ~_HELD_BACK,
    "a session goes ahead",
)

PHASE_A = (
    XRule(
        "X1a",
        "sleep-debt-softens-hard",
        "A short night turns a hard session into an easy one.",
        "soften",
        "sleep",
        ladders.SOFTENED,
        "x1a_sleep_debt_trigger",
        _short_night("x1a"),
        band=_debt_band("x1a"),
        exit="A night of {} h",
        citation="Watson et al. 2015; the response is a product default",
    ),
    XRule(
        "X1b",
        "sleep-debt-blocks-hard",
        "A very short night holds a hard session for your review.",
        "block",
        "sleep",
        _BLOCKED,
        "x1b_sleep_debt_elevated",
        _short_night("x1b"),
        band=_debt_band("x1b"),
        exit="A night of {} h",
        citation="Craven et al. 2022; the response is a product default",
    ),
    XRule(
        "X2",
        "underfuelling-softens-hard",
        "Too little food or protein yesterday softens a hard session.",
        "soften",
        "fuel",
        {name: ladders.SOFTENED[name] for name in ("recovery", "strength")},
        "x2_nutrition_",
        (
            Trigger(
                _limit("calorie_deficit_kcal", ">=", "x2.deficit_kcal_min"),
                "Yesterday you ate ",
                " kcal under your target",
                decimals=0,
                word="calorie_deficit",
            ),
            Trigger(
                _limit("protein_ratio", "<", "x2.protein_ratio_max"),
                "Yesterday's protein was ",
                "% of your target",
                decimals=1,
                shown_per=0.01,
                word="protein_gap",
            ),
        ),
        token_of_all="x2_nutrition_deficit_and_protein_gap",
        exit="A day less than {} kcal short, with at least {}% of your protein target",
    ),
    XRule(
        "X3a",
        "load-spike-softens-hard",
        "A week well above your usual load softens a hard session.",
        "soften",
        "load",
        ladders.SOFTENED,
        "x3a_acwr_elevated",
        _load_from("x3a.acwr_ratio_lower"),
        also=_limit("acwr_ratio", "<", "x3a.acwr_ratio_upper") & ~CLEARLY_GOOD,
        exit="A load ratio under {}",
        citation=ACWR_CITATION,
    ),
    XRule(
        "X3b",
        "load-spike-blocks-hard",
        "A week far above your usual load holds a hard session for your review.",
        "block",
        "load",
        _BLOCKED,
        "x3b_acwr_spike",
        _load_from("x3b.acwr_ratio_min"),
        exit="A load ratio under {}",
        citation=ACWR_CITATION,
    ),
    XRule(
        "X4",
        "lower-body-sequencing-softens-run",
        "Heavy leg work yesterday makes today's run an easy one.",
        "soften",
        "sequencing",
        {"running": EASY_AEROBIC},
        "x4_heavy_lower_body_yesterday",
        tuple(
            Trigger(
                _limit(f"yesterday_{group}_volume", ">=", "x4.heavy_lower_body_min_volume"),
                "Yesterday you lifted ",
                f" kg with your {group}",
                decimals=0,
            )
            for group in ("quads", "hamstrings", "glutes")
        ),
        exit="A day without heavy leg work",
    ),
    XRule(
        "X5",
        "endurance-fatigue-softens-strength",
        "A hard or long run yesterday turns leg work into technique or accessory work.",
        "soften",
        "sequencing",
        {"strength": TECHNIQUE},
        "x5_endurance_fatigue_yesterday",
        (
            Trigger(
                _limit("yesterday_vigorous_intensity_min", ">=", "x5.vigorous_intensity_min"),
                "Yesterday you ran hard for ",
                " min",
                decimals=0,
            ),
            Trigger(
                _limit("yesterday_total_duration_s", ">=", "x5.long_run_min_duration_s"),
                "Yesterday you ran for ",
                " min",
                decimals=0,
                shown_per=60,
            ),
        ),
        also=~known("session_muscles") | session_works(*LEGS),
        on_actions=(*_HARD, MODERATE_LOAD),
        goes_further=True,
        exit="A day without a hard or long run",
    ),
    XRule(
        "X6a",
        "body-battery-low-softens-hard",
        "A low body battery softens a hard session.",
        "soften",
        "recovery",
        ladders.SOFTENED,
        "x6a_body_battery_low",
        _battery_under("x6a"),
        also=_limit("body_battery", ">=", "x6b.body_battery_max"),
        exit="A body battery of {} on waking",
    ),
    XRule(
        "X6b",
        "body-battery-depleted-blocks-hard",
        "A body battery near empty holds a hard session for your review.",
        "block",
        "recovery",
        _BLOCKED,
        "x6b_body_battery_critical",
        _battery_under("x6b"),
        exit="A body battery of {} on waking",
    ),
    XRule(
        "X7",
        "stress-elevated-caps-confidence",
        "A day of high stress caps every confidence at moderate.",
        "cap_confidence",
        "mind",
        dict.fromkeys(DOMAIN_NAMES),
        None,
        (
            Trigger(
                _limit("garmin_all_day_stress", ">=", "x7.stress_trigger_bands"),
                "Yesterday's stress level was ",
                edge=_lowest_stress_edge,
            ),
        ),
        band=Chosen("garmin_stress_band", f"{_KEYS}.x7.stress_trigger_bands"),
        on_actions=None,
        exit="A day with a stress level under {}",
    ),
)

PHASE_B = (
    XRule(
        "X9",
        "training-intensity-bumps-protein",
        "A hard session that goes ahead raises the day's protein target by a tenth.",
        "adjust",
        None,
        {"nutrition": None},
        "x9_training_intensity_bump",
        band=PLAN_GIVEN & ~PLAN_IS_LIGHT & _TRAINS,
        on_actions=None,
        detail={"protein_target_multiplier": 1.1},
    ),
)

X_RULES = {rule.id: rule for rule in (*PHASE_A, *PHASE_B)}


def conditions(settings: SynthesisSettings) -> Iterator[Condition]:
    """All that the rules test, or record."""
    for rule in X_RULES.values():
        yield rule.when
        yield from (trigger.gauge(settings) for trigger in rule.triggers)
