"""The columns of the advice."""

from health_assets.pipeline.schema import column, of

_SESSION = (*of("calendar", ("sport", "intensity", "state")), "clean.planned_session_type")
_HABITS = of("workouts", ("sport", "duration_s", "vigorous_min"))
_CHANGE = "advice.change"
_STEPS = "advice.steps"

ADVICE = {
    "session_id": column("The session's id", "calendar.session_id"),
    "sport": column("The sport as advised, or rest", *_SESSION, *_HABITS, _CHANGE),
    "intensity": column("The intensity as advised", *_SESSION, *_HABITS, _CHANGE),
    "title": column("What the person calls it", "calendar.title", "clean.planned_session_type"),
    "minutes": column("Its length as advised", _STEPS, "calendar.minutes", "workouts.duration_s"),
    "distance_m": column("Its distance as advised", _STEPS, "calendar.distance_m"),
    "load": column(
        "Its load as advised: the planned one, or your usual for a minute of it times its length",
        *("advice.minutes", "calendar.load", "workouts.load", "clean.training_load"),
    ),
    "change": column(
        "As_planned, shortened, eased, swapped, dropped or suggested",
        *of("synthesis", ("allows", "action", "ceiling")),
        *of("snapshot", ("injured_sports", "injury_bars_hard_sessions", "causes_set_aside")),
        *_SESSION,
    ),
    "because": column(
        "The rule or status behind a change",
        _CHANGE,
        *of("synthesis", ("decided_by", "changed_by", "ceiling_by")),
    ),
    "steps": column(
        "Its warm-up, repeats and recoveries, each with a length and a target",
        *("advice.title", _CHANGE, "calendar.steps", "synthesis.most_minutes"),
        *of("zones", ("zones", "predictions")),
    ),
    "lifts": column(
        "Today's lifts, each with its weight, reps and sets",
        "advice.intensity",
        *of("sets", ("exercise", "weight_kg", "reps")),
    ),
    "muscles": column("The muscle groups that it names", "calendar.muscles"),
    "step_goal": column("For somebody who does not train, the day's steps", "clean.steps"),
    "named_type": column("The session type that its title names", "calendar.named_type"),
    "note": column("Where the day stands in a programme", "calendar.note"),
    "source": column("Where the session comes from", "calendar.source"),
    "planned_sport": column("The sport that was planned", *_SESSION),
    "planned_intensity": column("The intensity that was planned", *_SESSION),
    "planned_minutes": column("The length that was planned, or is usual", "calendar.minutes"),
}
