"""Further sentences for a domain's line. One earns its place by changing what to do today.

Each takes the telling so far and the domain's recommendation, and gives a sentence or None.
`telling.fresh(signals)` gives the clauses of those that have not been said.
"""

from collections.abc import Callable

from domains.vocabulary import DEFER, ESCALATE, MAINTAIN_SCHEDULE, REDUCE_DEFICIT
from health_assets.plans import lifting
from health_assets.plans.facts import Telling, sentence
from health_assets.plans.gaps import lacks_targets, offers_on
from sources.feeds import SOURCE_LABELS, TYPED
from synthesis.morning.records import Recommendation

Extra = Callable[[Telling, Recommendation], str | None]


def _naps(telling: Telling, _: Recommendation) -> str | None:
    napped = telling.plan.readings.yesterday_nap_hours
    return sentence(telling.fresh(["yesterday_nap_hours"])) if napped else None


def _bedtimes(telling: Telling, _: Recommendation) -> str | None:
    is_asked = telling.plan.tonight and telling.plan.tonight.kind == "regular"
    return sentence(telling.fresh(["sleep_start_variance_minutes"])) if is_asked else None


def _sleep_source(telling: Telling, item: Recommendation) -> str | None:
    """A night that changes nothing needs no source, and a typed one has a notice of its own."""
    plan, known = telling.plan, telling.plan.readings
    source = known.field_sources.get("sleep_hours")
    has_counted = plan.verdict != "go" and plan.tonight and plan.tonight.kind
    is_ordinary = item.action == MAINTAIN_SCHEDULE and not has_counted
    if source is None or source == TYPED or (is_ordinary and not known.sleep_from_agent):
        return None
    by = ", imported by an agent" if known.sleep_from_agent else ""
    return f"The night is from {SOURCE_LABELS.get(source, source)}{by}."


def _muscles(telling: Telling, _: Recommendation) -> str | None:
    return " ".join(filter(None, (lifting.freshness(telling.plan), telling.top_set)))


def _weight(telling: Telling, item: Recommendation) -> str | None:
    doubts = item.proposal.uncertainty
    week = ["week_over_target_kcal"] * ("week_far_over_target" in doubts)
    if "fast_weight_loss" not in doubts:
        return sentence(telling.fresh([*week, "weight_trend_kg"]))
    # Otherwise the advice is to eat to targets that may themselves be too low.
    eats_more = item.action in (REDUCE_DEFICIT, ESCALATE, DEFER)
    fast = "That is too fast" + ("." if eats_more else ": if it goes on, raise your target.")
    return f"{sentence(telling.fresh(['weight_loss_pct_per_week']))} {fast}".lstrip()


def _expenditure(telling: Telling, item: Recommendation) -> str | None:
    """With no targets, the offer is the line's question."""
    if lacks_targets(item) or not offers_on(telling.plan):
        return None
    return sentence(telling.fresh(["expenditure_kcal"]))


EXTRAS: dict[str, tuple[Extra, ...]] = {
    "sleep": (_naps, _bedtimes, _sleep_source),
    "strength": (_muscles,),
    "nutrition": (_weight, _expenditure),
}
