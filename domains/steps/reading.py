"""The steps in what a person typed, such as "6x800m at 5k pace" or "3 x 10 min, 2 min jog"."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from domains.steps.zones import HALF_M, MARATHON_M
from sources.fields import MAX_TEXT_CHARS
from sources.steps import Effort, Kind, Step, Steps
from sources.units import M_PER_MILE, Units, distance

_NUMBER = r"\d{1,5}(?:\.\d+)?"
_METRES = {"km": 1000, "k": 1000, "mi": M_PER_MILE, "m": 1, "y": 0.9144}
_LENGTH = re.compile(
    r"(?<![\d.:])(?:(?P<h>\d{1,2}(?:\.\d+)?) ?(?:hours?|hrs?|h)"
    r"(?: ?(?P<hm>[0-5]\d)(?: ?min\w*|m)?)?"
    r"|(?P<clock>\d{1,2}:[0-5]\d)(?: ?mins?)?"
    rf"|(?P<n>{_NUMBER})[ -]?(?:(?P<min>minutes?|mins?|['′])|(?P<s>seconds?|secs?|s|[\"″])"
    r"|(?P<km>kms?|k)|(?P<mi>miles?|mi|miler)|(?P<y>yards?|yds?|y)|(?P<m>met(?:re|er)s?|m))?)"
    r"(?![a-z\d%])"
)
_REPEATS = re.compile(r"(?<![\d.:])(\d{1,2}) ?[x×*] ?(?=\d|mile)")
_PACE = re.compile(
    r"(?:(?:at|@) ?|(?=[\d:–-]+ ?(?:min)? ?(?:/|per |pace)))(?<![\d:])(\d{1,2}):([0-5]\d)"
    r"(?: ?[-–] ?(\d{1,2}):([0-5]\d))?(?: ?(?:min)? ?(?:/ ?|per )(km?|mi(?:le)?|\d+ ?[my]?))?"
)
_RANGE = r"(?<![\d.])(\d{2,4})(?: ?[-–] ?(\d{2,4}))? ?"
_WATTS, _BPM = re.compile(rf"{_RANGE}(?:watts?|w)\b(?!/)"), re.compile(rf"{_RANGE}bpm")
_RACES = (
    (r"half(?:[ -]marathon)?|hm|21(?:\.1)? ?km?|13\.1", HALF_M),
    (r"marathon|42(?:\.2)? ?km?|26\.2", MARATHON_M),
    (r"10 ?km?", 10000.0),
    (r"5 ?km?|parkrun", 5000.0),
    (r"3 ?km?", 3000.0),
    (r"mile", M_PER_MILE),
)
# Every text that gives a step a race's pace has one of these.
NAMES_A_RACE_PACE = r"(?i)pace|effort|@|mp"
_BY_FEEL = {
    r"strides?": "fast and relaxed",
    r"sprints?": "flat out",
    r"(up)?hills?|climbs?": "hard uphill",
}
# The first match wins.
_EFFORTS: dict[str, Effort] = {
    r"race (pace|effort)": "race",
    r"sweet ?spot|sst|steady|moderate|z(one )?3": "steady",
    r"threshold|tempo|ftp|cruise|z(one )?4": "threshold",
    r"vo2\w*|z(one )?[5-7]": "interval",
    r"easy|recovery|jog|endurance|z(one )?[12]": "easy",
    r"walk(ing)?": "walk",
}
_KINDS: dict[str, Kind] = {r"warm[ -]?up|wu": "warm_up", r"(cool|warm)[ -]?down|cd": "cool_down"}
_PAUSE = r"jog\w*|rests?|rec|recover\w*|off|walk\w*|float|between|easy|spin"
_WITHIN = r"\b(?:with|incl?|including|last)\b|\bw/"
_CLAUSE = re.compile(rf"[,;+()\n]|\b(?:then|and)\b|{_WITHIN}|/(?= ?\d)(?! ?[15]00 ?[my]?\b)")
_MOST_S, _MOST_M = 48 * 3600, 1_000_000


@dataclass(frozen=True, slots=True)
class Typed:
    """`whole` is the session that holds the `steps`, as the hour in "1 h with 3 x 8 min"."""

    steps: Steps = ()
    whole: Step | None = None


def race_distance_m(text: str) -> float | None:
    """Of a race that the text names, as in "Leeds half marathon" or "10k"."""
    words = text[:MAX_TEXT_CHARS].lower()
    return next((metres for name, metres in _RACES[:4] if _has(name, words)), None)


def named_effort(text: str) -> Effort | None:
    """The zone above easy that the text names."""
    named = _effort(text[:MAX_TEXT_CHARS].lower().replace("_", " "))
    return named if named in ("steady", "threshold", "interval") else None


@lru_cache(maxsize=1024)
def read_steps(text: str, sport: str | None, effort: Effort, units: Units = "metric") -> Typed:
    """`effort` is that of a step that names none. A pace with no unit is in `units`."""
    words = text[:MAX_TEXT_CHARS].lower().replace("_", " ")
    words = re.sub(r"(?<=\d),(?=\d{3} ?m\b)", "", words)
    words = re.sub(r"(?<=\d),(?=\d\d? ?(?:k|mi\b|h))", ".", words)
    words = re.sub(r"(?<=[x×*]) ?\(", " ", words)
    # "Tempo, 3 x 10 min" names its effort apart from its length.
    effort = named_effort(_CLAUSE.split(words)[0]) or effort
    steps: list[Step] = []
    for clause in _clauses(words):
        if step := _step(clause, sport, units, effort, steps[-1] if steps else None):
            steps.append(step)
    if re.search(r"(min\w*|s) (run|jog)\W+\d+ ?\w+ walk|run\W?walk", words):
        steps = [replace(s, effort="easy") if s.effort == "interval" else s for s in steps]
    if len(steps) > 1 and steps[0].kind == "work" and steps[0].repeats == 1:
        first, *rest = steps
        if re.search(_WITHIN, words) and _LENGTH.search(re.split(_WITHIN, words)[0]):
            return Typed(tuple(rest), first)
        if first.is_easy and not rest[0].is_easy and not rest[0].by_feel:
            steps[0] = replace(first, kind="warm_up")
    return Typed(tuple(steps))


def _clauses(words: str) -> list[str]:
    """A part with no length, such as "(5k pace)", belongs to the part before it."""
    clauses: list[str] = []
    # A pause may follow its effort with no comma, as in "8x400m 90s rest".
    for part in _CLAUSE.split(re.sub(rf"(?<=[a-z]) (?=[\d:]+ ?\w* (?:{_PAUSE})\b)", ",", words)):
        if clauses and not _has_length(part):
            clauses[-1] += f" {part}"
        elif _has_length(part):
            clauses.append(part)
    return clauses


def _has_length(part: str) -> bool:
    rest = _without_figures(part, None, "metric")[1]
    stated = any(found.lastgroup != "n" for found in _LENGTH.finditer(rest))
    return stated or bool(_REPEATS.search(rest)) or _has(r"\d00 (jog|walk|float|rec\w*)", rest)


def _step(
    clause: str, sport: str | None, units: Units, effort: Effort, last: Step | None
) -> Step | None:
    step, rest = _without_figures(clause, sport, units)
    repeats = 1
    while found := _REPEATS.search(rest):
        repeats, rest = repeats * int(found[1]), re.sub("^mile", "1 mile", rest[found.end() :])
    lengths = list(_LENGTH.finditer(rest))
    stated = [each for each in lengths if each.lastgroup != "n"]
    if not lengths or not 0 < repeats < 100:
        return None
    length = stated[0] if stated and repeats == 1 else lengths[0]
    feel = next((words for name, words in _BY_FEEL.items() if _has(name, clause)), None)
    seconds, metres = _length(length, repeats, sport, brief=feel is not None)
    if not (0 < (seconds or 0) * repeats <= _MOST_S or 0 < (metres or 0) * repeats <= _MOST_M):
        return None
    step = replace(step, seconds=seconds, distance_m=metres, repeats=repeats)
    named = "race" if step.race_m else _effort(clause)
    if kind := next((kind for name, kind in _KINDS.items() if _has(name, clause)), None):
        return replace(step, kind=kind, effort="easy")
    if last and last.kind == "work" and last.repeats > 1 and repeats == 1:
        brief = (seconds or 0) <= 300 and (metres or 0) <= 1000
        if (brief and named in (None, "easy", "walk")) or _has(r"between|rests?|rec\w*", clause):
            pause: Effort = "walk" if named == "walk" else "easy"
            return replace(step, kind="recovery", effort=pause, repeats=last.repeats - 1)
    if last and named == "easy" and repeats == 1 and (last.kind == "recovery" or not last.is_easy):
        return replace(step, kind="cool_down", effort="easy")
    if repeats > 1 and feel and not step.has_figures:
        return replace(step, effort="interval", target=feel, by_feel=True)
    if not named and (effort == "interval" or (effort == "easy" and repeats > 1)):
        named = "threshold" if (seconds or 0) > 360 or (metres or 0) > 1700 else "interval"
    return replace(step, effort=named or effort)


def _without_figures(clause: str, sport: str | None, units: Units) -> tuple[Step, str]:
    """A step with the clause's pace, power and heart rate, and the words that are left."""
    step = Step("work", "easy")
    clause = re.sub(
        r"\b(hm|m)p\b", lambda m: f"{'hm' if m[1] == 'hm' else 'marathon'} pace", clause
    )
    for name, metres in _RACES:
        pattern = rf"(?<![\w.])(?:{name})(?: race| goal)? (?:pace|effort)|@ ?(?:{name})\b"
        clause, found = re.subn(pattern, " ", clause)
        step = replace(step, race_m=metres) if found else step
    if pace := _PACE.search(clause):
        unit = pace[5] or distance(units).name
        per_km = 1000 / _METRES["mi" if unit.startswith("mi") else "km"]
        ends = [
            (int(m) * 60 + int(s)) * per_km for m, s in (pace.group(1, 2), pace.group(3, 4)) if m
        ]
        # Outside these bounds it is a lap's time, or a swimmer's or a rower's pace.
        if sport == "run" and not unit[0].isdigit() and 140 <= min(ends) <= max(ends) <= 900:
            fast, slow = round(min(ends), 1), round(max(ends), 1)
            step = replace(step, fast_s_per_km=fast, slow_s_per_km=slow)
        else:
            step = replace(step, target=f"at {pace[0].removeprefix('at').strip('@ ')}")
            step = replace(step, by_feel=True)
    if watts := _WATTS.search(clause):
        low, high = sorted((int(watts[1]), int(watts[2] or watts[1])))
        step = replace(step, low_w=low, high_w=high)
    if bpm := _BPM.search(clause):
        low, high = sorted((int(bpm[1]), int(bpm[2] or bpm[1])))
        step = replace(step, low_bpm=None if _has("under|below", clause) else low, high_bpm=high)
    if share := re.search(rf"{_RANGE}%(?: ?(?:of )?(?:ftp|lthr|max\w*|hr))?", clause):
        step, clause = (
            replace(step, target=f"at {share[0]}", by_feel=True),
            clause.replace(share[0], " "),
        )
    for figure in (_PACE, _WATTS, _BPM):
        clause = figure.sub(" ", clause)
    return step, clause


