"""A programme's weeks. Each comes from what was done before its Monday.

For weeks ahead, the sessions between now and then are taken as done.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from domains.steps.zones import RACES
from sources.catalogue import LEGS
from sources.sessions import REST, Session
from sources.units import Units, distance
from synthesis.coach_settings import Coach
from synthesis.programme import targets
from synthesis.programme.catalogue import PHASES, RUN_WALK, WORKOUTS, Workout
from synthesis.programme.history import Done, History, needs_recovery
from synthesis.programme.layout import Brief, lay_out
from synthesis.programme.model import DAY, WEEK, Choices, Limit, Week, is_demanding, total_minutes
from synthesis.programme.sessions import Maker
from synthesis.programme.targets import Target

_RECOVERY_DAYS, _DAYS_OFF_AFTER = 14, 3
_SHAKE_OUT_MIN = 20
# With no pace on record, and on a bike, a session may always last this long.
_FREE_MIN = {"run": 30, "ride": 75}
_LONGEST_UNMEASURED_RUN_MIN = 200
# Weeks of at least so many days and minutes hold one workout, and two.
_ROOM_FOR_WORKOUTS = ((2, 85), (5, 240))
# However big the week, a workout's efforts start from this, and grow by a share of it a week.
_FIRST_WORK_MIN, _WORK_GROWTH = {"run": 20, "ride": 30}, 0.13
_UNSIZED_MIN = 45
_UNDER_THE_LINE = 0.04


@dataclass(frozen=True)
class Facts:
    """`own` are the sessions of the person's calendars, and `usual` the usual week's by weekday."""

    today: date
    done: Sequence[Done]
    own: Sequence[Session] = ()
    usual: Mapping[int, Sequence[Session]] = field(default_factory=dict)
    limits: Sequence[Limit] = ()
    coach: Coach = field(default_factory=Coach)
    ratio_line: float = 1.3
    units: Units = "metric"

    def next_day(self, sport: str) -> date:
        """The first day whose session is still to come."""
        return self.today + DAY * any(e.date == self.today and e.sport == sport for e in self.done)


def weeks(choices: Choices, facts: Facts, begun: Mapping[date, Week] | None = None) -> list[Week]:
    """`begun` are the weeks as they were journaled, by their Mondays.

    A week stays open on its Monday, when Sunday's run may only just arrive. One that was cut for a
    missed week is planned again while it lasts, if runs arrive late and show that none was missed.
    """
    now = facts.next_day(choices.sport)
    found: list[Week] = []
    begun = begun or {}
    known = History(facts.done, choices.sport, now)
    done = [*facts.done]
    done += (_assumed(s, known) for s in facts.own if s.date >= now and s.sport == choices.sport)
    recovers = choices.race and needs_recovery(_assumed(choices.race, known))
    first = 0 if choices.start < choices.first_monday else 1
    for number in range(first, choices.length + (3 if recovers else 1)):
        monday = choices.monday(number)
        week = begun.get(monday)
        if week is None or monday >= facts.today:
            week = _Planner(choices, facts, done, found, number).week()
        elif week.phase == "return" and monday + WEEK > facts.today:
            again = _Planner(choices, facts, done, found, number).week()
            week = week if again.phase == "return" else again
        found.append(_within_limits(week, facts, now) if monday + WEEK > facts.today else week)
        done += (Done.of(s, s.minutes or 0) for s in found[-1].sessions if s.date >= now)
    # A race that was moved earlier takes no past week with it.
    return [
        *found,
        *(w for day, w in begun.items() if found[-1].start < day < facts.today - 6 * DAY),
    ]


def _assumed(session: Session, history: History) -> Done:
    """A person's own session counts as time, and not as a longest run until it is done."""
    by_pace = (session.distance_m or 0) * (history.minutes_per_m or 0.006)
    minutes = session.minutes or (session.goal_time_s or 0) / 60 or by_pace or _UNSIZED_MIN
    done = Done.of(session, minutes)
    return done if session.is_race else replace(done, distance_m=None)


def _within_limits(week: Week, facts: Facts, now: date) -> Week:
    """A status changes the days still to come. Those that are past stay as they stood."""
    sessions, reasons = [s for s in week.sessions if s.date < now], []
    for session in (each for each in week.planned if each.date >= now):
        holding = (each for each in facts.limits if each.first <= session.date <= each.last)
        limit = min(holding, key=lambda each: each.share, default=None)
        if limit is None or (limit.share == 1 and not is_demanding(session)):
            sessions.append(session)
            continue
        reasons.append(limit.why)
        if limit.share and session.sport and not session.session_id.endswith("-2"):
            sessions.append(_eased(session, session.sport, limit.share, facts))
    stood = week.changed_by if any(s.date < now and s not in sessions for s in week.planned) else ()
    changed_by = tuple(dict.fromkeys((*stood, *reasons)))
    return replace(week, sessions=tuple(sessions), changed_by=changed_by)


