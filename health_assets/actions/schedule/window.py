"""When the morning runs, and whether it still waits for the night. Both schedules use these."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.plans.document import Plan
from health_assets.settings.model import Schedule
from health_assets.store.database import Store

_LAST_WEEK = """
    SELECT count(sleep_hours) AS sleep_hours, count(hrv_rmssd_ms) + count(hrv_sdnn_ms) AS hrv_ms
    FROM clean WHERE date BETWEEN $1::DATE - 7 AND $1::DATE - 1
"""


@dataclass(frozen=True)
class Window:
    """Today's hours of waiting for the night, in the user's time zone."""

    opens: datetime
    closes: datetime
    every: timedelta

    @property
    def has_closed(self) -> bool:
        return clock.now() >= self.closes

    def calls(self) -> list[datetime]:
        """When to try. The last is the window's end, when a plan goes out without the night."""
        count = (self.closes - self.opens) // self.every + 1
        return sorted({self.opens + self.every * number for number in range(count)} | {self.closes})


def window(home: Home, schedule: Schedule) -> Window:
    """It ends before midnight, since a later run would plan the next day."""
    now = clock.now().astimezone(clock.zone(home))
    opens = now.replace(hour=schedule.hour, minute=schedule.minute, second=0, microsecond=0)
    closes = opens + timedelta(minutes=round(schedule.wait_hours * 60))
    latest = max(opens, opens.replace(hour=23, minute=55))
    return Window(opens, min(closes, latest), timedelta(minutes=round(schedule.retry_minutes)))


def awaits_night(store: Store, plan: Plan | None) -> bool:
    """Whether there is no call yet, or the plan lacks a sleep or HRV that came in the last week.

    So a person who wears nothing at night is not kept waiting.
    """
    if plan is None or plan.verdict == "no_call":
        return True
    (days,) = store.rows(_LAST_WEEK, plan.date)
    return any(count and plan.signals.get(name) is None for name, count in days.items())
