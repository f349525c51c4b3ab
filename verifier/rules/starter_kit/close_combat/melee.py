"""How the fight in a hex begins, and how it ends in melee."""

from collections.abc import Sequence

from verifier.engine.conditions import cites
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.close_combat.ambush import AmbushRoll, calls_for_ambush
from verifier.rules.starter_kit.close_combat.odds import CLOSE_COMBAT
from verifier.rules.starter_kit.movement.interruptible_move import ControlSnapshot
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt
from verifier.rules.starter_kit.state.records import CloseCombatState
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker, Status
from verifier.rules.starter_kit.units.pieces import Piece


def new_combat(game: StarterKitGame, place: Hex) -> CloseCombatState:
    control = ControlSnapshot(game, [place])

    def settle() -> None:
        """The results are simultaneous, so nobody has had the hex to itself in between."""
        control.restore()
        game.review([place])

    return CloseCombatState(place, settle)


def _infantry_by_side(game: StarterKitGame, place: Hex) -> list[list[Piece]]:
    """The side whose turn it is comes first."""
    sides = (game.now.side, game.opponent(game.now.side))
    return [
        [unit for unit in game.position.at(place) if unit.is_infantry and unit.side == side] for side in sides
    ]


def begin_close_combat(game: StarterKitGame) -> None:
    for place in list(game.forces.contested):
        combat = game.phase.close_combats[place] = new_combat(game, place)
        attackers, defenders = _infantry_by_side(game, place)
        if calls_for_ambush(game.ground.terrain(place), attackers, defenders):
            AmbushRoll(game, combat, attackers).owe()
            AmbushRoll(game, combat, defenders).owe()


@cites(CLOSE_COMBAT)
def are_locked(attackers: Sequence[Piece], defenders: Sequence[Piece]) -> bool:
    """If both sides still have infantry in the hex, and any of it is unbroken, they are locked in melee."""
    return bool(attackers and defenders) and not all(unit.is_broken for unit in (*attackers, *defenders))


def lock_in_melee(game: StarterKitGame) -> None:
    """As the close combat phase ends."""
    for place in list(game.forces.contested):
        attackers, defenders = _infantry_by_side(game, place)
        if are_locked(attackers, defenders):
            _lock(game, attackers, defenders)
            _lock(game, defenders, attackers)
            game.review([place])


def _lock(game: StarterKitGame, units: Sequence[Piece], enemies: Sequence[Piece]) -> None:
    for unit in units:
        if unit.is_broken:
            game.position.mark(unit, Marker.MELEE)
        else:
            game.forces.set_status(unit, Status.MELEE)
    if all(game.uncertainty.may_be(enemy, Doubt.HARMED) for enemy in enemies):
        cast_doubt(game, units, Doubt.DISENGAGED)  # they may be dead, and the hex free
