"""Tests on a day's signals and bands. Each gives a Polars expression and reads out for the manual.

No expression here is ever null: a comparison with an unknown reading is false.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal

import polars as pl

from domains import plan_words
from domains.numbers import rounded
from domains.settings import DomainSettings

Operator = Literal["<", "<=", ">", ">="]
_OPERATORS: dict[Operator, Callable[[pl.Expr, pl.Expr], pl.Expr]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def setting(settings: DomainSettings, key: str) -> Any:
    """The value under a dotted key."""
    return operator.attrgetter(key)(settings)


class Condition(ABC):
    @abstractmethod
    def expr(self, settings: DomainSettings) -> pl.Expr: ...

    @abstractmethod
    def words(self, settings: DomainSettings) -> str:
        """As Markdown, with each threshold's value."""

    def columns(self) -> tuple[str, ...]:
        return ()

    def setting_keys(self) -> tuple[str, ...]:
        """The dotted keys of the settings that it reads."""
        return ()

    def __and__(self, other: "Condition") -> "Condition":
        return all_of(self, other)

    def __or__(self, other: "Condition") -> "Condition":
        return any_of(self, other)

    def __invert__(self) -> "Condition":
        return Not(self)


@dataclass(frozen=True)
class Compare(Condition):
    """`limit` is a setting's dotted key, or a fixed number. `decimals` rounds the reading first."""

    signal: str
    operator: Operator
    limit: str | float
    decimals: int | None = None
    negate_limit: bool = False

    def reading(self) -> pl.Expr:
        value = pl.col(self.signal).cast(pl.Float64)
        return value if self.decimals is None else rounded(value, self.decimals)

    def threshold(self, settings: DomainSettings) -> float:
        limit = setting(settings, self.limit) if isinstance(self.limit, str) else self.limit
        return float(-limit if self.negate_limit else limit)

    def expr(self, settings: DomainSettings) -> pl.Expr:
        limit = pl.lit(self.threshold(settings))
        return _OPERATORS[self.operator](self.reading(), limit).fill_null(False)

    def words(self, settings: DomainSettings) -> str:
        sign = self.operator.replace("<=", "≤").replace(">=", "≥")
        return f"`{self.signal}` {sign} {self.threshold(settings):g}"

    def columns(self) -> tuple[str, ...]:
        return (self.signal,)

    def setting_keys(self) -> tuple[str, ...]:
        return (self.limit,) if isinstance(self.limit, str) else ()


@dataclass(frozen=True, eq=False)
class Fixed(Condition):
    """A test that reads no setting."""

    test: pl.Expr
    text: str

    def expr(self, settings: DomainSettings) -> pl.Expr:
        return self.test

    def words(self, settings: DomainSettings) -> str:
        return self.text

    def columns(self) -> tuple[str, ...]:
        return tuple(self.test.meta.root_names())


@dataclass(frozen=True)
class Unset(Condition):
    key: str

    def expr(self, settings: DomainSettings) -> pl.Expr:
        return pl.lit(setting(settings, self.key) is None)

    def words(self, settings: DomainSettings) -> str:
        return f"`{self.key}` is unset"

    def setting_keys(self) -> tuple[str, ...]:
        return (self.key,)


@dataclass(frozen=True)
class _Wrapper(Condition):
    inner: Condition

    def columns(self) -> tuple[str, ...]:
        return self.inner.columns()

    def setting_keys(self) -> tuple[str, ...]:
        return self.inner.setting_keys()


@dataclass(frozen=True)
class Not(_Wrapper):
    def expr(self, settings: DomainSettings) -> pl.Expr:
        return ~self.inner.expr(settings)

    def words(self, settings: DomainSettings) -> str:
        return f"not ({self.inner.words(settings)})"


@dataclass(frozen=True)
class Named(_Wrapper):
    text: str

    def expr(self, settings: DomainSettings) -> pl.Expr:
        return self.inner.expr(settings)

    def words(self, settings: DomainSettings) -> str:
        return self.text


@dataclass(frozen=True)
class AtLeast(Condition):
    count: int
    parts: tuple[Condition, ...]

    def expr(self, settings: DomainSettings) -> pl.Expr:
        tests = [part.expr(settings) for part in self.parts]
        if self.count == 1:
            return reduce(operator.or_, tests)
        if self.count == len(tests):
            return reduce(operator.and_, tests)
        return pl.sum_horizontal(tests) >= self.count

    def words(self, settings: DomainSettings) -> str:
        texts = [
            f"({part.words(settings)})" if isinstance(part, AtLeast) else part.words(settings)
            for part in self.parts
        ]
        if self.count == 1:
            return ", or ".join(texts)
        if self.count == len(texts):
            return " and ".join(texts)
        return f"at least {self.count} of: {'; '.join(texts)}"

    def columns(self) -> tuple[str, ...]:
        return tuple(name for part in self.parts for name in part.columns())

    def setting_keys(self) -> tuple[str, ...]:
        return tuple(key for part in self.parts for key in part.setting_keys())


def named(text: str, inner: Condition) -> Condition:
    """The same test, in fewer words."""
    return Named(inner, text)


def at_least(count: int, *parts: Condition) -> Condition:
    return AtLeast(count, parts)


def any_of(*parts: Condition) -> Condition:
    return AtLeast(1, parts)


def all_of(*parts: Condition) -> Condition:
    return AtLeast(len(parts), parts)


def is_(column: str, *values: str) -> Condition:
    test = reduce(operator.or_, (pl.col(column).eq_missing(pl.lit(value)) for value in values))
    return Fixed(test, f"`{column}` is {' or '.join(values)}")


def missing(signal: str) -> Condition:
    return Fixed(pl.col(signal).is_null(), f"no `{signal}`")


def known(signal: str) -> Condition:
    return Fixed(pl.col(signal).is_not_null(), f"`{signal}` is known")


def holds(signal: str) -> Condition:
    return Fixed(pl.col(signal).fill_null(False), f"`{signal}`")


def within(signal: str, low: str, high: str) -> Condition:
    """Between two other signals, both ends included."""
    test = pl.col(signal).is_between(pl.col(low), pl.col(high)).fill_null(False)
    return Fixed(test, f"`{signal}` is from `{low}` to `{high}`")


def plan_has(*words: str) -> Condition:
    return Fixed(plan_words.plan_has(*words), f"the plan has {' or '.join(words)}")


PLAN_IS_LIGHT = Fixed(plan_words.plan_is_light(), "the plan is light")
PLAN_GIVEN = Fixed(plan_words.plan_given(), "a plan is given")
OTHERWISE = Fixed(pl.lit(True), "otherwise")
