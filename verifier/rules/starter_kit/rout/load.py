"""What a broken unit leaves behind when it routs."""

from collections.abc import Sequence

from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.units.pieces import Infantry, Piece


def shed_weapons(game: StarterKitGame, unit: Infantry, preferred: Sequence[Piece]) -> None:
    """It keeps as many portage points as it can carry; of equal loads, the one that it prefers."""
    loads: dict[int, list[Piece]] = {0: []}
    for weapon in sorted(unit.weapons, key=lambda each: each not in preferred):
        for load, kept in list(loads.items()):
            if weapon.counter.portage and load + weapon.counter.portage <= unit.portage_capacity:
                loads.setdefault(load + weapon.counter.portage, [*kept, weapon])
    for weapon in list(unit.weapons):
        if weapon not in loads[max(loads)]:
            game.weapons.hand_over(weapon, None)
