"""`python -m benchmarks.idle_job GRAPH`: what Dagster takes for steps that do nothing.

GRAPH is JSON that gives each asset's inputs; without it, ours is printed. The run is stored as
those of `hai daily` are.
"""

import gc
import json
import os
import sys
from datetime import date


def our_graph() -> dict[str, list[str]]:
    from health_assets.orchestration.days import ISSUED_PLAN
    from health_assets.pipeline.loop import graph
    from health_assets.plans.reading import DAY_TABLES

    return {name: [*stage.inputs] for name, stage in graph().items()} | {ISSUED_PLAN: [*DAY_TABLES]}


def run(graph: dict[str, list[str]]) -> None:
    import dagster as dg

    from health_assets.base.home import Home
    from health_assets.orchestration.instance import open_instance

    day = date.today().isoformat()
    days = dg.DailyPartitionsDefinition(day, end_offset=2)

    def idle(**_inputs: object) -> int:
        return 0

    assets = [
        dg.asset(name=name, ins={each: dg.AssetIn() for each in inputs}, partitions_def=days)(idle)
        for name, inputs in graph.items()
    ]
    with open_instance(Home.resolve()) as instance:
        silent = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
        dg.materialize(assets, silent, instance, {"io_manager": dg.mem_io_manager}, day)


if __name__ == "__main__":
    # As `hai` starts and ends.
    gc.disable()
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    if sys.argv[1:]:
        run(json.loads(sys.argv[1]))
    else:
        print(json.dumps(our_graph()))
    gc.freeze()
