"""The job `daily`: the assets, with their resources."""

import warnings
from collections.abc import Mapping
from datetime import date

import dagster as dg

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.orchestration.assets import issued_plan_asset, stage_asset
from health_assets.orchestration.day_metadata import Metadata
from health_assets.orchestration.days import ISSUED_PLAN
from health_assets.orchestration.io_manager import table_io_manager
from health_assets.orchestration.resources import Caller, Checker, HomeResource, Sources
from health_assets.pipeline.loop import graph

JOB = "daily"
_CALLER = "The command that started the run, if one did."


def build_definitions(
    home: Home,
    start: date,
    sources: Sources,
    checker: Checker,
    described: Mapping[str, Metadata],
    caller: Caller | None = None,
) -> dg.Definitions:
    """`described` holds each asset's columns and their lineage, which only the UI needs."""
    zone = clock.zone(home).key
    partitions = dg.DailyPartitionsDefinition(start.isoformat(), timezone=zone, end_offset=1)
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        assets = [
            stage_asset(s, partitions, described.get(name, {})) for name, s in graph().items()
        ]
    return dg.Definitions(
        assets=[*assets, issued_plan_asset(described.get(ISSUED_PLAN, {}))],
        jobs=[dg.define_asset_job(JOB, description="Fetch, check and plan the chosen days.")],
        resources={
            "home": HomeResource.of(home),
            "sources": sources,
            "checker": checker,
            "io_manager": table_io_manager,
            "caller": dg.ResourceDefinition(lambda _: caller or Caller(), description=_CALLER),
        },
        executor=dg.in_process_executor,
    )
