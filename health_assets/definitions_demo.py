"""What a bare `dagster dev` serves in a checkout: the invented athlete, and nobody else.

Dagster's stock server asks for no token. `hai ui` serves your own home, behind one.
"""

import dagster as dg

from health_assets.actions.demo.home import demo_home, fresh_demo_home
from health_assets.definitions import definitions_for
from health_assets.orchestration.resources import HomeResource, Sources


@dg.definitions
def defs() -> dg.Definitions:
    # Each run loads this module again, so a home that is there is kept.
    home = demo_home() if demo_home().exists() else fresh_demo_home()
    usual = definitions_for(home)
    # Configured here once and for all, so that no run's config can name another home or pull.
    fixed = {"home": HomeResource.of(home), "sources": Sources(drop_folder=False, live=False)}
    return dg.Definitions(
        assets=usual.assets,
        jobs=usual.jobs,
        schedules=usual.schedules,
        sensors=usual.sensors,
        executor=usual.executor,
        resources={
            **(usual.resources or {}),
            **{
                name: each.get_resource_definition().configured(each.model_dump())
                for name, each in fixed.items()
            },
        },
    )
