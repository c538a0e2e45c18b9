"""A lift's next step: a rep more within the person's range, and then more weight."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from statistics import median_high, median_low

from domains.lifting.history import History, Session
from domains.lifting.model import Lift
from domains.lifting.progress import is_stalled
from domains.lifting.settings import LiftingSettings
from domains.wording import counted
from sources.units import KG_PER_LB

# Add 2 to 10% once a load can be lifted for one or two reps over the goal (ACSM 2009).
_LEAST_RISE, _MOST_RISE, _REPS_OVER = 0.02, 0.1, 2
_PLATES_KG = (2.5, 2, 1.25, 1, 5 * KG_PER_LB, 2.5 * KG_PER_LB)
# Two weights this close are one weight, rounded by an export.
_SAME_KG = 0.2
# A rise beyond this share, and beyond a plate, is a change of machine or of scheme.
_MOST_STEP_SHARE, _MOST_HELP_STEP_KG = 0.25, 10
_OPEN_RANGE_TOP, _RANGE_TOP_QUANTILE = 12, 0.8


def next_lift(history: History, day: date, settings: LiftingSettings, easy: bool = False) -> Lift:
    """What to do on `day`. An easy day takes its share off the last session, and adds nothing."""
    sessions = history.without_light_days()
    last, step = sessions[-1], plate_step_kg(history)
    away = (day - history.sessions[-1].date).days
    back = f"Step back {settings.step_back_share:.0%}"
    if away >= settings.break_days:
        done = _less(last, step, settings.step_back_share)
        gap = counted(away // 7, "week") if away >= 14 else counted(away, "day")
        why = f"{back}: you last did it {gap} ago."
    elif easy:
        done = last
    elif is_stalled(history.scores) and not _is_rebuilding(sessions, step, settings):
        done = _less(last, step, settings.step_back_share)
        why = f"{back} and build up again: no new best in 6 weeks."
    else:
        done, why = _more(sessions, step)
    if easy:
        done = _less(done, step, settings.easy_share)
        why = f"An easy day: about {settings.easy_share:.0%} off."
    # A machine's stack has uneven steps, so a weight that was used before is preferred.
    used = min(history.loads_kg, key=lambda kg: abs(kg - done.load_kg))
    kg = round(used if abs(used - done.load_kg) < step / 2 else done.load_kg, 3)
    return Lift(history.exercise, max(0.0, kg), done.reps, done.sets, why, -kg if kg < 0 else None)


def plate_step_kg(history: History) -> float:
    """The smallest step that the person has made. Before their first, the usual pair of plates."""
    sessions = history.without_light_days()
    load = abs(sessions[-1].load_kg)
    fits = (kg for kg in _PLATES_KG if abs(math.remainder(load, kg)) < 0.01)
    rises = (after.load_kg - before.load_kg for before, after in _moves_up(sessions))
    gaps = (high - low for low, high in pairwise(sorted(history.loads_kg)))
    own = min(rises, default=next(fits, _PLATES_KG[0]))
    return min([own, *(gap for gap in gaps if gap > _SAME_KG)])


def rep_range(sessions: Sequence[Session]) -> tuple[int, int]:
    """From the reps after the person's rises in weight to the reps before them."""
    reps = sorted(session.reps for session in sessions)
    if moves := _moves_up(sessions):
        usual_top = reps[int(_RANGE_TOP_QUANTILE * (len(reps) - 1))]
        top = max(median_high(before.reps for before, _ in moves), usual_top)
        return min(median_low(after.reps for _, after in moves), top), top
    # While every session still adds a rep, the top has not been seen.
    climbing = all(each.reps < sessions[-1].reps for each in sessions[:-1])
    return reps[0], max(reps[-1], _OPEN_RANGE_TOP) if climbing else reps[-1]


def _moves_up(sessions: Sequence[Session]) -> list[tuple[Session, Session]]:
    def is_step(was_kg: float, kg: float) -> bool:
        most = max(_MOST_STEP_SHARE * was_kg, _PLATES_KG[0]) if was_kg > 0 else _MOST_HELP_STEP_KG
        return _SAME_KG < kg - was_kg <= most

    return [pair for pair in pairwise(sessions) if is_step(pair[0].load_kg, pair[1].load_kg)]


def _more(sessions: Sequence[Session], step_kg: float) -> tuple[Session, str]:
    last, (low, top) = sessions[-1], rep_range(sessions)
    load, a_rep_more = last.load_kg, replace(last, reps=last.reps + 1)
    if not load:
        return a_rep_more, "Add a rep."
    if last.fewest_reps < top:
        if last.reps + 1 >= top:
            return replace(last, reps=top), f"Get {top} on every set, then the weight moves."
        return a_rep_more, f"Add a rep. At {top} on every set, the weight moves."
    made = f"you got {counted(last.fewest_reps, 'rep')} on every set."
    reps = min(low + last.fewest_reps - top, top)
    if load < 0:
        return replace(last, load_kg=min(load + step_kg, 0), reps=reps), f"Less help: {made}"
    if step_kg > _MOST_RISE * load + 0.01 and last.fewest_reps < low + _reps_for(step_kg / load):
        return a_rep_more, "Add a rep: your next weight is a big jump."
    rise = step_kg * math.ceil(_LEAST_RISE * load / step_kg - 1e-6)
    return replace(last, load_kg=load + rise, reps=reps), f"Add weight: {made}"


def _reps_for(rise: float) -> int:
    """The reps to have in hand for a rise of this share. By Epley, each is worth a thirtieth."""
    return max(_REPS_OVER, min(round(30 * rise), 6))


def _less(last: Session, step_kg: float, share: float) -> Session:
    """Takes off whole plate steps. Where the nearest is none, or there is no weight, reps."""
    steps = math.floor(last.load_kg * share / step_kg + 0.5)
    if steps > 0 and (left := last.load_kg - steps * step_kg) > _SAME_KG:
        return replace(last, load_kg=left)
    return replace(last, reps=max(1, last.reps - max(1, round(last.reps * share))))


def _is_rebuilding(sessions: Sequence[Session], step_kg: float, settings: LiftingSettings) -> bool:
    """Whether the person has stepped back and not slipped since, so that one stall costs once."""
    for after, before in pairwise(reversed(sessions)):
        if (after.load_kg, after.reps) < (before.load_kg, before.reps):
            back = _less(before, step_kg, settings.step_back_share)
            if back.load_kg == before.load_kg:
                return after.load_kg < before.load_kg or after.reps <= back.reps
            return after.load_kg < back.load_kg + step_kg / 2
    return False
