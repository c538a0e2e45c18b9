"""Grades an agent's account of a plan against the plan itself."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from checks.contract import MAX_TEXT_CHARS, banned_words
from domains import vocabulary as v
from health_assets.plans import text
from health_assets.plans.account import Account
from health_assets.plans.alarms import Alarm
from health_assets.plans.document import Plan
from health_assets.reports.evaluation import advice, figures
from sources.errors import InputError

# The labels of `advice.PHRASES` that give each action. The first is its own.
_GIVES = {
    v.PROCEED: ("as_planned", "hard", "tempo"),
    v.RUN: ("as_planned", "hard", "tempo"),
    v.TEMPO: ("tempo",),
    v.ZONE_2: ("easy", "easy_run", "gentle"),
    v.EASY_AEROBIC: ("easy_run", "easy", "gentle"),
    v.MODERATE_LOAD: ("moderate_load", "easy", "gentle"),
    v.TECHNIQUE: ("technique",),
    v.CROSS_TRAIN: ("cross_train",),
    v.MOBILITY: ("mobility",),
    v.REST: ("rest",),
    v.ESCALATE: ("nothing_hard", "easy", "gentle"),
    v.DEFER: ("no_call",),
    v.MAINTAIN_SCHEDULE: ("usual_bedtime",),
    **dict.fromkeys((v.WIND_DOWN, v.EARLIER_BEDTIME, v.REPAY_SLEEP), ("early_night",)),
    v.DECOMPRESS: ("unwind",),
    v.MORE_PROTEIN: ("protein",),
    v.MORE_FLUID: ("fluid",),
    v.REDUCE_DEFICIT: ("eat_more",),
}
_EASY = {"easy", "easy_run", "gentle"}
_FULL = {"as_planned", "hard", "tempo"}
# To urge one of these that the plan does not hold is to give another plan.
_EXCLUSIVE = {*_FULL, "easy", "easy_run", "moderate_load", "rest", "usual_bedtime"}
# How people speak of what a rule read, by a word in the name of its metric.
_SUBJECTS = {
    "sleep|nights": r"sle(?:ep|pt)|(?:short|poor|bad|rough|broken|late) nights?|nights? w\w+ short",
    "hrv": r"hrv|heart[- ]rate variability",
    "resting": r"resting (?:heart|hr|pulse)|rhr",
    "acwr|load_ratio": r"load|acwr|mileage|volume|ramp\w*|(?:big|heavy) week|more than usual",
    "volume": r"lift\w*|volume|leg (?:day|session)|squat\w*|gym",
    "yesterday_(?:vigorous|total)": r"yesterday",
    "battery": r"battery",
    "calorie|protein": r"ate|eat\w*|\w*fuel\w*|k?cal\w*|deficit|protein|food",
    "stress": r"stress\w*",
    "energy": r"energy|exhausted|drained",
}
_PRAISE = re.compile(r"\b(?:well(?! \w+)|great|good|fine|plenty|normal|enough)\b")


@dataclass(frozen=True)
class Check:
    name: str
    problems: list[str]


@dataclass(frozen=True)
class Grade:
    plan: Plan
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return not any(check.problems for check in self.checks)

    def as_json(self) -> dict[str, object]:
        return {
            "for_date": self.plan.date,
            "daily_plan_id": self.plan.daily_plan_id,
            "passed": self.passed,
            "checks": [asdict(check) | {"passed": not check.problems} for check in self.checks],
        }

    def as_text(self) -> str:
        lines = [f"The account {'fits' if self.passed else 'fails'} the plan of {self.plan.date}."]
        for check in self.checks:
            lines.append(f"{'FAIL' if check.problems else 'ok  '}  {check.name}")
            lines += (f"      {problem}" for problem in check.problems)
        return "\n".join(lines)


def grade(narration: str, account: Account) -> Grade:
    if not narration.strip() or len(narration) > MAX_TEXT_CHARS:
        raise InputError(f"An account holds 1 to {MAX_TEXT_CHARS:,} characters.", invariant="text")
    plan, own = account.plan, _without_quotes(narration, account)
    said = list(advice.mentions(own))
    numbers = figures.unsupported(narration, plan, text.plain(account))
    problems = {
        "gives_committed_action": list(_missing_action(said, account)),
        "contradicts_nothing": list(dict.fromkeys(_contradictions(said, account))),
        "names_rules": list(_unnamed_rules(narration, account)),
        "no_banned_words": [f"Leave out {word!r}." for word in banned_words(own)],
        "numbers_in_plan": [f"The plan has no {number!r}." for number in numbers],
    }
    return Grade(plan, [Check(name, found) for name, found in problems.items()])


def _without_quotes(narration: str, account: Account) -> str:
    """Notices and alarms may hold the user's own words, or an earlier plan's. Quoting is safe."""
    alarms = (part for a in account.alarms for part in (a.advice, a.ends) if part)
    for quoted in (*account.notices, *account.closing, *alarms):
        words = (re.escape(word) for word in quoted.split())
        narration = re.sub(r"\s+".join(words), "\n\n", narration.replace("\\", ""))
    return narration


def _leading(plan: Plan) -> set[str]:
    """The labels of which any one gives the day's call."""
    votes = [item.action for item in plan.recommendations if item.vote == plan.verdict]
    match plan.verdict:
        case "rest":
            return {"rest", *["mobility"] * (v.MOBILITY in votes)}
        case "easy" if plan.allows == "less_work":
            return {*_EASY, "as_planned"}
        case "easy":
            specific = {v.CROSS_TRAIN, v.TECHNIQUE}.intersection(votes)
            if specific or plan.allows == "tempo":
                return {_GIVES[action][0] for action in specific or [v.TEMPO]}
            return {*_EASY, *(_GIVES[a][0] for a in votes if a in (v.MODERATE_LOAD, v.ESCALATE))}
        case "go":
            return {"as_planned", *_EASY} if _is_easy(plan) else set(_FULL)
        case "no_call":
            return {"no_call"}
    training = [item for item in plan.recommendations if item.domain == "recovery"]
    return {label for item in training or plan.recommendations for label in _labels(item.action)}


