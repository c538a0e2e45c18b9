"""A plan's readings in the person's words. Each is said once."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from health_assets.plans.document import Plan
from synthesis.morning.subjects import clause, subject, vitals_out


def sentence(clauses: Iterable[str | None]) -> str:
    """The known clauses, joined by commas and a last "and". One with a semicolon stands alone."""
    groups: list[list[str]] = []
    for said in dict.fromkeys(filter(None, clauses)):
        if not groups or ";" in said or ";" in groups[-1][0]:
            groups.append([])
        groups[-1].append(said)
    texts = (f"{', '.join(first)}, and {last}" if first else last for *first, last in groups)
    return " ".join(f"{text[0].upper()}{text[1:]}." for text in texts)


def listed(names: Iterable[str]) -> str:
    *first, last = list(dict.fromkeys(names)) or [""]
    return f"{', '.join(first)} and {last}" if first else last


@dataclass
class Telling:
    """What one account of a plan has said so far. `top_set` is a sentence on the last lifting."""

    plan: Plan
    top_set: str | None = None
    said: set[str] = field(default_factory=set)

    def is_new(self, what: str) -> bool:
        """True the first time only."""
        new = what not in self.said
        self.said.add(what)
        return new

    def fresh(self, metrics: Iterable[str | None], at_most: int | None = None) -> list[str]:
        """The clauses of those that are known and not yet said. They count as said from here."""
        found: list[str] = []
        for metric in metrics:
            said = None if len(found) == at_most else clause(self.plan, metric)
            if said and self.is_new(subject(metric)):
                found.append(said)
                self.said.update(vitals_out(self.plan) if subject(metric) == "vitals_out" else ())
        return found
