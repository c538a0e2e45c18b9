"""Each kind of journal entry, declared once. The stages, undo and the exports follow from it."""

from dataclasses import dataclass
from typing import Literal

Gives = Literal["values", "sets", "status", "data", "nothing"]


@dataclass(frozen=True)
class Kind:
    """`gives` is what the rules get from it.

    Its "values", "sets" or "status" are evidence. "data" reaches the `intake` stage as it is,
    for a stage to decode. "nothing" stays out of the graph, as all free text should. An `intake`
    is listed by `hai export intakes`, and taken back by `hai intake undo` unless it `lasts`.
    """

    gives: Gives
    intake: bool = False
    lasts: bool = False


KINDS = {
    "readiness": Kind("values", intake=True),
    "stress": Kind("values", intake=True),
    "nutrition": Kind("values", intake=True),
    "log": Kind("values", intake=True),
    "gym": Kind("sets", intake=True),
    "status": Kind("status", intake=True),
    "note": Kind("nothing", intake=True),
    "exercise": Kind("data", intake=True, lasts=True),
    # These reach the stages through `standing`: `intake` ends today, and holds no title.
    "session": Kind("nothing", intake=True, lasts=True),
    "week": Kind("nothing"),
    "programme": Kind("nothing"),
    "programme_week": Kind("nothing"),
    "session_suggestion": Kind("nothing"),
    "suggestion_answer": Kind("nothing"),
    "proposal": Kind("data"),
    "override": Kind("data"),
    "outcome": Kind("data"),
    "review_event": Kind("nothing"),
    "weekly_adjustment": Kind("nothing"),
    "memory": Kind("nothing"),
    "undo": Kind("nothing"),
}
INTAKES = [name for name, kind in KINDS.items() if kind.intake]


def giving(*what: Gives) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.gives in what]
