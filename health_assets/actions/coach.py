"""Drafts a programme, and accepts or stops one. Only the user may do the last two."""

import hashlib
from collections import Counter
from dataclasses import replace
from datetime import date

import polars as pl

from domains.steps.frame import zones_on
from domains.steps.reading import race_distance_m
from domains.steps.zones import RACES
from domains.training import words
from domains.training.planned import frame_of, spans
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ledger import calendar, programme
from health_assets.ledger.agent import refuse_agent
from health_assets.ledger.submitter import Submitter
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.pipeline.refresh import fresh_store, refresh
from health_assets.pipeline.stages import STAGES
from health_assets.plans.coach import SPORTS, Ask, Outline
from health_assets.settings.load import load_settings
from health_assets.store import tables
from health_assets.store.database import Store
from health_assets.store.journal import Entry
from sources.errors import InputError, NotFoundError
from sources.sessions import Session, monday_of
from synthesis.programme import records
from synthesis.programme.draft import choose, goal_against, reach
from synthesis.programme.frames import facts_of, following_its_race, weeks_frame, with_programme
from synthesis.programme.history import MEMORY
from synthesis.programme.model import CHOSEN, COACH, DAY, WEEK, Choices, Week
from synthesis.programme.weeks import Facts, weeks

LEAST_NOTICE = 2 * WEEK
_WEEKS_TO_AN_UNDATED_RACE = 12
_MOST_TITLE_CHARS = 80
# These give a distance, and are no title.
_PLAIN_NAMES = ("half", "half marathon", "marathon", "5k", "10k", "5 km", "10 km")


def draft(store: Store, ask: Ask) -> Outline:
    """The tables must be fresh. The id holds for the day, and until the data or settings change."""
    today, running = clock.today(store.home), under_way(store)
    _check(ask)
    sport = ask.sport or _likely_sport(store, today, ask)
    ask = replace(ask, sport=sport)
    if (plain := (ask.title or "").lower()) in _PLAIN_NAMES:
        ask = replace(ask, title=None, distance_m=ask.distance_m or race_distance_m(plain))
    _check_not_injured(store, sport, today)
    facts = _facts(store, sport, today)
    if race := _race(ask, sport, facts):
        others = (each for each in facts.own if each.session_id != race.session_id)
        facts = replace(facts, own=[*others, race])
    choices = choose(sport, facts, race, ask.days, ask.long_day, ask.weeks)
    if running and running.choices.run_walk and sport == running.choices.sport:
        choices = replace(choices, run_walk=True)
    found = weeks(choices, facts)
    digest = hashlib.sha256(repr((choices, found, facts.done)).encode()).hexdigest()[:6]
    outline = _outline(store, replace(choices, id=ask.id(digest)), found, facts)
    return replace(outline, replaces=running is not None)


def under_way(store: Store) -> Outline | None:
    """The tables must be fresh."""
    today = clock.today(store.home)
    for chosen, begun in records.programmes(programme.journaled(store)):
        if chosen.until is None:
            facts = _facts(store, chosen.sport, today)
            choices = following_its_race(chosen, facts)
            found = weeks(choices, facts, begun)
            if found[-1].start + WEEK > today:
                return _outline(store, choices, found, facts)
    return None


def projected(store: Store, outline: Outline) -> pl.DataFrame:
    """The `ahead` table as it would be, if the draft were accepted and followed."""
    choices, today = outline.choices, outline.today
    run = Run(load_settings(store.home), today, today)
    own = tables.read(store, "calendar").filter(
        pl.col("source").ne_missing(COACH) | (pl.col("date") <= today)
    )
    if choices.race:
        race = frame_of([choices.race]).with_columns(
            source=pl.lit("calendar"), state=pl.lit("planned")
        )
        others = own.filter(pl.col("session_id").ne_missing(choices.race.session_id))
        own = pl.concat([others, race], how="diagonal")
    inputs = {name for stage in ("sessions", "ahead") for name in STAGES[stage].inputs}
    given = {name: tables.read(store, name) for name in inputs - {"calendar", "sessions"}}
    given["calendar"] = with_programme(own, weeks_frame(choices, outline.weeks, {}, today))
    return run_stages(store, run, "ahead", given=given)["ahead"]


