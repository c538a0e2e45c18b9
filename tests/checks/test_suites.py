import math
import os
import signal
import subprocess
import sys
from datetime import date, timedelta

import pytest

from checks import suites
from checks.validator import Validator, ValidatorError
from domains.vocabulary import ACTIONS
from sources.fields import FIELDS
from tests.support.processes import is_running, wait_until

TODAY = date(2026, 3, 14)
DAYS = [TODAY - timedelta(back) for back in (2, 1, 0)]
RANGED = {name: field for name, field in FIELDS.items() if field.low is not None}


@pytest.fixture(scope="module")
def validator():
    with Validator() as started:
        yield started


def evidence_problems(validator, days=DAYS, **given):
    columns = {name: [None] * len(days) for name in FIELDS} | {"date": days} | given
    return validator.problems(suites.evidence(FIELDS, TODAY), columns)


def test_every_range_admits_its_ends_and_unknown(validator):
    ends = {name: [field.low, None, field.high] for name, field in RANGED.items()}
    assert evidence_problems(validator, soreness=["low", None, "high"], **ends) == []


def test_every_range_refuses_what_lies_beyond_it(validator):
    beyond = {name: [field.low - 1, field.low, field.high + 1] for name, field in RANGED.items()}
    problems = evidence_problems(validator, **beyond)
    assert [problem.split()[0] for problem in problems] == list(RANGED)
    assert problems[0] == (
        "sleep_hours must be between 0 and 20: 2026-03-12 has -1; 2026-03-14 has 21"
    )


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"sleep_hours": [7.0, math.nan, None]}, "2026-03-13 has NaN"),
        ({"soreness": ["low", "awful", None]}, '2026-03-13 has "awful"'),
        ({"days": [*DAYS, DAYS[0]]}, "date must have only one row: 2026-03-12"),
        ({"days": [TODAY, TODAY + timedelta(1)]}, "after today, 2026-03-14: 2026-03-15"),
    ],
)
def test_faulty_evidence_is_named(validator, given, expected):
    (problem,) = evidence_problems(validator, **given)
    assert problem.endswith(expected)


def test_many_faults_are_counted_not_listed(validator):
    days = [TODAY - timedelta(back) for back in range(50)]
    (problem,) = evidence_problems(validator, days, resting_hr=[900] * 50)
    assert problem.count("has 900") == 5
    assert problem.endswith("and 45 more")


def proposal_problems(validator, rows):
    names = ("date", "domain", "action", "confidence")
    columns = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
    return validator.problems(suites.proposals(), columns)


def test_every_action_is_valid_in_its_own_domain(validator):
    rows = [
        (TODAY - timedelta(back), domain, action, "low")
        for domain, actions in ACTIONS.items()
        for back, action in enumerate(actions)
    ]
    assert proposal_problems(validator, rows) == []


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (("running", "maintain_schedule", "low"), 'running has "maintain_schedule"'),
        (("running", None, "low"), "action must be given: 2026-03-14, running has null"),
        (("running", "cross_train_instead", "sure"), 'running has "sure"'),
        (("sleep", "prioritize_wind_down", "low"), "one proposal a day: 2026-03-14, sleep"),
        (("chess", "maintain_schedule", "low"), "2026-03-14, chess"),
    ],
)
def test_a_faulty_proposal_is_named(validator, row, expected):
    good = (TODAY, "sleep", "maintain_schedule", "high")
    (problem,) = proposal_problems(validator, [good, (TODAY, *row)])
    assert problem.endswith(expected)


def outcome_problems(validator, name, values):
    columns = {each: [True] * len(values) for each in suites.OUTCOME_BOOLEANS} | {name: values}
    columns |= {"date": [TODAY] * len(values), "line": list(range(1, len(values) + 1))}
    return validator.problems(suites.outcomes(), columns)


@pytest.mark.parametrize("name", suites.OUTCOME_BOOLEANS)
@pytest.mark.parametrize("good", [[], [True, False]])
@pytest.mark.parametrize(("value", "shown"), [(1, "1"), (1.0, "1.0"), (0, "0"), ("yes", '"yes"')])
def test_only_true_and_false_are_booleans(validator, name, good, value, shown):
    assert outcome_problems(validator, name, [*good, value]) == [
        f"{name} must be true or false: 2026-03-14, journal line {len(good) + 1} has {shown}"
    ]


def test_only_whether_it_was_followed_must_be_given(validator):
    assert outcome_problems(validator, "self_reported_improvement", [True, None, False]) == []
    (problem,) = outcome_problems(validator, "followed_recommendation", [True, None])
    assert "must be given" in problem


def test_an_expectation_that_cannot_run_is_no_pass(validator):
    left_out = suites.Expectation("ExpectColumnMeanToBeBetween", "x", "", {"min_value": 0})
    with pytest.raises(ValidatorError, match="left out"):
        validator.problems(suites.Suite("other", (left_out,)), {"x": [1]})
    with pytest.raises(ValidatorError):
        evidence_problems(validator, sleep_hours=["7", 7, None])


def test_a_dead_worker_is_no_pass():
    with Validator() as validator:
        validator.process.kill()
        with pytest.raises(ValidatorError, match="its process stopped"):
            evidence_problems(validator)


def test_the_worker_ends_when_its_parent_is_killed():
    script = "from checks.validator import *; v = Validator(); print(v.process.pid); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", script], **pipes) as parent:
        worker = int(parent.stdout.readline())
        assert is_running(worker)
        os.kill(parent.pid, signal.SIGKILL)
    wait_until(lambda: not is_running(worker))


def test_great_expectations_opens_no_connection(monkeypatch):
    # Exits before the call is made, so that no library can catch it and carry on.
    script = """
import os, sys
REACHING = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")
sys.addaudithook(lambda event, _: os._exit(9) if event in REACHING else None)
from checks.worker import main
main()
"""
    monkeypatch.setattr("checks.validator.WORKER", (sys.executable, "-c", script))
    with Validator() as validator:
        assert evidence_problems(validator, sleep_hours=[7, 8, 9]) == []
        assert evidence_problems(validator, sleep_hours=[7, 40, 9])
        assert validator.process.poll() is None
