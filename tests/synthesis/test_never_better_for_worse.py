"""Random lives, far enough apart to share no window. Each one's last morning is made worse."""

import random
from datetime import date, timedelta

import polars as pl
import pytest

from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.settings.load import load_settings
from tests.support.spreadsheet import import_days

LIVES, DAYS_APART = 40, 220
LAST = date(2025, 6, 30)
MORNINGS = [LAST - timedelta(DAYS_APART * back) for back in reversed(range(LIVES))]
LEVELS = ("low", "moderate", "high")
SESSIONS = ("tempo", "intervals_4x4", "long ride", "strength_lower", "easy_z2", "rest", "sick")
# A reading's usual value, and its SD, signed towards the bad side.
READINGS = {
    "sleep_hours": (7.2, -0.6),
    "hrv_rmssd_ms": (55, -6),
    "resting_hr": (54, 2),
    "skin_temp_c": (33.5, 0.3),
    "respiratory_rate": (14, 0.5),
    "spo2_pct": (96, -0.6),
}
SD_OUT = {
    "hrv_rmssd_ms": "hrv_sd_out",
    "resting_hr": "resting_hr_sd_out",
    "skin_temp_c": "skin_temp_sd_out",
    "respiratory_rate": "respiratory_rate_sd_out",
    "spo2_pct": "spo2_sd_out",
}


def life(rng):
    days, checks_in = rng.choice([1, 6, 25, 30, 30]), rng.random() < 0.5
    yield from [{}] * (DAYS_APART - days)
    for left in reversed(range(days)):
        lean = 0 if left else rng.choice([0, 0.5, 1.2])
        day = {
            name: round(usual + sd * rng.gauss(lean, 1), 2)
            for name, (usual, sd) in READINGS.items()
            if rng.random() < 0.9
        }
        day["training_load"] = rng.choice([0, 40, 70, 120]) * (1.5 if left < 5 else 1)
        if checks_in:
            day |= {"soreness": rng.choice(LEVELS[:2]), "energy": rng.choice(LEVELS[1:])}
        if rng.random() < 0.7:
            day["planned_session_type"] = rng.choices(SESSIONS, (9, 9, 9, 9, 4, 2, 1))[0]
        yield day


def changes():
    for name, (_, sd) in READINGS.items():
        yield f"worse {name}", {name: pl.col(name) + 1.5 * sd}
    yield "a wild pulse", {"resting_hr": pl.col("resting_hr") + 50}
    yield "sore", {"soreness": pl.lit("high")}
    yield "flat", {"energy": pl.lit("low")}
    for name, out in SD_OUT.items():
        yield f"no {name}", {name: pl.when(~pl.col(out).lt(1).fill_null(False)).then(name)}
    yield "no night", {"sleep_hours": pl.when(pl.col("sleep_hours") < 7.5).then("sleep_hours")}


@pytest.mark.slow
def test_a_worse_morning_is_never_a_go_and_later_days_change_nothing(hai, home, tmp_path):
    rng = random.Random(3)
    for status in ("unwell", "injured", "travelling", "period"):
        end = rng.choice(MORNINGS) - timedelta(rng.randrange(3))
        assert hai("intake", "status", status, "--from", end - timedelta(2), "--to", end).code == 0
    import_days(hai, tmp_path, LAST, [day for _ in range(LIVES) for day in life(rng)])
    run = Run(load_settings(home), MORNINGS[0] - timedelta(40), LAST)
    frames = run_stages(home, run, "synthesis")
    pull, is_judged = frames["pull"], pl.col("date").is_in(MORNINGS)

    def planned(records):
        given = {"pull": records, "intake": frames["intake"]}
        return run_stages(home, run, "synthesis", given=given)["synthesis"]

    cautious = frames["synthesis"].filter(is_judged, pl.col("verdict").is_in(["easy", "rest"]))
    cautious = cautious["date"].unique()
    assert LIVES / 3 <= len(cautious) < LIVES
    mornings = pull.filter(is_judged).join(
        frames["snapshot"].select("date", *SD_OUT.values()), "date"
    )
    for label, change in changes():
        worse = mornings.with_columns(**change).select(pull.columns)
        after = planned(pl.concat([pull.filter(~is_judged), worse]))
        went = after.filter(pl.col("date").is_in(cautious.implode()), verdict="go")
        assert went.is_empty(), (label, went["date"].unique().to_list())

    for cut in (MORNINGS[-1] - timedelta(4), MORNINGS[-2] - timedelta(1)):
        so_far = pl.col("date") <= cut
        assert (
            planned(pull.filter(so_far)).filter(so_far).equals(frames["synthesis"].filter(so_far))
        )
