"""The one migration of thresholds.toml.

Release 0.1.0 wrote every default into the file, where each would now count as the user's own
choice. They become comments. The file's first line says whether that is done, so a restored backup
gets it too.
"""

import tomllib
from collections.abc import Iterator
from contextlib import suppress

from health_assets.base.bundled import DATA

FIRST_LINES = """\
# Settings for health-assets. Defaults stand as comments, so that a better one reaches you.
# To use a value of your own, take the # from before its key."""
_OLD_FIRST_LINE = "# Settings for health-assets. A key that you delete takes its default."
# `hai init` wrote over 300. A file with only a few was begun by `hai config set`, and they stay.
_MOST_TYPED_DEFAULTS = 10


def is_old(text: str) -> bool:
    return _OLD_FIRST_LINE in text


def upgraded(text: str) -> str:
    if not is_old(text):
        return text
    lines = text.replace(_OLD_FIRST_LINE, FIRST_LINES).split("\n")
    if len(defaults := set(_lines_of_defaults(lines))) <= _MOST_TYPED_DEFAULTS:
        return "\n".join(lines)
    return "\n".join(f"# {line}" if n in defaults else line for n, line in enumerate(lines))


def _lines_of_defaults(lines: list[str]) -> Iterator[int]:
    written = tomllib.loads((DATA / "migrations/0002_written_defaults.toml").read_text("utf-8"))
    table = ""
    for number, line in enumerate(lines):
        if line.lstrip().startswith("["):
            table = line
        elif line.strip() and not line.lstrip().startswith("#"):
            with suppress(tomllib.TOMLDecodeError):  # a part of a value on several lines
                if _holds(written, tomllib.loads(f"{table}\n{line}\n")):
                    yield number


def _holds(whole: object, part: object) -> bool:
    if isinstance(whole, dict) and isinstance(part, dict):
        return all(key in whole and _holds(whole[key], value) for key, value in part.items())
    return whole == part
