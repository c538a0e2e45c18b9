"""What leaves the machine, and what is left on its disk. `hai ui` is watched in test_server.py."""

import base64
import json
import subprocess
import sys
import zipfile
from datetime import timedelta

import pytest

from health_assets.actions.demo.athlete import write_history
from tests.support.days import proposal, saved
from tests.support.timers import Phone
from tests.support.vendors import Intervals

RUN_EACH = """
import json, sys
from health_assets.cli.main import run
sys.exit(max(run(command.split()) for command in json.loads(sys.argv[1])))
"""
A_DAY = [
    "init",
    *("import days.csv", "import newer.csv", "sources undo"),
    "config set week.tuesday tempo",
    *("intake status travelling", "intake status travelling --end"),
    "intake readiness --soreness low --energy high --planned-session-type tempo",
    *("daily", "schedule run", "schedule status"),
    *("today", "explain", "insights", "patterns", "share preview", "rules audit"),
    "intake nutrition --calories 2400 --protein-g 130 --carbs-g 300 --fat-g 70",
    "review weekly",
    "research search --topic sleep_debt",
    "export plans --format parquet --output plans.parquet",
    *("doctor", "backup health.zip"),
]


def test_the_watch_sees_a_way_out(ways_out):
    # Only the announcement of a connection: none is made.
    announce = "import sys; sys.audit('socket.connect', None, ('elsewhere.invalid', 443))"
    assert subprocess.run([sys.executable, "-c", announce], capture_output=True).returncode
    assert ways_out("refused") == ["refused elsewhere.invalid"]


@pytest.mark.slow
def test_a_whole_day_opens_no_connection(ways_out, tmp_path, today):
    def run(commands):
        command = [sys.executable, "-c", RUN_EACH, json.dumps(commands)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    rows = [f"{today - timedelta(back)},7.5,50\n" for back in range(3)]
    for name, kept in (("days.csv", rows), ("newer.csv", rows[::2])):
        (tmp_path / name).write_text("".join(["date,sleep_hours,resting_hr\n", *kept]))
    run(A_DAY)
    draft = json.loads(run(["coach draft"]))["id"]
    run([f"coach accept {draft}", "coach stop"])
    assert any("doctor" in line for line in ways_out("watched"))
    assert ways_out("refused") == []


@pytest.mark.slow
def test_no_credential_or_note_is_left_behind(hai, home, today, tmp_path, monkeypatch):
    key, note = Intervals.KEY, "an unusual remark"
    write_history(home, today, 3)
    monkeypatch.setenv("HAI_INTERVALS_API_KEY", key)
    monkeypatch.setenv("HAI_DEBUG", "1")
    hai("intake", "note", "--text", note)
    own = proposal(today, "sleep", "prioritize_wind_down", rationale=[note])
    assert hai("propose", "--domain", "sleep", "--proposal-json", saved(tmp_path, own)).code == 0
    hai("config", "set", "schedule", "{ hour = 0, wait_hours = 0 }")
    with Intervals([{"id": str(today), "hrv": 61}]) as server, Phone() as phone:
        server.serve(home)
        monkeypatch.setenv("HAI_NOTIFY_URL", phone.address)
        results = [hai("daily")]
        # A server that repeats the key in its errors.
        server.script += [(400, {"error": f"bad key {key}"})] * 10
        results += [hai("daily"), hai("pull"), hai("schedule", "run"), hai("schedule", "status")]
    (message,) = phone.messages
    assert key not in message and note not in message
    assert results[0].json["stages"]["pull"]["status"] == "ran"
    assert results[2].code != 0
    results += [hai(*line.split()) for line in ("auth status", "doctor", "stats", "config show")]
    hai("backup", tmp_path / "health.zip")

    left = {path: path.read_bytes() for path in home.root.rglob("*") if path.is_file()}
    assert not [p for p in left if home.dagster_dir in p.parents and note.encode() in left[p]]
    with zipfile.ZipFile(tmp_path / "health.zip") as packed:
        left |= {name: packed.read(name) for name in packed.namelist()}
    left |= {number: (result.out + result.err).encode() for number, result in enumerate(results)}
    basic = base64.b64encode(f"API_KEY:{key}".encode())
    for secret in (key.encode(), basic, Phone.SECRET.encode()):
        assert not [place for place, content in left.items() if secret in content]
