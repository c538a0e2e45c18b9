"""Rules that fire so often that they will be ignored, and rules that cannot fire at all."""

from collections.abc import Collection

import polars as pl

from domains.signals.declared import SIGNALS
from health_assets.audit import report
from health_assets.audit.offers import rare_values
from health_assets.audit.report import Flag
from health_assets.settings.model import Settings
from synthesis.rulebook import Rule


def fires_often(rule: Rule, fired: pl.DataFrame, days: int, settings: Settings) -> Flag | None:
    """`fired` holds the signals and the rule's state on each day that it fired."""
    stop = rule.authority == "hard_stop"
    often = report.HARD_STOP_OFTEN if stop else report.OFTEN
    rare = report.HARD_STOP_RARE if stop else report.RARE
    alarms = fired.filter(pl.col("state") != "lifted").height
    enough = days >= report.MIN_DAYS and alarms >= report.MIN_FIRINGS
    if not rule.authority or not enough or alarms / days <= often:
        return None
    name = f"{rule.rule_id} ({rule.slug})" if rule.kind == "x_rule" else rule.rule_id
    name = f"The hard stop, {name}," if stop else name
    message = (
        f"{name} raised its alarm on {alarms} of {days} mornings ({alarms / days:.0%}), "
        "often enough to be ignored."
    )
    offer = rare_values(rule.limits, fired, int(rare * days), settings)
    if not offer:
        return Flag("fires_often", f"{message} No value of its setting would make it rare.")
    units = {limit.setting: _unit(limit.metric) for limit in rule.limits}
    values = " and ".join(f"{value} {units[key]}".rstrip() for key, value in offer.items())
    sets = " ".join(f"--set {key}={value}" for key, value in offer.items())
    return Flag(
        "fires_often",
        f"{message} With the line at {values} it would have fired on {rare:.0%} at most.",
        offer,
        f"hai replay {sets}",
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
        cause = f"{fed[0]} is not known on any day yet: it needs more history, or a target"
    else:
        missing = dict.fromkeys(columns[0] for columns in reads.values())
        cause = f"none of your sources or entries gives {' or '.join(missing)}"
    return Flag("cannot_fire", f"{rule.rule_id} cannot fire: {cause}.")


def _unit(metric: str) -> str:
    return SIGNALS[metric].unit if metric in SIGNALS else ""
