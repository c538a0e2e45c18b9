"""The page on the evidence columns."""

from sources import fields
from tools.manual.markdown import blocks, code, table

_INTRO = f"""
# Evidence columns

The evidence is one row a day, merged from all your sources. `hai export evidence` writes it. The
daily CSV is the same table as you would keep it in a spreadsheet: a `date` column and any of the
columns below. `hai import FILE` reads it.

```csv
date,sleep_hours,resting_hr,hrv_rmssd_ms,training_load,planned_session_type
2026-03-13,7.6,51,64,85,easy_z2
2026-03-14,6.6,53,55,,intervals_4x4
```

An empty cell is unknown, never 0. Ranges include both ends. On import, a value outside its range is
dropped and reported, and the rest of its row stays.
A date runs from {fields.EARLIEST_DAY} to today.
"""
_SECTIONS = (
    ("Readings", "What a watch or a ring records.", fields.READINGS),
    ("Nutrition", "A whole day's totals.", fields.NUTRITION),
    ("Check-in", "What you say of the day.", fields.CHECK_IN),
    (
        "Daily log",
        "Entered with `hai intake log`. Add your own with the setting `daily_log.metrics`.",
        fields.DAILY_LOG,
    ),
    (
        "Workouts",
        "Checked on each workout, before the day's totals are made. Not daily columns.",
        fields.WORKOUT_FIELDS,
    ),
    ("Sets", "Checked on each set of a lift. Not daily columns.", fields.SET_FIELDS),
)
_KINDS = {
    "boolean": "true or false",
    "moment": "a date and time",
    "clock": "HH:MM",
    "text": f"text of up to {fields.MAX_TEXT_CHARS} characters",
}


def page() -> str:
    sections = (
        blocks(
            f"## {title}",
            intro,
            table(
                ("Column", "Holds", "Accepts"),
                ((code(f.name), f.description, _accepts(f)) for f in columns.values()),
            ),
        )
        for title, intro, columns in _SECTIONS
    )
    return blocks(_INTRO, *sections)


def _accepts(field: fields.Field) -> str:
    if field.choices:
        return code(*field.choices)
    if field.kind in _KINDS:
        return _KINDS[field.kind]
    whole = ", whole" if field.kind == "integer" else ""
    zero = "; 0 is read as unknown" if field.zero_is_unknown else ""
    return f"{field.low:,.10g} to {field.high:,.10g}{whole}{zero}"
