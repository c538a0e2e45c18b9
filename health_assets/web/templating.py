"""The templates, and the words and numbers in them. Everything is escaped."""

import re
from datetime import date
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from domains.signals.declared import SIGNALS
from health_assets import wording

UNKNOWN = "–"
VERDICT_WORDS = {"go": "Go", "easy": "Easy", "rest": "Rest", "no_call": "No call"}
OPERATOR_WORDS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}
_COMMAND = re.compile(r"`(hai [^`]*)`")
_CONDITION = re.compile(r"^When (\w+) ([<>]=?) (-?\d+(?:\.\d+)?),")
_ACRONYMS = re.compile(r"\b(hrv|hr|acwr|sd|rmssd|sdnn)\b", re.IGNORECASE)


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


def number(value: float | None, decimals: int = 0) -> str:
    return UNKNOWN if value is None else wording.number(value, decimals)


def words(token: str | None) -> str:
    """`hrv_recovery_alert` as "HRV recovery alert"."""
    text = _ACRONYMS.sub(lambda found: found[0].upper(), re.sub("[_-]", " ", token or UNKNOWN))
    return text[:1].upper() + text[1:]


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


def _in_words(sentence: str) -> str:
    """A breaker states its condition as `sleep_duration < 6.5`."""

    def worded(found: re.Match[str]) -> str:
        metric, operator, line = found.groups()
        crossed = f"{OPERATOR_WORDS[operator]} {_amount(float(line), metric)}"
        return f"When “{_reads(metric)}” is {crossed},"

    return _CONDITION.sub(worded, sentence)


def _plain(value: object) -> object:
    return value.isoformat() if isinstance(value, date) else vars(value)


def _prose(text: str) -> Markup:
    return Markup(_COMMAND.sub(r"<code>\1</code>", str(escape(text))))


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
    environment.policies["json.dumps_kwargs"] = {"default": _plain, "separators": (",", ":")}
    environment.filters |= {
        "number": number,
        "words": words,
        "reads": _reads,
        "amount": _amount,
        "in_words": _in_words,
        "short_date": short_date,
        "prose": _prose,
        "percent": lambda share: f"{share:.0%}",
        "signed": lambda value: f"{value:+g}".replace("-", "−") if value else "0",
    }
    return environment
