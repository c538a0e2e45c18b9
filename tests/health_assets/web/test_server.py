"""The real `hai ui`, driven with the queries that the manual gives."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path

import httpx
import pytest
from dagster import DagsterRunStatus
from dagster._core.test_utils import create_run_for_test

from health_assets.actions.demo.athlete import write_history
from health_assets.orchestration import upkeep
from health_assets.orchestration.instance import open_instance
from health_assets.pipeline.loop import graph
from health_assets.store.database import open_store
from tests.health_assets.survival.homes import assert_one_chain, held
from tests.support import mcp_client
from tests.support.processes import descendants, is_running, wait_until

MANUAL = (Path(__file__).parents[3] / "docs" / "dagster.md").read_text(encoding="utf-8")
LAUNCH, POLL, PLAN = re.findall(r"```graphql\n(.*?)```", MANUAL, re.DOTALL)
DAY, RANGE = re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL)
CATALOGUE = """{
  assetNodes { assetKey { path } description metadataEntries { label } }
  schedulesOrError(repositorySelector: {
    repositoryLocationName: "health_assets.definitions", repositoryName: "__repository__"
  }) { ... on Schedules { results { scheduleState { status } } } }
}"""


@contextmanager
def ui(*flags, python=(), folder=None):
    """Started as a shell starts a background job: with SIGINT ignored."""
    hai = [sys.executable, *python, "-m", "health_assets", "ui", "--port", "0", *flags]
    command = ["sh", "-c", 'trap "" INT; exec "$@"', "sh", *hai]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=folder, umask=0
    ) as process:
        try:
            printed = re.search(r"(http://127.0.0.1:\d+).*token=(\S+)", process.stdout.readline())
            address, token = printed.groups()
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                assert client.post("/graphql", json={}).status_code == 401
                client.headers["authorization"] = f"token {token}"
                yield process, client
        finally:
            process.kill()


def ask(client, query, **variables):
    reply = client.post("/graphql", json={"query": query, "variables": variables})
    assert reply.status_code == 200, reply.text
    return reply.json()["data"]


def run_to_end(client, variables, today, meanwhile=lambda: None):
    variables = variables.replace("2026-03-14", str(today))
    variables = variables.replace("2026-03-08", str(today - timedelta(6)))
    run_id = ask(client, LAUNCH, **json.loads(variables))["launchRun"]["run"]["runId"]
    meanwhile()

    def ending():
        status = ask(client, POLL, runId=run_id)["runOrError"]["status"]
        return status if status in ("SUCCESS", "FAILURE", "CANCELED") else None

    return wait_until(ending, timeout_s=240)


def plan_of(client, day):
    (made,) = ask(client, PLAN, day=str(day))["assetNodeOrError"]["assetMaterializations"]
    return next(entry["mdStr"] for entry in made["metadataEntries"] if entry["label"] == "plan")


def issued_days(home):
    with open_store(home) as store:
        return [row["date"] for row in store.rows("SELECT date FROM issued_plans")]


def assert_all_end(process, number):
    started = descendants(process.pid)
    assert started
    process.send_signal(number)
    code = process.wait(30)
    wait_until(lambda: not any(map(is_running, started)), timeout_s=20)
    return code


def everything_at_once(home, today, folder):
    """Eight corrections of one entry, an import and a companion's questions, each in a process."""
    (folder / "days.csv").write_text(f"date,steps\n{today - timedelta(2)},12345\n")
    commands = [["intake", "log", "--set", f"spend={number}"] for number in range(1, 9)]
    commands.append(["import", folder / "days.csv", "--json"])
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    started = [
        subprocess.Popen([sys.executable, "-m", "health_assets", *c], **piped) for c in commands
    ]
    with mcp_client.connect(home) as companion:
        while any(process.poll() is None for process in started):
            assert companion.data("get_today_summary")["status"] == "ok"
    assert [(p.communicate()[1], p.returncode) for p in started] == [("", 0)] * len(started)
    entries = [entry for entry in held(home) if (entry.kind, entry.date) == ("log", today)]
    assert len(entries) == 8
    assert_one_chain(entries)