def _length(
    found: re.Match[str], repeats: int, sport: str | None, *, brief: bool
) -> tuple[int | None, float | None]:
    """Seconds or metres. "4x4" and "3x10m" are minutes, "6x800" is metres, "10x30" is seconds."""
    if found["h"]:
        return round(float(found["h"]) * 3600) + int(found["hm"] or 0) * 60, None
    if found["clock"]:
        big, small = map(int, found["clock"].split(":"))
        # On its own, "1:30" is a time of day as often as a length.
        is_length = repeats > 1 or (_has(_PAUSE, found.string[found.end() :]) and big < 5)
        return (big * 60 + small if is_length else None), None
    number, unit = float(found["n"]), found.lastgroup or "n"
    if unit in ("n", "m"):
        too_many_minutes = brief or (repeats > 1 and number * repeats > 120)
        if number >= (25 if sport == "swim" else 100) and (sport != "ride" or number > 400):
            unit = "m"
        elif too_many_minutes and number >= 10:
            unit = "m" if unit == "m" else "s"
        else:
            unit = "min"
    if unit in _METRES:
        return None, round(number * _METRES[unit], 1)
    return round(number * (60 if unit == "min" else 1)), None


def _effort(words: str) -> Effort | None:
    return next((effort for name, effort in _EFFORTS.items() if _has(name, words)), None)


def _has(pattern: str, words: str) -> bool:
    return re.search(rf"(?<![\w.])(?:{pattern})(?![a-z\d])", words) is not None
