"""Real exports, through the import and the merge, against facts worked out without our code."""

import json
from collections import defaultdict
from datetime import date

import pytest

from health_assets.ingest.files import import_paths
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.settings.load import load_settings
from tests.conftest import SHARED

UNITS = {
    "Activities_en_miles.csv": "imperial",
    "Activities_sv_km.csv": "metric",
    "Measurement-Summary.csv": "imperial",
    "strong_comma_no_unit.csv": "metric",
}
ZERO_IS_NONE = ("run_distance_m", "strength_volume_kg")


def facts_by_file():
    path, found = SHARED / "samples" / "expected.json", defaultdict(list)
    for fact in json.loads(path.read_text()) if path.exists() else []:
        found[fact["file"]].append(fact)
    return found


FACTS = facts_by_file()
_MORE = SHARED / "samples" / "expected_more.json"
MORE = json.loads(_MORE.read_text()) if _MORE.exists() else []


@pytest.mark.parametrize("file", FACTS)
def test_facts(file, shared, home):
    path = shared / "samples" / file
    dated_by = [path.with_name("sleep.json")] if file == "whoop_api/recovery.json" else []
    (report,) = import_paths(home, [path, *dated_by], units=UNITS.get(path.name)).files
    assert report.error is None
    check(FACTS[file], home)


@pytest.mark.parametrize("entry", MORE, ids=lambda entry: entry["name"])
def test_facts_of_whole_exports(entry, shared, home, hai):
    assert hai("config", "set", "profile.timezone", entry["timezone"]).code == 0
    report = import_paths(home, [shared / "samples" / file for file in entry["files"]])
    assert [file.error for file in report.files if file.error] == []
    check(entry["facts"], home)


def check(facts, home):
    days = [date.fromisoformat(fact["date"]) for fact in facts]
    clean = run_stages(home, Run(load_settings(home), min(days), max(days)), "clean")["clean"]
    for day, fact in zip(days, facts, strict=True):
        field, value = fact["field"], fact["value"]
        actual = clean.filter(date=day)[field].item()
        if value is None:
            assert actual is None or (actual == 0 and field in ZERO_IS_NONE), fact
        else:
            tolerance = {"abs": 0.0101} if field == "sleep_hours" else {"rel": 0.001}
            assert actual == pytest.approx(value, **tolerance), fact


def cases_in(folder):
    path = SHARED / "cases" / folder / "expected.json"
    cases = json.loads(path.read_text()) if path.exists() else []
    return [pytest.param(path.parent, case, id=case["name"]) for case in cases]


@pytest.mark.parametrize(("folder", "case"), [*cases_in("imports"), *cases_in("misreads")])
def test_files_that_were_misread(folder, case, shared, home, hai, monkeypatch):
    """Each is read in full, even where the case would allow it to be refused."""
    monkeypatch.setattr("health_assets.base.clock.today", lambda home: date(2027, 1, 2))
    assert hai("config", "set", "profile.timezone", case["timezone"]).code == 0
    for file in case["files"]:
        units = ["--units", case["units"]] if case["units"] else []
        assert hai("import", folder / file, *units).code == 0
    if of_days := [fact for fact in case["facts"] if "field" in fact]:
        check(of_days, home)
    for fact in (fact for fact in case["facts"] if "table" in fact):
        rows = hai("export", fact["table"], "--from", fact["date"], "--to", fact["date"]).json
        assert len(rows) == len(fact["rows"]), fact
        assert all(any(row.items() >= each.items() for row in rows) for each in fact["rows"]), rows
