"""The forms in a browser: what they take, keep and confirm."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from health_assets.settings.load import load_settings
from tests.support.vendors import Oura

TARGETS = "classify.nutrition.targets"


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def test_settings_read_numbers_as_a_file_does_and_keep_the_card_beside(page, home):
    page.goto("settings")
    page.get_by_label("Monday").select_option("tempo")
    for label, text in (("Energy, kcal", "2.400"), ("Protein, g", "1400"), ("Sleep, h", "7:30")):
        page.get_by_label(label).fill(text)
    press(page, "Save daily targets")
    expect(page.locator("#targets .error")).to_have_text(
        "This must be between 10 and 600, not 1400."
    )
    expect(page.locator("#week")).to_contain_text("Not saved yet")

    press(page, "Save usual week")
    page.get_by_label("Protein, g").fill("140")
    press(page, "Save daily targets")
    expect(page.locator(".done")).to_have_count(1)

    saved = load_settings(home)
    assert (saved.week.monday, saved.signals.baseline_hours) == ("tempo", 7.5)
    assert saved.at(f"{TARGETS}.calorie_target_kcal") == 2400
    page.reload()
    expect(page.locator(".done, .notice")).to_have_count(0)


def test_a_wrong_import_is_mended_with_no_terminal(page, hai, home, today):
    header = "Date,Workout Name,Duration,Exercise Name,Set Order,Weight,Reps,Distance,Seconds,Notes"
    text = f"{header}\n{today} 06:00:00,Legs,45m,Squat (Barbell),1,100,10,0,0,\n"
    page.goto("settings")
    file = {"name": "strong.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("Exports").set_input_files(file)
    press(page, "Import")
    expect(page.locator("#files-error")).to_contain_text("Give its units below")
    page.get_by_label("Units", exact=True).select_option("imperial")
    press(page, "Import")
    assert round(hai("export", "evidence").json[-1]["strength_volume_kg"]) == 454
    assert not any((home.root / "uploads").iterdir())

    page.get_by_role("link", name="Import more").click()
    page.go_back()
    expect(page.locator("h1")).to_have_text("1 day read")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Settings")
    expect(page.locator(".error")).to_have_count(0)

    page.get_by_label("Time zone", exact=True).fill("Asia/Tokyo")
    press(page, "Save time zone")
    assert load_settings(home).profile.timezone == "Asia/Tokyo"
    page.locator("#sources summary").click()
    press(page, "Forget Strong")
    assert not any(row["strength_volume_kg"] for row in hai("export", "evidence").json)
    press(page, "Bring back Strong")
    expect(page.locator("#sources h3")).to_contain_text("Strong")


def test_what_if_tries_and_saves_no_hard_stop_of_65_hours(page, address, hai, home):
    key = "circuit_breakers.sleep_critical.value"
    hai("intake", "log", "--set", "sleep_hours=6")
    page.goto(f"what-if?{key}=65")
    expect(page.locator(".error")).to_have_text("This must be between 0 and 12, not 65.")
    assert page.request.post(f"{address}what-if", form={key: "65"}).status == 422

    page.goto(f"what-if?{key}=5:45")
    press(page, "Save 5.75")
    assert load_settings(home).at(key) == 5.75


def check_in(page, soreness="Low"):
    page.get_by_role("group", name="Soreness").get_by_label(soreness).check()
    page.get_by_role("group", name="Energy").get_by_label("High").check()


def test_what_is_typed_on_today_stays_and_can_be_taken_back(page, athlete, hai, today):
    def last_night():
        return hai("export", "evidence").json[-1]["sleep_hours"]

    measured = last_night()
    page.goto("")
    check_in(page)
    page.get_by_text("Another session").click()
    page.get_by_label("Note").fill("Late dinner")
    page.get_by_text("Correct your sleep").click()
    page.get_by_label("Hours slept").fill("7:30")
    with page.expect_navigation():
        page.get_by_role("group", name="Do you feel").get_by_role("button", name="Yes").click()
    press(page, "Update and plan again")
    press(page, "Correct and plan again")
    assert last_night() == 7.5
    page.reload()
    expect(page.locator(".done")).to_have_count(0)
    expect(page.locator("#sleep_hours")).to_have_value("7.5")

    for said in ("Note: Late dinner", "your sleep to 7 h 30 min"):
        with page.expect_navigation():
            page.locator("#status-card form", has_text=said).get_by_role("button").click()
    assert last_night() == measured
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)


def test_typing_outlives_a_visit_elsewhere_and_back_passes_a_refused_form(page, hai, today):
    page.goto("log")
    page.get_by_text("Correct a reading").click()
    page.get_by_label("Resting HR").fill("5")
    page.get_by_role("link", name="Yesterday").click()
    expect(page.locator("#resting_hr")).to_have_value("")
    page.get_by_label("Day", exact=True).get_by_role("link", name="Today").click()
    press(page, "Save")
    expect(page.locator(".error")).to_have_text("This must be between 20 and 150.")
    page.get_by_label("Resting HR").fill("55")
    press(page, "Save")
    assert hai("export", "evidence").json[-1]["resting_hr"] == 55
    page.go_back()
    expect(page.locator("#resting_hr")).to_have_value("55")


def test_an_override_is_taken_back_and_yesterdays_is_reviewed(page, athlete, hai, today):
    answers = ("--soreness", "high", "--energy", "high", "--planned-session-type", "tempo")
    for day in (today - timedelta(1), today):
        hai("intake", "readiness", *answers, "--as-of", day)
        for reason in ("A first reason", "Only my arms"):
            assert hai("override", "check_in_sore", "--reason", reason, "--as-of", day).code == 0
    page.goto("")
    press(page, "Undo")
    breakers = hai("export", "breakers", "--from", today).json
    assert {row["breaker"]: row["state"] for row in breakers}["check_in_sore"] == "enforced"

    expect(page.locator("#review")).to_contain_text("Only my arms")
    page.get_by_text("review a sport").click()
    for question in ("Running: as advised", "Did you feel fine"):
        with page.expect_navigation():
            page.get_by_role("group", name=question).get_by_role("button", name="Yes").click()
    assert hai("review", "summary").json["overrides"]["went_well"] == 1
    assert {row["domain"] for row in hai("export", "outcomes").json} == {"recovery", "running"}
    page.locator("#review h2 a").click()
    expect(page.get_by_role("row", name="Recovery").first).to_contain_text("felt fine")


def test_a_sync_that_was_refused_is_no_success(page, home, monkeypatch):
    with Oura() as ring:
        ring.serve(home)
        monkeypatch.setenv("HAI_OURA_TOKEN", "lapsed")
        page.goto("")
        press(page, "Sync and plan")
    expect(page.locator("#plan-error")).to_contain_text("HTTP 401")
    assert page.inner_text("main").count("HTTP 401") == 1
    expect(page.locator(".done")).to_have_count(0)


def logged(hai, *names):
    return {day["date"]: [day[name] for name in names] for day in hai("export", "evidence").json}


def test_a_stale_log_saves_only_what_was_changed(page, hai, today):
    macros = ("--protein-g", 140, "--carbs-g", 300, "--fat-g", 75)
    hai("intake", "nutrition", "--calories", 2400, *macros)
    hai("intake", "log", "--set", "spend=5")
    page.goto("log")
    hai("intake", "log", "--set", "weight_kg=71", "spend=9")
    hai("intake", "nutrition", "--calories", 2600, *macros, "--replace")
    page.get_by_label("Fluid, l").fill("many")
    press(page, "Save")
    page.get_by_label("Fluid, l").fill("2.5")
    page.get_by_label("Fluid, l").press("Enter")
    expect(page.get_by_label("Weight, kg")).to_have_value("71")
    names = ("weight_kg", "spend", "calories_kcal", "hydration_l")
    assert logged(hai, *names) == {str(today): [71, 9, 2600, 2.5]}


def test_log_saves_to_the_day_picked_and_questions_a_wild_weight(page, hai, today):
    hai("config", "set", "profile.units", "imperial")
    for ago in (0, 1, 5):
        hai("intake", "log", "--as-of", today - timedelta(ago), "--set", "weight_kg=181 lb")
    picked = str(today - timedelta(3))
    page.goto("log")
    page.get_by_label("Another day").fill(picked)
    expect(page.get_by_label("Weight, lb")).to_have_value("")
    page.get_by_label("Weight, lb").fill("108")
    page.get_by_label("Fluid, l").fill("2")
    press(page, "Save")
    expect(page.locator(".notice")).to_contain_text("Is 108 lb right? On the days around it you")
    days = logged(hai, "weight_kg", "hydration_l", "calories_kcal")
    assert days[picked] == [pytest.approx(49, abs=0.1), 2, None]
    assert days[str(today)] == [pytest.approx(82.1, abs=0.1), None, None]

    page.get_by_label("Fluid, l").fill("3")
    page.get_by_label("Another day").fill(str(today))
    press(page, "Open")
    expect(page.get_by_label("Weight, lb")).to_have_value("181")
    assert logged(hai, "weight_kg", "hydration_l", "calories_kcal") == days
