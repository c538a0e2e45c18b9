import logging
from dataclasses import asdict
from datetime import date
from typing import Annotated

import typer

from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.commands import options
from health_assets.commands.documents import Document, document_option
from health_assets.commands.registry import Reply, command
from sources.errors import Exit, InputError

_NOTHING_PULLED = (
    "Nothing was pulled, so this is stored data. `hai auth status` shows how to set up a live "
    "source, and `hai import FILE` reads an export."
)
_NO_DEFAULT = "No check-in is made up for you. Give yours with `hai intake readiness`."
log = logging.getLogger(__name__)


@command(
    "pull", mutation="writes-sync-log", idempotent="yes", agent_safe=True, also_exits=Exit.TRANSIENT
)
def pull(
    home: Home,
    day: Annotated[date | None, options.date_option("--date", help="Default: today.")] = None,
    source: options.Source = None,
    live: options.Live = False,
    history_days: options.HistoryDays = None,
    check_in_json: Annotated[
        Document | None,
        document_option("--manual-readiness-json", help="A check-in to pass on in the JSON."),
    ] = None,
    default_check_in: Annotated[
        bool,
        typer.Option("--use-default-manual-readiness", help="Accepted, and makes none up."),
    ] = False,
    user_id: options.UserId = DEFAULT_USER_ID,
) -> Reply:
    """Fetch from the live sources and store it. The JSON is the day's evidence, as then held.

    Example: hai pull --source intervals_icu
    """
    from health_assets.ingest.live import pull_live
    from health_assets.ingest.live.document import evidence_document
    from health_assets.settings.load import load_settings

    day = options.day_or_today(home, day, "--date")
    check_in = check_in_json.read() if check_in_json else None
    if check_in_json and not isinstance(check_in, dict):
        raise InputError(f'{check_in_json.name} must be one JSON object, as {{"soreness": "low"}}.')
    if default_check_in and check_in is None:
        log.warning("%s", _NO_DEFAULT)
    only = source or ("garmin_live" if live else None)
    syncs = pull_live(home, load_settings(home), day, day, only, history_days=history_days)
    failed = [sync for sync in syncs if not sync.ok]
    for message in [sync.message for sync in failed] if syncs else [_NOTHING_PULLED]:
        log.warning("%s", message)
    pulled = [sync for sync in syncs if sync.ok]
    data = {
        "as_of_date": day,
        "user_id": user_id,
        "source": pulled[0].source if len(pulled) == 1 else "stored",
        "manual_readiness": check_in,
        "pull": evidence_document(home, day, history_days),
        "syncs": [asdict(sync) for sync in syncs],
    }
    text = "\n".join(sync.message for sync in pulled) or "Stored data is unchanged."
    if not pulled and any(sync.days for sync in failed):
        text = "Pulled in part."
    return Reply(data, text, min((sync.exit for sync in failed), default=Exit.OK))
