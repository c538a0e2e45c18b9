"""A report in words: its two answers, and its tables as text or Markdown."""

import re
from dataclasses import replace
from datetime import date

from domains.steps.words import clock, paces
from domains.training.words import hours_and_minutes
from domains.wording import counted, number
from health_assets.base.output import columns
from health_assets.plans.facts import listed
from health_assets.reports import weight
from health_assets.reports.period.measures import MIN_DAYS, shown_unit
from health_assets.reports.period.report import DEFAULT_DAYS, By, Figure, Period, Report, figures_of
from health_assets.settings.model import Settings
from health_assets.store.database import Store

Table = list[tuple[str, ...]]

# These move with rest and illness as well as with fitness.
_INDIRECT = ("hrv_rmssd_ms", "hrv_sdnn_ms", "resting_hr")
_TOLD_CHANGES = 8
_AT_LEAST = "at least "
_MARKUP = re.compile(r"([\\`*_\[\]<>|#&!])")


def report_on(store: Store, settings: Settings, period: Period, by: By | None = None) -> Report:
    """The store's tables must be fresh."""
    report = figures_of(store, settings, period, by)
    return replace(report, summary=_summary(report, settings), fitter=_fitter(report))


def _summary(report: Report, settings: Settings) -> str:
    if not report.figures:
        said = f"Not enough yet: a figure needs {MIN_DAYS} days of readings in the period."
        if report.held is None:
            return f"{said} `hai import` brings in your history."
        if report.held.last < report.period.first:
            return f"{said} Your data ends earlier: try `hai report --to {report.held.last}`."
        return said
    return f"{_gist(report)} {_compared(report, settings)}".lstrip()


def _gist(report: Report) -> str:
    known = {each.measure.name: each.value for each in report.figures if each.value}
    said = []
    if slept := known.get("sleep_hours"):
        said.append(f"slept {hours_and_minutes(60 * slept)} a night")
    if trained := sum(hours for name, hours in known.items() if name.endswith("_time_h")):
        said.append(f"trained {_AT_LEAST * report.untimed}{hours_and_minutes(60 * trained)} a week")
    if sets := known.get("working_sets"):
        said.append(f"did {number(sets)} working sets a week")
    if called := report.verdicts.total():
        said.append(f"got a go on {report.verdicts['go']:,} of {counted(called, 'day')}")
    return f"You {listed(said)}." if said else ""


def _compared(report: Report, settings: Settings) -> str:
    days = counted(report.period.days, "day")
    if not any(figure.change for figure in report.figures):
        said = f"Not enough yet to compare: that needs more readings in the {days} before."
        held = report.held or report.period
        half = Period(held.first, min(held.last, report.period.last)).second_half()
        if DEFAULT_DAYS <= half.days < report.period.days:
            halves = f"`hai report --from {half.first} --to {half.last}`"
            return f"{said} {halves} sets the halves of your history side by side."
        return said
    moved = [_moved(each, settings) for each in report.figures if each.change in ("up", "down")]
    if not moved:
        return f"Nothing differs from the {days} before by more than your own ups and downs."
    more = f"; and {len(moved) - _TOLD_CHANGES} more" * (len(moved) > _TOLD_CHANGES)
    return f"Against the {days} before: {'; '.join(moved[:_TOLD_CHANGES])}{more}."


def _fitter(report: Report) -> str:
    signs = [each for each in report.figures if each.measure.fitter and each.change]
    if not signs:
        return (
            "Not enough yet to say whether you are fitter: that needs runs, training load, VO2max, "
            "HRV, resting heart rate or a lift, in both periods."
        )
    good, bad = (
        listed(
            [
                f"{_name(each)} is {_way(each)}"
                for each in signs
                if each.change == ("up" if each.measure.fitter * way > 0 else "down")
            ]
        )
        for way in (1, -1)
    )
    if good and bad:
        return f"The signs of fitness are mixed: {good}, but {bad}."
    if good or bad:
        moved = (each.measure.name for each in signs if each.change in ("up", "down"))
        sure = "may be" if set(moved) <= set(_INDIRECT) else "seem"
        return f"You {sure} {'fitter' if good else 'less fit, or tired'}: {good or bad}."
    names = ("your lifts" if each.measure.figure == "best" else _name(each) for each in signs)
    judged = listed(names)
    return f"No clear sign that you are fitter or less fit, going by {judged}."


def _way(figure: Figure) -> str | None:
    of_time = {"up": "slower", "down": "faster"} if figure.measure.is_time else {}
    return of_time.get(figure.change or "", figure.change)


