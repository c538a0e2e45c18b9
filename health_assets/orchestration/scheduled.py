"""`hai schedule run`: plan today if anything is new, then push and tell, each once."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from time import sleep

from filelock import FileLock, Timeout

from domains.steps.words import outline
from health_assets.actions import notify
from health_assets.actions.schedule import runs
from health_assets.actions.schedule.runs import Run
from health_assets.actions.schedule.timer import NETWORK_WAIT
from health_assets.actions.schedule.window import awaits_night, window
from health_assets.base import clock, credentials
from health_assets.base.home import APP_NAME, Home
from health_assets.ingest.files import import_drop_folder
from health_assets.ingest.live import SyncResult, pull_live
from health_assets.plans.account import Account, account_for, long_date
from health_assets.plans.headline import bare
from health_assets.settings.load import load_settings
from health_assets.settings.model import Settings
from health_assets.store import activity, stamp
from health_assets.store.database import LOCK_WAIT_S, open_store
from sources.accounts import ACCOUNTS
from sources.errors import Exit, HaiError, TransientError

_NO_PLAN = "No plan could be made today. Run `hai schedule status`."
_NO_NIGHT = "Last night's data has not arrived."


def run_morning(home: Home) -> Run:
    """Only a plan that fails raises. Any other failure is noted, and the next run tries again."""
    with _alone(home):
        run = runs.begin(home, clock.today(home))
        try:
            settings = load_settings(home)
            account = _plan(home, settings, run)
            if settings.calendar.push == "daily" and account.plan.origin == "issued":
                with _noting(run, "The push to your calendar"):
                    _push(home, run, account)
            with _noting(run, "The message"):
                _tell(home, settings, run, account)
        except Exception as error:
            run.outcome = "failed"
            run.failures.insert(0, _explained("The plan", error))
            if run.sent is None:
                with _noting(run, "The message"):
                    _send(home, run, [_NO_PLAN], _digest(_NO_PLAN))
            raise
        finally:
            runs.record(home, run)
    return run


@contextmanager
def _alone(home: Home) -> Iterator[None]:
    """A timer and cron may call at the same minute, and would each send the message."""
    home.create()
    try:
        held = FileLock(home.root / "schedule.lock").acquire(timeout=LOCK_WAIT_S)
    except Timeout:
        raise TransientError("Another `hai schedule run` is still at work. Let it end.") from None
    with held:
        yield


def _plan(home: Home, settings: Settings, run: Run) -> Account:
    """Fetches before it starts Dagster, since most calls of a morning find nothing new."""
    import_drop_folder(home, settings)
    run.failures += activity.drop_faults(home, run.day)
    run.failures += [sync.message for sync in _pull(home, settings, run.day) if not sync.ok]
    with open_store(home) as store:
        inputs = stamp.take(store, run.day).inputs
    if inputs == run.inputs:
        run.outcome = "nothing_new"
    else:
        from health_assets.orchestration.daily import Request, daily

        daily(home, Request(run.day, pull=False))
        run.outcome, run.inputs = "planned", inputs
    with open_store(home) as store:
        account = account_for(store, run.day)
        run.waiting = awaits_night(store, account.plan)
    return account


def _pull(home: Home, settings: Settings, day: date) -> list[SyncResult]:
    """A run made up on waking may be the day's last, and may start before the network does."""
    syncs, wait_s = pull_live(home, settings, day, day), os.environ.get(NETWORK_WAIT, "")
    is_last = window(home, settings.schedule).has_closed
    if is_last and wait_s.isdecimal() and any(sync.exit == Exit.TRANSIENT for sync in syncs):
        sleep(int(wait_s))
        return pull_live(home, settings, day, day)
    return syncs


def _push(home: Home, run: Run, account: Account) -> None:
    from health_assets.actions.push import push_today

    decision = _digest(f"{account.plan.daily_plan_id} {account.plan.advice}")
    if decision != run.pushed:
        push_today(home)
        run.pushed = decision


def _tell(home: Home, settings: Settings, run: Run, account: Account) -> None:
    """A plan whose verdict and session read as the last message's is not sent again."""
    plan, lines, decision = account.plan, [], run.sent
    is_due = not run.waiting or window(home, settings.schedule).has_closed
    if is_due and _digest(bare(plan)) != run.sent:
        lines, decision = [bare(plan)], _digest(bare(plan))
        lines += (
            outline(row.steps, row.sport, plan.units) for row in plan.sessions if row.steps[1:]
        )
        lines += [account.reason] if settings.notify.reasons else []
        lines += [alarm.text for alarm in account.alarms] if settings.notify.reasons else []
        lines += [_NO_NIGHT] if run.waiting else []
    down = runs.outages(home, [each.source for each in credentials.configured(home)])
    lines += [
        f"{ACCOUNTS[source].label} has failed for two days. Run `hai doctor`."
        for source, worked in down.items()
        if run.outages.get(source) != worked
    ]
    if _send(home, run, lines, decision):
        run.outages = down


def _send(home: Home, run: Run, lines: list[str], decision: str | None) -> bool:
    if not (lines and credentials.is_configured(home, notify.ADDRESS)):
        return False
    notify.send(home, f"{APP_NAME}: {long_date(run.day)}", "\n".join(filter(None, lines)))
    run.sent, run.messaged = decision, True
    return True


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@contextmanager
def _noting(run: Run, what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        run.failures.append(_explained(what, error))


def _explained(what: str, error: Exception) -> str:
    # A library's own words may quote a credential.
    cause = (isinstance(error, OSError) and error.strerror) or type(error).__name__
    said = error.message if isinstance(error, HaiError) else f"{cause}. Run `hai doctor`."
    return f"{what} failed. {said}"
