"""Tonight's sleep in words."""

from domains.training.words import hours_and_minutes
from domains.wording import hours
from synthesis.morning.records import Tonight

_WORDS = {
    "all_you_can": "Sleep as much as you can",
    "catch_up": "Catch up: {}",
    "keep_catching_up": "Keep catching up: {}",
    "earlier": "{}",
    "full_night": "Allow a full night, wherever you are",
    "regular": "Keep to a regular bedtime",
}


def advice(tonight: Tonight | None) -> str | None:
    """None where the action's own words will do."""
    if tonight is None or tonight.kind is None:
        return None
    by = "an hour" if tonight.earlier_min == 60 else hours_and_minutes(tonight.earlier_min or 0)
    earlier = f"go to bed {by} earlier than usual"
    if tonight.is_away:
        earlier = f"allow {by} more for sleep tonight"
    elif tonight.bedtime:
        earlier = f"go to bed {by} early, by {tonight.bedtime}"
    nap = f"nap for {tonight.nap_min} min if you can, and " if tonight.nap_min else ""
    text = _WORDS[tonight.kind].format(nap + earlier)
    return text[0].upper() + text[1:]


def weekly_goal(tonight: Tonight | None) -> list[str]:
    if tonight is None or tonight.goal_min is None:
        return []
    return [
        f"This week's goal: {hours_and_minutes(tonight.goal_min)} a night. Start winding down "
        f"{tonight.goal_step_min} min sooner. "
        f"Most adults need {hours(tonight.enough_hours)} or more."
    ]
