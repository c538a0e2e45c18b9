"""Each asset's column schema and column lineage, from the declarations and the stages' frames."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import dagster as dg
import polars as pl

from domains.model import FROM_RECOVERY, Domain
from domains.registry import DOMAINS
from domains.signals.declared import signals_of
from health_assets import clock
from health_assets.home import Home
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.stages import STAGES, Run
from health_assets.settings.load import load_settings
from health_assets.settings.model import Settings
from sources.errors import InputError
from sources.fields import SET_FIELDS, WORKOUT_FIELDS
from synthesis.rulebook import rulebook

Source = tuple[str, str]
Schemas = Mapping[str, pl.Schema]

# Where a column comes from, besides an input's column of the same name.
_ALSO_FROM: dict[Source, tuple[Source, ...]] = {
    ("clean", "training_load"): (("pull", "load"), ("pull", "average_hr"), ("pull", "duration_s")),
    ("clean", "run_distance_m"): (("pull", "distance_m"),),
    ("clean", "run_duration_s"): (("pull", "duration_s"),),
    ("clean", "run_vigorous_min"): (("pull", "vigorous_min"),),
    ("clean", "strength_volume_kg"): (("pull", "lifted_kg"), ("pull", "reps")),
    ("clean", "field_sources"): (("pull", "source"),),
    ("synthesis", "planned_action"): (("proposals", "action"),),
    ("synthesis", "planned_detail"): (("proposals", "action_detail"),),
    ("synthesis", "planned_confidence"): (("proposals", "confidence"),),
    ("synthesis", "action"): (("proposals", "bands"), ("breakers", "ceilings")),
    ("synthesis", "firings"): (("proposals", "action"), ("proposals", "bands")),
    ("synthesis", "ceiling"): (("breakers", "ceilings"),),
    ("synthesis", "ceiling_by"): (("breakers", "breaker"),),
    ("synthesis", "verdict"): (
        ("proposals", "action"),
        ("breakers", "ceilings"),
        ("snapshot", "planned_session_type"),
    ),
}


def column_metadata(home: Home) -> dict[str, dict[str, Any]]:
    """By asset, under the keys that Dagster reads."""
    try:
        settings = load_settings(home)
    except InputError:
        settings = Settings()  # the run is what reports a broken file
    with TemporaryDirectory() as folder:
        today = clock.today(home)
        frames = run_stages(Run(Home.at(Path(folder)), settings, today, today))
    schemas = {name: frame.schema for name, frame in frames.items()}
    return {
        name: {
            "dagster/table_name": name,
            "dagster/column_schema": _schema(name, schemas[name], settings),
            "dagster/column_lineage": _lineage(name, schemas, settings),
        }
        for name in STAGES
    }


def _schema(asset: str, schema: pl.Schema, settings: Settings) -> dg.TableSchema:
    described: dict[str, str] = {}
    if asset in ("pull", "clean"):
        fields = settings.evidence_fields() | WORKOUT_FIELDS | SET_FIELDS
        described = {name: field.description for name, field in fields.items()}
    elif asset in DOMAINS:
        described = {
            band.name: f"Grades {band.signal}: {', '.join(dict(band.cases))}"
            for band in DOMAINS[asset].bands
        }
    elif asset in ("windows", "acwr", "snapshot"):
        described = {
            name: f"{signal.description} ({signal.unit})" if signal.unit else signal.description
            for name, signal in signals_of(settings).items()
        }
    return dg.TableSchema(
        [dg.TableColumn(name, str(kind), described.get(name)) for name, kind in schema.items()]
    )


def _lineage(asset: str, schemas: Schemas, settings: Settings) -> dg.TableColumnLineage:
    inputs = STAGES[asset].inputs
    declared = _declared(asset, schemas[asset].names(), settings)
    lineage = {}
    for column in schemas[asset]:
        namesakes = [(name, column) for name in inputs if column in schemas[name]]
        sources = declared.get(column, [])
        if asset == "snapshot":
            sources = namesakes or sources
        elif asset not in DOMAINS or not sources:
            sources = [*namesakes, *sources]
        sources += _ALSO_FROM.get((asset, column), ())
        if known := {(name, of) for name, of in sources if name in inputs and of in schemas[name]}:
            lineage[column] = [dg.TableColumnDep(dg.AssetKey(a), c) for a, c in sorted(known)]
    return dg.TableColumnLineage(lineage)


def _declared(asset: str, columns: list[str], settings: Settings) -> dict[str, list[Source]]:
    if asset in DOMAINS:
        return _of_domain(DOMAINS[asset], columns)
    if asset == "clean":
        return {name: [("intake", "data")] for name in settings.evidence_fields()}
    if asset == "breakers":
        metrics = rulebook(settings).filter(kind="breaker")["metric"].drop_nulls()
        return {name: [("snapshot", each) for each in metrics] for name in ("state", "reading")}
    return {
        name: [("clean", read) for read in signal.reads]
        for name, signal in signals_of(settings).items()
    }


def _of_domain(domain: Domain, columns: list[str]) -> dict[str, list[Source]]:
    """A band reads what its cases name. The status and the proposal rest on everything."""
    everything = [name for condition in domain.conditions() for name in condition.columns()]
    read = {name: everything for name in columns if name != "date"}
    read |= {name: [name] for name in domain.band_names}
    return {name: list(_resolved(domain, names)) for name, names in read.items()}


def _resolved(domain: Domain, names: Iterable[str]) -> Iterator[Source]:
    bands = {band.name: band for band in (*domain.bands, domain.coverage)}
    measures = {measure.name: measure for measure in domain.measures}
    borrowed = {here: there for there, here in FROM_RECOVERY.items() if domain.reads_recovery}
    for name in set(names):
        if name in bands:
            read = {column for _, when in bands[name].cases for column in when.columns()}
            yield from _resolved(domain, read - {name})
        elif name in measures:
            yield from (("snapshot", signal) for signal in measures[name].signals)
        else:
            yield ("recovery", borrowed[name]) if name in borrowed else ("snapshot", name)
