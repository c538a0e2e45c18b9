"""A traced plan as text: the three states, each rule, and where each reading came from."""

import textwrap
from collections.abc import Iterator

from domains.wording import field_words, words
from health_assets.base.output import columns
from health_assets.plans import rule_words
from health_assets.plans.account import Account, long_date
from health_assets.plans.document import Plan
from health_assets.plans.explain import Trace
from health_assets.plans.why import why
from sources.feeds import SOURCE_LABELS
from sources.units import shown_for
from synthesis.morning.records import Recommendation

_UNWRAPPED = 10_000
_UNITS = ("hours", "ms", "kg", "m", "s", "min", "c", "pct", "kcal", "g", "l")


def opening(account: Account, width: int | None = None) -> str:
    """The call, what decided it, and what would have changed it."""
    told = why(account.plan)
    reason = [] if told.causes else [account.reason]
    first, *rest = told.sentences() or [""]
    lines = filter(None, (" ".join([first, *reason]).strip(), *rest))
    title = f"{long_date(account.plan.date)}. {account.headline}"
    return "\n".join((title, *(_indented(line, width) for line in lines)))


def explain_text(
    traced: Trace, account: Account, width: int | None = None, *, ids: bool = False
) -> str:
    """With `ids`, an operator also gets the rules' ids and settings, and each action's token."""
    plan, fired = traced.plan, rule_words.fired(traced)
    sections = {
        "Also": [line for line in (account.readiness, *account.notices) if line],
        "Planned, adapted, performed": _states(traced).splitlines(),
        "Rules that fired": [line for rule in fired for line in _rule(rule, ids)] or ["None."],
        "Your agent's proposals": list(_agent(plan)),
        "Checked, and did not fire": _quiet(traced).splitlines(),
        "Where the readings came from": list(_sources(plan)),
        "Recorded that day": [
            _recorded(traced.plan, name, v) for name, v in traced.recorded.items() if v
        ],
        "Notes": [line for note in traced.notes for line in note.data["text"].splitlines()],
        "The record": [
            _standing(traced),
            *(line for item in plan.recommendations for line in _ids(item) if ids),
        ],
    }
    told = (
        "\n".join((title, *(_indented(line, width) for line in lines)))
        for title, lines in sections.items()
        if any(lines)
    )
    return "\n\n".join((opening(account, width), *told))


def _standing(traced: Trace) -> str:
    plan = traced.plan
    if plan.daily_plan_id is None:
        return "This plan is worked out from your data as it is now, and was never issued."
    ids = [version.daily_plan_id for version in traced.versions]
    version = f" as version {ids.index(plan.daily_plan_id) + 1} of {len(ids)}" * (len(ids) > 1)
    later = ", and superseded" if traced.later else ""
    return f"Issued{version}{later}: `hai explain --daily-plan-id {plan.daily_plan_id}`"


def _states(traced: Trace) -> str:
    rows = (
        (
            *(row.name.capitalize(), row.planned),
            (row.adapted or "the same") + (f" ({row.adapted_by})" if row.adapted_by else ""),
            *(row.item.confidence, row.performed),
        )
        for row in rule_words.states(traced)
    )
    return columns([("", "Planned", "Adapted", "Confidence", "Performed"), *rows])


def _rule(told: rule_words.Fired, ids: bool) -> Iterator[str]:
    rule = told.rule
    where = f" on {', '.join(rule.domains)}" if rule.domains else ""
    yield f"{told.title}{f' [{rule.rule_id}]' * ids}: {rule.state}{where}"
    yield f"  {told.says}"
    if told.gauge:
        yield f"  Yours: {told.gauge.reading or 'unknown'}. The line: {told.gauge.line_and_origin}."
    if ids and rule.setting:
        yield f"  Setting: {rule.setting}"
    if rule.citation:
        yield f"  Basis: {rule.citation}"


def _quiet(traced: Trace) -> str:
    """The rules that had a reading to go by."""
    rows = [
        (rule_words.titled(row.slug), row.gauge.reading, row.gauge.line_and_origin)
        for row in rule_words.idle(traced)
    ]
    return columns([("", "Yours", "The line"), *rows]) if rows else ""


def _recorded(plan: Plan, name: str, value: float) -> str:
    unit = name.rpartition("_")[2]
    shown = shown_for(unit * (unit in _UNITS), plan.units)
    return f"{words(field_words(name))}: {shown.text(value, 1)}"


def _agent(plan: Plan) -> Iterator[str]:
    for item in plan.recommendations:
        if item.proposal.set_aside:
            yield f"{item.domain}: {item.proposal.set_aside}"
        elif item.proposal.author == "agent":
            yield f"{item.domain}: {' '.join(item.proposal.rationale)}"


def _sources(plan: Plan) -> Iterator[str]:
    known = plan.readings
    days = {"This morning": known.field_sources, "Yesterday": known.yesterday_field_sources}
    for when, sources in days.items():
        by_source: dict[str, list[str]] = {}
        for name, source in sources.items():
            by_source.setdefault(SOURCE_LABELS.get(source, source), []).append(field_words(name))
        yield from (f"{when}, {label}: {', '.join(names)}" for label, names in by_source.items())


def _ids(item: Recommendation) -> Iterator[str]:
    yield f"{item.domain}: {item.proposal.action} -> {item.action}"
    named = (item.proposal.proposal_id, item.recommendation_id, item.review_event_id)
    yield from (f"  {name}" for name in named if name)
    for label, texts in (("rationale", item.rationale), ("uncertainty", item.uncertainty)):
        if texts:
            yield f"  {label}: {'; '.join(texts)}"


def _indented(line: str, width: int | None) -> str:
    lead = " " * (2 + len(line) - len(line.lstrip()))
    is_table_row = "  " in line.strip()
    return textwrap.fill(
        line.strip(),
        _UNWRAPPED if is_table_row or width is None else width,
        initial_indent=lead,
        subsequent_indent=lead + "  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
