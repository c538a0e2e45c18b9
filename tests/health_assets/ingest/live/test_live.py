import io
import json
import os
import subprocess
import sys
import threading
import time
from datetime import date, timedelta
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from health_assets.base import credentials
from health_assets.base.home import Home
from health_assets.ingest.live import garmin, oura, pull_live
from health_assets.settings.edit import change
from health_assets.settings.load import load_settings
from health_assets.store import raw
from sources import http
from sources.errors import Exit
from sources.oura import oauth
from tests.support.keyrings import use_memory_keyring
from tests.support.vendors import Garmin, Intervals, Oura

DAY = date(2025, 3, 10)
RUN = {"id": "2", "type": "Run", "start_date_local": f"{DAY}T07:00:00", "distance": 8000}
NIGHT = {"day": str(DAY), "type": "long_sleep", "total_sleep_duration": 27000}


def pull(home, day=DAY, back=0, only=None):
    return pull_live(home, load_settings(home), day, day, only, history_days=back)


def held(home, column, **where):
    return raw.read(home).filter(True, **where)[column].drop_nulls().to_list()


@pytest.fixture
def vault(monkeypatch):
    return use_memory_keyring(monkeypatch)


@pytest.fixture
def icu(home, monkeypatch):
    with Intervals([{"id": str(DAY), "sleepSecs": 27000, "hrv": 61}], [RUN]) as server:
        server.serve(home)
        monkeypatch.setenv("HAI_INTERVALS_API_KEY", server.KEY)
        yield server


@pytest.fixture
def ring(home):
    with Oura(sleep=[NIGHT]) as server:
        server.serve(home)
        yield server


@pytest.fixture
def watch(home, monkeypatch):
    pytest.importorskip("garminconnect")
    change(home, {"pull": {"garmin_live": {"base_delay_seconds": 0.0}}})
    with Garmin() as server:
        server.receive(monkeypatch)
        monkeypatch.setenv("HAI_GARMIN_EMAIL", "athlete@example.com")
        monkeypatch.setenv("HAI_GARMIN_PASSWORD", "invented-password")
        yield server


def test_later_pulls_ask_only_for_unsettled_days(home, icu):
    pull(home, back=30)
    pull(home, DAY + timedelta(60), back=30)
    pull(home, DAY - timedelta(10), back=5)
    assert [tuple(r.query.values()) for r in icu.asked("wellness")] == [
        ("2025-02-08", "2025-03-10"),
        ("2025-03-07", "2025-05-09"),
    ]


def test_a_strava_stub_is_a_workout_of_unknown_load(home, icu):
    stub = {"id": "1", "source": "STRAVA", "start_date_local": f"{DAY}T19:21:15"}
    icu.data["activities"] = [stub, RUN]
    (result,) = pull(home)
    assert result.ok and "Strava" in result.message
    assert held(home, "sport") == ["run", "other"]
    assert held(home, "load") == []


def test_the_calendar_gives_the_plan_until_the_workout_is_deleted(home, icu):
    event = RUN | {"category": "WORKOUT", "name": "Coach's 5x1k intervals"}
    for events, plan in (([event], ["intervals"]), (None, ["intervals"]), ([], [])):
        icu.data["events"] = events
        assert pull(home)[0].ok
        assert held(home, "planned_session_type") == plan


@pytest.mark.parametrize(
    ("script", "words", "requests"),
    [
        ([(522, b"")] * 3, "HTTP 522", 3),
        ([(429, b"", {"Retry-After": "3600"})], "in 60 min", 1),
        ([(302, b"", {"Location": "/elsewhere"})], "redirect", 1),
        ([(200, b"<html>")], "usual data", 1),
        ([(200, b"[" * 100_000)], "usual data", 1),
    ],
)
def test_a_failure_names_its_cause(home, icu, script, words, requests):
    icu.script = list(script)
    (result,) = pull(home)
    assert (result.exit, len(icu.requests)) == (Exit.TRANSIENT, requests)
    assert words in result.message


