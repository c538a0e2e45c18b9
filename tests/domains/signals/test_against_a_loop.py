"""The vectorised signals against a plain loop over days that shares no code with them."""

import math
import statistics
from datetime import datetime, time, timedelta
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from tests.support.histories import day, evidence, lift, on, signals, workout

SOURCES = ("garmin", "oura")
LIFTS = {"Back Squat": "quads", "Bench Press": "chest", "Mystery Lift": None}
DAYS = 125


def history(seed):
    """Two sources with gaps, spells of being off, spells of rest and spells of high readings."""
    dice, rows = Random(seed), []
    for scale, source in enumerate(SOURCES, start=1):
        gaps = dice.choice((0.02, 0.1, 0.35))
        off, resting, ill = (
            range(start := dice.randrange(DAYS), start + dice.randrange(longest))
            for longest in (40, 22, 8)
        )
        for n in set(range(DAYS)) - set(off):
            ran = n not in resting and dice.random() < 0.6
            values = {
                "sleep_hours": round(dice.uniform(3.5, 9.5), 2),
                "sleep_awake_min": dice.uniform(10, 80),
                "sleep_start": datetime.combine(on(n), time())
                + timedelta(minutes=dice.randint(-150, 90)),
                "hrv_rmssd_ms": dice.uniform(20, 45) * scale if dice.random() < 0.8 else None,
                "hrv_sdnn_ms": dice.uniform(50, 90),
                "resting_hr": dice.uniform(44, 50) + 5 * scale + 18 * (n in ill),
                "training_load": ran * dice.uniform(20, 150) * scale,
                "run_distance_m": ran * dice.uniform(3000, 20000),
                "stress_score": dice.uniform(45, 90),
            }
            if source != SOURCES[0]:
                del values["training_load"]  # test_load_ratios has loads from two sources
            rows.append(day(n, source, **{k: v for k, v in values.items() if dice.random() > gaps}))
    for n in range(dice.randrange(40), DAYS - dice.randrange(50)):
        if dice.random() < 0.3:
            rows.append(lift(n, dice.choice(list(LIFTS)), dice.uniform(40, 120), 30))
    return rows


def span(values, first, last):
    return [values[n] for n in range(first, last + 1) if n in values]


def mean(values, needs=1):
    return statistics.fmean(values) if len(values) >= needs else None


def week(values, needs):
    return 7 * mean(values) if len(values) >= needs else None


def divide(a, b):
    return None if a is None or not b else a / b


def run_back(n, holds):
    return next(back for back in range(DAYS + 2) if not holds(n - back))


def z(value, before):
    if value is None or len(before) < 14:
        return None
    return divide(value - mean(before), statistics.stdev(before))


