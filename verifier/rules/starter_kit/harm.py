"""What can befall one unit. Each change is at once reflected in who holds the hedges beside it."""

from verifier.engine.position import GOOD_ORDER
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.pieces import BROKEN, MAY_BE_PINNED, MAY_BE_REDUCED, MELEE, Piece


def pin(game: Firefight, unit: Piece) -> None:
    spoil_charge(game, unit)
    game.position.mark(unit, "pinned")


def break_unit(game: Firefight, unit: Piece) -> None:
    spoil_charge(game, unit)
    game.position.set_marks(unit, (unit.marks - {"pinned", "cx"}).union(["dm"], [MELEE] * unit.in_melee))
    # One whose state was not known may have been broken already, and so be reduced now.
    unit.doubts = frozenset([MAY_BE_REDUCED] if unit.doubts - {MAY_BE_PINNED} else ())
    game.set_status(unit, BROKEN)
    game.review([unit.hex], settled=True)


def rally(game: Firefight, unit: Piece) -> None:
    unit.doubts &= {MAY_BE_REDUCED}
    game.set_status(unit, MELEE if unit.in_melee else GOOD_ORDER)
    game.position.unmark(unit, "dm", MELEE)
    game.review([unit.hex], settled=True)


def kill(game: Firefight, unit: Piece) -> None:
    spoil_charge(game, unit)
    game.eliminate([unit])


def halve(game: Firefight, squad: Piece) -> None:
    assert squad.counter.half_squad
    squad.become(game.tray.named(squad.nation, squad.counter.half_squad))
    game.victory.recount([squad])


def replace(game: Firefight, unit: Piece) -> None:
    if unit.counter.replacement:
        unit.become(game.tray.named(unit.nation, unit.counter.replacement))


def malfunction(game: Firefight, weapon: Piece) -> None:
    weapon.acquired = None
    game.position.mark(weapon, "malfunctioned")


def unsettle(game: Firefight, weapon: Piece) -> None:
    """A missing roll may have put it out of action."""
    if not weapon.is_lost:
        game.unsettled[weapon] = weapon.carrier


def spoil_charge(game: Firefight, unit: Piece) -> None:
    """A charge is not placed after all if fire stops its placer in the act."""
    charge = game.approach.charge
    if charge in game.charges and charge and game.charges[charge].placer is unit:
        del game.charges[charge]
        game.position.unmark(charge, "placed")
        game.hand_over(charge, unit)
