"""The stages, listed once. Each sees its inputs and the settings; only `roots` read the home."""

from collections.abc import Callable, Mapping
from functools import partial

import polars as pl

from domains import lines, registry
from domains.endurance import endurance
from domains.signals.acwr import acwr as load_ratios
from domains.signals.snapshot import snapshot as morning_signals
from domains.signals.windows import windows as rolling_windows
from domains.zones.table import zones
from health_assets.ledger import frames as ledger
from health_assets.ledger.exercises import catalogue_in
from health_assets.ledger.kinds import giving
from health_assets.pipeline import calendar_columns as ahead
from health_assets.pipeline import columns
from health_assets.pipeline.advice_columns import ADVICE
from health_assets.pipeline.model import Compute, Group, Run, Stage, View
from health_assets.pipeline.schema import Schema
from health_assets.pipeline.views import kinds, only, parts, without_check_in
from health_assets.pipeline.zone_columns import ZONES
from sources import merge
from sources.merge.done import workouts
from sources.merge.sets import sets
from synthesis.advice.rows import advice
from synthesis.ahead.outlook import outlook
from synthesis.ahead.sessions import tracked
from synthesis.breakers import breakers
from synthesis.insight_score import scores
from synthesis.insights import insights
from synthesis.plan import synthesize
from synthesis.programme.frames import programme, with_programme
from synthesis.proposals import proposals

STAGES: dict[str, Stage] = {}
_BEFORE_CHECK_IN = {"clean": without_check_in}


def stage(
    name: str,
    *inputs: str,
    group: Group,
    columns: Schema,
    views: Mapping[str, View] | None = None,
    **flags: bool,
) -> Callable[[Compute], Compute]:
    def declare(compute: Compute) -> Compute:
        STAGES[name] = Stage(
            name=name,
            inputs=inputs,
            compute=compute,
            description=compute.__doc__ or "",
            group=group,
            columns=columns,
            views=views or {},
            **flags,
        )
        return compute

    return declare


def part(standing: pl.DataFrame, name: str) -> pl.DataFrame:
    """The rows of `standing` that one of `roots.PARTS` gave."""
    return standing[name].drop_nulls().struct.unnest()


@stage(
    "sets",
    "pull",
    "intake",
    group="evidence",
    columns=columns.SETS,
    views={"intake": kinds(*giving("sets"), "exercise")},
)
def _sets(run: Run, pull: pl.DataFrame, intake: pl.DataFrame) -> pl.DataFrame:
    """Each set that was lifted, once, with its muscles and its estimated 1RM."""
    return sets(_records(run, pull, intake), catalogue_in(intake), run.settings.merge)


@stage("clean", "pull", "intake", "sets", group="evidence", columns=columns.clean, opens_days=True)
def _clean(run: Run, pull: pl.DataFrame, intake: pl.DataFrame, sets: pl.DataFrame) -> pl.DataFrame:
    """The evidence: one row a day, each field from one source."""
    records = _records(run, pull, intake)
    return merge.clean(records, sets, run.settings, run.first, run.last)


@stage(
    "workouts", "pull", "clean", group="evidence", columns=columns.WORKOUTS, views=_BEFORE_CHECK_IN
)
def _workouts(run: Run, pull: pl.DataFrame, clean: pl.DataFrame) -> pl.DataFrame:
    """Each workout that was done, once, whichever sources list it."""
    return workouts(pull, clean, run.settings.merge)


@stage(
    "programme",
    *("standing", "workouts"),
    group="evidence",
    columns=ahead.PROGRAMME,
    views={"standing": parts("programme", "calendar")},
    partitioned=False,
)
def _programme(run: Run, standing: pl.DataFrame, workouts: pl.DataFrame) -> pl.DataFrame:
    """Each week of your programme, from what was done before its Monday."""
    chosen, calendar = part(standing, "programme"), part(standing, "calendar")
    return programme(chosen, calendar, workouts, run.settings, run.last)


