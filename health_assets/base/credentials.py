"""Credentials of the live sources and of messages. The environment wins over the OS keyring.

Each home has its own keyring entries, so that two people on one machine never pull each other's
data. `credentials/` in the home notes which entries exist, and holds tokens where no keyring
can; a backup leaves that folder out.
"""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from filelock import FileLock, Timeout

from health_assets.base.files import write_atomically
from health_assets.base.home import APP_NAME, Home
from sources.accounts import ACCOUNTS, Account, Secrets
from sources.errors import InputError, TransientError

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

FOLDER = "credentials"
LOCK_WAIT_S = 600
KEYRING_WAIT_S = 10
DIALOG_WAIT_S = 120  # on a terminal, where somebody can unlock it
_NO_SECOND_DIALOG_S = 60
_given_up_until = 0.0
T = TypeVar("T")

# A login is what the person typed; tokens are what a service issued and may replace.
Part = Literal["login", "tokens"]
Place = Literal["keyring", "file"]
PLACES = {"keyring": "the keyring", "file": "a file that only you can read, as no keyring could"}


class KeyringError(InputError):
    def __init__(self, account: Account) -> None:
        super().__init__(
            f"No keyring can be used here for {account.label}: there is none, or it is locked. "
            f"Unlock it, or set {' and '.join(account.variables.values())}."
        )


def folder(home: Home) -> Path:
    home.create()
    (home.root / FOLDER).mkdir(mode=0o700, exist_ok=True)
    return home.root / FOLDER


def is_configured(home: Home, account: Account) -> bool:
    """Whether the person has begun to set the source up. Never opens the keyring."""
    saved = (_path(home, account, p, at) for p in get_args(Part) for at in get_args(Place))
    return bool(account.from_environment()) or any(path.exists() for path in saved)


def configured(home: Home) -> list[Account]:
    return [account for account in ACCOUNTS.values() if is_configured(home, account)]


def login(home: Home, account: Account) -> Secrets:
    given = account.from_environment()
    try:
        whole = len(given) == len(account.variables)
        return given if whole else Secrets(load(home, account, "login") | given)
    except KeyringError:
        if account.is_complete(given):
            return given
        raise


def load(home: Home, account: Account, part: Part) -> Secrets:
    """What was saved, which may be nothing."""
    if (path := _path(home, account, part, "file")).exists():
        return _parse(path.read_bytes())
    if not _path(home, account, part, "keyring").exists():
        return Secrets()
    entry = _entry(home, account, part)
    return _parse(_keyring(account, lambda ring: ring.get_password(*entry)) or "")


def save_login(home: Home, account: Account, secrets: Secrets) -> None:
    """A password or key goes to the keyring or nowhere."""
    _save_in_keyring(home, account, "login", secrets)


def save_tokens(home: Home, account: Account, secrets: Secrets) -> Place:
    path = _path(home, account, "tokens", "file")
    try:
        _save_in_keyring(home, account, "tokens", secrets)
    except KeyringError:
        folder(home)
        write_atomically(path, json.dumps(secrets).encode())
        return "file"
    path.unlink(missing_ok=True)
    return "keyring"


def forget(home: Home, account: Account, part: Part) -> bool:
    """False if nothing was saved."""
    file, note = (_path(home, account, part, place) for place in ("file", "keyring"))
    found = file.exists()
    file.unlink(missing_ok=True)
    try:
        entry = _entry(home, account, part)
        if _keyring(account, lambda ring: ring.get_password(*entry)) is not None:
            _keyring(account, lambda ring: ring.delete_password(*entry))
            found = True
    except KeyringError:
        if note.exists():
            raise InputError(
                f"The keyring is locked or out of reach, so it still holds the credentials for "
                f"{account.label}. Unlock it and try again."
            ) from None
    note.unlink(missing_ok=True)
    return found


@contextmanager
def exclusive(home: Home, account: Account) -> Iterator[None]:
    """Held while tokens are read, spent and replaced: a refresh token may work only once."""
    try:
        held = FileLock(folder(home) / f"{account.source}.lock").acquire(timeout=LOCK_WAIT_S)
    except Timeout:
        raise TransientError(
            f"Another hai command is still talking to {account.label}. Try again when it ends."
        ) from None
    with held:
        yield


@dataclass(frozen=True)
class Standing:
    """Which parts of an account's credentials are present, and where. Holds no value."""

    account: Account
    in_environment: set[str]
    in_keyring: set[str]
    tokens: Place | None
    problem: str | None

    @property
    def available(self) -> bool:
        present = Secrets(dict.fromkeys(self.in_environment | self.in_keyring, ""))
        return self.account.is_complete(present) or bool(self.tokens)


def standing(home: Home, account: Account) -> Standing:
    tokens: Place | None = None
    login, problem = Secrets(), None
    try:
        if load(home, account, "tokens"):
            tokens = "file" if _path(home, account, "tokens", "file").exists() else "keyring"
        login = load(home, account, "login")
    except KeyringError as error:
        problem = error.message
    return Standing(account, set(account.from_environment()), set(login), tokens, problem)


def backend_name() -> str | None:
    with suppress(KeyringError):
        return _keyring(next(iter(ACCOUNTS.values())), lambda ring: type(ring).__module__)
    return None


def _keyring(account: Account, act: Callable[["KeyringBackend"], T]) -> T:
    """A locked keyring opens a dialog and waits for ever, so it is asked from a thread."""
    global _given_up_until
    import keyring

    results: list[T] = []

    def attempt() -> None:
        # Backends raise whatever their platform does (D-Bus, Win32), and may quote the secret.
        with suppress(Exception):
            if (backend := keyring.get_keyring()).priority > 0:  # the others keep nothing
                results.append(act(backend))

    if time.monotonic() >= _given_up_until:
        thread = threading.Thread(target=attempt, daemon=True)
        thread.start()
        thread.join(DIALOG_WAIT_S if os.isatty(0) else KEYRING_WAIT_S)
        if thread.is_alive():
            _given_up_until = time.monotonic() + _NO_SECOND_DIALOG_S
    if not results:
        raise KeyringError(account)
    return results[0]


def _save_in_keyring(home: Home, account: Account, part: Part, secrets: Secrets) -> None:
    entry = _entry(home, account, part)
    _keyring(account, lambda ring: ring.set_password(*entry, json.dumps(secrets)))
    folder(home)
    write_atomically(_path(home, account, part, "keyring"), b"")


def _entry(home: Home, account: Account, part: Part) -> tuple[str, str]:
    return f"{APP_NAME} {account.source} {part}", str(home.root.resolve())


def _path(home: Home, account: Account, part: Part, place: Place) -> Path:
    suffix = "json" if place == "file" else "in-keyring"
    return home.root / FOLDER / f"{account.source}-{part}.{suffix}"


def _parse(text: str | bytes) -> Secrets:
    try:
        return Secrets({k: v for k, v in json.loads(text).items() if isinstance(v, str)})
    except (ValueError, AttributeError):
        return Secrets()
