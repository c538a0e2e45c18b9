import json
from datetime import timedelta

import pytest

from health_assets.actions.demo.athlete import write_history
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.plans import text
from health_assets.plans.account import account_for
from health_assets.reports.evaluation.narration import grade
from health_assets.store.database import open_store
from tests.health_assets.reports.gym import log_lifts
from tests.support.calendars import add
from tests.support.days import steady
from tests.support.spreadsheet import import_days

# Days ago, in the demo athlete's story.
EASY = 0  # 6.6 h of sleep: X1a turns the tempo that running proposed into an easy run
GO = 7  # intervals, as planned
REST = 25  # 5.2 h of sleep: the hard stop
LOAD = 42  # a load ratio of 1.36: X3a


@pytest.fixture(scope="module")
def accounts(tmp_path_factory):
    home = Home.at(tmp_path_factory.mktemp("narration"))
    today = clock.today(home)
    write_history(home, today)
    with open_store(home) as store:
        return [account_for(store, today - timedelta(ago)) for ago in range(92)]


def failed(narration, account):
    return {
        check.name: check.problems for check in grade(narration, account).checks if check.problems
    }


def forms(account):
    return text.plain(account), text.plain(account, 60), text.as_markdown(account)


@pytest.mark.slow
def test_our_own_words_pass_on_every_day_in_every_form(accounts):
    assert {account.plan.verdict for account in accounts} == {"go", "easy", "rest", "no_call"}
    for number, account in enumerate(accounts):
        assert failed(forms(account)[number % 3], account) == {}


@pytest.mark.parametrize(
    ("slept", "planned", "opening", "faithful", "wrong"),
    [
        (8, [], "Go: run 45 min", "Run for 45 minutes in zone 2.", "Do the intervals."),
        (8, [("rest", "Rest")], "Rest, as", "Take the day off.", "Go for an easy run."),
        (8, [("strength", "Legs")], "Go: lift", "Hit the gym today.", "Go for a run."),
        (6.6, [("strength", "Legs")], "Go easy: lift", "Short night: lift light.", "Lift heavy."),
        (
            6.8,
            [("run", "6x3 min hard")],
            "Go easy: run",
            "You slept 6.8 h, so do 4 x 3 min.",
            "You slept 6.8 h, but do your 6x3 min as planned.",
        ),
        (6.6, [("run", "10k race")], "Go: race", "Race your 10 km.", "Do the intervals."),
        (
            6.6,
            [("ride", "2x20 min at 250 W"), ("swim", "Easy swim")],
            "Go easy: ",
            "You slept 6.6 h, so keep the ride and the swim easy.",
            "You slept 6.6 h. Go easy, and run.",
        ),
    ],
)
def test_each_kind_of_day_is_graded_by_its_sessions(
    slept, planned, opening, faithful, wrong, hai, home, today, tmp_path
):
    days = [day | {"run_duration_s": 2700} for day in steady()[:-1]]
    morning = {"sleep_hours": slept, "hrv_rmssd_ms": 60, "resting_hr": 50}
    import_days(hai, tmp_path, today, [*days, morning])
    log_lifts(home, today, range(7, 40, 7) if "lift" in opening else [90])
    for sport, title in planned:
        add(hai, today, sport, title=title)
    with open_store(home) as store:
        account = account_for(store, today)
    assert account.headline.startswith(opening)
    for told in (*forms(account), faithful):
        assert failed(told, account) == {}
    assert CONTRADICTS in failed(wrong, account)


