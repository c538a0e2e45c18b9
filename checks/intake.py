"""A gym session, as a person or an agent gives it."""

from typing import Annotated

from pydantic import AfterValidator, Field

from checks.contract import Contract, Name, Text, parse
from sources.fields import FIELDS, SET_FIELDS

MAX_SETS = 1000


def within(name: str) -> AfterValidator:
    """Holds a value to the declared range of the evidence column or set's field of that name."""

    def check(value: object) -> object:
        if value is not None and (problem := (FIELDS | SET_FIELDS)[name].problem(value)):
            raise ValueError(problem)
        return value

    return AfterValidator(check)


class GymSet(Contract):
    set_number: int = Field(ge=0, le=MAX_SETS)
    exercise_name: Annotated[str, within("exercise")]
    weight_kg: Annotated[float, within("lifted_kg")] | None = None
    reps: Annotated[int, within("reps")] | None = None
    rpe: Annotated[float, Field(ge=0, le=10)] | None = None
    warmup: bool = False
    supersedes_set_id: Name | None = None


class GymSession(Contract):
    session_id: Name
    sets: list[GymSet] = Field(min_length=1, max_length=MAX_SETS)
    session_name: Text | None = None
    notes: Text | None = None
    as_of_date: str | None = None
    user_id: Name | None = None


def check_session(data: object) -> GymSession:
    return parse(GymSession, data)
