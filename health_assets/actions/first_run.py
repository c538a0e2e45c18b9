"""The steps of `hai init`. Each leaves alone what is there already."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from health_assets.actions import skills as packaged_skills
from health_assets.base import clock, credentials
from health_assets.base.home import Home
from health_assets.ingest.live import pull_live
from health_assets.settings.edit import change, write_defaults
from health_assets.settings.load import load_settings, validate
from health_assets.store import migrations
from health_assets.store.database import connect_unguarded
from sources.accounts import ACCOUNTS, Account


@dataclass(frozen=True)
class Step:
    status: str
    message: str | None = None
    details: Mapping[str, object] = field(default_factory=dict)

    def as_json(self) -> dict[str, object]:
        return {"status": self.status, **self.details}


SKIPPED = Step("skipped")


def settings(home: Home, timezone: str | None, *, force: bool) -> Step:
    path, zone = home.settings_path, {"profile": {"timezone": timezone}} if timezone else {}
    validate(zone, "--timezone")
    home.create()
    existed = path.exists()
    if force or not existed:
        write_defaults(home)
    if zone:
        change(home, zone)
    load_settings(home)
    status = "created" if not existed else "overwrote" if force else "already_present"
    message = f"Settings: {path}. Days follow {clock.zone(home)} time."
    return Step(status, message, {"path": path})


def database(home: Home) -> Step:
    with connect_unguarded(home) as db:
        before = max(migrations.applied(db), default=0)
        applied = migrations.migrate(db)
    files = migrations.available()
    details = {
        "path": home.db_path,
        "schema_version_before": before,
        "applied_migrations": [{"version": v, "filename": files[v].name} for v in applied],
    }
    status = "already_at_head" if not applied else "migrated" if before else "created"
    return Step(status, f"Database: {home.db_path}.", details)


def skills(dest: Path | None, force: bool) -> Step:
    done = packaged_skills.install(dest or packaged_skills.default_dest(), force)
    kept = f" {len(done.kept)} that you edited were kept." if done.kept else ""
    return Step("ran", f"Skills for your agent: {done.dest}.{kept}", done.as_json())


def sign_in(home: Home, *, can_ask: bool) -> Step:
    from health_assets.ingest.live.accounts import prompt_credentials

    if not can_ask:
        hint = "Nothing was asked, as this is no terminal. `hai auth status` shows the other ways."
        return Step("skipped", hint, {"hint": hint})
    results = prompt_credentials(home)
    status = "configured" if any(result.stored for result in results) else "user_skipped"
    message = "\n".join(result.message for result in results)
    return Step(status, message, {"sources": [asdict(result) for result in results]})


def accounts(home: Home) -> dict[str, Step]:
    def step(account: Account) -> Step:
        if credentials.is_configured(home, account):
            return Step(
                "configured", f"{account.label} is set up.", {"credentials_available": True}
            )
        return Step("missing", None, {"credentials_available": False, "hint": account.advice})

    return {f"auth_{name}": step(account) for name, account in ACCOUNTS.items()}


def first_pull(home: Home, history_days: int | None) -> Step:
    today = clock.today(home)
    syncs = pull_live(home, load_settings(home), today, today, history_days=history_days)
    if not syncs:
        reason = "No live source is set up, so nothing was pulled."
        return Step("skipped", reason, {"reason": reason})
    status = "ok" if all(sync.ok for sync in syncs) else "failed"
    message = "\n".join(sync.message for sync in syncs)
    return Step(status, message, {"syncs": [asdict(sync) for sync in syncs]})


def next_step(home: Home) -> str:
    if credentials.configured(home) or load_settings(home).pull.drop_folder:
        return "Next: `hai daily` makes today's plan."
    return "Next: `hai import YOUR_EXPORT` or `hai auth intervals-icu`, then `hai daily`."
