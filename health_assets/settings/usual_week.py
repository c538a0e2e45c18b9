"""When each usual week was set. The settings hold only the newest, so the journal keeps them."""

from dataclasses import dataclass
from datetime import UTC, date, datetime

from domains.settings import Week
from health_assets.base import clock
from health_assets.store.database import Store
from health_assets.store.journal import Entry, new_id

KIND = "week"


@dataclass(frozen=True)
class WeekSet:
    since: date
    week: Week


def history(store: Store, current: Week) -> list[WeekSet]:
    """Oldest first. A week that was typed into the file holds from the day the file was saved."""
    noted = _noted(store)
    if current == (noted[-1].week if noted else Week()):
        return noted
    home, since = store.home, clock.today(store.home)
    if home.settings_path.exists():
        saved = datetime.fromtimestamp(home.settings_path.stat().st_mtime, UTC)
        since = min(since, clock.local(home, saved).date())
    return [*noted, WeekSet(max([since, *(each.since for each in noted)]), current)]


def note(store: Store, current: Week, *, is_new: bool) -> None:
    """Journals the week in the settings, unless the journal has it."""
    for new in history(store, current)[len(_noted(store)) :]:
        since = clock.today(store.home) if is_new else new.since
        store.append(Entry(new_id(KIND, since), KIND, since, new.week.model_dump()))


def _noted(store: Store) -> list[WeekSet]:
    return [WeekSet(each.date, Week.model_construct(**each.data)) for each in store.entries(KIND)]