def test_a_silent_server_times_out(hai, home, icu):
    hai("config", "set", "pull.intervals_icu.timeout_seconds", 0.05)
    icu.reply = lambda _: time.sleep(0.3) or (200, [])
    icu.handle_error = lambda *_: None  # the client has gone by then
    (result,) = pull(home)
    assert (result.exit, "did not answer in time" in result.message) == (Exit.TRANSIENT, True)


def test_retry_after_is_waited_for(home, icu, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    icu.script = [(429, b"", {"Retry-After": "7"})]
    assert pull(home)[0].ok and waits == [7]
    dates = {
        "Date": "Mon, 10 Mar 2025 08:00:00 GMT",
        "Retry-After": "Mon, 10 Mar 2025 08:00:09 GMT",
    }
    assert http.retry_after_s(dates) == 9


def test_an_oversized_reply_is_refused(home, icu, monkeypatch):
    monkeypatch.setattr(http, "MAX_REPLY_BYTES", 10)
    assert "fewer days" in pull(home)[0].message


def test_a_server_that_is_down_stops_no_other(home, icu, ring, monkeypatch):
    monkeypatch.setenv("HAI_OURA_TOKEN", "access-0")
    icu.__exit__()
    down, up = pull(home)
    assert "could not be reached" in down.message and up.ok
    assert held(home, "sleep_hours") == [7.5]


def test_pull_prints_stored_evidence_even_when_the_key_is_refused(hai, icu, monkeypatch):
    good = hai("pull", "--date", DAY, "--use-default-manual-readiness").json
    assert good["pull"]["sleep"]["duration_hours"] == 7.5 and good["manual_readiness"] is None
    monkeypatch.setenv("HAI_INTERVALS_API_KEY", "wrong-key")
    refused = hai("pull", "--date", DAY)
    assert refused.code == 1 and "refused the API key" in refused.err
    assert "wrong-key" not in refused.err + refused.out
    assert json.loads(refused.out)["pull"] == good["pull"]


def test_no_credentials_means_no_data(hai):
    assert hai("pull").json["pull"]["sleep"] is None
    assert "HAI_INTERVALS_API_KEY" in hai("pull", "--source", "intervals_icu").err


def test_a_key_goes_to_the_keyring_and_to_no_file(hai, home, icu, vault, monkeypatch):
    assert hai("auth", "intervals-icu", "--api-key-env", "HAI_INTERVALS_API_KEY").code == 0
    monkeypatch.delenv("HAI_INTERVALS_API_KEY")
    assert hai("auth", "status").json["intervals_icu"]["keyring"]["api_key_present"]
    assert pull(home)[0].ok
    assert not any(icu.KEY.encode() in p.read_bytes() for p in home.root.rglob("*") if p.is_file())
    assert hai("auth", "remove").json["removed"] == ["intervals_icu"]
    assert not vault.entries and pull(home) == []


def test_without_a_keyring_the_variables_are_named(hai, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("key\n"))
    result = hai("auth", "intervals-icu", "--api-key-stdin")
    assert result.code == 1 and "HAI_INTERVALS_API_KEY" in result.err


def test_oura_signs_in_at_the_new_portal_and_checks_the_state(hai, home, ring, monkeypatch):
    def consent(url):
        query = dict(parse_qsl(urlsplit(url).query))
        for state, code, status in (("other", "forged", 400), (query["state"], "granted", 200)):
            reply = {"state": state, "code": code}
            back = query["redirect_uri"].replace("localhost", "127.0.0.1")
            assert httpx.get(back, params=reply, trust_env=False).status_code == status

    ring.token_path = "/oauth/v2/ext/oauth-token"
    ring.data["daily_activity"] = [{"day": f"2025-03-0{n}", "steps": n} for n in (7, 8, 9)]
    monkeypatch.setattr(oura, "_visit", consent)
    monkeypatch.setenv("APP_SECRET", "secret")
    flags = ("--client-id", "app", "--client-secret-env", "APP_SECRET", "--port", 0)
    assert hai("auth", "oura", *flags).code == 0
    assert pull(home, back=3)[0].ok
    assert held(home, "steps") == [7, 8, 9]
    assert (home.root / "credentials/oura-tokens.json").stat().st_mode & 0o777 == 0o600


def test_two_oura_syncs_spend_one_refresh_token(home, ring):
    oura.save(home, oauth.App("app", "secret"), oauth.Grant("stale", "refresh-0", None))
    usual = ring.reply
    ring.reply = lambda request: time.sleep(0.5 if request.form else 0) or usual(request)
    command = [sys.executable, "-m", "health_assets", "pull", "--date", str(DAY)]
    both = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait(120) for process in both] == [0, 0]
    assert len(ring.asked("token")) == 1


