"""How the schedule stands, for `hai schedule status` and `hai doctor`."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from health_assets.actions import notify
from health_assets.actions.schedule import runs, timer
from health_assets.actions.schedule.window import window
from health_assets.base import clock, credentials
from health_assets.base.home import Home
from health_assets.settings.load import load_settings
from sources.accounts import ACCOUNTS

_DAY = timedelta(days=1)
_OUTCOMES = {"planned": "made the plan", "nothing_new": "found nothing new", "failed": "failed"}
_AGAIN = "Run `hai schedule install` again."


@dataclass(frozen=True)
class Standing:
    """`faults` are the timer's own, and then the last run's failures."""

    installed: bool
    files: list[Path]
    last_run: datetime | None
    last_outcome: str | None
    waiting_for_night: bool
    next_run: datetime | None
    messages: bool
    faults: list[str]

    def summary(self) -> str:
        last = "It has not run yet."
        if self.last_run and self.last_outcome:
            waits = " Last night had not arrived." * self.waiting_for_night
            last = f"Last run: {_when(self.last_run)}, {_OUTCOMES[self.last_outcome]}.{waits}"
        if self.next_run:
            return f"{last} Next: {_when(self.next_run)}."
        return f"{last} No timer is running." if self.last_run else "No timer is running."


def standing(home: Home) -> Standing:
    system, run, now = timer.of(home), runs.last(home), clock.now()
    installed = system.path.exists()
    running = installed and system.is_running()
    calls = window(home, load_settings(home, {}).schedule).calls()  # an overlay writes nothing
    faults = []
    if installed and not running:
        faults.append(f"The timer is written, but {system.name} is not running it. {_AGAIN}")
    elif installed and not system.has_the_times():
        faults.append(f"The timer's hours are not those of your settings. {_AGAIN}")
    elif installed and _is_overdue(system.path, run):
        faults.append(f"The timer has started no run for two days. {_AGAIN}")
    return Standing(
        installed,
        system.files if installed else [],
        clock.local(home, run.at) if run else None,
        run.outcome if run else None,
        bool(run and run.waiting),
        next((at for at in calls if at > now), calls[0] + _DAY) if running else None,
        credentials.is_configured(home, notify.ADDRESS),
        [*faults, *(run.failures if run else ())],
    )


def install(home: Home) -> str:
    """Starts the timer, and says what it will do."""
    system, calls = timer.install(home), window(home, load_settings(home).schedule).calls()
    again = f", and tries again until {calls[-1]:%H:%M} for the night's data" * (len(calls) > 1)
    said = f"Each day {system.name} makes your plan at {calls[0]:%H:%M}{again}."
    accounts = (*ACCOUNTS.values(), notify.ADDRESS)
    if here := [each.variables[key] for each in accounts for key in each.from_environment()]:
        said += (
            f" The timer does not see this shell's {', '.join(here)}. Save each with `hai auth` or "
            "`hai notify add`; on Linux with no keyring, put them in ~/.config/environment.d/."
        )
    return said


def _is_overdue(path: Path, run: runs.Run | None) -> bool:
    """As when the program has moved, so that no run gets far enough to note its failure."""
    since_s = max(path.stat().st_mtime, run.at.timestamp() if run else 0)
    return clock.now().timestamp() - since_s > 2 * _DAY.total_seconds()


def _when(moment: datetime) -> str:
    return f"{moment:%a} {moment.day} {moment:%b %H:%M}"
