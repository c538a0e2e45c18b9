"""The week's review: its training, its score for those who log, and an agent's adjustments."""

import math
from dataclasses import asdict, dataclass
from datetime import date, timedelta

from domains.training.words import hours_and_minutes
from domains.wording import counted, number
from health_assets.base import clock
from health_assets.base.output import columns
from health_assets.reports.week_training import Training, training
from health_assets.settings.load import load_settings
from health_assets.store import tables
from health_assets.store.database import Store
from health_assets.store.journal import DEFAULT_ACTOR, Entry, new_id
from sources.errors import InputError
from sources.sessions import monday_of
from synthesis.rubric import Weights
from synthesis.weekly import (
    SIGNALS_READ,
    Adjustment,
    Criterion,
    Dimension,
    Week,
    adjustment_limit,
    score_week,
)

KIND = "weekly_adjustment"
WEEKS_BEFORE = 4
MAX_REASON_CHARS = 1000

READING_WORDS = {
    "deep_work_hours": "deep work {:g} h",
    "energy_level": "energy {:.1f} of 10",
    "poor_nights": "poor nights {:g}",
    "sleep_debt_hours": "sleep debt {:.1f} h",
    "mental_load": "mental load {:.1f} of 10",
    "spend": "spent {:,.2f}",
    "caffeine_cutoff": "caffeine in time on {:.0%} of days",
    "sleep_sd_hours": "sleep varied by {:.1f} h",
}
# The criteria that only the daily log can give.
_LOGGED = ("deep_work_hours", "energy_level", "mental_load", "spend", "caffeine_cutoff")


@dataclass(frozen=True)
class WeeklyReport:
    """`logged` names what the daily log held in these five weeks. No other such part is shown."""

    week: Week
    weeks_before: tuple[Week, ...]
    training: Training
    logged: tuple[str, ...]

    def as_json(self) -> dict[str, object]:
        before = [asdict(week) for week in self.weeks_before]
        return {"training": self.training.as_json(), "logged": self.logged} | (
            asdict(self.week) | {"weeks_before": before}
        )

    @property
    def shows_score(self) -> bool:
        return self.week.score is not None and bool(self.logged or self.week.adjustments)

    @property
    def parts(self) -> list[Dimension]:
        """The dimensions with a criterion that is logged or read from a wearable."""
        unlogged = set(_LOGGED) - set(self.logged)
        return [
            part
            for part in self.week.dimensions
            if part.adjustment or {item.name for item in part.criteria} - unlogged
        ]


def weekly_report(store: Store, day: date) -> WeeklyReport:
    """The week that holds `day`, as far as it has run. The weeks before come newest first."""
    settings, today = load_settings(store.home), clock.today(store.home)
    rubric = settings.weekly
    mondays = [monday_of(day) - timedelta(weeks=back) for back in range(WEEKS_BEFORE + 1)]
    span = (mondays[-1], mondays[0] + timedelta(6))
    # The snapshot carries a stress rating over to the next morning; here it counts once.
    rated = tables.read(store, "clean", *span).select("date", "manual_stress_score")
    signals = tables.read(store, "snapshot", *span).select("date", *SIGNALS_READ)
    signals = signals.drop("manual_stress_score").join(rated, on="date")
    breakers = tables.read(store, "breakers", *span)
    adjusted: dict[date, dict[str, Adjustment]] = {monday: {} for monday in mondays}
    for entry in store.entries(KIND, *span):
        adjustment = Adjustment(entry.data["points"], entry.data["reason"])
        adjusted[monday_of(entry.date)][entry.data["dimension"]] = adjustment
    week, *before = (
        score_week(signals, breakers, adjusted[monday], rubric, min(monday + timedelta(6), today))
        for monday in mondays
    )
    logged = tuple(name for name in _LOGGED if signals[name].count())
    return WeeklyReport(week, tuple(before), training(store, settings, week), logged)


