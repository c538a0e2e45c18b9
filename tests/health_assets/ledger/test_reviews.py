import re
from datetime import timedelta

import pytest

from tests.support.days import saved, steady
from tests.support.spreadsheet import import_days


@pytest.fixture
def outcome(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady(10))
    yesterday = today - timedelta(1)
    hai("synthesize", "--as-of", yesterday)
    row = hai("export", "plans", "--from", yesterday).json[0]
    ids = {key: row[key] for key in ("recommendation_id", "review_event_id")}
    return ids | {"user_id": "u_local_1", "followed_recommendation": True}


def test_a_faulty_outcome_is_refused_by_name(hai, tmp_path, outcome):
    faults = [
        *(("followed_recommendation", v, "_must_be_bool") for v in (1, 1.0, "yes", None)),
        ("self_reported_improvement", 0, "_must_be_bool_or_null"),
        ("completed", "true", "_must_be_bool_or_null"),
        ("duration_minutes", True, "_int_or_null"),
        ("pre_energy_score", 6, "_in_range"),
        ("intensity_delta", "brutal", "_enum"),
        ("recommendation_id", "rec_none", "_known"),
        ("review_event_id", "rev_none", "_known"),
    ]
    for key, value, rule in faults:
        result = hai("review", "record", "--outcome-json", saved(tmp_path, outcome | {key: value}))
        assert (result.code, key + rule in result.err) == (1, True), (key, value, result.err)
    assert hai("export", "outcomes").json == []


def test_flags_win_over_the_file_and_a_second_outcome_corrects(hai, tmp_path, outcome):
    path = saved(tmp_path, outcome | {"completed": True})
    assert (
        hai("review", "record", "--outcome-json", path, "--completed", "no").json["completed"]
        is False
    )
    more = ("--intensity-delta", "harder", "--pre-energy", 2, "--post-energy", 4)
    hai("review", "record", "--followed", "yes", "--improved", "yes", *more)
    summary = hai("review", "summary").json
    assert (summary["total"], summary["followed_improved"]) == (1, 1)
    enriched = summary["enriched"]
    assert (enriched["mean_intensity_delta"], enriched["mean_energy_delta"]) == (1, 2)
    assert (enriched["completion_count"], enriched["completion_rate"]) == (0, None)


def test_today_asks_for_yesterdays_review_until_it_is_given(hai, outcome):
    assert "yesterday's plan" in hai("today").out.splitlines()[-1]
    hai("review", "record", "--followed", "no")
    assert "Every rule" in hai("today").out.splitlines()[-1]


def test_a_reconstructed_plan_is_never_reviewed(hai, today, outcome):
    result = hai("review", "record", "--followed", "yes", "--as-of", today)
    assert (result.code, "hai daily" in result.err) == (1, True)


def test_a_rescheduled_event_takes_the_outcome(hai, tmp_path, outcome):
    follow_up = {"review_event_id": "rev_mine", "review_question": "And?"}
    asked = {"recommendation_id": outcome["recommendation_id"], "follow_up": follow_up}
    event = hai("review", "schedule", "--recommendation-json", saved(tmp_path, asked)).json
    assert event["review_question"] == "And?"
    path = saved(tmp_path, outcome | {"review_event_id": "rev_mine"})
    assert hai("review", "record", "--outcome-json", path).code == 0


def test_the_summary_the_audit_and_a_replay_name_rules_in_words(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady(10, sleep_hours=6.7))
    hai("override", "X1a", "--reason", "The strap was loose")
    assert hai("review", "summary").json["overrides"]["entries"][0]["rule"] == "X1a"
    assert "Short night: no hard session, ungraded" in hai("review", "summary", "--text").out
    audit = hai("rules", "audit", "--text").out
    assert "Short night: no hard session" in audit and not re.search(r"\bX\d|\w_\w", audit)
    tried = hai("replay", "--set", "circuit_breakers.sleep_critical.value=7", "--text").out
    assert "\n  Sleep critical " in tried
