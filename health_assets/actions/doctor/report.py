"""Every check, as JSON and as text."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import ParamSpec

from domains.vocabulary import DOMAIN_NAMES
from health_assets import __version__
from health_assets.actions.doctor import blocking, setup, storage
from health_assets.actions.doctor.check import Check, Status
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.store.database import locked_to_read
from sources.accounts import ACCOUNTS
from sources.errors import InputError

P = ParamSpec("P")


def examine(
    home: Home, day: date, user_id: str, settings_path: Path, skills_dest: Path
) -> dict[str, Check]:
    with locked_to_read(home):
        checks = {
            "home": _tried(storage.home_check, home),
            "config": _tried(setup.settings_check, replace(home, settings_path=settings_path)),
            "journal": _tried(storage.journal_check, home),
            "state_db": _tried(storage.database_check, home),
            "raw": _tried(storage.raw_check, home),
            "sources": _tried(setup.sources_check, home),
        }
        if (database := checks["state_db"]).status == "ok":
            checks["today"] = _tried(setup.today_check, home, day, user_id)
        else:
            checks["today"] = Check("warn", "It needs the database.", database.hint, optional=True)
        if all(checks[name].status == "ok" for name in ("config", "journal", "state_db", "raw")):
            checks["plan"] = _tried(blocking.plan_check, home, clock.today(home))
    # Outside the lock, since a keyring may wait for the user.
    for name, account in ACCOUNTS.items():
        checks[f"auth_{name}"] = setup.credential_check(home, account)
    with suppress(InputError):  # the settings have a check of their own
        checks["drop_folder"] = _tried(setup.drop_folder_check, home)
        checks["schedule"] = _tried(setup.schedule_check, home)
    checks["skills"] = _tried(setup.skills_check, skills_dest)
    names = sorted(DOMAIN_NAMES)
    return checks | {"domains": Check("ok", ", ".join(names), facts={"domains": names})}


def overall(checks: dict[str, Check]) -> Status:
    return max((check.status for check in checks.values()), key=("ok", "warn", "fail").index)


def as_json(checks: dict[str, Check]) -> dict[str, object]:
    found = {name: check.as_json() for name, check in checks.items()}
    return {"version": __version__, "overall_status": overall(checks), "checks": found}


def as_text(checks: dict[str, Check]) -> str:
    width, lines = max(map(len, checks)), [f"hai {__version__}", ""]
    for name, check in checks.items():
        mark = "-" if check.optional else check.status.upper() if check.hint else check.status
        first, *more = [*check.reason.splitlines(), *filter(None, [check.hint])]
        lines.append(f"{mark:<4}  {name:<{width}}  {first}")
        lines += (" " * (width + 8) + line for line in more)
    faults = [name for name, check in checks.items() if check.status != "ok" and not check.optional]
    return "\n".join(
        [*lines, "", f"To mend: {', '.join(faults)}." if faults else "Nothing to mend."]
    )


def _tried(check: Callable[P, Check], *arguments: P.args, **keywords: P.kwargs) -> Check:
    """A file that cannot be opened fails its own check, and stops no other."""
    try:
        return check(*arguments, **keywords)
    except OSError as error:
        reason = f"Cannot read {error.filename}: {error.strerror}."
        return Check("fail", reason, "Check its owner and permissions.")
