"""Being unwell, injured or away, a period's start, and being well again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import get_args

import polars as pl

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ledger import frames
from health_assets.ledger.agent import refuse_agent
from health_assets.ledger.submitter import Submitter
from health_assets.store import raw
from health_assets.store.database import Store, open_store
from health_assets.store.journal import DEFAULT_ACTOR, Entry
from sources.errors import InputError
from sources.feeds import SOURCE_LABELS, TYPED
from sources.fields import FIELDS
from sources.merge.status import spells_in
from sources.records import Sport
from sources.sports import sport_named
from sources.status import LASTING, USERS_ALONE, Spell, Status, ends, restates, span_problem


@dataclass(frozen=True)
class Stated:
    """`ended` is what a `well` brought to an end, and `current` what holds today or later."""

    entry: Entry
    said: Spell
    ended: list[Spell]
    current: list[Spell]


def standing(store: Store, first: date, last: date = date.max) -> list[Spell]:
    """The spells that meet these days, from every source. They may lie ahead."""
    typed = frames.typed_records(frames.standing_entries(store, date.max), FIELDS)
    records = pl.concat([raw.read(store.home), typed], how="diagonal_relaxed")
    found = (s for s in spells_in(records) if s.status in LASTING and s.meets(first, last))
    distinct = dict.fromkeys(replace(spell, stated_on=None) for spell in found)
    return sorted(distinct, key=lambda spell: spell.first)


def record(
    home: Home,
    status: Status,
    first: date | None = None,
    last: date | None = None,
    sport: str | None = None,
    actor: str = DEFAULT_ACTOR,
) -> Stated:
    today = clock.today(home)
    said = _checked(Spell(status, first or min(today, last or today), last, sport), today)
    return _say(Submitter(home, said.first, actor), said, today)


def end(
    home: Home,
    status: Status,
    first: date | None = None,
    sport: str | None = None,
    actor: str = DEFAULT_ACTOR,
) -> Stated:
    """Ends one status from `first`, by default today. If none holds yet, the next is cancelled."""
    if status not in LASTING:
        raise InputError(f"Only {', '.join(LASTING)} can be ended.", invariant="status")
    today = clock.today(home)
    asked = _checked(Spell(status, first or today, None, sport), today)
    with open_store(home) as store:
        spell = _meant(asked, standing(store, asked.first))
        day = max(asked.first, spell.first)
        last = today if day <= today else spell.last or day
        said = Spell("well", day, last, spell.sport, only=status)
        return _say(Submitter(home, day, actor), said, today)


def _meant(asked: Spell, held: list[Spell]) -> Spell:
    """The spell that holds on the day asked for, or else the next."""
    found = [s for s in held if s.status == asked.status and asked.sport in (None, s.sport)]
    if not found:
        raise InputError(
            f"Nothing to end: you are not {_what(asked)} on {asked.first} or later.",
            invariant="status",
        )
    found = [spell for spell in found if spell.first <= max(asked.first, found[0].first)]
    found = [spell for spell in found if spell.sport == asked.sport] or found
    if len(sports := sorted({spell.sport or "" for spell in found})) > 1:
        raise InputError(f"Say which injury with --sport: {', '.join(sports)}.", invariant="sport")
    return found[0]


def _say(by: Submitter, said: Spell, today: date) -> Stated:
    home, status = by.home, said.status
    with open_store(home) as store:
        held = standing(store, said.first, said.last or date.max)
        if status in USERS_ALONE or any(_shortens(said, old) for old in held):
            refuse_agent("This can set an alarm aside", "hai intake status")
        ended = [old for old in held if status == "well" and ends(said, old)]
        if status == "well" and said.sport and not ended:
            raise InputError(
                f"No injury that names {said.sport} holds on {said.first}. "
                "Leave the sport out to end all that does.",
                invariant="sport",
            )
        data = {
            "status": status,
            "until": said.last and said.last.isoformat(),
            "sport": said.sport,
            "stated_on": today.isoformat(),
            **({"only": said.only} if said.only else {}),
        }
        entry = by.entry("status", data)
        store.append(entry)
    with open_store(home) as store:
        return Stated(entry, said, ended, standing(store, today))


def confirmation(stated: Stated) -> str:
    said = stated.said
    if said.status == "period":
        return f"Recorded a period's start on {said.first}."
    if said.status != "well":
        return f"Recorded: {in_words(said)}."
    ended = "; ".join(in_words(spell) for spell in stated.ended)
    if said.only and all(spell.first >= said.first for spell in stated.ended):
        return f"Cancelled: {ended}."
    if said.only:
        return f"Over from {said.first}: {ended}."
    outcome = f"That ends: {ended}." if ended else "Nothing was on record for it to end."
    return f"Recorded: well from {said.first}. {outcome}"


def in_words(spell: Spell, day: Callable[[date], str] = str) -> str:
    """As "injured (run) from 2026-03-14 to 2026-03-20, says intervals.icu"."""
    if spell.first == spell.last:
        when = f"on {day(spell.first)}"
    else:
        when = f"from {day(spell.first)}" + (f" to {day(spell.last)}" if spell.last else "")
    source = SOURCE_LABELS.get(spell.source, spell.source)
    return f"{_what(spell)} {when}" + ("" if spell.source == TYPED else f", says {source}")


def _what(spell: Spell) -> str:
    return f"{spell.status} ({spell.sport})" if spell.sport else spell.status


def _checked(said: Spell, today: date) -> Spell:
    if problem := span_problem(said.first, said.last, today):
        raise InputError(f"That span {problem}. Check the dates.", invariant="date_in_range")
    if said.status == "period" and said.first > today:
        raise InputError("Enter a period once it has begun.", invariant="date_in_range")
    if said.sport and said.status not in ("injured", "well"):
        raise InputError("A sport goes with an injury. Leave it out.", invariant="sport")
    if said.status == "well":
        # Well since a day is well on each day since.
        said = replace(said, last=said.last or max(said.first, today))
    return replace(said, sport=_sport(said.sport) if said.sport else None)


def _sport(name: str) -> str:
    known = get_args(Sport)
    if name.lower() in known:
        return name.lower()
    if (sport := sport_named(name)) == "other":
        raise InputError(f"give one of {', '.join(known)}, not {name!r:.40}.", invariant="sport")
    return sport


def _shortens(new: Spell, old: Spell) -> bool:
    sooner = (new.last or date.max) < (old.last or date.max)
    return sooner and restates(new, old) and new.status != "travelling"
