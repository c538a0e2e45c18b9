"""How the mornings that we hold back were rated, how often people are told to rest, and whether
bad mornings planted among theirs are caught.

    python -m benchmarks.advice [COHORT]

COHORT holds soccermon/*.csv, lifesnaps/*.csv and whoop/*/. It is other people's health data, so it
is not part of the project. Each person is imported into a home of their own, with the default
settings and no check-in. The exit code is 1 if a figure misses its aim.
"""

import operator
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import polars as pl

from health_assets.base.home import Home
from health_assets.base.output import columns
from health_assets.ingest.files import import_paths
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.settings.edit import change
from health_assets.settings.load import load_settings
from health_assets.store import raw
from sources import rolling

COHORT = Path(__file__).parents[2] / "shared" / "cohort"
ZONES = {"w4": "America/Los_Angeles", "w5": "Europe/Istanbul"}
WHOOP_RED_TO, WHOOP_GREEN_FROM = 33, 67
FIRST_NIGHT = 15
PLANTED_EVERY_DAYS = 10
WORST_FROM_SD = -1.5
GROUPS = ("soccermon/s*.csv", "lifesnaps/*.csv", "whoop/*/")

VERDICT, SCORE = pl.col("verdict"), pl.col("training_readiness")
REST, GO = VERDICT == "rest", VERDICT == "go"
HELD_BACK, RATED = VERDICT.is_in(["easy", "rest"]), pl.col("rated_sd")
WORST = RATED <= WORST_FROM_SD


@dataclass(frozen=True)
class Person:
    name: str
    home: Home
    run: Run
    given: dict[str, pl.DataFrame]
    evidence: pl.DataFrame

    def mornings(self, changes: pl.DataFrame | None = None) -> pl.DataFrame:
        """Those with a night, from the fifteenth. The rules never see the vendor's score."""
        pull = self.given["pull"].with_columns(training_readiness=pl.lit(None, pl.Float64))
        if changes is not None:
            is_day = pl.col("kind") == "day"
            pull = pl.concat([pull.filter(is_day).update(changes, on="date"), pull.filter(~is_day)])
        plans = run_stages(self.home, self.run, "synthesis", given=self.given | {"pull": pull})[
            "synthesis"
        ]
        verdicts = plans.unique("date").select("date", "verdict", "decided_by")
        nights = self.evidence.drop_nulls("sleep_hours").slice(FIRST_NIGHT - 1)
        return nights.join(verdicts, on="date", maintain_order="left")


def person(path: Path, folder: Path) -> Person:
    home = Home.at(folder / path.stem)
    home.create()
    change(home, {"profile": {"timezone": ZONES.get(path.name, "America/New_York")}})
    import_paths(home, [path])
    settings = load_settings(home)
    dates = raw.read(home, settings.evidence_fields())["date"].sort()
    run = Run(settings, dates[0], dates[-1])
    frames = run_stages(home, run, "clean")
    return Person(path.stem, home, run, {n: frames[n] for n in ("pull", "intake")}, frames["clean"])


def _earlier(name: str, measure: Callable[..., pl.Expr], ln: bool = False) -> pl.Expr:
    value = pl.col(name).log() if ln else pl.col(name)
    return measure(value, 60, min_samples=FIRST_NIGHT - 1).shift()


def _raised(name: str, by: float) -> pl.Expr:
    return pl.when(_earlier(name, pl.Expr.rolling_mean).is_not_null()).then(pl.col(name) + by)


def _sds_out(name: str, sds: float, ln: bool = False) -> pl.Expr:
    moved = _earlier(name, pl.Expr.rolling_mean, ln) + sds * _earlier(name, pl.Expr.rolling_std, ln)
    return moved.exp() if ln else moved


@dataclass(frozen=True)
class Plant:
    """The `values` replace the readings of `days` days running. The last is judged."""

    label: str
    values: dict[str, pl.Expr]
    caught: pl.Expr
    days: int = 1

    def outcomes(self, who: Person) -> pl.Series:
        place = pl.int_range(pl.len()) % PLANTED_EVERY_DAYS
        days = who.evidence.select("date", **self.values).with_columns(place=place)
        whole = pl.all_horizontal(pl.col(*self.values).is_not_null())
        judged = days.filter(place == self.days - 1, rolling.streak(whole) >= self.days)
        mornings = who.mornings(days.filter(place < self.days).drop("place"))
        return mornings.join(judged, on="date", how="semi").select(self.caught).to_series()


PLANTS = (
    Plant(
        "Half a usual night gives rest",
        {"sleep_hours": _earlier("sleep_hours", pl.Expr.rolling_median) / 2},
        REST,
    ),
    Plant(
        "Two days of +1.5 °C, +3 breaths and +8 bpm give rest",
        {
            name: _raised(name, by)
            for name, by in (("skin_temp_c", 1.5), ("respiratory_rate", 3), ("resting_hr", 8))
        },
        REST,
        days=2,
    ),
    Plant(
        "HRV and resting HR both 2.5 SD out give no go",
        {
            "hrv_rmssd_ms": _sds_out("hrv_rmssd_ms", -2.5, ln=True),
            "resting_hr": _sds_out("resting_hr", 2.5),
        },
        ~GO,
    ),
)


