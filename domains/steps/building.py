"""A session's steps: the person's own where they typed any, else a plain shape of that length."""

from collections.abc import Sequence
from dataclasses import replace

from domains.steps.reading import Typed, named_effort, race_distance_m, read_steps
from domains.steps.size import distance_m_of, seconds_of
from domains.steps.targets import with_targets
from domains.steps.zones import Zones
from sources.sessions import PACED_SPORTS, REST, Session
from sources.steps import Effort, Step, Steps
from sources.units import Units

_EFFORTS: dict[str | None, Effort] = {"moderate": "steady", "hard": "interval", "race": "race"}
_WARM_UP_S, _COOL_DOWN_S, _LONG_WARM_UP_S = 600, 300, 900
# One effort's seconds, the seconds between two, and the most efforts. Product defaults.
_SHAPES = {"interval": (180, 120, 6), "threshold": (480, 120, 4)}


def steps_for(
    session: Session,
    zones: Zones,
    units: Units = "metric",
    *,
    text: str | None = None,
    usual_minutes: int | None = None,
) -> Steps:
    """With their targets. Rest, lifting and a session of no known size have none.

    A session that has steps keeps them. `text` is what the person typed, if that is not the title.
    `usual_minutes` is used only when neither the text nor the session gives a size.
    """
    sport, text = session.sport, text or session.title or ""
    if session.steps or sport in (REST, "strength"):
        return with_targets(session.steps, sport, zones)
    effort = "walk" if sport == "walk" else _EFFORTS.get(session.intensity, "easy")
    typed = read_steps(text, sport, effort, units) if sport in (*PACED_SPORTS, None) else Typed()
    if session.is_race:
        typed = Typed(_race(session, text, typed))
    elif session.distance_m and not typed.steps:
        held = "steady" if effort == "interval" else effort
        typed = Typed((Step("work", held, distance_m=session.distance_m),))
    if _is_only_a_length(typed, session):
        usual_minutes = max(1, round((typed.steps[0].seconds or 0) / 60))
    elif typed.steps:
        return with_targets(_completed(typed, session, zones), sport, zones)
    if effort in ("steady", "interval"):
        effort = named_effort(text) or effort
    minutes = session.minutes or usual_minutes
    return with_targets(default_steps(effort, minutes), sport, zones) if minutes else ()


