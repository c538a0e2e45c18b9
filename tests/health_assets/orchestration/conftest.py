from contextlib import nullcontext

import pytest

from checks.validator import Validator


@pytest.fixture(scope="session")
def validator():
    with Validator() as started:
        yield started


@pytest.fixture(autouse=True)
def _one_worker(validator, monkeypatch):
    """The real worker, but its import is paid once and not by each run."""
    monkeypatch.setattr(
        "health_assets.orchestration.runs.Validator", lambda: nullcontext(validator)
    )
