"""Messages to the person's phone, through Apprise.

The address is a credential. Apprise quotes it in its logs and errors, so none of them is passed on.
"""

import logging
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from health_assets.base import credentials
from health_assets.base.home import APP_NAME, Home
from sources.accounts import Account, Secrets
from sources.errors import InputError, TransientError

if TYPE_CHECKING:
    from apprise import Apprise

EXAMPLES = "ntfys://ntfy.sh/A-LONG-RANDOM-TOPIC or tgram://BOT-TOKEN/CHAT-ID"
_SEND_WAIT_S = 60
_MAX_ADDRESS_CHARS = 2000
_HTTP_STATUS = re.compile(r"error=(\d{3})\b")


class _Address(Account):
    """Kept as a live source's login is, though nothing is pulled from it."""

    @property
    def label(self) -> str:
        return "messages"

    @property
    def command(self) -> str:
        return "notify add"


ADDRESS = _Address("notify", "notify", {"url": "HAI_NOTIFY_URL"}, "", ("", ""), "url")


def add(home: Home, url: str) -> str:
    """Saves the address in place of any other, and sends nothing. Gives the service's name."""
    service = str(_sender(url.strip())[0].service_name)
    credentials.save_login(home, ADDRESS, Secrets(url=url.strip()))
    return service


def send(home: Home, title: str, body: str) -> str:
    """Gives the service's name."""
    if not (url := credentials.login(home, ADDRESS).get("url")):
        raise InputError(f"There is no address for messages. {ADDRESS.advice}")
    sender, cause = _sender(url.strip()), "could not be reached, or refused the message"
    service = str(sender[0].service_name)
    with suppress(Exception):
        # As text, so that Apprise escapes a session's title for services that read markup.
        if result := sender.notify(body, title, body_format="text", timeout=_SEND_WAIT_S):
            return service
        if status := _HTTP_STATUS.search(" ".join(entry.message for entry in result.logs())):
            cause = f"answered HTTP {status[1]}"
    raise TransientError(
        f"{service} {cause}. Check the address and your connection, and try `hai notify test`."
    )


def test(home: Home) -> str:
    return f"Sent a test message through {send(home, APP_NAME, 'Your plan will arrive here.')}."


def _sender(url: str) -> "Apprise":
    logger = logging.getLogger("apprise")
    logger.handlers, logger.propagate = [logging.NullHandler()], False
    from apprise import Apprise, AppriseAsset

    # With Apprise's own icons, the phone would fetch one from GitHub for each message.
    asset = AppriseAsset(
        app_id=APP_NAME, app_desc=APP_NAME, app_url="", image_url_mask="", image_url_logo=""
    )
    sender = Apprise(asset=asset)
    with suppress(Exception):
        if len(url) <= _MAX_ADDRESS_CHARS and sender.add(url) and len(sender) == 1:
            return sender
    raise InputError(
        f"That is not one address that Apprise can use. It looks like {EXAMPLES}; "
        "https://github.com/caronc/apprise/wiki gives each service's."
    )
