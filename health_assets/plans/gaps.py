"""What a plan lacks that the person could supply, and the command that supplies it."""

from dataclasses import asdict, dataclass
from datetime import date

from domains.catalogue import TERMS
from domains.nutrition.offers import Goal, Offer, offers
from domains.terms import Gap
from domains.vocabulary import DEFER
from domains.wording import number
from health_assets.pipeline.refresh import refresh
from health_assets.plans.document import Plan
from health_assets.store.database import Store
from sources.units import mass
from synthesis.morning.records import Recommendation

_TARGETS = "classify.nutrition.targets"
_GAPS = {name: terms.gap for name, terms in TERMS.items() if terms.gap}


@dataclass(frozen=True)
class OpenGap:
    """It `blocks_coverage` if its domain defers for it."""

    domain: str
    gap: Gap
    blocks_coverage: bool


def open_gaps(store: Store, day: date) -> list[OpenGap]:
    refresh(store, reach=day)
    return [
        OpenGap(domain, gap, row["forced_action"] == DEFER)
        for domain, gap in _GAPS.items()
        for row in store.rows(f"SELECT * FROM {domain} WHERE date = ?", day)
        if gap.missing_field in row["uncertainty"]
    ]


def gaps_json(gaps: list[OpenGap]) -> dict[str, object]:
    found = [
        {"domain": g.domain, **asdict(g.gap), "blocks_coverage": g.blocks_coverage} for g in gaps
    ]
    gating = sum(gap.blocks_coverage for gap in gaps)
    return {"gaps": found, "gap_count": len(found), "gating_gap_count": gating}


def lacks_targets(item: Recommendation) -> bool:
    return any(doubt.startswith("setting_missing:") for doubt in item.proposal.uncertainty)


def offers_on(plan: Plan) -> list[Offer]:
    known = plan.readings
    weight, spent, margin = (
        known.weight_trend_kg,
        known.expenditure_kcal,
        known.expenditure_margin_kcal,
    )
    return offers(weight, spent, margin) if weight and spent and margin is not None else []


def _offer_question(plan: Plan, offered: dict[Goal, Offer]) -> str:
    """Someone who is losing weight most likely means to, so they are offered a steady loss."""
    losing = plan.readings.weight_loss_pct_per_week and "lose" in offered
    offer = offered["lose" if losing else "maintain"]
    spent = f"You spend about {number(round(plan.readings.expenditure_kcal or 0, -1))} kcal a day."
    protein = f"{offer.protein_target_g} g of protein"
    accept = f"Use `hai targets accept {offer.goal}`."
    if not losing:
        return f"{spent} Make that your target, with {protein}? {accept}"
    pace = mass(plan.units).text(-offer.change_kg_per_week, 1)
    aim = f"{offer.calorie_target_kcal:,} kcal and {protein}"
    return f"{spent} Aim for {aim}, to lose {pace} a week? {accept}"


def follow_up(plan: Plan, item: Recommendation) -> str:
    """The question whose answer would let a deferred domain decide."""
    known, domain = plan.readings, item.domain
    if item.proposal.forced_action != DEFER:
        return "Your agent chose not to advise."
    if domain == "nutrition" and lacks_targets(item):
        if offered := offers_on(plan):
            return _offer_question(plan, {offer.goal: offer for offer in offered})
        return (
            f"What are your daily targets? `hai config set {_TARGETS}.calorie_target_kcal KCAL` "
            f"and `hai config set {_TARGETS}.protein_target_g GRAMS`"
        )
    if domain == "nutrition" and known.nutrition_part_logged:
        return "Yesterday's diary looks unfinished. What was the total? `hai intake nutrition`"
    if domain == "running":
        return "Have you run lately? To bring your runs in: `hai import`"
    if domain == "recovery" and known.sleep_hours is None:
        domain = "sleep"
    if not (gap := _GAPS.get(domain)):
        return "To bring its data in: `hai import`"
    arguments = " --set sleep_hours=HOURS" if domain == "sleep" else ""
    return f"{gap.field_description} `{gap.intake_command}{arguments}`"
