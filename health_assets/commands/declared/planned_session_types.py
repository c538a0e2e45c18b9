from datetime import date

from domains.vocabulary import SESSION_TYPES
from health_assets.base.output import columns
from health_assets.commands.registry import Reply, reads
from sources.session_text import read_session

_NOTE = (
    'Your own words will do too: "long ride 3h", "leg day", "4x4", or two sessions as "swim + easy '
    "run\". The check-in's reply says how they were read. An effort with no sport is in "
    "your main one."
)


@reads("planned-session-types", refuses=False)
def planned_session_types() -> Reply:
    """The usual names for a planned session.

    Example: hai planned-session-types
    """
    tokens = [
        {
            "token": token,
            "description": description,
            "primary_domain": _domain(token),
            "classifier_substring": token.partition("_")[0],
            "light": read_session(token, date.min).is_light,
        }
        for token, description in SESSION_TYPES.items()
    ]
    data = {"schema_version": "planned_session_vocabulary.v1", "tokens": tokens, "notes": [_NOTE]}
    return Reply(data, f"{columns(SESSION_TYPES.items())}\n\n{_NOTE}")


def _domain(token: str) -> str:
    if token.startswith("strength"):
        return "strength"
    return "recovery" if token in ("rest", "mobility") else "running"
