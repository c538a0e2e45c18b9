"""The Great Expectations suites, as data: only the worker pays for importing that library."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from domains.vocabulary import ACTIONS, CONFIDENCES
from sources.fields import Field

Columns = Mapping[str, list[Any]]

OUTCOME_BOOLEANS = ("followed_recommendation", "self_reported_improvement", "completed")


@dataclass(frozen=True)
class Expectation:
    """`kind` is the library's class. `rule` says what must hold of `column`, for people.

    With `where`, a column and a value, it concerns only the rows that match.
    """

    kind: str
    column: str
    rule: str
    arguments: dict[str, Any] = field(default_factory=dict)
    where: tuple[str, str] | None = None


@dataclass(frozen=True)
class Suite:
    """`named_by` are the columns that tell a person which row is meant."""

    name: str
    expectations: tuple[Expectation, ...]
    named_by: tuple[str, ...] = ("date",)


def evidence(fields: Mapping[str, Field], today: date) -> Suite:
    dated = (
        _given("date"),
        Expectation("ExpectColumnValuesToBeUnique", "date", "must have only one row"),
        _between("date", f"must not be after today, {today}", None, today),
    )
    return Suite("evidence", (*dated, *_in_range(fields)))


def proposals() -> Suite:
    actions = (
        _one_of("action", allowed, where=("domain", domain)) for domain, allowed in ACTIONS.items()
    )
    once = Expectation(
        "ExpectCompoundColumnsToBeUnique",
        "domain",
        "must have only one proposal a day",
        {"column_list": ["date", "domain"]},
    )
    given = map(_given, ("domain", "action", "confidence"))
    known = (_one_of("domain", tuple(ACTIONS)), _one_of("confidence", CONFIDENCES))
    return Suite("proposals", (*given, *known, *actions, once), ("date", "domain"))


def outcomes() -> Suite:
    # By type: membership of {True, False} would pass 1 and 1.0, which equal True.
    strict = (
        Expectation(
            "ExpectColumnValuesToBeOfType", name, "must be true or false", {"type_": "bool"}
        )
        for name in OUTCOME_BOOLEANS
    )
    return Suite("outcomes", (_given(OUTCOME_BOOLEANS[0]), *strict), ("date", "line"))


def _in_range(fields: Mapping[str, Field]) -> Iterator[Expectation]:
    for name, each in fields.items():
        if each.choices:
            yield _one_of(name, each.choices)
        elif each.low is not None and each.high is not None:
            rule = f"must be between {each.low:g} and {each.high:g}"
            yield _between(name, rule, each.low, each.high)


def _given(column: str) -> Expectation:
    return Expectation("ExpectColumnValuesToNotBeNull", column, "must be given")


def _between(column: str, rule: str, low: object, high: object) -> Expectation:
    bounds = {"min_value": low, "max_value": high}
    return Expectation("ExpectColumnValuesToBeBetween", column, rule, bounds)


def _one_of(
    column: str, allowed: tuple[str, ...], where: tuple[str, str] | None = None
) -> Expectation:
    rule = f"must be one of {', '.join(allowed)}"
    arguments = {"value_set": list(allowed)}
    return Expectation("ExpectColumnValuesToBeInSet", column, rule, arguments, where)
