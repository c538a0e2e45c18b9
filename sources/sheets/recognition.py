"""Whether a table is a person's own sheet, a row a day, or some program's file."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from sources.fields import FIELDS, Field
from sources.files import text
from sources.files.cells import Column
from sources.files.reader import Member
from sources.files.table import Layout
from sources.files.text import Line, key_of
from sources.sheets.headings import Heading, headings

DATE = Column(("date", "day", "datum", "fecha", "datetime"), "day", required=True)
DATED = Layout({"date": DATE})
_DATE_KEYS = frozenset(DATE.names)
# Columns of exports in which a name of ours means something else: Fitbit's stress score is high
# when one is calm, and Google Fit's calories are burned.
_ANOTHERS = {"exercisename", "exercisecalories", "sleeppoints", "moveminutescount", "foodname"}
# Our exports of signals, workouts and the calendar, which would outrank their own sources.
_OUR_TABLES = ({"sleepz30d"}, {"loadisestimated"}, {"sessionid", "muscles"})
_COUNTS_OF_A_LIFT = {
    *("reps", "rep", "repetitions", "sets", "set", "wiederh", "wiederholungen", "wdh", "satze"),
    *("repeticiones", "repeticoes", "ripetizioni", "herhalingen", "series", "serie"),
}
_OF_A_LIFT = {"exercise", "lift", "movement", "ubung", "ejercicio", "exercice", *_COUNTS_OF_A_LIFT}
# Parts of the headings that show what a table is about.
_OF_MOVING = re.compile(
    r"activ|^sport$|^(avg|average|max)(hr|heartrate)|pace|^floors|step|dist|^run|duration|workout"
    r"|exercise|burn|^time.+|minutes"
)
_OF_A_SCALE = re.compile(r"^bmi|^bmr|muscle(?!sore)|^bone|visceral|^lean|^fat(?!g$|igue)|^bodyfat")
_OF_FOOD = re.compile(r"^carb|^protein|^fatg$|meal|food|^fib(er|re)|sugar|sodium|breakfast")
_OF_NO_RUN = re.compile(r"step|^floors|stroke|swolf|watt|rpm$|odometer|fuel")
_OF_A_SPORT = re.compile(r"^(sport|(activity|workout)?type|activity)$")
# In a log with a row per exercise, these are the exercise's.
_OF_A_ROW = {"weight_kg", "training_load", "steps", "calories_kcal"}
# Words that leave no doubt about a heading.
_SETTLING = re.compile("run|ran|eaten|consumed|intake|body|^bw|weighin|training|tss|trimp")
_OF_A_RUN = {"run_distance_m", "run_duration_s"}
# What else each field's everyday heading may mean, and a heading that leaves no doubt.
_OTHER_MEANINGS = {
    "calories_kcal": ("energy burned", "what you ate", "Calories eaten"),
    "fat_g": ("body fat", "fat that you ate", "Fat eaten (g)"),
    "protein_g": ("a scale's reading", "protein that you ate", "Protein eaten (g)"),
    "hydration_l": ("a scale's reading", "what you drank", "Water intake"),
    "run_distance_m": ("the whole day's, or another sport's", "a run's", "Run distance"),
    "run_duration_s": ("anything's", "a run's", "Run time"),
    "weight_kg": ("a lift's", "your own", "Body weight"),
    "training_load": ("a lift's", "the day's training load", "Training load"),
}


@dataclass(frozen=True)
class Sheet:
    """`columns` are the cells of `header` that name a field."""

    header: Line
    columns: Mapping[str, Heading]

    @property
    def is_our_export(self) -> bool:
        return "field_sources" in self.header.cells

    @property
    def is_plainly_one(self) -> bool:
        """Enough to take it from among an export's other files, without being told to."""
        named = sum(map(bool, self.header.cells)) - 1
        spelled = any(cell == heading.field for cell, heading in self.columns.items())
        ours = sum(heading.is_ours for heading in self.columns.values())
        is_dated = "date" in self.header.keys or len(self.columns) > 1
        return is_dated and (spelled or ours > 1 or len(self.columns) * 2 >= named)


