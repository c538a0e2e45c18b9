"""What a signal's expression is written with."""

from dataclasses import dataclass

import polars as pl
from polars import Expr

from domains import lines
from domains.numbers import rounded
from domains.settings import DomainSettings
from sources import rolling
from sources.merge import columns


@dataclass(frozen=True)
class Days:
    """`d.sleep_hours` is that column. A window ends on its own row: `.shift()` ends it earlier."""

    settings: DomainSettings

    pl = pl
    clean = columns
    rounded = staticmethod(rounded)
    count = staticmethod(rolling.count)
    known = staticmethod(rolling.known)
    total = staticmethod(rolling.total)
    mean = staticmethod(rolling.mean)
    deviation = staticmethod(rolling.deviation)
    streak = staticmethod(rolling.streak)
    ratio = staticmethod(rolling.ratio)
    before = staticmethod(rolling.before)

    def __getattr__(self, name: str) -> Expr:
        return pl.col(name)

    __getitem__ = __getattr__

    def line(self, key: str) -> Expr:
        """Each day's value of a setting that may follow the person."""
        return lines.value(key, self.settings)

    def is_set(self, key: str) -> bool:
        return lines.is_set(key, self.settings)

    def only_if(self, holds: Expr, value: Expr) -> Expr:
        return pl.when(holds).then(value)

    def at_least(self, divisor: Expr, floor: Expr) -> Expr:
        """An unknown divisor stays unknown; an unknown floor is no floor."""
        return pl.when(floor > divisor).then(floor).otherwise(divisor)

    def sd_30d(self, value: Expr) -> Expr:
        """Of the 30 days before, given 14 values."""
        return rolling.deviation(value, 30, needs=14).shift()

    def z_30d(self, value: Expr) -> Expr:
        mean = rolling.mean(value, 30, needs=14).shift()
        return rolling.ratio(value - mean, self.sd_30d(value), 3)

    def days_before(self, happened: Expr, days: int | None = None) -> Expr:
        """On how many earlier days it happened, in all or of the last `days`. Never unknown."""
        so_far = happened.fill_null(False).cast(pl.Int64).cum_sum()
        return (rolling.count(happened, days) if days else so_far).shift(fill_value=0)
