"""Stand-ins for `systemctl` and `launchctl`, and for the service that carries a message."""

import json
import os

from tests.support.vendors import Vendor

_TOOL = """#!/bin/sh
echo "$*" >> "$0.log"
[ -e "$0.broken" ] && { echo "Failed to connect to bus" >&2; exit 1; }
exit 0
"""


def stand_in_tools(folder, monkeypatch):
    """Each notes its arguments in NAME.log, and fails while NAME.broken exists."""
    folder.mkdir()
    for name in ("systemctl", "launchctl"):
        (folder / name).write_text(_TOOL)
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder


class Phone(Vendor):
    SECRET = "invented-topic-7f3a"

    @property
    def address(self):
        return f"json://127.0.0.1:{self.server_port}/{self.SECRET}"

    def reply(self, request):
        self.messages.append(json.loads(request.body)["message"])
        return 200, {}

    def __enter__(self):
        self.messages = []
        return super().__enter__()
