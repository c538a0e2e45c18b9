import io
from datetime import date, datetime, time, timedelta

import pytest
from openpyxl import Workbook

from health_assets.ingest.files import import_paths
from tests.support.tables import SAMPLES, evidence, save, zipped

DAY = date(2025, 3, 13)
LOG = [["My log"], [], ["Date", "Sleep", "Bedtime", "Run time", "Run (km)", "SpO2", "RHR"]]
ROW = [DAY, time(7, 30), time(23, 15), timedelta(minutes=65), 12.345, 0.96, "#DIV/0!"]


def workbook(**sheets):
    book, content = Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_typed_cells_on_any_sheet(home, tmp_path):
    path = save(tmp_path / "me.xlsx", workbook(Notes=[["to do", "buy shoes"]], Log=[*LOG, ROW]))
    (report,) = import_paths(home, [path]).files
    assert report.file.endswith("me.xlsx/Log")
    assert [(item.where, item.field) for item in report.rejections] == [("line 4", "RHR")]
    day = evidence(home, DAY)
    assert (day["sleep_hours"], day["sleep_start"]) == (7.5, datetime(2025, 3, 12, 23, 15))
    assert (day["run_duration_s"], day["run_distance_m"], day["spo2_pct"]) == (3900, 12_345, 96)


def test_a_vendors_table_in_a_workbook(home, tmp_path):
    rows = [line.split(",") for line in SAMPLES["workouts.csv"].splitlines()]
    (report,) = import_paths(home, [save(tmp_path / "a.xlsx", workbook(Data=rows))]).files
    assert (report.source, report.workouts) == ("whoop", 1)


@pytest.mark.parametrize(
    "limit",
    ["MAX_XML_BYTES", "MAX_ELEMENTS", "MAX_DEPTH", "MAX_CELLS", "MAX_SHEETS", "MAX_TEXT_CHARS"],
)
def test_past_a_limit_it_is_refused(home, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(f"sources.files.workbooks.{limit}", 1)
    (report,) = import_paths(home, [save(tmp_path / "a.xlsx", workbook(Log=[*LOG, ROW]))]).files
    assert "the limit" in report.error


def test_a_damaged_workbook_is_refused_and_spoils_no_zip(home, tmp_path):
    damaged = zipped({"xl/workbook.xml": "<"})
    assert "damaged" in import_paths(home, [save(tmp_path / "a.xlsx", damaged)]).files[0].error
    both = zipped({"a.xlsx": damaged, "daily.csv": SAMPLES["daily.csv"]})
    assert import_paths(home, [save(tmp_path / "b.zip", both)]).days == 2


def test_a_tab_named_as_a_plan_is_no_evidence(home, tmp_path):
    header = ["Date", "Run (km)"]
    plan = [header, [DAY, 20], [DAY + timedelta(1), 10]]
    book = workbook(Log=[header, [DAY, 5]], **{"Plan 2025": plan})
    report = import_paths(home, [save(tmp_path / "a.xlsx", book)])
    assert (report.days, evidence(home, DAY)["run_distance_m"]) == (1, 5000)
    assert "named as a plan" in report.files[1].hints[0]


def test_a_formula_with_no_saved_value_is_named(home, tmp_path):
    book = workbook(Log=[["Date", "RHR", "Steps", "Sleep (h)"], [DAY, 50, None, "=15/2"]])
    (report,) = import_paths(home, [save(tmp_path / "a.xlsx", book)]).files
    (rejection,) = report.rejections
    assert (rejection.field, "formula" in rejection.reason) == ("Sleep (h)", True)
