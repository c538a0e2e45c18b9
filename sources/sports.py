"""The sport that an activity's name stands for, in the languages of the vendors' exports."""

import re
import unicodedata
from functools import lru_cache

from sources.records import Sport

# The first match wins. Names are compared in lower case, without accents.
_PATTERNS: dict[Sport, str] = {
    "other": r"ski|langlauf|eislauf|motor|skat|wheelchair|rollstuhl|fauteuil|cheval",
    "swim": r"swim|schwimm|simning|zwem|natation|nage\b|nataci|natac|nuoto|svømm|uinti|pływan",
    "ride": r"cycl|bik(e|ing)|\bride|\bspin|rad(fahr|sport)|rennrad|cyk|sykl|fiets|velo|vtt"
    r"|cicl|pyorail|kolarstwo",
    "walk": r"walk|hik(e|ing)|gehen|wander|\bgang|vandr|wandel|marche|randonn|camin|cammin"
    r"|senderis|kavely|\bchod",
    "run": r"\brun|running|treadmill|jog|lauf|lopning|lopband|løp|løb|hardlo|loopband"
    r"|tredem|^course|tapis|carrera|correr|corsa|corrida|juoksu|bieg|\bbeh\b|бег|ラン$|ランニンク|跑",
    "strength": r"strength|weightlift|powerlift|kraft|styrke|kracht|muscul|fuerza|forza|forca"
    r"|gewichtheben|voimaharj|siłow",
}


@lru_cache(maxsize=256)
def sport_named(name: str) -> Sport:
    letters = unicodedata.normalize("NFKD", name[:100].casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return next((sport for sport, words in _PATTERNS.items() if re.search(words, plain)), "other")
