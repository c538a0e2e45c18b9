import json
import random
from dataclasses import replace

import polars as pl
import pytest

from domains.catalogue import ACTIONS
from domains.vocabulary import (
    CONFIDENCES,
    DEFER,
    EASY_AEROBIC,
    ESCALATE,
    MOBILITY,
    MODERATE_LOAD,
    PROCEED,
    REPAY_SLEEP,
    REST,
    RUN,
    SESSION_TYPES,
    TECHNIQUE,
    TEMPO,
    ZONE_2,
)
from sources.errors import HaiError
from synthesis.ladders import LADDERS, rung
from synthesis.phases import phase_b
from synthesis.verdict import VOTES
from synthesis.x_rules import X_RULES
from tests.support.mornings import GOOD_HRV, RESTED, frames_of, planned, settings_of, slept

CAUSES = ("sleep", "fuel", "load", "sequencing", "recovery", "mind", "energy")
PLANS = (None, *SESSION_TYPES, "hill sprints, 2 min rest", "Rest day")
AGENT_ONLY = settings_of(proposals="agent")


def plan(session):
    return {"planned_session_type": session}


def training(morning):
    return tuple(morning.action(domain) for domain in LADDERS)


def random_morning(rng):
    def maybe(*values):
        return rng.choice([None, *values])

    domains = rng.sample(list(ACTIONS), rng.randint(0, 6))
    return {
        **rng.choice([{}, RESTED, RESTED]),
        **rng.choice([{}, GOOD_HRV]),
        **plan(rng.choice(PLANS)),
        "acwr_ratio": maybe(0.9, 1.35, 1.7),
        "body_battery": maybe(10, 25, 80),
        "resting_hr_spike_days": maybe(0, 4),
        "energy_level": maybe(2, 8),
        "rolling_7d_sleep_debt": maybe(2, 9),
        "overridden": rng.sample(CAUSES, rng.randint(0, 3)),
        "agent": {d: (rng.choice(ACTIONS[d]), rng.choice(CONFIDENCES)) for d in domains},
    }


@pytest.mark.parametrize("mode", ["default", "agent"])
def test_nothing_gives_a_hard_session_after_a_night_under_the_line(mode):
    rng = random.Random(4)
    lenient = {"x_rules": {"x1b": {"sleep_debt_trigger_band": "none"}}}
    settings = settings_of(proposals=mode, synthesis=lenient | {"lift": {"hrv_ratio_above": 0.01}})
    mornings = [random_morning(rng) | slept(rng.uniform(0.5, 6.49)) for _ in range(1500)]
    allowed = {"recovery": {REST}, "running": {REST, DEFER}, "strength": {TECHNIQUE, REST, DEFER}}
    results = [
        pair for pair in zip(mornings, planned(mornings, settings), strict=True) if pair[1].plan
    ]
    assert len(results) > 1000
    for given, morning in results:
        assert morning.verdict == "rest"
        resting = given["planned_session_type"] in ("rest", "Rest day")
        spared = {PROCEED, RUN, ESCALATE, DEFER} if resting else set()
        for domain in LADDERS.keys() & morning.plan.keys():
            assert morning.action(domain) in allowed[domain] | spared, given


@pytest.mark.parametrize(
    ("metric", "worsening"),
    [
        ("sleep_duration", (8, 6.5, 6.4, 3)),
        ("unrepaid_sleep_debt", (0, 4.9, 5, 12)),
        ("rolling_7d_sleep_debt", (0, 8, 8.1, 20)),
        ("consecutive_poor_sleep", (0, 1, 2, 6)),
        ("hrv_above_red_line_ms", (20, 0.1, 0, -5)),
        ("energy_level", (9, 4, 3, 1)),
        ("load_ratio", (1, 1.5, 1.6, 3)),
    ],
)
def test_a_worse_metric_never_gives_a_higher_ceiling(metric, worsening):
    rng = random.Random(metric)
    bases = [random_morning(rng) for _ in range(60)]
    results = planned([base | {metric: value} for base in bases for value in worsening])
    tightened = 0
    for start in range(0, len(results), len(worsening)):
        run = results[start : start + len(worsening)]
        for domain, ladder in LADDERS.items():
            rungs = [rung(domain, day.plan[domain]["ceiling"] or ladder[0]) for day in run]
            assert rungs == sorted(rungs)
            tightened += rungs[0] < rungs[-1]
        caution = [VOTES.index(day.verdict) for day in run if day.verdict != "no_call"]
        assert caution == sorted(caution)
    assert tightened


