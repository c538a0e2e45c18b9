from datetime import date, timedelta

from playwright.sync_api import expect

from tests.support.calendars import add, import_cyclist
from tests.support.days import set_clock
from tests.support.runners import runs_file

MARKUP = '"><img src=x><b id=mine>{{7*7}}'


def test_plan_a_week_sleep_badly_and_accept_the_move(hai, page, today, tmp_path):
    import_cyclist(hai, tmp_path, today)
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto("ahead")
    form = page.locator("#add")
    week = [(0, "hard", "Intervals"), (1, "easy", ""), (5, "long", ""), (20, "race", MARKUP)]
    for days, intensity, title in week:
        form.get_by_label("Day").fill(str(today + timedelta(days)))
        form.get_by_label("Intensity").select_option(intensity)
        form.get_by_label("Title").fill(title)
        with page.expect_navigation():
            form.get_by_role("button", name="Add").click()
    expect(page.locator(".lede")).to_contain_text(MARKUP)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340

    hai("intake", "log", "--set", "sleep_hours=3.5")
    page.reload()
    line = page.locator("polyline.fitness.planned")
    before = line.get_attribute("points")
    with page.expect_navigation():
        page.get_by_role("button", name="Accept").click()
    moved = page.locator(f"#day-{today + timedelta(2)}")
    expect(moved).to_contain_text("Intervals")
    expect(page.locator(".suggestion")).to_have_count(0)
    assert line.get_attribute("points") != before

    moved.locator("summary").click()
    moved.get_by_label("Move it to").fill(str(today + timedelta(3)))
    moved.get_by_role("button", name="Move", exact=True).click()
    expect(page.locator(f"#day-{today + timedelta(3)}")).to_contain_text("Intervals")


def test_import_a_log_name_a_race_accept_sleep_badly_and_see_the_week_adapt(
    hai, page, tmp_path, monkeypatch
):
    def press(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name, exact=True).click()

    sunday = date(2026, 3, 1)
    set_clock(monkeypatch, sunday)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("settings")
    page.locator("input[type=file]").set_input_files(runs_file(tmp_path, sunday))
    page.locator("#import summary").click()
    page.locator("#import").get_by_label("Units", exact=True).select_option("metric")
    press("Import")

    page.goto("ahead")
    form = page.locator("#plan")
    form.get_by_label("Race", exact=True).fill("W" * 60 + " half marathon")
    form.get_by_label("Race day").fill("2026-05-10")
    form.get_by_label("Goal time").fill("1:55")
    form.get_by_label("Tue").check()
    press("See the weeks")
    expect(page.locator("#days-error")).to_contain_text("two or more")
    for day in ("Sat", "Sun"):
        form.get_by_label(day).check()
    press("See the weeks")
    expect(page.locator(".programme details")).to_have_count(10)
    expect(page.locator("polyline.fitness.planned")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    press("Accept this programme")
    expect(page.locator("#day-2026-03-03")).to_contain_text("hard run")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    set_clock(monkeypatch, date(2026, 3, 3))
    hai("intake", "log", "--set", "sleep_hours=3.5")
    page.goto("ahead")
    expect(page.locator("#programme")).to_contain_text("Week 1 of 10 to the half marathon")
    press("Accept")
    expect(page.locator(".done")).to_contain_text("Wednesday 4 March")
    expect(page.locator("#day-2026-03-04")).to_contain_text("hard run")
    expect(page.locator("#day-2026-03-03")).not_to_contain_text("hard run")


def test_a_moved_session_is_never_lost_from_sight(hai, page, today):
    def move(to):
        page.locator(".session summary").click()
        page.get_by_label("Move it to").fill(str(to))
        with page.expect_navigation():
            page.get_by_role("button", name="Move", exact=True).click()

    add(hai, today + timedelta(1), title="Hills")
    page.goto("ahead")
    move(today - timedelta(3))
    expect(page.locator("#change-error")).to_contain_text("is past")
    move(far := today + timedelta(90))
    expect(page.locator(".done")).to_have_text(f"Moved to {far:%A} {far.day} {far:%B}.")
    expect(page.locator(f"#day-{far}")).to_contain_text("Hills")
