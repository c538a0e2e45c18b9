"""One run of the job in this process, recorded in the home's instance as the UI's runs are."""

import uuid
from datetime import date

import dagster as dg

from checks.validator import Validator
from health_assets.home import Home
from health_assets.orchestration import upkeep
from health_assets.orchestration.instance import discard_history, is_damage, open_instance
from health_assets.orchestration.job import JOB, PARTITION, build_definitions
from health_assets.orchestration.request import Request, RunReport
from health_assets.orchestration.run_state import RunState
from health_assets.pipeline.stages import Run
from health_assets.settings.load import load_settings

_SILENT = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def execute(
    home: Home, first: date, last: date, request: Request, validator: Validator
) -> RunReport:
    run = Run(home, load_settings(home), first, last)
    try:
        return _attempt(run, request, validator)
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except Exception as error:
        upkeep.refuse_disk_fault(error, home.dagster_dir)
        if not is_damage(error):
            raise
    discard_history(home)
    return _attempt(run, request, validator)


def _attempt(run: Run, request: Request, validator: Validator) -> RunReport:
    report = RunReport(str(uuid.uuid4()), run.first)
    # Partitions that start with the run spare Dagster a walk through every earlier day.
    definitions = build_definitions(run.home, run.first, RunState(run, request, validator, report))
    first, last = run.first.isoformat(), run.last.isoformat()
    days = {upkeep.RANGE_START: first, upkeep.RANGE_END: last}
    with open_instance(run.home) as instance, upkeep.alive(instance, report.run_id):
        upkeep.sweep(instance)
        upkeep.prune(instance)
        definitions.resolve_job_def(JOB).execute_in_process(
            _SILENT,
            instance,
            tags={PARTITION: last} if first == last else days,
            run_id=report.run_id,
        )
    return report
