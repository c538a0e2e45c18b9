"""Running the graph through Dagster from a command. Cheap to import: the worker starts first."""

from collections.abc import Callable
from contextlib import nullcontext
from datetime import date, timedelta

from checks.validator import Validator
from health_assets import clock
from health_assets.home import Home
from health_assets.orchestration.request import Progress, Request, RunReport, check_range

# Dagster stores two events for each asset and day.
MAX_RECORDED_DAYS = 366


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
