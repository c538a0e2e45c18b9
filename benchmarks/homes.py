"""Homes of the invented athlete, who was given a plan on every day."""

import json
import os
import sys
from datetime import timedelta
from pathlib import Path

from benchmarks.timing import Timing, timed
from health_assets import clock
from health_assets.demo.athlete import write_history
from health_assets.home import Home
from health_assets.pipeline.refresh import fresh_store
from health_assets.plans.issuing import KIND, issue
from health_assets.store.database import open_store
from health_assets.store.journal import Entry

_HAI = Path(sys.executable).with_name("hai")


def lived_in(folder: Path, days: int) -> Home:
    home = Home.at(folder)
    today = clock.today(home)
    write_history(home, today, days)
    # Only their bulk matters here, so the earlier plans are today's under other dates.
    plan = json.dumps(issue(home, today).plan.as_json())
    earlier = [today - timedelta(back) for back in reversed(range(1, days))]
    copies = (json.loads(plan.replace(str(today), str(day))) for day in earlier)
    with open_store(home) as store:
        store.append(
            *(
                Entry(c["daily_plan_id"], KIND, day, c)
                for day, c in zip(earlier, copies, strict=True)
            )
        )
    with fresh_store(home):
        return home


def hai(home: Home, *words: object) -> Timing:
    environ = {name: value for name, value in os.environ.items() if not name.startswith("HAI_")}
    environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"
    return timed([_HAI, *words], environ | home.environ())
