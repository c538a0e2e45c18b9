"""What becomes of each session under its day's limits. This is the only place that says so."""

import polars as pl

from domains import vocabulary as v
from sources.sessions import EVE_MINUTES, PACED_SPORTS, REST
from synthesis.advice.model import INJURED, NEAR_MISS, RACE_TOMORROW, SUGGESTED
from synthesis.verdict import is_aside

# What a day's row must hold. A day ahead has no verdict, so only its status limits it.
LIMITS = pl.Schema(
    {
        "date": pl.Date(),
        **dict.fromkeys(("allows", "decided_by"), pl.String()),
        "most_minutes": pl.Int64(),
        "barred_sports": pl.List(pl.String),
        "injury_is_unnamed": pl.Boolean(),
        **{
            f"{domain}_{what}": pl.String()
            for domain in ("running", "strength")
            for what in ("action", "ceiling", "by")
        },
    }
)
_WITHOUT_IMPACT = ("ride", "swim", "walk")
_SPORT, _INTENSITY, _ALLOWS = pl.col("sport"), pl.col("intensity"), pl.col("allows")
_LIFTS = _SPORT.eq_missing("strength")
_IS_LIGHT = _INTENSITY.eq_missing("easy") & ~_LIFTS
_GOES_AHEAD = (v.PROCEED, v.RUN, v.DEFER)


def limits_of(synthesis: pl.DataFrame, snapshot: pl.DataFrame) -> pl.DataFrame:
    """A row for each day of the snapshot."""

    def of(domain: str, column: pl.Expr) -> pl.Expr:
        return column.filter(pl.col("domain") == domain).first()

    by = pl.coalesce("changed_by", "ceiling_by", pl.col("domain") + "_status")
    own = {"action": pl.col("action"), "ceiling": pl.col("ceiling"), "by": by}
    days = synthesis.group_by("date").agg(
        pl.first("allows", "decided_by", "most_minutes"),
        **{f"{d}_{name}": of(d, own[name]) for d in ("running", "strength") for name in own},
    )
    trains_anyway = is_aside("injury")
    injuries = snapshot.select(
        "date",
        barred_sports=pl.when(~trains_anyway).then("injured_sports"),
        injury_is_unnamed=~trains_anyway & pl.col("injury_bars_hard_sessions").fill_null(False),
    )
    return injuries.join(days, on="date", how="left", maintain_order="left").select(*LIMITS)


def with_changes(sessions: pl.DataFrame, limits: pl.DataFrame, races: pl.Series) -> pl.DataFrame:
    """Adds `how` and `because`, and turns `sport` and `intensity` into those that are advised.

    `how` is keep, trim, halve, tempo, ease, eve, swap or drop. What was planned moves to
    `planned_sport` and `planned_intensity`. `races` are the days that have one.
    """
    cases = _cases(races)
    how = pl.coalesce(
        *(pl.when(holds).then(pl.lit(how)) for holds, how, _ in cases), pl.lit("keep")
    )
    because = pl.lit(None, pl.String)
    for holds, _, reason in reversed(cases):
        because = pl.when(holds).then(reason).otherwise(because)
    rows = (
        sessions.lazy()
        .join(limits.lazy(), on="date", how="left", maintain_order="left")
        .with_columns(is_out=_is_out(), open_sport=_open_sport())
        .with_columns(how=how, because=because, planned_sport=_SPORT, planned_intensity=_INTENSITY)
    )
    chosen = pl.col("how")
    return rows.with_columns(
        sport=pl.when(chosen == "swap").then("open_sport").otherwise(_SPORT),
        intensity=pl.when(chosen.is_in(["keep", "trim"]))
        .then(_INTENSITY)
        .when(chosen == "tempo")
        .then(pl.lit("moderate"))
        .when(chosen != "drop")
        .then(pl.lit("easy")),
    ).collect()


