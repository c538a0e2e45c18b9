"""The graph, listed once. The Dagster assets and the refresh loop are both made from it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial

import polars as pl

from domains import registry
from domains.signals.acwr import acwr as load_ratios
from domains.signals.snapshot import snapshot as morning_signals
from domains.signals.windows import windows as rolling_windows
from health_assets.home import Home
from health_assets.ledger import frames as ledger
from health_assets.ledger.exercises import catalogue_of
from health_assets.settings.model import Settings
from health_assets.store import raw
from health_assets.store.database import open_store
from sources import merge
from sources.merge.coverage import with_coverage
from synthesis.breakers import breakers
from synthesis.insights import insights
from synthesis.plan import synthesize
from synthesis.proposals import proposals


@dataclass(frozen=True)
class Run:
    """The days asked for. Frames begin at `first`, or at the first evidence if that is earlier."""

    home: Home
    settings: Settings
    first: date
    last: date


@dataclass(frozen=True)
class Stage:
    """`compute` takes the run, then a frame for each input, holding all days through the last.

    A stage that `writes_history` stores the days before its partitions too: the windows need them.
    """

    name: str
    inputs: tuple[str, ...]
    compute: Callable[..., pl.DataFrame]
    description: str
    writes_history: bool = False


STAGES: dict[str, Stage] = {}
Compute = Callable[..., pl.DataFrame]


def stage(name: str, *inputs: str, writes_history: bool = False) -> Callable[[Compute], Compute]:
    def declare(compute: Compute) -> Compute:
        STAGES[name] = Stage(name, inputs, compute, compute.__doc__ or "", writes_history)
        return compute

    return declare


@stage("pull", writes_history=True)
def _pull(run: Run) -> pl.DataFrame:
    """What each source gave: daily values, workouts and sets, before the merge."""
    records = with_coverage(raw.read(run.home, run.settings.evidence_fields()))
    return records.filter(pl.col("date") <= run.last)


@stage("intake", writes_history=True)
def _intake(run: Run) -> pl.DataFrame:
    """What the person or an agent entered, from the journal, less what was corrected."""
    with open_store(run.home) as store:
        return ledger.standing_entries(store, run.last)


@stage("clean", "pull", "intake", writes_history=True)
def _clean(run: Run, pull: pl.DataFrame, intake: pl.DataFrame) -> pl.DataFrame:
    """The evidence: one row a day, each field from one source."""
    typed = ledger.typed_records(intake, run.settings.evidence_fields())
    records = pl.concat([pull, typed], how="diagonal_relaxed")
    with open_store(run.home) as store:
        catalogue = catalogue_of(store)
    return merge.clean(records, catalogue, run.settings, run.first, run.last)


@stage("windows", "clean")
def _windows(run: Run, clean: pl.DataFrame) -> pl.DataFrame:
    """Baselines, streaks and rolling sums over calendar days."""
    return rolling_windows(clean, run.settings)


@stage("acwr", "clean")
def _acwr(run: Run, clean: pl.DataFrame) -> pl.DataFrame:
    """Recent load against the usual load: coupled, uncoupled and exponentially weighted."""
    return load_ratios(clean, run.settings)


@stage("snapshot", "clean", "windows", "acwr")
def _snapshot(
    run: Run, clean: pl.DataFrame, windows: pl.DataFrame, acwr: pl.DataFrame
) -> pl.DataFrame:
    """Every signal as it stood that morning: the night just ended, and totals to the day before."""
    return morning_signals(clean, windows, acwr, run.settings)


def _classify(
    name: str, run: Run, snapshot: pl.DataFrame, recovery: pl.DataFrame | None = None
) -> pl.DataFrame:
    return registry.classify(name, snapshot, run.settings, recovery)


for _name, _domain in registry.DOMAINS.items():
    _inputs = ("snapshot", "recovery") if _domain.reads_recovery else ("snapshot",)
    STAGES[_name] = Stage(_name, _inputs, partial(_classify, _name), _domain.description)


@stage("proposals", *registry.DOMAINS, "intake")
def _proposals(run: Run, *frames: pl.DataFrame) -> pl.DataFrame:
    """One proposal a domain: the default, or an agent's while it stays within bounds."""
    *classified, intake = frames
    by_domain = dict(zip(registry.DOMAINS, classified, strict=True))
    submitted, overrides = ledger.agent_proposals(intake), ledger.overrides(intake)
    return proposals(by_domain, submitted, overrides, run.settings)


@stage("breakers", "snapshot", "intake")
def _breakers(run: Run, snapshot: pl.DataFrame, intake: pl.DataFrame) -> pl.DataFrame:
    """Each tripped circuit breaker: enforced, lifted, overridden or advisory."""
    return breakers(snapshot, ledger.overrides(intake), run.settings)


@stage("synthesis", "proposals", "breakers", "snapshot")
def _synthesis(
    run: Run, proposals: pl.DataFrame, breakers: pl.DataFrame, snapshot: pl.DataFrame
) -> pl.DataFrame:
    """The plan: the proposals after the cross-domain rules and the ceilings, and the verdict."""
    return synthesize(proposals, breakers, snapshot, run.settings)


@stage("review", "synthesis", "intake")
def _review(run: Run, synthesis: pl.DataFrame, intake: pl.DataFrame) -> pl.DataFrame:
    """Each issued recommendation, with its outcome and what the rules make of that day now."""
    with open_store(run.home) as store:
        issued = ledger.issued_recommendations(store, run.last)
    return ledger.reviews(issued, intake, synthesis)


@stage("insights", "snapshot", "recovery")
def _insights(run: Run, snapshot: pl.DataFrame, recovery: pl.DataFrame) -> pl.DataFrame:
    """How each day compares with the person's own past. Holds no reading."""
    return insights(snapshot, recovery, run.settings)
