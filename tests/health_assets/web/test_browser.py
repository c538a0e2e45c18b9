"""The pages in headless Chromium."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from health_assets.settings.load import load_settings
from tests.support import mcp_client
from tests.support.spreadsheet import import_days, short_sleeper

PAGES = ("", "ahead", "log", "trends", "lifts", "day", "week", "what-if", "settings")
HARD_STOP = "circuit_breakers.sleep_critical.value"
MARKUP = '"><img src=x><b id=mine>{{7*7}}'


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def tab_to(page, selector):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab never reaches {selector}")


def test_a_morning_by_keyboard_changes_the_plan_and_reviews_yesterday(page, athlete, hai, today):
    hai("intake", "log", "--set", "resting_hr=60")  # one sign of strain; soreness is the second
    page.goto("")
    expect(page.locator("h1")).to_contain_text("in place of the intervals")
    tab_to(page, "[name=soreness]")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    tab_to(page, "#check-in button")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("Rest")
    expect(page.locator(".lede")).to_contain_text("soreness is high")
    told = hai("today", "--json").json
    assert (told["origin"], told["headline"]) == ("issued", page.locator("h1").inner_text())

    expect(page.locator("#review")).to_contain_text("Your workouts show that you followed")
    expect(page.get_by_role("group", name="Did you follow")).to_be_hidden()
    button = page.get_by_role("group", name="Do you feel better").get_by_role("button", name="No")
    button.press("Enter")
    expect(button).to_have_attribute("aria-pressed", "true")
    page.locator("#review h2 a").click()
    expect(page.get_by_role("row", name="Recovery").first).to_contain_text("Followed, no better")
    reviews = hai("explain", "--for-date", today - timedelta(1)).json["reviews"]
    (outcome,) = (outcome for review in reviews for outcome in review["outcomes"])
    assert outcome["followed_recommendation"] is True
    assert outcome["self_reported_improvement"] is False


def test_a_switch_changes_the_preview_and_the_real_reply(page, athlete, home):
    def shared():
        insights = companion.data("get_today_summary")["insights"]
        for insight in insights:
            expect(page.locator("#preview")).to_contain_text(insight["what"].rstrip("."))
        return {category for insight in insights for category in insight["categories"]}

    page.goto("settings")
    switch = page.get_by_role("switch", name="Sleep", exact=True)
    with mcp_client.connect(home) as companion:
        assert {"sleep", "hrv"} <= shared()
        expect(page.locator("#preview")).to_contain_text("Sleep is")
        switch.press("Space")
        expect(switch).not_to_be_checked()
        expect(switch).to_be_focused()
        assert shared() & {"sleep", "hrv"} == {"hrv"}
        expect(page.locator("#preview")).not_to_contain_text("Sleep is")


def test_a_what_if_is_the_replay_and_is_kept_only_when_saved(page, hai, home, today, tmp_path):
    hai("config", "set", "calibration.personal", "false")
    import_days(hai, tmp_path, today, short_sleeper(60))
    page.goto("what-if")
    page.locator("#flags li", has_text="The hard stop").get_by_role("link").click()
    expect(page.locator("#replay")).to_contain_text("days would differ")

    field = page.get_by_label("Fires when under")
    field.fill("six")
    press(page, "Replay my history")
    expect(field).to_have_value("six")
    expect(field).to_be_focused()
    expect(page.locator("#trial .field")).to_contain_text("must be a number of hours")

    field.fill("5,5")
    press(page, "Replay my history")
    replayed = hai("replay", "--set", f"{HARD_STOP}=5.5").json
    days, verdicts = replayed["days_changed"], len(replayed["verdicts_changed"])
    assert verdicts
    expect(page.locator("#replay h2")).to_have_text(
        f"{days} days would differ, {verdicts} in the verdict."
    )
    assert load_settings(home).at(HARD_STOP) == 6.5

    press(page, "Save 5.5 as my line")
    assert load_settings(home).at(HARD_STOP) == 5.5
    (rate,) = (rule for rule in replayed["rules"] if rule["rule_id"] == "sleep_critical")
    expect(page.locator("#trial")).to_contain_text(f"It fired on {rate['fired_after']} of 60")


def test_from_an_empty_home_through_an_import_to_a_chart_with_its_gap(page, today):
    nights = [f"{today - timedelta(ago)},7.5,{50 + ago % 5}" for ago in range(20) if ago != 8]
    text = "\n".join(["date,sleep_hours,hrv_rmssd_ms", *nights])
    page.goto("")
    page.get_by_role("link", name="Import a file").click()
    file = {"name": "<b id=mine>.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("Exports").set_input_files(file)
    press(page, "Import")
    expect(page.locator("h1")).to_have_text("19 days read")
    assert page.locator("#report").inner_text().startswith("<b id=mine>.csv: ")

    page.get_by_role("link", name="See your trends").click()
    expect(page.locator("#hrv .point")).to_have_count(19)
    expect(page.locator("#hrv .trace").last.locator(".js-line")).to_have_count(2)
    page.locator("#hrv .point").last.click(force=True)
    page.wait_for_url(f"**/day?date={today}")


def test_every_page_fits_a_phone_and_keeps_the_users_words_as_text(page, athlete, hai, today):
    long = MARKUP + "w" * 60
    lift = ("--exercise", long, "--set-number", 1, "--weight-kg", 60, "--reps", 5)
    for arguments in (
        ("intake", "note", "--text", long, "--tags", MARKUP),
        ("intake", "gym", "--session-id", "a", "--session-name", long, *lift),
        ("intake", "note", "--text", "x", "--tags", MARKUP, "--as-of", today - timedelta(1)),
        ("override", "X1a", "--reason", long),
        ("config", "set", "share.caveat_text", long),
    ):
        done = hai(*arguments)
        assert done.code == 0, done.err
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    shown = {}
    for path in PAGES:
        assert page.goto(path).status == 200
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        if path == "trends":
            expect(page.locator(".plot.js-plotly-plot")).to_have_count(15)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
        assert page.locator("#mine").count() == 0, path
        shown[path] = page.inner_text("main").count(MARKUP)
    assert shown == {
        "": 4,
        "ahead": 0,
        "log": 0,
        "trends": 0,
        "lifts": 1,
        "day": 5,
        "week": 1,
        "what-if": 0,
        "settings": 1,
    }


def test_today_on_a_phone_leads_with_the_session_and_ends_within_two_screens(
    page, athlete, hai, today
):
    def fits():
        for selector in (".verdict", "h1", ".call", "#check-in"):
            expect(page.locator(selector).first).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.evaluate("document.documentElement.scrollHeight") <= 1700

    page.set_viewport_size({"width": 390, "height": 844})
    hai("intake", "log", "--set", "sleep_hours=8", "hrv_rmssd_ms=63")
    page.goto("")
    page.get_by_text("Another session").click()
    page.get_by_label("Or in your own words").fill("6x800m at 5k pace")
    press(page, "Update and plan again")
    expect(page.locator(".steps p")).to_contain_text(["Warm up", "6 × 800 m", "jog", "Cool down"])
    expect(page.locator(".call")).not_to_contain_text("easy to finish")
    fits()

    sore = ("intake", "readiness", "--soreness", "high", "--energy", "low")
    for arguments in (
        (*sore, "--as-of", today - timedelta(1)),
        ("override", "check_in_sore", "--reason", "Only my arms", "--as-of", today - timedelta(1)),
        ("intake", "log", "--set", "sleep_hours=4.5", "resting_hr=64", "hrv_rmssd_ms=35"),
        ("intake", "status", "travelling"),
        sore,
    ):
        assert hai(*arguments).code == 0
    page.goto("")
    assert page.locator(".alarm").count() >= 3 and page.locator(".notice").count() >= 2
    for told in ("Hard stop", "ask a doctor", "Only my arms"):
        expect(page.get_by_text(told).first).to_be_visible()
    fits()
    page.locator(".alarm").get_by_role("link", name="Correct your sleep").click()
    expect(page.get_by_label("Hours slept")).to_be_in_viewport()


def test_a_status_is_entered_ended_and_taken_back_on_today(page, hai, today):
    def injured():
        return hai("export", "evidence").json[-1]["injured_sports"]

    page.goto("")
    page.get_by_text("Unwell, injured, travelling").click()
    page.get_by_label("Your status").select_option("injured")
    page.get_by_label("it rules out").select_option("run")
    page.get_by_label("From", exact=True).fill(str(today - timedelta(2)))
    page.get_by_label("To", exact=True).fill(str(today - timedelta(3)))
    press(page, "Record and plan again")
    expect(page.locator("#status-error")).to_contain_text("before it begins")
    page.get_by_label("To", exact=True).fill("")
    press(page, "Record and plan again")
    assert injured() == ["run"]

    hai("intake", "status", "travelling", "--to", today + timedelta(1))
    hai("intake", "status", "travelling", "--from", today + timedelta(9))
    page.goto("")
    press(page, "Cancel")
    press(page, "Back home")
    expect(page.locator("#status-card")).not_to_contain_text("Travelling from")
    assert injured() == ["run"]

    press(page, "Healed")
    assert injured() is None
    press(page, "Undo")
    expect(page.locator("#status-card")).to_contain_text("Injured (run) from")
    assert injured() == ["run"]