def sheet_of(member: Member, fields: Mapping[str, Field] = FIELDS) -> Sheet | None:
    for line in text.top_lines(member.head):
        if is_our_table(line):
            return None
        if not _DATE_KEYS.isdisjoint(line.keys) and (found := headings(line.cells, fields)):
            columns = _trusted(found, set(line.keys))
            columns |= _of_a_sleep_table(line, found)
            return Sheet(line, columns) if columns else None
    return None


def is_our_table(header: Line) -> bool:
    return any(keys.issubset(header.keys) for keys in _OUR_TABLES)


def is_lifting_log(header: Line) -> bool:
    return not _COUNTS_OF_A_LIFT.isdisjoint(header.keys)


def _trusted(found: dict[str, Heading], keys: set[str]) -> dict[str, Heading]:
    fields = {heading.field for heading in found.values()}
    if keys & _ANOTHERS or (keys & _OF_A_LIFT and fields <= _OF_A_ROW | _OF_A_RUN):
        return {}
    doubtful = _doubtful(keys, fields)
    return {
        cell: heading
        for cell, heading in found.items()
        if cell == heading.field or _SETTLING.search(key_of(cell)) or heading.field not in doubtful
    }


def _doubtful(keys: set[str], fields: set[str]) -> set[str]:
    """The fields whose everyday headings mean two things, where the others do not show which."""

    def shows(topic: re.Pattern[str]) -> bool:
        return any(map(topic.search, keys))

    # A scale gives protein too, but as a share, and beside the body's weight.
    is_scale = "weight_kg" in fields and "carbs_g" not in fields and "proteing" not in keys
    is_scale = is_scale and shows(_OF_A_SCALE)
    is_food = shows(_OF_FOOD) and not is_scale
    is_diet = "weight_kg" in fields and not (is_scale or shows(_OF_MOVING))
    is_no_run = shows(_OF_NO_RUN) and not shows(_OF_A_SPORT)
    doubts = {
        "calories_kcal": not (is_food or is_diet),
        "fat_g": not is_food,
        "protein_g": is_scale,
        "hydration_l": is_scale,
        "run_distance_m": is_no_run or ("steps" in fields and not fields >= _OF_A_RUN),
        "run_duration_s": is_no_run or "run_distance_m" not in fields,
        "weight_kg": not keys.isdisjoint(_COUNTS_OF_A_LIFT),
        "training_load": not keys.isdisjoint(_COUNTS_OF_A_LIFT),
    }
    return {field for field, is_doubtful in doubts.items() if is_doubtful}


def _of_a_sleep_table(header: Line, found: Mapping[str, Heading]) -> dict[str, Heading]:
    """Between a bedtime, a waking and a sleep's quality, a duration and a score are the sleep's."""
    fields = {heading.field for heading in found.values()}
    is_of_sleep = {"sleep_start", "sleep_end"} <= fields and {"score", "quality"} <= {*header.keys}
    meant = {"duration": "sleep_hours", "score": "sleep_score"}
    return {
        cell: Heading(meant[key], None)
        for cell, key in zip(header.cells, header.keys, strict=True)
        if is_of_sleep and key in meant and fields.isdisjoint({meant[key], "run_distance_m"})
    }


def doubts(unread: Iterable[str], read: Collection[str] = ()) -> list[str]:
    """What to say of each heading that was passed over for its second meaning."""
    return [
        '"{}" was left out: it may be {}. Only if it is {}, head it "{}".'.format(
            cell, *_OTHER_MEANINGS[heading.field]
        )
        for cell, heading in headings(unread).items()
        if heading.field in _OTHER_MEANINGS and heading.field not in read
    ]


def vendors(layout: Layout, also: Collection[str] = ()) -> Callable[[Member], bool]:
    """Detects a layout whose headings a person could have chosen too. The table is the person's if
    it has a column that the layout would leave unread, for a field that is not in `also`."""

    def detect(member: Member) -> bool:
        header = layout.header(member)
        unread = headings(layout.unread(header)).values() if header else ()
        return header is not None and all(heading.field in also for heading in unread)

    return detect
