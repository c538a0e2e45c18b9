"""One source's pull: each answer is stored as it comes, so that a failure loses none of them."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from importlib import import_module
from typing import Protocol, cast

import polars as pl

from health_assets import clock, credentials
from health_assets.credentials import Account
from health_assets.home import Home
from health_assets.pulling import SyncResult, spans
from health_assets.store import raw
from health_assets.wording import counted
from sources.errors import Exit, HaiError, InputError
from sources.feeds import Feed
from sources.frames import collect
from sources.live import Answer, Span
from sources.records import Rejection
from sources.settings import SourceSettings


class Puller(Protocol):
    """The module `health_assets.pulling.SOURCE`, imported only when that source is set up."""

    FEED: Feed
    answers: Callable[[Home, SourceSettings, Sequence[Span]], Generator[Answer, None, None]]


@dataclass
class _Tally:
    days: set[date] = field(default_factory=set)
    rejections: list[Rejection] = field(default_factory=list)
    hints: dict[str, None] = field(default_factory=dict)


def sync(
    home: Home, settings: SourceSettings, account: Account, first: date, last: date, reach: int
) -> SyncResult:
    tally = _Tally()
    try:
        if not credentials.is_configured(home, account):
            raise InputError(f"There are no credentials for {account.label}. {account.advice}")
        puller = cast(Puller, import_module(f"{__package__}.{account.source}"))
        today, covered = clock.today(home), _covered(home, puller.FEED)
        asked = spans.wanted(covered, first, min(last, today), reach, settings.pull.refetch_days)
        if not asked:
            return SyncResult(account.source, True, 0, f"{account.label}: already up to date.")
        with closing(puller.answers(home, settings, asked)) as answers:
            for answer in answers:
                _store(home, answer, today, tally)
    except Exception as error:
        message, code = _explain(account, error)
        kept = f" The {counted(len(tally.days), 'day')} fetched so far stay." if tally.days else ""
        return SyncResult(account.source, False, len(tally.days), message + kept, code)
    return SyncResult(account.source, True, len(tally.days), _summary(account, tally))


def _covered(home: Home, feed: Feed) -> set[date]:
    pulled = raw.read(home).filter(source=feed.source, feed=feed.name, kind="pulled")
    return set(pulled["date"])


def _store(home: Home, answer: Answer, today: date, tally: _Tally) -> None:
    batch = collect(answer.feed, answer.records, today)
    raw.add(home, batch, answer.replaces.days() if answer.replaces else ())
    tally.days.update(batch.frame.filter(pl.col("kind") != "pulled")["date"])
    tally.rejections += batch.rejections
    tally.hints |= dict.fromkeys(batch.hints)


def _explain(account: Account, error: Exception) -> tuple[str, Exit]:
    if isinstance(error, HaiError):
        return error.message, error.exit
    if isinstance(error, OSError) and error.strerror:
        cause = f"Cannot store what {account.label} sent: {error.strerror}."
        return f"{cause} Check the disk and the folder's permissions.", Exit.USER_INPUT
    # A library's own words may quote a credential.
    cause = f"The pull from {account.label} broke ({type(error).__name__})."
    return f"{cause} Try again, and report it if it lasts.", Exit.TRANSIENT


def _summary(account: Account, tally: _Tally) -> str:
    sentences = [f"{account.label}: {counted(len(tally.days), 'day')} with data."]
    if tally.rejections:
        # Without the value: this goes into a log, which holds no reading.
        one = tally.rejections[0]
        count = counted(len(tally.rejections), "value")
        sentences.append(f"Left out {count} ({one.where}: {one.field} {one.reason}).")
    return " ".join([*sentences, *tally.hints])
