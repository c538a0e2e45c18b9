"""The columns of the stages of the calendar and of the endurance sports."""

from domains.endurance import BANDS
from health_assets.pipeline.schema import column, of, of_fields
from sources.sessions import SESSION_FIELDS

_TYPED = "intake.data"
_CHOSEN = "standing.programme"
_DONE = (_CHOSEN, "standing.calendar", *of("workouts", ("duration_s", "distance_m", "load")))
PROGRAMME = {
    "until": column("The week's last day", _CHOSEN),
    "programme": column("The id of its programme", _CHOSEN),
    "sport": column("The programme's sport", _CHOSEN),
    "number": column("The week's number; 0 holds the days before the first Monday", _CHOSEN),
    "note": column("Where it stands, in words", _CHOSEN, "standing.calendar"),
    "phase": column("What the week is for", *_DONE),
    "why": column("Why it is the size that it is", *_DONE),
    "changed_by": column("What a status has changed in it", "standing.calendar"),
    "sessions": column("Its sessions, with their steps", *_DONE),
    "to_journal": column("The week as JSON, from when it begins until it is journaled", *_DONE),
}
CALENDAR = {
    **of_fields(SESSION_FIELDS, _TYPED, "pull.sport", "pull.planned_intensity"),
    "title": column(SESSION_FIELDS["title"].description, _TYPED, "pull.planned_title"),
    "session_id": column("The session's id", _TYPED, "pull.session"),
    "muscles": column("The muscle groups that its title names", _TYPED, "pull.planned_named_type"),
    "named_type": column(
        "The session type that its title names", _TYPED, "pull.planned_named_type"
    ),
    "steps": column("Its warm-up, repeats and recoveries, where planned", "programme.sessions"),
    "note": column("Where it stands in a programme", "programme.note"),
    "session_type": column("It, as a planned_session_type", "calendar.sport", "calendar.intensity"),
    "source": column("Whose it is: calendar, intervals_icu, coach or week", "pull.source"),
    "state": column("Planned, moved away or removed; for a span, its status", _TYPED, "pull.kind"),
    "until": column("A span's last day; empty while it is open", _TYPED, "pull.status_until"),
}

_SAID = "clean.planned_session_type"
_USUAL = ("workouts.duration_s", "workouts.load", "clean.training_load")
SESSIONS = {
    **{
        name: column(CALENDAR[name].description, f"calendar.{name}", _SAID)
        for name in CALENDAR.keys() - {"state", "until", "source"}
    },
    "source": column("Where it comes from", "calendar.source", _SAID),
    "outcome": column("Planned, done, missed, no_record or unknown", "workouts.sport", _SAID),
    "replaced": column("Whether the check-in named another session", _SAID),
    "change": column("What the advice made of it, or will", "advice.change", "calendar.state"),
    "eased_for_race": column(
        "Whether it is kept short and easy for the next day's race", "advice.because"
    ),
    "eased_to": column("The intensity that is advised in its place", "advice.intensity"),
    "swapped_for": column("The sport that is advised in its place", "advice.sport"),
    "ruled_out": column("Whether the verdict or a status is against it", "sessions.change"),
    "done_minutes": column(
        "The time of the workouts matched to it", "workouts.duration_s", "sessions.outcome"
    ),
    "done_load": column("Their load", "workouts.load", "sessions.outcome"),
    "expected_minutes": column("Its length as advised", "advice.minutes", *_USUAL),
    "expected_load": column(
        "Its load as advised, which the projection counts", "advice.load", *_USUAL
    ),
}

AHEAD = {
    "load": column(
        "Load done and still expected",
        *of("sessions", ("expected_load", "outcome")),
        "clean.training_load",
    ),
    "fitness": column("That morning's fitness, as planned", "snapshot.fitness", "ahead.load"),
    "fatigue": column("That morning's fatigue, as planned", "snapshot.fatigue", "ahead.load"),
    "form": column("Fitness less fatigue", "ahead.fitness", "ahead.fatigue"),
    "status": column("The span that the day lies in", "calendar.state", "calendar.until"),
    "suggestions": column(
        "On today's row, the open suggestions",
        *of(
            "sessions",
            ("session_id", "outcome", "ruled_out", "intensity", "priority", "expected_minutes"),
        ),
        "sessions.eased_to",
        "snapshot.easy_days_back",
        *of("ahead", ("load", "status")),
    ),
}

_JUDGED = of("endurance", ("weekly_time_trend_band", *BANDS))
_TIME = of("snapshot", ("endurance_time_7d_s", "endurance_time_baseline_s"))
_RECOVERY = of("recovery", ("sleep_debt_band", "resting_hr_band"))
ENDURANCE = {
    "sport": column("The day's endurance sport", "snapshot.endurance_sport"),
    "weekly_time_trend_band": column("The week's time in it, against the usual", *_TIME),
    "hard_session_load_band": column("The week's hard days", "snapshot.endurance_hard_days_7d"),
    "freshness_band": column("Grades the load ratio", "snapshot.acwr_ratio"),
    "recovery_adjacent_band": column(
        "Grades the morning's recovery", "snapshot.training_readiness_pct", *_RECOVERY
    ),
    "coverage_band": column("How much is known", "snapshot.endurance_count_14d", *_TIME),
    "status": column("Ready, conditional or hold", *_JUDGED),
    "score": column("1, less the day's penalties", *_JUDGED),
    "action": column("One of running's actions", "endurance.status", "snapshot.session_intensity"),
    "action_detail": column("The action's particulars", "endurance.action"),
    "confidence": column("How sure that is", "endurance.coverage_band"),
    "concerns": column("The signals that count against the day", *_JUDGED),
}
ENDURANCE_VOTE = {
    "endurance_status": column(ENDURANCE["status"].description, "endurance.status"),
    "endurance_concerns": column(ENDURANCE["concerns"].description, "endurance.concerns"),
    "endurance_vote": column("Easy, if that sport's rules hold the day back", "endurance.action"),
    "endurance_action": column(
        "Their action, within the verdict", "endurance.action", "synthesis.verdict"
    ),
}
