"""Commands in any order, against a model of what should then be held."""

import shutil
from datetime import timedelta

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    precondition,
    rule,
    run_state_machine_as_test,
)

from health_assets.settings.load import load_settings
from health_assets.store import journal, raw
from sources.feeds import Feed
from sources.frames import collect
from sources.records import Day, Habit
from tests.health_assets.survival.homes import assert_one_chain, held

# Such a night trips X1a, which can be overridden.
SHORT_HOURS = 6.8
DAYS_BACK, HOURS = st.integers(0, 1), st.sampled_from([5.0, SHORT_HOURS, SHORT_HOURS, 8.0])
HARD_STOP_HOURS = 6.5


def test_commands_in_any_order(hai, home, today, tmp_path):
    class Life(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            shutil.rmtree(home.root, ignore_errors=True)
            self.imported, self.typed, self.outcomes, self.plans = {}, {}, {}, {}
            self.logged, self.notes, self.sessions, self.oxygen = 0, 0, {}, {}
            self.travelling, self.forgotten, self.off = False, [], set()
            self.weights, self.removed, self.programme, self.swims = {}, [], None, False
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

        @rule(away=st.booleans())
        def status(self, away):
            assert hai("intake", "status", "travelling" if away else "well").code == 0
            self.travelling = away

        @precondition(lambda self: self.travelling)
        @rule()
        def end_the_trip(self):
            assert hai("intake", "status", "travelling", "--end").code == 0
            self.travelling = False

        @rule()
        def scheduled_run(self):
            assert hai("schedule", "run").code == 0
            self.issued(today, hai("today", "--json").json)

        @rule()
        def accept_or_stop(self):
            if self.programme:
                assert hai("coach", "stop").code == 0
                self.programme = None
            else:
                draft = hai("coach", "draft", "--sport", "run").json["id"]
                self.programme = hai("coach", "accept", draft).json["id"]

        @rule(swims=st.booleans())
        def usual_week(self, swims):
            key = f"week.{today + timedelta(5):%A}".lower()
            assert hai("config", "set", key, "easy swim" if swims else "rest").code == 0
            self.swims = swims

        @rule()
        def a_newer_sheet_drops_a_weighing(self):
            last = today - timedelta(10 + 2 * len(self.weights))
            first, dropped = str(last - timedelta(2)), str(last - timedelta(1))
            for kg in (72, ""):
                rows = f"date,weight_kg\n{first},70\n{dropped},{kg}\n{last},71\n"
                (tmp_path / "scale.csv").write_text(rows)
                assert hai("import", tmp_path / "scale.csv").code == 0
            self.weights |= {first: 70, str(last): 71}
            self.removed.append(dropped)

        @rule()
        def undo_a_removal(self):
            assert hai("sources", "undo").code == (0 if self.removed else 3)
            if self.removed:
                self.weights[self.removed.pop()] = 72

        @rule(ahead=st.integers(2, 4), which=st.none() | st.integers(0, 2))
        def calendar(self, ahead, which):
            day = str(today + timedelta(ahead))
            if self.sessions and which is not None:
                session = list(self.sessions)[which % len(self.sessions)]
                if self.sessions[session] == day:
                    assert hai("calendar", "remove", session).code == 0
                    del self.sessions[session]
                    return
                assert hai("calendar", "move", session, day).code == 0
            else:
                session = hai("calendar", "add", day, "--sport", "ride").json["session_id"]
            self.sessions[session] = day

        @rule(back=DAYS_BACK, percent=st.sampled_from([95.0, 97.0]))
        def a_vital_and_a_habit(self, back, percent):
            day = today - timedelta(back)
            given = [Day(day, {"spo2_pct": percent}), Habit(day, "sauna", 1)]
            raw.add(home, collect(Feed("whoop", "invented", editable=True), given, today))
            self.oxygen[str(day)] = percent

        @rule(undo=st.booleans())
        def forget(self, undo):
            done = hai("sources", "forget", "whoop", *["--undo"] * undo)
            assert done.code == (0 if (self.forgotten if undo else self.oxygen) else 3)
            if done.code == 0 and undo:
                self.oxygen = self.forgotten.pop() | self.oxygen
            elif done.code == 0:
                self.forgotten.append(self.oxygen)
                self.oxygen = {}

        @rule(category=st.sampled_from(["hrv", "sleep"]))
        def restore_after_switching_off(self, category):
            assert hai("backup", tmp_path / "b.zip", "--force").code == 0
            assert hai("share", "set", category, "off").code == 0
            assert hai("restore", tmp_path / "b.zip", "--force").code == 0
            self.off.add(category)

        @rule()
        def merge_another_machines_note(self):
            self.notes += 1
            note = journal.Entry(f"theirs-{self.notes}", "note", today, {"text": "x", "tags": []})
            copy = home.journal_path.read_bytes() + journal.encode(note)
            (home.journal_dir / "journal 2.jsonl").write_bytes(copy)
            assert hai("state", "reproject", "--mend-journal").json["entries_put_back"] == 1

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
            days = hai("export", "evidence").json
            nights = {row["date"]: row["sleep_hours"] for row in days}
            assert {row["date"]: row["spo2_pct"] for row in days if row["spo2_pct"]} == self.oxygen
            assert bool(days[-1]["status_travelling"]) == self.travelling
            assert {d["date"]: d["weight_kg"] for d in days if d["weight_kg"]} == self.weights
            assert hai("coach", "show").json["id"] == self.programme
            ahead = [each for day in hai("ahead").json["days"][:7] for each in day["sessions"]]
            assert any(each["sport"] == "swim" for each in ahead) == self.swims
            listed = hai("export", "calendar").json
            assert self.sessions == {
                row["session_id"]: row["date"] for row in listed if row["sport"] == "ride"
            }
            assert {"hrv", "sleep"} - load_settings(home).share.shared() == self.off
            expected = {str(day): hours for day, hours in (self.imported | self.typed).items()}
            assert {day: hours for day, hours in nights.items() if hours} == expected
            outcomes = hai("export", "outcomes").json
            assert {o["recommendation_id"]: o["followed_recommendation"] for o in outcomes} == (
                self.outcomes
            )
            entries = held(home)
            assert sum(entry.kind == "log" for entry in entries) == self.logged
            assert sum(entry.kind == "note" for entry in entries) == self.notes
            for day in (today, today - timedelta(1)):
                plans = [e for e in entries if (e.kind, e.date) == ("plan", day)]
                assert [plan.id for plan in plans] == self.plans.get(day, [])
                for chain in (plans, [e for e in entries if (e.kind, e.date) == ("log", day)]):
                    if chain:
                        assert_one_chain(chain)

        def teardown(self):
            self.agrees()

    # Each of the newer commands at least once, whatever the search draws.
    life = Life()
    life.a_vital_and_a_habit(1, 95.0)
    life.forget(undo=False)
    life.a_vital_and_a_habit(0, 97.0)
    life.status(away=True)
    life.calendar(2, None)
    life.accept_or_stop()
    life.usual_week(swims=True)
    life.a_newer_sheet_drops_a_weighing()
    life.scheduled_run()
    life.merge_another_machines_note()
    life.restore_after_switching_off("hrv")
    life.calendar(3, 0)
    life.forget(undo=True)
    life.agrees()
    life.undo_a_removal()
    life.end_the_trip()
    life.accept_or_stop()
    life.reproject()

    quick = settings(max_examples=3, stateful_step_count=14, phases=[Phase.generate])
    run_state_machine_as_test(Life, settings=quick)
