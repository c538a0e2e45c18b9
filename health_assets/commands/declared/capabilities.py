from typing import Annotated

import typer

from health_assets.base.output import columns
from health_assets.commands.registry import Reply, reads


@reads("capabilities", refuses=False)
def capabilities(
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the reference page.")] = False,
) -> Reply:
    """Every command: what it writes, whether an agent may run it, its flags and exit codes.

    Example: hai capabilities --json
    """
    from health_assets.commands.manifest import manifest
    from health_assets.commands.reference_page import page

    if markdown:
        return Reply(None, page().rstrip())
    found = manifest()
    rows = [
        (entry["command"], entry["mutation"], "agent-safe" if entry["agent_safe"] else "")
        for entry in found["commands"]
    ]
    return Reply(found, columns(rows))
