"""A gym session, as a person or an agent gives it."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from checks.contract import Contract, Name, Text, parse
from sources.fields import SET_FIELDS

MAX_SETS = 1000


def _within(name: str) -> AfterValidator:
    def check(value: Any) -> Any:
        if problem := SET_FIELDS[name].problem(value):
            raise ValueError(problem)
        return value

    return AfterValidator(check)


class GymSet(Contract):
    set_number: int = Field(ge=0, le=MAX_SETS)
    exercise_name: Annotated[str, _within("exercise")]
    weight_kg: Annotated[float, _within("lifted_kg")] | None = None
    reps: Annotated[int, _within("reps")] | None = None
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
