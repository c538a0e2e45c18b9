"""What needs no browser: bad input, empty homes, and the numbers behind the pages."""

import json
import re
from base64 import b64decode
from datetime import timedelta
from html import unescape
from xml.etree import ElementTree

import pytest
from dagster import AssetKey
from starlette.testclient import TestClient

from health_assets.actions.issue import issue
from health_assets.orchestration.history import run_id_for
from health_assets.orchestration.instance import open_instance
from health_assets.settings.edit import change
from health_assets.settings.load import load_settings
from health_assets.web import pages, server
from health_assets.web.templating import prose
from tests.health_assets.reports.gym import log_lifts, watched_gym
from tests.support.spreadsheet import import_days

OWN = "http://127.0.0.1:3000"
SHOWN = [path for method, path, _ in pages.VIEWS if method == "GET"]
POSTED = [path for method, path, _ in pages.VIEWS if method == "POST"]
CHECK_IN = {"soreness": "low", "energy": "high", "planned_session_type": "tempo"}
CALORIES, PROTEIN, FLUID = (
    f"classify.nutrition.targets.{name}"
    for name in ("calorie_target_kcal", "protein_target_g", "hydration_target_l")
)
NIGHT = {"sleep_hours": 8, "hrv_rmssd_ms": 60, "resting_hr": 50}


@pytest.fixture
def client(home):
    return TestClient(server.create_app(home), base_url=f"{OWN}/health")


def errors(reply):
    found = re.findall(
        r'<p class="error" id="([^"]+)-error" role="alert">(.*?)</p>', reply.text, re.S
    )
    assert reply.status_code == (422 if found else 200)
    return {name: unescape(text) for name, text in found}


def charts(client, days="all"):
    html = client.get("/trends", params={"days": days}).text
    return {chart["name"]: chart for chart in json.loads(re.search('"series">(.*)</', html)[1])}


@pytest.mark.parametrize("path", SHOWN)
def test_an_empty_home_says_what_to_do_next(client, path):
    reply = client.get(path)
    assert reply.status_code == 200
    assert "Import a file" in reply.text
    policy = reply.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy


def test_a_lone_check_in_is_enough_for_every_page(client):
    assert errors(client.post("/check-in", data=CHECK_IN)) == {}
    assert [client.get(path).status_code for path in SHOWN] == [200] * len(SHOWN)


@pytest.mark.parametrize("path", POSTED)
def test_a_post_from_another_origin_is_refused(client, home, path):
    form = CHECK_IN | {"category": "weight", "state": "on"}
    for origin in ("http://127.0.0.1:3001", "null"):
        assert client.post(path, data=form, headers={"origin": origin}).status_code == 403
    assert not home.exists()


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/day?date=soon", 400, "Write the date as"),
        ("/day?date=0001-01-01", 400, "is before"),
        ("/week?date=9999-12-31", 400, "in the future"),
        ("/trends?days=-1", 400, "Choose days from"),
        ("/what-if?rule=<b>", 404, "called &#39;&lt;b&gt;&#39;"),
        ("/nowhere", 404, "no such page"),
        ("/check-in", 405, "only takes a form"),
    ],
)
def test_a_wrong_address_is_explained(client, path, status, cause):
    reply = client.get(path)
    assert reply.status_code == status
    assert cause in reply.text


def test_broken_settings_are_named_on_every_page(client, home):
    home.create()
    home.settings_path.write_text("signals = [")
    for path in SHOWN:
        reply = client.get(path)
        assert (reply.status_code, "is not valid TOML" in reply.text) == (400, True), path


def test_a_wrong_check_in_records_nothing_and_keeps_what_was_typed(client, home):
    form = {"energy": "high", "planned_session_type": "tempo", "sleep_hours": "70", "note": "a<b"}
    reply = client.post("/check-in", data=form)
    assert errors(reply).keys() == {"soreness", "sleep_hours"}
    for kept in ('value="70"', 'value="a&lt;b"', '"high" checked', '"tempo" selected'):
        assert kept in reply.text
    assert not home.journal_path.exists() or not home.journal_path.read_text()


@pytest.mark.parametrize("wrong", ["lots", "-5", "nan", "inf", "2,5", "true", "[1]", "1\nx = 2z"])
def test_a_wrong_target_saves_none_of_the_form(client, home, wrong):
    reply = client.post("/settings", data={"form": "targets", CALORIES: wrong, PROTEIN: "140"})
    assert errors(reply).keys() == {CALORIES}
    assert f'value="{wrong}"' in reply.text
    assert 'value="140"' in reply.text
    assert not home.settings_path.exists()


