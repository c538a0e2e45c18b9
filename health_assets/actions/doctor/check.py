"""What one check found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Status = Literal["ok", "warn", "fail"]


@dataclass(frozen=True)
class Check:
    """`hint` is the way to mend it. An `optional` part is one that a person can do without."""

    status: Status
    reason: str
    hint: str | None = None
    facts: Mapping[str, object] = field(default_factory=dict)
    optional: bool = False

    def as_json(self) -> dict[str, object]:
        hint = {"hint": self.hint} if self.hint else {}
        return {"status": self.status, "reason": self.reason, **hint, **self.facts}
