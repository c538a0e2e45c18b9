"""The Dagster code location, for the home that the environment names."""

import dagster as dg

from health_assets.home import Home
from health_assets.orchestration.automation import drop_folder_sensor, morning_schedule
from health_assets.orchestration.columns import column_metadata
from health_assets.orchestration.history import first_partition
from health_assets.orchestration.job import build_definitions


@dg.definitions
def defs() -> dg.Definitions:
    home = Home.resolve()
    return dg.Definitions.merge(
        build_definitions(home, first_partition(home), metadata=column_metadata(home)),
        dg.Definitions(schedules=[morning_schedule(home)], sensors=[drop_folder_sensor(home)]),
    )