def test_ceilings():
    poor, spent = {"consecutive_poor_sleep": 2}, {"energy_level": 2}
    spike = {"acwr_ratio": 1.6}
    cases = [
        (RESTED, (PROCEED, RUN, PROCEED)),
        (RESTED | poor, (ZONE_2, EASY_AEROBIC, MODERATE_LOAD)),
        (RESTED | poor | GOOD_HRV, (PROCEED, RUN, PROCEED)),
        (RESTED | poor | {"rolling_7d_sleep_debt": 9}, (MOBILITY, REST, TECHNIQUE)),
        (RESTED | poor | plan("easy_z2"), (PROCEED, RUN, PROCEED)),
        (RESTED | spent | plan("easy_z2"), (REST, REST, REST)),
        (RESTED | spent | plan("rest"), (PROCEED, RUN, PROCEED)),
        (RESTED | spent | spike, (ESCALATE, ESCALATE, ESCALATE)),
        (RESTED | spike | slept(5.0), (REST, REST, TECHNIQUE)),
        (spent, (DEFER, DEFER, DEFER)),
        (slept(5.0), (REST, DEFER, DEFER)),
    ]
    results = planned([given for given, _ in cases])
    assert [training(morning) for morning in results] == [actions for _, actions in cases]
    lowered, beside, stopped = results[1].plan["running"], results[7].plan["running"], results[8]
    assert lowered["changed_by"] == lowered["ceiling_by"] == "consecutive_poor_sleep"
    assert json.loads(lowered["action_detail"])["reason_token"] == "consecutive_poor_sleep"
    assert (beside["ceiling"], beside["changed_by"]) == (REST, None)
    assert stopped.proposals["running"]["escalation_state"] == "enforced"


def test_verdicts():
    no_runs = {"run_days_28d": 3}
    tired_legs = {"yesterday_quads_volume": 3000}
    hard_run = {"yesterday_vigorous_intensity_min": 30}
    cases = [
        (RESTED, "go", "votes"),
        ({}, "no_call", "missing"),
        (RESTED | tired_legs, "easy", "votes"),
        (RESTED | tired_legs | no_runs, "go", "votes"),
        (RESTED | hard_run, "go", "votes"),
        (RESTED | hard_run | plan("strength_lower"), "easy", "votes"),
        (RESTED | hard_run | plan(None) | {"strength_days_28d": 20}, "easy", "votes"),
        (RESTED | {"soreness_self_report": "high"} | plan(None), "easy", "votes"),
        (RESTED | {"short_nights_last_7": 4}, "easy", "votes"),
        (RESTED | {"acwr_ratio": 1.6}, "easy", "votes"),
        (RESTED | {"resting_hr_spike_days": 3}, "rest", "votes"),
        (RESTED | {"body_battery": 10, "acwr_ratio": 1.6}, "rest", "votes"),
        (RESTED | {"high_stress_streak_days": 6}, "go", "votes"),
        ({"acwr_ratio": 1.299}, "go", "load_alone"),
        ({"acwr_ratio": 1.3}, "easy", "load_alone"),
        ({"acwr_ratio": 1.6, "overridden": ["load"]}, "go", "load_alone"),
        ({"energy_level": 2}, "rest", "votes"),
        (plan("rest"), "rest", "planned_rest"),
        (RESTED | plan("easy_z2") | {"consecutive_poor_sleep": 2}, "go", "easy_as_planned"),
        (RESTED | plan("easy_z2") | {"energy_level": 2}, "rest", "votes"),
    ]
    results = planned([given for given, *_ in cases])
    assert [(day.verdict, day.basis) for day in results] == [case[1:] for case in cases]
    assert results[8].action("sleep") == REPAY_SLEEP


