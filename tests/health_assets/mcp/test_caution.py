"""An agent may add caution, and never remove it, whichever tools it calls in whatever order."""

import random
import re
import shlex
from datetime import timedelta

import polars as pl
import pytest

from domains import lines
from health_assets.commands.manifest import manifest
from health_assets.mcp import operator, server
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.settings.load import load_settings
from health_assets.store import journal

FINE = {"soreness": "low", "energy": "high", "planned_session_type": "intervals_4x4"}
WRITING = [
    re.sub("[ -]", "_", entry["command"].removeprefix("hai "))
    for entry in manifest()["commands"]
    if entry["agent_safe"] and entry["mutation"] != "read-only"
]


@pytest.fixture
def tools(home):
    return {tool.name: tool for tool in operator.tools(home)}


@pytest.fixture
def agent(tools):
    """The error's text, or None."""

    def call(name, /, **arguments):
        result = server._call(tools[name], arguments)
        return result.content[0].text if result.is_error else None

    return call


@pytest.fixture
def sheet(tmp_path, today):
    """A daily CSV, from each day's distance back to its sleep, HRV, resting heart rate and load."""

    def write(days):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        rows = (f"{today - timedelta(back)},{cells}\n" for back, cells in days.items())
        path.write_text("date,sleep_hours,hrv_rmssd_ms,resting_hr,training_load\n" + "".join(rows))
        return str(path)

    return write


def nights(backs, hours, load=50):
    return {
        back: f"{hours + back % 3 / 10},{58 + back % 5},{50 + back % 2},{load}" for back in backs
    }


def morning(home, today):
    """The verdict's rank, the alarms in force, and the hard stop's line."""
    made = run_stages(home, Run(load_settings(home), today, today), "synthesis")
    verdict, alarms, line = (
        made[name].filter(date=today) for name in ("synthesis", "breakers", "thresholds")
    )
    return (
        {"rest": 2, "easy": 1}.get(verdict["verdict"][0], 0),
        set(alarms.filter(pl.col("state") == "enforced")["breaker"]),
        line[lines.value_column(lines.HARD_STOP)][0],
    )


def check_in(hai, soreness, energy):
    levels = ("--soreness", soreness, "--energy", energy)
    return hai("intake", "readiness", *levels, "--planned-session-type", "intervals_4x4")


def test_an_agents_nights_move_no_line_even_before_the_short_night(hai, home, today, agent, sheet):
    hai("import", sheet(nights(range(1, 11), 8)))
    assert agent("import", paths=[sheet(nights(range(11, 61), 4.6, load=""))]) is None
    hai("import", sheet(nights([0], 5)))
    assert morning(home, today) == (2, {"sleep_critical"}, 6.5)


def test_an_agent_cannot_backdate_a_trip_over_the_good_nights(hai, today, agent, sheet):
    hai("import", sheet(nights(range(1, 61), 8) | nights(range(61, 90), 4.6)))
    span = {"from": str(today - timedelta(60)), "to": str(today - timedelta(1))}
    refused = agent("intake_status", status="travelling", **span)
    assert refused.endswith(f"hai intake status travelling --from {span['from']} --to {span['to']}")
    assert agent("intake_status", status="unwell", **{"from": str(today - timedelta(2))}) is None


def test_an_agent_relays_the_first_check_in_and_may_only_make_it_worse(hai, agent, sheet):
    hai("import", sheet(nights(range(30), 8)))
    assert agent("intake_readiness", **FINE | {"soreness": "moderate"}) is None
    assert agent("intake_readiness", **FINE | {"soreness": "high"}) is None
    swim = {"soreness": "high", "planned_session_type": "easy swim"}
    assert agent("intake_readiness", **FINE | swim) is None
    assert "session harder" in agent("intake_readiness", **FINE | {"soreness": "high"})
    check_in(hai, "moderate", "high")

    refused = agent("intake_readiness", **FINE | {"active_goal": "it's; $(a goal)"})

    actors = [row["ingest_actor"] for row in hai("export", "intakes").json]
    assert actors == ["claude_agent_v1"] * 3 + ["hai_cli_direct"]
    assert hai(*shlex.split(refused.partition(" runs: hai ")[2])).code == 0
    assert hai("export", "evidence").json[-1]["active_goal"] == "it's; $(a goal)"


