"""What the contracts share: strict models, and refusals that name an invariant."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from sources.errors import InputError

MAX_TEXT_CHARS = 20_000
MAX_DEPTH = 8
BANNED_WORDS = (
    *("diagnosis", "diagnose", "diagnosed", "syndrome", "disease", "disorder"),
    *("condition", "infection", "illness", "sick"),
)
_BANNED = re.compile(rf"\b(?:{'|'.join(BANNED_WORDS)})\b", re.IGNORECASE)

Text = Annotated[str, StringConstraints(max_length=MAX_TEXT_CHARS)]
Name = Annotated[str, StringConstraints(max_length=300, pattern=r"\S")]


class Contract(BaseModel):
    """Strict, so that booleans, numbers and text never stand in for each other."""

    model_config = ConfigDict(
        strict=True, extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True
    )


C = TypeVar("C", bound=Contract)


def parse(model: type[C], data: object, invariant_of: Callable[[str], str] = str) -> C:
    """`invariant_of` names what a wrong value of a field breaks."""
    if not isinstance(data, dict):
        raise InputError("Give one JSON object.", invariant="required_fields_present")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        details = error.errors()
    if missing := [_path(d["loc"]) for d in details if d["type"] == "missing"]:
        raise InputError(f"Add {', '.join(missing)}.", invariant="required_fields_present")
    first = details[0]
    where = _path(first["loc"])
    if first["type"] == "extra_forbidden":
        raise InputError(f"{where} is not a known key. Remove it.", invariant="known_keys_only")
    cause = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
    cause = cause.replace("String should match pattern '\\S'", "must not be empty")
    field = next(part for part in reversed(first["loc"]) if isinstance(part, str))
    raise InputError(f"{where} {cause}, not {first['input']!r:.80}.", invariant=invariant_of(field))


def banned_words(*values: Any) -> list[str]:
    """The medical words in any of these JSON values."""
    found = (word.lower() for text in texts_in(values) for word in _BANNED.findall(text))
    return list(dict.fromkeys(found))


def refuse_banned_words(*values: Any) -> None:
    if words := banned_words(*values):
        raise InputError(
            f"Leave out {', '.join(map(repr, words))}: this product gives no medical opinion.",
            invariant="no_banned_tokens",
        )


def texts_in(value: Any, depth: int = 0) -> Iterator[str]:
    if depth > MAX_DEPTH:
        raise InputError(f"Nest values at most {MAX_DEPTH} deep.", invariant="nesting_limit")
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts_in(inner, depth + 1)


def _path(location: tuple[int | str, ...]) -> str:
    return "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in location).lstrip(".")
