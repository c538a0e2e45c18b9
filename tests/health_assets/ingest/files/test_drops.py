import errno
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from health_assets.ingest import forgetting as held
from health_assets.ingest.files import drops, import_drop_folder, pending_drops
from sources.settings import Pull, SourceSettings
from tests.support.calendars import event, ics
from tests.support.tables import SAMPLES, save, zipped


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "drop").mkdir()
    return tmp_path / "drop"


def watching(folder, units=None):
    return SourceSettings(pull=Pull(drop_folder=str(folder), drop_folder_units=units))


def dropped(path, content):
    os.utime(save(path, content), (time.time() - 60,) * 2)
    return path


def test_only_what_is_new_is_imported_and_a_forgotten_source_stays_away(home, folder):
    path = dropped(folder / "me@example.org.csv", SAMPLES["wellness.csv"])
    dropped(folder / "export.zip.crdownload", SAMPLES["daily.csv"])
    assert pending_drops(home, watching(folder)) == [path]
    assert import_drop_folder(home, watching(folder)).changed
    assert "example" not in (home.root / "drops.json").read_text()

    held.forget(home, "intervals_icu")
    assert import_drop_folder(home, watching(folder)).files == []
    dropped(path, SAMPLES["wellness.csv"] + "2025-03-14,70\n")
    assert import_drop_folder(home, watching(folder)).days == 3


def test_a_failed_file_is_tried_again_only_when_it_or_the_units_change(home, folder):
    archive = zipped({"strong.csv": SAMPLES["strong.csv"]})
    dropped(folder / "a.zip", archive[:-30])
    assert "cut off" in import_drop_folder(home, watching(folder)).files[0].error
    assert pending_drops(home, watching(folder)) == []

    dropped(folder / "a.zip", archive)
    assert "pull.drop_folder_units" in import_drop_folder(home, watching(folder)).files[0].error
    assert import_drop_folder(home, watching(folder, "metric")).changed
    assert pending_drops(home, watching(folder, "imperial")) == []


def test_a_growing_file_waits_and_a_finished_one_does_not(home, folder, monkeypatch):
    done = save(folder / "done.csv", SAMPLES["daily.csv"])
    growing = save(folder / "growing.csv", SAMPLES["wellness.csv"])
    monkeypatch.setattr(drops, "QUIET_S", 30)
    assert pending_drops(home, watching(folder)) == []

    def time_passes(_):
        dropped(done, SAMPLES["daily.csv"])
        growing.touch()

    with monkeypatch.context() as patch:
        patch.setattr(drops, "sleep", time_passes)
        report = import_drop_folder(home, watching(folder))
    assert [file.file for file in report.files] == [str(done)]


def test_no_folder_is_nothing_and_a_missing_one_is_reported(home, folder):
    assert import_drop_folder(home, SourceSettings()).files == []
    assert "does not exist" in import_drop_folder(home, watching(folder / "no")).files[0].error


def test_looking_for_drops_loads_no_polars():
    code = "import sys, health_assets.ingest.files; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def said_everywhere(hai, words):
    texts = [hai(*line.split()).out for line in ("today --text", "doctor --text")]
    return [words in " ".join(text.split()) for text in texts]


def test_a_file_whose_rows_were_all_rejected_is_said_until_it_is_mended(hai, home, folder, today):
    hai("config", "set", "pull.drop_folder", folder)
    path = dropped(folder / "me@example.org_nights.csv", f"date,sleep_hours\n{today},450\n")
    for _ in range(2):
        assert "were rejected" in import_drop_folder(home, watching(folder)).files[-1].error
    assert said_everywhere(hai, "_nights.csv: All of its values were rejected") == [True, True]
    assert "example.org" not in (home.root / "logs" / "drops.jsonl").read_text()
    assert pending_drops(home, watching(folder)) == []

    dropped(path, f"date,sleep_hours\n{today},7.5\n")
    assert import_drop_folder(home, watching(folder)).changed
    assert said_everywhere(hai, "Could not import") == [False, False]


def test_a_file_that_could_not_be_opened_is_tried_again(hai, home, folder, monkeypatch):
    hai("config", "set", "pull.drop_folder", folder)
    path, real = dropped(folder / "cloud" / "days.csv", SAMPLES["daily.csv"]), Path.open

    def not_downloaded(self, *arguments, **options):
        if self == path:
            raise OSError(errno.EDEADLK, "Resource deadlock avoided")
        return real(self, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", not_downloaded)
        assert not import_drop_folder(home, watching(folder)).changed
    assert said_everywhere(hai, "days.csv: It could not be opened") == [True, True]
    assert pending_drops(home, watching(folder)) == [path]
    assert import_drop_folder(home, watching(folder)).changed


def test_a_folder_that_cannot_be_listed_is_not_called_empty(hai, home, folder, monkeypatch):
    hai("config", "set", "pull.drop_folder", folder)
    real = os.scandir

    def denied(path):
        if str(path) == str(folder):
            raise PermissionError(errno.EPERM, "Operation not permitted", str(path))
        return real(path)

    monkeypatch.setattr(os, "scandir", denied)
    assert "cannot be listed" in import_drop_folder(home, watching(folder)).files[0].error
    assert said_everywhere(hai, "cannot be listed (Operation not permitted)") == [True, True]


def test_a_damaged_zip_stores_no_calendar(hai, home, tmp_path, today):
    plan = ics(event("Tempo run", f";VALUE=DATE:{today:%Y%m%d}"))
    whole = zipped({"a.ics": plan, "b.csv": SAMPLES["daily.csv"]}, method=0)
    refused = hai("import", save(tmp_path / "bad.zip", whole.replace(b"date,", b"dote,")), "--text")
    assert "not imported" in refused.out + refused.err
    assert not home.journal_path.exists() or "Tempo" not in home.journal_path.read_text()
    assert hai("import", save(tmp_path / "good.zip", whole)).json["changed"]
    assert "Tempo" in home.journal_path.read_text()


@pytest.mark.parametrize("forgotten", [True, False])
def test_the_first_releases_memory_keeps_a_forgotten_source_away(home, folder, forgotten):
    dropped(folder / "wellness.csv", SAMPLES["wellness.csv"])
    import_drop_folder(home, watching(folder))
    if forgotten:
        held.forget(home, "intervals_icu")
    marks = json.loads(home.drops_path.read_text())
    home.drops_path.write_text(json.dumps(dict.fromkeys(marks, "read")))
    reads = [len(import_drop_folder(home, watching(folder)).files) for _ in range(2)]
    assert reads == [not forgotten, 0]
