from domains.vocabulary import DEMANDING_WORDS, LIGHT_WORDS, SESSION_TYPES, is_light, plan_words
from health_assets.cli.output import columns
from health_assets.cli.registry import Reply, command
from sources.errors import Exit

_NOTE = (
    f"Any text will do: the rules match whole words. A plan is light if it has one of "
    f"{', '.join(LIGHT_WORDS)} and none of {', '.join(DEMANDING_WORDS)}."
)


@command(
    "planned-session-types",
    mutation="read-only",
    idempotent="n/a",
    agent_safe=True,
    exits=(Exit.OK,),
)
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
            "light": is_light(token),
        }
        for token, description in SESSION_TYPES.items()
    ]
    data = {"schema_version": "planned_session_vocabulary.v1", "tokens": tokens, "notes": [_NOTE]}
    return Reply(data, f"{columns(SESSION_TYPES.items())}\n\n{_NOTE}")


def _domain(token: str) -> str:
    if "strength" in plan_words(token):
        return "strength"
    return "recovery" if token in ("rest", "mobility") else "running"
