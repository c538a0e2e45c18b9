"""Every format that `hai import` reads. The first reader that detects a file gets it, and a
table that none detects may be a person's own sheet."""

import re
from collections.abc import Mapping

from sources import daily_csv, diaries, fitnotes, lifting, samsung_health, strava
from sources.apple_health import export as apple_health
from sources.fields import FIELDS, Field
from sources.files import workbooks
from sources.files.reader import GroupReader, Member, Reader
from sources.fitbit import export as fitbit
from sources.garmin import activities_csv as garmin_activities
from sources.garmin import daily_summary_csv as garmin_summary
from sources.garmin import export as garmin_export
from sources.garmin import fit
from sources.garmin import replies as garmin_replies
from sources.health_auto_export import csv_files as auto_export_csv
from sources.health_auto_export import json_file as auto_export_json
from sources.intervals_icu import files as intervals_files
from sources.intervals_icu import replies as intervals_replies
from sources.oura import files as oura_files
from sources.oura import replies as oura_replies
from sources.sheets.recognition import sheet_of
from sources.whoop import files as whoop_files
from sources.whoop import journal as whoop_journal
from sources.whoop import replies as whoop_replies

READERS: tuple[Reader | GroupReader, ...] = (
    # Formats that a few bytes give away come before the tables.
    fit.READER,
    apple_health.READER,
    garmin_export.READER,
    garmin_replies.READER,
    intervals_replies.READER,
    oura_replies.READER,
    whoop_replies.READER,
    auto_export_json.READER,
    fitbit.READER,
    samsung_health.READER,
    auto_export_csv.WORKOUTS,
    auto_export_csv.METRICS,
    intervals_files.WELLNESS,
    intervals_files.ACTIVITIES,
    garmin_summary.READER,
    oura_files.TRENDS,
    oura_files.EXPORT,
    whoop_files.CYCLES,
    whoop_files.SLEEPS,
    whoop_files.WORKOUTS,
    whoop_journal.READER,
    strava.READER,
    fitnotes.SETS,
    fitnotes.BODY,
    lifting.STRONG,
    lifting.HEVY,
    diaries.MYFITNESSPAL_MEALS,
    diaries.CRONOMETER_SUMMARY,
    diaries.CRONOMETER_SERVINGS,
    diaries.CRONOMETER_BIOMETRICS,
    garmin_activities.READER,
    diaries.MYFITNESSPAL_WEIGHTS,
)
# It also fills the journal, so the application reads it.
STATE_DB_LABEL = "health-agent-infra state.db"
_OTHER_ARCHIVES = (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"BZh", b"\xfd7zXZ")
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_UNMARKED_UTF_16 = re.compile(rb"\x00?(?:[ -~]\x00){6}")
_WORKBOOK_ENDINGS = (".xlsb", ".ods", ".numbers")


def reader_of(
    member: Member, fields: Mapping[str, Field] = FIELDS, *, named: bool = True
) -> Reader | GroupReader | None:
    """`fields` adds the user's own metrics, which may be all that a daily CSV holds. A file that
    was not `named`, but found in a folder or a zip, has to be more plainly one."""
    reader = next((reader for reader in READERS if reader.detect(member)), None)
    if not reader and (sheet := sheet_of(member, fields)) and (named or sheet.is_plainly_one):
        reader = daily_csv.READER
    return daily_csv.PLAN_TAB if reader and workbooks.is_plan(member) else reader


def formats_read() -> str:
    labels = {reader.label for reader in READERS} | {
        STATE_DB_LABEL,
        "daily CSV or .xlsx",
        "iCalendar",
    }
    return f"We read these, bare, in folders or zipped: {'; '.join(sorted(labels, key=str.lower))}."


def why_unknown(member: Member, fields: Mapping[str, Field] = FIELDS) -> str:
    """What to tell a person who named a file that no reader detects."""
    head = member.head
    if not head.strip():
        return "It is empty. Export it again."
    is_workbook = member.name.lower().endswith(_WORKBOOK_ENDINGS) or b"xl/workbook" in head
    if head.startswith(b"PK") and workbooks.is_named_as_one(member):
        return (
            "None of its sheets has a Date column beside one that we know, "
            'such as "Sleep (h)", HRV, RHR or "Weight (kg)".'
        )
    if head.startswith(_OLD_WORKBOOK) or (head.startswith(b"PK") and is_workbook):
        return "It is a workbook, but no .xlsx. Save the sheet as CSV or .xlsx, and import that."
    if head.startswith(_OTHER_ARCHIVES) or head[257:262] == b"ustar":
        return "It is an archive, but no zip. Unpack it, and import what it holds."
    if _UNMARKED_UTF_16.match(head):
        return "It looks like UTF-16 with no byte-order mark. Save it as UTF-8, and import that."
    advice = daily_csv.near_miss(member, fields)
    return " ".join(filter(None, ("Its format is not one that we know.", advice, formats_read())))
