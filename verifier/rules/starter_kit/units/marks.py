"""The markers that lie on a counter, and the states that infantry can be in."""

from enum import StrEnum


class Marker(StrEnum):
    PREP_FIRE = "prep-fire"
    FIRST_FIRE = "first-fire"
    FINAL_FIRE = "final-fire"
    # Of infantry.
    PINNED = "pinned"
    CX = "cx"
    DM = "dm"
    WOUNDED = "wounded"
    MELEE = "melee"  # on a broken unit; an unbroken one has the status
    # Of weapons.
    MALFUNCTIONED = "malfunctioned"
    PLACED = "placed"
    # Of vehicles.
    MOTION = "motion"
    BOGGED = "bogged"
    MIRED = "mired"
    IMMOBILISED = "immobilised"
    BUTTONED_UP = "buttoned-up"
    CREW_EXPOSED = "crew-exposed"


class Status(StrEnum):
    """Beside the engine's `GOOD_ORDER` and `ELIMINATED`."""

    BROKEN = "broken"
    MELEE = "melee"
