"""Each day's states, and the notable ones among them."""

from typing import NamedTuple

import polars as pl

from domains.signals.declared import SIGNALS
from domains.signals.vitals import VITALS
from synthesis.insight_kinds import KINDS, PLAIN_WORDS, STAGE_KINDS, WORKOUT
from synthesis.insight_score import ORDINARY
from synthesis.insight_settings import InsightSettings
from synthesis.settings import SynthesisSettings

_DAY = pl.col("date")
_EVE = _DAY - pl.duration(days=1)
_SCORE, _MADE_FROM = pl.col("recovery_score"), pl.col("made_from")
_NO_NUMBER = pl.lit(None, pl.Float64)
# A distance that is a threshold on paper may fall just short of it in floating point.
_SLACK = 1e-9


class _State(NamedTuple):
    holds: pl.Expr
    what: pl.Expr
    when: pl.Expr
    direction: pl.Expr = pl.lit(None, pl.String)
    deviation_sd: pl.Expr = _NO_NUMBER
    score: pl.Expr = _NO_NUMBER
    also_from: pl.Expr = pl.lit(None, pl.String)


def insights(
    snapshot: pl.DataFrame, scores: pl.DataFrame, settings: SynthesisSettings
) -> pl.DataFrame:
    """A row for each state that holds on a day, with the fields of `Insight`."""
    states = _daily(settings.insights) | _notable(settings.insights)
    signals = {name for state in states.values() for e in state for name in e.meta.root_names()}
    days = snapshot.lazy().select(sorted(signals - {"recovery_score", "made_from"}))
    joined = days.join(scores.lazy(), on="date", how="left").collect().lazy()
    rows = [_rows(joined, name, state) for name, state in states.items()]
    return pl.concat(rows).sort("date", maintain_order=True).collect()


def _rows(days: pl.LazyFrame, name: str, state: _State) -> pl.LazyFrame:
    kind = KINDS[name]
    read = dict.fromkeys(state.holds.meta.root_names())
    categories = list(dict.fromkeys(SIGNALS[n].category if n in SIGNALS else n for n in read))
    return days.filter(state.holds).select(
        id=pl.format(f"{name}_{{}}", _DAY),
        date=_DAY,
        kind=pl.lit(name),
        categories=pl.concat_list(*map(pl.lit, categories), state.also_from).list.drop_nulls(),
        what=state.what,
        why=pl.lit(kind.why),
        when=state.when,
        citation=pl.lit(kind.citation),
        requires_caveat=pl.lit(True),
        notable=pl.lit(kind.notable),
        direction=state.direction,
        deviation_sd=state.deviation_sd.round(1),
        score=state.score.cast(pl.Int64),
    )


def _daily(limits: InsightSettings) -> dict[str, _State]:
    morning = pl.format("the morning of {}", _DAY)
    night = pl.format("the night to {}", _DAY)
    load = _distance("Training load", "load_z_30d", pl.format("the day of {}", _EVE), limits)
    return {
        "hrv": _distance("HRV", "hrv_z_30d", morning, limits),
        "resting_hr": _distance("Resting heart rate", "resting_hr_z_30d", morning, limits),
        "sleep": _distance("Sleep", "sleep_z_30d", night, limits),
        **{
            kind: _distance(label, f"{kind}_z_30d", night, limits)
            for kind, label in STAGE_KINDS.items()
        },
        # TRIMP is a share of the reserve above resting heart rate, and so moves with it.
        "load": load._replace(also_from=pl.when("load_is_estimated").then(pl.lit("resting_hr"))),
        "recovery_score": _State(
            _SCORE.is_not_null(),
            pl.format(
                "Your recovery score is {} out of 100, from {}. "
                f"An ordinary morning is {ORDINARY}.",
                _SCORE.cast(pl.Int64),
                _made_from(),
            ),
            morning,
            score=_SCORE,
            also_from=_MADE_FROM,
        ),
    }


def _made_from() -> pl.Expr:
    """As "sleep, HRV and resting heart rate"."""
    nouns = {"sleep": "sleep"} | {vital.category: vital.noun for vital in VITALS.values()}
    named = _MADE_FROM.list.eval(pl.element().replace(nouns))
    return named.list.join(", ").str.replace(", ([^,]*)$", " and $1")


def _plain(z: pl.Expr) -> pl.Expr:
    size = z.abs().round(1)
    return pl.coalesce(
        pl.when(size <= most).then(pl.lit(f" {words}")) for most, words in PLAIN_WORDS.items()
    )


def _distance(subject: str, signal: str, when: pl.Expr, limits: InsightSettings) -> _State:
    z = pl.col(signal)
    size = z.abs().round(1)
    what = (
        pl.when(size == 0)
        .then(pl.lit(f"{subject} is at your 30-day baseline."))
        .otherwise(
            pl.format(f"{subject} is {{}} SD {{}} your 30-day baseline.", size, _side(z))
            + _plain(z)
        )
    )
    direction = pl.when(size <= limits.usual_within_sd).then(pl.lit("usual")).otherwise(_side(z))
    return _State(z.is_finite(), what, when, direction, z)


def _notable(limits: InsightSettings) -> dict[str, _State]:
    hrv, trend = pl.col("hrv_z_30d"), pl.col("resting_hr_trend_sd")
    rank, share = pl.col("hr_recovery_rank"), limits.heart_rate_recovery_share + _SLACK
    nights = pl.col("own_short_nights_streak")
    morning = pl.format("the morning of {}", _DAY)
    return {
        "hrv_drop": _State(
            hrv.is_finite() & (hrv <= _SLACK - limits.hrv_drop_sd),
            pl.format("HRV has dropped to {} SD below your 30-day baseline.", hrv.abs().round(1))
            + _plain(hrv),
            morning,
            _side(hrv),
            hrv,
        ),
        "recovery_low": _State(
            _SCORE.lt(limits.recovery_low_score),
            pl.format(
                f"Your recovery score is under {limits.recovery_low_score:g}, from {{}}.",
                _made_from(),
            ),
            morning,
            score=_SCORE,
            also_from=_MADE_FROM,
        ),
        "resting_hr_trend": _State(
            trend.is_finite() & (trend.abs() >= limits.resting_hr_trend_sd - _SLACK),
            pl.format(
                "Resting heart rate has {} three days running, by {} SD in all.",
                _side(trend, "risen", "fallen"),
                trend.abs().round(1),
            )
            + _plain(trend),
            pl.format("the three days to {}", _DAY),
            _side(trend),
            trend,
        ),
        WORKOUT: _State(
            (rank <= share) | (rank >= 1 - share),
            pl.format(
                f"Your heart rate's fall after a workout was among your {{}} {share:.0%}.",
                _side(rank - 0.5, "fastest", "slowest"),
            ),
            pl.format("the workout of {}", _EVE),
            _side(rank - 0.5),
        ),
        "short_sleep_streak": _State(
            nights >= limits.short_sleep_nights,
            pl.format("Sleep has been short for {} nights running.", nights),
            pl.format("the nights to {}", _DAY),
            pl.lit("below"),
        ),
    }


def _side(value: pl.Expr, over: str = "above", under: str = "below") -> pl.Expr:
    return pl.when(value > 0).then(pl.lit(over)).otherwise(pl.lit(under))
