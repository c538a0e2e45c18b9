"""Our own format: a date and any evidence columns, as kept in a spreadsheet or as exported."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from sources import status
from sources.errors import InputError
from sources.feeds import DAILY_CSV, Feed
from sources.fields import NUTRITION, SLEEP_STAGES, Field, Value
from sources.files import amounts
from sources.files.cells import Column, Kind, Stated
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.files.text import key_of
from sources.mappings import Item, total
from sources.records import Columns, Day, Hint, Record, Rejection
from sources.sheets import bedtimes, units
from sources.sheets.headings import Heading, headings, nearest
from sources.sheets.recognition import (
    DATE,
    DATED,
    Sheet,
    doubts,
    is_lifting_log,
    is_our_table,
    sheet_of,
)
from sources.sports import sport_named

_KINDS: dict[str, Kind] = {
    "text": "text",
    "boolean": "boolean",
    "moment": "bedtime",
    "clock": "clock",
}
_EXPORTED_ONLY = ("field_sources", *status.COLUMNS)
_SPORT = Column(("Sport", "Activity type", "Activity", "Workout type", "Type"), "text")
_KIND_OF_RUN = re.compile(
    "$|easy|long|tempo|interval|threshold|recovery|race|fartlek|hill|track|trail|road|steady|speed"
    "|parkrun|strides|progressi|base|workout|z(one)?[1-5]|half|marathon|[0-9]+k"
)
_FORMULA_GUARD = re.compile(r"^'(?='*[-=+@\t\r])")
_COMPARED_AT_MOST = 40
_ASIDES = {"hrv_rmssd_ms": ' If it is from an Apple Watch, head it "HRV SDNN".'}
# Apps write 0 here for a value that they lack.
_NEVER_ZERO = (
    *("sleep_score", "body_battery", "training_readiness", "stress_score", "steps"),
    *(*SLEEP_STAGES, *NUTRITION.keys() - {"diary_complete"}),
)
_OF_A_RUN = ("run_distance_m", "run_duration_s", "run_vigorous_min")


def read(member: Member, context: Context) -> Iterator[Record]:
    sheet = sheet_of(member, context.fields)
    if sheet is None:
        raise InputError("Its header row was not found. Save the file again.")
    table = _layout(sheet, context.fields).read(member, context, sheet.header)
    yield from (note for note in table.notes if not isinstance(note, Columns))
    rows = table.rows
    yield from _drop_other_sports(sheet, rows)
    yield from (notes := list(_in_own_units(sheet, rows, context)))
    yield from _dated_nights(rows, context)
    unknown = [name for name in table.other_columns if name not in _EXPORTED_ONLY]
    at_header = f"line {sheet.header.number}"
    doubted = [n.field for n in notes if isinstance(n, Rejection) and n.where == at_header]
    left = {"", *table.other_columns, *doubted}
    yield Columns(
        tuple(name for name in sheet.header.cells if name not in left), (*doubted, *unknown)
    )
    unused = [name for name in context.fields if name not in table.keys]
    # What was passed over on purpose, as a lift's weight, should not be renamed in.
    known = headings(unknown, context.fields)
    if near := _did_you_mean([name for name in unknown if name not in known], unused):
        yield Hint(f"Columns not read: {near}.")
    yield from map(Hint, doubts(unknown, table.keys))
    yield from _drop_placeholders(sheet, rows)
    yield from _add_up_runs(rows)
    yield from _days(rows, context.fields)


def near_miss(member: Member, fields: Mapping[str, Field]) -> str | None:
    """What to rename in a dated table that has no evidence column."""
    header = DATED.header(member)
    if header and is_our_table(header):
        return "Of the tables that `hai export` writes, only evidence can be imported."
    if header and is_lifting_log(header):
        return "If it is a lifting log, use the headings Date,Exercise Name,Weight (kg),Reps."
    if header and (said := doubts(DATED.unread(header))):
        return " ".join(said)
    near = header and _did_you_mean(DATED.unread(header), fields)
    return f"If it is a daily CSV, rename its columns: {near}." if near else None


def _did_you_mean(names: Sequence[str], fields: Collection[str]) -> str:
    pairs = ((name[:40], nearest(name, fields)) for name in names[:_COMPARED_AT_MOST])
    return ", ".join(f"{name} (did you mean {near}?)" for name, near in pairs if near)


def _layout(sheet: Sheet, fields: Mapping[str, Field]) -> Layout:
    columns = {"date": DATE}
    for cell, heading in sheet.columns.items():
        field, own = fields[heading.field], amounts.own_unit(heading.field)
        if own and heading.unit and field.high:
            field = replace(field, low=None, high=field.high * own.size / heading.unit.size)
        columns[field.name] = Column(
            (field.name if heading.is_ours else cell,),
            _KINDS.get(field.kind, "amount" if own else "number"),
            like=fields[field.name] if heading.unit == own else field,
        )
    sport = {":sport": _SPORT} if _of_any_sport(sheet) else {}
    return Layout(columns | sport)


def _of_any_sport(sheet: Sheet) -> list[str]:
    return [
        heading.field
        for cell, heading in sheet.columns.items()
        if heading.field.startswith("run_") and not re.search("run|ran", key_of(cell))
    ]


def _drop_other_sports(sheet: Sheet, rows: Sequence[Item]) -> Iterator[Hint]:
    """A plain "Distance" is a run's, unless its row names another sport or kind of session."""
    names, others = _of_any_sport(sheet), dict[str, None]()
    for row in rows:
        name = row.data.pop(":sport", None) or ""
        sport = sport_named(name)
        is_run = sport == "run" or (sport == "other" and _KIND_OF_RUN.match(key_of(name)))
        if not is_run and any(row[field] for field in names):
            others[name[:40]] = None
            row.data.update(dict.fromkeys(names))
    if others:
        yield Hint(f"These did not count as running: {', '.join(list(others)[:12])}.")


