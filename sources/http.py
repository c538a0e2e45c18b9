"""JSON over HTTP for the live sources. No error quotes a request or a reply: both hold secrets."""

import json
import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, ParamSpec, TypeVar
from urllib.parse import urlsplit

import httpx
import stamina

from sources.errors import InputError, TransientError
from sources.settings import HttpService, Service, is_loopback

USER_AGENT = "health-assets (personal training planner)"
MAX_REPLY_BYTES = 128 * 1024 * 1024
MAX_RETRY_AFTER_S = 60
# The time-out applies to each read, so a reply that trickles needs a limit of its own.
_TIMEOUTS_PER_REPLY = 6
# 520 to 524 are Cloudflare's ways to say that the server behind it is unwell.
_PASSING = frozenset({408, 429, 500, 502, 503, 504, *range(520, 525)})

P = ParamSpec("P")
T = TypeVar("T")

# Stamina's default hook prints to standard output, which is where our JSON goes.
stamina.instrumentation.set_on_retry_hooks([])


class Refused(InputError):
    """A 4xx reply. Callers that know what a status means for their service say so instead."""

    def __init__(self, label: str, status: int) -> None:
        super().__init__(f"{label} refused the request (HTTP {status}). See `hai auth status`.")
        self.status = status


class _Passing(TransientError):
    """`unheard` means that the server cannot have acted on the request."""

    def __init__(self, message: str, *, unheard: bool, wait_s: float | None = None) -> None:
        super().__init__(message)
        self.unheard = unheard
        self.wait_s = wait_s


@dataclass(frozen=True)
class Api:
    """One host of a service. Use it as a context manager."""

    label: str
    service: HttpService
    client: httpx.Client

    @classmethod
    def at(cls, label: str, origin: str, service: HttpService) -> "Api":
        origin = service.base_url or origin
        try:
            client = httpx.Client(
                base_url=origin,
                headers={"User-Agent": USER_AGENT, "Accept": "application/json"},
                timeout=service.timeout_seconds,
                follow_redirects=False,
                trust_env=not is_loopback(urlsplit(origin).hostname or ""),
            )
        except (httpx.InvalidURL, ValueError, ImportError, OSError):
            raise InputError(
                f"Cannot set up a connection to {label}. Check its base_url in the settings, and "
                "the variables HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
            ) from None
        return cls(label, service, client)

    def __enter__(self) -> "Api":
        return self

    def __exit__(self, *_: object) -> None:
        self.client.close()

    def get(self, path: str, query: Mapping[str, str], authorization: str) -> Any:
        return self.send("GET", path, query, authorization)

    def send(
        self,
        method: str,
        path: str,
        query: Mapping[str, str],
        authorization: str,
        body: object = None,
    ) -> Any:
        """`body` goes as JSON. Only a GET is sent again once it may have arrived."""
        if not (authorization.isascii() and authorization.isprintable()):
            raise InputError(f"Your {self.label} token holds a stray character. Copy it again.")
        headers = {"Authorization": authorization}
        return self._send(
            self.client.build_request(method, path, params=query, headers=headers, json=body)
        )

    def post(self, path: str, form: Mapping[str, str]) -> Any:
        """Sent again only if it cannot have arrived: it may spend a single-use token."""
        return self._send(self.client.build_request("POST", path, data=form))

    def _send(self, request: httpx.Request) -> Any:
        def backoff(error: BaseException) -> bool | float:
            if not isinstance(error, _Passing) or not (request.method == "GET" or error.unheard):
                return False
            if error.wait_s is None:
                return True
            return error.wait_s if error.wait_s <= MAX_RETRY_AFTER_S else False

        return retrying(self.service, backoff)(self._attempt)(request)

    def _attempt(self, request: httpx.Request) -> Any:
        try:
            response = self.client.send(request, stream=True)
            try:
                self._check(response)
                body = self._body(response)
            finally:
                response.close()
        except httpx.HTTPError as error:
            slow = isinstance(error, httpx.TimeoutException)
            cause = "did not answer in time" if slow else "could not be reached"
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                cause = "showed a certificate that this machine does not trust"
            raise _Passing(
                f"{self.label} {cause}. Check your connection and try again.",
                unheard=isinstance(error, httpx.ConnectError | httpx.ConnectTimeout),
            ) from None
        try:
            return json.loads(body)
        except (ValueError, RecursionError):
            raise unexpected_reply(self.label) from None

    def _check(self, response: httpx.Response) -> None:
        status = response.status_code
        if status in _PASSING or status >= 500:
            wait_s = retry_after_s(response.headers)
            cause = "is limiting requests" if status == 429 else "is having trouble"
            when = f"in {math.ceil(wait_s / 60)} min" if wait_s else "later"
            message = f"{self.label} {cause} (HTTP {status}). Try again {when}."
            if status not in _PASSING or (status == 429 and not self.service.retry_on_rate_limit):
                raise TransientError(message)
            raise _Passing(message, unheard=status == 429, wait_s=wait_s)
        if status >= 400:
            raise Refused(self.label, status)
        if status >= 300:
            raise TransientError(
                f"{self.label} answered with a redirect, which credentials never follow. "
                "Check base_url in the settings, or sign in to this network, and try again."
            )

    def _body(self, response: httpx.Response) -> bytearray:
        deadline = time.monotonic() + self.service.timeout_seconds * _TIMEOUTS_PER_REPLY
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise InputError(
                    f"{self.label} sent over {MAX_REPLY_BYTES >> 20} MB in one reply. "
                    "Ask for fewer days with --history-days."
                )
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("the reply trickles")
        return body


def retrying(
    service: Service, on: type[Exception] | Callable[[BaseException], bool | float]
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """A decorator that tries again as often, and waits as long, as the service's settings say."""
    return stamina.retry(
        on=on,
        attempts=service.max_attempts,
        timeout=None,
        wait_initial=service.base_delay_seconds,
        wait_max=min(service.max_delay_seconds, MAX_RETRY_AFTER_S),
        wait_jitter=service.base_delay_seconds / 2,
    )


def unexpected_reply(label: str) -> TransientError:
    return TransientError(
        f"{label} sent something other than its usual data. If this network has a sign-in page, "
        "sign in; otherwise try again later."
    )


def retry_after_s(headers: Mapping[str, str]) -> float | None:
    """Retry-After holds seconds or a date. A date is set against the server's own clock."""
    text = headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, float(text)) if math.isfinite(float(text)) else None
    if until := _moment(text):
        now = _moment(headers.get("Date", "")) or datetime.now(UTC)
        return max(0.0, (until - now).total_seconds())
    return None


def _moment(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
