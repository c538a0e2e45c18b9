"""The morning run: fetch, run the graph through Dagster with its checks, and issue the plan."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from datetime import date

from domains.vocabulary import DOMAIN_NAMES
from health_assets.actions.issue import Issued
from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.ingest.live import SyncResult
from health_assets.orchestration.assets import Issuing
from health_assets.orchestration.resources import Caller, Fetched, Sources
from health_assets.orchestration.runs import plan_day
from health_assets.plans.account import Account, account_for
from health_assets.plans.gaps import OpenGap, gaps_json, open_gaps
from health_assets.store.database import open_store

NO_LIVE_SOURCE = "Nothing was pulled, so this plan is from stored data."
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    day: date
    pull: bool = True
    source: str | None = None
    history_days: int | None = None
    expected: Sequence[str] = DOMAIN_NAMES
    user_id: str = DEFAULT_USER_ID
    agent_version: str | None = None


@dataclass(frozen=True)
class Morning:
    request: Request
    run_id: str
    fetched: Fetched
    issued: Issued
    gaps: list[OpenGap]
    account: Account

    @property
    def stored_data_note(self) -> str | None:
        failed = [sync.message for sync in self.fetched.syncs if not sync.ok]
        if failed:
            return " ".join(("This plan is from stored data.", *failed))
        return None if self.fetched.syncs else NO_LIVE_SOURCE


def daily(home: Home, request: Request) -> Morning:
    day, pull = request.day, request.pull
    sources = Sources(
        drop_folder=pull, live=pull, only=request.source, history_days=request.history_days
    )
    issuing = Issuing(
        domains=list(request.expected), user_id=request.user_id, agent_version=request.agent_version
    )
    with ExitStack() as stack:
        # One connection for the rest of the run, since each close would write a checkpoint.
        caller = Caller(lambda: stack.enter_context(open_store(home)))
        try:
            run_id = plan_day(home, day, sources, issuing, caller)
        finally:
            dropped = caller.fetched and caller.fetched.dropped
            for file in dropped.files if dropped else ():
                if file.error:
                    log.warning("%s was not imported. %s", file.file, file.error)
        with open_store(home) as store:
            gaps, account = open_gaps(store, day), account_for(store, day)
    assert caller.fetched and caller.issued
    return Morning(request, run_id, caller.fetched, caller.issued, gaps, account)


def as_json(home: Home, morning: Morning) -> dict[str, object]:
    fetched, issued = morning.fetched, morning.issued
    gate, complete = issued.gate, issued.gate.status == "complete"
    events = [item.review_event_id for item in issued.plan.recommendations] if complete else []
    synthesized = {"status": "ran", **issued.as_json()} if complete else None
    return {
        "as_of_date": morning.request.day,
        "user_id": morning.request.user_id,
        "base_dir": home.journal_dir,
        "db_path": home.db_path,
        "expected_domains": gate.expected,
        "overall_status": gate.status,
        "run_id": morning.run_id,
        "stages": {
            "pull": {
                "status": _pull_status(fetched.syncs),
                "note": morning.stored_data_note,
                "syncs": [asdict(sync) for sync in fetched.syncs],
                "drop_folder": fetched.dropped and fetched.dropped.as_json(),
            },
            "clean": {"status": "ran"},
            "snapshot": {"status": "ran", "domains_in_bundle": DOMAIN_NAMES, "full_bundle": True},
            "gaps": {"status": "ran", **gaps_json(morning.gaps)},
            "proposal_gate": {"status": gate.status, **asdict(gate), "missing": gate.missing},
            "synthesize": (synthesized or {"status": f"skipped_{gate.status}"})
            | {"hint": gate.hint},
            "reviews": {"status": "ran" if complete else "skipped", "scheduled_event_ids": events},
        },
    }


def _pull_status(syncs: list[SyncResult]) -> str:
    worked = [sync.ok for sync in syncs]
    if not worked:
        return "skipped"
    return "ran" if all(worked) else "partial" if any(worked) else "failed"
