"""Whether a unit or a weapon is in a state to fire at all, whatever it has fired and whatever the target."""

from verifier.engine.conditions import Condition, condition
from verifier.rules.starter_kit.codes import CANNOT_FIRE
from verifier.rules.starter_kit.fire.group import Firer
from verifier.rules.starter_kit.state.ability import unable
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker

FitnessCondition = Condition[[StarterKitGame, Firer], str | None]


@condition(CANNOT_FIRE, "Starter Kit 3.2")
def not_in_good_order(game: StarterKitGame, firer: Firer) -> str | None:
    """A unit that is broken or in melee cannot fire."""
    return unable(game, firer.piece)


@condition(CANNOT_FIRE, "Starter Kit 4.0")
def malfunctioned(game: StarterKitGame, firer: Firer) -> str | None:
    """A weapon that has malfunctioned cannot fire until it is repaired."""
    weapon = firer.piece
    if Marker.MALFUNCTIONED in weapon.marks and not game.uncertainty.may_be(weapon, Doubt.REPAIRED):
        return "it has malfunctioned"
    return None


@condition(CANNOT_FIRE, "Starter Kit 4.0")
def unpossessed(game: StarterKitGame, firer: Firer) -> str | None:
    """A weapon fires only if a unit has it."""
    return "nobody has it" if firer.unit is firer.piece else None


@condition(CANNOT_FIRE, "Starter Kit 4.0")
def holder_not_in_good_order(game: StarterKitGame, firer: Firer) -> str | None:
    """A weapon cannot fire while its holder is broken or in melee."""
    if firer.unit is not firer.piece and unable(game, firer.unit):
        return f"its holder, {firer.unit.id}, is not in Good Order"
    return None


WEAPON_FITNESS = (malfunctioned, unpossessed, holder_not_in_good_order)
