"""Each sport, declared once: how vendors and people name it, and how a plan speaks of it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from sources.mappings import without_accents

Sport = Literal["run", "ride", "swim", "row", "walk", "strength", "other"]


class Terms(NamedTuple):
    """`exported` finds it in an activity's name, in any language, in lower case.

    `written` finds it in a session as people write it, and `types` are the vendors' codes for it.
    `pushed_as` is its type at intervals.icu. A sport with a `past` tense is judged by the endurance
    rules: whenever it is planned, and unasked if it `can_be_main`.
    """

    noun: str
    activity: str
    exported: str
    written: str
    types: tuple[str, ...] = ()
    pushed_as: str = "Workout"
    past: str | None = None
    can_be_main: bool = True


TERMS: dict[Sport, Terms] = {
    "run": Terms(
        "run",
        "running",
        exported=r"\brun|running|treadmill|jog|lauf|lopning|lopband|løp|løb|hardlo|loopband"
        r"|\bcinta\b|esteira|passadeira|biezni|tredem|^course|tapis|carrera|correr"
        r"|^trail(run)?$|ultrafond|futas|\bkosu|alergare|bezeck"
        r"|corsa|corrida|juoksu|bieg|\bbeh\b|бег|ラン$|ランニング|トレッドミル|跑|달리기|러닝"
        # Health Auto Export's translators took "run" for what one does with a program.
        r"|ausfuhren|ejecutar|executar|rieur course",
        written=r"runs?|running|jog(ging)?|treadmill|parkrun|(half )?marathon|fartlek|strides"
        r"|(3|5|10) ?k pace",
        types=("running",),
        pushed_as="Run",
        past="ran",
    ),
    "ride": Terms(
        "ride",
        "riding",
        exported=r"cycl|bik(e|ing)|\bride|\bspin|rad(fahr|sport)|rennrad|cyk|sykl|fiets|velo"
        r"|vtt|cicl|pedal|pyorail|kolarstwo|rower(ze|em)|\bbici|(gravel|schotter)\W?fahrt"
        r"|^(gravel|mtb|bmx)$|велос|заезд|ライド|サイクリング|骑",
        written=r"rides?|riding|bike|biking|cycl(e|ing)|cyclo ?cross|spin(ning)?|zwift|turbo"
        r"|mtb|gravel|fondo|crit|criterium",
        types=("cycling", "e_biking"),
        pushed_as="Ride",
        past="rode",
    ),
    "swim": Terms(
        "swim",
        "swimming",
        exported=r"swim|schwimm|simning|zwem|natation|\bnage\b|natac|nuot|svømm|uinti"
        r"|pływan|плаван|水泳|スイム|游泳",
        written=r"swim(s|ming)?|open water",
        types=("swimming",),
        pushed_as="Swim",
        past="swam",
    ),
    "row": Terms(
        "row",
        "rowing",
        exported=r"\brow(ing|er)?\b|ruder|roei|aviron|rameur|\bremo\b|canottaggio|\brodd|soutu|wiosl",
        written=r"row(ing)?|erg",
        types=("rowing", "indoor_rowing"),
        pushed_as="Rowing",
        past="rowed",
    ),
    "walk": Terms(
        "walk",
        "walking",
        exported=r"walk|hik(e|ing)|gehen|spazier|wander|\bgang|vandr|wandel|marche|randonn"
        r"|camin|cammin|senderis|kavely|\bchod|e[sx]cursion|^trilha|promenad|ходьба|ウォーキング|步行",
        written=r"walk(ing)?|hik(e|ing)",
        types=("walking", "hiking"),
        pushed_as="Walk",
        past="walked",
        can_be_main=False,
    ),
    "strength": Terms(
        "lifting",
        "lifting",
        exported=r"strength|weightlift|powerlift|kraft|styrke|kracht|muscul|fuerza|forza|forca"
        r"|gewichtheben|voimaharj|siłow|weight train|gewichtstrain|\bpes(as|i|os?)\b"
        r"|^weights$|poids|de force|haltero|силов",
        written=r"strength|gym|lift(s|ing)?|weights|weight ?(training|lifting)|powerlifting"
        r"|sbd|barbell|dumbbells?|kettlebells?|(cable|seated|bent over) rows?|crossfit"
        r"|s ?& ?c|(leg|arm|chest|push|pull) day",
        types=(
            "strength_training",
            "traditional_strength_training",
            "functional_strength_training",
        ),
        pushed_as="WeightTraining",
    ),
    "other": Terms(
        "session",
        "other sport",
        exported=r"ski|langlauf|eislauf|motor|skat|wheelchair|rollstuhl|fauteuil|cheval"
        r"|schneeschuh|rollschuh",
        written=r"cross ?train(ing)?|brick|(tri|du)athlon|ironman|ski(ing)?|elliptical"
        r"|climbing|bouldering|tennis|padel|squash|football|soccer|basketball|hockey"
        r"|rugby|boxing|kayak(ing)?",
    ),
}
_BY_TYPE = {code.replace("_", ""): sport for sport, terms in TERMS.items() for code in terms.types}


def tried_in_turn(*last: Sport) -> dict[Sport, Terms]:
    """For words that fit several sports. Any sport that is not among `last` is tried first."""
    return {name: TERMS[name] for name in (*(each for each in TERMS if each not in last), *last)}


_EXPORTED = tried_in_turn("other", "swim", "row", "ride", "walk", "run", "strength")

_INDOORS = re.compile(
    r"indoor|treadmill|virtu|\bspin|stationary|laufband|l[oø]o?pband|\bcinta\b|esteira|passadeira"
    r"|tapis|biezni|tredem|juoksumatto|inomhus|innen|binnen|interi(or|eur)|トレッドミル|跑步机"
)


@lru_cache(maxsize=256)
def sport_named(name: str) -> Sport:
    plain = without_accents(name[:100].casefold())
    found = (s for s, t in _EXPORTED.items() if re.search(without_accents(t.exported), plain))
    return next(found, "other")


def indoors(*names: object) -> bool | None:
    """True if an activity's name or type says so. A plain "Run" may be either, so is unknown."""
    plain = without_accents(" ".join(str(name)[:100] for name in names).casefold())
    return bool(_INDOORS.search(plain)) or None


def other_sports(names: Iterable[str | None]) -> list[str]:
    """What to tell the person, if anything: a run under an unknown name counts as no running."""
    others = sorted({name[:40] for name in names if name and sport_named(name) == "other"})
    return [f"These types count as other sports: {', '.join(others[:30])}."] if others else []


def sport_of_type(*codes: object) -> Sport:
    """Of the first code that names one, as `indoor_rowing` or `IndoorRowing`."""
    keys = (str(code).lower().replace("_", "") for code in codes)
    return next((_BY_TYPE[key] for key in keys if key in _BY_TYPE), "other")
