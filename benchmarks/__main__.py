"""Times hai beside health-agent-infra, and prints the ratios."""

import argparse
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks import commands

_HEADINGS = ("Work", "Ours", "Reference", "Ours / reference", "Ten years", "Ten / one", "Peak")
# The most that each may take of the reference's time, and the aim.
_LIMITS = {
    commands.WAIT: (0.3, 0.15),
    commands.DAILY: (0.75, 0.5),
    commands.BACKFILL: (1 / 50, 1 / 150),
    commands.TODAY: (0.75, 0.5),
}


def _line(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def _against_limits(rows: Mapping[str, commands.Row]) -> Iterator[str]:
    for work, (must, aim) in _LIMITS.items():
        ours, reference = rows[work].ours[0], rows[work].reference
        assert reference
        share = ours.wall_s / reference.wall_s
        said = [f"1/{1 / each:.0f}" if must < 0.1 else f"{each:.2f}" for each in (share, must, aim)]
        outcome = "aim met" if share <= aim else "met" if share <= must else "missed"
        yield f"{work}: {said[0]} of the reference (must {said[1]}, aim {said[2]}: {outcome})"


def _cells(row: commands.Row) -> Iterator[str]:
    (year, *longer), theirs = row.ours, row.reference
    yield from (row.work, f"{year.wall_s:.2f} s")
    yield from (
        (f"{theirs.wall_s:.2f} s", f"{year.wall_s / theirs.wall_s:.3g}") if theirs else ("", "")
    )
    for decade in longer:
        yield from (f"{decade.wall_s:.2f} s", f"{decade.wall_s / year.wall_s:.2f}")
        yield f"{decade.peak_mb:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="each figure is the median of these")
    parser.add_argument(
        "--reference-days",
        type=int,
        default=commands.BACKFILL_DAYS,
        help="plan only this many days with the reference, and scale its backfill's time up",
    )
    parser.add_argument(
        "--limits-only", action="store_true", help="time only the work with a limit, on one year"
    )
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        _line(*_HEADINGS)
        _line(*("---" for _ in _HEADINGS))
        rows = {}
        for row in commands.measure(
            Path(scratch), given.runs, given.reference_days, limits_only=given.limits_only
        ):
            rows[row.work] = row
            _line(*_cells(row))
        print("", *_against_limits(rows), sep="\n")
        if given.limits_only:
            return
        from benchmarks import stages  # only now, so that its memory is in no peak above

        print()
        for name, value in stages.measure(Path(scratch), given.runs).items():
            print(f"{name}: {value}")


if __name__ == "__main__":
    main()
