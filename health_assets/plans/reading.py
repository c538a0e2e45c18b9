"""Plans from the store's rows. Needs no Polars, so that reading one is quick."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import chain
from typing import Any

from health_assets.base import clock
from health_assets.pipeline.lifts import with_lifts
from health_assets.pipeline.refresh import refresh
from health_assets.plans.document import Plan, build, proposal_from
from health_assets.settings.units import chosen_units
from health_assets.store.database import Store
from synthesis.advice.model import Advised
from synthesis.morning.records import (
    Endurance,
    Firing,
    Line,
    Override,
    Recommendation,
    RuleCard,
    Tonight,
    TrippedBreaker,
)

DAY_TABLES = ("snapshot", "thresholds", "proposals", "breakers", "synthesis", "advice")
_ISSUED_ADVICE = """
    SELECT date, document -> 'advice' AS advice, CASE WHEN advice IS NULL THEN document END
    FROM current_plans WHERE date BETWEEN ? AND ?
"""
_JSON_COLUMNS = frozenset(
    {"action_detail", "ceilings", "recommended_ceilings"}
    | {"field_sources", "yesterday_field_sources"}
)


def issued_plan(store: Store, day: date) -> Plan | None:
    document = store.value("SELECT arg_max(document, seq) FROM issued_plans WHERE date = ?", day)
    return Plan.from_json(document) if document else None


def plan_versions(store: Store, day: date) -> list[Plan]:
    """Every plan issued for the day, oldest first."""
    rows = store.rows("SELECT seq, document FROM issued_plans WHERE date = ?", day)
    return [Plan.from_json(row["document"]) for row in sorted(rows, key=lambda row: row["seq"])]


def advice_between(store: Store, first: date, last: date) -> list[Advised]:
    """What each day was told: a past day's issued rows, else the table's. The tables must be fresh.

    Today's are the newest, as `hai today` shows them even before they are issued.
    """
    span = (first, min(last, clock.today(store.home) - timedelta(1)))
    issued = {
        day: [Advised.of(row) for row in json.loads(rows)]
        if rows
        else Plan.from_json(document).advice
        for day, rows, document in store.db.execute(_ISSUED_ADVICE, span).fetchall()
    }
    held = store.rows("SELECT * FROM advice WHERE date BETWEEN ? AND ?", first, last)
    rows = [Advised.of(row) for row in held if not issued.get(row["date"])]
    return sorted((*rows, *chain(*issued.values())), key=lambda row: row.date)


def reconstructed(store: Store, day: date) -> Plan:
    refresh(store, reach=day)
    # In the order written, which DuckDB keeps. An ORDER BY would double the time.
    snapshot, thresholds, proposals, breakers, synthesis, advice = (
        store.rows(f"SELECT * FROM {table} WHERE date = ?", day) for table in DAY_TABLES
    )
    overrides = [build(Override, entry.data) for entry in store.entries("override", day, day)]
    rulebook = store.rows("SELECT * FROM rulebook")
    decided = (proposals, breakers, synthesis, advice)
    plan = assemble(snapshot[0], thresholds[0], *decided, rulebook, overrides)
    return replace(plan, units=chosen_units(store.home), advice=with_lifts(store, plan.advice))


def assemble(
    snapshot: Mapping[str, Any],
    thresholds: Mapping[str, Any],
    proposals: Sequence[Mapping[str, Any]],
    breakers: Sequence[Mapping[str, object]],
    synthesis: Sequence[Mapping[str, Any]],
    advice: Sequence[Mapping[str, object]],
    rulebook: Sequence[Mapping[str, Any]],
    overrides: Sequence[Override] = (),
) -> Plan:
    """One day's rows of each table, as a plan."""
    proposed = {row["domain"]: proposal_from(decoded(row)) for row in proposals}
    recommendations = [
        build(
            Recommendation,
            decoded(row) | {"proposal": p, "rationale": p.rationale, "uncertainty": p.uncertainty},
        )
        for row in synthesis
        for p in [proposed[row["domain"]]]
    ]
    firings = [
        build(Firing, firing | {"domain": row["domain"]})
        for row in synthesis
        for firing in row["firings"] or ()
    ]
    tripped = [build(TrippedBreaker, decoded(row)) for row in breakers]
    named = {firing.rule_id for firing in firings} | {breaker.breaker for breaker in tripped}
    named |= {item.rule_id for p in proposed.values() for item in p.policy_decisions}
    day = synthesis[0] if synthesis else _without_proposals(tripped)
    return Plan(
        snapshot["date"],
        recommendations,
        verdict=day["verdict"],
        verdict_basis=day["verdict_basis"],
        voting_sport=day["voting_sport"],
        signals={name: value for name, value in decoded(snapshot).items() if name != "date"},
        firings=firings,
        breakers=tripped,
        overrides=list(overrides),
        rules={row["rule_id"]: build(RuleCard, row) for row in rulebook if row["rule_id"] in named},
        decided_by=day.get("decided_by"),
        lines=_lines(thresholds, rulebook),
        endurance=_endurance(snapshot, day),
        allows=day.get("allows"),
        tonight=next((Tonight(**row["tonight"]) for row in synthesis if row["tonight"]), None),
        advice=[Advised.of(row) for row in advice],
    )


def _endurance(snapshot: Mapping[str, Any], day: Mapping[str, Any]) -> Endurance | None:
    found = (day.get(f"endurance_{name}") for name in ("action", "vote", "status", "concerns"))
    action, vote, status, concerns = found
    if not (action and status):
        return None
    return Endurance(snapshot["endurance_sport"], action, vote, status, concerns or [])


def _lines(thresholds: Mapping[str, Any], rulebook: Sequence[Mapping[str, Any]]) -> dict[str, Line]:
    """The line of every rule as the settings fix it, unless it follows the person."""
    fixed = {r["setting"].replace(".", "_"): build(Line, r) for r in rulebook if r["setting"]}
    own = {
        name: Line(value, origin)
        for name, value in thresholds.items()
        if (origin := thresholds.get(f"{name}_origin"))
    }
    both = own.keys() & fixed.keys()
    return (
        fixed | own | {n: replace(fixed[n], value=own[n].value, origin=own[n].origin) for n in both}
    )


def decoded(row: Mapping[str, object]) -> dict[str, Any]:
    """A table's row as plain JSON values."""

    def plain(name: str, value: object) -> object:
        if name in _JSON_COLUMNS and isinstance(value, str):
            return json.loads(value)
        if name == "bands" and isinstance(value, list):
            return {each["band"]: each["value"] for each in value}
        return value.isoformat() if isinstance(value, date) else value

    return {name: plain(name, value) for name, value in row.items()}


def _without_proposals(tripped: Sequence[TrippedBreaker]) -> dict[str, str | None]:
    # The hard stop does not wait for an agent.
    stopped = any(breaker.authority == "hard_stop" for breaker in tripped)
    verdict, basis = ("rest", "votes") if stopped else ("no_call", "missing")
    return {"verdict": verdict, "verdict_basis": basis, "voting_sport": None}
