"""Some entries are the user's alone, so the ledger must know when an MCP tool is calling."""

from contextvars import ContextVar

OVER_MCP: ContextVar[bool] = ContextVar("over_mcp", default=False)
