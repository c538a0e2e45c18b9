from dataclasses import asdict
from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.base.output import columns
from health_assets.commands.registry import Reply, reads
from sources.errors import InputError
from sources.fields import SET_FIELDS


@reads("exercise search")
def search(
    home: Home,
    query: Annotated[str, typer.Option("--query", help="A lift's name, or part of one.")],
    limit: Annotated[int, typer.Option("--limit", min=1, help="The most lifts to show.")] = 10,
) -> Reply:
    """Find a lift in the catalogue, even if its name is misspelt.

    Example: hai exercise search --query "romanian dedlift"
    """
    from health_assets.ledger.exercises import catalogue_at

    if problem := SET_FIELDS["exercise"].problem(query):
        raise InputError(f"--query {problem}. Give a lift's name, as squat.", invariant="query")
    hits = catalogue_at(home).search(query, limit)
    data = [asdict(h.exercise) | {"score": h.score, "match_reason": h.match_reason} for h in hits]
    rows = [(hit["canonical_name"], hit["primary_muscle_group"], hit["equipment"]) for hit in data]
    none = f"No lift is named like {query!r}. Add it with `hai intake exercise`."
    return Reply({"query": query, "hits": data}, columns(rows) or none)
