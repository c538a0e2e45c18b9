from textwrap import fill
from typing import Annotated

import typer

from health_assets.base.output import columns
from health_assets.commands.registry import Reply, reads
from health_assets.reports import research


@reads("research topics", refuses=False)
def topics() -> Reply:
    """List the bibliography's topics, and the thresholds that no cited work gives.

    Example: hai research topics
    """
    known, defaults = research.topics(), research.product_defaults()
    lines = [
        columns((topic.name, topic.title) for topic in known),
        "\nProduct defaults, which no cited work gives:",
        *(f"- {default}" for default in defaults),
        "\nRead one with `hai research search --topic NAME`.",
    ]
    data = {"topics": [topic.name for topic in known], "product_defaults": defaults}
    return Reply(data, "\n".join(lines))


@reads("research search", refuses=False)
def search(
    topic: Annotated[str, typer.Option("--topic", help="A topic's name, or a word for it.")],
) -> Reply:
    """Show what was found on a topic, how strong it is, its limits and its sources. Offline.

    Example: hai research search --topic sleep_debt
    """
    found = research.search(topic)
    names = ", ".join(known.name for known in research.topics())
    reason = None if found else f"No topic is named like {topic!r}. The topics are {names}."
    data = {"topic": topic, "sources": [t.as_source() for t in found], "abstain_reason": reason}
    return Reply(data, fill(reason, 88) if reason else "\n\n".join(map(_text, found)))


def _text(topic: research.Topic) -> str:
    lines = [*topic.summary(), *(f"- {cited}" for cited in topic.references)]
    wrapped = (
        fill(line, 88, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
        for line in lines
    )
    return "\n".join([topic.title, *wrapped])
