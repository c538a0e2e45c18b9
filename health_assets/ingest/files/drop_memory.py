"""`drops.json`: which files of the drop folder were tried. It holds no file's name."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field

from health_assets.base.files import write_atomically
from health_assets.base.home import Home

READ, FORGOTTEN, OWED = "read", "forgotten", "owed"
REFUSED, UNOPENED, NO_DIGEST = "refused", "unopened", "unreadable"


@dataclass
class Tried:
    """`feeds` are the raw files that it fed, as SOURCE/FEED. A `fault` was met on the `day`."""

    state: str
    feeds: list[str] = field(default_factory=list)
    digest: str = ""
    fault: str = ""
    day: str = ""

    @property
    def is_unopened(self) -> bool:
        return self.digest == NO_DIGEST


def load(home: Home) -> dict[str, Tried]:
    try:
        noted = json.loads(home.drops_path.read_bytes()).items()
        return {mark: Tried(**it) for mark, it in noted}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def save(home: Home, tried: dict[str, Tried]) -> None:
    content = json.dumps({mark: asdict(it) for mark, it in tried.items()})
    write_atomically(home.drops_path, content.encode())


def restate(home: Home, sources: Collection[str], old: str, new: str) -> None:
    """Change the state of the files that fed these sources. Callers hold the lock."""
    tried = load(home)
    for it in tried.values():
        fed = any(feed.partition("/")[0] in sources for feed in it.feeds)
        if it.state == old and fed:
            it.state = new
    if tried and sources:
        save(home, tried)