def test_settings_are_saved_and_unset_and_keep_the_files_comments(client, home):
    def save(form, fields):
        return errors(client.post("/settings", data={"form": form, **fields}))

    home.create()
    home.settings_path.write_text("# mine\n")
    assert save("targets", {CALORIES: "2600", PROTEIN: "", FLUID: "2,5"}) == {}
    assert save("week", {"week.monday": "tempo", "week.friday": "rest"}) == {}
    assert save("week", {"week.monday": "", "week.friday": "rest"}) == {}
    assert save("caveat", {"share.caveat": "first", "share.caveat_text": "42"}) == {}
    assert save("caveat", {"share.caveat": "x"}).keys() == {"share.caveat"}
    assert save("targets", {FLUID: ""}) == {FLUID: "Give a value."}
    saved = load_settings(home)
    assert [saved.at(key) for key in (CALORIES, PROTEIN, FLUID)] == [2600, None, 2.5]
    assert (saved.week.monday, saved.week.friday) == (None, "rest")
    assert (saved.share.caveat, saved.share.caveat_text) == ("first", "42")
    assert "# mine" in home.settings_path.read_text()


def test_a_file_that_cannot_be_read_is_named_beside_the_field(client):
    assert errors(client.post("/import")) == {"files": "Choose a file first."}
    reply = client.post("/import", files={"files": ("<i>.txt", b"hello")}, data={"units": "metric"})
    assert errors(reply)["files"].startswith("<i>.txt: not imported.")
    assert "<i>.txt" not in reply.text
    assert '"metric" selected' in reply.text


def test_uploads_keep_apart_and_inside_their_folder(client, today, tmp_path):
    outside = tmp_path / "outside.csv"
    names = ["a.csv", "a.csv", str(outside), "..", "é" * 300 + ".csv"]
    files = [
        ("files", (name, f"date,sleep_hours\n{today - timedelta(ago)},7\n".encode()))
        for ago, name in enumerate(names)
    ]
    assert "5 days read" in client.post("/import", files=files).text
    assert not outside.exists()


def test_charts_keep_gaps_and_measures_apart_and_sum_whole_weeks(client, hai, today, tmp_path):
    sunday = today - timedelta(today.weekday() + 15)
    days = [{"hrv_sdnn_ms": 40, "run_distance_m": 1000}] * 7
    days += [{"hrv_rmssd_ms": 60, "run_distance_m": 2500}] * 6 + [{"sleep_hours": 7}]
    import_days(hai, tmp_path, sunday, days)
    drawn = charts(client)
    assert drawn["hrv"]["readings"]["values"] == [None] * 7 + [60] * 6 + [None]
    assert drawn["hrv-sdnn"]["readings"]["values"] == [40] * 7 + [None] * 7
    assert drawn["distance"]["readings"]["values"] == [7, 15]
    assert drawn["sleep"]["dates"][-1] == str(sunday)
    assert drawn["sleep"]["behind"][0]["values"] == [6.5] * 14
    assert "lifting" not in drawn


def test_an_issued_day_keeps_its_verdict_when_the_line_moves(client, hai, home, today, tmp_path):
    import_days(hai, tmp_path, today, [NIGHT] * 9 + [NIGHT | {"sleep_hours": 6.4}, NIGHT] * 2)
    issued, unissued = today - timedelta(1), today - timedelta(3)
    issue(home, issued)
    change(home, {"circuit_breakers": {"sleep_critical": {"value": 5}}})
    calendar = re.findall(r'class="(\w+)" href="day\?date=([\d-]+)', client.get("/trends").text)
    assert [day for verdict, day in calendar if verdict == "rest"] == [str(issued)]
    assert "6 h 24 min against a line of 6 h 30 min" in words_on(client, f"/day?date={issued}")
    assert "never issued" in client.get(f"/day?date={unissued}").text
    assert client.get(f"/day?date={issued}&version=2").status_code == 404
    assert "Nothing is known" in client.get(f"/day?date={today - timedelta(400)}").text


