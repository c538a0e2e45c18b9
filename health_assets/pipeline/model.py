"""What a stage is, and what it may see."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

import polars as pl

from health_assets.pipeline.schema import Schema
from health_assets.settings.model import Settings


@dataclass(frozen=True)
class Run:
    """The days asked for. Frames begin at `first`, or at the first evidence if that is earlier.

    It does not name the home, so a stage can see only its inputs and the settings.
    """

    settings: Settings
    first: date
    last: date


Compute = Callable[..., pl.DataFrame]
Frame = Callable[[str], pl.DataFrame]
View = Callable[[pl.DataFrame], pl.DataFrame]
Group = Literal["evidence", "signals", "domains", "plan", "feedback"]


@dataclass(frozen=True, kw_only=True)
class Asset:
    """`columns` describes the frame's columns, less any passed on from an input under their name.

    One that is not `partitioned` may hold days ahead.
    """

    name: str
    description: str
    group: Group
    columns: Schema
    inputs: tuple[str, ...] = ()
    partitioned: bool = True


@dataclass(frozen=True, kw_only=True)
class Stage(Asset):
    """`compute` takes the run, then a frame for each input, which holds all of the run's days.

    Of an input in `views` it is given only that part. Only the stage that `opens_days` is told the
    run's first day, and the others take their days from it.
    """

    compute: Compute
    views: Mapping[str, View] = field(default_factory=dict)
    opens_days: bool = False

    def seen(self, name: str, frame: pl.DataFrame) -> pl.DataFrame:
        return self.views[name](frame) if name in self.views else frame