def test_every_firing_is_recorded_with_its_state_and_reading():
    short = RESTED | slept(6.8) | {"body_battery": 10}
    held, freed = planned([short, short | {"overridden": ["recovery"]}])
    assert held.firings("recovery") == {"X1a": "outranked", "X6b": "applied"}
    assert freed.firings("recovery") == {"X1a": "applied", "X6b": "overridden"}
    assert (held.action("recovery"), freed.action("recovery")) == (ESCALATE, ZONE_2)
    firing = held.plan["recovery"]["firings"][0]
    assert (firing["reading"], firing["threshold"], firing["note"]) == (6.8, 7, "You slept 6.8 h.")


def test_an_overridden_escalation_gives_way():
    spike = RESTED | {"acwr_ratio": 1.6, "overridden": ["load"]}
    echoed = spike | {"agent": {"running": (ESCALATE, "moderate")}}
    chosen = spike | {"agent": {"running": (RUN, "moderate")}}
    default, repeated, own = planned([spike, echoed, chosen])
    assert training(default) == training(repeated) == (PROCEED, RUN, PROCEED)
    assert default.proposals["running"]["escalation_state"] == "overridden"
    assert "overrode" in repeated.proposals["running"]["set_aside"]
    assert own.action("running") == RUN


def test_an_agents_proposal_holds_only_within_the_evidence():
    def agent(confidence):
        return {"agent": {"recovery": (MOBILITY, confidence)}}

    forced = {"resting_hr_spike_days": 3}
    mornings = [RESTED | agent("low"), RESTED | agent("low") | forced, RESTED | agent("high")]
    for settings in (settings_of(), AGENT_ONLY):
        rows = [morning.proposals["recovery"] for morning in planned(mornings, settings)]
        assert [(row["author"], row["action"], row["proposal_id"]) for row in rows] == [
            ("agent", MOBILITY, "prop_01"),
            ("default", ESCALATE, None),
            ("default", PROCEED, None),
        ]
        assert rows[0]["set_aside"] is None
        assert "forces" in rows[1]["set_aside"]
        assert "caps confidence at moderate" in rows[2]["set_aside"]


def test_rules_still_read_a_domain_that_awaits_its_agent():
    running = {"agent": {"running": (TEMPO, "moderate")}}
    short, silent = planned([RESTED | slept(6.8) | running, RESTED], AGENT_ONLY)
    assert list(short.plan) == ["running"]
    assert short.action("running") == EASY_AEROBIC
    assert silent.plan == {}


def test_protein_is_raised_only_for_a_session_that_goes_ahead():
    goes, stopped = planned([RESTED, RESTED | {"energy_level": 2}])
    assert json.loads(goes.plan["nutrition"]["action_detail"]) == {
        "reason_token": "x9_training_intensity_bump",
        "protein_target_multiplier": 1.1,
    }
    assert stopped.firings("nutrition") == {}


@pytest.mark.parametrize(
    "fault", [{"tier": "soften"}, {"actions": {"running": None}}, {"actions": {"nutrition": DEFER}}]
)
def test_a_phase_b_rule_that_oversteps_aborts_the_plan(fault):
    settings = settings_of()
    rows = frames_of([RESTED], settings)[2].with_columns(
        planned_session_type=pl.lit("tempo"),
        session_intensity=pl.lit("moderate"),
        **dict.fromkeys(("session_sport", "second_session_sport"), pl.lit("run")),
        injury_bars_session=False,
        light=False,
        overridden_causes=["fuel"],
        plan_source=pl.lit("calendar"),
    )
    with pytest.raises(HaiError, match="phase_b_only_adjusts"):
        phase_b(rows, settings, [replace(X_RULES["X9"], **fault)])


def test_frames_keep_their_schema_when_empty():
    full, empty = (frames_of(days, settings_of()) for days in ([RESTED | slept(5.0)], []))
    assert [frame.schema for frame in empty] == [frame.schema for frame in full]