class Loop:
    def __init__(self, rows):
        self.own, self.lifts = {}, {}
        for row in rows:
            n = (row["date"] - on(0)).days
            if row["kind"] == "set":
                self.lifts[n] = (LIFTS[row["exercise"]], row["lifted_kg"] * row["reps"])
            for field, value in row.items():
                if value is not None:
                    self.own.setdefault((field, row["source"]), {})[n] = value

    def merged(self, field):
        return self.own.get((field, SOURCES[1]), {}) | self.own.get((field, SOURCES[0]), {})

    def newest(self, n, *fields):
        for back in range(n, -1, -1):
            for key in ((field, source) for field in fields for source in SOURCES):
                if back in self.own.get(key, {}):
                    return key[0], self.own[key]
        return None, {}

    def hrv(self, d):
        field, values = self.newest(d, "hrv_rmssd_ms", "hrv_sdnn_ms")
        now, baseline = values.get(d), mean(span(values, d - 14, d - 1), 3)
        logs = [math.log(value) for value in span(values, d - 28, d - 1)]
        low = high = above = None
        if len(logs) >= 7:
            low, high = (math.exp(mean(logs) + k * statistics.stdev(logs)) for k in (-1, 1))
        if now and baseline and field == "hrv_rmssd_ms":
            above = now - min(30, 0.75 * baseline, low or 30)
        return {
            "hrv_ms": now,
            "hrv_baseline": baseline,
            "hrv_baseline_readings": len(span(values, d - 14, d - 1)),
            "hrv_ratio_vs_baseline": divide(now, baseline),
            "hrv_normal_low_ms": low,
            "hrv_normal_high_ms": high,
            "hrv_above_red_line_ms": above,
            "hrv_z_30d": z(now and math.log(now), [*map(math.log, span(values, d - 30, d - 1))]),
        }

    def resting_hr(self, d):
        _, values = self.newest(d, "resting_hr")
        baseline = mean(span(values, d - 14, d - 1), 3)
        return {
            "resting_hr_baseline": baseline,
            "resting_hr_ratio_vs_baseline": divide(values.get(d), baseline),
            "resting_hr_spike_days": run_back(
                d, lambda n: baseline and values.get(n, 0) >= 1.15 * baseline
            ),
            "resting_hr_z_30d": z(values.get(d), span(values, d - 30, d - 1)),
        }

    def of_the_night(self, field, n):
        hours = self.merged("sleep_hours").get(n)
        for source in SOURCES:
            own_hours = self.own.get(("sleep_hours", source), {}).get(n)
            value = self.own.get((field, source), {}).get(n)
            if value is not None and (own_hours is None or abs(own_hours - hours) <= 1):
                return value
        return None

    def poor(self, n):
        hrv = self.hrv(n)
        low_hrv = (
            hrv["hrv_ratio_vs_baseline"]
            and hrv["hrv_ratio_vs_baseline"] < 0.9
            and hrv["hrv_ms"] < (hrv["hrv_normal_low_ms"] or 0)
        )
        awake = self.of_the_night("sleep_awake_min", n) or 0
        return self.merged("sleep_hours").get(n, 9) < 6.5 or (awake > 40 and low_hrv)

    def sleep(self, d):
        hours = self.merged("sleep_hours")
        nights = span(hours, d - 6, d)
        debt = sum(min(3, max(0, 7.5 - night)) for night in nights) if nights else None
        starts = [self.of_the_night("sleep_start", n) for n in range(d - 13, d + 1)]
        beds = [(start.hour * 60 + start.minute - 720) % 1440 for start in starts if start]
        repaid = run_back(d, lambda n: hours.get(n, 0) >= 7.5) >= 3
        return {
            "short_nights_last_7": sum(night < 6 for night in nights) if nights else None,
            "short_sleep_streak_nights": run_back(d, lambda n: hours.get(n, 9) < 6),
            "rolling_7d_sleep_debt": debt,
            "unrepaid_sleep_debt": 0 if repaid else debt,
            "consecutive_poor_sleep": run_back(d, self.poor),
            "sleep_start_variance_minutes": statistics.stdev(beds) if len(beds) >= 5 else None,
        }

    def load(self, e):
        _, loads = self.newest(e, "training_load")
        weeks = [week(span(loads, n, n + 6), 5) for n in range(e - 83, e - 27, 7)]
        weeks = [load for load in weeks if load is not None]
        idle = "".join("x" if loads.get(n) else "-" for n in range(e - 27, e + 1))
        usual = statistics.median(weeks) if len(weeks) >= 4 and "-" * 15 not in idle else None
        acute, month = span(loads, e - 6, e), span(loads, e - 27, e)
        trailing, baseline = week(acute, 5), week(span(loads, e - 27, e - 7), 15)
        found = dict.fromkeys(("acwr_coupled", "acwr_uncoupled", "acwr_ewma", "acwr_ratio"))
        if len(acute) >= 5 and len(month) >= 21 and idle.count("x") >= 4 and min(loads) <= e - 27:
            fast = slow = loads[min(loads)]
            for load in span(loads, 0, e):
                fast, slow = fast + (load - fast) * 2 / 8, slow + (load - slow) * 2 / 29
            found = {
                "acwr_coupled": mean(acute) / mean(month),
                "acwr_uncoupled": divide(mean(acute), mean(span(loads, e - 27, e - 7))),
                "acwr_ewma": fast / slow,
                "acwr_ratio": mean(acute) / max(mean(month), (usual or 0) / 7),
            }
        divisor = None if baseline is None else max(baseline, usual or 0)
        return found | {
            "trailing_7d_training_load": trailing,
            "training_load_baseline": baseline,
            "usual_weekly_load": usual,
            "training_load_ratio_vs_baseline": divide(trailing, divisor),
        }

    def totals(self, e):
        metres, stress = self.merged("run_distance_m"), self.merged("stress_score")
        last_7, last_14 = span(metres, e - 6, e), span(metres, e - 13, e)
        return {
            "weekly_mileage_m": sum(last_7) if last_7 else None,
            "weekly_mileage_baseline_m": week(span(metres, e - 27, e), 7),
            "activity_count_14d": sum(run > 0 for run in last_14) if last_14 else None,
            "running_history_days": sum(run > 0 for run in span(metres, 0, e)),
            "garmin_all_day_stress": stress.get(e),
            "high_stress_streak_days": run_back(e, lambda n: stress.get(n, 0) >= 60),
        }

    def strength(self, e):
        last_7, last_28 = span(self.lifts, e - 6, e), span(self.lifts, e - 27, e)
        ratio = divide(sum(kg for _, kg in last_7), sum(kg for _, kg in last_28) / 4)
        heavy = [e - n for n, (group, kg) in self.lifts.items() if group == "quads" and kg >= 2000]
        group, kg = self.lifts.get(e, (None, None))
        return {
            "volume_ratio_7d_vs_28d_week_mean": ratio if span(self.lifts, 0, e - 27) else None,
            "sessions_last_7d": len(last_7) if last_28 else None,
            "sessions_last_28d": len(last_28) or None,
            "days_since_heavy_quads": min((n for n in heavy if 0 <= n < 28), default=None),
            "yesterday_chest_volume": kg and kg * (group == "chest"),
            "unmatched_exercise_count": kg and int(group is None),
        }

    def morning(self, d):
        parts = (self.hrv(d), self.resting_hr(d), self.sleep(d))
        parts += (self.load(d - 1), self.totals(d - 1), self.strength(d - 1))
        return {name: value for part in parts for name, value in part.items()}


