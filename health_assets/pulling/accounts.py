"""Setting a live source up. What is not given is asked for, on a terminal only."""

import getpass
import sys
from dataclasses import dataclass

from health_assets import credentials
from health_assets.cli.output import say
from health_assets.credentials import GARMIN, INTERVALS, OURA, Account, Secrets
from health_assets.home import Home
from sources.errors import HaiError, InputError

OURA_PORT = 8723
_PLACES = {"keyring": "the keyring", "file": "a file that only you can read, as no keyring could"}


@dataclass(frozen=True)
class Connected:
    source: str
    stored: bool
    message: str


def connect_intervals(
    home: Home, athlete_id: str | None = None, api_key: str | None = None
) -> Connected:
    from sources.intervals_icu import api

    if api_key is None:
        advice = "Give --api-key-stdin or --api-key-env"
        api_key = _ask("API key (Settings > Developer Settings)", advice, hidden=True)
    if not api_key.strip():
        raise InputError("The API key is empty. Copy it from Settings > Developer Settings.")
    athlete_id = api.checked_athlete_id(athlete_id or api.KEY_OWNER)
    login = Secrets(athlete_id=athlete_id, api_key=api_key.strip())
    credentials.save_login(home, INTERVALS, login)
    return _connected(INTERVALS, "Saved the key in the keyring. `hai pull` tries it.")


def connect_garmin(home: Home, email: str | None = None, password: str | None = None) -> Connected:
    from health_assets.pulling import garmin
    from sources.garmin import session

    session.library()
    email = (email or _ask("Garmin e-mail address", "Give --email")).strip()
    advice = "Give --password-stdin or --password-env"
    password = password or _ask("Garmin password", advice, hidden=True)
    login = Secrets(email=email, password=password)
    try:
        garmin.sign_in(home, login, _ask_code)
    except session.Unreachable as error:
        if not _keep_password(home, login):
            raise InputError(f"{error} {credentials.KeyringError(GARMIN)}") from None
        return _connected(GARMIN, "Saved the login untried, as Garmin could not be reached.")
    if _keep_password(home, login):
        return _connected(GARMIN, "Signed in to Garmin, and saved the login in the keyring.")
    return _connected(
        GARMIN,
        f"Signed in to Garmin. The tokens are in {_PLACES['file']}. The password was not saved: "
        "when they expire, sign in again, or set HAI_GARMIN_EMAIL and HAI_GARMIN_PASSWORD.",
    )


def connect_oura(
    home: Home, client_id: str | None = None, secret: str | None = None, port: int = OURA_PORT
) -> Connected:
    from health_assets.pulling import oura
    from health_assets.settings.load import load_settings
    from sources.oura import oauth

    service = load_settings(home).pull.oura
    if not client_id and sys.stdin.isatty():
        say(f"Register an app with Oura, with the redirect URI {oauth.redirect_uri(port)}")
    client_id = client_id or _ask("Client id", "Give --client-id, or set HAI_OURA_TOKEN")
    advice = "Give --client-secret-stdin or --client-secret-env"
    secret = secret or _ask("Client secret", advice, hidden=True)
    app = oauth.App(client_id.strip(), secret.strip())
    grant = oauth.authorize(service, app, port, _visit)
    with credentials.exclusive(home, OURA):
        place = oura.save(home, app, grant)
    return _connected(OURA, f"Signed in to Oura. The tokens are in {_PLACES[place]}.")


def disconnect(home: Home, account: Account) -> bool:
    """False if nothing was saved. Pulled data stays."""
    login = credentials.forget(home, account, "login")
    return credentials.forget(home, account, "tokens") or login


def prompt_credentials(home: Home) -> list[Connected]:
    """Offer each source that is not set up yet. One that fails is reported, and stops no other."""
    if not sys.stdin.isatty():
        return []
    results = []
    offers = ((INTERVALS, connect_intervals), (GARMIN, connect_garmin), (OURA, connect_oura))
    for account, connect in offers:
        if credentials.is_configured(home, account):
            continue
        if _line(f"Connect {account.label}? [y/N]").lower() in ("y", "yes"):
            try:
                results.append(connect(home))
            except HaiError as error:
                results.append(Connected(account.source, False, error.message))
    return results


def _connected(account: Account, message: str) -> Connected:
    if winning := [account.variables[key] for key in account.from_environment()]:
        message += f" While set, the environment wins over it: {', '.join(winning)}."
    return Connected(account.source, True, message)


def _keep_password(home: Home, login: Secrets) -> bool:
    try:
        credentials.save_login(home, GARMIN, login)
    except credentials.KeyringError:
        return False
    return True


def _ask(what: str, advice: str, *, hidden: bool = False) -> str:
    if not sys.stdin.isatty():
        raise InputError(f"{what}: there is no terminal to ask on. {advice}.")
    try:
        answer = getpass.getpass(f"{what}: ") if hidden else _line(f"{what}:")
    except EOFError:
        answer = ""
    if not answer.strip():
        raise InputError(f"{what}: nothing was typed. Try again.")
    return answer


def _ask_code() -> str:
    if code := _line("One-time code from Garmin:"):
        return code
    raise InputError("Garmin asks for a one-time code. Run `hai auth garmin` in a terminal.")


def _line(prompt: str) -> str:
    print(prompt, end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def _visit(url: str) -> None:
    import webbrowser

    say(f"Open this page on this machine, and allow access:\n{url}")
    if sys.stdin.isatty():
        webbrowser.open(url)
