"""What `dagster dev` serves in a checkout, given no arguments."""

import tomllib
from importlib import import_module
from pathlib import Path

import dagster as dg
import pytest
from dagster._cli.utils import get_possibly_temporary_instance_for_cli

from health_assets.actions.demo.home import demo_home

ROOT = Path(__file__).parents[3]


def test_it_sends_no_telemetry_whatever_dagster_home_names(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("DAGSTER_HOME", str(tmp_path))
    with get_possibly_temporary_instance_for_cli() as instance:
        assert (instance.telemetry_enabled, instance.nux_enabled) == (False, False)


def test_no_run_reaches_the_users_home_or_sources(home, today, monkeypatch):
    monkeypatch.setattr("health_assets.orchestration.resources.pull_live", pytest.fail)
    module = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["dagster"]["module_name"]
    job = import_module(module).defs().resolve_job_def("daily")
    own = {
        "root": str(home.root),
        "db_path": str(home.db_path),
        "journal_dir": str(home.journal_dir),
    }
    config = {"resources": {"home": {"config": own}, "sources": {"config": {"live": True}}}}

    with dg.instance_for_test() as instance:
        pull = [dg.AssetKey("pull")]
        assert job.execute_in_process(config, instance, str(today), asset_selection=pull).success

    assert demo_home().exists() and not home.root.exists()
