"""Short logs of what the product did (commands, syncs). Losing one harms nothing."""

import json
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from health_assets.base import clock
from health_assets.base.files import private, write_atomically
from health_assets.base.home import Home

_MAX_BYTES = 512 * 1024


def record(home: Home, log: str, **fields: object) -> None:
    """Append to `logs/LOG.jsonl`. Give no reading, note or credential."""
    path = home.root / "logs" / f"{log}.jsonl"
    line = json.dumps({"at": clock.now().isoformat(timespec="seconds"), **fields}, default=str)
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with open(path, "a", encoding="utf-8", opener=private) as file:
            # It begins a line of its own, in case a kill has cut the last one short.
            file.write("\n" * _is_torn(path) + line + "\n")
        if path.stat().st_size > _MAX_BYTES:
            lines = path.read_bytes().splitlines(keepends=True)
            write_atomically(path, b"".join(lines[len(lines) // 2 :]))


def _is_torn(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 1))
        return file.read() not in (b"", b"\n")


def recent(home: Home, log: str, limit: int | None = None) -> list[dict[str, Any]]:
    """Newest first."""
    path = home.root / "logs" / f"{log}.jsonl"
    found: list[dict[str, Any]] = []
    for line in reversed(path.read_bytes().splitlines() if path.is_file() else []):
        if len(found) == limit:
            break
        with suppress(ValueError):
            if isinstance(item := json.loads(line), dict):
                found.append(item)
    return found


def drop_faults(home: Home, day: date) -> list[str]:
    """What the drop folder could not import, if it was last looked at on that day."""
    last = [each for each in recent(home, "drops", 1) if each.get("day") == day.isoformat()]
    return [str(fault) for each in last for fault in each.get("faults", ())]
