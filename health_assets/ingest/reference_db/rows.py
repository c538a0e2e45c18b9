"""The columns that are read. SQLite holds any value in any column, and the journal is for good."""

import json
from datetime import UTC, date, datetime
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)

from checks.intake import within
from checks.outcome import Energy, IntensityDelta
from domains.catalogue import ACTIONS
from health_assets.store.journal import DEFAULT_ACTOR
from sources.fields import date_problem


def _possible_day(day: date, info: ValidationInfo) -> date:
    assert isinstance(info.context, date)
    if problem := date_problem(day, info.context):
        raise ValueError(problem)
    return day


def _in_utc(text: str) -> str:
    moment = datetime.fromisoformat(text)
    if not 1970 < moment.year < 9999:
        raise ValueError("is not a possible time")
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat()


def _parsed(text: object) -> object:
    if not isinstance(text, str):
        return text
    try:
        value = json.loads(text)
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        raise ValueError("is not valid JSON") from None
    return value


Day = Annotated[date, AfterValidator(_possible_day)]
Moment = Annotated[str, AfterValidator(_in_utc)]
FromJson = BeforeValidator(_parsed)
Detail = Annotated[dict[str, object] | None, FromJson]
Texts = Annotated[list[str], BeforeValidator(lambda text: _parsed(text) or [])]
Blank = BeforeValidator(lambda text: text or None)
Confidence = Literal["low", "moderate", "high"]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Row(Model):
    table: ClassVar[str]
    row_number: int
    user_id: str | None = None
    ingest_actor: Annotated[str, BeforeValidator(lambda a: a or DEFAULT_ACTOR)] = DEFAULT_ACTOR

    @property
    def where(self) -> str:
        return f"{self.table} row {self.row_number}"


class Dated(Row):
    as_of_date: Day


class Readings(Dated):
    """Its other columns stay as they are, since `sources.frames.collect` checks each value."""

    model_config = ConfigDict(extra="allow")

    def get(self, column: str) -> Any:
        return (self.model_extra or {}).get(column)


class Wearable(Readings):
    table = "source_daily_garmin"
    ingested_at: Moment


class AcceptedSleep(Readings):
    table = "accepted_sleep_state_daily"


class AcceptedRecovery(Readings):
    table = "accepted_recovery_state_daily"


class Activity(Readings):
    table = "running_activity"
    hr_zone_times_s_json: Annotated[list[float] | None, FromJson] = None


class Submission(Dated):
    submission_id: str
    ingested_at: Moment
    supersedes_submission_id: str | None = None


class Readiness(Submission):
    table = "manual_readiness_raw"
    soreness: Annotated[str, within("soreness")]
    energy: Annotated[str, within("energy")]
    planned_session_type: Annotated[str | None, Blank, within("planned_session_type")]
    active_goal: Annotated[str | None, Blank, within("active_goal")] = None


class Stress(Submission):
    table = "stress_manual_raw"
    score: Annotated[int, within("manual_stress_score")]
    tags: Texts = []


class Nutrition(Submission):
    table = "nutrition_intake_raw"
    calories: Annotated[float | None, within("calories_kcal")]
    protein_g: Annotated[float | None, within("protein_g")]
    carbs_g: Annotated[float | None, within("carbs_g")]
    fat_g: Annotated[float | None, within("fat_g")]
    hydration_l: Annotated[float | None, within("hydration_l")] = None
    meals_count: Annotated[int | None, within("meals_count")] = None


class GymSession(Dated):
    table = "gym_session"
    session_id: str
    submission_id: str | None = None
    session_name: str | None = None
    notes: str | None = None
    ingested_at: Moment


class GymSet(Row):
    table = "gym_set"
    set_id: str
    session_id: str
    set_number: int
    exercise_name: Annotated[str, within("exercise")]
    weight_kg: Annotated[float | None, within("lifted_kg")]
    reps: Annotated[int | None, within("reps")]
    rpe: float | None = None
    ingested_at: Moment
    supersedes_set_id: str | None = None


class Note(Dated):
    table = "context_note"
    note_id: str
    recorded_at: Moment
    text: str
    tags: Texts = []


class Lift(Row):
    table = "exercise_taxonomy"
    exercise_id: str
    canonical_name: str
    aliases: str | None
    primary_muscle_group: str
    secondary_muscle_groups: str | None
    category: str
    equipment: str
    source: str
    created_at: Moment


class Memory(Row):
    table = "user_memory"
    memory_id: str
    category: Literal["goal", "preference", "constraint", "context"]
    key: str | None
    value: str
    domain: str | None
    source: str = "user_manual"
    created_at: Moment
    archived_at: Moment | None


class Decision(Model):
    rule_id: str
    decision: str
    note: str


class Choice(Model):
    domain: str
    action: str
    confidence: Confidence

    @model_validator(mode="after")
    def _is_an_action_of_its_domain(self) -> Self:
        if self.action not in ACTIONS.get(self.domain, ()):
            raise ValueError(f"{self.action} is no action of {self.domain}")
        return self


class Argued(Choice):
    action_detail: dict[str, object] | None = None
    rationale: list[str] = []
    uncertainty: list[str] = []
    policy_decisions: list[Decision] = []


class Proposal(Row):
    table = "proposal_log"
    proposal_id: str
    for_date: Day
    revision: int = 1
    produced_at: Moment | None = None
    validated_at: Moment
    payload_json: Annotated[Argued, FromJson]


class Plan(Row):
    table = "daily_plan"
    daily_plan_id: str
    for_date: Day
    synthesized_at: Moment
    agent_version: str | None = None
    proposal_ids_json: Texts = []
    superseded_by_plan_id: str | None = None


class Planned(Row, Choice):
    table = "planned_recommendation"
    planned_id: str
    daily_plan_id: str
    proposal_id: str
    action_detail_json: Detail = None


class Firing(Row):
    table = "x_rule_firing"
    firing_id: int
    daily_plan_id: str
    x_rule_id: str
    tier: str
    affected_domain: str
    trigger_note: str
    mutation_json: Detail = None


class Recommendation(Row):
    table = "recommendation_log"
    recommendation_id: str
    daily_plan_id: str
    payload_json: Annotated[Argued, FromJson]


class ReviewEvent(Row):
    table = "review_event"
    review_event_id: str
    recommendation_id: str
    review_at: Moment
    review_question: str


class Outcome(Row):
    table = "review_outcome"
    outcome_id: int
    review_event_id: str
    recommendation_id: str
    domain: str
    recorded_at: Moment
    followed_recommendation: bool
    self_reported_improvement: bool | None = None
    free_text: str | None = None
    completed: bool | None = None
    intensity_delta: IntensityDelta | None = None
    duration_minutes: Annotated[int, Field(ge=0)] | None = None
    pre_energy_score: Energy | None = None
    post_energy_score: Energy | None = None
    disagreed_firing_ids: Annotated[list[str | int] | None, FromJson] = None
    re_linked_from_recommendation_id: str | None = None
    re_link_note: str | None = None


TABLES = {
    model.table
    for model in list(globals().values())
    if isinstance(model, type) and issubclass(model, Row) and hasattr(model, "table")
}
