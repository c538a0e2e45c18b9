"""How the product has been used, from its local logs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from datetime import date, timedelta
from typing import Any

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.pipeline.refresh import fresh_store
from health_assets.reports.baselines import baselines
from health_assets.settings.load import load_settings
from health_assets.store import activity, tables


def stats(home: Home, limit: int) -> dict[str, Any]:
    today = clock.today(home)
    with fresh_store(home) as store:
        planned = {row["date"] for row in store.rows("SELECT date FROM current_plans")}
        clean = tables.read(store, "clean", last=today)
    commands, syncs = activity.recent(home, "commands"), activity.recent(home, "syncs")
    events = [_event(command, len(commands) - back) for back, command in enumerate(commands)]
    counts = Counter((event["command"], event["status"]) for event in events)
    return {
        "db_path": home.db_path,
        "daily_streak_days": _streak_days(planned, today),
        "baselines": [asdict(baseline) for baseline in baselines(clean, load_settings(home))],
        "sync_freshness": {sync.get("source"): _sync(sync) for sync in reversed(syncs)},
        "recent_syncs": [_sync(sync) for sync in syncs[:limit]],
        "recent_events": events[:limit],
        "command_summary": {
            name: {"ok": ok, "failed": failed, "total": ok + failed}
            for name in dict.fromkeys(name for name, _ in counts)
            for ok, failed in [(counts[name, "ok"], counts[name, "failed"])]
        },
    }


def _streak_days(planned: set[date], today: date) -> int:
    """Days in a row with an issued plan. It stands until today is over."""
    last, days = today if today in planned else today - timedelta(1), 0
    while last - timedelta(days) in planned:
        days += 1
    return days


def _event(command: Mapping[str, object], number: int) -> dict[str, object]:
    return {
        "event_id": number,
        "command": command.get("command"),
        "completed_at": command.get("at"),
        "exit_code": command.get("exit"),
        "status": "ok" if command.get("exit") == 0 else "failed",
    }


def _sync(sync: Mapping[str, object]) -> dict[str, object]:
    return {
        "source": sync.get("source"),
        "completed_at": sync.get("at"),
        "status": "ok" if sync.get("ok") else "failed",
        "days": sync.get("days"),
        "message": sync.get("message"),
    }
