"""One answer for the day: the most cautious vote of recovery, sleep and the sport at hand."""

import polars as pl

from domains.plan_words import plan_given, plan_has
from domains.vocabulary import CONVERSATIONAL, DEFER, ESCALATE, MOBILITY, REPAY_SLEEP, REST
from synthesis import ladders
from synthesis.overrides import is_overridden
from synthesis.settings import SynthesisSettings
from synthesis.x_rules import X_RULES

VOTES = ("go", "easy", "rest")
SIGNALS_READ = ("run_days_28d", "strength_days_28d", "acwr_ratio")
MIN_SPORT_DAYS = 4

_GO, _EASY, _REST = range(len(VOTES))
_CAUTION = {
    **{action: _EASY for ladder in ladders.LADDERS.values() for action in ladder},
    **dict.fromkeys(ladders.AS_PLANNED, _GO),
    **dict.fromkeys((MOBILITY, REST), _REST),
    ESCALATE: _EASY,
    DEFER: None,
}
# An alarm about recovery itself, rather than about what might harm it, calls for rest.
_REST_CAUSE = "recovery"


def voting_sport() -> pl.Expr:
    runs, lifts = (pl.col(f"{name}_days_28d").fill_null(0) for name in ("run", "strength"))
    lifting = pl.when(plan_given()).then(plan_has("strength")).otherwise(lifts > runs)
    return (
        pl.when(lifting & (lifts >= MIN_SPORT_DAYS))
        .then(pl.lit("strength"))
        .when(~lifting & (runs >= MIN_SPORT_DAYS))
        .then(pl.lit("running"))
    )


def with_verdict(
    rows: pl.LazyFrame, ceilings: pl.DataFrame, settings: SynthesisSettings
) -> pl.LazyFrame:
    """Adds vote, verdict and verdict_basis. Recovery's ceiling votes even with no proposal."""
    on_recovery = (
        ceilings.lazy()
        .filter(pl.col("domain") == "recovery")
        .select("date", ceiling_caution=_caution("ceiling"))
    )
    caution, ceiling = pl.col("caution"), pl.col("ceiling_caution")
    voted, by_load, rest_day = pl.col("voted"), pl.col("by_load"), pl.col("rest_day")
    day = pl.coalesce(voted, by_load)
    as_planned = pl.col("light") & (day == _EASY)
    verdict = pl.when(rest_day).then(_REST).when(as_planned).then(_GO).otherwise(day)
    basis = pl.coalesce(
        pl.when(rest_day).then(pl.lit("planned_rest")),
        pl.when(as_planned).then(pl.lit("easy_as_planned")),
        pl.when(voted.is_not_null()).then(pl.lit("votes")),
        pl.when(by_load.is_not_null()).then(pl.lit("load_alone")),
        pl.lit("missing"),
    )
    own_ceiling = pl.when(pl.col("domain") == "recovery").then(ceiling)
    # A breaker of the user's own may limit the planned sport alone, however seldom it is done.
    limited = (pl.col("domain") == _planned_sport()) & pl.col("ceiling").is_not_null()
    caution_of_own = pl.max_horizontal(
        _vote(), own_ceiling, pl.when(limited & ceiling.is_null()).then(_EASY)
    )
    return (
        rows.join(on_recovery, on="date", how="left", maintain_order="left")
        .with_columns(caution=caution_of_own, by_load=_by_load(settings))
        .with_columns(voted=pl.max_horizontal(caution.max().over("date"), ceiling))
        .with_columns(
            vote=_named(caution), verdict=_named(verdict).fill_null("no_call"), verdict_basis=basis
        )
    )


def _planned_sport() -> pl.Expr:
    sport = pl.when(plan_has("strength")).then(pl.lit("strength")).otherwise(pl.lit("running"))
    return pl.when(plan_given() & ~pl.col("light")).then(sport)


def _vote() -> pl.Expr:
    action, domain = pl.col("action"), pl.col("domain")
    about_recovery = (pl.col("escalation_cause") == _REST_CAUSE) | pl.col(
        "blocked_for"
    ).list.contains(_REST_CAUSE)
    caveat = pl.col("action_detail").str.contains(CONVERSATIONAL, literal=True)
    own = (
        pl.when((action == ESCALATE) & about_recovery)
        .then(_REST)
        .when(action.is_in(ladders.AS_PLANNED) & caveat)
        .then(_EASY)
        .otherwise(_caution("action"))
    )
    return (
        pl.when((domain == "recovery") | (domain == pl.col("voting_sport")))
        .then(own)
        .when(action == REPAY_SLEEP)
        .then(_EASY)
    )


def _by_load(settings: SynthesisSettings) -> pl.Expr:
    rule = X_RULES["X3a"]
    high = rule.triggers[0].crossed(settings) & ~is_overridden(pl.lit(rule.cause))
    return pl.when(high).then(_EASY).when(pl.col("acwr_ratio").is_not_null()).then(_GO)


def _caution(column: str) -> pl.Expr:
    return pl.col(column).replace_strict(_CAUTION, default=None, return_dtype=pl.Int64)


def _named(caution: pl.Expr) -> pl.Expr:
    return caution.replace_strict(dict(enumerate(VOTES)), default=None, return_dtype=pl.String)
