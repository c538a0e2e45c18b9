"""Entries that are allowed but look like slips of the finger."""

from collections.abc import Iterator
from datetime import date, timedelta
from statistics import median

from health_assets.store.database import Store
from health_assets.store.journal import Entry
from sources.session_text import read_sessions
from sources.status import planned_status
from sources.units import Unit

_LONG_AGO_DAYS = 300
_KCAL_PER_G = {"protein_g": 4, "carbs_g": 4, "fat_g": 9}
# Fibre, alcohol and rounded labels explain a smaller gap.
_KCAL_GAP_RATIO = 2
_WEIGHINGS, _WEIGHED_WITHIN = 5, timedelta(90)


def doubts(entry: Entry, today: date) -> Iterator[str]:
    if (age_days := (today - entry.date).days) > _LONG_AGO_DAYS:
        yield f"That date is {age_days:,} days ago."
    values = entry.data.get("values", {})
    if entry.kind == "nutrition" and values.keys() >= {"calories_kcal", *_KCAL_PER_G}:
        given = values["calories_kcal"]
        summed = sum(values[name] * kcal for name, kcal in _KCAL_PER_G.items())
        if min(given, summed) * _KCAL_GAP_RATIO < max(given, summed):
            yield f"Protein, carbohydrate and fat come to {summed:,.0f} kcal, not {given:,.0f}."
    text = values.get("planned_session_type")
    if text and not planned_status(text) and not read_sessions(text, entry.date)[0].is_read:
        yield (
            f"What is {text!r}? The rules cannot tell its sport or how hard it is. Check in again "
            'with words such as "easy ride", "hard swim" or "leg day".'
        )


def odd_weight(store: Store, entry: Entry, unit: Unit) -> Iterator[str]:
    """A weight that is too far from those of the nearest days to be true."""
    if (typed_kg := entry.data.get("values", {}).get("weight_kg")) is None:
        return
    from domains.signals.weight import plausible_gap_kg

    span, weights_kg = (entry.date - _WEIGHED_WITHIN, entry.date + _WEIGHED_WITHIN), {}
    # The table has the scale's weights. It is not refreshed here, so typed ones are read too.
    if store.value("SELECT count(*) FROM duckdb_tables() WHERE table_name = 'clean'"):
        rows = store.rows("SELECT date, weight_kg FROM clean WHERE date BETWEEN ? AND ?", *span)
        weights_kg = {row["date"]: row["weight_kg"] for row in rows if row["weight_kg"]}
    for each in store.entries("log", *span):
        if kg := each.data["values"].get("weight_kg"):
            weights_kg[each.date] = kg
    near = sorted((abs((day - entry.date).days), kg) for day, kg in weights_kg.items())
    if near := [(days, kg) for days, kg in near if days][:_WEIGHINGS]:
        usual_kg = median(kg for _, kg in near)
        if abs(typed_kg - usual_kg) > plausible_gap_kg(usual_kg, near[-1][0]):
            yield (
                f"Is {unit.text(typed_kg, 1)} right? "
                f"On the days around it you weighed {unit.text(usual_kg, 1)}."
            )
