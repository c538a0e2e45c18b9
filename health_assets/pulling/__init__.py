"""Fetching from the live sources. Cheap to import, and cheap to call when none is set up."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from health_assets import credentials
from health_assets.home import Home
from health_assets.store import activity
from sources.errors import Exit, InputError

if TYPE_CHECKING:
    from sources.settings import SourceSettings

# What --source accepts besides the sources' own names, as health-agent-infra spells them.
_NO_SOURCE = "csv"
_ALIASES = {"garmin_live": "garmin", "intervals-icu": "intervals_icu"}


@dataclass(frozen=True)
class SyncResult:
    """`days` counts the dates that brought data, before any failure."""

    source: str
    ok: bool
    days: int
    message: str
    exit: Exit = Exit.OK


def pull_live(
    home: Home,
    settings: "SourceSettings",
    first: date,
    last: date,
    only: str | None = None,
    *,
    history_days: int | None = None,
) -> list[SyncResult]:
    """Fetch what these days and their windows lack. A source that fails stops no other."""
    results = []
    for account in _chosen(home, only):
        from health_assets.pulling.sync import sync

        reach = settings.pull.history_days if history_days is None else history_days
        result = sync(home, settings, account, first, last, reach)
        logged = {"ok": result.ok, "days": result.days, "message": result.message}
        activity.record(home, "syncs", source=result.source, **logged)
        results.append(result)
    return results


def account_named(name: str) -> credentials.Account:
    if account := credentials.ACCOUNTS.get(_ALIASES.get(name, name)):
        return account
    raise InputError(f"{name!r} is not a live source. Use {', '.join(credentials.ACCOUNTS)}.")


def _chosen(home: Home, only: str | None) -> Iterator[credentials.Account]:
    if only is None:
        accounts = credentials.ACCOUNTS.values()
        yield from (each for each in accounts if credentials.is_configured(home, each))
    elif only != _NO_SOURCE:
        yield account_named(only)
