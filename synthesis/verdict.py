"""One answer for the day: the most cautious vote of recovery, sleep and the sport at hand."""

import polars as pl

from domains.conditions import PLAN_IS_LIGHT, all_of, holds, missing
from domains.vocabulary import (
    CONVERSATIONAL,
    DEFER,
    EASY_AEROBIC,
    ESCALATE,
    MOBILITY,
    REPAY_SLEEP,
    REST,
    RUN,
    SPORT_DOMAINS,
    TEMPO,
)
from synthesis import ladders
from synthesis.settings import SynthesisSettings
from synthesis.stand_in import CHECKED_IN, MEASURED
from synthesis.x_rules import X_RULES

VOTES = ("go", "easy", "rest")
SIGNALS_READ = (
    *("run_days_28d", "strength_days_28d", "endurance_days_28d", "endurance_sport"),
    *("planned_session_type", "session_sport", "session_intensity", "injured_sports"),
    *("causes_set_aside", "race_day"),
)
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
_NIGHT = ("sleep_hours", "hrv_ms", "resting_hr", "body_battery", "training_readiness_pct")
_UNHEARD = all_of(holds("usually_has_readings"), *map(missing, _NIGHT), ~CHECKED_IN)
_LOAD_RULE = X_RULES["X3a"]
CONDITIONS = (_UNHEARD, MEASURED, PLAN_IS_LIGHT)


def voting_sport() -> pl.Expr:
    """That of the hardest session, else the most frequent, unless it is seldom done or injured."""
    runs, lifts, other = (
        pl.col(f"{name}_days_28d").fill_null(0) for name in ("run", "strength", "endurance")
    )
    planned, endurance = pl.col("session_sport"), pl.col("endurance_sport").fill_null("run")
    is_read = planned.is_not_null() | pl.col("session_intensity").is_not_null()
    lifting = (
        pl.when(is_read)
        .then(planned.eq_missing("strength"))
        .otherwise(lifts > pl.max_horizontal(runs, other))
    )
    sport = pl.when(lifting).then(pl.lit("strength")).otherwise(endurance)
    days = pl.when(lifting).then(lifts).when(sport == "run").then(runs).otherwise(other)
    injured = is_injured(sport)
    domain = sport.replace_strict(SPORT_DOMAINS, default="endurance")
    return pl.when((days >= MIN_SPORT_DAYS) & ~injured).then(domain)


def is_injured(sport: pl.Expr) -> pl.Expr:
    """Whether an injury rules that sport out, and the person has not set it aside."""
    return pl.col("injured_sports").list.contains(sport).fill_null(False) & ~is_aside("injury")


def is_aside(cause: str | None) -> pl.Expr:
    return pl.col("causes_set_aside").list.contains(pl.lit(cause, pl.String)).fill_null(False)


def with_verdict(
    rows: pl.LazyFrame, ceilings: pl.DataFrame, settings: SynthesisSettings
) -> pl.LazyFrame:
    """Adds vote, verdict, verdict_basis, and decided_by: the rule or status behind any caution.

    Recovery's ceiling votes even with no proposal.
    """
    on_recovery = (
        ceilings.lazy()
        .filter(pl.col("domain") == "recovery")
        .select(
            "date",
            ceiling_caution=_caution(pl.col("ceiling")),
            capped_by="ceiling_by",
            capped_directly="direct",
        )
    )
    caution, ceiling = pl.col("caution"), pl.col("ceiling_caution")
    voted, by_load, rest_day = pl.col("voted"), pl.col("by_load"), pl.col("rest_day")
    # Lagging sums cannot say how a morning is that nothing is known of.
    direct = (pl.col("direct") | pl.col("capped_directly")).any().over("date")
    unheard = pl.col("unheard")
    # The endurance rules only ever add caution: a go still rests on readings, or on load alone.
    others, held_back = pl.coalesce(voted, by_load), pl.col("endurance_caution")
    day = pl.when(~unheard).then(pl.max_horizontal(others, held_back))
    as_planned = pl.col("light") & (day == _EASY)
    verdict = pl.when(rest_day).then(_REST).when(as_planned).then(_GO).otherwise(day)
    said_alone = CHECKED_IN.expr(settings) & ~MEASURED.expr(settings)
    basis = pl.coalesce(
        pl.when(rest_day).then(pl.lit("planned_rest")),
        pl.when(unheard).then(pl.lit("no_reading")),
        pl.when(as_planned).then(pl.lit("easy_as_planned")),
        pl.when(said_alone & (voted == _GO)).then(pl.lit("check_in")),
        pl.when(voted.is_not_null() | (held_back > by_load.fill_null(_GO))).then(pl.lit("votes")),
        pl.when(by_load.is_not_null()).then(pl.lit("load_alone")),
        pl.lit("missing"),
    )
    own_ceiling = pl.when(pl.col("domain") == "recovery").then(ceiling)
    # A breaker of the user's own may limit the planned sport alone, however seldom it is done.
    limited = (pl.col("domain") == _planned_sport()) & pl.col("ceiling").is_not_null()
    by_limit = pl.when(limited & ceiling.is_null()).then(_EASY)
    reason = pl.coalesce(
        "changed_by",
        "stand_in_by",
        pl.when(pl.col("escalation_cause").is_not_null()).then("escalation"),
        pl.when(by_limit.is_not_null()).then("ceiling_by"),
        pl.col("domain") + "_status",
    )
    decided_by = pl.coalesce(
        pl.when(held_back > others.fill_null(_GO)).then(pl.lit("endurance_status")),
        pl.when(ceiling == voted).then("capped_by"),
        pl.when(caution == voted).then(reason).drop_nulls().first().over("date"),
        pl.lit(_LOAD_RULE.id),
    )
    return (
        rows.join(on_recovery, on="date", how="left", maintain_order="left")
        .with_columns(
            caution=pl.max_horizontal(_vote(), own_ceiling, by_limit),
            by_load=_by_load(settings),
            endurance_caution=_endurance_caution(),
            unheard=_UNHEARD.expr(settings) & ~direct,
        )
        .with_columns(voted=pl.max_horizontal(caution.max().over("date"), ceiling))
        .with_columns(
            vote=pl.when(~unheard).then(_named(caution)),
            verdict=_named(verdict).fill_null("no_call"),
            verdict_basis=basis,
            decided_by=pl.when(day > _GO).then(decided_by),
            endurance_vote=pl.when(~unheard).then(_named(held_back)),
            endurance_action=_endurance_action(verdict, others),
        )
    )


