"""Lifts: each lift's progress, and the week's sets by muscle."""

from functools import partial

import polars as pl
from starlette.responses import Response

from domains.lifting.progress import scored, top_sets
from health_assets.base import clock
from health_assets.pipeline.refresh import fresh_store
from health_assets.reports.lifts import answer, progress
from health_assets.settings.load import load_settings
from health_assets.web import plotly_js
from health_assets.web.chart import Chart, Series
from health_assets.web.visit import Visit
from sources.units import Unit, mass


def show(visit: Visit) -> Response:
    today, settings = clock.today(visit.home), load_settings(visit.home)
    unit = mass(settings.profile.units)
    with fresh_store(visit.home) as store:
        with visit.blaming("exercise"):
            found = answer.lifting(store, today, settings, visit.text("exercise") or None)
        if visit.errors:
            found = answer.lifting(store, today, settings)
        charts = []
        if found.detail:
            sets = progress.working_sets(store, today).filter(lift=found.lifts[0].lift)
            charts.append(_chart(scored(sets), unit))
    return visit.page(
        "lifts",
        found=found,
        charts=charts,
        taken_ids=plotly_js.map_style_ids() if charts else (),
        unit=unit,
        set_text=partial(answer.set_text, unit=unit),
        doubt=partial(answer.doubt, unit=unit),
        state=answer.state,
        most_sets=max((muscle.sets_7d for muscle in found.muscles), default=0),
    )


def _chart(sets: pl.DataFrame, unit: Unit) -> Chart:
    """A lift that is mostly trained beyond an estimated 1RM's reach is drawn in its own terms."""
    tops, name, reps = top_sets(sets), unit.name, pl.col("reps")
    if 2 * tops["e1rm_kg"].count() > tops.height:
        title, tops, value = "Estimated 1RM", top_sets(sets, "e1rm_kg"), pl.col("e1rm_kg")
    elif (tops["load_kg"] > 0).all():
        usual = tops["reps"].mode().sort()[0]
        title = f"Top set, as a weight for {usual} reps"
        value = pl.col("load_kg") * (30 + reps) / (30 + usual)
    elif (tops["load_kg"] < 0).any():
        title, value = "Help in the best set", pl.col("assistance_kg").fill_null(0)
    else:
        title, name, value = "Reps in the best set", "", reps * unit.size
    values = tops.select((value / unit.size).round(1)).to_series()
    dots = Series("dots", "A session’s best set", values.to_list())
    so_far = values.cum_min() if title.startswith("Help") else values.cum_max()
    best, dates = [Series("line", "Best so far", so_far.to_list())], tops["date"].to_list()
    return Chart(
        "lift", title, name, 1, "load", "", dates, dots, best, from_zero=False, sparse=True
    )
