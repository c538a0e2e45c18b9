"""Week: the training, the score for those who log its parts, and the patterns."""

from dataclasses import replace
from datetime import timedelta

from starlette.responses import Response

from health_assets.base import clock
from health_assets.pipeline.refresh import fresh_store
from health_assets.reports import weekly
from health_assets.reports.patterns import find_patterns
from health_assets.reports.verdicts import verdicts
from health_assets.reports.weekly import READING_WORDS, weekly_report
from health_assets.web.history import evidence_span
from health_assets.web.visit import Visit
from synthesis.weekly import Criterion, Dimension, Week


def show(visit: Visit) -> Response:
    day, today = visit.day(), clock.today(visit.home)
    with fresh_store(visit.home) as store:
        report, held = weekly_report(store, day), evidence_span(store)
        week = report.week
        last = min(week.week_end, today)
        patterns, called = find_patterns(store, last), verdicts(store, week.week_start, last)
    parts = [_weighted(part) for part in report.parts if report.shows_score]
    return visit.page(
        "week",
        week=week,
        training=report.training,
        shows_score=report.shows_score,
        weeks_before=report.weeks_before,
        held=held,
        today=today,
        days=[week.week_start + timedelta(ahead) for ahead in range(7)],
        called=called,
        before=week.week_start - timedelta(7),
        after=last + timedelta(1) if last < today else None,
        parts=parts,
        weakest=_weakest(week),
        words=weekly,
        reading=lambda item: READING_WORDS[item.name].format(item.reading),
        patterns=patterns,
    )


def _weighted(part: Dimension) -> Dimension:
    """With its criteria in points of the score, so that they add up to the part."""
    scale = part.weight / (sum(item.max_points for item in part.criteria) or 1)
    scaled = (
        replace(item, points=item.points * scale, max_points=item.max_points * scale)
        for item in part.criteria
    )
    return replace(part, criteria=tuple(scaled))


def _weakest(week: Week) -> Criterion | None:
    """Where most points were lost. What was only assumed is nothing to act on."""
    short = [item for item in week.measured if item.points < item.max_points]
    return max(short, key=lambda item: item.max_points - item.points, default=None)