def test_a_sync_links_its_run_and_leaves_charts_in_dagster(hai, home, today, tmp_path):
    import_days(hai, tmp_path, today, [NIGHT] * 20 + [NIGHT | {"sleep_hours": 7.1}])
    beside = TestClient(server.create_app(home, dagster=lambda *_: None), base_url=f"{OWN}/health")
    synced = beside.post("/sync").text
    assert "This plan is issued" in synced and "Nothing was synced" in synced
    assert f'href="/runs/{run_id_for(home, today)}"' in beside.get("/day").text
    with open_instance(home) as instance:
        made = instance.get_latest_materialization_event(AssetKey("snapshot"))
    markdown = made.asset_materialization.metadata["charts"].value
    picture = ElementTree.fromstring(b64decode(re.search(r"base64,(.*)\)", markdown)[1]))
    assert "Sleep 7 h 6 min" in map(str.strip, picture.itertext())
    assert [path.get("d").count("L") for path in picture.findall(".//{*}path")] == [20] * 3


def words_on(client, path):
    main = client.get(path).text.partition("<main")[2]
    return " ".join(unescape(re.sub(r"<script.*?</script>|<[^>]*>", " ", main, flags=re.S)).split())


def test_a_day_shows_the_check_in_and_the_advice_of_today(client, hai, today, tmp_path):
    import_days(hai, tmp_path, today, [NIGHT] * 20 + [NIGHT | {"sleep_hours": 6.8}])
    client.post("/check-in", data=CHECK_IN | {"manual_stress_score": "4", "tags": "late meal"})
    advice = re.findall(r"<dd><b>(.*?)\.</b>", client.get("/").text)
    day = client.get("/day").text
    assert advice == ["Go to bed 30 min earlier than usual", "Keep your routine"]
    # Today's headline speaks for training, so only the day's page has a line for it.
    assert re.findall(r'"Advice"><b>(.*?)</b>', day) == ["The session, with less work", *advice]
    said = "Soreness Low Energy High Planned session Tempo Stress rating 4 of 5 late meal Undo"
    assert said in words_on(client, "/day")
    note = re.search(r'name="submission_id" value="(.*?)"', day)[1]
    assert "late meal" not in client.post("/day/undo", data={"submission_id": note}).text


def test_emptying_a_shown_correction_takes_it_back(client, hai, today, tmp_path):
    import_days(hai, tmp_path, today, [NIGHT | {"sleep_hours": 5}])
    for typed, shown, slept in (("5.9", "", "5 h 54"), ("", "", "5 h 54"), ("", "5.9", "5 h")):
        client.post("/check-in", data=CHECK_IN | {"sleep_hours": typed, "shown_sleep": shown})
        assert re.search(r"You slept (5 h(?: 54)?)", words_on(client, "/"))[1] == slept


def test_sleep_is_corrected_with_no_check_in(client, hai, today, tmp_path):
    import_days(hai, tmp_path, today, [NIGHT | {"sleep_hours": 5}])
    for wrong in ("", "0", "70", "lots"):
        assert errors(client.post("/sleep", data={"sleep_hours": wrong})).keys() == {"sleep_hours"}
    for typed, shown, slept in (("7:30", "", 7.5), ("6", "6", 7.5), ("", "7.5", 5)):
        client.post("/sleep", data={"sleep_hours": typed, "was.sleep_hours": shown})
        day = hai("export", "evidence").json[-1]
        assert (day["sleep_hours"], day["soreness"]) == (slept, None)


def test_a_check_in_with_no_session_keeps_the_planned_one_and_both_pages_list_it(
    client, hai, today, tmp_path
):
    import_days(hai, tmp_path, today, [NIGHT] * 20)
    hai("calendar", "add", today, "--sport", "run", "--title", "5x1k at 4:25/km")
    assert errors(client.post("/check-in", data={"soreness": "low", "energy": "high"})) == {}
    for path in ("/", "/day"):
        assert re.search(r"Warm up: .* 5 × 1 km at 4:25/km .* Cool down", words_on(client, path))


@pytest.mark.parametrize(
    ("sentence", "shown"),
    [
        ("Run lately? `hai import` brings runs in.", "Run lately? “Import a file” brings runs in."),
        ("To do so: `hai import FILE`, or `hai demo`.", "To do so: “Import a file”, or hai demo."),
        ("It ends with `hai intake status injured --end`.", "It ends with “Healed”."),
        ("`hai daily --auto` is <not> `hai daily`", "hai daily --auto is <not> “Sync and plan”"),
    ],
)
def test_a_command_becomes_a_name_and_the_words_around_it_stay(sentence, shown):
    html = prose({"base": "/health"}, sentence)
    assert (html.striptags(), html.count('<a href="/health/')) == (shown, 1)


