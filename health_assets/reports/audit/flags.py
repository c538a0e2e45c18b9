"""Rules that fire so often that they will be ignored, and rules that cannot fire at all."""

from collections.abc import Collection, Sequence

import polars as pl

from domains.lines import HARD_STOP, LOWEST_STOP_HOURS
from domains.signals.declared import SIGNALS
from domains.wording import words
from health_assets.plans.rule_words import titled
from health_assets.reports.audit import report
from health_assets.reports.audit.offers import offered, rare_values
from health_assets.reports.audit.report import Flag
from health_assets.reports.lines import chances, learned_on
from health_assets.settings.model import Settings
from sources.fields import DAILY_LOG, FIELDS
from synthesis.rulebook import Rule

# What a person may take for a rule's reading, though it is on another scale.
_KIN = {
    "energy_level": ("energy", "your check-in's energy, which has a rule of its own"),
    "mental_load": ("manual_stress_score", "your stress rating"),
    "stress_score": ("manual_stress_score", "your own stress rating"),
    "hrv_rmssd_ms": ("hrv_sdnn_ms", "your HRV, which is SDNN"),
    "body_battery": ("training_readiness", "your readiness score"),
}
_NOUNS = {
    "energy_level": "a rating of energy out of 10",
    "calories_kcal": "calories eaten",
    "hrv_rmssd_ms": "HRV as RMSSD",
    "strength_volume_kg": "the weights that you lift",
}


def fires_often(
    rule: Rule,
    snapshot: pl.DataFrame,
    thresholds: pl.DataFrame,
    firings: pl.DataFrame,
    settings: Settings,
) -> Flag | None:
    """The days before a personal line was learned say nothing about it."""
    if not rule.authority:
        return None
    ever, all_days = chances(rule, snapshot, firings)
    if learned := learned_on(rule, thresholds):
        snapshot = snapshot.filter(pl.col("date") >= learned)
    fired, days = chances(rule, snapshot, firings)
    stop = rule.authority == "hard_stop"
    often = report.HARD_STOP_OFTEN if stop else report.OFTEN
    rare = report.HARD_STOP_RARE if stop else report.RARE
    alarms = fired.filter(pl.col("state") != "lifted").height
    enough = days >= report.MIN_DAYS and alarms >= report.MIN_FIRINGS
    if not enough or alarms / days <= often:
        return None
    name = "The hard stop" if stop else _name(rule)
    # The one share given is the audit's own, so that a page does not give the rule two.
    message = f"{name} fired on {ever.height} of {all_days} days ({ever.height / all_days:.0%})"
    if (alarms, days) != (ever.height, all_days):
        since = f" of the {days} since its line became your own" if days != all_days else " of them"
        message += f", and its alarm stood on {alarms}{since}"
    message += ". That is often enough to be ignored."
    # A fixed line may catch days that the personal one spared.
    if not any(limit.follows for limit in rule.limits):
        snapshot = snapshot.join(fired, "date", "semi")
    offer = rare_values(rule.limits, snapshot, int(rare * days), settings)
    if offer.get(HARD_STOP, LOWEST_STOP_HOURS) < LOWEST_STOP_HOURS:
        return Flag(
            "fires_often",
            f"{message} Those nights are under any line that we would offer. If your watch "
            "misses parts of them, correct them.",
        )
    if not offer:
        return Flag("fires_often", f"{message} No value of its setting would make it rare.")
    values, replay = offered(rule, offer)
    return Flag(
        "fires_often",
        f"{message} With the line at {values} it would have fired on {rare:.0%} at most.",
        offer,
        replay,
    )


def cannot_fire(rule: Rule, evidence: Collection[str], signals: Collection[str]) -> Flag | None:
    """`evidence` and `signals` name the columns that have ever held a value."""
    reads = {
        limit.metric: SIGNALS[limit.metric].reads if limit.metric in SIGNALS else (limit.metric,)
        for limit in rule.limits
    }
    fed = [metric for metric, columns in reads.items() if any(c in evidence for c in columns)]
    if not reads or any(metric in signals for metric in fed):
        return None
    if fed:
        cause = "it needs more history, or a target"
    else:
        cause = _missing(list(dict.fromkeys(c[0] for c in reads.values() if c)), evidence)
    return Flag("cannot_fire", f"{_name(rule)} cannot fire: {cause}.")


def _missing(columns: Sequence[str], evidence: Collection[str]) -> str:
    nouns = " or ".join(dict.fromkeys(map(_noun, columns)))
    if columns and columns[0] in DAILY_LOG:
        cause = f"it reads {nouns} from the daily log, where you have entered none"
    else:
        cause = f"none of your sources or entries gives {nouns}"
    kin = (_KIN[column] for column in columns if column in _KIN)
    held = dict.fromkeys(said for other, said in kin if other in evidence)
    return cause + "".join(f". It does not read {said}" for said in held)


def _name(rule: Rule) -> str:
    return f"“{titled(rule.slug)}”"


def _noun(column: str) -> str:
    if column in _NOUNS:
        return _NOUNS[column]
    text = FIELDS[column].description.partition(",")[0] if column in FIELDS else words(column)
    return text[0].lower() + text[1:]
