"""The garminconnect library, with its failures in our words. Its own may quote a credential."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sources.errors import HaiError, InputError, TransientError

TOKEN_FILE = "garmin_tokens.json"
# One `login` tries five routes, some under several browser names, and carries on after a 429.
# Every request of theirs goes through one of these private methods.
_LOGIN_STEPS = ("_do_mobile_login", "_widget_web_login", "_do_portal_web_login")
_STATUS = re.compile(r"(?:API Error|HTTP|returned|failed:) (\d{3})\b")


class RateLimited(TransientError):
    pass


class Unreachable(TransientError):
    pass


class SignedOut(InputError):
    pass


class NotOffered(InputError):
    """This account or watch has no such data."""


@dataclass(frozen=True)
class Session:
    client: Any = field(repr=False)

    def call(self, method: str, *arguments: object) -> Any:
        try:
            return getattr(self.client, method)(*arguments)
        except Exception as error:
            raise _explained(error) from None


def library() -> Any:
    try:
        import garminconnect
    except ImportError:
        raise InputError(
            "Garmin Connect needs the garminconnect package. Install health-assets with its "
            "extra, as `pip install '.[garmin]'`, or bring in a Garmin export with `hai import`."
        ) from None
    # It logs tracebacks and whole replies.
    logger = logging.getLogger("garminconnect")
    logger.handlers, logger.propagate = [logging.NullHandler()], False
    return garminconnect


def resume(folder: Path) -> Session:
    """From the tokens in `folder`. Given no password, the library cannot fall back on one."""
    session = Session(library().Garmin())
    session.call("login", str(folder))
    return session


def sign_in(folder: Path, email: str, password: str, ask_code: Callable[[], str] | None) -> Session:
    """One password login, which leaves its tokens in `folder`."""
    client = library().Garmin(email, password, prompt_mfa=ask_code or _nobody_to_ask)
    limited = _stop_at_first_429(getattr(client, "client", None))
    try:
        client.login(str(folder))
    except Exception as error:
        explained = _explained(limited[0] if limited else error)
        if isinstance(explained, SignedOut | NotOffered):
            explained = SignedOut(
                "Garmin refused the e-mail address, password or code. Check them at "
                "connect.garmin.com, then run `hai auth garmin`."
            )
        raise explained from None
    return Session(client)


def _nobody_to_ask() -> str:
    raise InputError("Garmin asks for a one-time code. Run `hai auth garmin` in a terminal.")


def _stop_at_first_429(transport: object) -> list[Exception]:
    """Once a step is rate-limited, the later ones fail unsent. The list receives that error."""
    limited: list[Exception] = []

    def guard(step: Callable[..., Any]) -> Callable[..., Any]:
        def guarded(*arguments: Any, **keywords: Any) -> Any:
            if limited:
                raise limited[0]
            try:
                return step(*arguments, **keywords)
            except Exception as error:
                if isinstance(_explained(error), RateLimited):
                    limited.append(error)
                raise

        return guarded

    for name in _LOGIN_STEPS:
        if hasattr(transport, name):
            setattr(transport, name, guard(getattr(transport, name)))
    return limited


def _explained(error: BaseException) -> HaiError:
    """The library gives one failure several types, so the status in its causes decides."""
    chain = list(_causes(error))
    for cause in chain:
        if isinstance(cause, HaiError):
            return cause
    statuses = {status for cause in chain for status in _STATUS.findall(str(cause))}
    kinds = [type(cause).__name__ for cause in chain]
    if "429" in statuses or "GarminConnectTooManyRequestsError" in kinds:
        return RateLimited("Garmin is limiting requests (HTTP 429). Try again in a few hours.")
    if "401" in statuses or kinds[-1] == "GarminConnectAuthenticationError":
        return SignedOut("Garmin no longer accepts the saved sign-in. Run `hai auth garmin`.")
    if statuses & {"400", "404"} or "No data received" in str(error):
        return NotOffered("Garmin has no such data for this account. Check it in Garmin Connect.")
    return Unreachable("Garmin could not be reached. Check your connection and try again.")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
