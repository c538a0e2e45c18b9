"""The calendar's planned workouts, as our words for a session. A title is read, never kept."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

from sources.intervals_icu.records import sport_of
from sources.items import Item, objects
from sources.mappings import as_date
from sources.records import Day, Record

# The first match wins, so "long easy run" is long and "easy, 6 x 20 s strides" is easy.
_TITLES = (
    ("intervals", r"intervals?|vo2\w*|repeats?|reps|sprints?|fartlek|hiit|anaerobic|z[5-7]"),
    ("tempo", r"tempo|threshold|sweet ?spot|sst|(race|marathon) pace|progression|z[34]"),
    ("long", r"long|lsd"),
    ("recovery_run", r"recovery|shake ?out"),
    ("easy_z2", r"easy|endurance|aerobic|base|z(one )?[12]"),
    ("mobility", r"mobility|stretch\w*|yoga"),
    ("race", r"race|time trial"),
    ("intervals", r"\d+ ?[x×] ?\d+\w*|hills?|track"),
)
_LIFTS = (
    ("strength_sbd", r"sbd|full body"),
    ("strength_lower", r"lower|legs?|squats?|deadlifts?"),
    ("strength_upper", r"upper"),
    ("strength_push", r"push|chest|bench"),
    ("strength_back_biceps", r"pull|back|biceps"),
    ("strength_accessory", r"accessor(y|ies)|core"),
)
# A whole workout's intensity, in percent of threshold. Product defaults.
_INTENSITIES = (("intervals", 90), ("tempo", 80), ("easy_z2", 1))
_LONG_RUN_S = 90 * 60
_BY_DEMAND = (
    *("race", "intervals", "tempo", "long"),
    *(session for session, _ in _LIFTS),
    *("strength", "run", "cross_train", "easy_z2", "recovery_run", "mobility", "rest"),
)


def plans(events: Any) -> Iterator[Record]:
    """Of several workouts on one day, the most demanding."""
    found, rejections = objects(events, "calendar")
    yield from rejections
    sessions: dict[date, list[str]] = defaultdict(list)
    for where, event in found:
        day, session = as_date(event.get("start_date_local")), session_of(Item(event, where))
        if day and session:
            sessions[day].append(session)
    for day, planned in sessions.items():
        yield Day(day, {"planned_session_type": min(planned, key=_BY_DEMAND.index)}, "calendar")


def session_of(event: Item) -> str | None:
    category, sport = event.text("category"), sport_of(event.text("type"))
    title = " ".join(re.findall(r"[^\W_]+|×", event.text("name")[:200].lower()))
    if category.startswith("RACE"):
        return "race"
    if category in ("WORKOUT", "NOTE") and title in ("rest", "rest day", "day off"):
        return "rest"
    if category != "WORKOUT":
        return None
    if sport == "strength":
        return _named(title, _LIFTS) or "strength"
    if event.text("type") in ("Yoga", "Pilates"):
        return "mobility"
    session = _named(title, _TITLES) or _measured(event, sport == "run")
    if sport == "run":
        return session or "run"
    return "easy_z2" if session == "recovery_run" else session or "cross_train"


def _named(title: str, patterns: tuple[tuple[str, str], ...]) -> str | None:
    matches = (session for session, words in patterns if re.search(rf"\b({words})\b", title))
    return next(matches, None)


def _measured(event: Item, is_run: bool) -> str | None:
    intensity = event.number("icu_intensity") or 0
    session = next((session for session, least in _INTENSITIES if intensity >= least), None)
    is_long = is_run and (event.number("moving_time") or 0) >= _LONG_RUN_S
    return "long" if is_long and session in (None, "easy_z2") else session
