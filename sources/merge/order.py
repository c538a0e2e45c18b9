"""Which source gives each field of a day."""

from collections import defaultdict
from collections.abc import Iterable

import polars as pl

from sources.feeds import SOURCE_LABELS
from sources.fields import SLEEP_STAGES
from sources.settings import Merge

NIGHT_DETAILS = ("sleep_start", "sleep_end", "sleep_awake_min", "sleep_score")
# A field with no order of its own follows the one that it belongs with.
_FOLLOWS = {
    **dict.fromkeys(NIGHT_DETAILS, "sleep_hours"),
    **dict.fromkeys(("nap_hours", *SLEEP_STAGES), "sleep_hours"),
    "run_duration_s": "run_distance_m",
    "run_vigorous_min": "run_distance_m",
    "chronic_load": "acute_load",
    "diary_complete": "calories_kcal",
}


def order_of(field: str, merge: Merge) -> tuple[str, ...]:
    own = merge.fields.get(field) or merge.fields.get(_FOLLOWS.get(field, field), [])
    return tuple(dict.fromkeys([*own, *merge.order, *SOURCE_LABELS]))


def rank(field: str, merge: Merge) -> pl.Expr:
    """The place of each row's source in the field's order; the lowest wins."""
    order = order_of(field, merge)
    places = {source: place for place, source in enumerate(order)}
    return pl.col("source").replace_strict(places, default=len(order), return_dtype=pl.Int64)


def giver(field: str) -> str:
    """The column in which `pick` names the field's source."""
    return f"_source_of_{field}"


def pick(offers: pl.DataFrame, fields: Iterable[str], merge: Merge) -> list[pl.DataFrame]:
    """From rows of date and source, each day's winning values: a frame for each distinct order."""
    by_order = defaultdict(list)
    for field in fields:
        by_order[order_of(field, merge)].append(field)
    return [
        offers.sort(rank(names[0], merge), "source", maintain_order=True)
        .select(
            "date",
            *names,
            *(pl.when(pl.col(n).is_not_null()).then("source").alias(giver(n)) for n in names),
        )
        .group_by("date")
        .agg(pl.all().first(ignore_nulls=True))
        for names in by_order.values()
    ]
