"""The programme's phases and workouts, from their declarations."""

from math import inf

from domains.steps.words import duration
from synthesis.coach_settings import Coach
from synthesis.programme.catalogue import LONG_RUN_KM, PHASES, RUN_WALK, WORKOUTS, Rung, Workout
from tools.manual.markdown import blocks, code, table


def page() -> str:
    phases = [
        (name, each.purpose, ", ".join(dict.fromkeys(each.workouts)), f"{each.work:.0%}")
        for name, each in PHASES.items()
    ]
    workouts = [
        (name, _for(each), each.feel or each.effort, _rung(each.rungs[0]), _rung(each.rungs[-1]))
        for name, kinds in WORKOUTS.items()
        for each in kinds
    ]
    longs = [
        (f"up to {limit} km" if limit < inf else "longer", f"{need} km", f"{most} km")
        for limit, (need, most) in LONG_RUN_KM.items()
    ]
    steps = [(n, *map(duration, rung)) for n, rung in enumerate(RUN_WALK, start=1)]
    settings = [
        (code(f"coach.{name}"), field.default, field.description)
        for name, field in Coach.model_fields.items()
    ]
    return blocks(
        "# Phases and workouts",
        "What [a programme](coach.md) is made from. Every number is a product default.",
        "## Phases",
        table(("Phase", "Purpose", "Workouts, in turn", "One workout's share of the week"), phases),
        "## Workouts",
        "A week gets the biggest form that it has room for, with an easy start and finish.",
        table(("Workout", "For", "Effort", "Smallest", "Biggest"), workouts),
        "## The long run",
        table(("Race", "The weeks grow to make room for", "It stops at"), longs),
        "## Run-walk",
        "Each week's worth of sessions that you do takes you one step on.",
        table(("Step", "Run", "Walk"), steps),
        "## Settings",
        table(("Key", "Default", "Meaning"), settings),
    )


def _for(workout: Workout) -> str:
    low, high = (metres / 1000 for metres in workout.races_m or (0, inf))
    race = f", a race over {low:g} km" if low else f", a race up to {high:g} km" * (high < inf)
    return workout.sport + race


def _rung(rung: Rung) -> str:
    count, on_s, off_s = rung
    return f"{count} × {duration(on_s)}, {duration(off_s)} between" if count > 1 else duration(on_s)