@stage(
    "calendar",
    *("standing", "programme"),
    group="evidence",
    columns=ahead.CALENDAR,
    views={"standing": parts("calendar")},
    partitioned=False,
)
def _calendar(run: Run, standing: pl.DataFrame, programme: pl.DataFrame) -> pl.DataFrame:
    """Planned sessions and spans: yours, intervals.icu's and your programme's."""
    return with_programme(part(standing, "calendar"), programme)


def _records(run: Run, pull: pl.DataFrame, intake: pl.DataFrame) -> pl.DataFrame:
    typed = ledger.typed_records(intake, run.settings.evidence_fields())
    return pl.concat([pull, typed], how="diagonal_relaxed")


@stage("windows", "clean", group="signals", columns=columns.signals, views=_BEFORE_CHECK_IN)
def _windows(run: Run, clean: pl.DataFrame) -> pl.DataFrame:
    """Baselines, streaks and rolling sums over calendar days."""
    return rolling_windows(clean, run.settings)


@stage("acwr", "clean", group="signals", columns=columns.signals, views=_BEFORE_CHECK_IN)
def _acwr(run: Run, clean: pl.DataFrame) -> pl.DataFrame:
    """Recent load against the usual load: coupled, uncoupled and exponentially weighted."""
    return load_ratios(clean, run.settings)


@stage(
    "snapshot",
    *("clean", "windows", "acwr", "workouts", "calendar", "intake"),
    group="signals",
    columns=columns.signals,
)
def _snapshot(
    run: Run,
    clean: pl.DataFrame,
    windows: pl.DataFrame,
    acwr: pl.DataFrame,
    workouts: pl.DataFrame,
    calendar: pl.DataFrame,
    intake: pl.DataFrame,
) -> pl.DataFrame:
    """Every signal as it stood that morning: the night just ended, and totals to the day before."""
    overrides = ledger.overrides(intake)
    return morning_signals(clean, windows, acwr, workouts, calendar, run.settings, overrides)


@stage("zones", "clean", "workouts", group="signals", columns=ZONES, views={"clean": only()})
def _zones(run: Run, clean: pl.DataFrame, workouts: pl.DataFrame) -> pl.DataFrame:
    """Training zones and race predictions, from that day's workouts and earlier ones."""
    return zones(clean["date"], workouts, run.settings.profile.own_max_hr, run.settings.zones)


@stage(
    "thresholds",
    "snapshot",
    group="signals",
    columns=columns.THRESHOLDS,
    views={"snapshot": only(*lines.SIGNALS_READ)},
)
def _thresholds(run: Run, snapshot: pl.DataFrame) -> pl.DataFrame:
    """Each line that follows the person: its value that morning, and where that came from."""
    return lines.thresholds(snapshot, run.settings)


def _classify(
    name: str,
    run: Run,
    snapshot: pl.DataFrame,
    thresholds: pl.DataFrame,
    recovery: pl.DataFrame | None = None,
) -> pl.DataFrame:
    return registry.classify(name, snapshot, run.settings, recovery, thresholds)


for _name, _domain in registry.DOMAINS.items():
    _inputs = ("snapshot", "thresholds", *["recovery"] * _domain.reads_recovery)
    STAGES[_name] = Stage(
        name=_name,
        inputs=_inputs,
        compute=partial(_classify, _name),
        description=_domain.description,
        group="domains",
        columns=columns.domain(_domain),
        views={"snapshot": only(*_domain.signals)},
    )


@stage("endurance", "snapshot", "recovery", "thresholds", group="domains", columns=ahead.ENDURANCE)
def _endurance(
    run: Run, snapshot: pl.DataFrame, recovery: pl.DataFrame, thresholds: pl.DataFrame
) -> pl.DataFrame:
    """Running's rules on the time spent riding, swimming, rowing or walking, on days of those."""
    return endurance(snapshot, recovery, thresholds, run.settings)


@stage("proposals", *registry.DOMAINS, "intake", group="plan", columns=columns.PROPOSALS)
def _proposals(run: Run, *frames: pl.DataFrame) -> pl.DataFrame:
    """One proposal a domain: the default, or an agent's while it stays within bounds."""
    *classified, intake = frames
    by_domain = dict(zip(registry.DOMAINS, classified, strict=True))
    submitted, overrides = ledger.agent_proposals(intake), ledger.overrides(intake)
    return proposals(by_domain, submitted, overrides, run.settings)


