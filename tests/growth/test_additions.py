"""The architecture's table "To add" is true: a copy of the source gets one of each, and is used."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from health_assets.actions.demo.athlete import write_history
from tests.growth.additions import EDITS

ROOT = Path(__file__).parents[2]
FOLDERS = (
    "sources",
    "domains",
    "synthesis",
    "checks",
    "health_assets",
    "data",
    "dagster_home",
    "tools",
)
# Many commands in one process. Each prints its exit code and its output as a line of JSON.
DRIVER = """
import contextlib, io, json, sys
from health_assets.cli.main import run
for line in sys.stdin:
    with contextlib.redirect_stdout(out := io.TextIOWrapper(io.BytesIO(), write_through=True)):
        code = run(json.loads(line))
    print(json.dumps([code, out.buffer.getvalue().decode()]), flush=True)
"""
PAGES = """
from starlette.testclient import TestClient
from health_assets.base.home import Home
from health_assets.web.server import create_app
client = TestClient(create_app(Home.resolve(), None), "http://127.0.0.1")
for page in ("", "day", "week", "what-if", "settings", "trends", "ahead"):
    assert client.get(f"/health/{page}").status_code == 200, page
print(client.get("/health/").text)
"""


def test_each_addition_is_a_row_of_the_table_with_its_files():
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    rows = {line.split("|")[1].strip().lower(): line for line in manual.splitlines() if "|" in line}
    for what, edits in EDITS.items():
        for path, after, _ in edits:
            assert (path if after else str(Path(path).parent).removesuffix("/ground")) in rows[what]
            assert not after or (ROOT / path).read_text(encoding="utf-8").count(after) == 1


@pytest.fixture
def grown(tmp_path, monkeypatch):
    copy = tmp_path / "copy"
    for name in FOLDERS:
        shutil.copytree(ROOT / name, copy / name)
    for path, after, text in (edit for edits in EDITS.values() for edit in edits):
        file = copy / path
        file.parent.mkdir(exist_ok=True)
        whole = file.read_text(encoding="utf-8").replace(after, after + text) if after else text
        file.write_text(whole, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(copy))
    monkeypatch.setenv("HAI_ACME_TOKEN", "invented")
    monkeypatch.setenv("HAI_DEBUG", "1")
    monkeypatch.chdir(copy)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", DRIVER], **pipes) as process:

        def hai(line, *more):
            print(json.dumps([*line.split(), *map(str, more)]), file=process.stdin, flush=True)
            code, out = json.loads(process.stdout.readline())
            assert code == 0, line
            return json.loads(out) if out.startswith(("{", "[")) else out

        yield hai


@pytest.mark.slow
def test_each_addition_reaches_the_user(grown, home, today, tmp_path):
    hai = grown
    write_history(home, today, 30)
    (tmp_path / "acme.csv").write_text(f"Wake date,Minutes asleep,Night RMSSD\n{today},480,70\n")
    hai("import", tmp_path / "acme.csv")
    hai("intake mud 300")
    check_in = "intake readiness --soreness low --energy high --planned-session-type"
    assert hai(check_in, "hard ski")["sessions"][0]["sport"] == "ski"
    assert hai("daily")["overall_status"] == "complete"

    def of_today(table):
        return hai(f"export {table} --from {today}")

    (evidence,), (signals,) = of_today("evidence"), of_today("signals")
    assert (evidence["sleep_hours"], evidence["spo2_pct"]) == (8, 97)
    assert (signals["mud_cm"], signals["endurance_sport"]) == (30, "ski")
    assert "mud" in [row["kind"] for row in of_today("intakes")]
    assert "mud_bath" in [row["breaker"] for row in of_today("breakers")]
    actions = {row["domain"]: row["action"] for row in of_today("plans")}
    assert (actions["ground"], actions["stress"]) == ("stay_put", "escalate_for_user_review")
    told = hai("today")
    assert all(words in told for words in ("Stay put", "mud is 30 cm deep", "Go easy: ski"))
    for report in ("explain", "rules audit", "replay --set policy.stress.mud_cm=50"):
        assert all(rule in json.dumps(hai(report)) for rule in ("mud_escalation", "X20"))
    assert "clean.mud_depth_mm" in json.dumps(hai("lineage ground.action"))
    assert hai("lineage steps_so_far.total")["reads"] == ["clean.steps"]
    assert all(name in json.dumps(hai("capabilities")) for name in ("intake mud", "auth acme"))
    assert "ground" in hai("state snapshot --as-of", today)
    pages = subprocess.run([sys.executable, "-c", PAGES], stdout=subprocess.PIPE, check=True)
    assert b"Stay put" in pages.stdout
    for line in ("explain --text", "review weekly", "review summary", "ahead", "report", "doctor"):
        hai(line)
    hai("review record --domain ground --followed yes --as-of", today)
    hai("override mud_escalation --reason boots")
    assert "escalate_for_user_review" not in [row["action"] for row in of_today("plans")]
    for left in (300, None):  # the check-in goes first
        hai("intake undo")
        assert of_today("evidence")[0]["mud_depth_mm"] == left
    subprocess.run([sys.executable, "-m", "tools.manual", tmp_path], check=True)
    assert "mud-escalates" in (tmp_path / "rules.md").read_text(encoding="utf-8")
