"""The blocking checks. Each runs inside its asset's step, so faulty rows are never stored."""

import json
from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from checks import suites
from checks.validator import ValidatorError
from health_assets import clock
from health_assets.ledger import frames as ledger
from health_assets.orchestration.io_manager import frame_of
from health_assets.orchestration.request import CheckResult
from health_assets.orchestration.run_state import RunState
from health_assets.store import migrations
from health_assets.store.database import connect_unguarded, open_store
from sources.errors import HaiError, InputError


@dataclass(frozen=True)
class Check:
    """One that is `early` runs before its stage, which its fault would crash."""

    name: str
    asset: str
    problems: Callable[[RunState], list[str]]
    description: str
    way_out: str
    early: bool = False

    def evaluate(self, state: RunState) -> tuple[CheckResult, HaiError | None]:
        """The result, and if it is red, the error that stops the run."""
        error: HaiError | None = None
        try:
            if problems := self.problems(state):
                lines = "".join(f"\n  {line}" for line in problems)
                message = f"This check failed, so the run stopped.{lines}\n{self.way_out}"
                error = InputError(message.rstrip(), invariant=self.name)
        except ValidatorError as cause:
            error = HaiError(f"{cause}. The run stopped; try again.", invariant=self.name)
        result = CheckResult(self.name, self.asset, not error, error.message if error else "")
        state.report.checks.append(result)
        return result, error


def _migrations(state: RunState) -> list[str]:
    with connect_unguarded(state.run.home) as db:
        problem = migrations.problem(db)
    return [problem] if problem else []


def _outcomes(state: RunState) -> list[str]:
    # `data` is the journal's JSON as text: a typed column would have made "yes" true.
    with open_store(state.run.home) as store:
        rows = store.rows(
            "SELECT date, seq, data FROM entry_history WHERE kind = 'outcome' AND NOT superseded"
        )
    said = [json.loads(row["data"]) for row in rows]
    columns = {name: [each.get(name) for each in said] for name in suites.OUTCOME_BOOLEANS}
    columns |= {"date": [row["date"] for row in rows], "line": [row["seq"] for row in rows]}
    return state.validator.problems(suites.outcomes(), columns)


def _evidence(state: RunState) -> list[str]:
    """Every day, since the windows read them all."""
    suite = suites.evidence(state.run.settings.evidence_fields(), clock.today(state.run.home))
    return _validate(state, suite, frame_of(state, "clean"))


def _proposals(state: RunState) -> list[str]:
    """The agents' as the journal has them, too: the stage would quietly set a faulty one aside."""
    submitted = state.own_days(ledger.agent_proposals(frame_of(state, "intake")))
    suite = suites.proposals()
    return _validate(state, suite, submitted) or _validate(
        state, suite, frame_of(state, "proposals")
    )


def _validate(state: RunState, suite: suites.Suite, frame: pl.DataFrame) -> list[str]:
    names = dict.fromkeys([*suite.named_by, *(each.column for each in suite.expectations)])
    return state.validator.problems(suite, frame.select(*names).to_dict(as_series=False))


_CONTIGUOUS = "The applied migrations run from 1 to the newest, with no gap."

CHECKS = (
    # Either root may be the first to open the database.
    Check("migrations_contiguous", "pull", _migrations, _CONTIGUOUS, "", early=True),
    Check("migrations_contiguous", "intake", _migrations, _CONTIGUOUS, "", early=True),
    Check(
        "outcomes_strict_booleans",
        "intake",
        _outcomes,
        'In the journal, a review outcome says true or false: never 1, 1.0 or "yes".',
        "Record that outcome again with `hai review record`, or mend the line in the journal and "
        "run `hai state reproject`.",
    ),
    Check(
        "evidence_valid",
        "clean",
        _evidence,
        "Each value is in its field's range, each day has one row, and no day is in the future.",
        "Type the right value with `hai intake log --as-of DATE --set NAME=VALUE`, or import a "
        "corrected file.",
    ),
    Check(
        "proposals_valid",
        "proposals",
        _proposals,
        "Each day and domain has one proposal, with an action of that domain and a confidence.",
        "Replace it with `hai propose --replace`.",
    ),
)