def _in_own_units(
    sheet: Sheet, rows: Sequence[Item], context: Context
) -> Iterator[Hint | Rejection]:
    """Converts `rows` in place, and says how. A column that reads several ways is emptied."""
    is_export = sheet.is_our_export
    for cell, heading in sheet.columns.items():
        name = heading.field
        bare = [row[name] for row in rows if isinstance(row[name], float)]
        try:
            unit = heading.unit if is_export else units.unit_of(cell, heading, bare, context)
        except InputError as doubt:
            if len(sheet.columns) == 1:
                message = f'The column "{cell}" {doubt.message}.'
                raise InputError(message, invariant=doubt.invariant) from None
            reason = f"and the column's other numbers were left out: it {doubt.message}"
            yield Rejection(f"line {sheet.header.number}", cell, f"{bare[0]:g}", reason)
            for row in rows:
                row[name] = row[name].value if isinstance(row[name], Stated) else None
            continue
        if unit == amounts.HOURS and units.may_be_minutes(bare):
            yield Hint(f'In "{cell}", 7.30 was read as 7.3 h. If it means 7 h 30, write 7:30.')
        yield from _convert(rows, cell, name, unit, checks_each=not is_export)
        if cell != name or unit != heading.unit:
            yield Hint(_how_read(cell, heading, unit))


def _convert(
    rows: Sequence[Item], cell: str, name: str, unit: amounts.Unit | None, *, checks_each: bool
) -> Iterator[Rejection]:
    for row in rows:
        value = row[name]
        if isinstance(value, Stated):
            row[name] = value.value
        elif unit and value is not None:
            row[name] = amounts.converted(value, unit, name)
            is_own = checks_each and unit == amounts.own_unit(name)
            if is_own and (reason := units.lone_slip(name, value)):
                yield Rejection(row.where, cell, f"{value:g}", reason)
                row[name] = None


def _how_read(cell: str, heading: Heading, unit: amounts.Unit | None) -> str:
    said = f'"{cell}" was read as {heading.field}' + (f", in {unit.name}" if unit else "")
    if heading.unit and unit != heading.unit:
        return f"{said}: its numbers are too small for {heading.unit.name}."
    return f"{said}." + ("" if "rmssd" in key_of(cell) else _ASIDES.get(heading.field, ""))


