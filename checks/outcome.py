"""How a recommendation went, and a review event that an agent schedules."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field

from checks.contract import Contract, Name, Text, parse, refuse_banned_words

IntensityDelta = Literal["much_lighter", "lighter", "same", "harder", "much_harder"]
Energy = Annotated[int, Field(ge=1, le=5)]
_MAX_MINUTES = 7 * 24 * 60
_INVARIANTS = {
    **dict.fromkeys(("review_event_id", "recommendation_id", "user_id", "domain"), "str"),
    "followed_recommendation": "must_be_bool",
    **dict.fromkeys(("self_reported_improvement", "completed"), "must_be_bool_or_null"),
    "free_text": "str_or_null",
    "intensity_delta": "enum",
    "duration_minutes": "int_or_null",
    **dict.fromkeys(("pre_energy_score", "post_energy_score"), "in_range"),
    "disagreed_firing_ids": "list_of_str_or_null",
    "recorded_at": "iso",
}


def _moment(text: str) -> str:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        raise ValueError("must be a moment, as 2026-03-14T07:00:00+01:00") from None
    return text


Moment = Annotated[str, AfterValidator(_moment)]


class Outcome(Contract):
    review_event_id: Name
    recommendation_id: Name
    user_id: Name
    followed_recommendation: bool
    domain: Name | None = None
    self_reported_improvement: bool | None = None
    completed: bool | None = None
    free_text: Text | None = None
    intensity_delta: IntensityDelta | None = None
    duration_minutes: Annotated[int, Field(ge=0, le=_MAX_MINUTES)] | None = None
    pre_energy_score: Energy | None = None
    post_energy_score: Energy | None = None
    disagreed_firing_ids: list[Name] | None = None
    recorded_at: Moment | None = None


class Scheduled(Contract):
    model_config = ConfigDict(extra="ignore")

    review_event_id: Name | None = None
    review_at: Moment | None = None
    review_question: Text | None = None


class ToSchedule(Contract):
    """Any recommendation that we or health-agent-infra print will do."""

    model_config = ConfigDict(extra="ignore")

    recommendation_id: Name
    user_id: Name | None = None
    follow_up: Scheduled | None = None


def check_outcome(data: object) -> Outcome:
    return parse(Outcome, data, lambda field: f"{field}_{_INVARIANTS[field]}")


def check_schedule(data: object) -> ToSchedule:
    asked = parse(ToSchedule, data, "{}_type".format)
    refuse_banned_words(asked.follow_up and asked.follow_up.review_question)
    return asked
