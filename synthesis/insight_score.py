"""The recovery score, from the same deviations that the rules read. All numbers are defaults."""

import math

import polars as pl

from domains import lines
from domains.signals.vitals import VITALS
from domains.vocabulary import MOBILITY, REST
from synthesis.settings import SynthesisSettings

ORDINARY, MOST_AT_REST = 70, 49
# What each SD towards the bad side takes off the score's log-odds, by sharing category.
WEIGHTS = {
    "sleep": 0.45,
    "hrv": 0.35,
    "resting_hr": 0.15,
    "temperature": 0.15,
    "breathing": 0.15,
    "spo2": 0.15,
}
_BEST_SD, _WORST_SD = -2.0, 5.0
_BEST_NIGHT_SD, _HARD_STOP_SD = -0.5, 2.0
_READINGS_CAUSES = ("sleep", "strain", "recovery")
SIGNALS_READ = (
    *("sleep_hours", "hrv_ratio_vs_baseline", "resting_hr", "resting_hr_baseline"),
    *(f"{name}_sd_out" for name in VITALS),
    "questioned_vital",
    *sorted(lines.FOLLOWS[lines.HARD_STOP].reads | lines.FOLLOWS[lines.FULL_NIGHT].reads),
)


def scores(
    snapshot: pl.DataFrame,
    recovery: pl.DataFrame,
    breakers: pl.DataFrame,
    settings: SynthesisSettings,
) -> pl.DataFrame:
    """Each date's `recovery_score`, and the categories that it is `made_from`."""
    parts = _deviations(settings)
    strain = pl.sum_horizontal(WEIGHTS[name] * pl.col(name) for name in parts)
    odds = (math.log(ORDINARY / (100 - ORDINARY)) - strain).exp()
    score = (100 * odds / (1 + odds)).round()
    rests = pl.col("date").is_in(_rest_days(breakers, settings).implode())
    # A wild reading alone orders no rest, whatever band it falls in.
    racing = pl.col("date").is_in(_racing_days(recovery).implode()) & pl.col("resting_hr").gt(0)
    known = (pl.when(pl.col(name).is_not_null()).then(pl.lit(name)) for name in parts)
    return (
        snapshot.lazy()
        .select("date", **parts)
        .filter(pl.any_horizontal(pl.col("sleep", "hrv", "resting_hr").is_not_null()))
        .select(
            "date",
            recovery_score=pl.when(rests | racing)
            .then(score.clip(0, MOST_AT_REST))
            .otherwise(score),
            made_from=pl.concat_list(known).list.drop_nulls(),
        )
        .collect()
    )


def _deviations(settings: SynthesisSettings) -> dict[str, pl.Expr]:
    """In SD towards the bad side. A reading that the rules question counts as unknown."""
    # Until the usual values are known, the 14-day baselines stand in, as they do for the rules.
    early = {
        "hrv": -pl.col("hrv_ratio_vs_baseline").log() / 0.2,
        "resting_hr": (pl.col("resting_hr") - pl.col("resting_hr_baseline")) / 3,
    }
    parts = {"sleep": _night(settings)}
    for name, vital in VITALS.items():
        out = pl.col(f"{name}_sd_out")
        # The other vitals say nothing of recovery while they are near their usual.
        out = out.fill_null(early[name]) if name in early else (out - 1).clip(0)
        trusted = pl.col("questioned_vital").ne_missing(name)
        parts[vital.category] = pl.when(trusted).then(out.clip(_BEST_SD, _WORST_SD))
    return parts


def _night(settings: SynthesisSettings) -> pl.Expr:
    """The usual night is 0, and one at the hard stop counts as 2 SD."""
    stop = lines.value(lines.HARD_STOP, settings)
    usual = pl.col("usual_sleep_hours").fill_null(lines.value(lines.FULL_NIGHT, settings))
    usual = pl.max_horizontal(usual, stop + 1)
    short = (usual - pl.col("sleep_hours")) / (usual - stop)
    return (_HARD_STOP_SD * short).clip(_BEST_NIGHT_SD, _WORST_SD)


def _rest_days(breakers: pl.DataFrame, settings: SynthesisSettings) -> pl.Series:
    """Where an alarm on the readings orders rest. An override changes the plan, not the body."""
    resting = [
        name
        for name, breaker in settings.enabled_breakers().items()
        if breaker.cause in _READINGS_CAUSES
        and breaker.binding_ceilings().get("recovery") in (MOBILITY, REST)
    ]
    binds = pl.col("state").is_in(["enforced", "overridden"])
    return breakers.filter(pl.col("breaker").is_in(resting), binds)["date"]


def _racing_days(recovery: pl.DataFrame) -> pl.Series:
    """A resting heart rate this high is part of every rest that the recovery rules order."""
    return recovery.filter(pl.col("resting_hr_band") == "well_above")["date"]
