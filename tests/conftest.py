import gc
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.cli.main import run

SHARED = Path(__file__).parents[2] / "shared"
# Their tests start servers or live through whole days, which takes seconds each.
SLOW_FOLDERS = {"actions", "mcp", "orchestration", "survival", "web"}

# The workers fill the cores already, and threads that wait for one another waste them.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("POLARS_MAX_THREADS", "1")
# With Dagster loaded, each pass of the collector is long.
gc.set_threshold(200_000)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=25,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    if item.path.parent.name in SLOW_FOLDERS:
        item.add_marker(pytest.mark.slow)


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """No test sees the developer's home, credentials or keyring."""
    for name in [name for name in os.environ if name.startswith("HAI_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HAI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user" / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user" / "cache"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")


@pytest.fixture
def home():
    return Home.resolve()


@pytest.fixture
def today(home):
    return clock.today(home)


@pytest.fixture
def hai(capsys):
    """The real CLI, in this process."""

    def invoke(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return invoke


@pytest.fixture
def hai_process():
    """The real CLI, in a process of its own."""

    def invoke(*arguments, **options):
        command = [sys.executable, "-m", "health_assets", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
        return Result(done.returncode, done.stdout, done.stderr)

    return invoke


@pytest.fixture(scope="session")
def shared():
    """Real exports and rule cases, which are kept outside the project."""
    if not SHARED.is_dir():
        pytest.skip("the shared samples and cases are not beside the project")
    return SHARED


@pytest.fixture
def ways_out(tmp_path, monkeypatch):
    """Watches the test's child processes and theirs. Gives the notes that begin with a word."""
    folder, log = tmp_path / "watch", tmp_path / "ways-out.log"
    folder.mkdir()
    (folder / "sitecustomize.py").symlink_to(Path(__file__).parent / "support" / "offline.py")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.setenv("WAYS_OUT_LOG", str(log))
    return lambda word: [line for line in log.read_text().splitlines() if line.startswith(word)]
