"""Ten years through the rules in one process, and in from intervals.icu's two CSV files."""

import random
import statistics
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from benchmarks.timing import hai
from health_assets.actions.demo.athlete import write_history
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.settings.load import load_settings

DAYS = 3650


def measure(folder: Path, runs: int) -> dict[str, float]:
    home = Home.at(folder / "stages")
    today = clock.today(home)
    write_history(home, today, DAYS)
    run = Run(load_settings(home), today, today)
    inputs = {name: frame for name, frame in run_stages(home, run).items() if name != "breakers"}
    all_s = _median_s(runs, lambda: run_stages(home, run))
    breakers_s = _median_s(runs, lambda: run_stages(home, run, "breakers", given=inputs))
    files, empty = _intervals_files(folder, today), Home.at(folder / "imported")
    imported = hai(empty, "import", *files) + hai(empty, "today")
    return {
        "all_stages_s": round(all_s, 3),
        "breakers_s": round(breakers_s, 3),
        "breakers_over_all_stages": round(breakers_s / all_s, 2),
        "intervals_csv_import_and_plan_s": round(imported.wall_s, 2),
    }


def _median_s(runs: int, work: Callable[[], object]) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(runs))


def _intervals_files(folder: Path, today: date) -> list[Path]:
    rng, days = random.Random(0), [today - timedelta(back) for back in range(DAYS)]
    wellness = ["date,restingHR,hrv,sleepSecs,steps,ctlLoad"]
    activities = ["id,start_date_local,type,moving_time,distance,icu_training_load"]
    for day in days:
        load = rng.choice([0, 45, 70, 120])
        night = f"{rng.randint(46, 55)},{rng.randint(50, 80)},{rng.randint(22_000, 31_000)}"
        wellness.append(f"{day},{night},{rng.randint(4000, 18_000)},{load}")
        if load:
            activities.append(f"i{day:%Y%m%d},{day}T07:00:00,Run,{load * 50},{load * 150},{load}")
    paths = [folder / "wellness.csv", folder / "activities.csv"]
    for path, lines in zip(paths, (wellness, activities), strict=True):
        path.write_text("\n".join(lines))
    return paths
