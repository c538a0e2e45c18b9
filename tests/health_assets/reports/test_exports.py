import csv
import io
from typing import get_args

import polars as pl
import pytest

from health_assets.actions.demo.athlete import write_history
from health_assets.commands.declared.export import Table
from health_assets.reports.exports import TABLES
from tests.support.days import check_in

PROMISED = {
    "evidence": "date sleep_hours sleep_start sleep_end sleep_awake_min sleep_score hrv_rmssd_ms "
    "hrv_sdnn_ms resting_hr body_battery training_readiness stress_score steps weight_kg "
    "training_load run_distance_m run_duration_s run_vigorous_min strength_volume_kg calories_kcal "
    "protein_g carbs_g fat_g hydration_l soreness planned_session_type manual_stress_score "
    "energy_level mental_load deep_work_hours spend single_transaction caffeine_cutoff",
    "signals": "date hrv_ratio_vs_baseline acwr_ratio sleep_duration rolling_7d_sleep_debt",
    "plans": "date verdict domain action confidence origin daily_plan_id recommendation_id "
    "review_event_id",
    "advice": "date session_id sport intensity title minutes distance_m load change because steps",
    "zones": "date sport name low_bpm high_bpm fast_s_per_km slow_s_per_km low_w high_w origin",
    "breakers": "date breaker state",
    "intakes": "date kind submission_id superseded",
    "outcomes": "recommendation_id followed_recommendation self_reported_improvement",
    "insights": "date",
    "sets": "date exercise weight_kg reps warm_up source",
    "workouts": "date sport duration_s distance_m load source",
    "calendar": "date session_id sport intensity",
    "thresholds": "date circuit_breakers_sleep_critical_value",
}


def test_every_table_has_its_columns_and_flat_rows_in_each_format(hai, home, today, tmp_path):
    write_history(home, today, 90)
    hai("calendar", "add", today, "--sport", "run")
    hai("synthesize")
    hai("review", "record", "--as-of", today, "--followed", "yes")
    assert set(PROMISED) == set(TABLES) == set(get_args(Table))
    for table, columns in PROMISED.items():
        rows = hai("export", table).json
        assert set(columns.split()) <= set(rows[0]), table
        assert not any(isinstance(value, dict) for row in rows for value in row.values()), table
        as_csv = list(csv.DictReader(io.StringIO(hai("export", table, "--format", "csv").out)))
        assert (len(as_csv), list(as_csv[0])) == (len(rows), list(rows[0]))
        hai("export", table, "--output", tmp_path / "out.parquet")
        assert pl.read_parquet(tmp_path / "out.parquet").shape == (len(rows), len(rows[0]))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2 sets", "@cmd", "'=already"])
def test_text_that_a_spreadsheet_would_run_stays_text_and_reads_back(
    hai, text, tmp_path, monkeypatch
):
    check_in(hai, text)
    hai("intake", "note", "--text", text)
    *_, note = csv.DictReader(io.StringIO(hai("export", "intakes", "--format", "csv").out))
    assert note["text"] == f"'{text}"
    hai("export", "evidence", "--output", tmp_path / "days.csv")
    monkeypatch.setenv("HAI_HOME", str(tmp_path / "other"))
    hai("import", tmp_path / "days.csv")
    assert hai("export", "evidence").json[0]["planned_session_type"] == text


def test_exported_evidence_imports_as_the_same_evidence(hai, home, today, tmp_path, monkeypatch):
    def values():
        return [row | {"field_sources": None} for row in hai("export", "evidence").json]

    write_history(home, today, 30)
    before = values()
    hai("export", "evidence", "--output", tmp_path / "days.csv")
    monkeypatch.setenv("HAI_HOME", str(tmp_path / "other"))
    assert hai("import", tmp_path / "days.csv").code == 0
    assert values() == before


def test_an_export_cannot_overwrite_the_journal_or_run_backwards(hai, home):
    check_in(hai)
    before = home.journal_path.read_bytes()
    assert hai("export", "plans", "--output", home.journal_path).code == 1
    assert home.journal_path.read_bytes() == before
    assert "Swap" in hai("export", "plans", "--from", "2025-02-01", "--to", "2025-01-01").err
