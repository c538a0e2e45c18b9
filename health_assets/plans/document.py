"""A day's plan, whole. An issued one is journaled in this form, so fields are only ever added."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from datetime import date
from typing import Any, Literal, Self, TypeVar

from health_assets.plans.upgrade import upgraded
from synthesis.advice.model import Advised
from synthesis.morning.records import (
    Concern,
    Decided,
    Decision,
    Endurance,
    Firing,
    Line,
    Override,
    Proposal,
    Recommendation,
    RuleCard,
    Tonight,
    TrippedBreaker,
)

T = TypeVar("T")
_OF_THE_ISSUE = ("origin", "daily_plan_id", "supersedes", "issued_at", "user_id", "agent_version")


@dataclass(frozen=True)
class Plan(Decided):
    """A day's decision, with the record of its issue. One that `is_upgraded` had no advice rows."""

    origin: Literal["issued", "reconstructed"] = "reconstructed"
    daily_plan_id: str | None = None
    supersedes: str | None = None
    issued_at: str | None = None
    user_id: str | None = None
    agent_version: str | None = None
    settings_hash: str | None = None
    is_upgraded: bool = False

    def ruling(self) -> tuple[object, ...]:
        """What the rules decided. A reading that changes none of it is only a correction."""
        return (
            self.verdict,
            [
                (item.domain, item.action, item.action_detail, item.confidence)
                for item in self.recommendations
            ],
            [
                (p.action, p.escalation_state, p.proposal_id if p.author == "agent" else None)
                for p in (item.proposal for item in self.recommendations)
            ],
            [(firing.firing_id, firing.state) for firing in self.firings],
            [(breaker.breaker, breaker.state) for breaker in self.breakers],
        )

    def decision(self) -> tuple[object, ...]:
        """What makes two plans the same plan: the ruling, and the sessions as advised."""
        return *self.ruling(), [replace(row, source=None) for row in self.advice]

    def stands_for(self, now: Self, today: date) -> bool:
        """Whether this issued plan is still the decision that `now` makes.

        A past day keeps the sessions that it was given, whatever has become of them since.
        """
        compared = Plan.decision if self.date == today else Plan.ruling
        return compared(self) == compared(now)

    def with_readings_of(self, now: Self) -> Self:
        """This issued plan, told from `now`: the same decision, from the readings now held."""
        items = [
            replace(item, proposal=replace(new.proposal, proposal_id=item.proposal.proposal_id))
            for item, new in zip(self.recommendations, now.recommendations, strict=True)
        ]
        kept = {name: getattr(self, name) for name in (*_OF_THE_ISSUE, "advice", "allows")}
        return replace(now, recommendations=items, **kept)

    def as_json(self) -> dict[str, object]:
        day = {"date": self.date.isoformat()}
        return asdict(self) | day | {"advice": [asdict(row) | day for row in self.advice]}

    @classmethod
    def from_json(cls, document: str) -> Self:
        data = json.loads(document)
        nested = {
            "date": date.fromisoformat(data["date"]),
            "recommendations": [
                build(Recommendation, item | {"proposal": proposal_from(item["proposal"])})
                for item in data["recommendations"]
            ],
            "advice": [Advised.of(row) for row in data.get("advice", ())],
            "firings": [build(Firing, item) for item in data.get("firings", ())],
            "breakers": [build(TrippedBreaker, item) for item in data.get("breakers", ())],
            "lines": {key: build(Line, line) for key, line in data.get("lines", {}).items()},
            "endurance": data.get("endurance") and build(Endurance, data["endurance"]),
            "tonight": data.get("tonight") and build(Tonight, data["tonight"]),
            "overrides": [build(Override, item) for item in data.get("overrides", ())],
            "rules": {name: build(RuleCard, card) for name, card in data.get("rules", {}).items()},
        }
        plan = build(cls, data | nested)
        return plan if "advice" in data else replace(upgraded(plan), is_upgraded=True)


def build(kind: type[T], data: Mapping[str, object]) -> T:
    """A record from the keys that it has fields for."""
    names = {declared.name for declared in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: value for name, value in data.items() if name in names})


def proposal_from(data: dict[str, Any]) -> Proposal:
    decisions = [build(Decision, item) for item in data.get("policy_decisions", ())]
    concerns = [build(Concern, item) for item in data.get("concerns") or ()]
    return build(Proposal, data | {"policy_decisions": decisions, "concerns": concerns})
