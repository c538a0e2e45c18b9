"""What the audit finds, and the lines that it judges by. These are product defaults."""

from dataclasses import dataclass
from typing import Literal

from health_assets.reports.lines import Standing

HARD_STOP_OFTEN, HARD_STOP_RARE = 0.10, 0.05
OFTEN, RARE = 0.25, 0.10
MIN_DAYS, MIN_FIRINGS = 14, 3
SMALL_COUNT = 10


@dataclass(frozen=True)
class NextMorning:
    """Means over the mornings after a rule fired, or after it did not. No cause is implied."""

    mornings: int
    sleep_hours: float | None
    hrv_ratio_vs_baseline: float | None
    resting_hr_ratio_vs_baseline: float | None


@dataclass(frozen=True)
class Flag:
    """`offer` maps settings to the values on offer, and the command `replay` tries them."""

    kind: Literal["fires_often", "cannot_fire", "looser_line"]
    message: str
    offer: dict[str, float] | None = None
    replay: str | None = None


@dataclass(frozen=True)
class Difference:
    """A reading's mean after ignored cautions less that after kept ones, with a 95% interval.

    `ignored` and `kept` count the mornings. A ratio to the baseline is given in per cent.
    """

    reading: str
    unit: str
    ignored: int
    kept: int
    difference: float
    low: float
    high: float


@dataclass(frozen=True)
class Payoff:
    """Counts of the days with a caution, in the year to the newest."""

    kept: int
    ignored: int
    unknown: int
    differences: list[Difference]


@dataclass(frozen=True)
class RuleAudit:
    """Counts of days. `days` are those with data; for a rule with a line, those with its reading.

    `lines` are as they stand on the newest day with data.
    """

    rule_id: str
    kind: str
    authority: str | None
    days: int
    fired: int
    rate: float
    changed_action: int
    lifted: int
    overridden: int
    reviewed: int
    followed: int
    disagreed: int
    small_count: bool
    next_morning: NextMorning | None
    other_mornings: NextMorning | None
    flag: Flag | None
    lines: list[Standing]
    cautions: Payoff | None = None


@dataclass(frozen=True)
class Audit:
    days_with_data: int
    rules: list[RuleAudit]
    cautions: Payoff