def _eased(session: Session, sport: str, share: float, facts: Facts) -> Session:
    was = session.minutes or 0
    if was <= facts.coach.shortest_min or any(step.effort == "walk" for step in session.steps):
        return session
    most = min(was, 2 * _FREE_MIN[sport]) * share // 5 * 5
    pace = session.distance_m and was / session.distance_m
    maker = Maker(sport, pace, distance(facts.units))
    easy = maker.easy(session.date, int(max(facts.coach.shortest_min, most)))
    return replace(easy, note=session.note)


class _Planner:
    """Works out one week."""

    def __init__(
        self, choices: Choices, facts: Facts, done: list[Done], before: list[Week], number: int
    ) -> None:
        self.choices, self.facts, self.coach, self.number = choices, facts, facts.coach, number
        self.monday, sport = choices.monday(number), choices.sport
        self.dates = [self.monday + n * DAY for n in range(7)]
        self.before, self.earlier = before, [week for week in before if week.number]
        self.history = History(done, sport, max(self.monday, choices.start))
        self.real = History(facts.done, sport, min(self.history.day, facts.next_day(sport)))
        self.pace = self.real.minutes_per_m
        self.maker = Maker(sport, self.pace if sport == "run" else None, distance(facts.units))
        near = (self.monday - _RECOVERY_DAYS * DAY, self.monday + 2 * WEEK)
        self.own = [each for each in facts.own if near[0] <= each.date < near[1]]
        self.own_in_sport = [s for s in self.own if s.sport == sport and s.date in self.dates]
        self.fixed = [_assumed(session, self.real) for session in self.own_in_sport]
        self.races = [e for e in (*self.history.since(_RECOVERY_DAYS), *self.fixed) if e.race]
        climbed = len(self.history.own) // min(3, len(choices.days))
        self.rung = climbed if choices.run_walk else len(RUN_WALK) + 1

    def week(self) -> Week:
        phase = self._phase()
        if self.number == 0:
            sessions, why = self._lead_in()
        else:
            aim = targets.target(
                self.choices, phase, self.earlier, self.history, self.real, self.pace, self.coach
            )
            sessions, why = self._whole_week(phase, aim)
            # It counts as the block's lighter week, so that no second one follows it.
            phase = "return" if aim.is_a_return and PHASES[phase].builds else phase
        note = self._note()
        planned = tuple(replace(session, note=note) for session in sessions)
        return Week(self.choices.id, self.monday, self.number, phase, note, why, planned, planned)

    def _phase(self) -> str:
        if not 0 < self.number <= self.choices.length:
            return "recovery" if self.number else "usual"
        phase = targets.phases(self.choices)[self.number - 1]
        if phase in ("taper", "race"):
            return phase
        if any(needs_recovery(race) and race.date < self.monday for race in self.races):
            return "recovery"
        # A race that was moved, or one along the way, shifts the blocks.
        built = [PHASES[week.phase].builds for week in self.earlier[-3:]]
        if built == [True] * 3:
            return "lighter"
        if phase == "lighter" and built and not built[-1]:
            phase = "base" if self.number < self.choices.length / 3 else "build"
        return "run-walk" if self.rung < len(RUN_WALK) and phase != "lighter" else phase

    def _note(self) -> str:
        race, length = self.choices.race, self.choices.length
        name = RACES.get(race.distance_m or 0, "race") if race and race.sport == "run" else "race"
        if not 0 < self.number <= length:
            return f"Recovery from the {name}" if self.number else "Your programme begins on Monday"
        return f"Week {self.number} of {length}" + (f" to the {name}" if race else "")

    def _lead_in(self) -> tuple[list[Session], tuple[str, ...]]:
        """Easy sessions on the person's own days. A usual week in that sport stands instead."""
        history, usual = self.history, self.history.usual_minutes
        named = (s.sport for sessions in self.facts.usual.values() for s in sessions)
        if self.choices.sport in named or len(history.since(28)) < self.coach.regular_sessions:
            return [], ()
        days, long_day = history.habit(self.coach.regular_sessions)
        # The third longest of four weeks is an ordinary week's longest.
        long = sorted(each.minutes for each in history.since(28))[-3:][0]
        brief = self._brief("usual", Target(usual, long, is_easy=True), days, long_day)
        own = sum(each.minutes for each in self.fixed if each.date >= history.day)
        room = 1.05 * usual - history.week(self.monday) - own
        for share in (1, 0.85, 0.7, 0.5):
            smaller = replace(brief, minutes=usual * share, long_minutes=brief.long_minutes * share)
            found = [s for s in lay_out(smaller, self.maker, self.coach) if s.date >= history.day]
            if total_minutes(found) <= room:
                return found, ()
        return [], ()

    def _whole_week(self, phase: str, aim: Target) -> tuple[list[Session], tuple[str, ...]]:
        choices, coach = self.choices, self.coach
        brief = self._brief(phase, aim, choices.days, choices.long_day)
        if self.number == 1 and brief.most:
            # This is the biggest week, so its own size sets what the taper may hold.
            for _ in range(4):
                aim = replace(aim, peak=total_minutes(lay_out(brief, self.maker, coach)))
                brief = self._brief(phase, aim, choices.days, choices.long_day)
        floor = max(aim.least, 0.6 * brief.minutes)
        why, sessions = aim.why, lay_out(brief, self.maker, coach)
        while self._trips(sessions) and 0.96 * brief.minutes >= floor:
            brief = replace(brief, minutes=int(0.96 * brief.minutes))
            sessions = lay_out(brief, self.maker, coach)
            why = (*aim.why, "It is held back, so that your load stays near your usual.")
        should_fill = PHASES[phase].builds or (self.number == 1 and not brief.most)
        if should_fill and total_minutes(sessions) < 0.85 * brief.minutes:
            why += ("More would make a session too long. Another day a week would give it room.",)
        for long in (s for s in sessions if s.intensity == "long" and PHASES[phase].builds):
            if long.date.weekday() != choices.long_day:
                why += (f"The long one is on {long.date:%A}, clear of your other sessions.",)
        return sessions, why

    def _trips(self, sessions: Sequence[Session]) -> bool:
        """The week after a race is meant to read high. A smaller next week must pass too."""
        if not sessions or any(race.date > self.monday - WEEK for race in self.races):
            return False
        week = [*self.fixed, *(Done.of(each, each.minutes or 0) for each in sessions)]
        again = [
            replace(e, date=e.date + WEEK, minutes=0.8 * e.minutes, effort=0.8 * e.effort)
            for e in week
        ]
        first = self.monday + WEEK if self.number == 1 else sessions[0].date + DAY
        ratio = self.history.highest_ratio([*week, *again], first, self.monday + 13 * DAY)
        return ratio >= self.facts.ratio_line - _UNDER_THE_LINE

    def _brief(self, phase: str, aim: Target, weekdays: Sequence[int], long_day: int) -> Brief:
        free = [self.dates[day] for day in weekdays if self._is_free(self.dates[day])]
        race, most = self.choices.race, self._taper_limits(free, aim.peak)
        easy_only = frozenset(day for day in free if self._is_easy_only(day))
        # The person's own sessions are part of the week, and a race stands for its long one.
        taken = sum(e.minutes for e in self.fixed if not e.race)
        if phase != "race" and any(each.race for each in self.fixed):
            taken += min(aim.long_minutes, aim.minutes / 2)
        minutes = min(aim.minutes - taken, aim.minutes * (len(free) + 0.5) / len(weekdays))
        minutes = min(minutes, sum(most.values())) if phase == "race" else minutes
        has_long = any(s.intensity in ("long", "race") for s in self.own_in_sport)
        longs = [d for d in free if d not in easy_only and not (race and race.date - d < WEEK)]
        long = max(longs, key=lambda day: (day.weekday() == long_day, day), default=None)
        after_legs = (d for d in free if any({*s.muscles} & {*LEGS} for s in self._on(d - DAY)))
        return Brief(
            minutes,
            aim.long_minutes,
            {day: self._longest(day) for day in free},
            most,
            None if has_long else long,
            easy_only,
            frozenset(after_legs),
            () if aim.is_easy else self._workouts(phase, len(free), aim.minutes),
            PHASES[phase].work,
            self._work_min(),
            race.distance_m if race else None,
            self.history.big_day,
            bool(PHASES[phase].workouts) and not aim.is_easy and self.coach.easy_share < 0.95,
            self.rung if self.rung < len(RUN_WALK) else None,
        )

    def _on(self, day: date) -> list[Session]:
        """The sessions that the day holds whatever the programme says."""
        usual = self.facts.usual.get(day.weekday(), ())
        others = [s for s in usual if s.sport not in (self.choices.sport, None, REST)]
        stands = usual if day < self.choices.first_monday else others
        return [session for session in self.own if session.date == day] or list(stands)

    def _is_free(self, day: date) -> bool:
        race = self.choices.race
        eve = any(s.is_race and s.priority != "C" and s.date == day + DAY for s in self.own)
        rests = (
            0 < (day - each.date).days <= (_DAYS_OFF_AFTER if needs_recovery(each) else 1)
            for each in self.races
        )
        return not (
            any(session.date == day for session in self.own)
            or (eve and len(self.choices.days) < 5)
            or any(rests)
            or (race and self.number == self.choices.length and day >= race.date)
        )

    def _is_easy_only(self, day: date) -> bool:
        beside = (day - DAY, day, day + DAY)
        last_week = self.before[-1].sessions if self.before else ()
        big = self.history.big_day
        yesterday = sum(e.effort for e in self.real.all if e.date == day - DAY)
        return (
            any(is_demanding(s) for near in beside for s in self._on(near))
            or any(is_demanding(s) and s.date == day - DAY for s in last_week)
            or any(near.weekday() in self.real.outing_days for near in beside)
            or bool(big and yesterday > 1.05 * big)
            or any(s.is_race and -2 <= (s.date - day).days <= 2 for s in self.own)
            or any(
                needs_recovery(r) and 0 < (day - r.date).days <= _RECOVERY_DAYS for r in self.races
            )
        )

    def _longest(self, day: date) -> float:
        pace, coach = self.maker.minutes_per_m, self.coach
        grown = (1 + coach.run_growth) * self.history.longest(day, pace) - 0.001
        if pace:
            least, most = (1000 * km * pace for km in (coach.free_run_km, coach.longest_run_km))
            return min(max(least, grown), most)
        most = _LONGEST_UNMEASURED_RUN_MIN if self.choices.sport == "run" else grown + 1000
        return min(max(_FREE_MIN[self.choices.sport], grown), most)

    def _taper_limits(self, free: Sequence[date], peak: float) -> dict[date, float]:
        """The seven days before the race share one budget, though they lie in two weeks."""
        most: dict[date, float] = {}
        race, coach = self.choices.race, self.coach
        if race and (inside := [day for day in free if DAY <= race.date - day <= WEEK]):
            begins = race.date - WEEK
            done = (e.minutes for e in self.history.own if e.date >= begins)
            planned = total_minutes(s for w in self.earlier for s in w.sessions if s.date >= begins)
            own = (e.minutes for e in self.fixed if begins <= e.date < race.date)
            later = sum(day < race.date.weekday() for day in self.choices.days)
            part = 0.35 + 0.55 * len(inside) / (len(inside) + later)
            left = (coach.taper_share - 0.01) * peak
            left *= part if later and race.date not in self.dates else 1
            left -= max(sum(done), planned) + sum(own)
            for count, day in zip(range(len(inside), 0, -1), reversed(inside), strict=True):
                hour = left if day == begins else coach.race_week_longest_min
                hour = _SHAKE_OUT_MIN if day + DAY == race.date else hour
                size = min(hour, left, max(left / count, coach.shortest_min))
                most[day] = size if size >= 15 else 0
                left -= most[day]
        eves = (s.date - DAY for s in self.own if s.is_race and s.priority != "C")
        return dict.fromkeys((day for day in eves if day in free), _SHAKE_OUT_MIN) | most

    def _work_min(self) -> float:
        """A missed week takes back more than a week's progress."""
        steps = sum(-2 if w.phase == "return" else PHASES[w.phase].builds for w in self.earlier)
        return _FIRST_WORK_MIN[self.choices.sport] * (1 + _WORK_GROWTH * max(1, steps + 1))

    def _workouts(self, phase: str, days: int, minutes: float) -> tuple[Workout, ...]:
        if self.rung <= len(RUN_WALK):
            return ()
        race_m = self.choices.race.distance_m if self.choices.race else None
        suited = [
            each
            for name in PHASES[phase].workouts
            for each in WORKOUTS[name]
            if each.sport == self.choices.sport
            and (not each.races_m or each.races_m[0] < (race_m or 0) <= each.races_m[1])
        ]
        room = sum(days >= n and minutes >= least for n, least in _ROOM_FOR_WORKOUTS)
        room = min(room, 1) if self.earlier and self.earlier[-1].phase == "return" else room
        own = sum(
            is_demanding(s) and s.intensity != "long" and not (s.is_race and phase == "race")
            for day in self.dates
            for s in self._on(day)
        )
        count = min(max(room, phase == "race"), self.coach.hard_sessions - own, len(suited))
        turn = sum(week.phase == phase for week in self.earlier) * count
        return tuple(suited[(turn + n) % len(suited)] for n in range(count))
