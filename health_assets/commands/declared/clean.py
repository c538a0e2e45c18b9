from dataclasses import asdict
from datetime import date
from typing import Annotated

from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.base.output import columns
from health_assets.commands import options
from health_assets.commands.documents import Document, document_option
from health_assets.commands.registry import Reply, command


@command("clean", idempotent="yes", agent_safe=True)
def clean(
    home: Home,
    evidence_json: Annotated[Document, document_option(help="What `hai pull` printed.")],
    user_id: options.UserId = DEFAULT_USER_ID,
) -> Reply:
    """Store a document in the form that `hai pull` prints, and show that day's evidence.

    Example: hai clean --evidence-json pull.json
    """
    from checks.evidence import check_pull_document

    document = check_pull_document(evidence_json.read())
    day = options.day_or_today(home, date.fromisoformat(document.as_of_date), "as_of_date")

    from health_assets.ingest.pulled_document import store_document
    from health_assets.reports.agent_view.cleaned import cleaned
    from health_assets.store.database import open_store

    rejected = store_document(home, document, day)
    with open_store(home) as store:
        data = cleaned(store, day, document.user_id or user_id)
    text = columns(data["cleaned_evidence"].items())
    return Reply(data | {"rejected": [asdict(value) for value in rejected]}, text)
