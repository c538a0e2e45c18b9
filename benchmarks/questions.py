"""`python -m benchmarks.questions [RUNS]`: the commands that answer, on one year and on ten.

Each is timed as a command, and as a call to an operator's MCP server that is already running.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import mcp
from anyio.from_thread import start_blocking_portal

from benchmarks.commands import lived_in
from benchmarks.timing import Timing, hai, medians
from health_assets.base.home import Home

_QUESTIONS = (
    *("ahead", "zones", "coach draft", "coach show", "schedule status"),
    *("report", "lifts", "weight", "patterns"),
)


@contextmanager
def _operator(home: Home) -> Iterator[Callable[[str], Timing]]:
    words = ["-m", "health_assets", "mcp", "--role", "operator"]
    client = mcp.Client(
        mcp.StdioServerParameters(command=sys.executable, args=words, env=home.environ())
    )

    def call(command: str) -> Timing:
        started = time.perf_counter()
        if (result := portal.call(client.call_tool, command.replace(" ", "_"), {})).is_error:
            sys.exit(f"{command} failed over MCP: {result.content}")
        return Timing(time.perf_counter() - started, 0)

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield call


def main(runs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        homes = [lived_in(Path(scratch, str(days)), days) for days in (365, 3650)]
        print(
            "| Command | One year | Ten / one | Peak | Over MCP | Ten / one |",
            "|---" * 6 + "|",
            sep="\n",
        )
        with _operator(homes[0]) as short, _operator(homes[1]) as long:
            for words in _QUESTIONS:
                one, ten = medians(runs, *(partial(hai, home, *words.split()) for home in homes))
                tool, decade = medians(runs, partial(short, words), partial(long, words))
                print(
                    f"| `hai {words}` | {one.wall_s:.2f} s | {ten.wall_s / one.wall_s:.2f} "
                    f"| {ten.peak_mb:.0f} MB | {tool.wall_s:.2f} s "
                    f"| {decade.wall_s / tool.wall_s:.2f} |"
                )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
