import os
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from health_assets.cli.output import columns
from health_assets.cli.registry import Reply, command
from health_assets.home import Home
from sources.errors import Exit, InputError
from sources.feeds import SOURCE_LABELS

if TYPE_CHECKING:
    from health_assets.pulling.accounts import Connected

_ONLINE = (Exit.OK, Exit.USER_INPUT, Exit.TRANSIENT)


def _stdin_option(flag: str) -> Any:
    return typer.Option(f"--{flag}-stdin", help=f"Read the {flag.replace('-', ' ')} from stdin.")


def _env_option(flag: str) -> Any:
    return typer.Option(f"--{flag}-env", metavar="NAME", help="Or from this environment variable.")


@command("auth intervals-icu", mutation="writes-credentials", idempotent="yes", agent_safe=False)
def intervals_icu(
    home: Home,
    athlete_id: Annotated[
        str | None, typer.Option("--athlete-id", help="As i12345. Default: the key's owner.")
    ] = None,
    from_stdin: Annotated[bool, _stdin_option("api-key")] = False,
    variable: Annotated[str | None, _env_option("api-key")] = None,
) -> Reply:
    """Save your intervals.icu API key in the keyring.

    Example: hai auth intervals-icu
    """
    from health_assets.pulling.accounts import connect_intervals

    api_key = _secret("api-key", from_stdin, variable)
    return _reply(connect_intervals(home, athlete_id, api_key))


@command(
    "auth garmin", mutation="writes-credentials", idempotent="yes", agent_safe=False, exits=_ONLINE
)
def garmin(
    home: Home,
    email: Annotated[str | None, typer.Option("--email", help="Your Garmin login.")] = None,
    from_stdin: Annotated[bool, _stdin_option("password")] = False,
    variable: Annotated[str | None, _env_option("password")] = None,
) -> Reply:
    """Sign in to Garmin Connect once, with a one-time code if it asks, and save the tokens.

    Example: hai auth garmin --email you@example.com
    """
    from health_assets.pulling.accounts import connect_garmin

    return _reply(connect_garmin(home, email, _secret("password", from_stdin, variable)))


@command(
    "auth oura", mutation="writes-credentials", idempotent="yes", agent_safe=False, exits=_ONLINE
)
def oura(
    home: Home,
    client_id: Annotated[str | None, typer.Option("--client-id", help="Of your Oura app.")] = None,
    from_stdin: Annotated[bool, _stdin_option("client-secret")] = False,
    variable: Annotated[str | None, _env_option("client-secret")] = None,
    port: Annotated[
        int, typer.Option("--port", min=0, max=65535, help="Of the app's redirect URI.")
    ] = 8723,
) -> Reply:
    """Allow your own Oura app to read your data, in the browser, and save the tokens.

    The app needs the redirect URI http://localhost:8723/callback.

    Example: hai auth oura
    """
    from health_assets.pulling.accounts import connect_oura

    secret = _secret("client-secret", from_stdin, variable)
    return _reply(connect_oura(home, client_id, secret, port))


@command("auth status", mutation="read-only", idempotent="n/a", agent_safe=True, exits=(Exit.OK,))
def status(home: Home) -> Reply:
    """Show which live sources have credentials, and where. Never shows a value.

    Example: hai auth status
    """
    from health_assets.credentials import ACCOUNTS, credential_status

    data = credential_status(home)
    rows = [(each.label, _standing(data[name], each.advice)) for name, each in ACCOUNTS.items()]
    return Reply(data, columns(rows))


@command("auth remove", mutation="writes-credentials", idempotent="yes", agent_safe=False)
def remove(
    home: Home,
    source: Annotated[
        str, typer.Option("--source", help="intervals_icu, garmin, oura or all.")
    ] = "all",
) -> Reply:
    """Delete saved credentials and tokens. Data that was pulled stays.

    Example: hai auth remove --source garmin
    """
    from health_assets.credentials import ACCOUNTS
    from health_assets.pulling import account_named
    from health_assets.pulling.accounts import disconnect

    accounts = list(ACCOUNTS.values()) if source == "all" else [account_named(source)]
    removed = [account.source for account in accounts if disconnect(home, account)]
    still_set = [each.variables[key] for each in accounts for key in each.from_environment()]
    labels = ", ".join(SOURCE_LABELS[name] for name in removed)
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


def _reply(done: "Connected") -> Reply:
    data = {"stored": done.stored, "service": done.source, "message": done.message}
    return Reply(data, done.message)


def _standing(found: dict[str, Any], advice: str) -> str:
    if not found["credentials_available"]:
        return str(found["problem"] or f"Not set up. {advice}")
    places = {
        "the environment": any(value is True for value in found["env"].values()),
        "the keyring": any(found["keyring"].values()) or found["tokens"] == "keyring",
        "a token file": found["tokens"] == "file",
    }
    return f"Set up, in {' and '.join(place for place, used in places.items() if used)}."
