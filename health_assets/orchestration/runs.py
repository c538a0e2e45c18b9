"""A command's run of the job: in this process, and recorded as the UI's runs are."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

import dagster as dg

from health_assets.base.home import Home
from health_assets.ingest.live import SyncResult
from health_assets.orchestration import history, upkeep
from health_assets.orchestration.assets import Issuing
from health_assets.orchestration.days import COMMAND, ISSUED_PLAN, PARTITION, RANGE_END, RANGE_START
from health_assets.orchestration.instance import discard_history, is_damage, open_instance
from health_assets.orchestration.job import JOB, build_definitions
from health_assets.orchestration.resources import Caller, Checker, Sources
from health_assets.pipeline.loop import graph
from health_assets.pipeline.refresh import fresh_store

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
    sources, caller = Sources(drop_folder=False, since=first.isoformat()), Caller()
    history.reach_back(home, first)
    first = max(first, last - timedelta(MAX_RECORDED_DAYS - 1))
    tags = {COMMAND: "backfill", RANGE_START: first.isoformat(), RANGE_END: last.isoformat()}
    result = _execute(home, _job(home, first, sources, caller), tags, Issuing(), progress)
    # The tables begin with the evidence, and the range may have begun before it.
    with fresh_store(home):
        pass
    assert caller.fetched
    checks = list(result.get_asset_check_evaluations())
    return Backfilled(result.run_id, first, caller.fetched.syncs, checks)


def plan_day(home: Home, day: date, sources: Sources, issuing: Issuing, caller: Caller) -> str:
    """Returns the run's id. A failed check raises an error that names it."""
    history.reach_back(home, day)
    tags = {COMMAND: "daily", PARTITION: day.isoformat()}
    return _execute(home, _job(home, day, sources, caller), tags, issuing, None).run_id


def _job(home: Home, first: date, sources: Sources, caller: Caller) -> dg.JobDefinition:
    """Partitions that start with the run spare Dagster a walk through every earlier day."""
    checker = Checker(engine="polars")
    return build_definitions(home, first, sources, checker, {}, caller).resolve_job_def(JOB)


def _execute(
    home: Home,
    job: dg.JobDefinition,
    tags: dict[str, str],
    issuing: Issuing,
    progress: Progress | None,
) -> dg.ExecuteInProcessResult:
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
