"""Every table's columns with their types and meanings, and the trail from each to the evidence."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.pipeline.loop import graph, run_stages
from health_assets.pipeline.model import Run
from health_assets.pipeline.schema import Column, Columns
from health_assets.settings.model import Settings
from sources.errors import InputError

# What `hai export` and DuckDB call some of the tables.
ALIASES = {"evidence": "clean", "signals": "snapshot", "plans": "synthesis"}
STORED_AS = {"issued_plan": "issued_plans"}


@dataclass(frozen=True)
class Described:
    dtype: str
    description: str
    reads: tuple[str, ...] = ()


# By TABLE.COLUMN, in the order of the stages and of their columns.
Catalogue = Mapping[str, Described]

_PLANNED = tuple(f"synthesis.{name}" for name in ("action", "action_detail", "confidence"))
_ISSUED = {
    "issued_plan.daily_plan_id": Described("String", "The plan's id"),
    "issued_plan.date": Described("Date", "The day", ("synthesis.date",)),
    "issued_plan.issued_at": Described("String", "When it was issued"),
    "issued_plan.supersedes": Described("String", "The plan of that day that it replaced"),
    "issued_plan.verdict": Described("String", "The day's verdict", ("synthesis.verdict",)),
    "issued_plan.settings_hash": Described("String", "A digest of the settings in force"),
    "issued_plan.document": Described("String", "The whole plan, as JSON", _PLANNED),
}


def catalogue(settings: Settings) -> Catalogue:
    """The names and types are those that the stages give on an empty home, so they cannot drift."""
    with TemporaryDirectory() as folder:
        home = Home.at(Path(folder))
        frames = run_stages(home, Run(settings, clock.today(home), clock.today(home)))
    found: dict[str, Described] = {}
    declared: dict[str, Columns] = {}
    for table, frame in frames.items():
        stage = graph()[table]
        declared[table] = stage.columns(settings) if callable(stage.columns) else stage.columns
        for name, dtype in frame.schema.items():
            own = declared[table].get(name)
            # Passed on from an input, unless this stage declares it otherwise.
            givers = [
                f"{each}.{name}"
                for each in stage.inputs
                if name in frames[each].schema and own in (None, declared[each].get(name))
            ]
            if givers:
                own = Column(found[givers[0]].description, tuple(givers))
            own = own or Column("The day" if name == "date" else "")
            reads = tuple(dict.fromkeys(own.reads))
            found[f"{table}.{name}"] = Described(_named(dtype), own.description, reads)
    return found | _ISSUED


def upstream(key: str, columns: Catalogue, within: str = "") -> dict[str, str]:
    """All that a column is made from, nearest first, each with the next column on its way there.

    With `within`, only that table's columns are followed.
    """
    found, queue = {}, [key]
    for each in queue:
        for read in columns[each].reads if each.startswith(within) else ():
            if read != key and read not in found:
                found[read] = each
                queue.append(read)
    return found


def inputs_of(key: str, columns: Catalogue) -> list[str]:
    """The columns of the stage's inputs that it is made from."""
    own = key.partition(".")[0] + "."
    return [read for read in upstream(key, columns, own) if not read.startswith(own)]


def by_table(keys: Iterable[str]) -> dict[str, list[str]]:
    tables: dict[str, list[str]] = {}
    for key in keys:
        table, _, name = key.partition(".")
        tables.setdefault(table, []).append(name)
    return tables


def resolve(name: str, columns: Catalogue) -> str:
    table, _, column = name.strip().partition(".")
    if (key := f"{ALIASES.get(table, table)}.{column}") in columns:
        return key
    namesakes = [each for each in columns if each.endswith(f".{column or table}")]
    nearest = namesakes or difflib.get_close_matches(key, columns, n=3, cutoff=0)
    raise InputError(f"{name!r:.80} is no TABLE.COLUMN. Try {', '.join(nearest[:6])}.")


def _named(dtype: pl.DataType | pl.datatypes.DataTypeClass) -> str:
    """Without a struct's fields or an enum's values, which would fill a page's width."""
    return f"List({_named(dtype.inner)})" if isinstance(dtype, pl.List) else str(dtype.base_type())
