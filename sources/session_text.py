"""A session as people write it, in English: "Leg day", "long ride", "4x4", "swim + easy run"."""

import math
import re
from dataclasses import replace
from datetime import date
from functools import lru_cache

from sources.catalogue import LEGS, MUSCLE_GROUPS
from sources.fields import MAX_TEXT_CHARS
from sources.files import amounts
from sources.sessions import BY_DEMAND, REST, SESSION_FIELDS, Session, by_demand
from sources.sports import tried_in_turn

# In each table the first match wins.
_IN_TURN = tried_in_turn("strength", "swim", "ride", "run", "row", "walk", "other")
_SPORTS = {name: terms.written for name, terms in _IN_TURN.items()}
_EMOJI = {"🏃": "run", "🚴": "ride", "🚵": "ride", "🏊": "swim", "🚣": "row", "🚶": "walk"}
_EMOJI |= {"🏋": "strength", "💪": "strength", "🧘": "other"}
_PUSH, _PULL = ("chest", "shoulders", "triceps"), ("back", "biceps")
# The words, the session type, and the muscle groups. Every match adds its groups.
_LIFTS = (
    (r"sbd|(full|total|whole) body", "strength_sbd", (*LEGS[:3], "chest", "back")),
    (r"lower(?! back)|legs?", "strength_lower", LEGS),
    (r"squats?|lunges?|quads", "strength_lower", ("quads", "glutes")),
    (r"deadlifts?|hamstrings|glutes", "strength_lower", ("hamstrings", "glutes")),
    (r"upper", "strength_upper", (*_PUSH, *_PULL)),
    (r"push|chest|bench", "strength_push", _PUSH),
    (r"shoulders|overhead press|ohp", "strength_push", ("shoulders", "triceps")),
    (r"pull(ups?)?|back|biceps", "strength_back_biceps", _PULL),
    (r"arms?|triceps", "strength_accessory", ("biceps", "triceps")),
    (r"core|abs", "strength_accessory", ("core",)),
    (r"accessor(y|ies)", "strength_accessory", ()),
)
_REPEATS = r"\d+ ?[x×] ?\d+\w*"
_MOBILITY = r"mobility|stretch\w*|yoga|pilates"
_EASY = r"easy|light|gentle|endurance|aerobic|base|z(one )?[12]"
_AROUND_EFFORTS = r"warm ?up|cool ?down|recover(y|ies)"
_LIGHT_REPEATS = r"strides|drills|pick ?ups"
# The words, the session type, and the intensity. So "long easy run" is long, "easy, 6 x 20 s
# strides" is easy, and "marathon pace" is no race.
_EFFORTS = (
    (r"race|racing|time trial", "race", "race"),
    (r"hard|intervals?|vo2\w*|repeats?|reps|sprints?|fartlek|hiit|anaerobic", "intervals", "hard"),
    (r"z(one )?[5-7]|simulation|over unders?|(ftp|ramp) test", "intervals", "hard"),
    (r"aerobic (capacity|power)|max(imal)? aerobic|speed endurance", "intervals", "hard"),
    (r"threshold|z(one )?4", "tempo", "hard"),
    (r"tempo|sweet ?spot|sst|marathon pace|racepace|progression|z(one )?3", "tempo", "moderate"),
    (r"long|lsd", "long", "long"),
    (r"recovery|shake ?out", "recovery_run", "easy"),
    (rf"{_EASY}|openers?|warm ?up|walk run|run walk", "easy_z2", "easy"),
    (_MOBILITY, "mobility", "easy"),
    (r"moderate|steady", "tempo", "moderate"),
    (rf"{_REPEATS}|hills?|track|speed( ?work)?|\d{{3,4}}s", "intervals", "hard"),
    (r"marathon|parkrun|(tri|du)athlon|ironman|fondo|crit|criterium", "race", "race"),
)
_LIFTING_EFFORTS = (
    (r"meet|competition", "race"),
    (r"hard|heavy|max", "hard"),
    (r"easy|light|deload|technique", "easy"),
)
_NEAR_A_RACE = (
    r"\b((pre|post|before|after|for)( the| a)? (race|marathon)"
    r"|(race|marathon) (prep\w*|week|recon|course|specific|training|plan|(?=sim|open|warm|rec)))"
)
# Before any other word, "race" only describes it: "race practice", "race condition".
_RACE_AS_ADJECTIVE = (
    r"\brace(?:[ -]day)?[ -](?=[a-z]{2})"
    rf"(?!(?:day|in|at|on|with|today|pace|effort|{'|'.join(_SPORTS.values())})\b)"
)
# A whole workout's intensity, in percent of threshold. Product defaults.
_INTENSITIES = (("hard", 90), ("moderate", 80), ("easy", 1))
_LONG_MINUTES = {"run": 90, "ride": 180}
_ONLY_REST = r"((full|complete|total) )?(rest|off|day off|no training)( day)?"
# Words of the office and the errand, which a calendar holds beside the workouts.
_ERRANDS = (
    r"meetings?|call|review|planning|retro\w*|stand ?up|sync|demo|interview|appointment|payroll"
    r"|repairs?|service|shop|buy|pick up|drop off|register|registration|sign up|watch|dog|party"
    r"|(dry|school|test|grocery|coffee) run|run (errands|through|the|a|an|reports?|tests?)"
    r"|walk ?through|ride (to|home|share)|billing|release|membership|birthday|tickets?"
    r"|holidays?|vacation|kids?|movies?|post ?mortem|incident"
)
_AMOUNT = r"\d+( \d+){0,3} ?(k|km|mi|miles?|min|mins|minutes|h)"
_PLAINLY_TRAINING = (
    rf"intervals|tempo|fartlek|vo2\w*|sweet ?spot|threshold|hiit|z(one )?[1-7]|{_REPEATS}"
    r"|workout|race|racepace|openers|time trial|hill (repeats|reps|sprints)"
    r"|squats?|deadlifts?|bench press|(upper|lower|full) body|legs"
    rf"|^bench$|(easy|long|steady|recovery) {_AMOUNT}|{_AMOUNT} (easy|long|steady|recovery)"
)
_LENGTH = re.compile(
    r"(?<![\w.:])(?<!\d[x×] )(?<!\d [x×] )"
    r"(?:(?P<h>\d{1,2}(?:[.,]\d+)?) ?(?:hours?|hrs?|h)(?: ?(?P<m>[0-5]\d)(?: ?min\w*|m)?)?"
    r"|(?P<min>\d{1,3}) ?(?:minutes?|mins?))\b"
)
_DISTANCE = re.compile(
    r"(?<![\w.,:/])(?<!to )(\d{1,3}(?:[.,]\d\d?)? ?(?:km?|mi|miles?)|\d{3,5} ?(?:m|yds?))\b"
    r"(?! ?(?:pace|effort|plan|training|prep|specific|goal|warm|rep))"
)
_JOINS = re.compile(r"(?i)([+;,/]|\s(?:&|and|then|plus)\s)")


