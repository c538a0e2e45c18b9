"""The demo's own home, made anew on each run."""

import shutil
from datetime import timedelta

from filelock import FileLock
from platformdirs import user_cache_path

from health_assets import clock
from health_assets.demo.athlete import write_history
from health_assets.home import APP_NAME, Home
from health_assets.ledger.reviews import record_for
from health_assets.plans.issuing import issue

_ISSUED_DAYS = 3


def fresh_demo_home() -> Home:
    """Its last days are issued and the first of them reviewed, so that each command has data."""
    folder = user_cache_path(APP_NAME, appauthor=False, ensure_exists=True)
    home = Home.at(folder / "demo")
    with FileLock(folder / "demo.lock"):
        shutil.rmtree(home.root, ignore_errors=True)
        today = clock.today(home)
        write_history(home, today)
        days = [today - timedelta(ago) for ago in reversed(range(_ISSUED_DAYS))]
        for day in days:
            issue(home, day)
        answers = {"followed_recommendation": True, "self_reported_improvement": True}
        record_for(home, days[0], "recovery", answers)
    return home
