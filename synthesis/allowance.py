"""The most that a day allows. The advice sizes each session by it, and nothing else decides it."""

import polars as pl

from domains.conditions import Compare, Condition, all_of, is_, set_aside
from domains.running.rules import LOW_READINESS
from domains.vocabulary import MOBILITY, TEMPO
from synthesis import ladders
from synthesis.settings import SynthesisSettings

COLUMNS = ("allows", "most_minutes")
EASY_LINE = Compare("sleep_hours", "<", "classify.sleep.sleep_debt_band.mild_min_hours")
_IN_RANGE = "advice.near_miss.in_range_sd"
_OTHERWISE_WELL = all_of(
    Compare("hrv_sd_out", "<", _IN_RANGE),
    Compare("resting_hr_sd_out", "<", _IN_RANGE),
    ~is_("soreness_self_report", "high"),
    ~is_("energy_self_report", "low"),
    ~LOW_READINESS,
)
_UNWELL = Compare("status_unwell", ">", 0) & ~set_aside("unwell")
CONDITIONS: tuple[Condition, ...] = (EASY_LINE, _OTHERWISE_WELL, _UNWELL)
# A sport's view of recovery only repeats the night, once the vitals are in range.
_OF_THE_NIGHT = ("sleep_debt_band", "recovery_adjacent_band")
_NIGHT_RULE = "X1a"


def with_allowance(rows: pl.LazyFrame, settings: SynthesisSettings) -> pl.LazyFrame:
    """Adds `allows` and `most_minutes` to rows that have their verdict.

    From most to least, a day allows: any, less_work, tempo, easy, mobility, walk, nothing. An easy
    session's day is a go, and may still allow no more than that.
    """
    verdict, easing = pl.col("verdict"), pl.col("vote").eq_missing("easy")
    by_sport = pl.col("endurance_vote").is_not_null()
    only_tempo = (~easing | (pl.col("action") == TEMPO)).all().over("date") & (
        ~by_sport | (pl.col("endurance_action") == TEMPO)
    )
    stretches = (pl.col("domain") == "recovery") & (pl.col("action") == MOBILITY)
    cases = {
        "nothing": _UNWELL.expr(settings) & (verdict == "rest"),
        "mobility": (verdict == "rest") & stretches.any().over("date"),
        "walk": verdict == "rest",
        "less_work": (verdict == "easy") & _is_near_miss(settings),
        "tempo": (verdict == "easy") & only_tempo & (easing.any().over("date") | by_sport),
        "easy": (verdict == "easy") | (pl.col("verdict_basis") == "easy_as_planned"),
        "any": verdict == "go",
    }
    lengths = (
        pl.col(detail).str.json_path_match("$.target_duration_minutes").cast(float, strict=False)
        for detail in ("action_detail", "planned_detail")
    )
    asked = pl.coalesce(lengths)
    return rows.with_columns(
        allows=pl.coalesce(pl.when(holds).then(pl.lit(name)) for name, holds in cases.items()),
        most_minutes=pl.when(easing, asked.is_between(1, 1440))
        .then(asked)
        .min()
        .over("date")
        .round()
        .cast(pl.Int64),
    )


def _is_near_miss(settings: SynthesisSettings) -> pl.Expr:
    """The night was just under the easy line, and nothing else counts against the day."""
    if not settings.calibration.personal:
        return pl.lit(False)
    under_min = ((EASY_LINE.line(settings) - pl.col("sleep_hours")) * 60).round(1)
    was_close = (under_min > 0) & (under_min <= settings.advice.near_miss.within_min)
    firing, concern = pl.element().struct, pl.element().struct.field("band")
    other_rule = (firing.field("rule_id") != _NIGHT_RULE) & (firing.field("state") != "overridden")
    other_firing = pl.col("firings").list.eval(other_rule & firing.field("action").is_not_null())
    # A domain that has no concern and holds back all the same has a reason of its own.
    for_the_night = pl.col("concerns").list.eval(concern.is_in(_OF_THE_NIGHT)).list.all() & (
        (pl.col("concerns").list.len() > 0) | pl.col("planned_action").is_in(ladders.AS_PLANNED)
    )
    explained = pl.all_horizontal(
        pl.col("domain") != "sleep",
        pl.col("author").ne_missing("agent") | pl.col("planned_action").is_in(ladders.AS_PLANNED),
        pl.col("ceiling").is_null(),
        pl.col("escalation_cause").is_null(),
        ~other_firing.list.any(),
        for_the_night.fill_null(False),
    )
    sport_concerns = pl.col("endurance_concerns").list.set_difference([LOW_READINESS.signal])
    return pl.all_horizontal(
        was_close,
        _OTHERWISE_WELL.expr(settings),
        (explained | pl.col("vote").ne_missing("easy")).all().over("date"),
        pl.col("endurance_vote").is_null() | (sport_concerns.list.len() == 0),
        pl.col("session_intensity").ne_missing("race"),
    ).fill_null(False)