def read_sessions(text: str, day: date) -> list[Session]:
    """A day's sessions, the most demanding first. Of several, each is titled with its part."""
    first, *rest = _JOINS.split(text[:MAX_TEXT_CHARS])
    texts = [first]
    for join, part in zip(rest[::2], rest[1::2], strict=True):
        if _are_two(read_session(texts[-1], day), join, read_session(part, day)):
            texts.append(part)
        else:
            texts[-1] += join + part
    if len(texts) == 1:
        return [read_session(text, day)]
    parts = (replace(read_session(each, day), title=each.strip()) for each in texts)
    return sorted(parts, key=by_demand)


def _are_two(one: Session, join: str, other: Session) -> bool:
    """Two sports are. So is an effort with no sport, beside a sport that it does not describe."""
    if REST in (one.sport, other.sport) or one.sport == other.sport:
        return False
    if one.sport and other.sport:
        return True
    is_apart = other.sport not in (None, "run") or one.sport in ("strength", "other")
    return is_apart and join not in ",/" and one.is_read and other.is_read


def read_session(text: str, day: date, sport: str | None = None) -> Session:
    """Text that names neither a sport nor an effort gives a session that is not `is_read`."""
    words = _plain(text)
    if sport == REST or (sport is None and is_rest(text)):
        return Session(day, REST)
    effort = next((row for row in _EFFORTS if _has(row[0], _main_part(words))), None)
    sport = sport or sport_in(text) or _sport(words, effort[2] if effort else None)
    session = Session(day, sport, minutes=_minutes(text))
    if sport == "strength":
        return _as_lifting(session, words)
    session = replace(session, distance_m=_distance_m(text))
    if effort is None:
        return Session(day, REST) if sport is None and words.startswith("rest ") else session
    _, named_type, intensity = effort
    if named_type == "recovery_run" and sport not in (None, "run"):
        named_type = "easy_z2"
    return replace(session, intensity=intensity, named_type=named_type)