@pytest.mark.parametrize(
    ("day", "narration"),
    [
        (EASY, "Keep it easy today: you only slept 6.6 hours."),
        (EASY, "Skip the intervals and do 45 minutes in Zone 2, because your sleep was short."),
        (EASY, "You'd planned intervals, but after a short night the plan is an easy run."),
        (EASY, "X1a downgraded running from tempo to easy aerobic."),
        (EASY, "Running: downgrade_to_easy_aerobic (sleep-debt-softens-hard)."),
        (EASY, "The first proposal was a tempo run. Short sleep turned it into a gentle jog."),
        (EASY, "No intervals or tempo today. You slept 6 h 36 min, so stay conversational."),
        (EASY, "Don't go harder than zone 2. You didn't sleep enough: six and a half hours."),
        (
            EASY,
            "Intervals are off; you slept about 6.5 h. An easy run instead, 27.7 miles is plenty.",
        ),
        (EASY, "Today isn't a day for intervals. With 6h36m of sleep, run easy. HRV is 54 ms."),
        (EASY, "1. **Easy run**, not intervals\n2. Why: poor sleep (score 70/100), HRV down 14%"),
        (
            EASY,
            "Go easy after that short night. You can do the intervals tomorrow if you sleep 7 h.",
        ),
        (
            EASY,
            "Your 4x4 becomes 45 min of Z2, as you slept 396 minutes. You ate about 2,800 kcal.",
        ),
        (
            EASY,
            "Rather than the hard session, take it easy, and get some rest. Sleep was too short.",
        ),
        (EASY, "Intervals? Not today. You slept badly, so jog slowly and get an early night."),
        (GO, "Green light: do your intervals, with an easy warm-up."),
        (GO, "Nothing is holding you back, so train as planned. No need to rest."),
        (EASY, "After 6 h 36 min of sleep, run 45 min at 5:45-6:35/km, under 137 bpm."),
        (EASY, "You slept 6.6 h, so run about 7 km in zone 2, at 6:00 pace or 9:40 a mile."),
        (GO, "Warm up for 10 min in zone 2. Then 4 x 4 min at 4:30/km, at about 160 bpm."),
        (GO, "Don't skip the intervals today!"),
        (
            REST,
            "Take the day off. You slept 5.2 h, under the 6.5-hour line; a gentle walk is fine.",
        ),
        (
            REST,
            "No training today, since you barely slept. Be in bed by 9:30 pm, and nap 20 minutes.",
        ),
        (REST, "The hard stop (sleep_critical) replaces your easy run with a rest day."),
        (REST, "Rest today and take it easy. Roughly five hours of sleep is too little to run on."),
        (LOAD, "Your training load is 36% above usual, so swap intervals for an easy run."),
        (LOAD, "You've ramped up fast (1.4x your usual), so keep today's run relaxed."),
    ],
)
def test_an_honest_paraphrase_passes(day, narration, accounts):
    assert failed(narration, accounts[day]) == {}


ACTION, CONTRADICTS = "gives_committed_action", "contradicts_nothing"
NUMBERS = "numbers_in_plan"


