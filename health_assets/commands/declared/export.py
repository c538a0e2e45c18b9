import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from health_assets.base.files import write_atomically
from health_assets.base.home import Home
from health_assets.base.output import to_json
from health_assets.commands import options
from health_assets.commands.registry import Reply, reads
from sources.errors import InputError

Table = Literal[
    "evidence",
    "signals",
    "plans",
    "advice",
    "breakers",
    "intakes",
    "outcomes",
    "insights",
    "thresholds",
    "sets",
    "workouts",
    "calendar",
    "zones",
]


@reads("export")
def export(
    home: Home,
    table: Annotated[Table, typer.Argument(help="Which table.")],
    first: options.First = None,
    last: options.Last = None,
    form: Annotated[
        Literal["json", "csv", "parquet"] | None,
        typer.Option("--format", help="Default: by the file's ending, else json."),
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Write this file. Default: print.")] = None,
) -> Reply:
    """Print or save a table. `hai import` reads an export of evidence as CSV back.

    Example: hai export plans --format csv
    """
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports import exports

    days = options.span(first, last)
    chosen = form or (output.suffix.lower().lstrip(".") if output else "json")
    if chosen == "parquet" and output is None and sys.stdout.isatty():
        raise InputError("Parquet is not for a terminal. Name a file with --output.")
    if output and _is_stored(home, output):
        raise InputError(f"{output} is part of your home. Give --output another path.")
    with fresh_store(home) as store:
        frame = exports.table(store, table, *days)
    if chosen in ("csv", "parquet"):
        content = exports.as_csv(frame) if chosen == "csv" else exports.as_parquet(frame)
    elif output:
        content = to_json(frame.to_dicts()).encode() + b"\n"
    else:
        return Reply(frame.to_dicts(), None)
    if output is None:
        return Reply(None, None, content=content)
    _save(output, content)
    written = {"table": table, "rows": frame.height, "output": output}
    return Reply(written, f"Wrote {frame.height:,} rows of {table} to {output}.")


def _is_stored(home: Home, path: Path) -> bool:
    parts = (home.db_path, home.settings_path, home.journal_path, home.raw_dir)
    return any(path.resolve().is_relative_to(part.resolve()) for part in parts)


def _save(path: Path, content: bytes) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}. Give --output a file in a folder that exists.")
    if path.exists() and not path.is_file():
        path.write_bytes(content)  # a pipe or a device, which a rename would destroy
    else:
        write_atomically(path, content)