@settings(max_examples=8)
@given(st.integers(0, 10**6))
def test_the_windows_equal_a_plain_loop(seed):
    rows = history(seed)
    loop = Loop(rows)
    for d, found in enumerate(signals(rows, DAYS + 10).iter_rows(named=True)):
        for name, expected in loop.morning(d).items():
            rounded = name.startswith(("acwr", "volume_ratio")) or name.endswith("z_30d")
            within = pytest.approx(expected, abs=0.00051 if rounded else 1e-5)
            assert found[name] == within, f"{name} on day {d}"


def with_workouts(seed):
    dice = Random(seed)
    rows = history(seed)
    for n in range(DAYS):
        for source in ("whoop", "apple_health"):
            if dice.random() < 0.5:
                done = {
                    "duration_s": dice.choice((1800, 3600)),
                    "distance_m": dice.choice((8000, None)),
                    "average_hr": dice.choice((130, 150, None)),
                    "load": dice.choice((70, None, None)),
                    "hr_recovery_bpm": dice.uniform(15, 45),
                }
                rows.append(workout(n, source, dice.choice(("00:30", "07:00", "23:30")), **done))
    # These fix the days that the two exports cover.
    return rows + [day(n, s, steps=1) for n in (0, DAYS) for s in ("whoop", "apple_health")]


@settings(max_examples=6)
@given(st.integers(0, 10**6), st.integers(30, DAYS - 1))
def test_a_days_totals_and_all_later_days_never_change_its_signals(seed, d):
    totals = ("training_load", "run_distance_m", "stress_score")
    rows = with_workouts(seed)
    changed = [row for row in rows if row["date"] < on(d)]
    changed += [
        {name: value for name, value in row.items() if name not in totals}
        for row in rows
        if row["date"] == on(d) and row["kind"] == "day"
    ]
    changed += [row for row in with_workouts(seed + 1) if row["date"] > on(d)]
    changed += [day(d, "typed", calories_kcal=400), workout(d, "whoop", "00:30", duration_s=3600)]
    before, after = (signals(records, DAYS).head(d + 1) for records in (rows, changed))
    assert_frame_equal(before, after, check_exact=True)


@settings(max_examples=5)
@given(st.integers(0, 10**6), st.integers(1, DAYS))
def test_a_day_is_the_same_wherever_the_calendar_starts_and_ends(seed, last):
    rows = with_workouts(seed)
    for table in (evidence, signals):
        wide = table(rows, DAYS + 5, first=-40).slice(40, last + 1)
        assert_frame_equal(table(rows, last), wide, check_exact=True)


@settings(max_examples=5)
@given(st.integers(0, 10**6))
def test_the_order_of_records_does_not_matter(seed):
    rows = with_workouts(seed)
    shuffled = Random(seed).sample(rows, len(rows))
    assert_frame_equal(evidence(rows, DAYS), evidence(shuffled, DAYS), check_exact=True)
