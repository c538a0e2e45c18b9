"""An asset for each stage, and one that issues the plan."""

from collections.abc import Callable, Iterator
from typing import Any

import dagster as dg
import polars as pl
from pydantic import Field

from domains.vocabulary import DOMAIN_NAMES
from health_assets.actions.issue import Computed, issue
from health_assets.base.home import DEFAULT_USER_ID
from health_assets.orchestration.day_metadata import Metadata, day_metadata, plan_metadata, plans_of
from health_assets.orchestration.days import HOW_TO_TAG, ISSUED_PLAN
from health_assets.orchestration.resources import Caller, Checker, HomeResource, Sources, evaluation
from health_assets.pipeline.checks import Check, checks_of
from health_assets.pipeline.model import Asset
from health_assets.pipeline.roots import Root
from health_assets.plans.reading import DAY_TABLES
from sources.errors import InputError

PULL_TAG = "hai/pull"
_PRIORITY = "dagster/priority"


def stage_asset(
    stage: Asset, partitions: dg.DailyPartitionsDefinition, metadata: Metadata
) -> dg.AssetsDefinition:
    """Its checks run inside its step, so rows that fail them are not stored."""
    checks = checks_of(stage.name)
    fetches = isinstance(stage, Root) and stage.fetches

    @dg.asset(
        name=stage.name,
        ins={name: dg.AssetIn(name) for name in stage.inputs},
        deps=stage.after if isinstance(stage, Root) else (),
        group_name=stage.group,
        kinds={"polars", "duckdb"},
        partitions_def=partitions if stage.partitioned else None,
        backfill_policy=dg.BackfillPolicy.single_run() if stage.partitioned else None,
        op_tags={_PRIORITY: int(fetches)},
        check_specs=[
            dg.AssetCheckSpec(c.name, asset=stage.name, description=c.description, blocking=True)
            for c in checks
        ],
        description=stage.description,
        metadata=metadata,
    )
    def asset(
        context: dg.AssetExecutionContext,
        home: HomeResource,
        sources: Sources,
        checker: Checker,
        caller: dg.ResourceParam[Caller],
        **inputs: pl.DataFrame,
    ) -> Any:
        def failure(check: Check) -> InputError | None:
            return checker.failure(check, home, home.frames.__getitem__)

        if stage.partitioned and not (context.has_partition_key or context.has_partition_key_range):
            raise InputError(HOW_TO_TAG)
        yield from _block([check for check in checks if check.early], failure)
        if fetches and context.run.tags.get(PULL_TAG, "").lower() != "false":
            _fetch(context, home, sources, caller)
        # The plan on an earlier asset's page may have needed this frame already.
        if stage.name not in home.frames:
            home.frames[stage.name] = home.made(stage.name, inputs.__getitem__)
        yield from _block(checks, lambda check: None if check.early else failure(check))
        steps = context.get_step_execution_context().execution_plan.step_keys_to_execute
        about_to_issue = home.days.issues and ISSUED_PLAN in steps
        for day, values in day_metadata(stage, home, about_to_issue).items():
            context.add_asset_metadata(values, stage.name, day.isoformat())
        yield dg.Output(home.frames[stage.name])
        # After the output, so that Dagster ties them to this materialization and not the last.
        yield from (dg.AssetCheckResult(check_name=check.name, passed=True) for check in checks)

    return asset


def _block(
    checks: list[Check], failure: Callable[[Check], InputError | None]
) -> Iterator[dg.AssetCheckEvaluation]:
    failures = {check: failure(check) for check in checks}
    if first := next(filter(None, failures.values()), None):
        yield from (evaluation(*pair) for pair in failures.items())
        raise first


def _fetch(
    context: dg.AssetExecutionContext, home: HomeResource, sources: Sources, caller: Caller
) -> None:
    # A run that is begun again, after its history was found damaged, has fetched already.
    fetched = caller.fetched or sources.fetch(home.folder, home.days.first, home.days.last)
    caller.fetched = fetched
    if caller.keep_open:
        home.kept.append(caller.keep_open())
    # A count only: a file's name may hold the account's e-mail address.
    if unread := fetched.dropped and sum(bool(file.error) for file in fetched.dropped.files):
        context.log.warning("%d dropped files could not be read. `hai import` says why.", unread)
    for sync in fetched.syncs:
        if not sync.ok:
            context.log.warning("%s failed, so stored data is used: %s", sync.source, sync.message)


class Issuing(dg.Config):
    domains: list[str] = Field(default=list(DOMAIN_NAMES), description="Each needs a proposal")
    user_id: str = DEFAULT_USER_ID
    agent_version: str | None = None


def issued_plan_asset(metadata: Metadata) -> dg.AssetsDefinition:
    @dg.asset(
        name=ISSUED_PLAN,
        ins={name: dg.AssetIn() for name in DAY_TABLES},
        group_name="plan",
        output_required=False,
        # Last, so that a step which fails leaves no plan issued.
        op_tags={_PRIORITY: -1},
        metadata=metadata,
    )
    def issued_plan(
        context: dg.AssetExecutionContext,
        config: Issuing,
        home: HomeResource,
        caller: dg.ResourceParam[Caller],
        **inputs: pl.DataFrame,
    ) -> Any:
        """The plan as it was given to the user. A run for today issues it; a range never does."""
        if not home.days.issues:
            context.log.info("Nothing is issued: only a run for today alone does that.")
            return
        day = home.days.last
        with home.store() as store:
            plan = plans_of(store, home.run.settings, inputs, [day])[day]
        issued = caller.issued = issue(
            home.folder,
            day,
            computed=Computed(plan, home.made_from),
            expected=config.domains,
            user_id=config.user_id,
            agent_version=config.agent_version,
        )
        if issued.gate.hint:
            context.log.warning("Nothing is issued. %s", issued.gate.hint)
        else:
            yield dg.MaterializeResult(metadata=plan_metadata(issued.plan))

    return issued_plan
