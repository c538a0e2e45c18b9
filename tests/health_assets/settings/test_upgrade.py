"""What a user wrote is set, and what release 0.1.0 wrote for them is not."""

import lzma
from pathlib import Path

import pytest

from domains.lines import is_set
from health_assets.actions.demo.athlete import write_history
from health_assets.settings import upgrade
from health_assets.settings.load import load_settings
from health_assets.store.database import connect_unguarded, open_store

WRITTEN = lzma.decompress(
    Path(__file__).with_name("written_by_0.1.0.toml.xz").read_bytes()
).decode()
HARD_STOP, TARGET = "circuit_breakers.sleep_critical.value", "signals.baseline_hours"


@pytest.mark.parametrize(("key", "value"), [(HARD_STOP, 6.5), (TARGET, 7.5)])
def test_a_written_default_is_set(hai, home, today, key, value):
    def line():
        row = hai("export", "thresholds", "--from", today).json[0]
        return row[name := key.replace(".", "_")], row[f"{name}_origin"]

    write_history(home, today, 30)
    assert line()[1] == "personal"
    assert [c["key"] for c in hai("replay", "--set", f"{key}={value}").json["settings"]] == [key]
    hai("config", "set", key, value)
    assert line() == (value, "set")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_old_defaults_become_comments_once_and_the_users_values_stay(hai, home, ending):
    home.create()
    edited = WRITTEN.replace("max_hr = 190", "max_hr = 181 # mine").replace("\n", ending)
    home.settings_path.write_bytes(edited.encode())
    assert load_settings(home, {}).written == {"profile.max_hr"}
    assert home.settings_path.read_bytes() == edited.encode()
    assert load_settings(home).written == {"profile.max_hr"}
    assert "\nmax_hr = 181 # mine" in home.settings_path.read_text()
    assert "\n# value = 6.5" in home.settings_path.read_text()
    assert hai("config", "set", HARD_STOP, 6.5).code == 0
    assert is_set(HARD_STOP, load_settings(home)) and not is_set(TARGET, load_settings(home))


def test_an_old_file_that_config_set_began_keeps_what_was_typed():
    text = WRITTEN.partition("\n")[0] + "\n[signals]\nbaseline_hours = 7.5\n"
    assert "\nbaseline_hours = 7.5" in upgrade.upgraded(text)
    assert not upgrade.is_old(upgrade.upgraded(text))


def test_a_restored_backup_is_upgraded(hai, home, tmp_path):
    hai("intake", "note", "--text", "Rain")
    home.settings_path.write_text(WRITTEN)
    assert hai("backup", tmp_path / "old.zip").code == 0
    assert hai("restore", tmp_path / "old.zip", "--force").code == 0
    assert not upgrade.is_old(home.settings_path.read_text())
    assert load_settings(home).written == set()


def test_a_line_that_an_old_database_holds_twice_counts_once(hai, home):
    hai("intake", "note", "--text", "Rain")
    with connect_unguarded(home) as db:
        db.execute("INSERT INTO entries FROM entries")
        db.execute("DELETE FROM schema_migrations WHERE version >= 2")
    with open_store(home) as store:
        assert len(store.entries("note")) == 1
