"""Each training domain's actions, hardest first. A ceiling is a rung of one of these."""

from domains.vocabulary import (
    CROSS_TRAIN,
    EASY_AEROBIC,
    MOBILITY,
    MODERATE_LOAD,
    PROCEED,
    REST,
    RUN,
    TECHNIQUE,
    TEMPO,
    ZONE_2,
)

LADDERS: dict[str, tuple[str, ...]] = {
    "recovery": (PROCEED, ZONE_2, MOBILITY, REST),
    "running": (RUN, TEMPO, EASY_AEROBIC, CROSS_TRAIN, REST),
    "strength": (PROCEED, MODERATE_LOAD, TECHNIQUE, REST),
}
AS_PLANNED = (PROCEED, RUN)
SOFTENED = {"recovery": ZONE_2, "running": EASY_AEROBIC, "strength": MODERATE_LOAD}
# A light plan is at or under these already.
GENTLE = (TEMPO, *SOFTENED.values())
HARD_STOP_CEILINGS = {"recovery": REST, "running": REST, "strength": TECHNIQUE}
TARGETS = {ZONE_2: {"target_intensity": "zone_2"}, EASY_AEROBIC: {"target_zone": "easy_aerobic"}}


def rung(domain: str, action: str) -> int:
    """0 is the hardest."""
    return LADDERS[domain].index(action)
