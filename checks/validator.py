"""Validates tables in a worker process, which imports Great Expectations while we do other work."""

import json
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from checks.suites import Columns, Expectation, Suite

WORKER = (sys.executable, "-P", "-m", "checks.worker")
EXAMPLES = 5
_MAX_VALUE_CHARS = 60


@dataclass(frozen=True)
class Breach:
    """The worker's word on one expectation: how many rows break it, and the first of them."""

    expectation: Expectation
    count: int
    rows: list[int]


class Validator:
    """Starts the worker at once. The worker ends when its input closes, as it does if we die."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            WORKER,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        with suppress(BrokenPipeError):
            self.process.__exit__(None, None, None)
        self.process.wait()

    def problems(self, suite: Suite, columns: Columns) -> list[str]:
        """A sentence for each broken expectation."""
        if not any(columns.values()):
            return []
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump((suite, columns), self.process.stdin)
            self.process.stdin.flush()
            answer: list[Breach] | str = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            answer = "its process stopped"
        if isinstance(answer, str):
            raise ValidatorError(
                f"Great Expectations could not run the {suite.name} suite: {answer}"
            )
        return [_sentence(suite, columns, breach) for breach in answer]


class ValidatorError(Exception):
    """Nothing is known about the table."""


def _sentence(suite: Suite, columns: Columns, breach: Breach) -> str:
    column = breach.expectation.column
    examples = []
    for row in breach.rows:
        example = ", ".join(_label(name, columns[name][row]) for name in suite.named_by)
        if column not in suite.named_by:
            example += f" has {json.dumps(columns[column][row], default=str)[:_MAX_VALUE_CHARS]}"
        examples.append(example)
    if more := breach.count - len(breach.rows):
        examples.append(f"and {more} more")
    return f"{column} {breach.expectation.rule}: {'; '.join(dict.fromkeys(examples))}"


def _label(column: str, value: object) -> str:
    return f"journal line {value}" if column == "line" else str(value)
