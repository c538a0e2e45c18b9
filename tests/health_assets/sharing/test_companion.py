import math
import statistics
from datetime import date, timedelta

from health_assets.pipeline.refresh import fresh_store
from health_assets.settings.edit import change
from health_assets.settings.model import Settings
from health_assets.sharing.companion import Companion
from health_assets.sharing.facts import Facts, Night, read_facts
from health_assets.sharing.questions import HrvBaseline, TodaySummary
from tests.support import sharer


def test_facts_are_the_same_from_stale_and_fresh_tables_and_rank_as_the_snapshot_does(home, today):
    sharer.write(home)
    in_memory = read_facts(home, Settings(), today)
    with fresh_store(home) as store:
        rows = store.rows("SELECT hr_recovery_rank FROM snapshot ORDER BY date OFFSET 1")
    assert read_facts(home, Settings(), today) == in_memory
    assert [w.rank for w in in_memory.workouts[:-1]] == [row["hr_recovery_rank"] for row in rows]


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
