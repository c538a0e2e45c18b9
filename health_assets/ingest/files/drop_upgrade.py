"""The one migration of drops.json. Release 0.1.0 noted a file's state, but not what it fed."""

import json
from contextlib import suppress

from health_assets.base.files import write_atomically
from health_assets.base.home import Home
from health_assets.store.database import locked


def upgrade(home: Home) -> None:
    """Such files are read once more, unless that could bring back a forgotten source."""
    if not home.drops_path.exists():
        return
    with locked(home), suppress(ValueError, AttributeError, KeyError):
        held = json.loads(home.drops_path.read_bytes())
        noted = {mark: {"state": it} if isinstance(it, str) else it for mark, it in held.items()}
        if not any(home.forgotten_dir.glob("*")):
            noted = {mark: it for mark, it in noted.items() if it.get("digest")}
        if noted != held:
            write_atomically(home.drops_path, json.dumps(noted).encode())
