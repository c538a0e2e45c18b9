"""A traced plan as text: the three states, each rule, and where each reading came from."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from health_assets.cli.output import columns
from health_assets.plans.account import long_date
from health_assets.plans.document import Plan, Recommendation
from health_assets.plans.domain_lines import ACTION_WORDS
from health_assets.plans.explain import RuleLine, Trace
from health_assets.plans.headline import headline
from health_assets.wording import number
from sources.feeds import SOURCE_LABELS

_UNWRAPPED = 10_000


def explain_text(traced: Trace, width: int | None = None, *, ids: bool = False) -> str:
    """With `ids`, an operator also gets each action's token, ids and the proposals' reasons."""
    plan, fired = traced.plan, merged_rules([r for r in traced.rules if r.state != "quiet"])
    quiet = [rule for rule in traced.rules if rule.state == "quiet"]
    sections = {
        f"{long_date(plan.date)}: {_standing(traced)}": [headline(plan)],
        "Planned, adapted, performed": _states(traced).splitlines(),
        "Rules that fired": [line for rule in fired for line in _rule(rule)] or ["None."],
        "Overrides": [f"{o.rule}: {o.reason}" for o in plan.overrides],
        "Your agent's proposals": list(_agent(plan)),
        "Checked, and did not fire": columns(map(_quiet, quiet)).splitlines(),
        "Where the readings came from": list(_sources(plan)),
        "Recorded that day": [
            ", ".join(f"{k} {number(v, 1)}" for k, v in traced.recorded.items() if v)
        ],
        "Notes": [line for note in traced.notes for line in note.data["text"].splitlines()],
        "Records": [line for item in plan.recommendations for line in _ids(item) if ids],
    }
    return "\n\n".join(
        "\n".join((title, *(_indented(line, width) for line in lines)))
        for title, lines in sections.items()
        if any(lines)
    )


def performed(traced: Trace, item: Recommendation) -> str | None:
    outcome = traced.outcome_of(item)
    if outcome is None:
        return None
    felt: dict[object, str] = {True: ", felt better", False: ", no better"}
    followed = "Followed" if outcome.data.get("followed_recommendation") else "Not followed"
    relinked = " (re-linked)" if outcome.data.get("re_linked_from_recommendation_id") else ""
    return followed + felt.get(outcome.data.get("self_reported_improvement"), "") + relinked


def _standing(traced: Trace) -> str:
    plan = traced.plan
    if plan.daily_plan_id is None:
        return "reconstructed from the evidence now held, and never issued"
    ids = [version.daily_plan_id for version in traced.versions]
    version = f", version {ids.index(plan.daily_plan_id) + 1} of {len(ids)}" * (len(ids) > 1)
    return f"{plan.daily_plan_id}{version}{', superseded' if traced.later else ''}"


def _states(traced: Trace) -> str:
    def adapted(item: Recommendation) -> str:
        if item.action == item.proposal.action:
            return "the same" + (
                ", with another target" * (item.action_detail != item.proposal.action_detail)
            )
        card = traced.plan.rules.get(item.changed_by or "")
        by = card.slug if card else item.changed_by
        return _words(item.action) + (f" ({by})" if by else "")

    rows = (
        (i.domain, _words(i.proposal.action), adapted(i), i.confidence, performed(traced, i))
        for i in traced.plan.recommendations
    )
    return columns([("", "Planned", "Adapted", "Confidence", "Performed"), *rows])


def _words(action: str) -> str:
    return ACTION_WORDS.get(action, action)


def merged_rules(rules: list[RuleLine]) -> list[RuleLine]:
    """A rule that met several domains in the same way is told once."""
    merged: dict[tuple[str, str, str], RuleLine] = {}
    for rule in rules:
        held = merged.get(key := (rule.rule_id, rule.state, rule.note))
        merged[key] = replace(rule, domains=held.domains + rule.domains) if held else rule
    return list(merged.values())


def _rule(rule: RuleLine) -> Iterator[str]:
    where = f" on {', '.join(rule.domains)}" if rule.domains else ""
    yield f"{rule.slug} [{rule.rule_id}]: {rule.state}{where}"
    gauge = (
        _gauge(rule) and f"{_gauge(rule).capitalize()}{f' ({rule.setting})' * bool(rule.setting)}."
    )
    basis = rule.citation and f"Basis: {rule.citation}"
    lines = dict.fromkeys((rule.sentence, rule.note, gauge, basis))
    yield from (f"  {line}" for line in lines if line)


def _gauge(rule: RuleLine) -> str:
    if rule.threshold is None:
        return ""
    reading = "unknown" if rule.reading is None else number(rule.reading, 3)
    return f"reading {reading}, threshold {number(rule.threshold, 3)}"


def _quiet(rule: RuleLine) -> tuple[str, ...]:
    return rule.domains[0], rule.slug, _gauge(rule)


def _agent(plan: Plan) -> Iterator[str]:
    for item in plan.recommendations:
        if item.proposal.set_aside:
            yield f"{item.domain}: {item.proposal.set_aside}"
        elif item.proposal.author == "agent":
            yield f"{item.domain}: {' '.join(item.proposal.rationale)}"


def _sources(plan: Plan) -> Iterator[str]:
    for key, when in (("field_sources", "This morning"), ("yesterday_field_sources", "Yesterday")):
        by_source: dict[str, list[str]] = {}
        for name, source in (plan.signals.get(key) or {}).items():
            by_source.setdefault(SOURCE_LABELS.get(source, source), []).append(name)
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