def test_the_pages_use_no_raw_name_and_no_command_that_they_have_a_control_for(client, athlete):
    raw = re.compile(r"\w+_\w+|\bX\d[ab]?\b|\d s\b|\b(?:sbd|z2|pct)\b|hai (?!auth|mcp)\w+|share\.")
    for path in ("/", "/log", "/day", "/week", "/settings"):
        assert raw.findall(words_on(client, path)) == [], path


@pytest.mark.parametrize("typed", ["80", "1:20", "1h20", "80 min"])
def test_a_sessions_length_is_read_as_people_write_it(client, today, typed):
    form = {"date": str(today), "sport": "ride", "intensity": "easy", "minutes": typed}
    assert "1 h 20 min" in client.post("/ahead/add", data=form).text


def test_a_file_with_one_unclear_column_waits_for_its_units(client, hai, today):
    sheet = f"Day,Resting HR,Weight\n{today},50,160\n".encode()
    asked = client.post("/import", files={"files": ("mine.csv", sheet)}).text
    upload = re.search(r'name="upload" value="(.*?)"', asked)[1]
    client.post("/import", data={"upload": upload, "units": "imperial"})
    assert round(hai("export", "evidence").json[-1]["weight_kg"]) == 73


def test_a_line_in_seconds_is_shown_and_taken_in_minutes(client, hai, today, tmp_path):
    import_days(hai, tmp_path, today, [NIGHT] * 3)
    key = "synthesis.x_rules.x5.long_run_min_duration_s"
    told = words_on(client, f"/what-if?rule=X5&{key}=90 min")
    assert "Now 75 min" in told and "Save 90 min as my line" in told


def test_weekly_time_is_a_floor_where_sessions_have_none_and_never_0(client, home, today):
    sunday = today - timedelta(today.weekday() + 1)
    watched_gym(home, sunday, gym_backs=range(0, 56, 14))
    log_lifts(home, sunday, range(2, 56, 7))
    gym = charts(client)["time-strength"]
    assert gym["readings"]["values"][:8] == [None, 1] * 4
    assert re.match("At least (2[7-9]|30) min a week on average", gym["summary"])


def test_today_and_trends_give_one_normal_range(client, hai, today, tmp_path):
    # The last four weeks swing more than the months before, so the two ways to a range differ.
    swings = [(n % 5 - 2) * (1 if n < 62 else 4) for n in range(90)]
    days = [NIGHT | {"hrv_rmssd_ms": 60 + 2 * by, "resting_hr": 50 + by} for by in swings]
    import_days(hai, tmp_path, today, days)
    drawn = charts(client)
    bands = (drawn[name]["behind"][0] for name in ("hrv", "heart"))
    ranges = [f"{band['values'][-1]:.0f}–{band['upper'][-1]:.0f}" for band in bands]
    assert re.findall(r"your (\d+–\d+)", words_on(client, "/")) == ranges


def test_what_if_states_the_line_that_its_count_is_for(client, hai, home, today, tmp_path):
    import_days(hai, tmp_path, today, [{"sleep_hours": 6}] * 80)
    told = words_on(client, "/what-if")
    assert "is under 5 h," in told and "against the line that it had then" in told
    change(home, {"circuit_breakers": {"sleep_critical": {"value": 6.2}}})
    told = words_on(client, "/what-if")
    assert "is under 6.2 h," in told and "80 of 80 days" in told and "had then" not in told


def test_advice_from_the_check_in_alone_is_not_told_as_deferred(client, hai, today, tmp_path):
    import_days(hai, tmp_path, today, [NIGHT] * 20)
    assert "on stress" not in hai("explain", "--text").out
    client.post("/check-in", data=CHECK_IN)
    explained, page = " ".join(hai("explain", "--text").out.split()), words_on(client, "/day")
    for told in (explained, page):
        assert "Keep your routine" in told and "your own stress rating" not in told
        assert "While a history is new, the check-in is enough for advice" in told
        assert "Not enough data yet" not in told and "line of 14 days" not in told
    assert "Little history: cautious advice: applied on stress" in explained


def test_a_stale_settings_form_saves_only_what_was_changed(client, home):
    home.create()
    change(home, {"classify": {"nutrition": {"targets": {"protein_target_g": 150}}}})
    stale = {PROTEIN: "", f"was.{PROTEIN}": "", CALORIES: "2400", f"was.{CALORIES}": ""}
    assert errors(client.post("/settings", data={"form": "targets", **stale})) == {}
    assert [load_settings(home).at(key) for key in (CALORIES, PROTEIN)] == [2400, 150]


