"""Garmin Connect, with this home's tokens. Password logins are rationed: Garmin locks them out."""

import hashlib
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from health_assets.base import clock, credentials
from health_assets.base.files import write_atomically
from health_assets.base.home import Home
from health_assets.ingest.live import asking
from sources.accounts import ACCOUNTS, Secrets
from sources.errors import InputError
from sources.garmin import connect as api
from sources.garmin import session
from sources.garmin.session import Forbidden, RateLimited, Session, SignedOut
from sources.http import retrying
from sources.live import Answer, Span
from sources.settings import Service

FEED = api.FEED
GARMIN = ACCOUNTS[FEED.source]
LOGIN_PAUSE = timedelta(hours=6)
_LIMITED, _REFUSED = "garmin-paused-until", "garmin-refused-until"
_TYPE_IT = "For six hours only `hai auth garmin` will try again."
_OLD_LIBRARY = (
    " On Python 3.11 this may be the fault of its older garminconnect library, and not of your "
    "login: install health-assets on Python 3.12 or later."
) * (sys.version_info < (3, 12))


def answers(home: Home, service: Service, spans: Sequence[Span]) -> Generator[Answer]:
    login = credentials.login(home, GARMIN)
    with _token_folder(home, login) as (folder, keep):
        resumed = retrying(service, session.Unreachable)(_resumed)(home, login, folder)
        connection = resumed or _signed_in(home, login, folder, session.nobody_to_ask)
        keep()
        yield from api.fetch(connection, service, spans)


def connect(home: Home, email: str | None, password: str | None, _port: int) -> str:
    """One password login, whose tokens replace any saved ones."""
    session.library()
    email = (email or asking.ask("Garmin e-mail address", "Give --email")).strip()
    advice = "Give --password-stdin or --password-env"
    password = password or asking.ask("Garmin password", advice, hidden=True)
    login, unreached = Secrets(email=email, password=password), None
    try:
        with _token_folder(home, login) as (folder, _):
            _signed_in(home, login, folder, _ask_code)
    except session.Unreachable as error:
        unreached = error
    try:
        credentials.save_login(home, GARMIN, login)
    except credentials.KeyringError as error:
        if unreached:
            raise InputError(f"{unreached} {error}") from None
        return (
            f"Signed in to Garmin. The tokens are in {credentials.PLACES['file']}. The password "
            "was not saved: when they expire, sign in again, or set HAI_GARMIN_EMAIL and "
            "HAI_GARMIN_PASSWORD."
        )
    if unreached:
        return "Saved the login untried, as Garmin could not be reached."
    return "Signed in to Garmin, and saved the login in the keyring."


def _ask_code() -> str:
    return asking.line("One-time code from Garmin:") or session.nobody_to_ask()


@contextmanager
def _token_folder(home: Home, login: Secrets) -> Iterator[tuple[Path, Callable[[], None]]]:
    """The library keeps its tokens in a folder. What it leaves there is saved, come what may."""
    with (
        credentials.exclusive(home, GARMIN),
        # The library refuses a path with a symbolic link in it.
        TemporaryDirectory(dir=credentials.folder(home).resolve()) as name,
    ):
        path, saved = Path(name, session.TOKEN_FILE), _saved_tokens(home)

        def keep() -> None:
            if path.exists() and (tokens := path.read_text()) != saved.get("session"):
                saved.update(session=tokens, owner=_owner(login) or saved.get("owner", ""))
                credentials.save_tokens(home, GARMIN, saved)

        try:
            yield Path(name), keep
        finally:
            keep()


def _resumed(home: Home, login: Secrets, folder: Path) -> Session | None:
    saved = _saved_tokens(home)
    if "session" not in saved or _owner(login) not in (None, saved.get("owner")):
        return None
    if not (folder / session.TOKEN_FILE).exists():  # an earlier attempt may have renewed them
        write_atomically(folder / session.TOKEN_FILE, saved["session"].encode())
    try:
        return Session.resume(folder)
    except (SignedOut, session.NotOffered):
        (folder / session.TOKEN_FILE).unlink()
        return None


def _signed_in(home: Home, login: Secrets, folder: Path, ask_code: Callable[[], str]) -> Session:
    if not GARMIN.is_complete(login):
        raise InputError(f"Garmin needs your e-mail address and password. {GARMIN.advice}")
    limited, refused = (credentials.folder(home) / name for name in (_LIMITED, _REFUSED))
    if until := _paused_until(limited):
        raise RateLimited(_limiting(home, until))
    # A schedule would repeat a refused password until Garmin locks the account.
    if ask_code is session.nobody_to_ask and _paused_until(refused):
        raise SignedOut(f"Garmin refused the last login. {_TYPE_IT}{_OLD_LIBRARY}")
    until = clock.now() + LOGIN_PAUSE
    try:
        signed_in = Session.sign_in(folder, login["email"], login["password"], ask_code)
    except SignedOut as error:
        write_atomically(refused, until.isoformat().encode())
        raise SignedOut(f"{error} {_TYPE_IT}{_OLD_LIBRARY}") from None
    except (RateLimited, Forbidden) as error:
        write_atomically(limited, until.isoformat().encode())
        if isinstance(error, RateLimited):
            raise RateLimited(_limiting(home, until)) from None
        raise Forbidden(f"{error} No login will be tried for six hours.{_OLD_LIBRARY}") from None
    refused.unlink(missing_ok=True)
    return signed_in


def _limiting(home: Home, until: datetime) -> str:
    return (
        "Garmin is limiting logins (HTTP 429 or 403), and more tries prolong that. None will be "
        f"made before {until.astimezone(clock.zone(home)):%H:%M on %Y-%m-%d}: try again then, "
        f"or bring in a Garmin export with `hai import`.{_OLD_LIBRARY}"
    )


def _paused_until(path: Path) -> datetime | None:
    try:
        until = datetime.fromisoformat(path.read_text())
        return until if clock.now() < until <= clock.now() + LOGIN_PAUSE else None
    except (OSError, ValueError, TypeError):
        return None


def _saved_tokens(home: Home) -> Secrets:
    try:
        return credentials.load(home, GARMIN, "tokens")
    except credentials.KeyringError:
        if GARMIN.is_complete(GARMIN.from_environment()):
            return Secrets()
        raise


def _owner(login: Secrets) -> str | None:
    """Tells whose tokens these are, so that another address in the environment wins over them."""
    email = login.get("email")
    return hashlib.sha256(email.strip().lower().encode()).hexdigest() if email else None
