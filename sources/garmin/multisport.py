"""A triathlon or a brick. Garmin Connect lists it as one activity, without its run or its ride."""

from collections.abc import Callable, Iterator
from typing import Any

from sources.mappings import Item

_MAX_LEGS = 50


def with_legs(listed: list[Any], details: Callable[[int], Any] = lambda _: None) -> Iterator[Any]:
    """Replaces each multisport event with its legs, unless they cannot be fetched."""
    has_legs_listed = {Item(activity).number("parentId") for activity in listed} - {None}
    for activity in listed:
        event = Item(activity)
        is_event = event.text("activityType", "typeKey") == "multi_sport" or event.get("parent")
        if not is_event or (number := event.number("activityId")) is None:
            yield activity
        elif number not in has_legs_listed:
            yield from _legs(event, int(number), details) or [activity]


def _legs(event: Item, number: int, details: Callable[[int], Any]) -> list[dict[str, object]]:
    ids = event.items("childIds") or Item(details(number)).items("metadataDTO", "childIds")
    legs = [Item(details(one.data)) for one in ids[:_MAX_LEGS] if isinstance(one.data, int)]
    if not all(leg.text("summaryDTO", "startTimeLocal") for leg in legs):
        return []
    listed = [
        leg.get("summaryDTO")
        | {"activityId": leg.get("activityId"), "activityType": leg.get("activityTypeDTO")}
        for leg in legs
    ]
    # A leg's load is reported to be the total so far, so the event's is shared out by time.
    seconds = [leg.number("summaryDTO", "duration") or 0 for leg in legs]
    if (load := event.number("activityTrainingLoad")) and sum(seconds) > 0:
        for leg, own_s in zip(listed, seconds, strict=True):
            leg["activityTrainingLoad"] = round(load * own_s / sum(seconds), 2)
    return listed
