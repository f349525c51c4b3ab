"""What a unit is fit to do."""

from verifier.engine.conditions import cites
from verifier.engine.position import GOOD_ORDER
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker, Status
from verifier.rules.starter_kit.units.pieces import Piece


def unable(game: StarterKitGame, unit: Piece, *marks: Marker) -> str | None:
    """Why it cannot act: its state, or one of these marks."""
    if unit.status != GOOD_ORDER:
        in_melee = unit.status == Status.MELEE
        if not game.uncertainty.may_be(unit, Doubt.DISENGAGED if in_melee else Doubt.RALLIED):
            return "it is in melee" if in_melee else f"it is {unit.status}"
    for mark in marks:
        if mark in unit.marks:
            return "it has prep fired" if mark is Marker.PREP_FIRE else f"it is {mark}"
    return None


@cites("Starter Kit 5.4")
def is_inexperienced(game: StarterKitGame, unit: Piece) -> bool:
    """Conscripts are inexperienced, and so are green troops with no Good Order leader in their hex."""
    if unit.counter.quality == "green" and unit.hex is not None:
        return not any(
            other.is_leader and other.side == unit.side and other.in_good_order
            for other in game.position.at(unit.hex)
        )
    return unit.counter.quality in ("green", "conscript")
