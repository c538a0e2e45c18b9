"""Which muscles are fresh on a lifting day."""

from collections.abc import Sequence
from dataclasses import dataclass

from domains.vocabulary import ESCALATE, REST, TECHNIQUE
from sources.catalogue import MUSCLE_GROUPS
from synthesis.morning.records import Decided

_NO_HEAVY_SETS = (TECHNIQUE, ESCALATE, REST)


@dataclass(frozen=True)
class Muscles:
    """Of the muscles that the session `names`, else of all. Those `ready` can take a heavy set."""

    names: bool
    fresh: list[str]
    worked: list[str]
    ready: list[str]

    @property
    def are_all_known(self) -> bool:
        return len(self.fresh) + len(self.worked) == len(MUSCLE_GROUPS)


def muscles(day: Decided) -> Muscles | None:
    """None if the day has no lifting."""
    lifting = next((row for row in day.sessions if row.sport == "strength"), None)
    if lifting is None or (item := day.of("strength")) is None:
        return None

    def in_state(groups: Sequence[str], *states: str) -> list[str]:
        return [each for each in groups if item.proposal.bands.get(f"freshness_{each}") in states]

    groups = lifting.muscles or MUSCLE_GROUPS
    # With none named, the fresh ones are a suggestion, which leaves out yesterday's.
    rested = [each for each in groups if not day.signals.get(f"yesterday_{each}_volume")]
    fresh = in_state(lifting.muscles or rested, "fresh")
    worked = [g for g in in_state(groups, "fresh", "recent", "fatigued") if g not in fresh]
    ready = [each for each in lifting.muscles or fresh if each not in in_state(groups, "fatigued")]
    holds_back = item.action in _NO_HEAVY_SETS
    return Muscles(bool(lifting.muscles), fresh, worked, [] if holds_back else ready)
