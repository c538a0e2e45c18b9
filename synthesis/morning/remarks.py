"""What the person should know beside the call: how far to trust it, and what it rests on."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Literal

from domains import vocabulary as v
from domains.catalogue import TERMS
from domains.signals.vitals import VITALS
from sources.feeds import TYPED
from sources.fields import READINGS
from synthesis.morning.causes import against
from synthesis.morning.records import Decided, Recommendation
from synthesis.morning.subjects import subject

_ASK_EVERY_DAYS = 3
_WORTH_A_WORD_SD = 3
_FRAGMENT_HOURS = 3
_NEARLY_MET = 0.9
_SELDOM_DAYS = _DAYS_OFF = 4
# Under the first a vendor calls its score low, and from the second good. WHOOP's serve the rest.
_READINESS_LINES = {"oura": (60, 70), "garmin": (50, 75)}
_WHOOP_LINES = (34, 67)
_SAID_BY_YOU = ("status", "soreness", "energy", "easy_days_back", "injury")
_FULL_NIGHT = "classify.recovery.sleep_debt_band.none_min_hours"
# The readings and answers of a morning. No setting bears on these.
MEASURED = (
    *("sleep_hours", "hrv_ms", "resting_hr", "soreness_self_report", "energy_self_report"),
    *("manual_stress_score", "energy_level", "body_battery"),
)
_GIVEN = (*MEASURED, "field_sources", "yesterday_field_sources", "trailing_7d_training_load")

Kind = Literal[
    "no_readings",
    "old_data",
    "typed",
    "fragment",
    "race_night",
    "travelling",
    "still_holds",
    "doubtful_bad",
    "doubtful_good",
    "new_normal",
    "out_alone",
    "cycle",
    "learning",
]
Differs = Literal["low_on_a_go", "said", "sleep", "vitals", "days_before"]


@dataclass(frozen=True)
class Remark:
    """`names` are the fields, statuses or vitals that it is about. `count` is of days or nights."""

    kind: Kind
    names: tuple[str, ...] = ()
    count: int = 0
    of_yesterday: tuple[str, ...] = ()


def remarks(day: Decided) -> Iterator[Remark]:
    known = day.readings
    yield from _age(day)
    typed, yesterdays = (
        tuple(name for name, source in sources.items() if source == TYPED and name in READINGS)
        for sources in (known.field_sources, known.yesterday_field_sources)
    )
    totals = (n for n in yesterdays if not n.startswith(("sleep", "hrv", "resting", "strength")))
    if (totals_typed := tuple(totals)) or typed:
        yield Remark("typed", typed, of_yesterday=totals_typed)
    if (slept := known.sleep_hours) is not None:
        if slept < _FRAGMENT_HOURS and "sleep_hours" not in typed:
            yield Remark("fragment")
        full = day.line(_FULL_NIGHT)
        if known.race_day and day.verdict == "go" and full and slept < full.value:
            yield Remark("race_night")
    yield from _status(day)
    yield from _vitals(day)
    if known.nights_to_learn and slept is not None:
        yield Remark("learning", count=known.nights_to_learn)


def vendor_differs(day: Decided) -> Differs | None:
    """Why the call is not what the vendor's own score suggests, if it clearly is not."""
    if (score := day.readings.training_readiness_pct) is None:
        return None
    source = day.readings.field_sources.get("training_readiness", "")
    low, good = _READINESS_LINES.get(source, _WHOOP_LINES)
    if score < low and day.verdict == "go" and not day.is_light:
        return "low_on_a_go"
    cautious = day.verdict in ("easy", "rest") and day.verdict_basis != "planned_rest"
    if score < (low if day.verdict == "rest" else good) or not cautious:
        return None
    cause = subject(next(iter(against(day)), None))
    if cause.startswith(_SAID_BY_YOU):
        return "said"
    if "sleep" in cause or "nights" in cause:
        return "sleep"
    return "vitals" if cause.startswith(("hrv", "resting", "vitals", "strain")) else "days_before"


def moved(issued: Decided, now: Decided) -> list[str]:
    """The readings and answers that differ between the two."""
    return [name for name in _GIVEN if issued.signals.get(name) != now.signals.get(name)]


def is_tracked(day: Decided, item: Recommendation) -> bool:
    """Whether the person keeps this domain's data."""
    if item.domain == "sleep" and day.signals.get("rolling_7d_sleep_debt") is not None:
        return True
    if "fast_weight_loss" in item.proposal.uncertainty:
        return True
    # A cyclist's days hold 0 km of running, which is enough for the running rules to answer.
    decided = item.action != v.DEFER and item.domain not in ("running", "strength")
    return decided or any(day.signals.get(name) for name in TERMS[item.domain].traces)


def nearly_enough_protein(day: Decided) -> bool:
    return (day.readings.protein_ratio or 0) >= _NEARLY_MET


def trains_unseen(day: Decided) -> bool:
    """Whether there is a training load, but neither a workout nor a step to say of what."""
    return bool(day.readings.acwr_ratio) and not any(row.step_goal for row in day.advice)


def seldom_runs(day: Decided) -> bool:
    """Somebody who rides or swims, and seldom runs, is told nothing of running."""
    runs_today = any("run" in (row.sport, row.planned_sport) for row in day.advice)
    seldom = (day.readings.run_days_28d or 0) < _SELDOM_DAYS
    return day.endurance is not None and seldom and not runs_today


def _age(day: Decided) -> Iterator[Remark]:
    known = day.readings
    if known.last_reading_date is None:
        yield from [Remark("no_readings")] if day.signals and day.verdict == "no_call" else []
        return
    age_days = (day.date - date.fromisoformat(known.last_reading_date)).days
    # A list of workouts has nothing to show for a few days off.
    workouts_alone = not (known.usually_has_readings or known.sleep_hours or known.hrv_ms)
    if age_days > (_DAYS_OFF if workouts_alone and day.verdict != "no_call" else 0):
        yield Remark("old_data", (known.last_reading_date,), age_days)


def _status(day: Decided) -> Iterator[Remark]:
    held = tuple(s for s in ("unwell", "injured", "travelling") if day.signals.get(f"status_{s}"))
    if "travelling" in held:
        yield Remark("travelling")
    days = day.readings.status_stated_days_ago
    if held and days and days % _ASK_EVERY_DAYS == 0:
        yield Remark("still_holds", held, days)


def _vitals(day: Decided) -> Iterator[Remark]:
    known = day.readings
    out = {name: day.signals.get(f"{name}_sd_out") or 0 for name in VITALS}
    if name := known.questioned_vital:
        yield Remark("doubtful_bad" if out[name] > 0 else "doubtful_good", (name,))
    if known.vitals_at_new_normal:
        yield Remark("new_normal", tuple(known.vitals_at_new_normal))
    # These three have no rule or line of their own.
    far = tuple(n for n in ("skin_temp", "respiratory_rate", "spo2") if out[n] >= _WORTH_A_WORD_SD)
    if far and not known.status_unwell:
        yield Remark("out_alone", far)
    if known.cycle_explains:
        yield Remark("cycle")