@stage("breakers", "snapshot", "thresholds", "intake", group="plan", columns=columns.breakers)
def _breakers(
    run: Run, snapshot: pl.DataFrame, thresholds: pl.DataFrame, intake: pl.DataFrame
) -> pl.DataFrame:
    """Each tripped circuit breaker: enforced, lifted, overridden or advisory."""
    return breakers(snapshot, ledger.overrides(intake), run.settings, thresholds)


@stage(
    "synthesis",
    "proposals",
    "breakers",
    "snapshot",
    "thresholds",
    "endurance",
    group="plan",
    columns=lambda settings: {**columns.synthesis(settings), **ahead.ENDURANCE_VOTE},
)
def _synthesis(
    run: Run,
    proposals: pl.DataFrame,
    breakers: pl.DataFrame,
    snapshot: pl.DataFrame,
    thresholds: pl.DataFrame,
    endurance: pl.DataFrame,
) -> pl.DataFrame:
    """The plan: the proposals after the cross-domain rules and the ceilings, and the verdict."""
    return synthesize(proposals, breakers, snapshot, run.settings, thresholds, endurance)


@stage(
    "advice",
    *("synthesis", "snapshot", "calendar", "clean", "workouts", "zones", "sets"),
    group="plan",
    columns=ADVICE,
)
def _advice(run: Run, *frames: pl.DataFrame) -> pl.DataFrame:
    """What to do: each day's sessions as the verdict leaves them, with their steps and targets."""
    synthesis, snapshot, calendar, clean, workouts, zones, sets = frames
    return advice(synthesis, snapshot, calendar, clean, workouts, zones, sets, run.settings)


@stage(
    "sessions",
    *("calendar", "clean", "workouts", "advice", "zones"),
    group="plan",
    columns=ahead.SESSIONS,
    partitioned=False,
)
def _sessions(
    run: Run,
    calendar: pl.DataFrame,
    clean: pl.DataFrame,
    workouts: pl.DataFrame,
    advice: pl.DataFrame,
    zones: pl.DataFrame,
) -> pl.DataFrame:
    """Every session, past and coming: what became of it, and the load to expect of it."""
    return tracked(calendar, clean, workouts, advice, zones, run.settings, run.last)


@stage(
    "ahead",
    *("sessions", "calendar", "clean", "workouts", "snapshot", "synthesis", "standing"),
    group="plan",
    columns=ahead.AHEAD,
    views={"standing": parts("answer")},
    partitioned=False,
)
def _ahead(
    run: Run,
    sessions: pl.DataFrame,
    calendar: pl.DataFrame,
    clean: pl.DataFrame,
    workouts: pl.DataFrame,
    snapshot: pl.DataFrame,
    synthesis: pl.DataFrame,
    standing: pl.DataFrame,
) -> pl.DataFrame:
    """Load, fitness and form through the planned days, and suggestions to move, ramp or taper."""
    closed = set(part(standing, "answer")["id"])
    return outlook(
        sessions, calendar, clean, workouts, snapshot, synthesis, closed, run.settings, run.last
    )


@stage("review", "synthesis", "intake", "standing", group="feedback", columns=columns.REVIEW)
def _review(
    run: Run, synthesis: pl.DataFrame, intake: pl.DataFrame, standing: pl.DataFrame
) -> pl.DataFrame:
    """Each issued recommendation, with its outcome and what the rules make of that day now."""
    return ledger.reviews(part(standing, "recommendation"), intake, synthesis)


@stage("insights", "snapshot", "recovery", "breakers", group="feedback", columns=columns.INSIGHTS)
def _insights(
    run: Run, snapshot: pl.DataFrame, recovery: pl.DataFrame, breakers: pl.DataFrame
) -> pl.DataFrame:
    """How each day compares with the person's own past. Holds no reading."""
    return insights(snapshot, scores(snapshot, recovery, breakers, run.settings), run.settings)