def _cases(races: pl.Series) -> list[tuple[pl.Expr, str, pl.Expr]]:
    """When, how and because of what. The first that holds decides."""
    is_out, by_verdict, none = pl.col("is_out"), pl.col("decided_by"), pl.lit(None, pl.String)
    is_first = (~is_out).cum_sum().over("date") == 1
    rests = _ALLOWS.is_in(["mobility", "walk"])
    stroll = _SPORT.eq_missing("walk") & _INTENSITY.fill_null("easy").eq("easy")
    stretches = pl.col("named_type").eq_missing("mobility") & (_ALLOWS == "mobility")
    alone = is_out.all().over("date") & pl.col("date").is_first_distinct()
    is_injured = pl.col("barred_sports").list.contains(_SPORT).fill_null(False)
    own_by = pl.when(_LIFTS).then("strength_by").otherwise("running_by")
    why_out = pl.when(is_injured).then(pl.lit(INJURED)).otherwise(own_by)
    is_eve = (pl.col("date") + pl.duration(days=1)).is_in(races.implode())
    too_much = ~_IS_LIGHT | (pl.col("minutes") > EVE_MINUTES)
    by_habit = pl.col("source").is_in(["week", SUGGESTED])
    held_back = _ALLOWS.is_in(["less_work", "tempo", "easy"])
    # The verdict follows the hardest session, so a second one also meets its own sport's rules.
    own_action = pl.when(_LIFTS).then("strength_action").when(sport="run").then("running_action")
    limited = ~is_first & ~own_action.is_in(_GOES_AHEAD) & ~_IS_LIGHT
    is_paced = _SPORT.fill_null("run").is_in(PACED_SPORTS)
    return [
        (_SPORT == REST, "keep", pl.when(is_eve, source=SUGGESTED).then(pl.lit(RACE_TOMORROW))),
        (_ALLOWS == "nothing", "drop", by_verdict),
        (rests & ~is_out & (stroll | stretches), "keep", none),
        (rests & ~is_out & (_SPORT == "walk"), "ease", by_verdict),
        (rests, "drop", by_verdict),
        (is_out & alone & pl.col("open_sport").is_not_null() & held_back, "swap", why_out),
        (is_out, "drop", why_out),
        (is_eve & by_habit & too_much, "eve", pl.lit(RACE_TOMORROW)),
        (_IS_LIGHT, "keep", pl.when(is_eve, source=SUGGESTED).then(pl.lit(RACE_TOMORROW))),
        (_ALLOWS == "less_work", "trim", pl.lit(NEAR_MISS)),
        (held_back & (_INTENSITY == "long") & ~_LIFTS, "halve", by_verdict),
        (
            (_ALLOWS == "tempo") & is_first & is_paced & _INTENSITY.is_in(["hard", "race"]),
            "tempo",
            by_verdict,
        ),
        (held_back, "ease", by_verdict),
        (limited, "ease", own_by),
    ]


def _is_out() -> pl.Expr:
    """Whether the session's whole sport is ruled out: by an injury, a ceiling or its own rules."""
    no_impact = (v.CROSS_TRAIN, v.REST)
    runs = _SPORT.fill_null(pl.when(_INTENSITY.is_not_null()).then(pl.lit("run"))) == "run"
    no_running = pl.col("running_ceiling").is_in(no_impact) | (
        pl.col("running_action").is_in(no_impact) & (_ALLOWS != "any")
    )
    no_lifting = pl.any_horizontal(pl.col("strength_ceiling", "strength_action") == v.REST)
    return pl.any_horizontal(
        pl.col("barred_sports").list.contains(_SPORT), runs & no_running, _LIFTS & no_lifting
    ).fill_null(False)


def _open_sport() -> pl.Expr:
    barred = pl.col("barred_sports")
    free = (
        pl.when(~barred.list.contains(sport).fill_null(False)).then(pl.lit(sport))
        for sport in _WITHOUT_IMPACT
    )
    return pl.coalesce(free)
