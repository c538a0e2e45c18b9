"""Which signals decided a day, and which lines came nearest to deciding it."""

from collections.abc import Iterator

from domains import vocabulary as v
from synthesis.morning.alarms import Force, Raised, raised
from synthesis.morning.gauges import Measured, measure
from synthesis.morning.records import Concern, Decided, Recommendation

_SEVERE = ("elevated", "well_above", "spike", "overreaching", "poor")
# The lines that are nearest to a day of go: what each reads, and its setting.
_NEAREST = {
    "sleep_hours": "classify.recovery.sleep_debt_band.mild_min_hours",
    "hrv_sd_out": "circuit_breakers.hrv_under_usual.value",
    "resting_hr_sd_out": "circuit_breakers.resting_hr_over_usual.value",
    "acwr_ratio": "synthesis.x_rules.x3a.acwr_ratio_lower",
}
# From these on, a reading looks bad enough that a go needs a word.
_MISSED_HOURS, _LOW_HRV_SD, _HIGH_LOAD = 0.5, 1, 1.3


def against(day: Decided) -> list[str]:
    """The signals that count against the day, the weightiest first."""
    if day.verdict == "go" and day.verdict_basis != "easy_as_planned":
        return []
    binding: dict[str, str] = {}
    for alarm in raised(day):
        # An injury is no reason for a day of rest that something else calls for.
        if alarm.enforced and alarm.metric and (alarm.cause, day.verdict) != ("injury", "rest"):
            binding.setdefault(alarm.cause, alarm.metric)
    # Beside an alarm, the finer points of a night are left to its own line.
    voters = (item for item in day.recommendations if item.domain != "sleep" or not binding)
    cautious = [item for item in voters if item.vote in ("easy", "rest")]
    # A domain that only an alarm held back has no reasons of its own to add.
    cautious = [item for item in cautious if not binding or urges(day, item)]
    weak = [each for item in cautious for each in _concerns(day, item)]
    weak.sort(key=lambda concern: concern.value not in _SEVERE)
    tired = filter(None, map(_tired_muscle, cautious))
    return [*binding.values(), *tired, *(each.metric for each in weak), *_of_the_sport(day)]


def in_favour(day: Decided) -> list[str]:
    """The signals to give when nothing counts against the day."""
    known = day.readings
    heart = "hrv_ms" if known.hrv_ms else "resting_hr"
    load = ["acwr_ratio"] if known.training_load_baseline or known.acwr_ratio else []
    # A programme's lighter weeks are meant to be under the usual.
    load = [] if any(row.note for row in day.advice) and (known.acwr_ratio or 1) < 1 else load
    distance = ["weekly_mileage_m"] if day.voting_sport == "running" else []
    return ["sleep_hours", heart, *load, "soreness_self_report", "energy_self_report", *distance]


def looks_worse(day: Decided) -> bool:
    """Whether a reading is on the bad side, though the day is a go."""
    known = day.readings
    slept, usual = known.sleep_hours, known.usual_sleep_hours
    return day.verdict == "go" and (
        (slept is not None and (usual or 0) - slept >= _MISSED_HOURS)
        or (known.hrv_sd_out or 0) >= _LOW_HRV_SD
        or (known.acwr_ratio or 0) >= _HIGH_LOAD
    )


def deciding(day: Decided) -> list[Raised]:
    """The alarms that are strong enough for the verdict."""
    binding = Force.RESTS if day.verdict == "rest" else Force.SOFTENS
    return [alarm for alarm in raised(day) if alarm.force >= binding]


def past_their_lines(day: Decided) -> Iterator[tuple[str | None, Measured | None]]:
    """Each signal that held the day back, against its line if it has one."""
    yield from ((alarm.metric, alarm.measured) for alarm in deciding(day))
    for item in day.recommendations:
        for each in _concerns(day, item) if urges(day, item) else ():
            yield each.metric, measure(day, each.metric, each.threshold, each.origin)
        if item.vote == "easy" and (signal := _tired_muscle(item)):
            yield signal, None
    if day.verdict != "rest":
        yield from ((signal, None) for signal in _of_the_sport(day))


def nearest_lines(day: Decided) -> Iterator[Measured]:
    for metric, key in _NEAREST.items():
        measured = (line := day.line(key)) and measure(day, metric, line.value, line.origin)
        if measured and measured.reading is not None:
            yield measured


def urges(day: Decided, item: Recommendation) -> bool:
    """Whether the domain's own proposal asks for the day's caution, before any alarm."""
    proposal = item.proposal
    if day.verdict == "rest":
        stood_in = proposal.action == v.DEFER and day.decided_by == f"{item.domain}_status"
        return item.vote == "rest" and (proposal.action in (v.REST, v.MOBILITY) or stood_in)
    held_back = (proposal.action_detail or {}).get("caveat") == v.CONVERSATIONAL
    return item.vote == "easy" and (held_back or proposal.action not in (v.PROCEED, v.RUN))


def _of_the_sport(day: Decided) -> list[str]:
    """The signals for which the endurance rules hold back a sport other than running."""
    signals = day.endurance.concerns if day.endurance and day.endurance.vote else ()
    instead = {"training_readiness_pct": [each.metric for each in _compromising(day)]}
    return [told for signal in signals for told in instead.get(signal) or [signal]]


def _tired_muscle(item: Recommendation) -> str | None:
    """The signal of yesterday's work for the muscle that holds the lifting back."""
    token, _, group = str((item.action_detail or {}).get("reason_token")).partition(":")
    return f"yesterday_{group}_volume" if token == "fatigued_group" else None


def _concerns(day: Decided, item: Recommendation) -> list[Concern]:
    concerns = _counting(day, item)
    own = [each for each in concerns if each.band != "recovery_adjacent_band"]
    return own + _compromising(day) if own != concerns and _compromising(day) else concerns


def _counting(day: Decided, item: Recommendation) -> list[Concern]:
    aside = day.readings.causes_set_aside
    return [each for each in item.proposal.concerns if v.BAND_CAUSES.get(each.band) not in aside]


def _compromising(day: Decided) -> list[Concern]:
    """Sleep or pulse compromise a sport's view of recovery, however good the watch's score."""
    concerns = _counting(day, recovery) if (recovery := day.of("recovery")) else []
    return [each for each in concerns if each.value in v.COMPROMISING_BANDS.get(each.band, ())]
