import inspect
import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from health_assets.base.home import Home
from health_assets.base.output import columns
from health_assets.commands.registry import Reply, command, reads
from sources.accounts import ACCOUNTS, Account
from sources.errors import Exit, InputError

if TYPE_CHECKING:
    from health_assets.base.credentials import Standing


def _declare_sign_in(account: Account) -> None:
    (flag, about), secret = account.identity, account.secret
    words = secret.replace("-", " ")
    stdin = typer.Option(f"--{secret}-stdin", help=f"Read the {words} from stdin.")
    env = typer.Option(f"--{secret}-env", metavar="NAME", help="Or from this environment variable.")
    redirect = typer.Option("--port", min=0, max=65535, help="Of the app's redirect URI.")

    def sign_in(
        home: Home,
        identity: Annotated[str | None, typer.Option(flag, help=about)] = None,
        from_stdin: Annotated[bool, stdin] = False,
        variable: Annotated[str | None, env] = None,
        port: Annotated[int, redirect] = account.redirect_port,
    ) -> Reply:
        from health_assets.ingest.live.accounts import connect

        said = connect(home, account, identity, _secret(secret, from_stdin, variable), port).message
        return Reply({"stored": True, "service": account.source, "message": said}, said)

    if not account.redirect_port:
        *but_port, _ = inspect.signature(sign_in).parameters.values()
        sign_in.__signature__ = inspect.Signature(but_port)  # type: ignore[attr-defined]
    sign_in.__doc__ = f"{account.help}\n\nExample: hai {account.command} {account.example}".strip()
    command(
        account.command,
        mutation="writes-credentials",
        idempotent="yes",
        agent_safe=False,
        also_exits=Exit.TRANSIENT if account.signs_in_online else None,
    )(sign_in)


for _account in ACCOUNTS.values():
    _declare_sign_in(_account)


@reads("auth status", refuses=False)
def status(home: Home) -> Reply:
    """Show which live sources have credentials, and where. Never shows a value.

    Example: hai auth status
    """
    from health_assets.base.credentials import backend_name, standing

    found = [standing(home, account) for account in ACCOUNTS.values()]
    data = {"backend": backend_name()} | {each.account.source: _json(each) for each in found}
    return Reply(data, columns((each.account.label, _words(each)) for each in found))


@command("auth remove", mutation="writes-credentials", idempotent="yes", agent_safe=False)
def remove(
    home: Home,
    source: Annotated[str, typer.Option("--source", help=f"{', '.join(ACCOUNTS)} or all.")] = "all",
) -> Reply:
    """Delete saved credentials and tokens. Data that was pulled stays.

    Example: hai auth remove --source garmin
    """
    from health_assets.ingest.live import account_named
    from health_assets.ingest.live.accounts import disconnect

    accounts = list(ACCOUNTS.values()) if source == "all" else [account_named(source)]
    removed = [account.source for account in accounts if disconnect(home, account)]
    still_set = [each.variables[key] for each in accounts for key in each.from_environment()]
    labels = ", ".join(ACCOUNTS[name].label for name in removed)
    text = f"Removed the credentials for {labels}." if removed else "No credentials were saved."
    if still_set:
        text += f" Still set in the environment: {', '.join(still_set)}."
    return Reply({"removed": removed, "env_still_set": still_set}, text)


def _secret(flag: str, from_stdin: bool, variable: str | None) -> str | None:
    """Never a flag's own value, which `ps` and the shell's history would show."""
    if from_stdin and variable:
        raise InputError(f"Give --{flag}-stdin or --{flag}-env, not both.")
    if not from_stdin and variable is None:
        return None
    given = sys.stdin.readline() if variable is None else os.environ.get(variable, "")
    if not (secret := given.removeprefix("\ufeff").rstrip("\r\n")):
        # The name is not echoed: people pass the secret itself here by mistake.
        origin = "Standard input" if from_stdin else f"The variable named by --{flag}-env"
        raise InputError(f"{origin} is empty. It should hold the {flag.replace('-', ' ')}.")
    return secret


def _json(found: "Standing") -> dict[str, object]:
    variables = found.account.variables
    return {
        "service": found.account.source,
        "credentials_available": found.available,
        "env": {f"{key}_present": key in found.in_environment for key in variables}
        | {f"{key}_var": name for key, name in variables.items()},
        "keyring": {f"{key}_present": key in found.in_keyring for key in variables},
        "tokens": found.tokens,
        "problem": found.problem,
    }


def _words(found: "Standing") -> str:
    if not found.available:
        return found.problem or f"Not set up. {found.account.advice}"
    places = {
        "the environment": found.in_environment,
        "the keyring": found.in_keyring or found.tokens == "keyring",
        "a token file": found.tokens == "file",
    }
    return f"Set up, in {' and '.join(place for place, used in places.items() if used)}."
