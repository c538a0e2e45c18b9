"""The checks that stand before a plan, by whatever route it is issued."""

import json
import shlex
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import date
from functools import partial

import polars as pl

from checks import suites
from checks.engines import Breach, Engine, breaches, in_polars
from domains.vocabulary import DOMAIN_NAMES
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ledger import frames as ledger
from health_assets.pipeline.model import Frame
from health_assets.settings.load import load_settings
from health_assets.store import migrations, tables
from health_assets.store.database import Store, connect_unguarded, open_store
from sources.errors import InputError


@dataclass(frozen=True)
class Subject:
    """What is checked: the days asked for, and a stage's frame by its name.

    `store` is a connection that is open already.
    """

    home: Home
    first: date
    last: date
    frame: Frame
    engine: Engine
    store: Store | None = None


@dataclass(frozen=True)
class Check:
    """One that is `early` runs before its stage, which its fault would crash."""

    name: str
    stage: str
    description: str
    problems: Callable[[Subject], list[str]]
    early: bool = False

    def failure(self, subject: Subject) -> InputError | None:
        if not (problems := self.problems(subject)):
            return None
        lines = ("This check failed, so no plan was made.", *dict.fromkeys(problems))
        return InputError("\n  ".join(lines), invariant=self.name)


def first_failure(store: Store, day: date, frame: Frame | None = None) -> InputError | None:
    """Of the checks that stand before the day's plan: on the stored tables, or on other frames."""
    subject = Subject(store.home, day, day, frame or partial(tables.read, store), in_polars, store)
    failures = (check.failure(subject) for check in CHECKS if not check.early)
    return next(filter(None, failures), None)


def _migrations(subject: Subject) -> list[str]:
    with connect_unguarded(subject.home) as db:
        problem = migrations.problem(db)
    return [problem] if problem else []


_AS_JSON = "nullif((data -> '{0}')::TEXT, 'null') AS {0}"
# Recording an outcome again corrects the last one of its day and domain, if that day has a plan.
_OUTCOMES = f"""
    SELECT date, seq AS line, data, data ->> 'domain' AS domain,
        {", ".join(map(_AS_JSON.format, suites.OUTCOME_BOOLEANS))},
        seq = max(seq) OVER (PARTITION BY date, domain) AND EXISTS (
            FROM recommendations AS r WHERE r.date = e.date AND r.domain = (e.data ->> 'domain')
        ) AS can_record
    FROM entry_history AS e WHERE kind = 'outcome' AND NOT superseded ORDER BY seq
"""
_ANSWERS = dict(zip(suites.OUTCOME_BOOLEANS, ("followed", "improved", "completed"), strict=True))
_FIGURES = {
    "duration_minutes": "duration-minutes",
    "pre_energy_score": "pre-energy",
    "post_energy_score": "post-energy",
    "intensity_delta": "intensity-delta",
}
_NOES = ("false", "no", "n", "0", "0.0")


def _outcomes(subject: Subject) -> list[str]:
    with nullcontext(subject.store) if subject.store else open_store(subject.home) as store:
        said = store.frame(_OUTCOMES)
    found = breaches(suites.outcomes(), said, subject.engine)
    return _with_remedies(found, lambda row, _: _outcome_remedy(subject.home, row))


def _outcome_remedy(home: Home, row: Mapping[str, object]) -> str:
    if not row["can_record"]:
        return (
            f'Write true or false in line {row["line"]} of {home.journal_path}, remove its "crc" '
            "field, and run `hai state reproject`."
        )
    said = {"followed_recommendation": "yes"} | {
        name: value for name, value in json.loads(str(row["data"])).items() if value is not None
    }
    words = ["hai", "review", "record", "--as-of", str(row["date"]), "--domain", str(row["domain"])]
    for name, value in said.items():
        if name in _ANSWERS:
            words += (f"--{_ANSWERS[name]}", "no" if str(value).lower() in _NOES else "yes")
        elif name in _FIGURES:
            words += (f"--{_FIGURES[name]}", str(value))
    return f"If this is what you meant, run `{shlex.join(words)}`."


def _evidence(subject: Subject) -> list[str]:
    """Every day, since the windows read them all."""
    fields = load_settings(subject.home, {}).evidence_fields()
    suite = suites.evidence(fields, clock.today(subject.home))
    return _with_remedies(
        breaches(suite, subject.frame("clean"), subject.engine),
        lambda row, column: (
            f"Type the right value with `hai intake log --as-of {row['date']} --set {column}=VALUE`"
            ", or import a corrected file."
            if column in fields
            else "Check this machine's clock, and run `hai doctor`."
        ),
    )


def _proposals(subject: Subject) -> list[str]:
    """The agents' as the journal has them, too: the stage would quietly set a faulty one aside."""
    own_days = pl.col("date").is_between(subject.first, subject.last)
    submitted, chosen = ledger.agent_proposals(subject.frame("intake")), subject.frame("proposals")
    suite = suites.proposals()
    return _with_remedies(
        breaches(suite, submitted.filter(own_days), subject.engine)
        or breaches(suite, chosen.filter(own_days), subject.engine),
        lambda row, _: (
            f"Replace it: `hai propose --domain {row['domain']} --proposal-json FILE --replace`."
            if row["domain"] in DOMAIN_NAMES
            else "Remove its line from the journal, and run `hai state reproject`."
        ),
    )


def _with_remedies(
    found: list[Breach], remedy: Callable[[Mapping[str, object], str], str]
) -> list[str]:
    remedies = (remedy(row, breach.column) for breach in found for row in breach.rows)
    return [*(breach.sentence for breach in found), *remedies]


_CONTIGUOUS = "The applied migrations run from 1 to the newest, with no gap."
_STRICT = 'In the journal, a review outcome says true or false: never 1, 1.0 or "yes".'
_VALID = "Each value is in its field's range, each day has one row, and no day is in the future."
_BOUNDED = "Each day and domain has one proposal, with an action of that domain and a confidence."

CHECKS = (
    # Either root may be the first to open the database.
    Check("migrations_contiguous", "pull", _CONTIGUOUS, _migrations, early=True),
    Check("migrations_contiguous", "intake", _CONTIGUOUS, _migrations, early=True),
    Check("outcomes_strict_booleans", "intake", _STRICT, _outcomes),
    Check("evidence_valid", "clean", _VALID, _evidence),
    Check("proposals_valid", "proposals", _BOUNDED, _proposals),
)


def checks_of(*stages: str) -> list[Check]:
    return [check for check in CHECKS if check.stage in stages]
