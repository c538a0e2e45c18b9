"""Commands in any order, against a model of what should then be held."""

import shutil
from datetime import timedelta

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.health_assets.survival.homes import assert_one_chain, held

# Such a night trips X1a, which can be overridden.
SHORT_HOURS = 6.8
DAYS_BACK, HOURS = st.integers(0, 1), st.sampled_from([5.0, SHORT_HOURS, SHORT_HOURS, 8.0])
HARD_STOP_HOURS = 6.5


@pytest.mark.slow
def test_commands_in_any_order(hai, home, today, tmp_path):
    class Life(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            shutil.rmtree(home.root, ignore_errors=True)
            self.imported, self.typed, self.outcomes, self.plans = {}, {}, {}, {}
            self.logged = 0
            self.import_a_night(0, SHORT_HOURS)
            self.override("X1a")

        @rule(back=DAYS_BACK, hours=HOURS)
        def import_a_night(self, back, hours):
            day, path = today - timedelta(back), tmp_path / "days.csv"
            header = "date,sleep_hours,resting_hr,soreness,planned_session_type"
            path.write_text(f"{header}\n{day},{hours},50,low,intervals_4x4\n")
            assert hai("import", path).code == 0
            self.imported[day] = hours

        @rule(back=DAYS_BACK, hours=HOURS)
        def log_or_correct(self, back, hours):
            day = today - timedelta(back)
            assert hai("intake", "log", "--as-of", day, "--set", f"sleep_hours={hours}").code == 0
            self.typed[day], self.logged = hours, self.logged + 1

        @rule(back=DAYS_BACK)
        def plan(self, back):
            day = today - timedelta(back)
            self.issued(day, hai("synthesize", "--as-of", day).json)

        @rule(name=st.sampled_from(["X1a", "X1a", "sleep_critical"]))
        def override(self, name):
            result = hai("override", name, "--reason", "Race day")
            night = (self.imported | self.typed).get(today)
            tripped = name == "X1a" and night == SHORT_HOURS
            assert result.code == (0 if tripped else 1), result.err
            if tripped:
                self.issued(today, result.json)

        @precondition(lambda self: self.plans)
        @rule(data=st.data(), followed=st.booleans())
        def review(self, data, followed):
            day = data.draw(st.sampled_from(sorted(self.plans)))
            flags = ("--domain", "sleep", "--followed", "yes" if followed else "no")
            recorded = hai("review", "record", "--as-of", day, *flags).json
            self.outcomes[recorded["recommendation_id"]] = followed

        @rule()
        def reproject(self):
            home.db_path.unlink(missing_ok=True)
            assert hai("state", "reproject").code == 0
            self.agrees()

        def issued(self, day, reply):
            versions = self.plans.setdefault(day, [])
            if versions[-1:] != [reply["daily_plan_id"]]:
                versions.append(reply["daily_plan_id"])
            if (self.imported | self.typed).get(day, 8) < HARD_STOP_HOURS:
                assert reply["verdict"] != "go"

        def agrees(self):
            nights = {row["date"]: row["sleep_hours"] for row in hai("export", "evidence").json}
            expected = {str(day): hours for day, hours in (self.imported | self.typed).items()}
            assert {day: hours for day, hours in nights.items() if hours} == expected
            outcomes = hai("export", "outcomes").json
            assert {o["recommendation_id"]: o["followed_recommendation"] for o in outcomes} == (
                self.outcomes
            )
            entries = held(home)
            assert sum(entry.kind == "log" for entry in entries) == self.logged
            for day in (today, today - timedelta(1)):
                plans = [e for e in entries if (e.kind, e.date) == ("plan", day)]
                assert [plan.id for plan in plans] == self.plans.get(day, [])
                for chain in (plans, [e for e in entries if (e.kind, e.date) == ("log", day)]):
                    if chain:
                        assert_one_chain(chain)

        def teardown(self):
            self.agrees()

    quick = settings(max_examples=3, stateful_step_count=12, phases=[Phase.generate])
    run_state_machine_as_test(Life, settings=quick)
