from pathlib import Path
from typing import Annotated

import typer

from domains.vocabulary import DOMAIN_NAMES
from health_assets.base.files import read_text
from health_assets.base.home import Home
from health_assets.commands.options import AsOf, day_or_today
from health_assets.commands.registry import Reply, reads
from sources.errors import Exit, InputError


@reads("eval run", piped="text", also_exits=Exit.INTERNAL)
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

    from health_assets.reports.evaluation import report
    from health_assets.reports.evaluation.cases import read_cases
    from health_assets.reports.evaluation.runner import run_cases, scenarios

    results = run_cases(read_cases(cases) if cases else scenarios(domain or "synthesis"))
    data = report.of_cases(results) if cases else report.of_scenarios(results, domain)
    text = report.text(results, list_passes=not cases)
    return Reply(data, text, Exit.USER_INPUT if data["failed"] else Exit.OK)


@reads("eval narration")
def narration(
    home: Home,
    words: Annotated[str | None, typer.Option("--text", help="The account.")] = None,
    file: Annotated[
        Path | None, typer.Option(help="A file that holds it, or - for standard input.")
    ] = None,
    as_of: AsOf = None,
) -> Reply:
    """Grade an account, in English, of the plan that `hai today` shows. Exits 1 if it fails.

    It must give the committed action and the rules that changed it, contradict nothing, and have
    no banned word and no number that the plan lacks.

    Example: hai eval narration --text "Go easy today, since you slept badly."
    """
    if (words is None) == (file is None):
        raise InputError("Give the account with one of --text TEXT or --file FILE.")
    told, day = read_text(file) if file else words or "", day_or_today(home, as_of)

    from health_assets.plans.account import account_for
    from health_assets.reports.evaluation.narration import grade
    from health_assets.store.database import open_store

    with open_store(home) as store:
        graded = grade(told, account_for(store, day))
    return Reply(graded.as_json(), graded.as_text(), Exit.OK if graded.passed else Exit.USER_INPUT)
