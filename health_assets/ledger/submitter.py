"""Who an entry is from. Every entry that a person or an agent makes starts here."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from health_assets.base.home import Home
from health_assets.ledger.agent import AGENT, OVER_MCP
from health_assets.ledger.kinds import KINDS
from health_assets.store.journal import DEFAULT_ACTOR, Entry, new_id


@dataclass(frozen=True)
class Submitter:
    """Who is entering something, for which day, in which home."""

    home: Home
    day: date
    actor: str = DEFAULT_ACTOR

    def entry(
        self, kind: str, data: Mapping[str, object], supersedes: Entry | None = None
    ) -> Entry:
        if kind not in KINDS:
            raise LookupError(f"{kind!r} is not declared in ledger/kinds.py")
        earlier = supersedes.id if supersedes else None
        actor = AGENT if OVER_MCP.get() else self.actor
        return Entry(new_id(kind, self.day), kind, self.day, dict(data), earlier, actor)
