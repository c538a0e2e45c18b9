"""The only reader of the clock. A day begins at midnight in the user's time zone."""

import tomllib
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from health_assets.files import read_text
from health_assets.home import Home
from sources.errors import InputError


def now() -> datetime:
    return datetime.now(UTC)


def today(home: Home) -> date:
    return local(home, now()).date()


def local(home: Home, moment: datetime) -> datetime:
    return moment.astimezone(_chosen_zone(home))


def zone(home: Home) -> ZoneInfo:
    return _chosen_zone(home) or machine_zone()


def machine_zone() -> ZoneInfo:
    from tzlocal import get_localzone_name

    try:
        return ZoneInfo(get_localzone_name() or "UTC")
    except (KeyError, ValueError):
        return ZoneInfo("UTC")


def _chosen_zone(home: Home) -> ZoneInfo | None:
    # Reads the one key without the settings model, whose import `hai today` cannot afford.
    # Loading the settings is what reports a broken file.
    try:
        return ZoneInfo(tomllib.loads(read_text(home.settings_path))["profile"]["timezone"])
    except (InputError, KeyError, OSError, TypeError, ValueError, RecursionError):
        return None
