"""What the person said of the days on which a rule held."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date

import polars as pl

from health_assets.store.database import Store
from health_assets.store.journal import Entry


@dataclass
class Reviews:
    reviewed: int = 0
    followed: int = 0
    disagreed: int = 0


def reviews_by_rule(store: Store, fired: pl.DataFrame) -> dict[str, Reviews]:
    """Counts days. A day is followed if every reviewed domain that the rule met was."""
    outcomes: dict[date, dict[str, Entry]] = defaultdict(dict)
    for entry in store.entries("outcome"):
        outcomes[entry.date][str(entry.data.get("domain"))] = entry
    counts: dict[str, Reviews] = defaultdict(Reviews)
    held = fired.filter(pl.col("date").is_in(list(outcomes)))
    for day, rule_id, state, domains in held.select("date", "rule_id", "state", "domains").rows():
        counts[rule_id].disagreed += any(_names(e, rule_id) for e in outcomes[day].values())
        met = [outcomes[day][domain] for domain in domains if domain in outcomes[day]]
        if met and state in ("enforced", "advisory"):
            counts[rule_id].reviewed += 1
            counts[rule_id].followed += all(
                entry.data.get("followed_recommendation") is True for entry in met
            )
    return counts


def _names(outcome: Entry, rule_id: str) -> bool:
    word = re.compile(rf"(?<![a-z0-9]){re.escape(rule_id)}(?![a-z0-9])", re.IGNORECASE)
    return any(word.search(str(text)) for text in outcome.data.get("disagreed_firing_ids") or ())