def _name(figure: Figure) -> str:
    label, name = figure.measure.label, figure.measure.name
    if name.startswith("e1rm"):
        return name.partition(": ")[2]
    if name == "fitness":
        return "the fitness score"
    return label if label[:2].isupper() else label.lower()


def _moved(figure: Figure, settings: Settings) -> str:
    now, before, *_ = _amounts(figure, settings)
    if figure.measure.is_time:
        return f"{_name(figure)} {_way(figure)}, {now} from {before}"
    return f"{_name(figure)} {figure.change} to {now}{' a week' * figure.is_weekly} from {before}"


def _amounts(figure: Figure, settings: Settings) -> list[str]:
    """Now, before, then each part."""
    unit, decimals = shown_unit(figure.measure.unit, settings), figure.measure.decimals
    values = (figure.value, figure.before, *figure.parts)

    def amount(value: float) -> str:
        if unit.name == "s/km":
            return paces(value, value, settings.profile.units)
        if unit.name == "s":
            return clock(value)
        if unit.name == "h":
            return hours_and_minutes(60 * value)
        return unit.text(value, decimals).replace(" %", "%")

    return [
        "-" if value is None else _AT_LEAST * floor + amount(value)
        for value, floor in zip(values, figure.at_least, strict=True)
    ]


def table(report: Report, settings: Settings) -> Table:
    """Its first row is the heads."""

    def row(figure: Figure) -> tuple[str, ...]:
        now, before, *_ = _amounts(figure, settings)
        label = figure.measure.label + ", a week" * figure.is_weekly
        change = _way(figure) or f"not enough yet: needs {figure.needs}"
        if figure.is_weekly and change == "no clear change":
            change = "about the same"
        return label, now, str(figure.days), before, str(figure.days_before), change

    return [("", "Now", "Days", "Before", "Days", "Change"), *map(row, report.figures)]


def verdict_line(report: Report) -> str:
    now, before = (
        ", ".join(f"{counts[name]} {name}" for name in ("go", "easy", "rest"))
        for counts in (report.verdicts, report.verdicts_before)
    )
    if not report.verdicts:
        return ""
    return f"Verdicts: {now}" + (f" (before: {before})." if report.verdicts_before else ".")


def _parts(report: Report, settings: Settings) -> Table:
    heads = (f"{part.first.day} {part.first:%b}" for part in report.parts)
    rows = ((figure.measure.label, *_amounts(figure, settings)[2:]) for figure in report.figures)
    return [("From", *heads), ("Days", *(str(part.days) for part in report.parts)), *rows]


def _tables(report: Report, settings: Settings) -> list[Table]:
    if not report.figures:
        return []
    parts = _parts(report, settings)
    starts = range(1, len(report.parts) + 1, 6)
    return [table(report, settings), *([(r[0], *r[at : at + 6]) for r in parts] for at in starts)]


def _title(report: Report) -> str:
    return f"{_span(report.period)}, beside the {counted(report.period.days, 'day')} before"


def _answers(report: Report) -> list[str]:
    return [report.summary, report.fitter] if report.figures else [report.summary]


def plain(report: Report, settings: Settings) -> str:
    tables = map(columns, _tables(report, settings))
    body = weight.as_text(report.weight, settings) if report.weight else ""
    parts = (_title(report), "\n".join(_answers(report)), *tables, verdict_line(report), body)
    return "\n\n".join(filter(None, parts))


def as_markdown(report: Report, settings: Settings) -> str:
    def escaped(text: str) -> str:
        return _MARKUP.sub(r"\\\1", " ".join(text.split()))

    def marked(rows: Table) -> str:
        lines = [f"| {' | '.join(map(escaped, row))} |" for row in rows]
        return "\n".join([lines[0], f"|{'---|' * len(rows[0])}", *lines[1:]])

    # Only with a comparison can an answer hold a lift's name, and only without one a command.
    compared = any(figure.change for figure in report.figures)
    answers = map(escaped, _answers(report)) if compared else _answers(report)
    parts = [f"# {_title(report)}", *answers, *map(marked, _tables(report, settings))]
    parts.append(verdict_line(report))
    if report.weight:
        parts += [
            "## Weight and food",
            weight.as_text(report.weight, settings).replace("\n  ", "\n- "),
        ]
    return "\n\n".join(filter(None, parts))


def _span(period: Period) -> str:
    def day(each: date) -> str:
        return f"{each.day} {each:%b %Y}"

    return f"{day(period.first)} to {day(period.last)}"
