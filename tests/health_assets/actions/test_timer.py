import os
import plistlib
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from health_assets.actions import guide
from health_assets.actions.schedule import timer
from health_assets.base.home import Home
from tests.support.days import set_clock
from tests.support.keyrings import use_memory_keyring
from tests.support.timers import Phone, stand_in_tools
from tests.support.vendors import Intervals


@pytest.fixture
def tools(tmp_path, monkeypatch):
    return stand_in_tools(tmp_path / "tools", monkeypatch)


@pytest.fixture
def odd_home(tmp_path, monkeypatch):
    """The home and the program both have paths that a unit must escape."""
    folder = tmp_path / "my 100% $HOME"
    folder.mkdir()
    shutil.copy("/bin/true" if sys.platform == "linux" else "/usr/bin/true", folder / "hai")
    monkeypatch.setattr(sys, "executable", str(folder / "python"))
    monkeypatch.setenv("HAI_HOME", str(folder / 'a "home" & %h'))
    monkeypatch.setenv("HAI_NOTIFY_URL", "json://127.0.0.1/invented-secret")
    return Home.resolve()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_reads_the_units_as_they_are_meant(hai, tools, odd_home):
    hai("config", "set", "profile.timezone", "Europe/Oslo")
    installed = hai("schedule", "install").json
    assert "HAI_NOTIFY_URL" in installed["message"]
    service, unit = (Path(name).read_text() for name in installed["files"])
    assert "invented-secret" not in service + unit and "Persistent=true" in unit
    assert unit.count("OnCalendar") == 11 and "OnCalendar=*-*-* 12:00:00 Europe/Oslo" in unit
    verify = ["systemd-analyze", "verify", *installed["files"]]
    done = subprocess.run(verify, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    dump = subprocess.run(
        verify, capture_output=True, text=True, env=os.environ | {"SYSTEMD_LOG_LEVEL": "debug"}
    )
    assert f"Environment: HAI_HOME={odd_home.root}\n" in dump.stdout
    assert (
        f"--user enable {Path(installed['files'][1]).name}" in (tools / "systemctl.log").read_text()
    )


def test_launchd_gets_the_machines_hours_and_follows_the_settings(
    hai, tools, odd_home, monkeypatch
):
    monkeypatch.setattr(timer, "of", timer.Launchd)
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "UTC")
    hai("config", "set", "profile.timezone", "Asia/Tokyo")
    (path,) = map(Path, hai("schedule", "install").json["files"])
    agent = plistlib.loads(path.read_bytes())
    assert agent["ProgramArguments"] == [str(odd_home.root.parent / "hai"), "schedule", "run"]
    assert agent["EnvironmentVariables"]["HAI_HOME"] == str(odd_home.root)
    assert agent["StartCalendarInterval"][0] == {"Hour": 22, "Minute": 0}
    assert hai("schedule", "status").json["faults"] == []

    hai("config", "set", "schedule.wait_hours", "0.75")
    times = plistlib.loads(path.read_bytes())["StartCalendarInterval"]
    assert [each["Minute"] for each in times] == [0, 30, 45]
    assert [hai("schedule", "remove").json["removed"] for _ in range(2)] == [True, False]
    assert not path.exists()
    assert (tools / "launchctl.log").read_text().splitlines()[-1].startswith("bootout gui/")


def test_a_timer_that_does_not_run_is_a_fault(hai, home, tools, monkeypatch):
    def faults():
        return " ".join(hai("schedule", "status").json["faults"])

    monkeypatch.setattr(timer, "of", timer.Systemd)
    (tools / "systemctl.broken").touch()
    refused = hai("schedule", "install")
    assert refused.code == 1 and "connect to bus" in refused.err and "*/30 7-12" in refused.err
    assert "not running it" in faults() and "not running it" in hai("doctor").out

    (tools / "systemctl.broken").unlink()
    set_clock(monkeypatch, "2090-03-01T08:10:00+00:00")
    assert "no run for two days" in faults()
    home.settings_path.write_text('[profile]\ntimezone = "UTC"\n[schedule]\nhour = 6\n')
    assert "not those of your settings" in faults()
    assert hai("schedule", "status").json["next_run"] == "2090-03-01T08:30:00+00:00"


@pytest.fixture
def typing(monkeypatch, hai):
    """Runs `hai init` with these lines typed at a terminal."""

    def init(*lines):
        ours, theirs = pty.openpty()
        os.write(ours, "".join(f"{line}\n" for line in lines).encode() + b"\x04" * 9)
        with os.fdopen(theirs) as terminal, monkeypatch.context() as patch:
            patch.setattr(sys, "stdin", terminal)
            patch.setattr(sys.stdout, "isatty", lambda: True)
            patch.setattr("getpass.getpass", lambda _: terminal.readline())
            steps = hai("init", "--skip-skills", "--json").json["steps"]
        os.close(ours)
        return [steps[name]["status"] for name in ("route", "schedule", "notify")]

    return init


def test_a_first_run_ends_with_tomorrow_arranged(hai, home, today, tools, typing, monkeypatch):
    use_memory_keyring(monkeypatch)
    with Intervals([{"id": str(today), "sleepSecs": 27000}]) as icu, Phone() as phone:
        icu.serve(home)
        answers = ("whoop", "", icu.KEY, "y", "25:00", "6:30", "y", phone.address)
        assert typing(*answers) == ["ok", "configured", "configured"]
        assert typing() == ["already_present"] * 3
    assert len(phone.messages) == 1
    assert timer.of(home).has_the_times() and "minute = 30" in home.settings_path.read_text()


def test_a_first_run_sets_up_nothing_that_was_not_agreed(home, tools, typing, tmp_path):
    assert typing() == ["skipped"] * 3
    assert typing("3", "/no/such", f"'{tmp_path / 'tools'}'", "n", "y", "nonsense") == [
        "configured",
        "skipped",
        "failed",
    ]
    assert not timer.of(home).path.exists()


def test_the_manual_has_each_devices_route():
    rows = (Path(__file__).parents[3] / "docs" / "morning.md").read_text().splitlines()
    for device, routes in guide.ROUTES.items():
        (row,) = (row for row in rows if row.startswith("|") and device in row.split("|")[1])
        assert all(route.lower() in row.lower().replace("[", "") for route in routes), device
