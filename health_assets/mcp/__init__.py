"""The MCP server, in its two roles."""