def test_garmin_signs_in_by_another_route_after_a_429(home, watch):
    watch.faults[("/mobile/",)] = 429, {}
    assert pull(home)[0].ok and len(watch.asked("portal/api/login")) == 1


@pytest.mark.parametrize("status", [429, 403])
def test_garmin_gets_one_pass_of_its_routes_and_then_a_pause(hai, home, watch, status):
    watch.login = status, b"<html>"
    assert f"HTTP {status}" in pull(home)[0].message
    assert "limiting logins" in pull(home)[0].message
    again = hai(
        "auth", "garmin", "--email", "a@example.com", "--password-env", "HAI_GARMIN_PASSWORD"
    )
    assert again.code == 2
    assert [r.path for r in watch.asked("login")] == ["/mobile/api/login", "/portal/api/login"]


def test_a_refused_garmin_password_is_not_repeated_unless_it_is_typed(hai, home, watch):
    accepted, watch.login = watch.login, (200, watch._signed("INVALID_USERNAME_PASSWORD"))
    messages = [pull(home)[0].message for _ in range(2)]
    assert len(watch.asked("login")) == 1
    assert ["Python 3.12" in each for each in messages] == [sys.version_info < (3, 12)] * 2
    watch.login = accepted
    login = ("--email", "a@example.com", "--password-env", "HAI_GARMIN_PASSWORD")
    assert hai("auth", "garmin", *login).code == 0


def test_oura_links_its_agreement_and_offers_no_personal_token(hai):
    said = hai("auth", "oura").err
    assert "legal/api-agreement" in said and "no longer issues personal tokens" in said


def test_garmin_keeps_its_tokens_under_a_linked_home(home, watch, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path)
    if os.geteuid() == 0:  # the library trusts root's links
        os.lchown(tmp_path / "link", 1, 1)
    linked = Home.at(tmp_path / "link" / "home")
    assert pull(linked)[0].ok and pull(linked)[0].ok
    assert len(watch.asked("login")) == 1


@pytest.mark.parametrize(
    ("status", "words", "logins", "refreshes"),
    [(503, "HTTP 503", 1, 3), (429, "HTTP 429", 1, 1), (403, "HTTP 403", 1, 1), (400, "", 2, 1)],
)
def test_only_a_refused_refresh_costs_a_password_login(
    home, watch, status, words, logins, refreshes
):
    pull(home)
    watch.script = [(401, {})]
    watch.faults[("'refresh_token'",)] = status, {}
    usual = watch.reply
    watch.reply = lambda request: (
        (401, {}) if "Profile" in request.path and len(watch.asked("login")) < 2 else usual(request)
    )
    (result,) = pull(home)
    assert words in result.message and result.ok == (logins == 2)
    assert len(watch.asked("login")) == logins
    assert sum("refresh_token" in request.form for request in watch.requests) == refreshes


def test_garmin_is_retried_as_the_settings_say_and_no_more(home, watch):
    watch.faults[("activitylist",)] = 503, {}
    assert "HTTP 503" in pull(home)[0].message
    assert len(watch.asked("activities")) == 3


