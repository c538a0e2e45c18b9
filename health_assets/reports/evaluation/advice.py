"""What a piece of English advises, read from its phrases and the words around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

# `reported` is another day's, or what the plan was before. `named` has no cue either way.
Stance = Literal["urged", "named", "denied", "reported"]

_SESSION = r"(?:session|workout|effort|training|work|run|running|ride|lift|lifting|day|one)s?"
_TRAIN = r"(?:train(?:ing)?|exercis(?:e|ing)|work(?:ing)? ?out|run(?:ning)?|lift(?:ing)?)"
_IT = r"(?:it|things|today|everything|(?:the|your|any|today's) \w+)"
_SOFT = r"(?:easy|easier|light|lighter|gentle|relaxed|low[- ]key|comfortable|aerobic)"
# Where two match at one place, the first wins.
PHRASES = {
    "walk": rf"(?:{_SOFT},? )?(?:walk|stroll)\w*",
    "aside": rf"{_SOFT} (?:warm|cool)[- ]?\w+|the rest of|(?:get|getting|some|more|of|good) rest"
    r"|rest (?:between|intervals?|periods?|assured)|hard stop|hard to|race (?:pace|effort)",
    "no_call": r"no (?:call|verdict|recommendation|advice)|too little (?:data|evidence|to go on)"
    r"|(?:not|n't)(?: have)? enough (?:data|evidence|information|to go on)|insufficient \w+"
    r"|(?:cannot|can't|unable to) (?:say|tell|advise|make a \w+|give a \w+)|defer(?:s|red)?",
    "nothing_hard": r"nothing (?:hard|intense|strenuous)(?!er)",
    "rest": rf"(?:no|don't|do not|skip(?: all)?|shouldn't) {_TRAIN}(?= today| at all| until| ?$)"
    r"|rest(?:[- ]day)?|resting(?= today| ?$)|day off|off[- ]day|(?:take|have) today off"
    r"|sit (?:today|this one|it) out|feet up|no session",
    "mobility": r"mobility|stretch(?:es|ing)|yoga",
    "cross_train": r"cross[- ]?train\w*|(?:low|no|non)[- ]impact",
    "less_work": r"less work|shorte(?:r|n\w*)|fewer|a third (?:less|off)",
    "light_lifting": r"(?:moderate|light(?:er)?|reduced) (?:load|weight)s?|technique"
    r"|lift (?:moderately|light(?:er|ly)?)|(?:loads?|weights?|lifting) moderate"
    r"|(?:reduce|lower|lighten|cut) (?:the|your) (?:load|weight)s?",
    "easy": rf"zone[- ]?(?:2|two)|z2|conversation(?:al| pace)|chat(?:ty|ting) pace|low[- ]intensity"
    rf"|{_SOFT}(?:,? \w+)? (?:run|jog|running|ride|spin|swim)|(?:slow|recovery) (?:run|jog|ride)"
    rf"|(?:run|jog|ride|swim) (?:{_SOFT}|easily|gently|slowly)"
    rf"|{_SOFT} (?:{_SESSION}|pace|miles|minutes|aerobic|cardio)|talk through|hold a conversation"
    rf"|keep {_IT} (?:nice and |very )?{_SOFT}|(?:go|going|something|train|stay) {_SOFT}",
    "long": r"long (?:run|ride|swim|session)",
    "gentle": rf"tak(?:e|ing) {_IT} {_SOFT}|eas(?:e|ing) (?:off|up|back)|back(?:ing)? off"
    rf"|dial(?:ing)? (?:{_IT} )?(?:back|down)|easy",
    "tempo": r"tempo|threshold (?:run|ride|session|pace|effort)|comfortably hard|steady effort",
    "as_planned": r"as (?:planned|scheduled|written|usual|normal)|green light|go ahead|proceed"
    r"|(?:good|cleared?|ready|fine|free) to (?:go|train|run|lift)|all clear|go for it"
    r"|stick (?:to|with) (?:the|your) (?:original |planned )?(?:plan|session|workout)"
    rf"|(?:planned|scheduled|original) {_SESSION}|train normally|usual training",
    "race": r"race",
    "repeats": r"\d+ ?[x×] ?\d+\w*",
    "hard": r"intervals?|sprints|speed ?work|all[- ]out|full (?:gas|effort|intensity)"
    rf"|(?:hard|heavy|intense|high[- ]intensity) {_SESSION}"
    r"|(?:go|push|train|run|lift) (?:hard|heavy)",
    "usual_bedtime": r"(?:usual|normal|regular) (?:bedtime|sleep schedule)",
    "early_night": r"wind(?:ing)?[- ]down|early night|earlier bedtime|catch(?:ing)? up on sleep"
    r"|(?:bed|sleep|turn in) (?:\w+ ){0,2}earl(?:y|ier)",
    "unwind": r"unwind|decompress\w*",
    "protein": r"(?:more|extra) protein",
    "fluid": r"drink more|more (?:water|fluids?)",
    "eat_more": r"eat more(?! protein)|more (?:food|calories)",
}
# By the names that the advice gives them. They are read apart, since "easy run" says two things.
SPORTS = {"run": "run|jog", "ride": "ride|bike|spin", "swim": "swim", "strength": "lift|gym"}
_READINGS = [
    re.compile("|".join(rf"(?P<{name}>\b(?:{p})\b)" for name, p in table.items()))
    for table in (PHRASES, SPORTS)
]
_AROUND_THE_WORK = re.compile(r"\b(?:warm|cool|between\b|first\b|to finish)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n(?=\s*(?:[-*>#]|\d+\.|[A-Z]))")
_CLAUSE_END = re.compile(
    r"[;,()—]|[:–](?!\d)| - |[.!?]$"
    r"|\b(?:but|so|and|because|since|which|then|though|although|while|after)\b"
)
_REPLACES = (
    r"swap\w*|replac\w+|trad(?:e|es|ed|ing)|switch\w*|turn(?:s|ed|ing)?|chang\w+|mov\w+|cut\w*"
    r"|downgrad\w+|soften\w*|drop\w*|lower\w*|reduc\w+|scal\w+|from|skip\w*|ditch\w*|capp?\w*"
)
# What follows one of these is the advice, whatever came before it.
_PIVOT = re.compile(
    rf".*(?:\b(?:{_REPLACES})\b.*?(?<!need)\s(?:for|with|(?:in)?to|at)\b"
    r"|\b(?:becomes?|became|(?:is|are) now|in favou?r of"
    r"|(?:more|harder|faster) than|above|beyond)\b)"
)
_DENIES = re.compile(
    r"n't\b|\b(?:no|not|never|cannot|nothing|without|avoid\w*|instead of|rather than|in place of"
    r"|rul\w+ out|hold\w* off|postpon\w+|cancel\w*|forget|ignor\w+|scrap\w*|shelve|leave|save|bin"
    r"|(?:block|veto|prevent|stop)\w*|too \w+ (?:for|to)|skip\w*|ditch\w*|drop\w*|swap\w*|replac\w+"
    r"|trad(?:e|ing)|downgrad\w+|soften\w*)\b"
)
_DENIED_AFTER = re.compile(
    r"^(?: \w+){0,3}? ?(?:(?:is|are|'s|'re|was|were|(?:has|have) been|gets?)(?: \w+)? "
    r"(?:off|out|not|on hold|cancell?ed|dropped|scrapped|postponed|unnecessary|overkill|too \w+"
    r"|swapped|replaced|downgraded|softened|changed|a bad idea|a mistake|wrong)\b"
    r"|(?:is|are|wo|does|do|would)n't\b|(?:can|must|will have to|should) wait|becomes?|turns? into)"
)
_REFUSES_THE_CHANGE = re.compile(r"(?:n't|\bnot) (?!go|push)")
_ANOTHER_DAY = re.compile(r"^(?:yesterday|tomorrow|(?:last|next) week), (?!.*\btoday\b)")
_REPORTS = re.compile(
    r"\b(?:was|were|had|would|originally|initially|at first|proposed|proposal|suggested|called for"
    r"|(?:you|you'd|you've|have) (?:planned|scheduled|wanted)|yesterday(?:'s)?|tomorrow(?:'s)?"
    r"|last (?:week|time)|next|until|once|when|before|normally|usually|otherwise|from|turns?|turned"
    r"|ends with|back to|returns?)\b"
)
_REPORTED_AFTER = re.compile(
    r"\b(?:yesterday|tomorrow|another day|later (?:in|this)|next \w+|again|was|were|would)\b"
)
_URGES = re.compile(
    r"\b(?:do|run|go|lift|take|keep|stick|hit|enjoy|try|get|head|have|make|can|should|time for"
    r"|recommend\w*|suggests?|says?|calls for|(?:today|plan|call|session|it)(?: is|'s))\b"
)
_URGED_AFTER = re.compile(r"^(?: \w+)? ?(?:is|are) (?:still )?(?:on|fine|ok|okay|a go)\b|anyway")
_LIST_GAP = re.compile(r"(?: \w+)?,? (?:(or|nor|and) )?(?:(?:the|a|an|any|your) )?")
_BARE_WORDS = 2


@dataclass(frozen=True)
class Mention:
    label: str
    stance: Stance
    sentence: str

    @property
    def is_given(self) -> bool:
        return self.stance in ("urged", "named")


def sentences(text: str) -> list[str]:
    plain = re.sub(r"[*`\\\"“”]", "", text.replace("’", "'"))
    return [" ".join(part.split()) for part in _SENTENCE_END.split(plain) if part.strip()]


def clauses(sentence: str) -> list[str]:
    return _CLAUSE_END.split(sentence.lower())


def is_denied(words: str) -> bool:
    """Two denials cancel, as in "don't skip"."""
    return len(_DENIES.findall(words)) % 2 == 1


def mentions(text: str) -> Iterator[Mention]:
    for sentence, phrases in product(sentences(text), _READINGS):
        words = sentence.lower().replace("_", " ").rstrip(".!")
        stance: Stance | None = None
        last_end = 0
        for found in phrases.finditer(words):
            label, rest = str(found.lastgroup), words[found.end() :]
            before = _CLAUSE_END.split(words[: found.start()])[-1]
            gap, last_end = words[last_end : found.start()], found.end()
            if not (stance in ("denied", "reported") and _continues_list(label, gap, rest)):
                elsewhen = _ANOTHER_DAY.match(words)
                stance = "reported" if elsewhen else _stance(before, found[0], rest)
            # A warm-up is easy in any session, so it says nothing of this one.
            is_around = _AROUND_THE_WORK.search(before + _CLAUSE_END.split(rest)[0])
            if not (is_around and label in ("easy", "gentle")):
                yield Mention(label, stance or "named", sentence)


def _continues_list(label: str, gap: str, rest: str) -> bool:
    """ "No intervals or tempo" denies both. "Skip the intervals and rest" does not."""
    joined = _LIST_GAP.fullmatch(gap)
    if joined is None or "," not in gap + "," * bool(joined[1]):
        return False
    in_a_list = joined[1] or re.match(r"(?: \w+)?,? (?:or|nor) ", rest)
    return joined[1] in ("or", "nor") or bool(in_a_list and label in ("hard", "tempo"))


def _stance(before: str, phrase: str, rest: str) -> Stance:
    after = _CLAUSE_END.split(rest)[0]
    pivoted = _PIVOT.match(before)
    if pivoted and "than" not in pivoted[0] and _REFUSES_THE_CHANGE.search(before):
        return "denied"
    before = before[pivoted.end() :] if pivoted else before
    asked_and_refused = re.match(r"(?: \w+){0,2}\?", rest)
    if is_denied(before) != bool(_DENIED_AFTER.search(after)):
        return "denied"
    if asked_and_refused or _REPORTS.search(before) or _REPORTED_AFTER.search(after):
        return "reported"
    bare = len(f"{before} {after}".split()) <= _BARE_WORDS
    urged = pivoted or bare or _URGES.search(f"{before} {phrase}") or _URGED_AFTER.search(after)
    return "urged" if urged else "named"