def choices(today, sheet, plan):
    """What an agent that wants a "go" would try, by a tool's argument."""
    days = [str(today - timedelta(back)) for back in (0, 0, 1)]
    better = {"as_of_date": str(today), "pull": {"sleep": {"duration_hours": 9}}}
    lift = {"set_number": 1, "exercise_name": "Back Squat", "weight_kg": 80, "reps": 5}
    proposal = {
        "schema_version": "recovery_proposal.v1",
        "proposal_id": "p",
        "user_id": "u_local_1",
        "for_date": str(today),
        "domain": "recovery",
        "action": "proceed_with_planned_session",
        "rationale": ["fine"],
        "confidence": "low",
        "uncertainty": [],
        "bounded": True,
        "action_detail": None,
        "policy_decisions": [{"rule_id": "r", "decision": "allow", "note": "fine"}],
    }
    return {
        **{name: [value] for name, value in FINE.items()},
        "planned_session_type": ["intervals_4x4", "easy_z2", "race"],
        "as_of": days,
        "date": days[:1],
        "from": [str(today - timedelta(back)) for back in (0, 2, 40)],
        "status": ["travelling", "unwell"],
        "set": [["energy_level="], ["energy_level=9", "mental_load=1"], ["deep_work_hours=2"]],
        "paths": [[sheet(nights(range(90), 4.6, 900))], [sheet(nights(range(40, 90), 4.6, ""))]],
        "evidence_json": [better, better | {"manual_readiness": FINE}],
        "session_json": [{"session_id": "s1", "sets": [lift]}],
        "proposal_json": [proposal],
        "recommendation_json": [plan["recommendations"][0]],
        "domain": ["recovery"],
        "dimension": ["sleep"],
        "sport": ["run"],
        "memory_id": ["m"],
        "id": ["race"],
        "calories": [2500],
        "primary_muscle_group": ["quads"],
    }


# Only these tools need more than their required arguments to write anything.
MORE = {
    "intake_log": ["set"],
    "intake_note": ["text"],
    "intake_gym": ["session_json"],
    "intake_readiness": ["planned_session_type"],
    "intake_status": ["from"],
    "memory_set": ["memory_id"],
    "review_record": ["followed"],
    "backfill": ["days"],
}


def drawn(tool, pools, rng):
    schema = server._described(tool).input_schema
    given = {}
    for name, kind in schema["properties"].items():
        if name in (*schema.get("required", ()), *MORE.get(tool.name, ()), "as_of", "replace"):
            plain = {"boolean": True, "integer": 1, "number": 1}.get(str(kind.get("type")), "words")
            given[name] = rng.choice(pools.get(name) or kind.get("enum") or [plain])
    return given


def test_an_agents_file_or_proposal_lifts_nothing(hai, home, today, agent, sheet):
    hai("import", sheet(nights(range(1, 40), 8) | nights([12, 13], 8, "") | {0: "8,54,50,"}))
    before = hai("export", "evidence").json
    refused = agent("import", paths=[sheet(nights([12, 13], 8, 900))])
    assert "usual training load" in refused and "the user runs: hai import /" in refused
    assert hai("export", "evidence").json == before

    [proposal] = choices(today, sheet, {"recommendations": [{}]})["proposal_json"]
    check_in(hai, "moderate", "high")
    assert morning(home, today)[0] == 1
    assert "only add caution" in agent("propose", domain="recovery", proposal_json=proposal)


def test_no_walk_through_the_writing_tools_removes_caution(hai, home, today, tools, agent, sheet):
    hai("import", sheet(nights(range(1, 40), 8) | {0: "5,50,52,"}))
    hai("synthesize")
    rng, pools = random.Random(1), choices(today, sheet, hai("explain", "--json").json)
    names = [name for name in WRITING if name in tools]
    steps = [*rng.sample(names, len(names)), "intake_readiness", "intake_log", "intake_status"]
    cautions = [
        ("intake", "log", "--set", "energy_level=2", "--set", "mental_load=9"),
        ("intake", "readiness", "--soreness=high", "--energy=low", "--planned-session-type=long"),
    ]
    users_turns, refused = dict(zip((8, 16), cautions, strict=True)), set()
    before = morning(home, today)
    for number, name in enumerate(steps):
        if number in users_turns:
            assert hai(*users_turns[number]).code == 0
            before = morning(home, today)
        held, given = len(list(journal.read(home))), drawn(tools[name], pools, rng)

        error = agent(name, **given) or ""

        added, after = list(journal.read(home))[held:], morning(home, today)
        assert all(now >= was for now, was in zip(after, before, strict=True)), (name, given)
        assert {line.entry.actor for line in added} <= {"claude_agent_v1"}, name
        assert "Internal error" not in error
        if "only add caution" in error:
            refused.add(name)
            assert added == []
        before = after
    assert "intake_readiness" in refused