def _planned_sport() -> pl.Expr:
    """Its domain. An effort in no known sport meets the limits on running."""
    unnamed = pl.when(pl.col("session_intensity").is_not_null()).then(pl.lit("run"))
    sport = pl.col("session_sport").fill_null(unnamed)
    return pl.when(~pl.col("light")).then(sport.replace_strict(SPORT_DOMAINS, default=None))


def _endurance_caution() -> pl.Expr:
    action = pl.col("endurance_action")
    caveat = pl.col("endurance_detail").str.json_path_match("$.caveat") == CONVERSATIONAL
    votes = (pl.col("voting_sport") == "endurance") & ~is_aside(_LOAD_RULE.cause)
    return pl.when(votes & ((_caution(action) > _GO) | caveat)).then(_EASY)


def _endurance_action(verdict: pl.Expr, others: pl.Expr) -> pl.Expr:
    """It meets no cross-domain rule and no ceiling, so the verdict bounds it."""
    action, speaks = pl.col("endurance_action"), pl.col("endurance_caution").is_not_null()
    tempo_stands = speaks & (action == TEMPO) & (others.fill_null(_GO) == _GO)
    barred = is_injured(pl.col("endurance_sport"))
    return (
        pl.when(action.is_null() | ((action == DEFER) & ~barred))
        .then(action)
        .when(barred | (verdict == _REST))
        .then(pl.lit(REST))
        .when(verdict == _EASY)
        .then(pl.when(tempo_stands).then(action).otherwise(pl.lit(EASY_AEROBIC)))
        .when(verdict == _GO)
        .then(pl.lit(RUN))
        .otherwise(pl.lit(DEFER))
    )


def _vote() -> pl.Expr:
    action, domain = pl.coalesce("stand_in", "action"), pl.col("domain")
    about_recovery = (pl.col("escalation_cause") == _REST_CAUSE) | pl.col(
        "blocked_for"
    ).list.contains(_REST_CAUSE)
    caveat = pl.col("action_detail").str.json_path_match("$.caveat") == CONVERSATIONAL
    own = (
        pl.when((action == ESCALATE) & about_recovery)
        .then(_REST)
        .when(action.is_in(ladders.AS_PLANNED) & caveat)
        .then(_EASY)
        .otherwise(_caution(action))
    )
    return (
        pl.when((domain == "recovery") | (domain == pl.col("voting_sport")))
        .then(own)
        .when(action == REPAY_SLEEP, ~is_aside("sleep"))
        .then(_EASY)
    )


def _by_load(settings: SynthesisSettings) -> pl.Expr:
    high = _LOAD_RULE.triggers[0].when.expr(settings) & ~is_aside(_LOAD_RULE.cause)
    return pl.when(high).then(_EASY).when(pl.col("acwr_ratio").is_not_null()).then(_GO)


def _caution(action: pl.Expr) -> pl.Expr:
    return action.replace_strict(_CAUTION, default=None, return_dtype=pl.Int64)


def _named(caution: pl.Expr) -> pl.Expr:
    return caution.replace_strict(dict(enumerate(VOTES)), default=None, return_dtype=pl.String)
