"""An account as plain text and as Markdown."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from health_assets.plans.account import Account, account_of
from health_assets.plans.alarms import Alarm
from health_assets.plans.document import Plan
from health_assets.plans.domain_lines import DomainLine

_LABEL_WIDTH = 11
_COMMAND = re.compile(r"(`[^`]*`)")
_MARKUP = re.compile(r"([\\*_\[\]<>#!|&])")
_NO_BREAK = "\0"


def plain(account: Account, width: int | None = None) -> str:
    """With a `width`, long lines wrap under their label."""

    def wrapped(text: str, indent: int = 0) -> str:
        if width is None:
            return text
        # A command stays on one line, so that it can be copied.
        kept = _COMMAND.sub(lambda found: found[0].replace(" ", _NO_BREAK), text)
        lines = textwrap.wrap(
            kept,
            width,
            subsequent_indent=" " * indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
        return "\n".join(lines).replace(_NO_BREAK, " ")

    def labelled(label: str, text: str) -> str:
        return wrapped(f"{label:<{_LABEL_WIDTH}}{text}", _LABEL_WIDTH)

    blocks = [
        [wrapped(line) for line in _opening(account)],
        [wrapped(notice) for notice in account.notices],
        [labelled(*pair) for alarm in account.alarms for pair in _alarm(alarm)],
        [labelled(line.domain.capitalize(), _domain(line)) for line in account.domains],
        [wrapped(line) for line in account.closing],
    ]
    return "\n\n".join("\n".join(filter(None, block)) for block in blocks if any(block))


def as_markdown(account: Account) -> str:
    alarms = [
        f"> **{label}** {_escaped(text)}" if label else f"> {_escaped(text)}"
        for alarm in account.alarms
        for label, text in _alarm(alarm)
    ]
    domains = [
        f"- **{line.domain.capitalize()}:** {_escaped(_domain(line))}" for line in account.domains
    ]
    blocks = [
        f"# {_escaped(account.headline)}",
        *map(_escaped, (*_opening(account)[1:], *account.notices)),
        "\n>\n".join(alarms),
        "\n".join(domains),
        *map(_escaped, account.closing),
    ]
    return "\n\n".join(filter(None, blocks))


def markdown(plan: Plan) -> str:
    """For Dagster's metadata, so without the words of the user or an agent."""
    overrides = [replace(each, reason="`hai today` gives your reason.") for each in plan.overrides]
    items = [
        replace(item, rationale=[], proposal=replace(item.proposal, rationale=[]))
        for item in plan.recommendations
    ]
    rows = [replace(row, title=None) for row in plan.advice]
    bare = replace(plan, overrides=overrides, recommendations=items, advice=rows)
    return as_markdown(account_of(bare))


def _opening(account: Account) -> list[str]:
    return [account.headline, *account.session, account.reason, account.readiness or ""]


def _alarm(alarm: Alarm) -> Iterator[tuple[str, str]]:
    yield f"{alarm.label}:", alarm.text
    if alarm.ends:
        yield "", alarm.ends
    for check in alarm.checks:
        yield "Check:", " ".join(filter(None, (check.text, check.ends)))


def _domain(line: DomainLine) -> str:
    return f"{line.advice} {line.detail}".strip()


def _escaped(text: str) -> str:
    parts = _COMMAND.split(" ".join(text.split()))
    return "".join(part if n % 2 else _MARKUP.sub(r"\\\1", part) for n, part in enumerate(parts))
