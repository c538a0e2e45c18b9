"""Some entries are the user's alone, so the ledger must know when an MCP tool is calling."""

from contextvars import ContextVar

from sources.errors import InputError
from sources.feeds import Feed

AGENT = "claude_agent_v1"
OVER_MCP: ContextVar[bool] = ContextVar("over_mcp", default=False)


def callers(feed: Feed) -> Feed:
    """Where to store what the caller hands over."""
    return feed.by_agent() if OVER_MCP.get() else feed


def refuse_agent(reason: str, command: str, invariant: str = "users_alone") -> None:
    if OVER_MCP.get():
        raise InputError(
            f"{reason}, so only the user may enter it, with `{command}`.", invariant=invariant
        )
