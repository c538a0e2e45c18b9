import json

import pytest
from mcp import MCPError
from pydantic import ValidationError

from health_assets.actions import skills
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.commands.manifest import manifest
from health_assets.mcp.operator import tools as tools_of
from health_assets.store.database import open_store
from tests.support import sharer
from tests.support.mcp_client import connect


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home.at(tmp_path_factory.mktemp("operator") / "home")
    sharer.write(home)
    return home


@pytest.fixture(scope="module")
def operator(home):
    with connect(home, "--role", "operator") as session:
        yield session


def test_the_tools_are_the_manifests_agent_safe_commands_with_its_hints(operator):
    tools = operator.tools()
    commands = {
        entry["command"].removeprefix("hai ").replace(" ", "_").replace("-", "_"): entry
        for entry in manifest()["commands"]
    }
    assert {"daily", "today", "propose", "intake_log", "export", "patterns"} <= set(tools)
    for name, tool in tools.items():
        assert commands[name]["agent_safe"]
        assert tool.annotations.read_only_hint == (commands[name]["mutation"] == "read-only")
    assert tools["import"].annotations.idempotent_hint is True
    assert tools["intake_note"].annotations.idempotent_hint is False
    barred = {"config_set", "config_init", "share_set", "override", "auth_garmin", "init", "mcp"}
    assert barred <= set(commands) - set(tools)
    arguments = {name for tool in tools.values() for name in tool.input_schema["properties"]}
    assert not arguments & {"db_path", "base_dir", "output", "dest", "path"}


def test_the_list_is_small_and_its_hints_are_true(operator):
    tools = operator.tools()
    listed = [t.model_dump(mode="json", by_alias=True, exclude_none=True) for t in tools.values()]
    assert len(json.dumps(listed, separators=(",", ":"))) < 40_000

    def with_hint(hint):
        return {
            name for name, tool in tools.items() if getattr(tool.annotations, hint) is not False
        }

    assert with_hint("open_world_hint") == {"backfill", "daily", "pull"}
    erasing = {"calendar_remove", "demo", "memory_archive", "state_reproject"}
    assert with_hint("destructive_hint") == erasing


def test_an_argument_that_may_be_left_out_may_be_null(home):
    for tool in tools_of(home):
        optional = [
            f.alias or n for n, f in tool.arguments.model_fields.items() if not f.is_required()
        ]
        try:
            tool.arguments.model_validate(dict.fromkeys(optional))
        except ValidationError as error:
            assert {detail["type"] for detail in error.errors()} == {"missing"}, tool.name


def test_the_skills_are_prompts(operator):
    listed = operator.portal.call(operator.client.list_prompts).prompts
    assert [prompt.name for prompt in listed] == list(skills.packaged())
    assert all(prompt.description for prompt in listed)
    [message] = operator.portal.call(operator.client.get_prompt, "hai-router").messages
    assert "# Route a request" in message.content.text


def test_an_unknown_tool_or_prompt_is_an_error_of_the_protocol(operator):
    for ask in (operator.client.call_tool, operator.client.get_prompt):
        with pytest.raises(MCPError, match=r"Unknown \w+: override") as refused:
            operator.portal.call(ask, "override")
        assert refused.value.error.code == -32602


def test_a_whole_day_from_check_in_to_review(operator, home):
    today = str(clock.today(home))
    operator.data("intake_readiness", soreness="low", energy="high", planned_session_type="easy")
    operator.data("intake_note", text="--db-path=/nowhere", tags="sauna")
    lift = {"set_number": 1, "exercise_name": "Back Squat", "weight_kg": 80, "reps": 5}
    operator.data("intake_gym", session_json={"session_id": "s1", "sets": [lift]})
    operator.data("intake_log", set=["mental_load=4", "spend=12"])
    assert operator.data("daily")["overall_status"] == "complete"
    assert operator.data("today")["for_date"] == today

    with open_store(home) as store:
        [plan] = store.rows("SELECT * FROM recommendations WHERE domain = 'recovery'")
    outcome = {key: plan[key] for key in ("review_event_id", "recommendation_id", "domain")}
    outcome |= {"user_id": "u_local_1", "self_reported_improvement": True}
    for wrong in ("yes", 1):
        refused = operator.error(
            "review_record", outcome_json=outcome | {"followed_recommendation": wrong}
        )
        assert "followed_recommendation" in refused
    outcome["followed_recommendation"] = True
    operator.data("review_record", outcome_json=outcome, completed=True)
    assert operator.data("review_summary")["followed_improved"] == 1


def test_a_result_that_is_no_object_comes_under_result(operator, home):
    today = str(clock.today(home))
    [row] = operator.data("export", table="evidence", **{"from": today})["result"]
    assert row["date"] == today


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("daily", {"skip_pull": "yes"}, "boolean"),
        ("daily", {"skip_pull": 1}, "boolean"),
        ("review_record", {"outcome_json": {}, "completed": "yes"}, "boolean"),
        ("intake_stress", {"score": True}, "score"),
        ("intake_stress", {"score": "3"}, "score"),
        ("intake_stress", {"score": 9}, "score"),
        ("intake_stress", {"score": 3, "as_of": "2999-01-01"}, "future"),
        ("intake_stress", {"score": 3, "db_path": "elsewhere"}, "db_path"),
        ("intake_log", {"set": ["sleep_hours=9"]}, "sleep_hours"),
        ("propose", {"domain": "sleep", "proposal_json": "-"}, "proposal_json"),
        ("export", {"table": "plans", "output": "plans.json"}, "output"),
        ("import", {"paths": ["-"]}, "exists"),
    ],
)
def test_a_refused_call_is_a_short_error_and_records_nothing(
    tool, arguments, cause, operator, home
):
    def journal():
        return home.journal_path.exists() and home.journal_path.read_bytes()

    before = journal()
    message = operator.error(tool, **arguments)
    assert cause in message and len(message) < 400 and "Traceback" not in message
    assert journal() == before and not home.settings_path.exists()


def test_no_tool_offers_well_or_period(operator):
    tool = operator.tools()["intake_status"]
    assert tool.input_schema["properties"]["status"]["enum"] == ["unwell", "injured", "travelling"]
    assert "status" in operator.error("intake_status", status="well")
    assert operator.data("intake_status", status="travelling")["to"] is None


def test_a_long_reply_keeps_the_newest_rows_and_says_how_to_ask_for_less(operator, home):
    result = operator.call("export", table="signals")

    [text] = (part.text for part in result.content)
    data = json.loads(text)
    assert 20_000 < len(text.encode()) <= 32_000 and data == result.structured_content
    assert data["result"][-1]["date"] == str(clock.today(home))
    assert data["truncated"]["kept"]["result"].startswith(f"the newest {len(data['result'])} of")
    assert "from, to" in data["truncated"]["advice"]


def test_a_warning_comes_beside_the_result(operator):
    _, note = operator.call("pull").content
    assert note.text.startswith("Nothing was pulled")
