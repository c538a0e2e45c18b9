"""Setting a live source up, and taking it down."""

from dataclasses import dataclass

from health_assets.base import credentials
from health_assets.base.home import Home
from health_assets.ingest.live import asking, client_of
from sources.accounts import ACCOUNTS, Account
from sources.errors import HaiError


@dataclass(frozen=True)
class Connected:
    source: str
    stored: bool
    message: str


def connect(
    home: Home, account: Account, identity: str | None, secret: str | None, port: int
) -> Connected:
    message = client_of(account).connect(home, identity, secret, port)
    if winning := [account.variables[key] for key in account.from_environment()]:
        message += f" While set, the environment wins over it: {', '.join(winning)}."
    return Connected(account.source, True, message)


def disconnect(home: Home, account: Account) -> bool:
    """False if nothing was saved. Pulled data stays."""
    login = credentials.forget(home, account, "login")
    return credentials.forget(home, account, "tokens") or login


def prompt_credentials(home: Home) -> list[Connected]:
    """Offer each source that is not set up yet. One that fails is reported, and stops no other."""
    results = []
    for account in ACCOUNTS.values():
        if credentials.is_configured(home, account):
            continue
        if asking.line(f"Connect {account.label}? [y/N]").lower() in ("y", "yes"):
            try:
                results.append(connect(home, account, None, None, account.redirect_port))
            except HaiError as error:
                results.append(Connected(account.source, False, error.message))
    return results
