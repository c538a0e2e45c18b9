"""Grades an agent's account of a plan against the plan itself."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

from checks.contract import MAX_TEXT_CHARS, banned_words
from domains import vocabulary as v
from health_assets.plans import session, text
from health_assets.plans.account import Account
from health_assets.plans.alarms import Alarm
from health_assets.plans.document import Plan
from health_assets.reports.evaluation import advice, figures
from sources.errors import InputError
from synthesis.advice.model import NEAR_MISS, Advised

# The label of `advice.PHRASES` for each action that is no session.
_LABELS = {
    v.MAINTAIN_SCHEDULE: "usual_bedtime",
    **dict.fromkeys((v.WIND_DOWN, v.EARLIER_BEDTIME, v.REPAY_SLEEP), "early_night"),
    v.DECOMPRESS: "unwind",
    v.MORE_PROTEIN: "protein",
    v.MORE_FLUID: "fluid",
    v.REDUCE_DEFICIT: "eat_more",
}
_EASY = {"easy", "gentle"}
_EFFORTS = {
    "easy": _EASY,
    "long": {"long", *_EASY},
    "moderate": {"tempo"},
    "hard": {"hard"},
    "race": {"race"},
}
_CHANGES = {"as_planned": {"as_planned"}, "swapped": {"cross_train"}}
# To urge one of these that the plan does not hold is to give another plan.
_EXCLUSIVE = {"as_planned", "easy", "long", "tempo", "hard", "race", "repeats", "light_lifting"}
_EXCLUSIVE |= {"rest", "usual_bedtime", *advice.SPORTS}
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
        "gives_committed_action": list(_missing_action(own, account)),
        "contradicts_nothing": list(dict.fromkeys(_contradictions(said, account))),
        "names_rules": list(_unnamed_rules(narration, account)),
        "no_banned_words": [f"Leave out {word!r}." for word in banned_words(own)],
        "numbers_in_plan": [f"The plan has no {number!r}." for number in numbers],
    }
    return Grade(plan, [Check(name, found) for name, found in problems.items()])


def _without_quotes(narration: str, account: Account) -> str:
    """Titles, notices and alarms may hold the user's own words or another day's, to be quoted."""
    alarms = (part for a in account.alarms for part in (a.advice, a.ends))
    titles = map(session.title_line, account.plan.sessions)
    for quoted in filter(None, (*account.notices, *account.closing, *alarms, *titles)):
        words = (re.escape(word) for word in quoted.split())
        narration = re.sub(r"\s+".join(words), "\n\n", narration.replace("\\", ""))
    return narration


def _names_of(row: Advised) -> set[str]:
    """The labels of which any one gives this session."""
    if row.because == NEAR_MISS:
        return {"less_work"}
    if row.sport == "strength" and (row.intensity == "easy" or row.change == "shortened"):
        return {"light_lifting", *_EASY}
    names = set(_EFFORTS.get(row.intensity or "", ()))
    names |= {"walk", "mobility"}.intersection((row.sport, row.named_type))
    if row.change in ("as_planned", "suggested") and not row.steps:
        names |= {"as_planned", row.sport or "as_planned"}
    names |= _CHANGES.get(row.change, set())
    return names - {"long"} if row.change == "shortened" else names


def _calls(account: Account) -> list[tuple[set[str], Advised | None]]:
    """What an account must give, each by one of its labels: the sessions, or that there is none."""
    plan = account.plan
    if plan.verdict is None:  # An imported plan has only each domain's words.
        lines = (line.advice for line in account.domains if line.domain == "recovery")
        return [(labels, None) for line in lines if (labels := _given(advice.mentions(line)))]
    if plan.verdict == "no_call":
        return [({"no_call"}, None)]
    if plan.verdict == "rest" or not plan.sessions:
        return [({"rest", *["mobility"] * (plan.allows == "mobility")}, None)]
    return [(_names_of(row), row) for row in plan.sessions]


def _allowed(account: Account) -> set[str]:
    """What may be urged beside the calls."""
    plan = account.plan
    ours = "\n\n".join([account.headline, *(line.advice for line in account.domains)])
    held = _given(advice.mentions(ours))
    for row in plan.sessions if plan.verdict != "rest" else ():
        held |= {*_names_of(row), *_EFFORTS.get(row.intensity or "", ())}
        held |= set(advice.SPORTS) if row.sport in (None, "other") else {str(row.sport)}
        if row.lifts or any(step.repeats > 1 for step in row.steps):
            held.add("repeats")
        # People call a tempo's repeats intervals, and full lifting heavy.
        is_full_lifting = row.sport == "strength" and "easy" not in _names_of(row)
        if is_full_lifting or (row.intensity == "moderate" and "repeats" in held):
            held.add("hard")
    return held | ({"as_planned"} if plan.verdict == "go" and plan.sessions else set())


def _given(said: Iterable[advice.Mention]) -> set[str]:
    return {mention.label for mention in said if mention.is_given}


def _missing_action(narration: str, account: Account) -> Iterator[str]:
    given = _given(advice.mentions(narration))
    for labels, row in _calls(account):
        if not labels & given and not (row and _has_figures_of(row, narration, account.plan)):
            yield f"It does not give the plan's call, which is “{account.headline}”"
            return


def _has_figures_of(row: Advised, narration: str, plan: Plan) -> bool:
    """Whether a sentence advises the session's main step by its figures, with no name for it."""
    work = [step for step in row.steps if step.kind == "work"]
    if not (main := next((step for step in work if not step.is_easy), next(iter(work), None))):
        return False
    cues = {"repeats"} if main.repeats > 1 else {row.sport or ""} & set(advice.SPORTS)
    return any(
        cues <= _given(advice.mentions(sentence)) and figures.state(sentence, main, plan)
        for sentence in advice.sentences(narration)
    )


def _contradictions(said: list[advice.Mention], account: Account) -> Iterator[str]:
    committed = {label for labels, _ in _calls(account) for label in labels}
    committed |= {_LABELS.get(item.action, "") for item in account.plan.recommendations}
    allowed = committed | _allowed(account)
    # One run may be ruled out while another is advised.
    ours = {m.label for m in advice.mentions(account.headline) if m.stance == "denied"}
    for mention in said:
        if mention.stance == "denied" and mention.label in committed - ours - {"no_call"}:
            yield f"“{mention.sentence}” denies what the plan advises."
        elif mention.stance == "urged" and mention.label in _EXCLUSIVE - allowed:
            yield f"“{mention.sentence}” advises what the plan does not."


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
