from datetime import timedelta

import pytest

from health_assets.pipeline.refresh import fresh_store
from tests.support.spreadsheet import import_days, short_sleeper

LINE = "circuit_breakers.sleep_critical.value"


@pytest.fixture
def history(hai, tmp_path, today):
    import_days(hai, tmp_path, today, short_sleeper())


def actions(home):
    with fresh_store(home) as store:
        rows = store.rows("SELECT date, domain, action FROM synthesis")
    return {(row["date"].isoformat(), row["domain"]): row["action"] for row in rows}


def test_unchanged_settings_change_nothing(hai, history, tmp_path):
    (tmp_path / "same.toml").write_text('acwr_method = "coupled"\n')
    result = hai("replay", "--config", tmp_path / "same.toml").json
    assert result["days"] == 120
    assert result["changed"] == result["verdicts_changed"] == result["settings"] == []
    assert all(rule["fired_before"] == rule["fired_after"] for rule in result["rules"])
    assert any(rule["fired_before"] for rule in result["rules"])


def test_a_replay_equals_changing_the_setting_and_rebuilding(hai, history, home):
    # One setting from each layer, since each starts the replay from other stored tables.
    for changes in (
        {LINE: 6},
        {"profile.max_hr": 170, "synthesis.x_rules.x6a.body_battery_max": 45},
        {"signals.baseline_hours": 9},
    ):
        before = actions(home)
        held = {path: path.read_bytes() for path in home.root.rglob("*.*") if path != home.db_path}
        result = hai("replay", *(f"--set={key}={value}" for key, value in changes.items())).json
        assert actions(home) == before
        assert {p: p.read_bytes() for p in home.root.rglob("*.*") if p != home.db_path} == held
        for key, value in changes.items():
            assert hai("config", "set", key, value).code == 0
        after = actions(home)
        real = {key: (before[key], after[key]) for key in before if before[key] != after[key]}
        assert real
        assert {
            (c["date"], c["domain"]): (c["before"], c["after"]) for c in result["changed"]
        } == real


def test_a_range_narrows_the_days_but_not_the_baselines(hai, history, today):
    first = today - timedelta(29)
    whole = hai("replay", "--set", "signals.baseline_hours=9").json
    part = hai("replay", "--set", "signals.baseline_hours=9", "--from", first).json
    assert part["days"] == 30
    assert part["changed"] == [c for c in whole["changed"] if c["date"] >= first.isoformat()]
    text = hai("replay", "--set", f"{LINE}=6", "--text").out
    assert f"{LINE}  5.5 (personal) -> 6.0 (set)" in text
    assert "rest -> " in text


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((), "--set KEY=VALUE or --config"),
        (("--set", LINE), "is not KEY=VALUE"),
        (("--set", f"{LINE}=true"), LINE),
        (("--set", "circuit_breakers.sleep_critical.valeu=6"), f"nearest is {LINE}"),
        (("--config", "missing.toml"), "Cannot read missing.toml"),
    ],
)
def test_bad_input_is_explained(hai, arguments, said):
    result = hai("replay", *arguments)
    assert result.code == 1
    assert said in result.err


def test_an_empty_home_says_what_to_do(hai):
    assert "hai import" in hai("replay", "--set", f"{LINE}=6", "--text").out
    assert "hai import" in hai("rules", "audit", "--text").out
