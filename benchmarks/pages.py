"""`python -m benchmarks.pages [RUNS]`: each page on ten years of history, against one year."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx

from benchmarks import homes
from benchmarks.timing import Timing, medians
from health_assets.base.home import Home

PAGES = {
    "Today": "/",
    "Ahead": "/ahead",
    "Log": "/log",
    "Lifts": "/lifts",
    "Trends, 28 days": "/trends",
    "Trends, all time": "/trends?days=all",
    "A day": "/day",
    "Week": "/week",
    "What if": "/what-if",
    "What if, with a replay": "/what-if?circuit_breakers.sleep_critical.value=5.5",
    "Settings": "/settings",
}


@contextmanager
def serving(home: Home) -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "health_assets", "ui", "--pages-only", "--port", "0"]
    environ = os.environ | home.environ()
    with subprocess.Popen(command, env=environ, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout and re.search(
                r"(http\S+)\?token=(\S+)", process.stdout.readline()
            )
            if not address:
                sys.exit("`hai ui` did not start.")
            with httpx.Client(base_url=address[1], timeout=120, trust_env=False) as client:
                client.headers["authorization"] = f"token {address[2]}"
                yield client
        finally:
            process.terminate()


def start(home: Home) -> Timing:
    """From the command to the whole of the Today page."""
    started = time.perf_counter()
    with serving(home) as client:
        client.get("/").raise_for_status()
        return Timing(time.perf_counter() - started, 0)


def load(client: httpx.Client, path: str) -> Timing:
    """The server's answer. The browser's drawing is not in it."""
    return Timing(client.get(path).raise_for_status().elapsed.total_seconds(), 0)


def measure(folder: Path, runs: int) -> Iterator[tuple[str, list[Timing]]]:
    one, ten = Home.at(folder / "one"), Home.at(folder / "ten")
    homes.write(one, 365)
    homes.write(ten, 3650)
    yield "Start, to Today", medians(runs, partial(start, one), partial(start, ten))
    with serving(one) as short, serving(ten) as long:
        for name, path in PAGES.items():
            yield name, medians(runs, partial(load, short, path), partial(load, long, path))


if __name__ == "__main__":
    print("| Page | One year | Ten years | Ten / one |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        for page, (year, decade) in measure(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 7):
            ratio = decade.wall_s / year.wall_s
            print(f"| {page} | {year.wall_s:.3f} s | {decade.wall_s:.3f} s | {ratio:.2f} |")
