"""Writes this release's folder here: `python -m tests.releases.write`. Once released, it stays.

It holds an invented athlete's home, its backup, what the release read from it, and the
release's names: commands, flags, JSON keys, settings, MCP tools, routes and Dagster's.
"""

import json
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

from health_assets import __version__
from health_assets.actions.demo.athlete import write_history
from health_assets.base.home import Home
from tests.releases import interface

DAY = date(2025, 3, 14)
_AHEAD = date.today() + timedelta(7)  # the calendar takes no day long past
# What a person gave or was given. A corrected rule may change what is derived.
READS = (
    f"export evidence --to {DAY}",
    "export intakes",
    "export outcomes",
    f"export calendar --from {_AHEAD} --to {_AHEAD}",
    f"export plans --from {DAY - timedelta(1)} --to {DAY}",
    "memory list --include-archived",
    "exercise search --query sandbag --limit 1",
    "config show",
)
_WRITES = (
    "config set profile.timezone Europe/Oslo",
    "config set circuit_breakers.sleep_critical.value 6.25",
    "share set sleep off",
    f"daily --as-of {DAY - timedelta(1)}",
    f"review record --as-of {DAY - timedelta(1)} --domain running --followed yes --improved no",
    "intake exercise --name Sandbag --primary-muscle-group quads --category compound "
    "--equipment kettlebell",
    f"intake gym --as-of {DAY} --session-id am --exercise Sandbag --set-number 1 --weight-kg 40 "
    "--reps 8",
    f"intake nutrition --as-of {DAY} --calories 2400 --protein-g 140 --carbs-g 280 --fat-g 75",
    f"intake note --as-of {DAY} --text Glühwein🍷 --tags wine",
    f"intake log --as-of {DAY} --set mental_load=7",
    f"intake log --as-of {DAY} --set mental_load=9",
    "memory set --category goal --value Marathon",
    f"intake status travelling --from {DAY - timedelta(5)} --to {DAY - timedelta(3)}",
    f"calendar add {_AHEAD} --sport run --intensity hard --title Hills",
    f"intake log --as-of {DAY} --set spo2_pct=96",
    f"daily --as-of {DAY}",
    f"override X1a --as-of {DAY} --reason Race",
    f"config set week.{_AHEAD + timedelta(2):%A} swim".lower(),
)


def main():
    folder = Path(__file__).parent / __version__
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        home = Home.at(Path(scratch, "home"))
        os.environ.update(home.environ(), HOME=scratch)

        def hai(line, *more):
            command = [sys.executable, "-m", "health_assets", *line.split(), *more, "--json"]
            return json.loads(subprocess.check_output(command))

        write_history(home, DAY, 16)
        for line in _WRITES:
            hai(line)
        # Not on the calendar's day that is read back, since a programme's coming weeks may change.
        days = ",".join(f"{_AHEAD + timedelta(later):%a}".lower() for later in (1, 3, 5))
        hai("coach accept", hai(f"coach draft --sport run --weeks 4 --days {days}")["id"])
        hai("backup", folder / "backup.zip")
        # Both hold this machine's paths, and neither is needed to open a home.
        for name in ("dagster", "logs"):
            shutil.rmtree(home.root / name)
        read = {line: hai(line) for line in READS}
        read["config show"] = {"effective_thresholds": {"profile": {"timezone": "Europe/Oslo"}}}
        shutil.make_archive(folder / "home", "xztar", home.root)
        names = "\n".join(sorted(interface.names(hai, home)))
    (folder / "names.txt.xz").write_bytes(lzma.compress(names.encode()))
    (folder / "read.json").write_text(json.dumps(read) + "\n")


if __name__ == "__main__":
    main()
