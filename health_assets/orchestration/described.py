"""What each asset's page says: its columns, and where each comes from."""

import dagster as dg

from health_assets.orchestration.day_metadata import Metadata
from health_assets.pipeline import lineage
from health_assets.settings.model import Settings


def described(settings: Settings) -> dict[str, Metadata]:
    """Each asset's metadata, under the keys that Dagster reads."""
    catalogue = lineage.catalogue(settings)
    tables = lineage.by_table(catalogue)
    return {table: _metadata(table, names, catalogue) for table, names in tables.items()}


def _metadata(table: str, names: list[str], catalogue: lineage.Catalogue) -> Metadata:
    columns, deps = [], {}
    for name in names:
        column = catalogue[f"{table}.{name}"]
        inputs = lineage.inputs_of(f"{table}.{name}", catalogue)
        # The open-source UI draws no column lineage, so each description links to its inputs.
        listed = lineage.by_table(sorted(read for read in inputs if not read.endswith(".date")))
        made_from = (
            f"From [{giver}](/assets/{giver}): {', '.join(f'`{each}`' for each in given)}"
            for giver, given in listed.items()
        )
        description = "\n\n".join((column.description, *made_from))
        columns.append(dg.TableColumn(name, column.dtype, description))
        if inputs:
            deps[name] = [dg.TableColumnDep(*read.split(".")) for read in inputs]
    return {
        "dagster/table_name": lineage.STORED_AS.get(table, table),
        "dagster/column_schema": dg.TableSchema(columns),
        "dagster/column_lineage": dg.TableColumnLineage(deps),
    }
