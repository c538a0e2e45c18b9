"""The official MCP client on a real `hai mcp` process, for tests that are not async."""

import sys
from contextlib import contextmanager
from dataclasses import dataclass

import mcp
from anyio.from_thread import start_blocking_portal


@dataclass
class Session:
    portal: object
    client: mcp.Client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def call(self, tool, /, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def data(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def error(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error, result.content
        return result.content[0].text


@contextmanager
def connect(home, *flags):
    server = mcp.StdioServerParameters(
        command=sys.executable,
        args=["-m", "health_assets", "mcp", *flags],
        env={"HAI_HOME": str(home.root), "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"},
    )
    with start_blocking_portal() as portal:
        client = mcp.Client(mcp.stdio_client(server, errlog=sys.__stderr__))
        with portal.wrap_async_context_manager(client):
            yield Session(portal, client)
