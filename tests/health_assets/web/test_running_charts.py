import re

from playwright.sync_api import expect

from tests.support.runners import import_runs


def test_trends_tells_paces_and_predictions_as_times(page, hai, tmp_path, today):
    import_runs(hai, tmp_path, today, gain_s_per_day=0.5)
    page.goto("trends?days=90")
    for name, title in (("pace", "Pace at 145 bpm"), ("predicted", "Predicted 10 km")):
        expect(page.locator(f"#{name} h2")).to_contain_text(title)
        expect(page.locator(f"#{name} .ytick").first).to_have_text(re.compile(r"^\d+:\d\d"))
    expect(page.locator("#predicted .gist")).to_contain_text("Marathon: from")


def test_a_far_line_does_not_flatten_the_load_ratio(page, hai, tmp_path, today):
    import_runs(hai, tmp_path, today)
    hai("config", "set", "synthesis.x_rules.x3a.acwr_ratio_upper", "50")
    hai("config", "set", "synthesis.x_rules.x3b.acwr_ratio_min", "50")
    assert hai("config", "set", "synthesis.x_rules.x3a.acwr_ratio_lower", "40").code == 0
    page.goto("trends")
    assert max(map(float, page.locator("#load .ytick").all_text_contents())) < 5