@pytest.mark.parametrize(
    ("run_status", "sports", "loads"), [(200, ["ride", "run"], [80, 40]), (404, ["other"], [120])]
)
def test_a_multisport_activity_is_pulled_as_its_legs(home, watch, run_status, sports, loads):
    def leg(sport, hour, **summary):
        summary["startTimeLocal"] = f"{DAY}T{hour}:00:00.0"
        return {"activityTypeDTO": {"typeKey": sport}, "summaryDTO": summary}

    brick = {"activityId": 70, "activityType": {"typeKey": "multi_sport"}, "duration": 5400}
    brick |= {"startTimeLocal": f"{DAY} 10:00:00", "activityTrainingLoad": 120}
    watch.data = {
        ("activitylist", "'start': '0'"): (200, [brick]),
        ("activitylist",): (200, []),
        ("activity/70",): (200, {"metadataDTO": {"childIds": [71, 72]}}),
        ("activity/71",): (200, leg("cycling", 10, duration=3600)),
        ("activity/72",): (run_status, leg("running", 11, duration=1800, distance=5000)),
    }
    assert pull(home)[0].ok
    assert (held(home, "sport"), held(home, "load")) == (sports, loads)
    assert held(home, "distance_m", sport="run") == [5000] * (run_status == 200)


def test_a_403_costs_one_call_and_403s_on_all_end_the_pull(home, watch):
    watch.data[("usersummary", str(DAY))] = 200, {"calendarDate": str(DAY), "totalSteps": 900}
    watch.faults[("hrv-",)] = 403, {}
    (result,) = pull(home, back=9)
    assert result.ok and "(HTTP 403): hrv data" in result.message
    assert sum("hrv-" in request.path for request in watch.requests) == 3
    watch.faults = {(part,): (403, {}) for part in ("hrv-", "usersummary", "Sleep", "readiness")}
    (result,) = pull(home, DAY + timedelta(1))
    assert not result.ok and "HTTP 403" in result.message and "connection" not in result.message
    assert (held(home, "steps"), max(held(home, "date", kind="pulled"))) == ([900], DAY)


def test_a_library_without_a_method_that_we_watch_is_refused(home, watch, monkeypatch):
    from garminconnect.client import Client

    monkeypatch.setattr(Client, "_refresh_di_token", None)
    assert "has no `_refresh_di_token`" in pull(home)[0].message and not watch.requests


def test_a_reading_cleared_at_the_vendor_goes(home, icu, ring, watch, monkeypatch):
    monkeypatch.setenv("HAI_OURA_TOKEN", "access-0")
    watch.data[("hrv-",)] = 200, {"hrvSummary": {"calendarDate": str(DAY), "lastNightAvg": 50}}
    ring.data["sleep"] = [NIGHT | {"average_hrv": 40}]
    pull(home)
    assert sorted(held(home, "hrv_rmssd_ms")) == [40, 50, 61]
    icu.data["wellness"][0]["hrv"], ring.data["sleep"], watch.data = None, [], {}
    assert all(result.ok for result in pull(home))
    assert (held(home, "hrv_rmssd_ms"), held(home, "sleep_hours")) == ([], [7.5])
    assert held(home, "sport") == ["run"]


def test_a_scope_that_oura_lacks_costs_no_token_and_no_second_history(home, ring):
    oura.save(home, oauth.App("app", "secret"), oauth.Grant("access-0", "refresh-0", None))
    ring.withheld = ("workout", "rest_mode_period")
    assert all("shares no workouts" in pull(home, back=30)[0].message for _ in range(2))
    assert held(home, "kind") == ["day"] and not ring.asked("token")
    ring.withheld = ()
    for _ in range(3):
        pull(home, back=30)
    starts = [request.query["start_date"][5:] for request in ring.asked("workout")]
    assert starts == ["02-07", "03-06", "03-06", "02-07", "03-06"]


