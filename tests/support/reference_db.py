"""A small invented state.db of health-agent-infra: one day, planned twice."""

import json
import sqlite3

DAY = "2024-03-02"
PLAN = f"plan_{DAY}_u_local_1"
PROCEED, REST = "proceed_with_planned_session", "rest_day_recommended"


def at(hour):
    return f"{DAY}T{hour:02}:00:00.250000+00:00"


def insert(db, table, **row):
    """Makes the table and its columns as they are first used."""
    row = {"user_id": "u_local_1"} | row
    db.execute(f"CREATE TABLE IF NOT EXISTS {table} (user_id)")
    for column in row.keys() - {info[1] for info in db.execute(f"PRAGMA table_info({table})")}:
        db.execute(f"ALTER TABLE {table} ADD {column}")
    values = [json.dumps(v) if isinstance(v, dict | list) else v for v in row.values()]
    db.execute(f"INSERT INTO {table} ({','.join(row)}) VALUES ({','.join('?' * len(row))})", values)


def stress(db, id, score, hour, corrects=None, **more):
    row = {"as_of_date": DAY, "submission_id": id, "score": score, "ingested_at": at(hour)}
    insert(db, "stress_manual_raw", **row | more, supersedes_submission_id=corrects)


def create(path):
    """Left open, so that its rows are still in the write-ahead log."""
    path.parent.mkdir(exist_ok=True)
    db = sqlite3.connect(path)
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = OFF")
    db.execute("BEGIN")
    _readings(db)
    _intakes(db)
    _plan(db, "", 1, PROCEED, 8, superseded_by_plan_id=f"{PLAN}_v2")
    _plan(db, "_v2", 2, REST, 13)
    insert(
        db,
        "review_outcome",
        outcome_id=1,
        review_event_id="rev_v2",
        recommendation_id="rec_v2",
        domain="recovery",
        recorded_at=at(20),
        followed_recommendation=1,
        self_reported_improvement=0,
    )
    db.commit()
    return db


def _readings(db):
    for hour, pulse in ((9, 51), (6, 58)):
        insert(
            db,
            "source_daily_garmin",
            as_of_date=DAY,
            ingested_at=at(hour),
            resting_hr=pulse,
            sleep_deep_sec=3600,
            sleep_light_sec=18000,
            sleep_rem_sec=5400,
            body_battery=22,
            acute_load=400,
            distance_m=12000,
        )
    insert(db, "accepted_sleep_state_daily", as_of_date="2024-03-01", sleep_hours=6.25)
    insert(
        db,
        "running_activity",
        as_of_date=DAY,
        activity_type="Run",
        start_date_utc=at(17),
        distance_m=5000,
        moving_time_s=1500,
        hr_zone_times_s_json=[0, 600, 600, 240, 60],
    )


def _intakes(db):
    stress(db, "s1", 2, 7)
    stress(db, "s3", 4, 9, corrects="s1")
    stress(db, "s2", 3, 8, corrects="s1")
    insert(
        db, "gym_session", as_of_date=DAY, session_id="g", submission_id="g1", ingested_at=at(10)
    )
    for id, kg, hour, corrects in (("a", 500, 10, None), ("b", 50, 11, "a")):
        insert(
            db,
            "gym_set",
            set_id=id,
            session_id="g",
            set_number=1,
            exercise_name="Log Lift",
            weight_kg=kg,
            reps=5,
            ingested_at=at(hour),
            supersedes_set_id=corrects,
        )
    insert(
        db,
        "exercise_taxonomy",
        exercise_id="log_lift",
        canonical_name="Log Lift",
        aliases="log|timber",
        primary_muscle_group="shoulders",
        secondary_muscle_groups=None,
        category="compound",
        equipment="barbell",
        source="user_manual",
        created_at=at(5),
    )
    insert(
        db, "context_note", as_of_date=DAY, note_id="n", recorded_at=at(9), text="Slept in a tent"
    )
    for id, archived in (("kept", None), ("dropped", at(12))):
        insert(
            db,
            "user_memory",
            memory_id=id,
            category="goal",
            key=None,
            value="Run a hilly 10 km",
            domain=None,
            created_at=at(5),
            archived_at=archived,
        )


def _plan(db, version, revision, action, hour, **more):
    plan, proposal = PLAN + version, f"prop_{DAY}_u_local_1_recovery_0{revision}"
    choice = {"domain": "recovery", "action": action, "confidence": "high"}
    decision = {"rule_id": "require_min_coverage", "decision": "allow", "note": "All there"}
    payload = choice | {"rationale": ["As the legs feel"], "policy_decisions": [decision]}
    insert(
        db,
        "proposal_log",
        proposal_id=proposal,
        for_date=DAY,
        revision=revision,
        validated_at=at(hour),
        payload_json=payload,
    )
    insert(
        db,
        "daily_plan",
        daily_plan_id=plan,
        for_date=DAY,
        synthesized_at=at(hour),
        proposal_ids_json=[proposal],
        **more,
    )
    insert(
        db,
        "planned_recommendation",
        planned_id=f"planned{version}",
        daily_plan_id=plan,
        proposal_id=proposal,
        **choice,
    )
    insert(
        db,
        "x_rule_firing",
        firing_id=revision,
        daily_plan_id=plan,
        x_rule_id="X7",
        tier="cap_confidence",
        affected_domain="recovery",
        trigger_note="Stress is high",
    )
    insert(
        db,
        "recommendation_log",
        recommendation_id=f"rec{version}",
        daily_plan_id=plan,
        payload_json=payload | {"confidence": "moderate"},
    )
    insert(
        db,
        "review_event",
        review_event_id=f"rev{version}",
        recommendation_id=f"rec{version}",
        review_at=at(23),
        review_question="How was it?",
    )
