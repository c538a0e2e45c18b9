"""Proposals, issued plans and their outcomes, as journal entries."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from operator import attrgetter

from health_assets.ingest.reference_db import rows
from health_assets.ingest.reference_db.chains import grouped
from health_assets.ingest.reference_db.database import Tables
from health_assets.ingest.reference_db.document import Parts, document, firing
from health_assets.ingest.reference_db.ledger import entry
from health_assets.store.journal import Entry
from sources.records import Rejection

_PLAN = attrgetter("daily_plan_id")


def entries(tables: Tables) -> Iterator[Entry]:
    proposals = sorted(tables.of(rows.Proposal), key=lambda row: row.revision)
    yield from map(_proposal, proposals)
    issued = list(_plans(tables, {row.proposal_id: row for row in proposals}))
    latest: dict[date, str] = {}
    for parts in issued:
        plan = parts.plan
        id, data = plan.daily_plan_id, document(parts, latest.get(plan.for_date)).as_json()
        latest[plan.for_date] = id
        yield entry(plan, id, "plan", plan.for_date, data, plan.synthesized_at)
    yield from _outcomes(tables, issued)


def _proposal(row: rows.Proposal) -> Entry:
    data = {
        "schema_version": f"{row.payload_json.domain}_proposal.v1",
        **row.model_dump(mode="json", include={"proposal_id", "user_id", "for_date"}),
        **row.payload_json.model_dump(),
        "bounded": True,
    }
    at = row.produced_at or row.validated_at
    return entry(row, row.proposal_id, "proposal", row.for_date, data, at)


def _plans(tables: Tables, proposals: Mapping[str, rows.Proposal]) -> Iterator[Parts]:
    planned = grouped(tables.of(rows.Planned), _PLAN)
    firings = grouped(tables.of(rows.Firing), _PLAN)
    recommendations = grouped(tables.of(rows.Recommendation), _PLAN)
    events = {event.recommendation_id: event for event in tables.of(rows.ReviewEvent)}
    for plan in sorted(
        tables.of(rows.Plan),
        key=lambda row: (row.for_date, not row.superseded_by_plan_id, row.synthesized_at),
    ):
        id = plan.daily_plan_id
        if recommendations[id]:
            used = [proposals[name] for name in plan.proposal_ids_json if name in proposals]
            yield Parts(plan, used, planned[id], firings[id], recommendations[id], events)
        else:
            tables.notes.append(Rejection(plan.where, "daily_plan_id", id, "has no recommendation"))


def _outcomes(tables: Tables, issued: Sequence[Parts]) -> Iterator[Entry]:
    days = {r.recommendation_id: p.plan.for_date for p in issued for r in p.recommendations}
    # It numbers firings, and we name them.
    firings = {str(f.firing_id): firing(f).firing_id for p in issued for f in p.firings}
    for row in sorted(tables.of(rows.Outcome), key=lambda row: row.recorded_at):
        id = row.recommendation_id
        if day := days.get(id):
            data = row.model_dump(exclude={"row_number", "ingest_actor", "outcome_id"})
            if numbers := row.disagreed_firing_ids:
                data["disagreed_firing_ids"] = [firings.get(str(n), str(n)) for n in numbers]
            yield entry(
                row, f"outcome_{day}_{row.outcome_id}", "outcome", day, data, row.recorded_at
            )
        else:
            tables.notes.append(Rejection(row.where, "recommendation_id", id, "is in no plan"))
