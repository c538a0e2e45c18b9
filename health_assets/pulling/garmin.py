"""Garmin Connect, with this home's tokens. Password logins are rationed: Garmin locks them out."""

import hashlib
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from health_assets import clock, credentials
from health_assets.credentials import GARMIN, Secrets
from health_assets.files import write_atomically
from health_assets.home import Home
from sources.errors import InputError
from sources.garmin import connect, session
from sources.garmin.session import RateLimited, Session, SignedOut
from sources.live import Answer, Span
from sources.settings import SourceSettings

FEED = connect.FEED
LOGIN_PAUSE = timedelta(hours=6)


def answers(
    home: Home, settings: SourceSettings, spans: Sequence[Span]
) -> Generator[Answer, None, None]:
    login = credentials.login(home, GARMIN)
    with _token_folder(home, login) as (folder, keep):
        connection = _resumed(home, login, folder) or _signed_in(home, login, folder, None)
        keep()
        yield from connect.fetch(connection, settings.pull.garmin_live, spans)


def sign_in(home: Home, login: Secrets, ask_code: Callable[[], str]) -> None:
    """One password login, whose tokens replace any saved ones."""
    with _token_folder(home, login) as (folder, _):
        _signed_in(home, login, folder, ask_code)


@contextmanager
def _token_folder(home: Home, login: Secrets) -> Iterator[tuple[Path, Callable[[], None]]]:
    """The library keeps its tokens in a folder. What it leaves there is saved, come what may."""
    with (
        credentials.exclusive(home, GARMIN),
        TemporaryDirectory(dir=credentials.folder(home)) as name,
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
    write_atomically(folder / session.TOKEN_FILE, saved["session"].encode())
    try:
        return session.resume(folder)
    except SignedOut:
        (folder / session.TOKEN_FILE).unlink()
        return None


def _signed_in(
    home: Home, login: Secrets, folder: Path, ask_code: Callable[[], str] | None
) -> Session:
    if not GARMIN.is_complete(login):
        raise InputError(f"Garmin needs your e-mail address and password. {GARMIN.advice}")
    pause = credentials.folder(home) / "garmin-paused-until"
    until = _paused_until(pause)
    if until is None:
        try:
            return session.sign_in(folder, login["email"], login["password"], ask_code)
        except RateLimited:
            until = clock.now() + LOGIN_PAUSE
            write_atomically(pause, until.isoformat().encode())
    raise RateLimited(
        "Garmin is limiting logins (HTTP 429), and more tries prolong that. None will be made "
        f"before {until.astimezone(clock.zone(home)):%H:%M on %Y-%m-%d}: try again then, or "
        "bring in a Garmin export with `hai import`."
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
