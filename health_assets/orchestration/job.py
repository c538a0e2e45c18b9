"""The job `daily`: the assets, with what a run of them needs."""

import warnings
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

import dagster as dg

from checks.validator import Validator
from health_assets import clock
from health_assets.home import Home
from health_assets.orchestration import upkeep
from health_assets.orchestration.assets import build_asset
from health_assets.orchestration.io_manager import TableIOManager
from health_assets.orchestration.request import Request, RunReport, check_range
from health_assets.orchestration.run_state import RunState
from health_assets.pipeline.stages import STAGES, Run
from health_assets.settings.load import load_settings
from sources.errors import InputError

JOB = "daily"
PARTITION = "dagster/partition"
PULL_TAG = "hai/pull"
_BACKFILL = "dagster/backfill"


def build_definitions(
    home: Home,
    start: date,
    state: RunState | None = None,
    metadata: Mapping[str, Mapping[str, Any]] | None = None,
) -> dg.Definitions:
    """Without a `state`, each run makes its own from its tags. `metadata` is by asset."""
    zone = clock.zone(home).key
    partitions = dg.DailyPartitionsDefinition(start.isoformat(), timezone=zone, end_offset=1)

    @dg.resource
    def state_from_tags(context: dg.InitResourceContext) -> Iterator[RunState]:
        assert context.instance and context.run
        with upkeep.alive(context.instance, context.run.run_id), Validator() as validator:
            yield _state_of(home, context.run, validator)

    @dg.io_manager(required_resource_keys={"state"})
    def tables(context: dg.InitResourceContext) -> TableIOManager:
        return TableIOManager(context.resources.state)

    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        assets = [
            build_asset(stage, partitions, (metadata or {}).get(name))
            for name, stage in STAGES.items()
        ]
    job = dg.define_asset_job(JOB, description="Fetch, check and plan the chosen days.")
    given = dg.ResourceDefinition.hardcoded_resource(state) if state else state_from_tags
    return dg.Definitions(
        assets=assets,
        jobs=[job],
        resources={"state": given, "io_manager": tables},
        executor=dg.in_process_executor,
    )


def _state_of(home: Home, run: dg.DagsterRun, validator: Validator) -> RunState:
    tags = run.tags
    is_range = upkeep.RANGE_START in tags or upkeep.RANGE_END in tags
    names = (upkeep.RANGE_START, upkeep.RANGE_END) if is_range else (PARTITION, PARTITION)
    try:
        first, last = (date.fromisoformat(tags[name]) for name in names)
    except (KeyError, ValueError):
        raise InputError(
            f"Tag the run with a date such as 2026-03-14: {PARTITION} for a day, or "
            f"{upkeep.RANGE_START} and {upkeep.RANGE_END} for a range."
        ) from None
    check_range(first, last, clock.today(home))
    pull = tags.get(PULL_TAG, "").lower() != "false"
    request = Request(pull, issue=not is_range and _BACKFILL not in tags, import_drops=pull)
    days = Run(home, load_settings(home), first, last)
    return RunState(days, request, validator, RunReport(run.run_id, first))