@dataclass(frozen=True)
class Figure:
    label: str
    value: float
    aim: float
    meets: Callable[[float, float], bool]
    is_share: bool = True

    def row(self) -> tuple[str, ...]:
        value, aim = (f"{n:.1%}" if self.is_share else f"{n:.3g}" for n in (self.value, self.aim))
        side = "at most" if self.meets is operator.le else "at least"
        return self.label, value, f"{side} {aim}", "" if self.is_met else "MISSED"

    @property
    def is_met(self) -> bool:
        return self.meets(self.value, self.aim)


def _mean(mornings: pl.DataFrame, holds: pl.Expr) -> float:
    return float(mornings.select(holds.mean()).item())


def rated_mornings(players: list[Person], ratings_csv: Path) -> pl.DataFrame:
    """Each player's own readiness, which the rules never see, in SDs from her own mean."""
    readiness = pl.col("readiness")
    ratings = pl.read_csv(ratings_csv, try_parse_dates=True).drop_nulls()
    ratings = ratings.with_columns(
        rated_sd=((readiness - readiness.mean()) / readiness.std()).over("player")
    )
    each = (who.mornings().with_columns(player=pl.lit(who.name)) for who in players)
    return pl.concat(each).join(ratings.filter(RATED.is_finite()), on=["player", "date"])


def _rated_lower_sd(held: pl.DataFrame, rated: pl.DataFrame) -> float:
    return _mean(rated.filter(~HELD_BACK), RATED) - _mean(held, RATED)


def outcomes(rated: pl.DataFrame) -> Iterator[Figure]:
    worst, players = rated.filter(WORST), rated["player"].n_unique()
    label = f"SoccerMon, {players} players: held back, of {rated.height} mornings"
    yield Figure(label, _mean(rated, HELD_BACK), 0.17, operator.le)
    yield Figure(f"  of their {worst.height} worst", _mean(worst, HELD_BACK), 0.28, operator.ge)
    lower = _rated_lower_sd(rated.filter(HELD_BACK), rated)
    yield Figure("  rated lower than the others, SD", lower, 0.4, operator.ge, is_share=False)


def by_rule(rated: pl.DataFrame) -> Iterator[tuple[str, ...]]:
    """Each morning that was held back counts for the one rule that decided it."""
    yield "Rule", "Mornings", "Of all", "Of the worst", "Rated lower, SD"
    worst = rated.filter(WORST).height
    for held in sorted(rated.filter(HELD_BACK).partition_by("decided_by"), key=len, reverse=True):
        yield (
            held["decided_by"][0],
            str(held.height),
            f"{held.height / rated.height:.1%}",
            f"{held.filter(WORST).height / worst:.1%}",
            f"{_rated_lower_sd(held, rated):.2f}",
        )


def figures(fitbit: list[Person], whoop: list[Person]) -> Iterator[Figure]:
    at_most, at_least = operator.le, operator.ge
    each = [who.mornings() for who in fitbit]
    rests = [_mean(mornings, REST) for mornings in each]
    longest = max(mornings.select(rolling.streak(REST).max()).item() for mornings in each)
    rarely = sum(rest <= 0.15 for rest in rests) / len(rests)
    yield Figure(f"LifeSnaps, {len(each)} people: median rest", median(rests), 0.10, at_most)
    yield Figure("  median go", median(_mean(m, GO) for m in each), 0.60, at_least)
    yield Figure("  people who rest on at most 15%", rarely, 0.80, at_least)
    yield Figure("  longest run of rest, mornings", longest, 7, at_most, is_share=False)
    each = [who.mornings() for who in whoop]
    pooled = pl.concat(mornings.select(VERDICT, SCORE) for mornings in each)
    red, green = pooled.filter(SCORE.le(WHOOP_RED_TO)), pooled.filter(SCORE.ge(WHOOP_GREEN_FROM))
    rest = median(_mean(mornings, REST) for mornings in each)
    yield Figure(f"WHOOP, {len(each)} people: median rest", rest, 0.10, at_most)
    yield Figure(f"  go on its {red.height} red mornings", _mean(red, GO), 0.10, at_most)
    yield Figure(f"  go on its {green.height} green mornings", _mean(green, GO), 0.80, at_least)
    yield Figure("  rest on its green mornings", _mean(green, REST), 0.03, at_most)
    for plant in PLANTS:
        caught = pl.concat(plant.outcomes(who) for who in (*fitbit, *whoop))
        yield Figure(f"{plant.label} ({caught.len()})", caught.sum() / caught.len(), 0.95, at_least)


def main() -> None:
    cohort = Path(sys.argv[1]) if len(sys.argv) > 1 else COHORT
    groups = [sorted(cohort.glob(pattern)) for pattern in GROUPS]
    if not all(groups):
        sys.exit(f"{cohort} lacks one of {', '.join(GROUPS)}. Name the cohort's folder.")
    with tempfile.TemporaryDirectory() as folder:
        players, *wearers = ([person(path, Path(folder)) for path in paths] for paths in groups)
        rated = rated_mornings(players, cohort / "soccermon" / "ratings.csv")
        found = [*outcomes(rated), *figures(*wearers)]
    print(columns([("Figure", "Measured", "Aim", ""), *(figure.row() for figure in found)]))
    print(f"\n{columns(list(by_rule(rated)))}")
    sys.exit(0 if all(figure.is_met for figure in found) else 1)


if __name__ == "__main__":
    main()
