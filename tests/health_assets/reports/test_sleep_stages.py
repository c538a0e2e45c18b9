"""Sleep stages reach the report, the insights, the patterns and the companion."""

import json
import random
from datetime import timedelta

from health_assets.pipeline.refresh import fresh_store
from health_assets.reports.period.report import Period
from health_assets.reports.period.text import report_on
from health_assets.settings.load import load_settings
from health_assets.sharing.facts import read_facts
from health_assets.web.charts import charts
from tests.support.tables import save


def test_how_much_deep_sleep_has_an_answer(hai, home, today, tmp_path):
    dice, lines = random.Random(1), ["date,sleep_hours,sleep_deep_min,energy_level"]
    levels = [dice.choice((3, 8)) for _ in range(120)]
    for back, level in enumerate(levels[:-1]):
        deep = 20 if back == 0 else 60 + 4 * levels[back + 1] + dice.randint(-5, 5)
        lines.append(f"{today - timedelta(back)},7.5,{deep},{level}")
    hai("import", save(tmp_path / "log.csv", "\n".join(lines)))

    assert "Deep sleep" in hai("report", "--text").out
    (finding,) = hai("patterns").json["findings"]
    assert (finding["outcome"], round(finding["effect"], -1)) == ("sleep_deep_min", 20)
    facts = read_facts(home, load_settings(home), today)
    deep = next(insight for insight in facts.insights if insight.kind == "sleep_deep")
    assert (deep.direction, deep.categories) == ("below", ["sleep"])
    assert ("sleep", 20) in [(reading.category, reading.value) for reading in facts.readings]


def test_another_device_is_not_compared_with_the_last(hai, today, tmp_path):
    lines = (f"{today - timedelta(back)},7.5,{60 + back % 7}" for back in range(1, 30))
    sheet = save(tmp_path / "log.csv", "\n".join(["date,sleep_hours,sleep_deep_min", *lines]))
    night = {"calendarDate": str(today), "sleepTimeSeconds": 27_000, "deepSleepSeconds": 7200}
    hai("import", sheet, save(tmp_path / "garmin.json", json.dumps({"dailySleepDTO": night})))
    yesterday, last = hai("export", "signals", "--from", today - timedelta(1)).json
    assert (yesterday["sleep_deep_z_30d"] < 0, last["sleep_deep_z_30d"]) == (True, None)


def test_trends_draws_the_stages_that_are_known(hai, home, today, tmp_path):
    lines = (f"{today - timedelta(back)},7.5,90" for back in range(6))
    hai("import", save(tmp_path / "a.csv", "\n".join(["date,sleep_hours,sleep_rem_min", *lines])))
    settings, period = load_settings(home), Period(today - timedelta(27), today)
    with fresh_store(home) as store:
        drawn = charts(store, settings, period.first, report_on(store, settings, period))
    stages = {chart.name: chart.summary for chart in drawn if chart.unit == "min"}
    assert stages == {"rem": "1 h 30 min on average."}
