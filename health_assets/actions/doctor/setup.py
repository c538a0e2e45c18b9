"""Checks of what a person has set up: settings, credentials, skills, sources and today's plan."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from datetime import date, datetime
from pathlib import Path

from health_assets.actions import skills
from health_assets.actions.doctor.check import Check
from health_assets.actions.schedule.standing import standing
from health_assets.base import clock, credentials
from health_assets.base.home import Home
from health_assets.ingest.files import drops
from health_assets.settings.load import flatten, load_settings
from health_assets.settings.ranges import out_of_range
from health_assets.store import activity, raw
from health_assets.store.database import Store, connect_read_only
from health_assets.store.raw import OBSERVED
from sources.accounts import Account
from sources.errors import InputError
from sources.feeds import SOURCE_LABELS

STALE_AFTER_DAYS = 2


def settings_check(home: Home) -> Check:
    path = home.settings_path
    if not path.exists():
        reason = "There is no settings file, so the defaults apply."
        return Check("warn", reason, "Run `hai config init`.", {"path": path}, optional=True)
    if not path.stat().st_size:
        reason = "The settings file is empty, so the defaults apply, and nothing more is shared."
        hint = "Take it from a backup, or run `hai config init --force`. See `hai share list`."
        return Check("warn", reason, hint, {"path": path})
    try:
        settings = load_settings(home, {})  # with an overlay, it notes nothing
    except InputError as error:
        hint = "Correct the file, or begin it again with `hai config init --force`."
        return Check("fail", error.message, hint, {"path": path})
    if problems := out_of_range(settings, flatten(settings.model_dump())).values():
        return Check("warn", " ".join(problems), "Mend it with `hai config set`.", {"path": path})
    return Check("ok", str(path), facts={"path": path})


def credential_check(home: Home, account: Account) -> Check:
    found = credentials.standing(home, account)
    if found.available:
        in_environment = account.is_complete(account.from_environment())
        place = "env" if in_environment else found.tokens or "keyring"
        return Check("ok", f"Credentials are set ({place}).", facts={"credentials_source": place})
    if credentials.is_configured(home, account):
        reason = found.problem or f"The {account.label} credentials are incomplete."
        return Check("warn", reason, account.advice)
    return Check("warn", f"{account.label} is not connected.", account.advice, optional=True)


def skills_check(dest: Path) -> Check:
    found = Counter(skills.status(dest).values())
    present = found.total() - found["missing"]
    facts = {"dest": dest, "installed_count": present, "packaged_count": found.total()}
    if found["installed"] == found.total():
        return Check("ok", f"{present} in {dest}.", facts=facts)
    where = "" if dest == skills.default_dest() else f" --dest '{dest}'"
    if not present:
        hint = f"Run `hai setup-skills{where}`."
        return Check("warn", f"No agent skills are in {dest}.", hint, facts, optional=True)
    reason = f"In {dest}, {found['missing']} missing and {found['outdated']} outdated."
    hint = f"Run `hai setup-skills{where}`; --force also replaces those that you edited."
    return Check("warn", reason, hint, facts)


def sources_check(home: Home) -> Check:
    today, last_days, syncs = clock.today(home), _last_days(home), activity.recent(home, "syncs")
    live = [account.source for account in credentials.configured(home)]
    sources, faults = {}, []
    for name in dict.fromkeys([*last_days, *live]):
        own = [sync for sync in syncs if sync.get("source") == name]
        sources[name] = found = _freshness(last_days.get(name), today, own)
        label = SOURCE_LABELS.get(name, name)
        if name in live and own and not own[0].get("ok"):
            faults.append(f"The last pull from {label} failed: {own[0].get('message')}")
        elif name in live and found["stale"]:
            faults.append(f"{label} has given nothing for over {STALE_AFTER_DAYS} days.")
    ages = ", ".join(f"{name} to {day}" for name, day in last_days.items())
    facts = {"sources": sources}
    if faults:
        return Check("warn", " ".join(faults), "Run `hai pull`.", facts)
    # An old export is history. It is a fault only when nothing newer follows it.
    if sources and all(found["stale"] for found in sources.values()):
        hint = "Run `hai import FILE` on a new export, or connect a source with `hai auth`."
        return Check("warn", f"No source is recent: {ages}.", hint, facts)
    return Check("ok", f"{ages or 'Nothing is imported or pulled yet'}.", facts=facts)


def drop_folder_check(home: Home) -> Check:
    settings = load_settings(home, {})
    if (folder := drops.drop_folder(home, settings)) is None:
        hint = "To import new exports by themselves: `hai config set pull.drop_folder PATH`."
        return Check("ok", "None is set.", hint, optional=True)
    if faults := drops.drop_faults(home, settings):
        hint = "Mend each, or move it out of the folder. Then run `hai daily`."
        return Check("warn", "\n".join(faults), hint, {"path": folder})
    return Check("ok", str(folder), facts={"path": folder})


def schedule_check(home: Home) -> Check:
    found = standing(home)
    if found.faults:
        hint = "`hai schedule run` tries again now."
        return Check("warn", "\n".join([found.summary(), *found.faults]), hint, asdict(found))
    if found.installed or found.last_run:
        return Check("ok", found.summary(), facts=asdict(found))
    hint = "Run `hai schedule install`."
    return Check("ok", found.summary(), hint, asdict(found), optional=True)


def today_check(home: Home, day: date, user_id: str) -> Check:
    with connect_read_only(home) as db:
        (counts,) = Store(home, db).rows(_TODAY, day)
    issued = "A plan is issued" if counts["recommendations"] else "`hai daily` issues the plan"
    reason = f"{issued} for {day}. Reviews waiting: {counts['pending_reviews']}."
    return Check("ok", reason, facts={"for_date": day, "user_id": user_id, **counts})


_TODAY = """
    WITH standing AS (SELECT * FROM recommendations SEMI JOIN current_plans USING (daily_plan_id))
    SELECT
        (SELECT count(*) FROM entry_history
         WHERE kind = 'proposal' AND date = $1 AND NOT superseded) AS proposals,
        (SELECT count(*) FROM standing WHERE date = $1) AS recommendations,
        (SELECT count(*) FROM standing WHERE date < $1 AND NOT EXISTS (
            SELECT 1 FROM entries
            WHERE kind = 'outcome' AND (data ->> 'recommendation_id') = recommendation_id
        )) AS pending_reviews
"""


def _last_days(home: Home) -> dict[str, date]:
    found: dict[str, date] = {}
    for path in raw.files(home):
        with suppress(InputError):
            frame, source = raw.load(path), path.parent.name
            days = frame["date"].filter(frame["kind"].is_in(OBSERVED))
            if isinstance(last := days.max(), date):
                found[source] = max(last, found.get(source, last))
    return found


def _freshness(last: date | None, today: date, syncs: list[dict[str, object]]) -> dict[str, object]:
    age_days = (today - last).days if last else None
    at, hours = next((str(sync.get("at")) for sync in syncs if sync.get("ok")), ""), None
    with suppress(TypeError, ValueError):
        hours = (clock.now() - datetime.fromisoformat(at)).total_seconds() / 3600
    return {
        "for_date": last,
        "age_days": age_days,
        "stale": age_days is None or age_days > STALE_AFTER_DAYS,
        "last_successful_sync_at": None if hours is None else at,
        "staleness_hours": None if hours is None else round(hours, 1),
    }
