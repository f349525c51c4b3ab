"""Who takes part in an attack, of the stacks on each side of it."""

from collections.abc import Sequence

from verifier.engine.position import ids
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.codes import SPLIT_STACK
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.units import Battle, Formation
from verifier.text.prose import listing


def draw_up(
    game: Russia1812Game, listed: list[Formation], defenders: dict[Hex, list[Formation]]
) -> tuple[Battle, list[Formation]]:
    """The battle, and the units that should have joined it.

    Listing a unit with neither strength nor bonus changes nothing, unless it attacks with no other.
    """
    attackers = listed
    if len(listed) > 1:
        attackers = [unit for unit in listed if unit.force] or listed
    battle = Battle(game.entry, game.bout, attackers, defenders)
    left_out = []
    if len(attackers) > 1 or len(game.position.stacks[game.hex_of(attackers[0])]) > 1:
        others = _stacked_with(game, attackers)
        battle.followers = [unit for unit in others if not unit.force]
        left_out = [unit for unit in others if _must_join(game, unit)]
    if not game.fought.keys().isdisjoint(battle.defenders):
        battle.fugitives = _fugitives(game, defenders)
    return battle, left_out


def _stacked_with(game: Russia1812Game, attackers: Sequence[Formation]) -> list[Formation]:
    """The rest of their stacks, but for units that have come there from a battle of their own."""
    stacks, side, attacking = game.position.stacks, attackers[0].side, set(attackers)
    return [
        unit
        for place in dict.fromkeys(map(game.hex_of, attackers))
        for unit in stacks[place]
        if unit not in attacking and unit.side == side and unit not in game.fought
    ]


def _must_join(game: Russia1812Game, unit: Formation) -> bool:
    """Errata, Combat B: outside a fortress, a stack attacks as a whole. A split is reported once."""
    return unit.force > 0 and unit.hex not in game.fortresses and unit not in game.left_out


def split_stack_fault(game: Russia1812Game, subject: str, left_out: Sequence[Formation]) -> Fault:
    places = listing(dict.fromkeys(map(game.where, left_out)))
    message = (
        f"{subject}, but {ids(left_out)} in {places} must join the attack: "
        "outside a fortress a stack attacks as a whole"
    )
    return SPLIT_STACK.fault(message, ("units",), units=[unit.id for unit in left_out])


def _fugitives(game: Russia1812Game, defenders: dict[Hex, list[Formation]]) -> list[Formation]:
    """Units that were attacked in another hex, and have retreated into a stack that has not been."""
    found = []
    for place, units in defenders.items():
        attacked = [unit for unit in units if unit in game.fought]
        if len(attacked) < len(units):
            found += [
                unit for unit in attacked if unit not in game.fought[unit].defenders_by_hex.get(place, ())
            ]
    return found
