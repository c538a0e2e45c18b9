"""The numbers in a text, each with its unit, and whether a plan holds them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from checks.contract import texts_in
from health_assets.plans.document import Plan
from sources.steps import Step
from sources.units import M_PER_MILE, distance

# How far "about 45" may be from the plan's number, and a round one such as 2,800.
_LEEWAY = 0.05
# A unit's spellings, its kind, and its size in that kind's first unit.
_UNITS = (
    (r"min(?:ute)?s?", "time", 1.0),
    (r"h(?:ou)?rs?|h", "time", 60.0),
    (r"sec(?:ond)?s?|s", "time", 1 / 60),
    (r"ms|milliseconds?", "ms", 1.0),
    (r"m|met(?:re|er)s?", "distance", 1.0),
    (r"km?|kilomet(?:re|er)s?", "distance", 1000.0),
    (r"mi(?:les?)?", "distance", M_PER_MILE),
    (r"%|per ?cent|pct", "percent", 1.0),
    (r"bpm|beats?", "bpm", 1.0),
    (r"w|watts?", "power", 1.0),
    (r"kcal|cal(?:orie)?s?", "kcal", 1.0),
    (r"g|grams?", "mass", 1.0),
    (r"kg|kilo(?:gram)?s?", "mass", 1000.0),
    (r"lbs?|pounds?", "mass", 453.592),
    (r"ml", "volume", 1.0),
    (r"l|lit(?:re|er)s?", "volume", 1000.0),
    (r"(?:(?:short|poor|bad|good|more|straight) )?(?:days?|nights?|mornings?)", "days", 1.0),
    (r"weeks?", "days", 7.0),
)
# The word of a signal's name that gives its unit, where its last word does not.
_NAMED_UNITS = {
    **dict.fromkeys(("days", "nights", "streak", "consecutive"), "days"),
    "ratio": "ratio",
    "acwr": "ratio",
    "z": "",
    "sd": "",
    "rank": "ratio",
    "readings": "days",
    "hrv": "ms",
    "hr": "bpm",
    "debt": "h",
    "duration": "h",
    "volume": "kg",
    "calories": "kcal",
}
_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: n for n, word in enumerate(_WORDS.split())}
_SPELLED |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_UNIT = "(?:" + "|".join(spellings for spellings, _, _ in _UNITS) + r")(?!\w)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_SPELLED_NUMBER = re.compile(
    rf"\b((?:(?:{'|'.join(_SPELLED)})[- ]?){{1,2}}?)(?=(?: and a half)?[- ]{_UNIT})"
)
_NO_QUANTITY = re.compile(r"(?m)^\s*\d+[.)] |(?:out of|of|/) ?(?:5|10|100)\b(?![.,]\d| ?%| ?[hm])")
_FIGURE = re.compile(
    rf"(?P<date>\d{{4}}-\d\d-\d\d|\d\d?(?:st|nd|rd|th)? {_MONTH}\b(?:,? \d{{4}})?"
    rf"|\b{_MONTH} \d\d?(?:st|nd|rd|th)?\b(?![.,]\d| ?{_UNIT})(?:,? \d{{4}})?)"
    r"|\b(?:zone[- ]?|z)(?P<zone>\d)\b|(?P<name>\b[a-z_]+\d\w*)"
    r"|(?P<repeats>\d+) ?[x×] ?(?=\d)|(?P<pace>\d+:\d\d)(?=(?:(?: ?[-–] ?| to | and )\d+:\d\d)?"
    r" ?(?:min)? ?(?:(?:/|per |a )(?P<per>k|mi)|pace))"
    r"|(?P<hours>\d+)(?::| ?h(?:ours?|rs?)? ?(?:and )?(?=\d\d? ?m)|h)(?P<minutes>\d\d?)\b"
    r"(?: ?(?P<half_day>[ap])\.?m\b| ?min\w*| ?m\b)?"
    r"|(?P<hours_>\d+) ?h ?(?P<minutes_>\d\d?)m(?:in)?\b"
    r"|(?P<hour>\d\d?) ?(?P<half_day_>[ap])\.?m\b"
    r"|(?P<number>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[.,]\d+)?)(?P<half> and a half| ?½)?"
    rf"(?:(?=(?: ?[-–] ?| to )[\d.]+[- ]?(?P<range_unit>{_UNIT}))|[- ]?(?P<unit>{_UNIT}))?"
)
_HEDGED = re.compile(r"(?:about|around|roughly|nearly|almost|approximately|just \w+|~|≈) ?$")
_SUBJECT = re.compile(r"\b(hrv|heart rate|hr|pulse|slept)(?: (?:is|was|of|at|only|to)|:)* $")
_SUBJECT_UNITS = {"hrv": "ms", "slept": "h"}
# The usual five zones, by the efforts of the steps.
_ZONES = {"walk": (1, 1), "easy": (1, 2), "steady": (3, 3), "threshold": (4, 4), "interval": (4, 5)}


@dataclass(frozen=True)
class Figure:
    """`value` is as written, and `size` its unit's. With no `kind`, it may be of any.

    A target is a range, from `value` `up_to` its other end.
    """

    value: float
    kind: str = ""
    size: float = 1.0
    tolerance: float = 0.0
    text: str = ""
    up_to: float | None = None

    def stands_for(self, held: "Figure") -> bool:
        if self.kind != held.kind and (self.kind or held.up_to):
            return False
        scale = held.size / self.size if self.kind else 1
        low, high = (abs(end) * scale for end in (held.value, held.up_to or held.value))
        return max(low - self.value, self.value - high) <= self.tolerance + 1e-9


def unsupported(account: str, plan: Plan, told: str) -> list[str]:
    """The figures of the account that neither the plan nor `told`, our words for it, holds."""
    words = "\n\n".join([told, str(plan.date), *texts_in(plan.as_json())]).replace("_", " ")
    held = [*figures(words, plan), *_of_plan(plan), *_of_sessions(plan)]
    stated = figures(account, plan)
    return list(dict.fromkeys(f.text for f in stated if not any(map(f.stands_for, held))))


def state(sentence: str, step: Step, plan: Plan) -> bool:
    """Whether the sentence gives the step's repeats and length, and an easy one's target."""
    stated = list(figures(sentence, plan))
    wanted = [_lengths(step.seconds, step.distance_m)]
    wanted += [[Figure(step.repeats, "repeats")]] * (step.repeats > 1)
    wanted += [_targets(step)] * step.is_easy
    return all(any(f.stands_for(one) for f in stated for one in any_of) for any_of in wanted)


def figures(text: str, plan: Plan) -> Iterator[Figure]:
    text = _NO_QUANTITY.sub(" ", text.lower().replace("*", ""))
    # A wrapped line may part a number from its unit.
    text = _SPELLED_NUMBER.sub(_in_digits, re.sub(r"(?<!\n)\n(?!\n) *", " ", text))
    for found in _FIGURE.finditer(text):
        part = {name.rstrip("_"): words for name, words in found.groupdict().items() if words}
        if "number" in part:
            yield _number(part, text[max(0, found.start() - 30) : found.start()], found[0])
        elif kind := next((kind for kind in ("zone", "repeats") if kind in part), None):
            yield Figure(int(part[kind]), kind, text=found[0].strip())
        elif "pace" in part:
            minutes, seconds = map(int, part["pace"].split(":"))
            size = 1000 / M_PER_MILE if part.get("per", distance(plan.units).name) == "mi" else 1
            yield Figure(60 * minutes + seconds, "pace", size, 0.5, found[0])
        elif "date" in part:
            yield Figure(_day_number(part["date"], plan.date.year), "date", text=found[0])
        elif "name" not in part:
            hours = int(part.get("hours") or part["hour"])
            if "half_day" in part:
                hours = hours % 12 + 12 * (part["half_day"] == "p")
            yield Figure(60 * hours + int(part.get("minutes", 0)), "time", 1, 0.5, found[0])


def _number(part: dict[str, str], before: str, text: str) -> Figure:
    digits = re.sub(r",(?=\d{3})", "", part["number"]).replace(",", ".")
    value, decimals = float(digits), len(digits.partition(".")[2])
    tolerance = 0.5 * 10**-decimals
    if "half" in part:
        value, tolerance = value + 0.5, 0.25
    if not decimals and (zeros := len(digits) - len(digits.rstrip("0"))):
        tolerance = max(tolerance, min(0.5 * 10 ** min(zeros, 6), _LEEWAY * value))
    if _HEDGED.search(before):
        tolerance = max(tolerance, _LEEWAY * value)
    unit = part.get("unit") or part.get("range_unit") or ""
    if not unit and (subject := _SUBJECT.search(before)):
        unit = _SUBJECT_UNITS.get(subject[1], "bpm")
    return Figure(value, *_unit(unit), tolerance, text)


def _unit(word: str) -> tuple[str, float]:
    return next(((kind, size) for p, kind, size in _UNITS if re.fullmatch(p, word)), ("", 1.0))


def _in_digits(found: re.Match[str]) -> str:
    words = re.findall("|".join(sorted(_SPELLED, key=len, reverse=True)), found[1])
    return str(sum(_SPELLED[word] for word in words))


def _day_number(text: str, year: int) -> int:
    """0 for a day that does not exist."""
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    try:
        if month := re.search(_MONTH, text):
            place = "janfebmaraprmayjunjulaugsepoctnovdec".index(month[0][:3]) // 3
            return date((*numbers, year)[1], place + 1, numbers[0]).toordinal()
        return date.fromisoformat(text).toordinal()
    except ValueError:
        return 0


def _of_sessions(plan: Plan) -> Iterator[Figure]:
    for row in plan.advice:
        yield from _lengths(60 * (row.minutes or 0), row.distance_m)
        yield from _lengths(60 * (row.planned_minutes or 0), None)
        for step in row.steps or [Step("work", "easy")] * (row.intensity in ("easy", "long")):
            yield from (*_lengths(step.seconds, step.distance_m), *_targets(step))


def _lengths(seconds: float | None, distance_m: float | None) -> list[Figure]:
    known = {"time": (seconds or 0) / 60, "distance": distance_m}
    return [Figure(value, kind) for kind, value in known.items() if value]


def _targets(step: Step) -> list[Figure]:
    ranges = {
        "zone": _ZONES.get(step.effort, (None, None)),
        "pace": (step.fast_s_per_km, step.slow_s_per_km),
        "bpm": (step.low_bpm or step.high_bpm, step.high_bpm),
        "power": (step.low_w or step.high_w, step.high_w),
    }
    return [Figure(low, kind, up_to=high) for kind, (low, high) in ranges.items() if low]


def _of_plan(plan: Plan) -> Iterator[Figure]:
    named: list[tuple[str | None, object]] = list(plan.signals.items())
    for item in plan.recommendations:
        named += (item.action_detail or {}).items()
        named += (item.proposal.action_detail or {}).items()
        named.append(("score_ratio", item.proposal.score))
        for decision in item.proposal.policy_decisions:
            card = plan.rules.get(decision.rule_id)
            metric = card.metric if card else None
            named += [(metric, decision.reading), (metric, decision.threshold)]
    for rule in (*plan.firings, *plan.breakers):
        named += [(rule.metric, rule.reading), (rule.metric, rule.threshold)]  # type: ignore[attr-defined]
    for name, value in named:
        if isinstance(value, int | float) and not isinstance(value, bool):
            yield from _forms(name or "", value)
            yield from (Figure(int(days), "days") for days in re.findall(r"(\d+)d\b", name or ""))
    yield from (Figure(days, "days") for days in (1, 7))


def _forms(name: str, value: float) -> Iterator[Figure]:
    words = name.split("_")
    known = [unit for word, unit in _NAMED_UNITS.items() if word in words]
    unit = words[-1] if _unit(words[-1])[0] else known[0] if known else words[-1]
    if unit in ("ratio", "multiplier"):
        yield from (Figure(100 * share, "percent") for share in (value, value - 1))
    elif "score" in words or "battery" in words:
        yield Figure(value, "percent")
    yield Figure(value, *_unit(unit))
