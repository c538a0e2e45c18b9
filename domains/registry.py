"""The six domains, and the one way to run them."""

import polars as pl

from domains.engine import evaluate
from domains.model import FROM_RECOVERY, Domain
from domains.nutrition.rules import NUTRITION
from domains.recovery.rules import RECOVERY
from domains.running.rules import RUNNING
from domains.settings import DomainSettings
from domains.sleep.rules import SLEEP
from domains.strength.rules import STRENGTH
from domains.stress.rules import STRESS

DOMAINS: dict[str, Domain] = {
    domain.name: domain for domain in (RECOVERY, RUNNING, SLEEP, STRESS, STRENGTH, NUTRITION)
}


def classify(
    name: str,
    snapshot: pl.DataFrame,
    settings: DomainSettings,
    recovery: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """A row for each day of `snapshot`: bands, status, score, R-rules and the default proposal.

    `recovery` is that domain's result, for the domains that read it. A day it lacks is unknown.
    """
    domain = DOMAINS[name]
    days = snapshot.select("date", *domain.signals).lazy()
    if domain.reads_recovery:
        if recovery is None:
            recovery = classify(RECOVERY.name, snapshot, settings)
        given = recovery.select("date", *FROM_RECOVERY).rename(FROM_RECOVERY)
        days = days.join(given.lazy(), on="date", how="left", maintain_order="left")
    return evaluate(domain, days, settings).collect()


def derived_signals(settings: DomainSettings) -> dict[str, pl.Expr]:
    """The signals that the domains work out from others of the same day."""
    return {
        measure.name: measure.compute(settings).alias(measure.name)
        for domain in DOMAINS.values()
        for measure in domain.measures
        if measure.exported
    }