def default_steps(effort: Effort, minutes: int) -> Steps:
    """They add up to `minutes`, and have no targets yet."""
    seconds = minutes * 60
    if effort in ("easy", "walk", "race") or minutes < 20:
        return (Step("work", effort, seconds),)
    room = seconds - _WARM_UP_S - _COOL_DOWN_S
    if effort == "steady":
        return around(
            [Step("work", effort, min(room, max(1200, seconds // 600 * 300), 3600))], minutes
        )
    work_s, pause_s, most = _SHAPES[effort]
    count = min(most, (room + pause_s) // (work_s + pause_s))
    if count < 2:
        return around([Step("work", effort, min(room, 2 * work_s))], minutes)
    return around(repeats(effort, count, work_s, pause_s), minutes)


def repeats(effort: Effort, count: int, seconds: int, recovery_s: int) -> Steps:
    work = Step("work", effort, seconds, repeats=count)
    return (work, Step("recovery", "easy", recovery_s, repeats=count - 1)) if count > 1 else (work,)


def around(main: Sequence[Step], minutes: int | None = None) -> Steps:
    """Adds the warm-up and the cool-down that are missing, so that all adds up to `minutes`.

    With no `minutes`, or fewer than the main part takes, each is ten minutes.
    """
    kinds, taken = {step.kind for step in main}, seconds_of(main)
    spare = minutes * 60 - taken if minutes and taken else -1
    if spare < 0:
        before = after = _WARM_UP_S
    elif "warm_up" in kinds or "cool_down" in kinds:
        before = after = spare
    else:
        before = _LONG_WARM_UP_S if spare >= 2 * _LONG_WARM_UP_S else _WARM_UP_S
        before = spare if spare < 240 else min(before, spare * 2 // 3 // 60 * 60)
        after = spare - before
    first = [Step("warm_up", "easy", before)] if before and "warm_up" not in kinds else []
    last = [Step("cool_down", "easy", after)] if after and "cool_down" not in kinds else []
    return (*first, *main, *last)


def _race(session: Session, text: str, typed: Typed) -> Steps:
    """At the pace of the person's goal, if they have one."""
    first = next((step for step in typed.steps if step.distance_m), Step("work", "race"))
    named = race_distance_m(text) if session.sport == "run" else None
    if not (metres := session.distance_m or named or first.distance_m):
        return ()
    race = replace(first, kind="work", effort="race", repeats=1, distance_m=metres, race_m=metres)
    if session.goal_time_s and session.sport == "run":
        pace = round(session.goal_time_s / metres * 1000, 1)
        race = replace(race, fast_s_per_km=pace, slow_s_per_km=pace)
    return (replace(race, seconds=session.goal_time_s),)


def _is_only_a_length(typed: Typed, session: Session) -> bool:
    """In "hard run, 40 min" and "50 min tempo" it is the session's. "20 min tempo" is the work."""
    if typed.whole or len(typed.steps) != 1:
        return False
    (only,) = typed.steps
    if only.repeats > 1 or only.has_figures or only.race_m or only.target or not only.seconds:
        return False
    return only.effort != "threshold" or session.named_type != "tempo" or only.seconds > 1800


def _completed(typed: Typed, session: Session, zones: Zones) -> Steps:
    main = with_targets(_with_recoveries(typed.steps), session.sport, zones)
    whole, first = typed.whole, main[0]
    is_mostly_easy = session.intensity in ("easy", "long")
    if (
        not whole
        and is_mostly_easy
        and session.minutes
        and first.kind == "work"
        and not first.is_easy
    ):
        whole = Step("work", "easy", session.minutes * 60)
    if whole and (whole.distance_m or is_mostly_easy or first.by_feel):
        return _within(with_targets([replace(whole, effort="easy")], session.sport, zones)[0], main)
    if (
        not whole
        and len(main) == 1
        and (first.is_easy or first.effort == "steady" or session.is_race)
    ):
        return (replace(first, seconds=session.minutes * 60 if session.minutes else first.seconds),)
    if first.kind == "work" and first.is_easy:
        return main
    minutes = session.minutes or (whole and (whole.seconds or 0) // 60)
    return around(main, minutes if minutes and minutes * 60 > (seconds_of(main) or 0) else None)


def _within(whole: Step, main: Steps) -> Steps:
    """The rest of the whole is easy, and comes first."""
    if not whole.distance_m:
        left = replace(whole, seconds=(whole.seconds or 0) - (seconds_of(main) or 0))
    elif main[0].by_feel:
        left = whole
    else:
        inside = distance_m_of([*main, replace(whole, repeats=0)]) or 0
        left = replace(whole, seconds=None, distance_m=whole.distance_m - inside)
    return (left, *main) if (left.distance_m or left.seconds or 0) > 0 else around(main)


def _with_recoveries(steps: Steps) -> Steps:
    """Repeats that name no recovery get one: about three quarters of a short effort, 1 to 3 min."""
    found: list[Step] = []
    for step, following in zip(steps, (*steps[1:], None), strict=True):
        found.append(step)
        if (
            step.kind == "work"
            and step.repeats > 1
            and not (following and following.kind == "recovery")
        ):
            # The figure for a distance only picks a recovery, and is never shown as a pace.
            length_s = step.seconds or (step.distance_m or 0) / 4
            pause_s = min(180, max(60, round(length_s * 0.75 / 30) * 30))
            if step.effort != "interval" and length_s < 900:
                pause_s = min(pause_s, 120)
            pause_s = 300 if length_s >= 1200 else pause_s
            found.append(Step("recovery", "easy", pause_s, repeats=step.repeats - 1))
    return tuple(found)