def test_oura_gives_the_vitals_that_it_may(home, ring):
    ring.data["daily_spo2"] = [{"day": str(DAY), "spo2_percentage": {"average": 96.5}}]
    ring.data["vO2_max"] = [{"day": str(DAY), "vo2_max": 48}]
    ring.withheld = ("daily_spo2",)
    oura.save(home, oauth.App("app", "secret"), oauth.Grant("access-0", "refresh-0", None))
    assert pull(home)[0].ok and not ring.asked("token")
    assert (held(home, "spo2_pct"), held(home, "vo2max")) == ([], [48])
    ring.withheld = ()
    pull(home)
    assert (held(home, "spo2_pct"), held(home, "sleep_hours")) == ([96.5], [7.5])


def test_a_locked_keyring_ends_the_pull_with_a_message(hai, home, icu, vault, monkeypatch):
    hai("auth", "intervals-icu", "--api-key-env", "HAI_INTERVALS_API_KEY")
    monkeypatch.delenv("HAI_INTERVALS_API_KEY")
    dialog, opened = threading.Event(), []
    vault.get_password = lambda *_: opened.append(1) or dialog.wait()
    for name in ("KEYRING_WAIT_S", "DIALOG_WAIT_S", "_given_up_until"):
        monkeypatch.setattr(credentials, name, 0.1)
    try:
        assert all("it is locked" in pull(home)[0].message for _ in range(2))
    finally:
        dialog.set()
    assert len(opened) == 1


def test_garmin_asks_for_the_code_once_and_reuses_its_tokens(hai, home, watch, monkeypatch):
    watch.ask_for_code()
    assert "one-time code" in pull(home)[0].message
    monkeypatch.setattr(sys, "stdin", io.StringIO("invented-password\n123456\n"))
    assert hai("auth", "garmin", "--email", "athlete@example.com", "--password-stdin").code == 0
    monkeypatch.delenv("HAI_GARMIN_PASSWORD")
    assert pull(home)[0].ok and len(watch.asked("login")) == 2


def test_garmin_replaces_old_tokens_and_keeps_what_came_before_a_failure(home, watch):
    pull(home)
    saved = credentials.load(home, garmin.GARMIN, "tokens")
    saved["session"] = '{"oauth_token": "from garth"}'
    credentials.save_tokens(home, garmin.GARMIN, saved)
    watch.data[("usersummary", str(DAY))] = 200, {"calendarDate": str(DAY), "totalSteps": 900}
    watch.data[("usersummary", "03-09")] = 429, {}
    (result,) = pull(home, back=3)
    assert not result.ok and "HTTP 429" in result.message
    assert (held(home, "steps"), held(home, "date", kind="pulled")) == ([900], [DAY])


GARMIN_PATHS = {"user": "usersummary", "sleep": "dailySleep", "hrv": "hrv-", "weigh": "weight-"}


def test_recorded_replies_give_the_expected_facts(shared, home, icu, ring, watch, monkeypatch):
    monkeypatch.setenv("HAI_OURA_TOKEN", "access-0")
    facts = json.loads((shared / "samples/expected.json").read_text())
    vendors = {"intervals_api": "intervals_icu", "oura_api": "oura", "garmin_api": "garmin"}
    for fact in facts:
        path, day = shared / "samples" / fact["file"], date.fromisoformat(fact["date"])
        if not (source := vendors.get(path.parent.name)):
            continue
        reply = json.loads(path.read_text())
        icu.data = {"wellness": [], "activities": []} | {path.stem: reply}
        ring.data = {path.stem: reply["data"]} if source == "oura" else {}
        watch.data = {(GARMIN_PATHS.get(path.stem.split("_")[0], "'start': '0'"),): (200, reply)}
        assert pull(home, day, only=source)[0].ok
        if fact["field"] == "run_distance_m":
            found = held(home, "distance_m", date=day, source=source, sport="run")
        else:
            found = held(home, fact["field"], date=day, source=source)
        assert (sum(found) if found else None) == pytest.approx(fact["value"], abs=0.06), fact
