"""Which days a pull has to ask for."""

from collections.abc import Set
from datetime import date, timedelta

from sources.fields import EARLIEST_DAY
from sources.live import Span


def wanted(
    covered: Set[date], first: date, last: date, history_days: int, refetch_days: int
) -> list[Span]:
    """The unsettled days from `history_days` before `first` through `last`, newest span first.

    A day is settled once it and the `refetch_days` after it have been pulled. So the last days of
    any pull, which a watch may not have synced yet, are asked for again, however long ago it was.
    """
    held = {day.toordinal() for day in covered}
    start, end = first.toordinal() - history_days, last.toordinal()
    if held:
        start = min(start, max(held) - refetch_days + 1)
    spans: list[Span] = []
    for number in range(max(start, EARLIEST_DAY.toordinal()), end + 1):
        if all(number + later in held for later in range(refetch_days + 1)):
            continue
        day = date.fromordinal(number)
        joins = spans and spans[-1].last == day - timedelta(1)
        spans.append(Span(spans.pop().first if joins else day, day))
    return spans[::-1]
