"""Logging on the page, and what Trends and Lifts make of it."""

import json
import re
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect
from starlette.testclient import TestClient

from health_assets.actions.issue import issue
from health_assets.settings.edit import change
from health_assets.settings.load import load_settings
from health_assets.web import server
from tests.health_assets.reports.gym import log_lifts
from tests.support.spreadsheet import import_days


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def test_a_day_is_logged_in_pounds_and_an_offer_accepted(page, hai, home, today, tmp_path):
    days = [{"weight_kg": 80, "calories_kcal": 2500}] * 20
    import_days(hai, tmp_path, today - timedelta(1), days)
    change(home, {"profile": {"units": "imperial"}})
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto("log")
    typed = {"Weight, lb": "176,4", "Energy, kcal": "2,450", "Deep work": "3:30", "caffeine": "2pm"}
    for label, text in typed.items():
        page.get_by_label(label).fill(text)
    press(page, "Save")
    expect(page.locator(".error")).to_have_count(3)
    assert hai("export", "intakes").json == []
    for label in ("Protein", "Carbs", "Fat"):
        page.get_by_label(label).fill("140")
    press(page, "Save")
    expect(page.get_by_label("Weight, lb")).to_have_value("176.4")
    held = hai("export", "evidence").json[-1]
    assert held["weight_kg"] == pytest.approx(80.01, abs=0.01)
    assert (held["calories_kcal"], held["deep_work_hours"]) == (2450, 3.5)
    assert held["caffeine_cutoff"] == "14:00"

    for label in ("Energy, kcal", "Protein", "Carbs", "Fat"):
        page.get_by_label(label).fill("")
    press(page, "Save")
    assert [e["kind"] for e in hai("export", "intakes").json if not e["superseded"]].count(
        "log"
    ) == 1
    expect(page.get_by_label("Energy, kcal")).to_have_value("")

    page.goto("trends")
    expect(page.locator("#food")).to_contain_text("steady at 176.4 lb")
    press(page, "Use these")
    assert load_settings(home).classify.nutrition.targets.calorie_target_kcal == 2500


def test_trends_runs_past_the_watch_and_counts_weeks_off(hai, home, today, tmp_path):
    sunday = today - timedelta(today.weekday() + 50)
    nights = [{"sleep_hours": 5}] * 10 + [{}] * 4 + [{"sleep_hours": 5}] + [{}] * 90
    week = [{}] * 6 + [{"strength_volume_kg": 4000}]
    import_days(hai, tmp_path, sunday, [*nights, *week, *[{}] * 14, *week])
    client = TestClient(server.create_app(home), base_url="http://127.0.0.1/health")
    html = client.get("/trends?days=all").text
    charts = {chart["name"]: chart for chart in json.loads(re.search('"series">(.*)</', html)[1])}
    assert charts["lifting"]["readings"]["values"][-4:] == [4000, 0, 0, 4000]
    assert charts["lifting"]["summary"].startswith(f"{8000 / 22 * 7:,.0f} kg a week")
    assert date.fromisoformat(charts["lifting"]["dates"][-1]) == sunday - timedelta(6)
    debt = charts["debt"]["readings"]["values"]
    assert debt[9] and not any(debt[10:])
    assert html.count("The numbers") == len(charts) and "Mean, week of" in html


def test_trends_draws_a_short_sleepers_own_lines_and_compares_the_halves(
    hai, home, today, tmp_path
):
    import_days(hai, tmp_path, today, [{"sleep_hours": 6}] * 80)
    client = TestClient(server.create_app(home), base_url="http://127.0.0.1/health")
    html = client.get("/trends?days=all").text
    charts = {chart["name"]: chart for chart in json.loads(re.search('"series">(.*)</', html)[1])}
    (stop,) = charts["sleep"]["behind"]
    assert (stop["values"][0], stop["values"][-1], stop["name"]) == (6.5, 5, "Hard stop: 5 h")
    assert charts["debt"]["readings"]["values"][-1] == 0 and charts["debt"]["behind"]
    assert "Nothing differs from the 40 days before" in html


def trends(home, days):
    client = TestClient(server.create_app(home), base_url="http://127.0.0.1/health")
    html = client.get(f"/trends?days={days}").text
    return {chart["name"]: chart for chart in json.loads(re.search('"series">(.*)</', html)[1])}


def test_a_chart_has_the_reports_days_and_figure(hai, home, today, tmp_path):
    days = [{"sleep_hours": 7, "strength_volume_kg": n % 3 * n * 100} for n in range(70)]
    import_days(hai, tmp_path, today, days)
    lifted, chart = (
        hai("report").json["measures"]["strength_volume_kg"],
        trends(home, 28)["lifting"],
    )
    assert sum(chart["readings"]["values"]) == lifted["total"]
    assert chart["summary"].startswith(f"{lifted['value']:,.0f} kg a week")


def test_runs_with_no_distance_and_lifts_with_no_load_are_gaps(hai, home, today, tmp_path):
    sunday = today - timedelta(today.weekday() + 1)
    off = {"run_duration_s": 0, "run_distance_m": 0, "training_load": 0}
    run = {"run_duration_s": 1800, "training_load": 40}
    measured = [run | {"run_distance_m": 5000}, *[off] * 6]
    import_days(hai, tmp_path, sunday, [*measured, run, *[off] * 6, *measured])
    log_lifts(home, sunday, (1, 8))
    charts = trends(home, "all")
    assert charts["distance"]["readings"]["values"][:3] == [5, None, 5]
    assert charts["distance"]["summary"].startswith("5 km a week on average. Not measured: 1 week.")
    assert charts["training"]["summary"].startswith("You trained on 5 of 21")
    assert charts["training"]["readings"]["values"][18:21] == [0, None, 0]


def test_one_weight_does_not_hide_an_old_export(hai, home, today, tmp_path):
    ends = today - timedelta(200)
    import_days(hai, tmp_path, ends, [{"sleep_hours": 6}] * 60 + [{"sleep_hours": 8}] * 60)
    hai("intake", "log", "--set", "weight_kg=80")
    assert trends(home, 28)["sleep"]["dates"][-1] == str(ends)
    assert f"--to {ends}" in hai("report").json["summary"]
    every = trends(home, "all")
    assert "weight" in every and "on 60 of 120 nights" in every["sleep"]["summary"]


def test_today_takes_from_the_workouts_whether_the_plan_was_followed(hai, home, today, tmp_path):
    days = [{"sleep_hours": 8, "training_load": 50}] * 30 + [{"sleep_hours": 5, "training_load": 0}]
    import_days(hai, tmp_path, today - timedelta(1), days)
    issue(home, today - timedelta(1))
    client = TestClient(server.create_app(home), base_url="http://127.0.0.1/health")
    assert "Your workouts show that you followed the plan." in client.get("/").text
    answer = {"date": str(today - timedelta(1)), "self_reported_improvement": "yes"}
    client.post("/review", data=answer, headers={"Origin": "http://127.0.0.1"})
    assert hai("review", "summary").json["followed_improved"] == 1
