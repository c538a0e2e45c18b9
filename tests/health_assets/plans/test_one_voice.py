"""Random lives, through the real import and rules: no line of a plan says more than its verdict."""

import random
import re
from collections import Counter
from datetime import timedelta

import pytest

from health_assets.pipeline.refresh import fresh_store
from health_assets.plans import explain, text
from health_assets.plans.account import account_of
from health_assets.plans.explain_text import explain_text
from health_assets.plans.reading import reconstructed
from health_assets.plans.why import why
from tests.support.spreadsheet import import_days

DAYS = 80
LEVELS = ("low", "moderate", "high")
SESSIONS = ("rest", "mobility", "easy_z2", "tempo", "intervals_4x4", "long ride", "strength_lower")
FULL = r"(?<!easy, )as planned|any effort|ready to train|does not limit"
SOME = (
    r"zone 2|easy pace|keep it easy|easy, as|tempo|moderate loads|technique|cross-train"
    r"|hard sessions|nothing hard|lift \d|run up to|today's session"
)
NONE = r"calls for rest|reason to rest|walk only|no training|mobility work only"
FORBIDDEN = {
    "rest": f"{FULL}|{SOME}",
    "easy": f"{FULL}|{NONE}|against it",
    "go": NONE,
    "no_call": f"{FULL}|{NONE}",
}


def life(rng):
    usual_hours, checks_in = rng.uniform(6, 8.2), rng.choice([0.3, 0.8])
    for _ in range(DAYS):
        fever, bad_night = rng.random() < 0.05, rng.random() < 0.12
        load = rng.choice([0, 40, 70, 120, 400 * (rng.random() < 0.3)])
        night = {
            "sleep_hours": round(max(2, rng.gauss(usual_hours - 2.5 * bad_night, 0.7)), 2),
            "hrv_rmssd_ms": round(rng.gauss(55 - 15 * fever, 7)),
            "resting_hr": 110 if rng.random() < 0.02 else round(rng.gauss(52 + 9 * fever, 2)),
            "skin_temp_c": round(rng.gauss(33 + 1.5 * fever, 0.2), 1),
            "respiratory_rate": round(rng.gauss(14 + 3 * fever, 0.4), 1),
            "body_battery": rng.randint(12, 100),
            "training_readiness": rng.randint(10, 99),
        }
        worn = rng.random() < 0.9
        day = {name: value for name, value in night.items() if worn and rng.random() < 0.93}
        day |= {"training_load": load, "run_distance_m": load * 100}
        day |= {"strength_volume_kg": rng.choice([0, 0, 6000]), "carbs_g": 300, "fat_g": 70}
        day |= {"calories_kcal": rng.randint(1500, 4500), "protein_g": rng.randint(60, 180)}
        if rng.random() < checks_in:
            day |= {"soreness": rng.choice(LEVELS), "energy": rng.choice((*LEVELS, "high"))}
        if rng.random() < 0.7:
            day["planned_session_type"] = rng.choice(SESSIONS)
        yield day


def faults(account):
    plan = account.plan
    alarms = [each for alarm in account.alarms for each in (alarm, *alarm.checks)]
    lines = [f"{line.advice} {line.detail}" for line in account.domains]
    for line in (*lines, *(alarm.text for alarm in alarms), account.readiness or ""):
        if re.search(FORBIDDEN[plan.verdict], line, re.IGNORECASE):
            yield f"more or less than {plan.verdict}: {line}"
    told = re.sub(r"`[^`]+`", "", text.plain(account))
    if re.search(r"rules out hard|on hold", told) and any(
        row.intensity in ("hard", "race") for row in plan.sessions
    ):
        yield "the headline contradicts an alarm"
    if any(a.cause == "sleep" and a.enforced for a in alarms) and "usual bedtime" in told:
        yield "the bedtime ignores the alarm"
    facts = r"you slept|your HRV is \d|your HRV is normal|your resting heart rate (?:is|has)"
    facts += r"|your week's load|short of sleep|your soreness is|your energy is|readiness at"
    said = Counter(fact.lower()[:10] for fact in re.findall(facts, told, re.IGNORECASE))
    yield from (f"said twice: {fact}" for fact, count in said.items() if count > 1)
    if found := re.search(r"\w_\w|\bX\d|\b(None|nan|null)\b|deep work|\d\d:00", told, re.I):
        yield f"not for this person: {found[0]}"
    limited = plan.verdict in ("easy", "rest") and plan.verdict_basis != "planned_rest"
    if limited and not (why(plan).causes and why(plan).would_change):
        yield "no cause is given"


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_no_line_contradicts_the_verdict(hai, home, today, tmp_path, seed):
    rng = random.Random(seed)
    for key, value in (("calorie_target_kcal", 2600), ("protein_target_g", 140)):
        hai("config", "set", f"classify.nutrition.targets.{key}", value)
    for status in ("unwell", "injured", "injured --sport run", "travelling", "period"):
        first = today - timedelta(rng.randrange(6, 60))
        span = ("--from", first, "--to", first + timedelta(rng.randrange(5)))
        assert hai("intake", "status", *status.split(), *span).code == 0
    import_days(hai, tmp_path, today, list(life(rng)))
    verdicts, found = Counter(), []
    with fresh_store(home) as store:
        for back in range(DAYS):
            account = account_of(plan := reconstructed(store, today - timedelta(back)))
            verdicts[plan.verdict] += 1
            found += [f"{fault}\n{text.plain(account)}" for fault in faults(account)]
            traced = explain.Trace(plan, [], explain.rule_lines(plan), [], [], {})
            told = re.sub(r"`[^`]+`", "", explain_text(traced, account))
            assert account.headline in told
            assert not re.search(r"\w_\w|\bX\d|\bnan\b", told), told
    assert not found, "\n\n".join(found[:5])
    assert min(verdicts[name] for name in ("go", "easy", "rest")) >= 5