def accept(home: Home, name: str) -> Outline:
    refuse_agent("This starts a programme", "hai coach accept")
    if (ask := Ask.of(name)) is None:
        raise NotFoundError(f"No draft has the id {name!r:.60}. `hai coach draft` gives one.")
    with fresh_store(home) as store:
        if (running := under_way(store)) and running.choices.id.partition("@")[0] == name:
            return running
        outline, by = draft(store, ask), Submitter(home, clock.today(home))
        if outline.choices.id != name:
            raise InputError(
                "That draft is out of date: the day, your training or your calendar has changed "
                "since. Nothing was saved. Draft again, and accept the new one.",
                invariant="draft_is_current",
            )
        # The same draft may be stopped and accepted again, and is then another programme.
        earlier = sum(kind == CHOSEN for kind, _ in programme.journaled(store))
        choices = replace(outline.choices, id=f"{name}@{earlier}" if earlier else name)
        chosen = programme.entry_of(by, CHOSEN, records.text_of(choices))
        store.append(*_race_entry(store, by, choices.race), chosen)
        # This journals a week that has begun, so that it stays as it was accepted.
        refresh(store)
    return outline


def stop(home: Home) -> bool:
    """Today's session goes too, unless it is done. False if there was nothing to stop."""
    refuse_agent("This stops the programme", "hai coach stop")
    with fresh_store(home) as store:
        if running := under_way(store):
            by, sport = Submitter(home, running.today), running.choices.sport
            last = _facts(store, sport, by.day).next_day(sport) - DAY
            text = records.text_of(replace(running.choices, until=last))
            store.append(programme.entry_of(by, CHOSEN, text))
    return running is not None


def _race_entry(store: Store, by: Submitter, race: Session | None) -> list[Entry]:
    """A race that the draft named or changed goes into the calendar."""
    if race is None or race in _facts(store, race.sport or "", by.day).own:
        return []
    held = calendar.held(store).get(race.session_id, calendar.Held(race))
    return [calendar.entry_of(by, replace(held, session=race, removed=False))]


def _facts(store: Store, sport: str, today: date) -> Facts:
    workouts = tables.read(store, "workouts", today - MEMORY - 2 * WEEK, today)
    settings, monday = load_settings(store.home), monday_of(today)
    return facts_of(sport, tables.read(store, "calendar"), workouts, settings, today, monday)


def _outline(store: Store, choices: Choices, found: list[Week], facts: Facts) -> Outline:
    today, race = facts.today, choices.race
    zones = zones_on(tables.read(store, "zones", today, today), today)
    is_a_run = race and race.sport == "run" and race.distance_m
    predicted = zones.predicted(is_a_run) if is_a_run else None
    goal = goal_against(race.goal_time_s if race else None, predicted, facts.coach)
    reached = reach(choices, found, facts)
    return Outline(today, choices, found, reached, zones, facts.units, predicted, goal)


def _check(ask: Ask) -> None:
    if ask.sport not in (None, *SPORTS):
        raise InputError(
            f"programmes are for {' and '.join(SPORTS)}, not {ask.sport!r:.40}. Plan other sports "
            "with `hai calendar add`, or in your usual week.",
            invariant="sport",
        )
    if len(ask.days) == 1:
        raise InputError(
            "one day a week is too few to build on. Choose two or more, as tue,sun, even if one "
            "is only 20 minutes.",
            invariant="days",
        )
    if ask.days and ask.long_day not in (None, *ask.days):
        raise InputError("choose one of your training days.", invariant="long_day")
    if ask.weeks is not None and not 2 <= ask.weeks <= 52:
        raise InputError(f"give 2 to 52, not {ask.weeks}.", invariant="weeks")
    if len(ask.title or "") > _MOST_TITLE_CHARS:
        raise InputError(f"give at most {_MOST_TITLE_CHARS} characters.", invariant="race")


