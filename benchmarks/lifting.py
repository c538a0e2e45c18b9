"""How often a lift's `next` is what the lifter then did, beside "the same as last time".

    python -m benchmarks.lifting [SAMPLES]

SAMPLES holds hevy/ and strong/. They are other people's logs, so they are not part of the project.
Each file is one lifter, and each day is advised from the days before it. The lifters never saw the
advice, so this shows that it is plausible, and not that it works.
"""

import sys
import tempfile
from collections import Counter
from datetime import date
from itertools import pairwise
from pathlib import Path

import polars as pl

from domains.lifting.history import histories
from domains.lifting.progress import scored
from domains.lifting.routine import routine_for
from domains.lifting.settings import LiftingSettings
from domains.lifting.step import next_lift, plate_step_kg
from health_assets.base.home import Home
from health_assets.base.output import columns
from health_assets.ingest.files import import_paths
from health_assets.pipeline.refresh import fresh_store
from health_assets.store import tables

SAMPLES = Path(__file__).parents[2] / "shared" / "samples"
SETTINGS = LiftingSettings()
DATE = pl.col("date")


def sets_of(path: Path, folder: Path) -> pl.DataFrame:
    home = Home.at(folder / path.stem)
    home.create()
    import_paths(home, [path], units="metric")
    with fresh_store(home) as store:
        return tables.read(store, "sets")


def steps_on(sets: pl.DataFrame, day: date) -> Counter[str]:
    """A hit is a working set of that day within a plate step and a rep of what was said."""
    counts: Counter[str] = Counter()
    done = scored(sets.filter(day == DATE))
    earlier = sets.filter(day > DATE, pl.col("lift").is_in(done["lift"].implode()))
    for lift, history in histories(scored(earlier)).items():
        advised, last = next_lift(history, day, SETTINGS), history.sessions[-1]
        said = {
            "next": (advised.weight_kg - (advised.assistance_kg or 0), advised.reps),
            "same": (last.load_kg, last.reps),
        }
        own, step = done.filter(lift=lift).select("load_kg", "reps").rows(), plate_step_kg(history)
        counts["lifts"] += 1
        for name, (kg, reps) in said.items():
            counts[name] += any(abs(k - kg) <= step + 0.01 and abs(r - reps) <= 1 for k, r in own)
    return counts


def routine_on(sets: pl.DataFrame, day: date, last_day: date) -> Counter[str]:
    """A hit shares at least half of its lifts with the day, of the lifts in either."""

    def names(then: date) -> set[str]:
        return set(scored(sets.filter(then == DATE))["lift"])

    if not (routine := routine_for(sets, day, SETTINGS)):
        return Counter()
    done, said = names(day), {"due": names(routine.last_done), "again": names(last_day)}
    hits = (name for name, lifts in said.items() if 2 * len(lifts & done) >= len(lifts | done))
    return Counter(["days", *hits])


def row(path: Path, folder: Path) -> tuple[str, ...]:
    sets = sets_of(path, folder)
    days = scored(sets)["date"].unique().sort().to_list()
    counts: Counter[str] = Counter()
    for last_day, day in pairwise(days):
        counts += steps_on(sets, day) + routine_on(sets, day, last_day)

    def shares(total: str, *names: str) -> list[str]:
        count = counts[total]
        return [str(count), *(f"{counts[name] / count:.0%}" if count else "-" for name in names)]

    return (path.name, *shares("lifts", "next", "same"), *shares("days", "due", "again"))


def main(samples: Path) -> None:
    head = ("Log", "Lifts", "Next", "As last time", "Days", "Routine due", "As last time")
    paths = sorted(path for app in ("hevy", "strong") for path in (samples / app).glob("*.csv"))
    if not paths:
        sys.exit(f"No CSV is in {samples}/hevy or {samples}/strong. Name the folder that has them.")
    with tempfile.TemporaryDirectory() as folder:
        print(columns([head, *(row(path, Path(folder)) for path in paths)]))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else SAMPLES)
