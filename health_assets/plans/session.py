"""The advice's rows in words."""

from domains.steps.words import outline, phrase, step_lines
from domains.training import words
from health_assets.plans.facts import listed
from sources.sessions import PACED_SPORTS, REST
from sources.units import Units, mass
from synthesis.advice.model import Advised

_EFFORTS = {"moderate": "at a steady effort", "easy": "easy enough to talk"}


def to_do(row: Advised, units: Units) -> str:
    """As "run 50 min with 3 × 8 min at 4:55-5:05/km" or "lift light: chest and triceps"."""
    length = words.hours_and_minutes(row.minutes) if row.minutes else ""
    if row.sport == "strength":
        light = " light" * (row.intensity == "easy" or row.change == "shortened")
        about = f" for about {length}" if length else ""
        muscles = f" ({listed(row.muscles)})" if row.muscles and not row.lifts else ""
        return f"lift{light}{about}{muscles}"
    if row.intensity == "race":
        return f"race {phrase(row.steps, units)}" if row.steps else "race today"
    if row.steps and row.sport == "walk":
        steps = f", and {row.step_goal:,} steps in all" if row.step_goal else ""
        return f"a {phrase(row.steps, units)}{steps}"
    if row.steps:
        return f"{words.noun(row.sport) if row.sport else ''} {phrase(row.steps, units)}".lstrip()
    what = name(row.sport, row.intensity, row.named_type if row.change == "as_planned" else None)
    if row.change == "suggested":
        what = "your usual training"
    elif row.change != "as_planned":
        what = f"a {words.noun(row.sport)}"
    effort = _EFFORTS.get(row.intensity or "") if row.change != "as_planned" else None
    return ", ".join(filter(None, (what, length, effort)))


def name(sport: str | None, intensity: str | None, named_type: str | None = None) -> str:
    """As "the intervals" or "the long ride"."""
    if sport == "strength":
        return "the lifting"
    if named_type == "mobility":
        return "the mobility work"
    if named_type == "intervals" and sport in (None, "run"):
        return "the intervals"
    if named_type == "tempo" and intensity == "moderate":
        return f"the tempo {words.noun(sport)}"
    if intensity is None and sport not in PACED_SPORTS:
        return "your session"
    return f"the {words.named(sport, intensity)}"


def planned_name(row: Advised) -> str:
    return name(row.planned_sport, row.planned_intensity, row.named_type)


def own_title(row: Advised) -> str | None:
    """The person's own name for the session, unless the plan's words have said as much."""
    if not row.title or row.source == "coach" or row.planned_sport == REST:
        return None
    plain = words.named(row.planned_sport, row.planned_intensity)
    return None if row.title.lower() == plain else row.title


def title_line(row: Advised) -> str | None:
    title = own_title(row)
    return title and f"You planned “{title}”."


def details(row: Advised, units: Units) -> list[str]:
    """The lines under the headline: the title, what surrounds the work, and the lifts."""
    first = " ".join(filter(None, (title_line(row), outline(row.steps, row.sport, units))))
    return [line for line in (first, *(lift.words(mass(units)) for lift in row.lifts)) if line]


def listing(row: Advised, units: Units) -> list[str]:
    """A line for each step or lift, for a page. A single step is all in the headline."""
    steps = step_lines(row.steps, row.sport, units) if row.steps[1:] else []
    return [*steps, *(lift.words(mass(units)) for lift in row.lifts)]