def with_measure(session: Session, percent: float | None) -> Session:
    """The more demanding of the words and the workout's intensity, in percent of threshold."""
    measured = next((name for name, least in _INTENSITIES if (percent or 0) >= least), None)
    is_long = (session.minutes or 0) >= _LONG_MINUTES.get(session.sport or "", math.inf)
    if is_long and session.intensity is None and measured in (None, "easy"):
        measured = "long"
    most = min(filter(None, (session.intensity, measured)), key=BY_DEMAND.index, default=None)
    if session.sport == "strength" or most == session.intensity:
        return session
    return replace(session, intensity=most, named_type=None)


def is_rest(text: str) -> bool:
    """Whether rest is all that it says."""
    return re.fullmatch(_ONLY_REST, _plain(text)) is not None


def is_workout(title: str) -> bool:
    """Whether an event among a person's other appointments is training."""
    words = _plain(title)
    named = "|".join((*_SPORTS.values(), _MOBILITY, _PLAINLY_TRAINING))
    is_named = _has(named, words) or title.startswith(tuple(_EMOJI))
    return words in ("rest", "rest day") or (is_named and not _has(_ERRANDS, words))


def sport_in(text: str) -> str | None:
    """The sport that the text names outright, or opens with as an emoji."""
    return _EMOJI.get(text.lstrip()[:1]) or _named_sport(_plain(text))


@lru_cache(maxsize=256)
def _plain(text: str) -> str:
    text = re.sub(_RACE_AS_ADJECTIVE, "near ", text[:MAX_TEXT_CHARS].lower())
    words = " ".join(re.findall(r"[^\W_]+|[×&]", text))
    return re.sub(_NEAR_A_RACE, "near ", re.sub("race (pace|effort)", "racepace", words))


def _main_part(words: str) -> str:
    """Less the easy words that lie around repeats, as in "2k easy, 6x800m, 90 s recovery"."""
    if not _has(_REPEATS, words) or _has(_LIGHT_REPEATS, words):
        return words
    name = re.split(r"\b\d", words)[0]
    if _has(rf"{_REPEATS}( min)?( at)? ({_EASY})", words) or _has(rf"{_EASY}|recovery", name):
        return words
    return re.sub(rf"\b({_EASY}|{_AROUND_EFFORTS})\b(?! (capacity|power))", "", words)


@lru_cache(maxsize=1024)
def _has(pattern: str, words: str) -> bool:
    # A digit may touch a word, as in "4x4intervals".
    return re.search(rf"(?<![^\W\d])({pattern})(?![^\W\d])", words) is not None


def _named_sport(words: str) -> str | None:
    return next((sport for sport, pattern in _SPORTS.items() if _has(pattern, words)), None)


def _sport(words: str, intensity: str | None) -> str | None:
    if _has(_MOBILITY, words) and intensity == "easy":
        return "other"
    # A part of the body means lifting, but not in "back to back long" or "easy, tired legs".
    of_endurance = _has(r"long|tempo|intervals?|race|z[1-7]|recovery|rest|tired|sore", words)
    return "strength" if not of_endurance and any(_has(row[0], words) for row in _LIFTS) else None


def _as_lifting(session: Session, words: str) -> Session:
    lifts = [(name, groups) for pattern, name, groups in _LIFTS if _has(pattern, words)]
    worked = {group for _, groups in lifts for group in groups}
    return replace(
        session,
        intensity=next((name for pattern, name in _LIFTING_EFFORTS if _has(pattern, words)), None),
        muscles=tuple(group for group in MUSCLE_GROUPS if group in worked),
        named_type=lifts[0][0] if lifts else None,
    )


def _minutes(text: str) -> int | None:
    """The first length, unless it may be that of one effort or one rest among several."""
    text = text[:MAX_TEXT_CHARS].lower().replace("_", " ")
    found = _LENGTH.search(text)
    if found is None or _has(rf"{_REPEATS}|reps|repeats|sprints", text[: found.start()]):
        return None
    if re.match(rf" ?({_AROUND_EFFORTS}|wu\b)", text[found.end() :]) and _has(_REPEATS, text):
        return None
    hours = float((found["h"] or "0").replace(",", "."))
    minutes = round(hours * 60) + int(found["m"] or found["min"] or 0)
    return None if SESSION_FIELDS["minutes"].problem(minutes) else minutes


def _distance_m(text: str) -> float | None:
    """Unknown where the text gives several, or the distance of each of its repeats."""
    text = text[:MAX_TEXT_CHARS].lower()
    text = re.sub(rf"{_REPEATS} ?\w* ({_LIGHT_REPEATS})", "", text)
    found = {amounts.stated(written, "distance_m") for written in _DISTANCE.findall(text)}
    if len(found) != 1 or _has(rf"{_REPEATS}|reps|repeats", text):
        return None
    return next((each for each in found if not SESSION_FIELDS["distance_m"].problem(each)), None)