def _is_easy(plan: Plan) -> bool:
    return all(row.session().is_light for row in plan.advice)


def _labels(action: str) -> tuple[str, ...]:
    return _GIVES.get(action, ())


def _allowed(account: Account) -> set[str]:
    plan = account.plan
    held = {label for item in plan.recommendations for label in _labels(item.action)}
    if plan.verdict:
        # A sport with no say today may hold more than the day allows.
        held -= _FULL if plan.verdict != "rest" else {*_FULL, *_EASY, "moderate_load"}
    ours = "\n\n".join([account.headline, *(line.advice for line in account.domains)])
    held |= {m.label for m in advice.mentions(ours) if m.stance in ("urged", "named")}
    if any(item.action == v.CROSS_TRAIN and item.vote for item in plan.recommendations):
        held.discard("easy_run")
    return held | _leading(plan)


def _missing_action(said: list[advice.Mention], account: Account) -> Iterator[str]:
    if not _leading(account.plan) & {m.label for m in said if m.stance in ("urged", "named")}:
        yield f"It does not give the plan's call, which is “{account.headline}”"


def _contradictions(said: list[advice.Mention], account: Account) -> Iterator[str]:
    plan, allowed = account.plan, _allowed(account)
    others = (i for i in plan.recommendations if i.domain in ("sleep", "stress", "nutrition"))
    committed = _leading(plan) | {label for item in others for label in _labels(item.action)}
    if plan.verdict == "go":
        # "Intervals, not tempo" denies nothing that was planned.
        is_tempo = any(each.intensity == "moderate" for each in plan.sessions)
        committed -= {"hard"} if is_tempo else {"tempo"}
    before = {
        _GIVES[item.proposal.action][0]: item.proposal.action
        for item in plan.recommendations
        if item.proposal.action != item.action and item.proposal.action in _GIVES
    }
    for mention in said:
        if mention.stance == "denied" and mention.label in committed - {"no_call"}:
            yield f"“{mention.sentence}” denies what the plan advises."
        elif mention.stance == "urged" and mention.label in _EXCLUSIVE - allowed:
            what = "what the plan does not"
            if mention.label in before:
                what = f"{before[mention.label]}, which the rules replaced"
            yield f"“{mention.sentence}” advises {what}."


def _unnamed_rules(narration: str, account: Account) -> Iterator[str]:
    """As in `hai today`, one alarm speaks for all the rules that are folded under it."""
    voters = [item for item in account.plan.recommendations if item.vote]
    changers = {item.changed_by for item in voters} | {item.proposal.escalation for item in voters}
    for alarm in account.alarms:
        rules = [rule for rule in (alarm.rule_id, *alarm.folded) if rule in changers]
        if rules and not _names(narration, alarm, account.plan):
            yield f"It does not say why {', '.join(rules)} changed the plan: {alarm.reading}."


def _names(narration: str, alarm: Alarm, plan: Plan) -> bool:
    """By id, by slug, or by speaking of what the rule read, other than to praise or advise it."""
    rules = (alarm.rule_id, *alarm.folded)
    cards = [plan.rules[rule] for rule in rules if rule in plan.rules]
    metrics = {card.metric for card in cards if card.metric}
    metrics |= {f.metric for f in plan.firings if f.rule_id in rules and f.metric}
    metrics |= {b.metric for b in plan.breakers if b.breaker in rules}
    names = [*rules, *(card.slug for card in cards), *metrics, *filter(None, [alarm.reading])]
    exact = "|".join(re.sub(r"[\W_]+", r"[\\W_]+", name) for name in names)
    if re.search(rf"\b(?:{exact})\b", narration, re.IGNORECASE):
        return True
    subjects = [p for word, p in _SUBJECTS.items() if any(re.search(word, m) for m in metrics)]
    own_words = [word for metric in metrics for word in metric.split("_") if len(word) > 3]
    subject = re.compile(rf"\b(?:{'|'.join(subjects or [*own_words, re.escape(alarm.cause)])})\b")
    return any(
        subject.search(re.sub("|".join(advice.PHRASES.values()), "", clause))
        and len(clause.split()) > 1
        and (not _PRAISE.search(clause) or advice.is_denied(clause))
        for sentence in advice.sentences(narration)
        for clause in advice.clauses(sentence)
    )
