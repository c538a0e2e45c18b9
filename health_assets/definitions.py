"""The Dagster code location, for the home that the environment names."""

import dagster as dg

from health_assets.base.home import Home
from health_assets.orchestration.automation import automation
from health_assets.orchestration.described import described
from health_assets.orchestration.history import first_partition
from health_assets.orchestration.job import build_definitions
from health_assets.orchestration.resources import Checker, Sources
from health_assets.settings.load import settings_or_defaults


@dg.definitions
def defs() -> dg.Definitions:
    return definitions_for(Home.resolve())


def definitions_for(home: Home) -> dg.Definitions:
    settings = settings_or_defaults(home)
    return dg.Definitions.merge(
        build_definitions(home, first_partition(home), Sources(), Checker(), described(settings)),
        automation(home, settings.schedule),
    )
