"""The one language of the domains' rules, the cross-domain rules and the breakers.

A condition tests a day's signals and bands, gives a Polars expression, and reads out for the
manual. No expression here is ever null: a comparison with an unknown reading is false.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import polars as pl

from domains import lines
from domains.numbers import rounded
from domains.settings import DomainSettings, setting
from domains.vocabulary import BAND_CAUSES
from domains.vocabulary import Operator as Operator

COMPARE: dict[Operator, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
RECORD = {"metric": pl.String, "reading": pl.Float64, "threshold": pl.Float64, "origin": pl.String}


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
    """A signal against a line. `limit` is a setting's dotted key, or a fixed number.

    A line that follows the person is read from its column of the `thresholds` asset.
    `decimals` rounds the reading first.
    """

    signal: str
    operator: Operator
    limit: str | float
    decimals: int | None = None
    negate_limit: bool = False

    @property
    def setting(self) -> str:
        """Empty for a fixed number."""
        return self.limit if isinstance(self.limit, str) else ""

    def follows(self, settings: DomainSettings) -> lines.Follows | None:
        follows = lines.following(self.setting, settings)
        return follows if follows and self.signal in follows.signals else None

    def metric(self, settings: DomainSettings) -> str:
        """The signal that is read: its personal twin, if the line has one."""
        follows = self.follows(settings)
        return (follows and follows.twin) or self.signal

    def reading(self, settings: DomainSettings) -> pl.Expr:
        metric = self.metric(settings)
        value = pl.col(metric) if metric == self.signal else pl.coalesce(metric, self.signal)
        value = value.cast(pl.Float64)
        return value if self.decimals is None else rounded(value, self.decimals)

    def threshold(self, settings: DomainSettings) -> float:
        """As the settings have it."""
        limit = setting(settings, self.limit) if isinstance(self.limit, str) else self.limit
        return float(-limit if self.negate_limit else limit)

    def line(self, settings: DomainSettings) -> pl.Expr:
        if self.follows(settings):
            return pl.col(lines.value_column(self.setting))
        return pl.lit(self.threshold(settings))

    def origin(self, settings: DomainSettings) -> pl.Expr:
        if self.follows(settings):
            return pl.col(lines.origin_column(self.setting)).cast(lines.ORIGIN)
        if self.setting:
            return lines.fixed_origin(self.setting, settings)
        return pl.lit(lines.DEFAULT, lines.ORIGIN)

    def record(self, settings: DomainSettings) -> dict[str, pl.Expr]:
        """What a firing keeps of it, as `RECORD` types it."""
        return {
            "metric": pl.lit(self.metric(settings)),
            "reading": self.reading(settings),
            "threshold": self.line(settings),
            "origin": self.origin(settings).cast(pl.String),
        }

    def expr(self, settings: DomainSettings) -> pl.Expr:
        crossed: pl.Expr = COMPARE[self.operator](self.reading(settings), self.line(settings))
        return crossed.fill_null(False)

    def words(self, settings: DomainSettings) -> str:
        sign = self.operator.replace("<=", "≤").replace(">=", "≥")
        mark = "†" if self.follows(settings) else ""
        return f"`{self.signal}` {sign} {self.threshold(settings):g}{mark}"

    def columns(self) -> tuple[str, ...]:
        follows = lines.FOLLOWS.get(self.setting)
        return (self.signal, follows.twin) if follows and follows.twin else (self.signal,)

    def setting_keys(self) -> tuple[str, ...]:
        return (self.setting,) if self.setting else ()


@dataclass(frozen=True)
class Chosen(Condition):
    """A band has the value that a setting names, or one of those that it lists."""

    band: str
    key: str

    def values(self, settings: DomainSettings) -> list[str]:
        chosen = setting(settings, self.key)
        return [chosen] if isinstance(chosen, str) else list(chosen)

    def expr(self, settings: DomainSettings) -> pl.Expr:
        values = pl.lit(self.values(settings), pl.List(pl.String))
        return pl.col(self.band).is_in(values).fill_null(False)

    def words(self, settings: DomainSettings) -> str:
        return f"`{self.band}` is {' or '.join(self.values(settings))}"

    def columns(self) -> tuple[str, ...]:
        return (self.band,)

    def setting_keys(self) -> tuple[str, ...]:
        return (self.key,)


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


@dataclass(frozen=True)
class IsPersonal(Condition):
    """The line of that comparison is the person's own on that day."""

    gauge: Compare

    def expr(self, settings: DomainSettings) -> pl.Expr:
        return self.gauge.origin(settings) == lines.PERSONAL

    def words(self, settings: DomainSettings) -> str:
        return "its lines are personal"


def session_is(*intensities: str) -> Condition:
    return is_("session_intensity", *intensities)


def session_works(*groups: str) -> Condition:
    """Whether the day's lifting works any of these muscle groups."""
    test = pl.any_horizontal(map(pl.col("session_muscles").list.contains, groups))
    return Fixed(test.fill_null(False), f"`session_muscles` has {' or '.join(groups)}")


def set_aside(cause: str) -> Condition:
    """Whether an override, or race day, has taken that cause out of the day's call."""
    test = pl.col("causes_set_aside").list.contains(cause).fill_null(False)
    return Fixed(test, f"{cause} is set aside")


def counts(band: str, value: Condition) -> Condition:
    """A band's value counts against the day unless its cause is set aside."""
    return _Counted(value & ~set_aside(BAND_CAUSES[band]), value)


@dataclass(frozen=True)
class _Counted(_Wrapper):
    """The manual says once that a cause can be set aside, so these words leave it out."""

    told: Condition

    def expr(self, settings: DomainSettings) -> pl.Expr:
        return self.inner.expr(settings)

    def words(self, settings: DomainSettings) -> str:
        return self.told.words(settings)


RACE_DAY = holds("race_day")
PLAN_LIFTS = named(
    "a session is lifting",
    is_("session_sport", "strength") | is_("second_session_sport", "strength"),
)
PLAN_IS_LIGHT = named(
    "the plan is light",
    is_("session_sport", "rest")
    | all_of(session_is("easy"), ~PLAN_LIFTS, ~holds("injury_bars_session")),
)
PLAN_GIVEN = named(
    "a plan is given",
    any_of(*map(known, ("planned_session_type", "session_sport", "session_intensity"))),
)
OTHERWISE = Fixed(pl.lit(True), "otherwise")
