"""Times hai beside health-agent-infra, and prints the ratios."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import commands

_HEADINGS = ("Work", "Ours", "Reference", "Ours / reference", "Ten years", "Ten / one", "Peak")


def _line(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="each figure is the median of these")
    parser.add_argument(
        "--reference-days",
        type=int,
        default=commands.BACKFILL_DAYS,
        help="plan only this many days with the reference, and scale its backfill's time up",
    )
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        _line(*_HEADINGS)
        _line(*("---" for _ in _HEADINGS))
        for row in commands.measure(Path(scratch), given.runs, given.reference_days):
            ours_s, theirs = row.one_year.wall_s, row.reference
            _line(
                row.work,
                f"{ours_s:.2f} s",
                f"{theirs.wall_s:.2f} s" if theirs else "",
                f"{ours_s / theirs.wall_s:.3g}" if theirs else "",
                f"{row.ten_years.wall_s:.2f} s",
                f"{row.ten_years.wall_s / ours_s:.2f}",
                f"{row.ten_years.peak_mb:.0f} MB",
            )
        from benchmarks import stages  # only now, so that its memory is in no peak above

        print()
        for name, value in stages.measure(Path(scratch), given.runs).items():
            print(f"{name}: {value}")


if __name__ == "__main__":
    main()
