"""How well real runners' races are predicted from the days before each, beside Riegel's formula.

    python -m benchmarks.coach [RUNNERS]

RUNNERS holds races.csv and a file of runs for each runner. It is other people's health data, so it
is not part of the project. The exit code is 1 if a figure misses its aim.
"""

import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from statistics import fmean

import polars as pl

from benchmarks import programme
from domains.steps.frame import zones_on
from domains.steps.zones import RACES, Prediction
from domains.zone_settings import ZoneSettings
from domains.zones.table import zones
from health_assets.base.home import Home
from health_assets.ingest.files import import_paths
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.settings.edit import change
from health_assets.settings.load import load_settings
from health_assets.store import raw

RUNNERS = Path(__file__).parents[2] / "shared" / "cohort" / "runners"
MOST_OF_RIEGELS, IN_RANGE = 0.8, (0.7, 0.9)
# The two numbers that were fitted to these races, over values that a coach would accept.
CANDIDATES = [
    ZoneSettings(threshold_hr_share=share, marathon_slowing=slowing)
    for share, slowing in product((0.85, 0.87, 0.89, 0.91), (0.15, 0.25, 0.35, 0.45))
]


@dataclass(frozen=True)
class Race:
    runner: str
    date: date
    distance_m: float
    duration_s: int

    def error(self, seconds: float) -> float:
        return abs(seconds / self.duration_s - 1)


def runner_home(path: Path, folder: Path) -> tuple[Home, Run]:
    """The runner's file in a home of their own, and the days that it covers."""
    home = Home.at(folder / path.stem)
    home.create()
    change(home, {"profile": {"timezone": "UTC"}})
    import_paths(home, [path], units="metric")
    settings = load_settings(home)
    dates = raw.read(home, settings.evidence_fields())["date"].sort()
    return home, Run(settings, dates[0], dates[-1])


def predicted(race: Race, workouts: pl.DataFrame, settings: ZoneSettings) -> Prediction | None:
    eve = race.date - timedelta(days=1)
    before = workouts.filter(pl.col("date") <= eve)
    days = pl.date_range(workouts["date"][0], eve, eager=True).alias("date")
    return zones_on(zones(days, before, None, settings), eve).predicted(race.distance_m)


def riegels(race: Race, workouts: pl.DataFrame) -> float:
    """From the best outdoor run of 3 km or more in the 180 days before."""
    runs = workouts.filter(
        pl.col("date").is_between(race.date - timedelta(days=180), race.date, closed="left"),
        pl.col("distance_m") >= 3000,
        pl.col("indoor").is_null(),
    )
    seconds = pl.col("duration_s") * (race.distance_m / pl.col("distance_m")) ** 1.06
    return float(runs.select(seconds.min()).item())


def left_out_error(races: Sequence[Race], workouts: Mapping[str, pl.DataFrame]) -> float:
    """Each runner's races, predicted with the numbers that suit the other runners best."""
    errors = [
        {
            race: race.error(found.seconds)
            for race in races
            if (found := predicted(race, workouts[race.runner], settings))
        }
        for settings in CANDIDATES
    ]

    def fitted_without(runner: str) -> dict[Race, float]:
        return min(errors, key=lambda by: fmean(e for r, e in by.items() if r.runner != runner))

    return fmean(fitted_without(race.runner)[race] for race in errors[0])


def predictions_hold(races: Sequence[Race], workouts: Mapping[str, pl.DataFrame]) -> bool:
    made = {race: predicted(race, workouts[race.runner], ZoneSettings()) for race in races}
    found = {race: each for race, each in made.items() if each}
    ours = {race: race.error(each.seconds) for race, each in found.items()}
    theirs = {race: race.error(riegels(race, workouts[race.runner])) for race in found}
    for metres, name in RACES.items():
        if some := [race for race in found if race.distance_m == metres]:
            mine, riegel = (fmean(errors[race] for race in some) for errors in (ours, theirs))
            print(f"{name}, {len(some)} races: {mine:.1%} off, and Riegel {riegel:.1%}")
    mine, riegel = fmean(ours.values()), fmean(theirs.values())
    inside = fmean(each.low_s <= race.duration_s <= each.high_s for race, each in found.items())
    left_out = left_out_error(races, workouts)
    print(f"Predicted: {len(found)} of {len(races)} races")
    print(f"Mean error: {mine:.1%}, and Riegel {riegel:.1%}")
    print(f"Ours / Riegel's: {mine / riegel:.2f} (at most {MOST_OF_RIEGELS})")
    print(f"Fitted without each runner in turn: {left_out:.1%}, or {left_out / riegel:.2f}")
    print(f"In the range: {inside:.0%} ({IN_RANGE[0]:.0%} to {IN_RANGE[1]:.0%})")
    is_close = mine <= MOST_OF_RIEGELS * riegel
    return len(found) == len(races) and is_close and IN_RANGE[0] <= inside <= IN_RANGE[1]


def main() -> int:
    folder = Path(sys.argv[1]) if sys.argv[1:] else RUNNERS
    listed = pl.read_csv(folder / "races.csv", try_parse_dates=True)
    races = [Race(**row) for row in listed.iter_rows(named=True)]
    with tempfile.TemporaryDirectory() as scratch:
        names = dict.fromkeys(race.runner for race in races)
        homes = {name: runner_home(folder / f"{name}.csv", Path(scratch)) for name in names}
        workouts = {name: run_stages(*each, "workouts")["workouts"] for name, each in homes.items()}
        held = [predictions_hold(races, workouts), programme.report(folder, workouts)]
        return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
