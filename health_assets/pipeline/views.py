"""Parts of an input. A stage that is given only a part is not computed again for the rest."""

from functools import cache

import polars as pl

from health_assets.pipeline.model import View
from sources.merge.columns import FIELD_SOURCES, sources_without

_CHECK_IN = ("soreness", "energy", "planned_session_type", "active_goal")


def without_check_in(clean: pl.DataFrame) -> pl.DataFrame:
    """People wait for the plan after a check-in, and the baselines do not depend on it."""
    return clean.drop(_CHECK_IN).with_columns(sources_without(_CHECK_IN).alias(FIELD_SOURCES))


@cache
def only(*columns: str) -> View:
    """These columns, and the date."""
    return lambda frame: frame[["date", *columns]]


@cache
def kinds(*names: str) -> View:
    """The entries of `intake` that are of these kinds."""
    return lambda intake: intake.filter(pl.col("kind").is_in(names))


@cache
def parts(*names: str) -> View:
    """The rows and columns of `standing` that these of `roots.PARTS` gave."""
    is_theirs = pl.any_horizontal(pl.col(names).is_not_null())
    return lambda standing: standing.select("date", *names).filter(is_theirs)
