"""Trends: the charts, and a calendar of verdicts."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby

from starlette.responses import Response

from health_assets.base import clock
from health_assets.pipeline.refresh import fresh_store
from health_assets.reports import weight
from health_assets.reports.period import text
from health_assets.reports.period.measures import last_regular_day
from health_assets.reports.period.report import DEFAULT_DAYS, Period
from health_assets.reports.verdicts import verdicts
from health_assets.settings.edit import change
from health_assets.settings.load import load_settings
from health_assets.web import plotly_js
from health_assets.web.charts import charts
from health_assets.web.history import evidence_span
from health_assets.web.visit import Visit
from sources.errors import InputError

SPANS = {"28": "28 days", "90": "90 days", "365": "A year", "all": "All"}
_STALE = timedelta(7)


@dataclass(frozen=True)
class Year:
    number: int
    counts: Counter[str | None]
    months: list[list[tuple[date, str | None]]]


def show(visit: Visit) -> Response:
    span = visit.text("days") or "28"
    if span not in SPANS:
        raise InputError(f"Choose days from {', '.join(SPANS)}.")
    today, settings = clock.today(visit.home), load_settings(visit.home)
    with fresh_store(visit.home) as store:
        if (held := evidence_span(store)) is None:
            return visit.page("trends", charts=None)
        # An old export would otherwise open on empty charts.
        ends = held[1] if span == "all" else last_regular_day(store, today) or held[1]
        first, last = held[0], ends if today - ends > _STALE else today
        if span != "all":
            first = max(first, last - timedelta(int(span) - 1))
        # A span with nothing before it has no answer, so at most half of the history is compared.
        half = max(Period(held[0], last).second_half().days, DEFAULT_DAYS)
        days = half if span == "all" else min(half, int(span))
        report = text.report_on(store, settings, Period(last - timedelta(days - 1), last))
        drawn, called = charts(store, settings, first, report), verdicts(store, first, last)
    return visit.page(
        "trends",
        charts=drawn,
        taken_ids=plotly_js.map_style_ids(),
        spans=SPANS,
        span=span,
        first=first,
        last=last,
        today=today,
        strays=held[1] > last,
        years=_years(called),
        report=report,
        rows=text.table(report, settings)[1:],
        offers={
            offer.goal: weight.offer_text(offer, settings)
            for offer in (report.weight.offers if report.weight and last == today else ())
        },
        targets=settings.classify.nutrition.targets,
    )


def accept_targets(visit: Visit) -> Response:
    with fresh_store(visit.home) as store:
        offered = weight.weight_on(store, load_settings(visit.home), clock.today(visit.home))
    with visit.blaming("targets"):
        change(visit.home, weight.as_settings(weight.offered(offered, visit.text("goal"))))
    return show(visit) if visit.errors else visit.go_to("/trends#food")


def _years(called: dict[date, str | None]) -> list[Year]:
    """Newest first."""
    years = []
    for year, group in groupby(called.items(), lambda item: item[0].year):
        days = list(group)
        months = [list(month) for _, month in groupby(days, lambda item: item[0].month)]
        years.append(Year(year, Counter(verdict for _, verdict in days), months))
    return years[::-1]