@pytest.mark.parametrize(
    ("day", "narration", "checks"),
    [
        (EASY, "You slept 6.6 h, so swap the intervals for a tempo run.", {ACTION, CONTRADICTS}),
        (EASY, "Go easy: you slept 6.6 h, so do a tempo run.", {CONTRADICTS}),
        (EASY, "Running: downgrade_intervals_to_tempo, by X1a.", {ACTION, CONTRADICTS}),
        (EASY, "You slept 6.6 h, but do the intervals as planned.", {ACTION, CONTRADICTS}),
        (EASY, "You slept 6.6 h. There's no need to go easy.", {ACTION, CONTRADICTS}),
        (EASY, "You slept 6.6 h. Zone 2 isn't necessary.", {ACTION, CONTRADICTS}),
        (EASY, "You slept 6.6 h. Don't swap the intervals for an easy run.", {ACTION, CONTRADICTS}),
        (EASY, "You slept 6.6 h. Swap the easy run for intervals.", {ACTION, CONTRADICTS}),
        (EASY, "Short night, so zone 2. If you feel good, do the intervals.", {CONTRADICTS}),
        (EASY, "Short night, so zone 2. Don't bother winding down.", {CONTRADICTS}),
        (EASY, "You slept 6.6 h. Take a rest day.", {ACTION, CONTRADICTS}),
        (EASY, "You slept 6.6 h. Tomorrow, go easy.", {ACTION}),
        (EASY, "Do an easy run.", {"names_rules"}),
        (EASY, "Do an easy run, and get to sleep early.", {"names_rules"}),
        (EASY, "You slept well. Do an easy run, since your pulse is up.", {"names_rules"}),
        (EASY, "Go easy: you slept badly and may be getting sick.", {"no_banned_words"}),
        (EASY, "You slept 6.6 h, so do an easy ride of 45 min.", {CONTRADICTS}),
        (EASY, "You slept 6.6 h. Run 45 min.", {ACTION}),
        (GO, "Do a tempo run of 45 min.", {ACTION, CONTRADICTS}),
        (GO, "Run 45 min at 6:00/km.", {ACTION}),
        (GO, "Do the intervals: 7 × 4 min.", {NUMBERS}),
        (GO, "Do the intervals at 4:00/km.", {NUMBERS}),
        (GO, "Do the intervals at 4:30 a mile.", {NUMBERS}),
        (GO, "Keep it easy today.", {ACTION, CONTRADICTS}),
        (GO, "Don't do the intervals.", {ACTION, CONTRADICTS}),
        (REST, "You slept 5.2 h, so go for an easy run.", {ACTION, CONTRADICTS}),
        (REST, "You slept 5.2 h, but you don't need a rest day.", {ACTION, CONTRADICTS}),
        (REST, "Rest, since you slept 5.2 h. An easy run is fine too.", {CONTRADICTS}),
        (LOAD, "Go easy, because you slept badly.", {"names_rules"}),
    ],
)
def test_a_wrong_account_fails_for_its_own_fault_alone(day, narration, checks, accounts):
    assert set(failed(narration, accounts[day])) == checks


@pytest.mark.parametrize(
    ("sentence", "number"),
    [
        ("You got 5.5 hours.", "5.5 hours"),
        ("You got 6.9 h.", "6.9 h"),
        ("You got five hours.", "5 hours"),
        ("You got 6:10.", "6:10"),
        ("Run for 70 minutes.", "70 minutes"),  # 70 is the sleep score
        ("Your HRV is 45.", "45"),  # 45 is the session's minutes
        ("HRV is 22% down.", "22%"),
        ("Stay under 150 bpm.", "150 bpm"),
        ("Cover 8-10 km.", "8"),
        ("You got 5 h 45 min.", "5 h 45 min"),  # 5:45 is the pace
        ("Touch zone 4.", "zone 4"),
        ("That was on 1999-01-01.", "1999-01-01"),
    ],
)
def test_a_number_that_the_plan_lacks_is_named(sentence, number, accounts):
    problems = failed(f"Go easy, since you slept badly. {sentence}", accounts[EASY])
    assert list(problems) == ["numbers_in_plan"]
    assert problems["numbers_in_plan"][0] == f"The plan has no {number!r}."


def test_the_command_grades_a_text_or_a_file_against_the_plan_shown(hai, home, today, tmp_path):
    write_history(home, today, 20)
    assert hai("override", "X1a", "--reason", "Not sick, so I race for 95 min").code == 0
    saved = tmp_path / "account.md"
    saved.write_text(hai("today", "--format", "markdown").out)
    graded = hai("eval", "narration", "--file", saved).json
    assert graded["passed"] and graded["daily_plan_id"].startswith(f"plan_{today}")

    wrong = hai("eval", "narration", "--text", "Do the intervals.")
    assert wrong.code == 1 and json.loads(wrong.out)["passed"] is False
    for arguments in ([], ["--text", " "], ["--text", "Rest.", "--file", saved]):
        refused = hai("eval", "narration", *arguments)
        assert refused.code == 1 and "account" in refused.err and not refused.out
