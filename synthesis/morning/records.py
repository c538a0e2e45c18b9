"""One day's rows of the tables. An issued plan holds them, so fields are only ever added."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from sources.units import Units
from synthesis.advice.model import Advised
from synthesis.morning.readings import Readings


@dataclass(frozen=True)
class Decision:
    """What one of a domain's own rules made of the day. An idle rule decides `allow`."""

    rule_id: str
    decision: str
    note: str
    reading: float | None = None
    threshold: float | None = None
    metric: str | None = None
    origin: str | None = None


@dataclass(frozen=True)
class Concern:
    """A band whose value counted against the day, and the line beyond which it does."""

    band: str
    value: str
    metric: str
    reading: float | None = None
    threshold: float | None = None
    origin: str | None = None


@dataclass(frozen=True)
class Proposal:
    """What was planned for a domain, before the cross-domain rules and the breakers."""

    action: str
    confidence: str
    action_detail: dict[str, object] | None = None
    proposal_id: str | None = None
    author: str = "default"
    rationale: list[str] = field(default_factory=list)
    uncertainty: list[str] = field(default_factory=list)
    policy_decisions: list[Decision] = field(default_factory=list)
    bands: dict[str, str] = field(default_factory=dict)
    status: str | None = None
    score: float | None = None
    forced_action: str | None = None
    capped_confidence: str | None = None
    set_aside: str | None = None
    escalation: str | None = None
    escalation_state: str | None = None
    concerns: list[Concern] = field(default_factory=list)


@dataclass(frozen=True)
class Recommendation:
    """A domain's final action. The ids and the review are null until the plan is issued."""

    domain: str
    action: str
    confidence: str
    proposal: Proposal
    action_detail: dict[str, object] | None = None
    rationale: list[str] = field(default_factory=list)
    uncertainty: list[str] = field(default_factory=list)
    changed_by: str | None = None
    ceiling: str | None = None
    ceiling_by: str | None = None
    vote: str | None = None
    recommendation_id: str | None = None
    review_event_id: str | None = None
    review_at: str | None = None
    review_question: str | None = None


@dataclass(frozen=True)
class Firing:
    """A cross-domain rule meeting one domain. `state` is applied, outranked or overridden."""

    rule_id: str
    domain: str
    phase: str
    tier: str
    note: str
    state: str = "applied"
    metric: str | None = None
    reading: float | None = None
    threshold: float | None = None
    action: str | None = None
    reason_token: str | None = None
    origin: str | None = None

    @property
    def firing_id(self) -> str:
        return f"{self.rule_id}:{self.domain}"


@dataclass(frozen=True)
class TrippedBreaker:
    breaker: str
    state: str
    authority: str
    cause: str
    metric: str
    reading: float
    operator: str
    threshold: float
    exit: str | None = None
    advice: str | None = None
    lifted_by: str | None = None
    ceilings: dict[str, str] | None = None
    recommended_ceilings: dict[str, str] | None = None
    origin: str | None = None
    own_exit: str | None = None
    or_full_nights: int | None = None
    deep_work_hours: float | None = None


@dataclass(frozen=True)
class RuleCard:
    """A rule as it was worded on the day, so that a plan explains itself after rules change."""

    slug: str
    sentence: str
    citation: str | None = None
    cause: str | None = None
    authority: str | None = None
    exit: str | None = None
    metric: str | None = None
    setting: str | None = None


@dataclass(frozen=True)
class Line:
    """A threshold on the day. `origin` is default, personal or set. A band's edge has no rule."""

    value: float
    origin: str
    rule_id: str | None = None
    slug: str | None = None
    metric: str | None = None


@dataclass(frozen=True)
class Override:
    rule: str
    cause: str
    reason: str


@dataclass(frozen=True)
class Endurance:
    """What running's rules make of the day's other endurance sport. `concerns` are signals."""

    sport: str
    action: str
    vote: str | None
    status: str
    concerns: list[str]


@dataclass(frozen=True)
class Tonight:
    """`synthesis.tonight` decides these. `goal_min` is a short sleeper's goal for the week."""

    kind: str | None
    earlier_min: int | None
    bedtime: str | None
    nap_min: int | None
    is_away: bool
    goal_min: int | None
    goal_step_min: int
    enough_hours: float


@dataclass(frozen=True)
class Decided:
    """All that the rules made of a day. `units` are those that it is told in.

    `verdict` is null only in a plan imported from health-agent-infra, which gave none.
    """

    date: date
    recommendations: list[Recommendation]
    verdict: str | None = None
    verdict_basis: str | None = None
    voting_sport: str | None = None
    signals: Mapping[str, Any] = field(default_factory=dict)
    firings: list[Firing] = field(default_factory=list)
    breakers: list[TrippedBreaker] = field(default_factory=list)
    overrides: list[Override] = field(default_factory=list)
    rules: dict[str, RuleCard] = field(default_factory=dict)
    decided_by: str | None = None
    endurance: Endurance | None = None
    lines: dict[str, Line] = field(default_factory=dict)
    allows: str | None = None
    advice: list[Advised] = field(default_factory=list)
    tonight: Tonight | None = None
    units: Units = "metric"

    @cached_property
    def readings(self) -> Readings:
        return Readings.of(self.signals)

    @property
    def sessions(self) -> list[Advised]:
        """What there is to do, the hardest first."""
        return [row for row in self.advice if row.trains]

    @property
    def is_light(self) -> bool:
        """Whether what was planned is too easy for anything short of a call to rest to change."""
        planned = [row for row in self.advice if row.was_planned]
        return bool(planned) and all(
            row.change == "as_planned" and row.session().is_light for row in planned
        )

    def of(self, domain: str) -> Recommendation | None:
        return next((item for item in self.recommendations if item.domain == domain), None)

    def line(self, setting: str) -> Line | None:
        """`lines` is keyed as the columns of the thresholds table are."""
        return self.lines.get(setting.replace(".", "_"))