def test_what_if_takes_a_bare_number_in_the_unit_shown(client, hai, home, today, tmp_path):
    import_days(hai, tmp_path, today, [{"sleep_hours": 8}] * 3)
    change(home, {"profile": {"units": "imperial"}})
    long_run = "synthesis.x_rules.x5.long_run_min_duration_s"
    heavy = "synthesis.x_rules.x4.heavy_lower_body_min_volume"
    assert "Now 4409.2 lb" in words_on(client, "/what-if?rule=X4")
    client.post("/what-if", data={"rule": "X5", long_run: "90"})
    client.post("/what-if", data={"rule": "X4", heavy: "4400"})
    saved = [load_settings(home).at(key) for key in (long_run, heavy)]
    assert saved == [5400, pytest.approx(1995.8, abs=0.1)]
    refused = client.post("/what-if", data={"rule": "X5", long_run: "5400"})
    assert errors(refused) == {long_run: "This must be between 0 min and 2,880 min, not 5400 min."}


def test_what_if_loosens_a_line_past_its_neighbour(client, hai, home, today, tmp_path):
    import_days(hai, tmp_path, today, [{"sleep_hours": 8}] * 3)
    band = "classify.sleep.sleep_debt_band"
    told = words_on(client, f"/what-if?rule=X1a&{band}.mild_min_hours=5.5")
    assert "is fixed at 5.5 too" in told and "Save 5.5 as my line" in told
    client.post("/what-if", data={"rule": "X1a", f"{band}.mild_min_hours": "5.5"})
    edges = [load_settings(home).at(f"{band}.{e}_min_hours") for e in ("moderate", "mild", "none")]
    assert edges == [5.5, 5.5, 7.5]


def test_what_if_gives_a_rule_one_share(client, hai, today, tmp_path):
    nights = [8] * 60 + [8, 8, 3.5] * 20
    import_days(hai, tmp_path, today, [{"sleep_hours": hours} for hours in nights])
    told = words_on(client, "/what-if")
    assert "The hard stop fired on 20 of 120 days (17%), and its alarm stood on 20 of the" in told
    assert "It fired on 20 of 120 days (17%)" in told


def test_a_stale_check_in_changes_only_what_was_edited(client, hai):
    answers = ("--soreness", "high", "--energy", "high", "--planned-session-type", "tempo")
    hai("intake", "readiness", *answers)
    hai("intake", "stress", "--score", 5)
    shown = {"soreness": "low", "energy": "high", "manual_stress_score": "2"}
    shown["planned_session_type"] = ""
    stale = shown | {f"was.{name}": text for name, text in shown.items()}
    client.post("/check-in", data=stale | {"energy": "low"})
    day = hai("export", "evidence").json[-1]
    assert [day[name] for name in shown] == ["high", "low", 5, "tempo"]


def test_fluid_alone_stays_when_food_follows_and_a_command_questions_a_weight(client, hai, today):
    assert errors(client.post("/log", data={"hydration_l": "2"})) == {}
    macros = ("--calories", 2400, "--protein-g", 140, "--carbs-g", 300, "--fat-g", 75)
    assert hai("intake", "nutrition", *macros).code == 0
    assert hai("export", "evidence").json[-1]["hydration_l"] == 2
    log = ("intake", "log", "--set")
    hai(*log, "weight_kg=82", "--as-of", today - timedelta(1))
    warnings = [hai(*log, f"weight_kg={kg}").json["warnings"] for kg in (81, 28)]
    assert warnings == [[], ["Is 28 kg right? On the days around it you weighed 82 kg."]]


def test_what_if_and_the_audit_call_a_rule_what_the_plan_does(client, hai, today, tmp_path):
    import_days(hai, tmp_path, today, [{"sleep_hours": 8}] * 3)
    told = words_on(client, "/what-if?rule=X1a") + hai("rules", "audit", "--text").out
    assert "Short night: no hard session" in told and "softens hard" not in told


def test_trends_gives_pace_at_one_heart_rate(client, hai, today, tmp_path):
    lines = ["Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR,Max HR"]
    for ago in range(1, 57):
        bpm = 140 if ago < 20 else 150
        lines.append(f"Running,{today - timedelta(ago)} 07:00:00,false,,8,--,00:45:00,{bpm},182")
    (tmp_path / "Activities.csv").write_text("\n".join(lines))
    hai("import", tmp_path / "Activities.csv", "--units", "metric")
    named = re.findall(r"ace at (\d+) bpm", words_on(client, "/trends"))
    assert len(named) > 1 and len(set(named)) == 1
