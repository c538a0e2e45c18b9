"""An asset for each stage."""

from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg
import polars as pl

from health_assets import clock
from health_assets.importing import import_drop_folder
from health_assets.orchestration import history
from health_assets.orchestration.asset_checks import CHECKS, Check
from health_assets.orchestration.day_metadata import day_metadata
from health_assets.orchestration.request import CheckResult
from health_assets.orchestration.run_state import RunState
from health_assets.pipeline.stages import STAGES, Stage
from health_assets.plans import issuing
from health_assets.pulling import pull_live

Events = Iterator[dg.Output[pl.DataFrame] | dg.AssetCheckResult]


def build_asset(
    stage: Stage, partitions: dg.DailyPartitionsDefinition, metadata: Mapping[str, Any] | None
) -> dg.AssetsDefinition:
    checks = [check for check in CHECKS if check.asset == stage.name]

    @dg.asset(
        name=stage.name,
        description=stage.description,
        ins={name: dg.AssetIn(name) for name in stage.inputs},
        metadata=metadata,
        group_name="health",
        kinds={"polars", "duckdb"},
        partitions_def=partitions,
        backfill_policy=dg.BackfillPolicy.single_run(),
        required_resource_keys={"state"},
        check_specs=[
            dg.AssetCheckSpec(
                check.name, asset=stage.name, description=check.description, blocking=True
            )
            for check in checks
        ],
    )
    def asset(context: dg.AssetExecutionContext, **inputs: pl.DataFrame) -> Any:
        yield from _materialize(context, stage, checks, [inputs[name] for name in stage.inputs])

    return asset


def _materialize(
    context: dg.AssetExecutionContext, stage: Stage, checks: list[Check], inputs: list[pl.DataFrame]
) -> Events:
    state: RunState = context.resources.state
    if state.request.progress:
        state.request.progress(stage.name, len(state.frames), len(STAGES))
    passed: list[CheckResult] = []
    yield from _block_on(state, [check for check in checks if check.early], passed)
    if stage.name == "pull" and state.request.pull:
        _fetch(context, state)
    if stage.name == "pull" and state.request.after_fetch:
        state.request.after_fetch()
    frame = state.compute(stage, inputs)
    yield from _block_on(state, [check for check in checks if not check.early], passed)
    for day, values in day_metadata(state, stage.name).items():
        context.add_asset_metadata(values, asset_key=stage.name, partition_key=day.isoformat())
    yield dg.Output(frame)
    # After the output, so that Dagster ties them to this materialization and not the last.
    yield from map(_reported, passed)
    if stage.name == "synthesis":
        history.record_run(state.run.home, context.run.run_id, state.run.first, state.run.last)
        _issue_if_due(context, state)


def _block_on(state: RunState, checks: list[Check], passed: list[CheckResult]) -> Events:
    for check in checks:
        result, error = check.evaluate(state)
        if error:
            yield from map(_reported, [*passed, result])
            raise error
        passed.append(result)


def _reported(result: CheckResult) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        check_name=result.name, passed=result.passed, description=result.message or None
    )


def _fetch(context: dg.AssetExecutionContext, state: RunState) -> None:
    run, request = state.run, state.request
    if request.import_drops:
        files = import_drop_folder(run.home, run.settings).files
        # A count only: a file's name may hold the account's e-mail address.
        if unread := sum(bool(file.error) for file in files):
            context.log.warning(
                "%d dropped files could not be read. `hai import` says why.", unread
            )
    first = request.pull_from or run.first
    state.report.syncs += pull_live(run.home, run.settings, first, run.last, request.only_source)
    for sync in state.report.syncs:
        if not sync.ok:
            context.log.warning("%s failed, so stored data is used: %s", sync.source, sync.message)


def _issue_if_due(context: dg.AssetExecutionContext, state: RunState) -> None:
    run = state.run
    if not (state.request.issue and run.first == run.last == clock.today(run.home)):
        return
    # A run of some assets only must still pass every check.
    done = {result.name for result in state.report.checks}
    for check in CHECKS:
        if check.name not in done and (error := check.evaluate(state)[1]):
            raise error
    issuing.issue(run.home, run.last)
    context.log.info("The plan for %s is issued.", run.last)
