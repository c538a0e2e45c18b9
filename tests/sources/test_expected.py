"""Real exports, through the import and the merge, against facts worked out without our code."""

import json
from collections import defaultdict
from datetime import date

import pytest

from health_assets.importing import import_paths
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.stages import Run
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
        if not fact["file"].startswith("whoop_api/"):
            found[fact["file"]].append(fact)
    return found


FACTS = facts_by_file()


@pytest.mark.parametrize("file", FACTS)
def test_facts(file, shared, home):
    path = shared / "samples" / file
    (report,) = import_paths(home, [path], units=UNITS.get(path.name)).files
    assert report.error is None
    days = [date.fromisoformat(fact["date"]) for fact in FACTS[file]]
    clean = run_stages(Run(home, load_settings(home), min(days), max(days)), "clean")["clean"]
    for day, fact in zip(days, FACTS[file], strict=True):
        field, value = fact["field"], fact["value"]
        actual = clean.filter(date=day)[field].item()
        if value is None:
            assert actual is None or (actual == 0 and field in ZERO_IS_NONE), fact
        else:
            tolerance = {"abs": 0.0101} if field == "sleep_hours" else {"rel": 0.001}
            assert actual == pytest.approx(value, **tolerance), fact
