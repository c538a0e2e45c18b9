"""Where records come from. A source is a vendor; a feed is one of its formats or its API."""

from dataclasses import dataclass

TYPED = "typed"
DAILY_CSV = "daily_csv"

# The default order of the merge: the person, then devices and diaries, then aggregators.
SOURCE_LABELS = {
    TYPED: "typed by you",
    DAILY_CSV: "your daily CSV",
    "garmin": "Garmin",
    "oura": "Oura",
    "whoop": "WHOOP",
    "hevy": "Hevy",
    "strong": "Strong",
    "cronometer": "Cronometer",
    "myfitnesspal": "MyFitnessPal",
    "intervals_icu": "intervals.icu",
    "apple_health": "Apple Health",
    "reference": "health-agent-infra",
}


@dataclass(frozen=True)
class Feed:
    """`name` is a file name in the user's home, so it never changes once released.

    Where two feeds of one source give the same value or workout, the lower `rank` wins.
    In an `editable` feed (a spreadsheet, an API) the newest reading of a day wins. In any other
    (a vendor's export) the file that reaches the later date wins, then the larger one, whichever
    was imported first.
    """

    source: str
    name: str
    rank: int = 50
    editable: bool = False
