"""The kinds of number that the domains' settings are made of."""

from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, model_validator

from sources.settings import Section

Positive = Annotated[float, Field(gt=0)]
Hours = Annotated[float, Field(gt=0, le=24)]
Percent = Annotated[float, Field(ge=0, le=100)]
Count = Annotated[int, Field(ge=0, le=10_000)]
Days = Annotated[int, Field(ge=1, le=10_000)]
# Taken off a score of 1; a negative one is a bonus.
Penalty = Annotated[float, Field(ge=-1, le=1)]


class Edges(Section):
    """A band's edges, declared from the lowest to the highest. Equal edges leave a value unused."""

    def ascending(self) -> list[tuple[str, float]]:
        return [(key, value) for key, value in self if not isinstance(value, Section)]

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        for (low_key, low), (high_key, high) in pairwise(self.ascending()):
            if low > high:
                raise ValueError(
                    f"{low_key} ({low:g}) must not be above {high_key} ({high:g}). "
                    "Change one, or move the outer edge first"
                )
        return self


class SleepDebtEdges(Edges):
    moderate_min_hours: Hours = 6.0
    mild_min_hours: Hours = 7.0
    none_min_hours: Hours = 7.5


class TrendEdges(Edges):
    very_low_max_ratio: Positive = 0.5
    low_max_ratio: Positive = 0.8
    moderate_max_ratio: Positive = 1.2
    high_max_ratio: Positive = 1.5
