"""Running the graph through Dagster from a command. Cheap to import: the worker starts first."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import TYPE_CHECKING

from checks.validator import Validator
from health_assets import clock
from health_assets.home import Home
from sources.errors import InputError
from sources.fields import date_problem

if TYPE_CHECKING:
    from health_assets.pulling import SyncResult

# Dagster stores two events for each asset and day.
MAX_RECORDED_DAYS = 366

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


def run_days(
    home: Home,
    first: date,
    last: date,
    *,
    pull: bool = True,
    only_source: str | None = None,
    issue: bool = True,
    progress: Progress | None = None,
    validator: Validator | None = None,
    after_fetch: Callable[[], object] | None = None,
) -> RunReport:
    """Run the job `daily` in this process. A failed check raises an error that names it.

    With `issue`, a run of today alone issues its plan. Of a longer range than
    `MAX_RECORDED_DAYS`, all is fetched and its evidence checked, but the stages store only the
    last days: the next refresh computes the others.
    """
    check_range(first, last, clock.today(home))
    request = Request(pull, only_source, issue, first, progress, after_fetch=after_fetch)
    recorded_from = max(first, last - timedelta(MAX_RECORDED_DAYS - 1))
    with nullcontext(validator) if validator else start_checks() as validator:
        from health_assets.orchestration.execution import execute
        from health_assets.orchestration.history import reach_back

        reach_back(home, first)
        return execute(home, recorded_from, last, request, validator)


def start_checks() -> Validator:
    """For a caller with work to do before the run, while the worker loads."""
    return Validator()


def check_range(first: date, last: date, today: date) -> None:
    for day in (first, last):
        if problem := date_problem(day, today):
            raise InputError(f"{day} {problem}. Check the date.", invariant="date_in_range")
    if first > last:
        raise InputError(f"The range starts on {first}, after it ends on {last}. Swap the dates.")
