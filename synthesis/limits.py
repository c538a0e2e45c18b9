"""A line that a signal can cross, and the pieces that turn readings into text."""

import json
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import polars as pl

from synthesis import ladders
from synthesis.breaker_settings import Operator

COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
NO_TEXT = pl.lit(None, pl.String)
NO_NUMBER = pl.lit(None, pl.Float64)


@dataclass(frozen=True)
class Limit:
    """Crossed when `metric` `operator` the value under the dotted key `setting`."""

    metric: str
    operator: Operator
    setting: str


def shown(number: pl.Expr, decimals: int = 2) -> pl.Expr:
    """6.50 as 6.5, and 4.0 as 4."""
    return number.cast(pl.Float64).round(decimals).cast(pl.String).str.strip_suffix(".0")


def plain(number: float) -> str:
    return f"{number:.10g}"


def sentence(*parts: str | pl.Expr) -> pl.Expr:
    """Joined text. Unlike `pl.format`, it reads no brace in a user's words as a placeholder."""
    return pl.concat_str(pl.lit(part) if isinstance(part, str) else part for part in parts)


def detail_of(action: pl.Expr, reason_token: pl.Expr) -> pl.Expr:
    """The action_detail, as JSON text, of an action that a rule imposed. Tokens need no escapes."""
    endings = {name: f", {json.dumps(target)[1:]}" for name, target in ladders.TARGETS.items()}
    ending = action.replace_strict(endings, default="}", return_dtype=pl.String)
    return sentence('{"reason_token": "', reason_token, '"', ending)
