"""Week: the score and its parts, and the patterns."""

from datetime import timedelta

from starlette.responses import Response

from health_assets import clock
from health_assets.patterns import find_patterns
from health_assets.pipeline.refresh import fresh_store
from health_assets.web.history import evidence_span, verdicts
from health_assets.web.visit import Visit
from health_assets.weekly import READING_WORDS, weekly_report
from synthesis.weekly import Criterion, Week


def show(visit: Visit) -> Response:
    day, today = visit.day(), clock.today(visit.home)
    with fresh_store(visit.home) as store:
        report, held = weekly_report(store, day), evidence_span(store)
        week = report.week
        last = min(week.week_end, today)
        patterns, called = find_patterns(store, last), verdicts(store, week.week_start, last)
    return visit.page(
        "week",
        week=week,
        weeks_before=report.weeks_before,
        held=held,
        today=today,
        days=[week.week_start + timedelta(ahead) for ahead in range(7)],
        called=called,
        before=week.week_start - timedelta(7),
        after=last + timedelta(1) if last < today else None,
        weakest=_weakest(week),
        reading=lambda item: READING_WORDS[item.name].format(item.reading),
        patterns=patterns,
    )


def _weakest(week: Week) -> Criterion | None:
    """Where most points were lost. What was only assumed is nothing to act on."""
    short = [
        item
        for part in week.dimensions
        for item in part.criteria
        if item.points < item.max_points and item.assumed_share < 1
    ]
    return max(short, key=lambda item: item.max_points - item.points, default=None)
