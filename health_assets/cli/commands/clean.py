from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from health_assets.cli import options
from health_assets.cli.output import columns
from health_assets.cli.registry import Reply, command
from health_assets.files import read_json
from health_assets.home import DEFAULT_USER_ID, Home


@command("clean", mutation="writes-state", idempotent="yes", agent_safe=True)
def clean(
    home: Home,
    evidence_json: Annotated[Path, typer.Option(help="What `hai pull` printed.")],
    user_id: options.UserId = DEFAULT_USER_ID,
) -> Reply:
    """Store a document in the form that `hai pull` prints, and show that day's evidence.

    Example: hai clean --evidence-json pull.json
    """
    from checks.evidence import check_pull_document

    document = check_pull_document(read_json(evidence_json))
    day = options.day_or_today(home, date.fromisoformat(document.as_of_date), "as_of_date")

    from health_assets.state.cleaned import cleaned, store_document
    from health_assets.store.database import open_store

    rejected = store_document(home, document, day)
    with open_store(home) as store:
        data = cleaned(store, day, document.user_id or user_id)
    text = columns(data["cleaned_evidence"].items())
    return Reply(data | {"rejected": [asdict(value) for value in rejected]}, text)