def test_a_range_and_a_day_over_graphql_while_others_write(hai, home, today, tmp_path, ways_out):
    write_history(home, today, 40)
    with ui() as (process, client):
        with open_instance(home) as instance:
            # Left by a killed command. Unless it is swept, nothing leaves the queue.
            with upkeep.alive(instance, dead := "8f1c9a3e-0000-4000-8000-000000000000"):
                create_run_for_test(instance, run_id=dead, status=DagsterRunStatus.STARTED)
            (home.dagster_dir / "running" / dead).touch()

        others = partial(everything_at_once, home, today, tmp_path)
        assert run_to_end(client, RANGE, today, meanwhile=others) == "SUCCESS"
        assert 12345 in [row["steps"] for row in hai("export", "evidence").json]
        assert issued_days(home) == []
        assert plan_of(client, today - timedelta(6)) != plan_of(client, today)
        assert run_to_end(client, DAY, today) == "SUCCESS"
        assert issued_days(home) == [today]
        assert plan_of(client, today).startswith("# " + hai("today").out.splitlines()[0])
        hai("intake", "log", "--set", "sleep_hours=3")
        hai("synthesize")
        assert plan_of(client, today).startswith("# Rest")

        bad = ask(client, LAUNCH, tags=[{"key": "dagster/partition", "value": "2026-02-30"}])
        assert "'2026-02-30' does not match format" in bad["launchRun"]["message"]

        catalogue = ask(client, CATALOGUE)
        assert {node["assetKey"]["path"][0] for node in catalogue["assetNodes"]} == {
            *graph(),
            "issued_plan",
        }
        for node in catalogue["assetNodes"]:
            labels = {entry["label"] for entry in node["metadataEntries"]}
            assert node["description"]
            assert labels >= {"dagster/column_schema", "dagster/column_lineage"}
        stopped = [{"scheduleState": {"status": "STOPPED"}}]
        assert catalogue["schedulesOrError"]["results"] == stopped

        body = {"query": LAUNCH}
        refused = [
            client.post("/graphql", json=body, headers={"host": "other.example"}),
            client.post("/graphql", json=body, headers={"origin": "http://other.example"}),
            client.post("/graphql", json=body, headers={"content-type": "text/plain"}),
            client.get("/graphql", params=body),
        ]
        assert [reply.status_code for reply in refused] == [403] * 4
        assert assert_all_end(process, signal.SIGINT) == 0
    assert any("dagster_server" in line for line in ways_out("watched"))
    assert ways_out("refused") == []


def test_a_script_in_the_working_folder_is_not_imported(tmp_path):
    (tmp_path / "click.py").write_text("raise SystemExit(1)")
    with ui(python=("-P",), folder=tmp_path) as (_, client):
        assert len(ask(client, CATALOGUE)["assetNodes"]) > len(graph())


def code_server(process):
    """Its process id and socket, or None."""
    for pid in descendants(process.pid):
        listed = subprocess.run(["ps", "-ww", "-o", "args=", str(pid)], capture_output=True)
        if found := re.search(r"--socket (\S+)", listed.stdout.decode()):
            return pid, Path(found[1])
    return None


def test_the_code_server_is_private_and_comes_back_after_it_ends_as_in_sleep(home, today):
    with ui() as (process, client):
        pid, socket_path = code_server(process)
        assert socket_path.stat().st_mode & 0o077 == 0

        os.kill(pid, signal.SIGKILL)

        wait_until(lambda: "started again" in (home.root / "logs" / "ui.log").read_text())
        variables = json.loads(DAY.replace("2026-03-14", str(today)))
        launch = {"query": LAUNCH, "variables": variables}
        wait_until(lambda: "runId" in client.post("/graphql", json=launch).text)


def test_nothing_outlives_a_killed_server():
    with ui() as (process, _):
        assert assert_all_end(process, signal.SIGKILL) == -signal.SIGKILL


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_pages_alone_need_no_dagster_and_stop_on_a_signal(number, capfd):
    with ui("--pages-only", python=("-X", "importtime")) as (process, client):
        assert client.get("/").headers["location"] == "/health/"
        assert client.get("/health/", headers={"host": "other.example"}).status_code == 403
        process.send_signal(number)
        assert process.wait(30) == 0
    imported = re.findall(r"\| +(\w+)", capfd.readouterr().err)
    assert "uvicorn" in imported
    assert "dagster" not in imported


@pytest.mark.parametrize("flags", [(), ("--pages-only",)])
def test_a_port_in_use_is_named(hai, flags):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = hai("ui", "--port", port, *flags)
    assert result.code == 1
    assert f"Port {port} is in use" in result.err
