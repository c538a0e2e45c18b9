"""A day's typed values and notes. An intake only validates and records; readers refresh."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from health_assets.base.home import Home
from health_assets.ledger.agent import refuse_agent
from health_assets.ledger.submitter import Submitter
from health_assets.store.database import open_store
from health_assets.store.journal import Entry
from sources.errors import InputError
from sources.fields import DAILY_LOG, FIELDS, READINGS, Field
from sources.typed_values import typed_clock, typed_number

MAX_NOTE_CHARS = 100_000
MAX_TAGS = 50
_TAG = Field("tags", "A word that groups notes", kind="text")


def record_readiness(
    by: Submitter,
    soreness: str,
    energy: str,
    planned_session_type: str | None = None,
    goal: str | None = None,
) -> Entry:
    values = {"soreness": soreness, "energy": energy, "planned_session_type": planned_session_type}
    return record_values(by, "readiness", values | {"active_goal": goal or None})


def record_values(by: Submitter, kind: str, values: Mapping[str, object], **more: object) -> Entry:
    """Evidence columns, in place of the day's last entry of this kind."""
    return _record(by, kind, _checked(values), **more)


def record_stress(by: Submitter, score: int, tags: Sequence[str] = ()) -> Entry:
    return record_values(by, "stress", {"manual_stress_score": score}, tags=_checked_tags(tags))


def record_nutrition(by: Submitter, totals: Mapping[str, float | None], *, replaces: bool) -> Entry:
    values = _checked(totals)
    with open_store(by.home) as store:
        entries = store.entries("nutrition", by.day, by.day)
        held = entries[-1].data["values"] if entries else {}
        if not replaces and held.keys() == {"hydration_l"}:  # the Log page takes fluid alone
            values = held | values
        elif not replaces and held:
            raise InputError(
                f"{by.day} has totals already, and an intake is the whole day's, not a meal's. "
                "Give the new totals with --replace.",
                invariant="replace_required",
            )
        return _record(by, "nutrition", values)


def record_log(by: Submitter, texts: Mapping[str, str]) -> Entry:
    """Values join those logged earlier that day. An empty one takes its name back out."""
    fields = _loggable(by.home, texts)
    given = {name: _parsed(fields[name], text.strip()) for name, text in texts.items()}
    values = _checked(given, fields)
    with open_store(by.home) as store:
        held = store.entries("log", by.day, by.day)
        kept = {k: v for e in held for k, v in e.data["values"].items() if k not in given}
        return _record(by, "log", kept | values)


def record_note(
    by: Submitter, text: str, tags: Sequence[str] = (), recorded_at: str | None = None
) -> Entry:
    if not text.strip() or len(text) > MAX_NOTE_CHARS:
        raise InputError(f"A note holds 1 to {MAX_NOTE_CHARS:,} characters.", invariant="text")
    entry = by.entry("note", {"text": text, "tags": _checked_tags(tags)})
    if recorded_at:
        entry = replace(entry, recorded_at=_moment("recorded_at", recorded_at).isoformat())
    with open_store(by.home) as store:
        store.append(entry)
    return entry


def _record(by: Submitter, kind: str, values: Mapping[str, object], **more: object) -> Entry:
    # The chain's head is read under the same lock as the write, so the chain cannot fork.
    with open_store(by.home) as store:
        held = store.entries(kind, by.day, by.day)
        entry = by.entry(kind, {"values": values, **more}, held[-1] if held else None)
        store.append(entry)
    return entry


def _checked(values: Mapping[str, Any], fields: Mapping[str, Field] = FIELDS) -> dict[str, Any]:
    kept = {}
    for name, value in values.items():
        if value is None:
            continue
        problem = fields[name].problem(value)
        if not problem and fields[name].zero_is_unknown and value == 0:
            problem = "must be above 0, which devices write for unknown"
        if problem:
            raise InputError(f"{problem}, not {value!r:.60}.", invariant=name)
        if isinstance(value, datetime):
            value = value.replace(tzinfo=None).isoformat(timespec="seconds")
        kept[name] = int(value) if fields[name].kind == "integer" else value
    return kept


def _checked_tags(tags: Sequence[str]) -> list[str]:
    problem = next(filter(None, map(_TAG.problem, tags)), None)
    if problem or len(tags) > MAX_TAGS:
        raise InputError(
            f"each {problem}." if problem else f"give at most {MAX_TAGS}.", invariant="tags"
        )
    return list(tags)


def _loggable(home: Home, names: Mapping[str, str]) -> dict[str, Field]:
    fields = DAILY_LOG | READINGS
    if names.keys() - fields.keys():
        # Only a metric of the user's own is worth loading the settings for.
        from health_assets.settings.load import load_settings

        fields |= load_settings(home).log_fields()
    for name in names:
        if name not in fields:
            raise InputError(
                f"{name!r} is no metric of the daily log. The nearest is "
                f"{difflib.get_close_matches(name, fields, n=1, cutoff=0)[0]}; to add your own, "
                "run `hai config set daily_log.metrics.NAME.max 10`.",
                invariant="known_metric",
            )
        if name in READINGS:
            refuse_agent(
                f"{name} is a reading", "hai intake log", "reading_is_the_users_to_correct"
            )
    return fields


def _parsed(field: Field, text: str) -> object:
    """The text as the field's kind. What is not one stays text, for the range check to refuse."""
    if not text:
        return None
    if field.kind == "moment":
        return _moment(field.name, text)
    try:
        if field.kind == "clock":
            return typed_clock(field, text)
        return round(typed_number(field, text), 2 if ":" in text else 9)
    except InputError:
        return text


def _moment(name: str, text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise InputError(
            f"write it as 2026-03-14T07:30, not {text!r:.40}.", invariant=name
        ) from None
