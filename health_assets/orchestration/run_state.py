"""What the steps of one run share. They all execute in one process."""

from dataclasses import dataclass, field

import polars as pl

from checks.validator import Validator
from health_assets.orchestration.request import Request, RunReport
from health_assets.pipeline.stages import Run, Stage

# The stages whose days depend on earlier ones. All others work row by row.
_READ_HISTORY = ("clean", "windows", "acwr", "snapshot", "review")


@dataclass(frozen=True)
class RunState:
    """`frames` holds what each stage computed, earlier days included, so none is read back."""

    run: Run
    request: Request
    validator: Validator
    report: RunReport
    frames: dict[str, pl.DataFrame] = field(default_factory=dict)

    def compute(self, stage: Stage, inputs: list[pl.DataFrame]) -> pl.DataFrame:
        if stage.name not in _READ_HISTORY:
            inputs = [self.own_days(frame) for frame in inputs]
        self.frames[stage.name] = stage.compute(self.run, *inputs)
        return self.frames[stage.name]

    def own_days(self, frame: pl.DataFrame) -> pl.DataFrame:
        return frame.filter(pl.col("date").is_between(self.run.first, self.run.last))
