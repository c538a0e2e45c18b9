"""A command's run of the job: in this process, and recorded as the UI's runs are."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

import dagster as dg

from health_assets.base.home import Home
from health_assets.ingest.live import SyncResult
from health_assets.orchestration import history, upkeep
from health_assets.orchestration.assets import ISSUED_PLAN, Issuing
from health_assets.orchestration.days import COMMAND, PARTITION, RANGE_END, RANGE_START
from health_assets.orchestration.instance import discard_history, is_damage, open_instance
from health_assets.orchestration.job import JOB, build_definitions
from health_assets.orchestration.resources import Checker, Sources
from health_assets.pipeline.loop import graph
from health_assets.pipeline.refresh import refresh
from health_assets.store import stamp
from health_assets.store.database import open_store

# Dagster stores two events for each asset and day.
MAX_RECORDED_DAYS = 366
# Called as each stage begins, with its name, the stages done, and their number.
Progress = Callable[[str, int, int], None]

_SILENT = {"console": {"config": {"log_level": "CRITICAL"}}}


@dataclass(frozen=True)
class Backfilled:
    """`recorded_from` is the first day that Dagster shows for the run."""

    run_id: str
    recorded_from: date
    syncs: list[SyncResult]
    checks: list[dg.AssetCheckEvaluation]


def backfill(home: Home, first: date, last: date, progress: Progress | None = None) -> Backfilled:
    syncs = Sources(drop_folder=False).fetch(home, first, last).syncs
    history.reach_back(home, first)
    first = max(first, last - timedelta(MAX_RECORDED_DAYS - 1))
    tags = {COMMAND: "backfill", RANGE_START: first.isoformat(), RANGE_END: last.isoformat()}
    result = _execute(home, first, tags, Issuing(), progress)
    with open_store(home) as store:
        # The tables begin with the evidence, and the range may have begun before it.
        if store.value("SELECT min(date) FROM clean") == first:
            stamp.clear(store)
        refresh(store)
    return Backfilled(result.run_id, first, syncs, list(result.get_asset_check_evaluations()))


def plan_day(home: Home, day: date, issuing: Issuing) -> dg.ExecuteInProcessResult:
    """From stored data. A failed check raises an error that names it."""
    history.reach_back(home, day)
    return _execute(home, day, {COMMAND: "daily", PARTITION: day.isoformat()}, issuing, None)


def _execute(
    home: Home, first: date, tags: dict[str, str], issuing: Issuing, progress: Progress | None
) -> dg.ExecuteInProcessResult:
    # The command has fetched already, since it reports on that. Partitions that start with the
    # run spare Dagster a walk through every earlier day.
    stored_only, checker = Sources(drop_folder=False, live=False), Checker(engine="polars")
    job = build_definitions(home, first, stored_only, checker, {}).resolve_job_def(JOB)
    config = dg.RunConfig(ops={ISSUED_PLAN: issuing}, loggers=_SILENT)

    def attempt() -> dg.ExecuteInProcessResult:
        run_id = str(uuid.uuid4())
        with open_instance(home) as instance, upkeep.alive(instance, run_id):
            upkeep.sweep(instance)
            upkeep.prune(instance)
            if progress:
                instance.add_event_listener(run_id, _listener(progress))
            return job.execute_in_process(config, instance, tags=tags, run_id=run_id)

    try:
        return attempt()
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except Exception as error:
        upkeep.refuse_disk_fault(error, home.dagster_dir)
        if not is_damage(error):
            raise
    discard_history(home)
    return attempt()


def _listener(progress: Progress) -> Callable[[dg.EventLogEntry], None]:
    done = iter(range(len(graph())))

    def listen(entry: dg.EventLogEntry) -> None:
        if entry.dagster_event_type == dg.DagsterEventType.STEP_START and entry.step_key in graph():
            progress(entry.step_key, next(done), len(graph()))

    return listen
