"""What a run is asked to do, and what it reports. Free of Dagster, so cheap to import."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

from sources.errors import InputError
from sources.fields import date_problem

if TYPE_CHECKING:
    from health_assets.pulling import SyncResult

# Called as each stage begins, with its name, the stages done, and their number.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class CheckResult:
    name: str
    asset: str
    passed: bool
    message: str


@dataclass
class RunReport:
    """`recorded_from` is the first day that Dagster shows for this run."""

    run_id: str
    recorded_from: date
    syncs: "list[SyncResult]" = field(default_factory=list)
    checks: list[CheckResult] = field(default_factory=list)


@dataclass(frozen=True)
class Request:
    """What a run does besides computing its days. `pull_from` widens the fetch."""

    pull: bool = True
    only_source: str | None = None
    issue: bool = True
    pull_from: date | None = None
    progress: Progress | None = None
    import_drops: bool = False
    after_fetch: Callable[[], object] | None = None


def check_range(first: date, last: date, today: date) -> None:
    for day in (first, last):
        if problem := date_problem(day, today):
            raise InputError(f"{day} {problem}. Check the date.", invariant="date_in_range")
    if first > last:
        raise InputError(f"The range starts on {first}, after it ends on {last}. Swap the dates.")
