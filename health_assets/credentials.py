"""Credentials of the live sources. The environment wins over the OS keyring.

Each home has its own keyring entries, so that two people on one machine never pull each other's
data. `credentials/` in the home notes which entries exist, and holds tokens where no keyring
can; a backup leaves that folder out.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from health_assets.files import write_atomically
from health_assets.home import APP_NAME, Home
from sources.errors import InputError, TransientError
from sources.feeds import SOURCE_LABELS

FOLDER = "credentials"
LOCK_WAIT_S = 600

# A login is what the person typed; tokens are what a service issued and may replace.
Part = Literal["login", "tokens"]
Place = Literal["keyring", "file"]


class Secrets(dict[str, str]):
    """Prints its keys alone, so that no log or traceback shows a value."""

    def __repr__(self) -> str:
        return f"Secrets({', '.join(self)})"


@dataclass(frozen=True)
class Account:
    """`variables` maps each part of a login to its environment variable."""

    source: str
    variables: Mapping[str, str]
    required: tuple[str, ...]

    @property
    def label(self) -> str:
        return SOURCE_LABELS[self.source]

    @property
    def advice(self) -> str:
        names = " and ".join(self.variables.values())
        return f"Run `hai auth {self.source.replace('_', '-')}`, or set {names}."

    def from_environment(self) -> Secrets:
        found = {key: os.environ.get(name, "") for key, name in self.variables.items()}
        return Secrets({key: value for key, value in found.items() if value.strip()})

    def is_complete(self, login: Secrets) -> bool:
        return all(key in login for key in self.required)


INTERVALS = Account(
    "intervals_icu",
    {"api_key": "HAI_INTERVALS_API_KEY", "athlete_id": "HAI_INTERVALS_ATHLETE_ID"},
    required=("api_key",),
)
GARMIN = Account(
    "garmin",
    {"email": "HAI_GARMIN_EMAIL", "password": "HAI_GARMIN_PASSWORD"},
    required=("email", "password"),
)
OURA = Account("oura", {"token": "HAI_OURA_TOKEN"}, required=("token",))
ACCOUNTS = {account.source: account for account in (INTERVALS, GARMIN, OURA)}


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
    return bool(account.from_environment()) or any(path.exists() for path in _paths(home, account))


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
    with _keyring(account) as backend:
        return _parse(backend.get_password(*_entry(home, account, part)) or "")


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
        with _keyring(account) as backend:
            if backend.get_password(*_entry(home, account, part)) is not None:
                backend.delete_password(*_entry(home, account, part))
                found = True
    except KeyringError:
        if note.exists():
            raise InputError(
                f"The keyring is locked or out of reach, so it still holds your {account.label} "
                "credentials. Unlock it and try again."
            ) from None
    note.unlink(missing_ok=True)
    return found


@contextmanager
def exclusive(home: Home, account: Account) -> Iterator[None]:
    """Held while tokens are read, spent and replaced: a refresh token may work only once."""
    lock = FileLock(folder(home) / f"{account.source}.lock")
    try:
        lock.acquire(timeout=LOCK_WAIT_S)
    except Timeout:
        raise TransientError(
            f"Another hai command is still talking to {account.label}. Try again when it ends."
        ) from None
    try:
        yield
    finally:
        lock.release()


def credential_status(home: Home) -> dict[str, Any]:
    """Which credentials are present, and where. Holds no value."""
    backend = None
    with suppress(KeyringError), _keyring(INTERVALS) as found:
        backend = type(found).__module__
    return {"backend": backend} | {name: _status(home, each) for name, each in ACCOUNTS.items()}


def _status(home: Home, account: Account) -> dict[str, Any]:
    given, problem = account.from_environment(), None
    saved: dict[Part, Secrets] = {"login": Secrets(), "tokens": Secrets()}
    for part in saved:
        try:
            saved[part] = load(home, account, part)
        except KeyringError as error:
            problem = error.message
    complete = account.is_complete(Secrets(saved["login"] | given))
    in_file = _path(home, account, "tokens", "file").exists()
    return {
        "service": account.source,
        "credentials_available": complete or bool(saved["tokens"]),
        "env": {f"{key}_present": key in given for key in account.variables}
        | {f"{key}_var": name for key, name in account.variables.items()},
        "keyring": {f"{key}_present": key in saved["login"] for key in account.variables},
        "tokens": ("file" if in_file else "keyring") if saved["tokens"] else None,
        "problem": problem,
    }


@contextmanager
def _keyring(account: Account) -> Iterator[Any]:
    import keyring

    # Backends raise whatever their platform does (D-Bus, Win32), and may quote the secret.
    try:
        backend = keyring.get_keyring()
        if backend.priority <= 0:  # the fail and null backends, which keep nothing
            raise KeyringError(account)
        yield backend
    except Exception:
        raise KeyringError(account) from None


def _save_in_keyring(home: Home, account: Account, part: Part, secrets: Secrets) -> None:
    with _keyring(account) as backend:
        backend.set_password(*_entry(home, account, part), json.dumps(secrets))
    folder(home)
    write_atomically(_path(home, account, part, "keyring"), b"")


def _entry(home: Home, account: Account, part: Part) -> tuple[str, str]:
    return f"{APP_NAME} {account.source} {part}", str(home.root.resolve())


def _path(home: Home, account: Account, part: Part, place: Place) -> Path:
    suffix = "json" if place == "file" else "in-keyring"
    return home.root / FOLDER / f"{account.source}-{part}.{suffix}"


def _paths(home: Home, account: Account) -> Iterator[Path]:
    yield _path(home, account, "login", "keyring")
    yield _path(home, account, "tokens", "keyring")
    yield _path(home, account, "tokens", "file")


def _parse(text: str | bytes) -> Secrets:
    try:
        return Secrets({k: v for k, v in json.loads(text).items() if isinstance(v, str)})
    except (ValueError, AttributeError):
        return Secrets()
