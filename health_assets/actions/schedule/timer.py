"""The system's timer that calls `hai schedule run`: systemd's on Linux, launchd's on macOS.

Its files name the home and the program, and hold no credential.
"""

import hashlib
import logging
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from health_assets.actions.schedule.window import window
from health_assets.base import clock
from health_assets.base.files import write_atomically
from health_assets.base.home import APP_NAME, Home
from health_assets.settings.load import load_settings
from sources.errors import InputError

log = logging.getLogger(__name__)

# A machine that has just woken has no network yet. See `orchestration.scheduled`.
NETWORK_WAIT = "HAI_NETWORK_WAIT_S"
_NETWORK_WAIT_S = 45
_TOOL_WAIT_S = 30
_SERVICE = """\
[Unit]
Description=Today's plan from health-assets

[Service]
Type=oneshot
TimeoutStartSec=30min
StandardOutput=null
Environment={environment}
ExecStart={command}
"""
_TIMER = """\
[Unit]
Description=The morning of health-assets

[Timer]
{times}
Persistent=true

[Install]
WantedBy=timers.target
"""


class Systemd:
    name = "systemd"

    def __init__(self, home: Home) -> None:
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        self.home, self.path = home, config / "systemd" / "user" / f"{_label(home)}.timer"
        self.files = [self.path.with_suffix(".service"), self.path]

    def contents(self) -> list[bytes]:
        pairs = (f"{name}={value}" for name, value in _environment(self.home).items())
        service = _SERVICE.format(environment=_quoted(list(pairs)), command=_quoted(_command()))
        return [os.fsencode(service), self._timer().encode()]

    def has_the_times(self) -> bool:
        return self.path.read_text() == self._timer()

    def start(self) -> None:
        for words in (["daemon-reload"], ["enable", self.path.name], ["restart", self.path.name]):
            if refusal := _refusal("systemctl", "--user", *words):
                raise _not_started(self.home, refusal)

    def stop(self) -> None:
        _refusal("systemctl", "--user", "disable", "--now", self.path.name)

    def is_running(self) -> bool:
        return not _refusal("systemctl", "--user", "is-active", self.path.name)

    def _timer(self) -> str:
        # With no zone of the user's own, the timer follows the machine as the days do.
        zone = load_settings(self.home, {}).profile.timezone or ""
        times = (f"OnCalendar=*-*-* {at:%H:%M}:00 {zone}".rstrip() for at in _calls(self.home))
        return _TIMER.format(times="\n".join(times))


class Launchd:
    name = "launchd"

    def __init__(self, home: Home) -> None:
        self.home, self.path = home, Path.home() / f"Library/LaunchAgents/{_label(home)}.plist"
        self.files, self._domain = [self.path], f"gui/{os.getuid()}"

    def contents(self) -> list[bytes]:
        agent = {
            "Label": self.path.stem,
            "ProgramArguments": _command(),
            "EnvironmentVariables": _environment(self.home),
            "StartCalendarInterval": self._times(),
        }
        return [plistlib.dumps(agent)]

    def has_the_times(self) -> bool:
        # Not parsed: a file that was edited by hand may not be a property list any more.
        times = plistlib.dumps({"": self._times()}).partition(b"<array>")[2]
        return times.partition(b"</array>")[0] + b"</array>" in self.path.read_bytes()

    def start(self) -> None:
        self.stop()  # launchd reads the file only when it loads it
        if refusal := _refusal("launchctl", "bootstrap", self._domain, str(self.path)):
            raise _not_started(self.home, refusal)

    def stop(self) -> None:
        _refusal("launchctl", "bootout", f"{self._domain}/{self.path.stem}")

    def is_running(self) -> bool:
        return not _refusal("launchctl", "print", f"{self._domain}/{self.path.stem}")

    def _times(self) -> list[dict[str, int]]:
        """launchd knows only the machine's time zone."""
        local = (at.astimezone(clock.machine_zone()) for at in _calls(self.home))
        return [{"Hour": at.hour, "Minute": at.minute} for at in local]


Timer = Systemd | Launchd


def of(home: Home) -> Timer:
    return Launchd(home) if sys.platform == "darwin" else Systemd(home)


def install(home: Home) -> Timer:
    """Replaces this home's timer. Its files stay if the system will not start it."""
    timer = of(home)
    home.create()
    contents = timer.contents()
    timer.path.parent.mkdir(parents=True, exist_ok=True)
    for path, content in zip(timer.files, contents, strict=True):
        write_atomically(path, content)
    timer.start()
    return timer


def remove(home: Home) -> bool:
    """False if there was none."""
    timer = of(home)
    if found := [path for path in timer.files if path.exists()]:
        timer.stop()
    for path in found:
        path.unlink()
    return bool(found)


def follow_settings(home: Home) -> None:
    """Moves an installed timer to the hours that the settings now give."""
    try:
        if (timer := of(home)).path.exists() and not timer.has_the_times():
            install(home)
    except (InputError, OSError) as error:
        log.warning("The settings are saved, but the timer has not followed them. %s", error)


def _label(home: Home) -> str:
    """Each home has a timer of its own, so that two people can share an account."""
    return f"{APP_NAME}-{hashlib.sha256(os.fsencode(home.root.resolve())).hexdigest()[:8]}"


def _calls(home: Home) -> list[datetime]:
    return window(home, load_settings(home, {}).schedule).calls()


def _command() -> list[str]:
    hai = shutil.which("hai", path=Path(sys.executable).parent)
    return [*([hai] if hai else [sys.executable, "-P", "-m", "health_assets"]), "schedule", "run"]


def _environment(home: Home) -> dict[str, str]:
    return home.environ() | {NETWORK_WAIT: str(_NETWORK_WAIT_S)}


def _quoted(words: Sequence[str]) -> str:
    """As systemd reads them, where % begins a specifier even inside quotes."""
    escapes = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "%": "%%"})
    plain = (word if word.isalpha() else f'"{word.translate(escapes)}"' for word in words)
    return " ".join(plain)


def _refusal(*command: str) -> str | None:
    """Runs a system tool, and gives its complaint if it fails."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=_TOOL_WAIT_S)
    except (OSError, subprocess.TimeoutExpired):
        return f"{command[0]} is missing, or does not answer"
    said = " ".join(done.stderr.split()).rstrip(".") or f"exit code {done.returncode}"
    return f"{command[0]} says: {said}" if done.returncode else None


def _not_started(home: Home, refusal: str) -> InputError:
    calls = _calls(home)
    line = f"HAI_HOME={shlex.quote(str(home.root))} {shlex.join(_command())} >/dev/null"
    when = f"*/30 {calls[0].hour}-{min(calls[-1].hour + (calls[-1].minute > 30), 23)} * * *"
    line = line.replace("%", r"\%")  # to cron, a bare % ends the command
    return InputError(
        f"The timer was written, but not started ({refusal}). Run `hai schedule install` again "
        f"from your desktop session, or `hai schedule remove` and give cron this:\n{when} {line}"
    )