def adjust(
    store: Store, day: date, dimension: str, adjustment: Adjustment, actor: str = DEFAULT_ACTOR
) -> Entry:
    """Journal an adjustment for the week that holds `day`. It supersedes that dimension's last."""
    dimension, reason = dimension.strip().lower(), adjustment.reason.strip()
    if dimension not in Weights.model_fields:
        raise InputError(
            f"{dimension!r} is not a dimension; use {', '.join(Weights.model_fields)}.",
            invariant="dimension_enum",
        )
    if not 0 < len(reason) <= MAX_REASON_CHARS:
        raise InputError(
            f"Give --reason, in at most {MAX_REASON_CHARS} characters: it is shown with the score.",
            invariant="reason_required",
        )
    limit = adjustment_limit(load_settings(store.home).weekly, dimension)
    if not math.isfinite(adjustment.points) or abs(adjustment.points) > limit:
        raise InputError(
            f"The {dimension} score may move by at most {limit:g} points either way, not "
            f"{adjustment.points:g}.",
            invariant="adjustment_within_bounds",
        )
    monday = monday_of(day)
    if weekly_report(store, day).week.score is None:
        raise InputError(
            f"The week of {monday} has no score to adjust: no day when well is on record."
        )
    data = {"dimension": dimension, "points": adjustment.points, "reason": reason}
    earlier = [e for e in store.entries(KIND, monday, monday) if e.data["dimension"] == dimension]
    if earlier and earlier[-1].data == data:
        return earlier[-1]
    supersedes = earlier[-1].id if earlier else None
    entry = Entry(new_id(KIND, monday), KIND, monday, data, supersedes, actor)
    store.append(entry)
    return entry


def weekly_text(report: WeeklyReport) -> str:
    week, trained = report.week, report.training
    so_far = f" (day {week.days_counted} of 7)" if week.days_counted < 7 else ""
    lines = [*trained.lines, *filter(None, [slept(week)])]
    if not (lines or report.shows_score):
        lines = [
            "Nothing is recorded. Bring in your nights and workouts with `hai import`, or log a "
            "day with `hai intake log`."
        ]
    parts = [
        "\n".join([f"Week of {week.week_start} to {week.week_end}{so_far}", *lines]),
        columns(trained.done.rows(), "  ") if trained.done.sessions else "",
        f"Next week: {trained.next_week}" if trained.next_week else "",
        *(_score_parts(report) if report.shows_score else ()),
    ]
    return "\n\n".join(filter(None, parts))


def _score_parts(report: WeeklyReport) -> list[str]:
    week = report.week
    measured = " on what was measured" * bool(week.assumed_share)
    rows = (
        (READING_WORDS[item.name].format(item.reading).capitalize(), points_of(item))
        for item in week.measured
    )
    parts = [f"Score: {headline_score(week):g} of 100{measured}.", columns(rows, "  ")]
    if week.assumed_share:
        parts.append(f"{assumed(week)} `hai intake log` records the real figures.")
    header = ("", "Base", "Assumed")
    parts += [columns([header, *map(_dimension_row, report.parts)], "  "), _sum(week)]
    if any(earlier.score is not None for earlier in report.weeks_before):
        header_before = (
            "Week of",
            "Measured",
            "Full",
            "Penalties",
            "Adjustments",
            "Assumed",
        )
        parts.append(columns([header_before, *map(_earlier_row, report.weeks_before)], "  "))
    return parts


def headline_score(week: Week) -> float | None:
    return week.score if week.measured_score is None else week.measured_score


def slept(week: Week) -> str:
    if week.mean_sleep_hours is None:
        return ""
    night = hours_and_minutes(60 * week.mean_sleep_hours)
    return f"You slept {night} a night over {counted(week.nights, 'night')}."


def assumed(week: Week) -> str:
    return (
        f"The full score is {week.score:g} of 100, and {week.assumed_share:.0%} of it is assumed: "
        "what you did not log counts as usual."
    )


def points_of(item: Criterion) -> str:
    return f"{number(item.points, 1)} of {number(item.max_points, 1)}"


def _dimension_row(part: Dimension) -> tuple[str, ...]:
    return part.name.capitalize(), f"{part.base:g} of {part.weight:g}", f"{part.assumed_share:.0%}"


def _sum(week: Week) -> str:
    reasons = "; ".join(
        f"{part.name} {part.adjustment:+g}: {part.adjustment_reason}"
        for part in week.dimensions
        if part.adjustment
    )
    rows = [
        ("Base", f"{week.base:g}", ""),
        ("Penalties", _signed(-week.penalties), ", ".join(week.breakers).replace("_", " ")),
        ("Adjustments", _signed(week.adjustments), reasons),
    ]
    return columns(rows, "  ")


def _earlier_row(week: Week) -> tuple[object, ...]:
    if week.score is None:
        return week.week_start, "no data", "", "", "", ""
    scores = (f"{headline_score(week):g}", f"{week.score:g}")
    moves = (_signed(-week.penalties), _signed(week.adjustments))
    return week.week_start, *scores, *moves, f"{week.assumed_share:.0%}"


def _signed(points: float) -> str:
    return f"{points:+g}" if points else "0"
