"""The morning run: fetch, run the graph through Dagster with its checks, and issue the plan."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

from domains.vocabulary import DOMAIN_NAMES
from health_assets.home import DEFAULT_USER_ID, Home
from health_assets.orchestration.runs import run_days, start_checks

if TYPE_CHECKING:
    from checks.validator import Validator
    from health_assets.importing import ImportReport
    from health_assets.plans.issuing import Issued
    from health_assets.pulling import SyncResult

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
    dropped: "ImportReport | None"
    syncs: "list[SyncResult]"
    issued: "Issued"

    @property
    def stored_data_note(self) -> str | None:
        failed = [sync.message for sync in self.syncs if not sync.ok]
        if failed:
            return " ".join(("This plan is from stored data.", *failed))
        return None if self.syncs else NO_LIVE_SOURCE


def daily(home: Home, request: Request) -> Morning:
    with start_checks() as validator, ExitStack() as held:
        return _daily(home, request, validator, held)


def _daily(home: Home, request: Request, validator: "Validator", held: ExitStack) -> Morning:
    from health_assets.importing import import_drop_folder
    from health_assets.plans.issuing import issue
    from health_assets.pulling import pull_live
    from health_assets.settings.load import load_settings
    from health_assets.store.database import connect_unguarded

    day, settings = request.day, load_settings(home)
    dropped = import_drop_folder(home, settings) if request.pull else None
    for file in dropped.files if dropped else ():
        if file.error:
            log.warning("%s was not imported. %s", file.file, file.error)
    syncs = []
    # The asset pulls as far back as the settings say, so another reach is fetched here.
    pull_here = request.pull and request.history_days is not None
    if pull_here:
        syncs = pull_live(
            home, settings, day, day, request.source, history_days=request.history_days
        )
    run = run_days(
        home,
        day,
        day,
        pull=request.pull and not pull_here,
        only_source=request.source,
        issue=False,
        validator=validator,
        # One connection for the second that remains: each close would write a checkpoint.
        after_fetch=lambda: held.enter_context(connect_unguarded(home)),
    )
    issued = issue(
        home,
        day,
        expected=request.expected,
        user_id=request.user_id,
        agent_version=request.agent_version,
    )
    return Morning(request, run.run_id, dropped, [*syncs, *run.syncs], issued)


def report(home: Home, morning: Morning, gaps: dict[str, Any]) -> dict[str, Any]:
    request, issued = morning.request, morning.issued
    gate, complete = issued.gate, issued.gate.status == "complete"
    events = [item.review_event_id for item in issued.plan.recommendations] if complete else []
    synthesized = {"status": "ran", **issued.as_json()} if complete else None
    return {
        "as_of_date": request.day,
        "user_id": request.user_id,
        "base_dir": home.journal_dir,
        "db_path": home.db_path,
        "expected_domains": gate.expected,
        "overall_status": gate.status,
        "run_id": morning.run_id,
        "stages": {
            "pull": {
                "status": _pull_status(morning.syncs),
                "note": morning.stored_data_note,
                "syncs": [asdict(sync) for sync in morning.syncs],
                "drop_folder": morning.dropped and morning.dropped.as_json(),
            },
            "clean": {"status": "ran"},
            "snapshot": {"status": "ran", "domains_in_bundle": DOMAIN_NAMES, "full_bundle": True},
            "gaps": {"status": "ran", **gaps},
            "proposal_gate": {"status": gate.status, **asdict(gate), "missing": gate.missing},
            "synthesize": (synthesized or {"status": f"skipped_{gate.status}"})
            | {"hint": gate.hint},
            "reviews": {"status": "ran" if complete else "skipped", "scheduled_event_ids": events},
        },
    }


def _pull_status(syncs: "list[SyncResult]") -> str:
    worked = [sync.ok for sync in syncs]
    if not worked:
        return "skipped"
    return "ran" if all(worked) else "partial" if any(worked) else "failed"