def _dated_nights(rows: Sequence[Item], context: Context) -> Iterator[Hint | Rejection]:
    moved = []
    for row in rows:
        start, end, hours = row.get("sleep_start"), row.get("sleep_end"), row.get("sleep_hours")
        if start is None and end is None:
            continue
        hours = None if context.fields["sleep_hours"].problem(hours) else hours
        night = bedtimes.night(row["date"], start, end, hours, context.zone)
        row["sleep_start"], row["sleep_end"] = night.start, night.end
        if start is not None and night.start is None:
            reason = "does not fit the time of waking; write both on the 24-hour clock"
            yield Rejection(row.where, "sleep_start", f"{start:%H:%M}", reason)
        if night.was_moved:
            moved.append(f"{start:%H:%M} on {row.where} as {night.start:%H:%M}")
    if moved:
        yield Hint(f"Bedtimes were read on the twelve-hour clock: {moved[0]}, and the like.")
    if rows and "sleep_end" in rows[0].data and "sleep_hours" not in rows[0].data:
        yield Hint('Bedtime and waking do not give the time asleep. Add a column "Sleep (h)".')


def _drop_placeholders(sheet: Sheet, rows: Sequence[Item]) -> Iterator[Hint]:
    """Under our own name a 0 stands, unless a column of several holds nothing else."""
    for cell, heading in sheet.columns.items():
        name = heading.field
        known = [row for row in rows if row[name] is not None]
        zeros = [row for row in known if row[name] == 0]
        is_placeholder = cell != name or 1 < len(zeros) == len(known)
        if zeros and name in _NEVER_ZERO and is_placeholder and not sheet.is_our_export:
            yield Hint(f'In "{cell}", 0 was read as no value.')
            for row in zeros:
                row[name] = None


def _add_up_runs(rows: Sequence[Item]) -> Iterator[Hint]:
    """A day's further row is a further run, unless it repeats or corrects the day's readings."""
    latest, added = dict[date, Item](), list[date]()
    for row in rows:
        earlier = latest.get(row["date"], Item({}))
        shared = {n for n in row.data if None not in (row[n], earlier.get(n))} - {"date"}
        totals = shared & {*_OF_A_RUN, "training_load"}
        differing = {name for name in shared if row[name] != earlier[name]}
        is_further = shared == totals or (differing and differing <= totals)
        if totals and is_further and not row.data.keys().isdisjoint(_OF_A_RUN):
            added.append(row["date"])
            for name in (*_OF_A_RUN, "training_load"):
                if earlier.get(name) is not None:
                    row[name], earlier[name] = total((earlier[name], row[name])), None
        if any(row.get(name) is not None for name in (*_OF_A_RUN, "training_load")):
            latest[row["date"]] = row
    if added:
        yield Hint(f"Runs on one day were added up, as on {added[0]}.")


def _days(rows: Sequence[Item], fields: Mapping[str, Field]) -> Iterator[Record]:
    given: dict[tuple[date, str], tuple[str, Value]] = {}
    for row in rows:
        day, where = row["date"], row.where
        values = {
            name: _value(fields[name], value)
            for name, value in row.data.items()
            if name != "date" and value is not None
        }
        for name, value in values.items():
            if fields[name].problem(value):
                continue
            earlier, other = given.get((day, name), (where, value))
            if other != value:
                shown = f"{other:g}" if isinstance(other, float) else str(other)
                yield Rejection(earlier, name, shown, f"{where} gives {day} another value")
            given[day, name] = (where, value)
        yield Day(day, values, where)


def _value(field: Field, value: Value) -> Value:
    if isinstance(value, str):
        return value.lower() if field.choices else _FORMULA_GUARD.sub("", value)
    return f"{value:%H:%M}" if field.kind == "clock" else value


READER = Reader("daily CSV", Feed(DAILY_CSV, "csv", editable=True), sheet_of, read)
_IS_A_PLAN = (
    "This tab is named as a plan, so it was left out. If it holds what happened, rename it."
)
PLAN_TAB = replace(READER, read=lambda member, context: [Hint(_IS_A_PLAN)])
