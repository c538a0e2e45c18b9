"""The templates, and the words and numbers in them. Everything is escaped."""

import re
from datetime import date, timedelta
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from domains import wording
from domains.signals.declared import SIGNALS
from health_assets.plans import session
from health_assets.plans.account import VERDICT_WORDS
from health_assets.plans.alarms import name_of
from health_assets.plans.headline import if_well
from health_assets.plans.rule_words import titled

UNKNOWN = "–"
OPERATOR_WORDS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}
ENDINGS = {"unwell": "Well again", "injured": "Healed", "travelling": "Back home"}
_COMMAND = re.compile(r"`hai ([^`]*)`")
# A command, the address of the control that does the same, and that control's name.
_CONTROLS = {
    r"intake (readiness|stress|note).*": ("/#check-in", "Check in"),
    r"intake log --set sleep_hours=\w+": ("/#sleep_hours", "Correct your sleep"),
    r"intake log --set (\w+)=\w+": (r"/log?date={day}#\1", "Correct a reading"),
    r"intake log": ("/log?date={day}", "Log"),
    r"intake nutrition": ("/log?date={yesterday}", "Log"),
    r"config set [\w.]+\.calorie_target_kcal \w+": ("/settings#targets", "Energy target"),
    r"config set [\w.]+\.protein_target_g \w+": ("/settings#targets", "Protein target"),
    r"config set KEY VALUE": ("/settings#targets", "Daily targets"),
    r"rules audit": ("/what-if#audit", "What if"),
    r"report --to [\d-]+": ("/trends?days=all", "All"),
    **{f"intake status {name} --end": ("/#status-card", end) for name, end in ENDINGS.items()},
    r"intake status \w+": ("/#status", "Your status"),
    r"today --as-of ([\d-]+)": (r"/day?date=\1", "A day"),
    r"daily": ("/#sync", "Sync and plan"),
    r"import( FILE)?": ("/settings#import", "Import a file"),
    r"weight|targets accept \w+": ("/trends#food", "Trends"),
    r"ahead|calendar accept .*": ("/ahead", "Ahead"),
}
_SESSION_WORDS = {
    "easy_z2": "Easy, in zone 2",
    "intervals_4x4": "Intervals",
    "long": "Long session",
    "cross_train": "Cross-training",
    "strength_sbd": "Squat, bench, deadlift",
    "strength_lower": "Lower-body lifting",
    "strength_upper": "Upper-body lifting",
    "strength_back_biceps": "Back and biceps",
    "strength_push": "Chest and shoulders",
    "strength_accessory": "Accessory lifts",
}
_CONDITION = re.compile(r"^When (\w+) ([<>]=?) -?\d+(?:\.\d+)?,")


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


def number(value: float | None, decimals: int = 0) -> str:
    return UNKNOWN if value is None else wording.number(value, decimals)


def words(token: str | None) -> str:
    return wording.words(token or UNKNOWN)


def short_date(day: date, year: bool = True) -> str:
    return f"{day.day} {day:%b %Y}" if year else f"{day.day} {day:%b}"


def _reads(metric: str) -> str:
    """What a rule's signal is, less the remark that tells two names for it apart."""
    if metric not in SIGNALS:
        return words(metric)
    return SIGNALS[metric].description.partition(", as the ")[0]


def _amount(value: float | None, metric: str | None) -> str:
    """A signal's value with its unit."""
    unit = SIGNALS[metric].unit if metric in SIGNALS else ""
    if value is None:
        return UNKNOWN
    if unit == "s":
        value, unit = value / 60, "min"
    shown = f"{value:.2f}" if "ratio" in (metric or "").split("_") else number(value, 2)
    return f"{shown.replace('-', '−')} {unit}".rstrip()


def _in_words(sentence: str, line: float) -> str:
    """A breaker states its condition as `sleep_duration < 6.5`, whatever `line` is in force."""

    def worded(found: re.Match[str]) -> str:
        metric, operator = found.groups()
        crossed = f"{OPERATOR_WORDS[operator]} {_amount(line, metric)}"
        return f"When “{_reads(metric)}” is {crossed},"

    return _CONDITION.sub(worded, sentence)


def _plain(value: object) -> object:
    return value.isoformat() if isinstance(value, date) else vars(value)


@pass_context
def prose(context: Context, text: str) -> Markup:
    """The terminal's words, with a control's name in place of each command that has one.

    A name stands wherever a command can, so the words around it are never read or changed.
    """
    day = context.get("day")
    days = {"day": day or "", "yesterday": day - timedelta(1) if day else ""}

    def control(command: re.Match[str]) -> str:
        for pattern, (path, name) in _CONTROLS.items():
            if found := re.fullmatch(pattern, command[1]):
                address = escape(context["base"]) + found.expand(path.format(**days))
                return f'<a href="{address}">“{name}”</a>'
        return f"<code>hai {command[1]}</code>"

    return Markup(_COMMAND.sub(control, str(escape(text))))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("health_assets.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"VERDICT_WORDS": VERDICT_WORDS, "OPERATOR_WORDS": OPERATOR_WORDS}
    environment.globals |= {"ENDINGS": ENDINGS, "if_well": if_well, "session": session}
    environment.policies["json.dumps_kwargs"] = {"default": _plain, "separators": (",", ":")}
    environment.filters |= {
        "number": number,
        "words": words,
        "titled": titled,
        "hours": wording.hours,
        "reads": _reads,
        "in_words": _in_words,
        "short_date": short_date,
        "prose": prose,
        "alarm_name": name_of,
        "field_words": wording.field_words,
        "session_words": lambda token: _SESSION_WORDS.get(token) or words(token),
        "percent": lambda share: f"{share:.0%}",
        "signed": lambda value: f"{value:+g}".replace("-", "−") if value else "0",
    }
    return environment
