"""The phases of a player turn, in their order."""

from enum import StrEnum


class Phase(StrEnum):
    RALLY = "rally"
    PREP_FIRE = "prep-fire"
    MOVEMENT = "movement"
    DEFENSIVE_FIRE = "defensive-fire"
    ADVANCING_FIRE = "advancing-fire"
    ROUT = "rout"
    ADVANCE = "advance"
    CLOSE_COMBAT = "close-combat"
