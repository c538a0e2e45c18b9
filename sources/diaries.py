"""The exports of the food diaries MyFitnessPal and Cronometer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import partial

from sources.feeds import Feed
from sources.fields import FIELDS, NUTRITION
from sources.files.cells import Column
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.files.text import key_of
from sources.habits import CRONOMETER_COLUMNS, cronometer_amounts
from sources.mappings import Item, scaled, total
from sources.records import Day, Hint, Record, Rejection
from sources.sheets.recognition import vendors
from sources.units import KG_PER_LB

_KG_PER_UNIT = {"kg": 1.0, "lb": KG_PER_LB, "lbs": KG_PER_LB, "st": 14 * KG_PER_LB}
_ALSO = {"carbs_g": ("Carbs (g)", "Carbs")}
_GIRTHS = frozenset({"neck", "waist", "hips"})
# This many days with none marked complete show that the person does not use the mark.
_DAYS_TO_SHOW_A_HABIT = 7


def _nutrients(energy: str, carbs: str) -> dict[str, Column]:
    names = {
        "calories_kcal": energy,
        "protein_g": "Protein (g)",
        "carbs_g": carbs,
        "fat_g": "Fat (g)",
    }
    # A person's own log of meals is read as MyFitnessPal's, so their spellings are taken too.
    return {
        field: Column((name, name.removesuffix(" (g)"), *_ALSO.get(field, ())), like=FIELDS[field])
        for field, name in names.items()
    }


_DATE = {"date": Column(("Date",), "day", required=True)}
_DAY = {"date": Column(("Day",), "day", required=True)}
_CRONOMETER = _nutrients("Energy (kcal)", "Carbs (g)") | CRONOMETER_COLUMNS
_MEALS = Layout(
    _DATE | _nutrients("Calories", "Carbohydrates (g)") | {"meal": Column(("Meal",), "text", True)},
    one_of=("Calories",),
)
_MEASUREMENTS = Layout(_DATE | {"weight": Column(("Weight",), "number", True, FIELDS["weight_kg"])})
_SUMMARY = Layout(
    _DATE
    | _CRONOMETER
    | {"calories_kcal": replace(_CRONOMETER["calories_kcal"], required=True)}
    | {"group": Column(("Group",), "text"), "complete": Column(("Completed",), "boolean")},
    # A person's own sheet can have the energy and the macros too.
    one_of=("Completed", "Group", "Net Carbs (g)", "B1 (Thiamine) (mg)", "B12 (Cobalamin) (µg)"),
)
_SERVINGS = Layout(_DAY | _CRONOMETER, one_of=("Food Name",))
_BIOMETRICS = Layout(
    _DAY
    | {
        "metric": Column(("Metric",), "text", required=True),
        "unit": Column(("Unit",), "text", required=True),
        "amount": Column(("Amount",), "number", True, FIELDS["weight_kg"]),
    }
)


def _day_totals(rows: Iterable[Item]) -> Iterator[Record]:
    """An impossible amount is left out of its day's sum, and reported on its own line."""
    amounts: dict[date, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    first_lines: dict[date, str] = {}
    for row in rows:
        first_lines.setdefault(row["date"], row.where)
        for field in NUTRITION:
            if (amount := row.get(field)) is None:
                continue
            if problem := FIELDS[field].problem(amount):
                yield Rejection(row.where, field, f"{amount:g}", problem)
            else:
                amounts[row["date"]][field].append(amount)
    for day, parts in amounts.items():
        yield Day(day, {field: total(values) for field, values in parts.items()}, first_lines[day])


def _read_summed(layout: Layout, member: Member, context: Context) -> Iterator[Record]:
    table = layout.read(member, context)
    yield from table.notes
    if "calories_kcal" not in table.keys:
        yield Hint("It has no energy column. Import the daily summary instead.")
    yield from _day_totals(table.rows)
    yield from cronometer_amounts(table.rows)


def _read_summary(member: Member, context: Context) -> Iterator[Record]:
    table = _SUMMARY.read(member, context)
    yield from table.notes
    totals = {
        row["date"]: row for row in table.rows if (row.get("group") or "total").lower() == "total"
    }
    rows = [*totals.values(), *(row for row in table.rows if row["date"] not in totals)]
    yield from _day_totals(rows)
    yield from cronometer_amounts(rows)
    marks = [row.get("complete") for row in totals.values()]
    if marks.count(False) >= _DAYS_TO_SHOW_A_HABIT and not any(marks):
        yield Hint("No day is marked complete, so each day is judged by its calories alone.")
        return
    for day, row in totals.items():
        yield Day(day, {"diary_complete": row.get("complete")}, row.where)


def _is_measurements(member: Member) -> bool:
    """Any sheet or lifting log has a date and a weight. This has nothing else, or else its name."""
    header = _MEASUREMENTS.header(member)
    is_named = key_of(member.file_name).startswith("measurementsummary")
    others = map(key_of, _MEASUREMENTS.unread(header)) if header else ()
    return header is not None and (is_named or _GIRTHS.issuperset(others))


def _read_measurements(member: Member, context: Context) -> Iterator[Record]:
    table = _MEASUREMENTS.read(member, context)
    yield from table.notes
    if weighed := [row for row in table.rows if row["weight"]]:
        kg_per_unit = 1.0 if context.units_of("its weights") == "metric" else KG_PER_LB
        for row in weighed:
            yield Day(row["date"], {"weight_kg": scaled(row["weight"], kg_per_unit, 3)}, row.where)


def _read_biometrics(member: Member, context: Context) -> Iterator[Record]:
    table = _BIOMETRICS.read(member, context)
    weights = [
        row for row in table.rows if row.text("metric").lower().partition(" (")[0] == "weight"
    ]
    # Other metrics have amounts of their own kinds, such as 120/80.
    others = {row.where for row in table.rows} - {row.where for row in weights}
    yield from (
        note for note in table.notes if not (isinstance(note, Rejection) and note.where in others)
    )
    for row in weights:
        if kg_per_unit := _KG_PER_UNIT.get(row.text("unit").lower()):
            yield Day(row["date"], {"weight_kg": scaled(row["amount"], kg_per_unit, 3)}, row.where)
        else:
            yield Rejection(row.where, "Unit", row["unit"] or "", "must be kg, lbs or st")


MYFITNESSPAL_MEALS = Reader(
    "MyFitnessPal nutrition summary",
    Feed("myfitnesspal", "nutrition_csv"),
    vendors(_MEALS, also=NUTRITION),
    partial(_read_summed, _MEALS),
)
MYFITNESSPAL_WEIGHTS = Reader(
    "MyFitnessPal measurement summary",
    Feed("myfitnesspal", "measurements_csv"),
    _is_measurements,
    _read_measurements,
)
# The servings add up to the summary. As two feeds, the summary wins and no day counts twice.
CRONOMETER_SUMMARY = Reader(
    "Cronometer daily summary",
    Feed("cronometer", "summary_csv", rank=40),
    vendors(_SUMMARY, also=NUTRITION),
    _read_summary,
)
CRONOMETER_SERVINGS = Reader(
    "Cronometer servings",
    Feed("cronometer", "servings_csv", rank=60),
    _SERVINGS.matches,
    partial(_read_summed, _SERVINGS),
)
CRONOMETER_BIOMETRICS = Reader(
    "Cronometer biometrics",
    Feed("cronometer", "biometrics_csv"),
    _BIOMETRICS.matches,
    _read_biometrics,
)
