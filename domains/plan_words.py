"""What the day's planned session says, as expressions. None of them is ever null."""

import polars as pl

from domains.vocabulary import DEMANDING_WORDS, LIGHT_WORDS

_PLAN = pl.col("planned_session_type")


def plan_has(*words: str) -> pl.Expr:
    """Whether the plan holds any of these lower-case words, whole."""
    # Not \b, which would take the underscore and the digit in `intervals_4x4` for letters.
    pattern = rf"(?:^|\PL)(?:{'|'.join(words)})(?:\PL|$)"
    return _PLAN.str.to_lowercase().str.contains(pattern).fill_null(False)


def plan_is_light() -> pl.Expr:
    return plan_has(*LIGHT_WORDS) & ~plan_has(*DEMANDING_WORDS)


def plan_given() -> pl.Expr:
    return (_PLAN.str.strip_chars() != "").fill_null(False)