def _check_not_injured(store: Store, sport: str, today: date) -> None:
    for spell in spans(tables.read(store, "calendar")):
        bars = spell.status == "injured" and spell.sport in (None, sport)
        if bars and spell.meets(today + DAY, today + DAY):
            other = next(each for each in SPORTS if each != sport)
            instead = f", or draft with `--sport {other}` now" * bool(spell.sport)
            raise InputError(
                f"You are injured, and a programme would have you {words.ACTIVITIES[sport]} on it. "
                "Once it has healed, run `hai intake status injured --end` and draft again"
                f"{instead}.",
                invariant="not_injured",
            )


def _likely_sport(store: Store, today: date, ask: Ask) -> str:
    """That of the race, else the one with more days of late, running's counted twice."""
    if race_distance_m(ask.title or ""):
        return "run"
    races = tables.read(store, "calendar", today).filter(
        pl.col("sport").is_in(SPORTS), state="planned", priority="A"
    )
    if not races.is_empty():
        return str(races["sport"][0])
    days = Counter(tables.read(store, "workouts", today - 8 * WEEK, today)["sport"])
    return "ride" if days["ride"] > 2 * days["run"] else "run"


def _race(ask: Ask, sport: str, facts: Facts) -> Session | None:
    """The race that is asked for, else the calendar's next A race."""
    races = [s for s in facts.own if s.is_race and s.sport == sport and s.date > facts.today]
    race = next((each for each in races if each.priority == "A"), None)
    if ask.race_date or ask.title or ask.distance_m is not None:
        race = _named_race(ask, sport, races, race, facts.today)
    if race:
        _check_race(race, facts.today, is_named=race not in races)
    if not ask.goal_time:
        return race
    if race is None:
        raise InputError("a goal needs a race. Name one, as half or 10k.", invariant="goal_time")
    return replace(race, goal_time_s=calendar.goal_seconds(ask.goal_time, sport, race.distance_m))


def _named_race(
    ask: Ask, sport: str, races: list[Session], next_a: Session | None, today: date
) -> Session:
    """It is the calendar's own, if that has one on the day or, with no day, of that distance."""
    sunday = monday_of(today) + 6 * DAY
    day = ask.race_date or sunday + (ask.weeks or _WEEKS_TO_AN_UNDATED_RACE) * WEEK
    new = calendar.new_session(
        day, today, sport, title=ask.title, priority="A", distance_m=ask.distance_m
    )
    if next_a and not ask.race_date and next_a.distance_m in (None, new.distance_m):
        day = next_a.date
    blank = Session(day, sport, "race", session_id=f"race-{sport}-{day}")
    old = next((each for each in races if each.date == day), blank)
    metres = new.distance_m or old.distance_m
    title = new.title or old.title or RACES.get(metres or 0, "race").capitalize()
    return replace(old, title=title, distance_m=metres, priority="A")


def _check_race(race: Session, today: date, *, is_named: bool) -> None:
    if race.date <= today:
        raise InputError(
            f"{race.date} is not ahead of you. Give the race's date, or leave the race out for "
            "weeks of steady progress.",
            invariant="race_date",
        )
    if race.date - today < LEAST_NOTICE:
        raise InputError(
            f"the race {words.on_day(race.date, today)} is under two weeks off, which is too soon "
            "to gain fitness. Keep your sessions short and rest the day before: `hai ahead` offers "
            "a taper. Draft again after it, or name a later race.",
            invariant="race_date",
        )
    if is_named and not race.distance_m:
        raise InputError(
            "give the race's distance, or name it as half or 10k.", invariant="distance_km"
        )
