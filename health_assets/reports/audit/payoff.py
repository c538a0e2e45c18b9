"""Did it pay? The mornings after cautions kept and ignored, and the offer of a looser line."""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from domains.regression import difference
from domains.wording import counted, number
from health_assets.plans.rule_words import titled
from health_assets.reports.audit.offers import offered, rare_values
from health_assets.reports.audit.report import Difference, Flag, Payoff
from health_assets.reports.cautions import cautions
from health_assets.reports.lines import reads_status
from health_assets.settings.model import Settings
from health_assets.store.database import Store
from synthesis.rulebook import Rule, rules

_YEAR = timedelta(364)
_MIN_MORNINGS = 3
_MIN_IGNORED = 5
_FELT_FINE_SHARE = 0.8
# No line is loosened for these causes, nor on the evidence of a day that had one.
_GRAVE = ("strain", "unwell", "injury")
# These rules read the person's own word.
_SAID = ("soreness", "energy")
_IGNORED = pl.col("ignored")


@dataclass(frozen=True)
class _Reading:
    """`scale` turns the signal into `unit`. A morning is worse by `worse_by` of the signal."""

    label: str
    unit: str
    scale: int
    worse_by: float | None = None


_READINGS = {
    "hrv_ratio_vs_baseline": _Reading("HRV", "%", 100, -0.05),
    "resting_hr_ratio_vs_baseline": _Reading("Resting heart rate", "%", 100, 0.03),
    "sleep_hours": _Reading("Sleep", " min", 60),
}


def year_of_cautions(store: Store) -> pl.DataFrame:
    """The year ends with the newest caution, so that an old export has one too."""
    newest = "SELECT max(date) FROM synthesis WHERE decided_by IS NOT NULL"
    overridden = "SELECT max(date) FROM entries WHERE kind = 'override'"
    issued = "SELECT max(date) FROM issued_plans WHERE verdict IN ('easy', 'rest')"
    last: date = store.value(f"SELECT greatest(({newest}), ({overridden}), ({issued}))")
    last = last or store.value("SELECT max(date) FROM snapshot")
    return cautions(store, last - _YEAR, last)


def payoff(days: pl.DataFrame) -> Payoff:
    """From the rows of `cautions`."""
    kept, ignored = days.filter(~_IGNORED), days.filter(_IGNORED)
    differences = []
    for name, reading in _READINGS.items():
        after = [each[name].drop_nulls().to_numpy() * reading.scale for each in (ignored, kept)]
        if min(map(len, after)) >= _MIN_MORNINGS:
            gap = (round(each, 1) for each in difference(*after))
            differences.append(Difference(name, reading.unit.strip(), *map(len, after), *gap))
    return Payoff(kept.height, ignored.height, days["ignored"].null_count(), differences)


def payoff_lines(found: Payoff) -> list[str]:
    if not found.kept + found.ignored:
        return []
    unknown = f" Your workouts do not tell of {found.unknown} more." * bool(found.unknown)
    counts = (
        f"You kept to {counted(found.kept, 'caution')} and trained through {found.ignored}, "
        f"going by a year of workouts, and by today's rules where no plan was issued.{unknown}"
    )
    if not found.differences:
        return [f"{counts} Comparing the mornings after needs {_MIN_MORNINGS} of each."]
    return [
        f"{counts} The morning after you trained through one, against after you kept to one:",
        *map(_difference_line, found.differences),
        "This is no proof: you may train through a caution on the days when you feel better.",
    ]


def _difference_line(gap: Difference) -> str:
    reading = _READINGS[gap.reading]
    size, low, high = (
        f"{'+' * (round(each) > 0)}{number(each)}" for each in (gap.difference, gap.low, gap.high)
    )
    unclear = ", so no clear difference" * (gap.low <= 0 <= gap.high)
    return (
        f"  {reading.label} {size}{reading.unit} (95% interval {low} to {high}{unclear}; "
        f"{gap.ignored} mornings against {gap.kept})"
    )


def by_rule(days: pl.DataFrame, fired: pl.DataFrame, settings: Settings) -> dict[str, pl.DataFrame]:
    """The rows of `cautions` on which each rule held or was set aside, marked if `grave`."""
    grave = [r.rule_id for r in rules(settings) if r.authority == "hard_stop" or r.cause in _GRAVE]
    held = fired.filter(pl.col("state").is_in(["enforced", "overridden"])).select(
        "date", "rule_id", grave=pl.col("rule_id").is_in(grave).any().over("date")
    )
    rows = days.join(held, on="date").partition_by("rule_id", as_dict=True)
    return {str(key[0]): own for key, own in rows.items()}


def looser(
    rule: Rule,
    days: pl.DataFrame,
    signals: pl.DataFrame,
    thresholds: pl.DataFrame,
    settings: Settings,
) -> Flag | None:
    """An offer, if the rule's cautions in `days` were often ignored with no harm to be seen."""
    if rule.authority not in ("firm", "liftable") or rule.cause in _SAID:
        return None
    days = days.filter(~pl.col("grave"))
    ignored = days.filter(_IGNORED)
    if ignored.height < _MIN_IGNORED or reads_status(rule):
        return None
    felt = ignored["felt_fine"].drop_nulls()
    fine = int(felt.sum())
    if 2 * fine <= ignored.height or fine < _FELT_FINE_SHARE * len(felt) or _were_worse(days):
        return None
    # The worst fifth of those days stay on the far side of the line.
    readings = signals.join(ignored, "date", "semi")
    if not (offer := rare_values(rule.limits, readings, ignored.height // 5, settings, thresholds)):
        return None
    values, replay = offered(rule, offer)
    message = (
        f"You trained through “{titled(rule.slug)}” {ignored.height} times and felt fine after "
        f"{fine}, and the next mornings were no worse. A line at {values} would have let most of "
        "those days go ahead. Nothing changes unless you set it."
    )
    return Flag("looser_line", message, offer, replay)


def _were_worse(days: pl.DataFrame) -> bool:
    """Against the mornings after the rule was kept to, or with too few of those, the baseline."""
    for name, reading in _READINGS.items():
        after, kept = (
            days.filter(side)[name].drop_nulls().to_numpy() for side in (_IGNORED, ~_IGNORED)
        )
        if reading.worse_by and len(after):
            expected = kept.mean() if len(kept) >= _MIN_MORNINGS else 1
            if (after.mean() - expected) / reading.worse_by > 1:
                return True
    return False
