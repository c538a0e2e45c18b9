import json
from datetime import UTC, datetime, time, timedelta

import pytest

from tests.support.runners import import_runs


def test_an_empty_home_gets_words_and_no_figure(hai):
    reply = hai("zones").json
    assert (reply["zones"], reply["predictions"]) == ([], [])
    assert "easy is easy enough to talk" in reply["notes"][0]
    assert hai("export", "zones").json == []


def test_a_runner_gets_zones_and_predictions_in_their_units(hai, tmp_path, today):
    import_runs(hai, tmp_path, today)
    reply = hai("zones").json
    assert [zone["name"] for zone in reply["zones"]] == ["easy", "steady", "threshold", "interval"]
    assert [race["distance_m"] for race in reply["predictions"]] == [5000, 10000, 21097.5, 42195]
    assert len(json.dumps(reply, indent=2)) < 4000
    assert hai("zones", "--as-of", today - timedelta(400)).json["zones"] == []
    hai("config", "set", "zones.threshold_pace", "8:00/mi")
    hai("config", "set", "profile.units", "imperial")
    assert hai("zones").json["zones"][2]["text"].startswith("7:55-8:10/mi (")
    rows = hai("export", "zones", "--from", today, "--format", "csv").out.splitlines()
    assert len(rows) == 5 and ",run,easy," in rows[1] and ",set," in rows[1]


def test_intervals_icus_thresholds_are_used_but_not_its_default_ftp(hai, tmp_path, today):
    stated = {"moving_time": 3600, "lthr": 170, "icu_ftp": 250, "threshold_pace": 4.0}
    rows = [
        {"id": f"i{hour}", "start_date_local": f"{today - timedelta(1)}T{hour}:00:00", "type": kind}
        | stated
        for hour, kind in ((10, "Run"), (15, "Ride"))
    ]
    (tmp_path / "activities.json").write_text(json.dumps(rows))
    hai("import", tmp_path / "activities.json")
    assert {
        each["name"]: (each["value"], each["origin"]) for each in hai("zones").json["basis"]
    } == {
        "threshold_hr": (170, "vendor"),
        "threshold_s_per_km": (250, "vendor"),
        "ride_threshold_hr": (170, "vendor"),
    }


@pytest.mark.parametrize(
    ("gain_s_per_day", "said"),
    [
        (0.5, "pace at 145 bpm is faster and predicted 10 km is faster"),
        (
            0.0,
            "No clear sign that you are fitter or less fit, going by the fitness score, pace at",
        ),
    ],
)
def test_am_i_fitter_reads_pace_for_heart_rate(hai, tmp_path, today, gain_s_per_day, said):
    import_runs(hai, tmp_path, today, gain_s_per_day=gain_s_per_day)
    assert said in hai("report").json["fitter"]


def test_garmins_lactate_threshold_is_used_from_its_day(hai, tmp_path, today):
    def run(ago):
        start = datetime.combine(today - timedelta(ago), time(7), UTC).timestamp() * 1000
        return {"activityType": "running", "startTimeLocal": start, "duration": 1_800_000}

    found = {"lactateThresholdHearRate": 171, "lactateThresholdSpeed": 0.3333}
    files = {
        "1_userBioMetrics.json": [
            found | {"metaData": {"calendarDate": f"{today - timedelta(5)}T09:00:00.0"}}
        ],
        "1_summarizedActivities.json": [{"summarizedActivitiesExport": [run(9), run(3)]}],
    }
    (folder := tmp_path / "DI_CONNECT").mkdir()
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    hai("import", folder)
    assert [(each["value"], each["origin"]) for each in hai("zones").json["basis"]] == [
        (171, "vendor"),
        (300, "vendor"),
    ]
    assert hai("zones", "--as-of", today - timedelta(8)).json["basis"] == []
