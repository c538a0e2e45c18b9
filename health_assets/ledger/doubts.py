"""Entries that are allowed but look like slips of the finger."""

from collections.abc import Iterator
from datetime import date

from domains.vocabulary import DEMANDING_WORDS, LIGHT_WORDS, SESSION_TYPES, plan_words
from health_assets.store.journal import Entry

_LONG_AGO_DAYS = 300
_KCAL_PER_G = {"protein_g": 4, "carbs_g": 4, "fat_g": 9}
# Fibre, alcohol and rounded labels explain a smaller gap.
_KCAL_GAP_RATIO = 2


def doubts(entry: Entry, today: date) -> Iterator[str]:
    if (age_days := (today - entry.date).days) > _LONG_AGO_DAYS:
        yield f"That date is {age_days:,} days ago."
    values = entry.data.get("values", {})
    if entry.kind == "nutrition":
        given = values["calories_kcal"]
        summed = sum(values[name] * kcal for name, kcal in _KCAL_PER_G.items())
        if min(given, summed) * _KCAL_GAP_RATIO < max(given, summed):
            yield f"Protein, carbohydrate and fat come to {summed:,.0f} kcal, not {given:,.0f}."
    session = values.get("planned_session_type")
    known = plan_words(session) & {*LIGHT_WORDS, *DEMANDING_WORDS}
    if session and session not in SESSION_TYPES and not known:
        yield (
            f"The rules cannot tell how hard {session!r} is. "
            "`hai planned-session-types` lists the names that they know."
        )
