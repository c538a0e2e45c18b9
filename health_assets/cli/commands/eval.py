from pathlib import Path
from typing import Annotated

import typer

from domains.vocabulary import DOMAIN_NAMES
from health_assets.cli.registry import Reply, command
from sources.errors import Exit, InputError


@command(
    "eval run",
    mutation="read-only",
    idempotent="n/a",
    agent_safe=True,
    exits=(Exit.OK, Exit.USER_INPUT, Exit.INTERNAL),
    piped="text",
)
def run(
    domain: Annotated[
        str | None, typer.Option("--domain", help="Run the scenarios of this domain.")
    ] = None,
    synthesis: Annotated[
        bool, typer.Option("--synthesis", help="Run the scenarios of the cross-domain rules.")
    ] = False,
    cases: Annotated[
        Path | None, typer.Option("--cases", help="Run your own file, a JSON case on each line.")
    ] = None,
) -> Reply:
    """Run cases through the rules that make real plans. Exits 1 if one fails.

    Your settings and data play no part: cases meet the default thresholds.

    Example: hai eval run --domain recovery
    """
    if [domain is not None, synthesis, cases is not None].count(True) != 1:
        raise InputError("Give one of --domain NAME, --synthesis or --cases FILE.")
    if domain is not None and domain not in DOMAIN_NAMES:
        raise InputError(f"{domain!r} is not a domain. Use one of {', '.join(DOMAIN_NAMES)}.")

    from health_assets.evaluation import report
    from health_assets.evaluation.cases import read_cases
    from health_assets.evaluation.runner import run_cases, scenarios

    results = run_cases(read_cases(cases) if cases else scenarios(domain or "synthesis"))
    data = report.of_cases(results) if cases else report.of_scenarios(results, domain)
    text = report.text(results, list_passes=not cases)
    return Reply(data, text, Exit.USER_INPUT if data["failed"] else Exit.OK)
