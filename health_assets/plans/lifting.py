"""What a lifting day's plan says of muscles, and of the last time."""

from datetime import timedelta

from domains.lifting.model import set_text
from health_assets.plans.document import Plan
from health_assets.plans.facts import listed
from health_assets.store.database import Store
from sources.units import mass
from synthesis.morning.muscles import muscles

_MAIN_LIFT_OF = timedelta(56)
# The main lift is the compound one with the most sets.
_LAST_TOP_SET = """
SELECT date, exercise, weight_kg, reps FROM sets
WHERE date >= ? AND date < ? AND compound AND list_contains(?, muscle)
    AND NOT warm_up AND NOT questioned AND weight_kg > 0 AND reps > 0
ORDER BY count(*) OVER (PARTITION BY lift) DESC, lift, date DESC, weight_kg DESC, reps DESC LIMIT 1
"""


def freshness(plan: Plan) -> str | None:
    """Of the planned muscles, or of all if the plan names none. Nobody who is sore is "fresh"."""
    if (state := muscles(plan)) is None or plan.readings.soreness_self_report == "high":
        return None
    fresh, worked = state.fresh, state.worked
    said = f"Fresh: {listed(fresh)}." if fresh else ""
    if not worked:
        return "Every muscle is fresh." if state.are_all_known and not state.names else said
    if state.names and set(worked) <= set(state.ready):
        # "Not yet" would contradict the advice to train them.
        return f"{said} Worked lately, but rested enough: {listed(worked)}.".lstrip()
    if state.names or not fresh:
        return f"{said} Not yet{' fresh' * (not fresh)}: {listed(worked)}.".lstrip()
    is_most = state.are_all_known and len(worked) < len(fresh)
    return f"Fresh: all but {listed(worked)}." if is_most else said


def last_top_set(store: Store, plan: Plan) -> str | None:
    if not (state := muscles(plan)) or not state.ready:
        return None
    span = (plan.date - _MAIN_LIFT_OF, plan.date, state.ready)
    for day, exercise, weight_kg, reps in store.db.execute(_LAST_TOP_SET, span).fetchall():
        lifted = set_text(weight_kg, reps, mass(plan.units))
        return f"Your last top set of {exercise} was {lifted}, on {day.day} {day:%b}."
    return None
