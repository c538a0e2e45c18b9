import math
import statistics
from datetime import date, timedelta

from health_assets.pipeline.refresh import fresh_store
from health_assets.settings.edit import change
from health_assets.settings.model import Settings
from health_assets.settings.sharing import CATEGORIES
from health_assets.sharing.companion import Companion
from health_assets.sharing.facts import Facts, Night, read_facts
from health_assets.sharing.questions import HrvBaseline, TodaySummary
from tests.support import sharer


def test_workouts_rank_as_in_the_snapshot(home, today):
    sharer.write(home)
    in_memory = read_facts(home, Settings(), today)
    with fresh_store(home) as store:
        rows = store.rows("SELECT hr_recovery_rank FROM snapshot ORDER BY date OFFSET 1")
    assert [w.rank for w in in_memory.workouts[:-1]] == [row["hr_recovery_rank"] for row in rows]


def test_an_insight_names_every_category_that_it_changes_with(home, today):
    """Otherwise switching that category off would leave the insight in the inbox."""
    sharer.write(home, planted=sharer.CANARIES)

    def found(off=None):
        switches = {name: name not in (off, "plan") for name in CATEGORIES}
        settings = Settings.model_validate({"share": {"categories": switches}})
        return read_facts(home, settings, today).insights

    everything = found()
    for category in ("sleep", "hrv", "resting_hr", "temperature", "naps", "status", "workouts"):
        unnamed = [insight for insight in everything if category not in insight.categories]
        assert len(unnamed) < len(everything)
        assert [insight for insight in unnamed if insight not in found(category)] == []


def test_a_baseline_is_of_ln_values_from_one_source():
    day, values = date(2026, 3, 14), [50, 70, 55, 65, 60, 40]
    nights = [Night(day - timedelta(6), 200, "hrv_rmssd_ms", "oura", None)]
    nights += [
        Night(day - timedelta(5 - n), value, "hrv_rmssd_ms", "garmin", None)
        for n, value in enumerate(values)
    ]
    facts, limits = Facts(day, nights=nights), Settings().insights
    logs = [math.log(value) for value in values[:-1]]
    [insight] = HrvBaseline(window=7).draft(facts, limits).insights
    distance = (math.log(40) - statistics.mean(logs)) / statistics.stdev(logs)
    assert (insight.deviation_sd, insight.direction) == (round(distance, 1), "below")
    assert not HrvBaseline(window=30).draft(facts, limits).insights


def test_only_the_first_proactive_answer_has_the_caveat_if_so_set(home):
    change(home, {"share": {"caveat": "first"}})
    companion = Companion(home)
    answers = [companion.answer(TodaySummary(proactive=asked)) for asked in (False, True, True)]
    assert [bool(answer.caveat) for answer in answers] == [False, True, False]
