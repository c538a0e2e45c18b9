"""What a person says of their state, and the spells that follow from all that was said.

Free of Polars. `sources.merge.status` turns the spells into columns.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal, get_args

from sources.feeds import TYPED
from sources.fields import EARLIEST_DAY

Lasting = Literal["unwell", "injured", "travelling"]
Status = Literal[Lasting, "period", "well"]
LASTING: tuple[Lasting, ...] = get_args(Lasting)
STATUSES: tuple[Status, ...] = get_args(Status)
# These can set an alarm aside, so no agent and no file may say them.
USERS_ALONE = ("period", "well")
MAX_DAYS_AHEAD = 730
# Whole answers only: "injury prevention" is a session.
PLANNED_AS: dict[str, Lasting] = {
    **dict.fromkeys(("sick", "sick day", "sick_day", "ill", "unwell"), "unwell"),
    **dict.fromkeys(("injured", "injury"), "injured"),
}
# The columns of `clean`.
COLUMNS = {
    "status_unwell": "Whether the person is unwell; empty if nothing is said",
    "status_injured": "Whether the person is injured; empty if nothing is said",
    "status_travelling": "Whether the person is travelling; empty if nothing is said",
    "status_period_start": "Whether a period began that day; empty if nothing is said",
    "injured_sports": "The sports that an injury rules out",
    "status_injury_unnamed": "Whether an injury names no sport, and so rules out hard sessions",
    "status_stated_days_ago": "Days since a status with no end was last stated",
    "status_source": "The source that gave the day's gravest status",
}


@dataclass(frozen=True)
class Spell:
    """Both ends are included, and `last` is None while it is open.

    `stated_on` is the day on which it was said with no end. It stays when the spell is ended.
    A `planned` one was given as a day's session, and so says nothing of any other day.
    A `well` that has `only` ends that one status, with exactly its `sport`, and leaves the rest.
    """

    status: Status
    first: date
    last: date | None = None
    sport: str | None = None
    source: str = TYPED
    stated_on: date | None = None
    planned: bool = False
    only: Lasting | None = None

    def meets(self, first: date, last: date | None) -> bool:
        return self.first <= (last or date.max) and first <= (self.last or date.max)


def spells(said: Iterable[Spell]) -> list[Spell]:
    """What stands, given the statements in the order of their making."""
    standing: list[Spell] = []
    for new in said:
        if new.status == "well":
            ended = (_ended(old, new) for old in standing)
            standing = [old for old in ended if old.first <= (old.last or date.max)]
        elif restated := [old for old in standing if restates(new, old)]:
            new = replace(new, first=min(spell.first for spell in (new, *restated)))
            standing = [replace(old, last=new.last) if old in restated else old for old in standing]
        standing.append(new)
    return standing


def restates(new: Spell, old: Spell) -> bool:
    """The same thing said again gives it a new end, or takes its end away."""
    typed = all(spell.source == TYPED and not spell.planned for spell in (new, old))
    same = (new.status, new.sport) == (old.status, old.sport) and new.status in LASTING
    return typed and same and old.meets(new.first, new.last)


def ends(well: Spell, old: Spell) -> bool:
    """With a sport, `well` ends that sport's injury alone."""
    if well.only:
        named = (well.only, well.sport) == (old.status, old.sport)
    else:
        named = well.sport in (None, old.sport)
    return old.status in LASTING and named and old.meets(well.first, well.last)


def planned_status(session: str | None) -> Lasting | None:
    return PLANNED_AS.get((session or "").strip().lower())


def span_problem(first: date, last: date | None, today: date) -> str | None:
    if last and last < first:
        return f"ends on {last}, before it begins on {first}"
    if first < EARLIEST_DAY:
        return f"begins before {EARLIEST_DAY}"
    if ((last or first) - today).days > MAX_DAYS_AHEAD:
        return f"reaches over {MAX_DAYS_AHEAD} days ahead"
    return None


def _ended(old: Spell, well: Spell) -> Spell:
    return replace(old, last=well.first - timedelta(1)) if ends(well, old) else old
