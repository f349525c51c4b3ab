"""How the fight in a hex begins, with the rolls for ambush, and how it ends in melee."""

from collections.abc import Sequence
from typing import ClassVar

from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.dice_roll import Dice, DiceRoll, Results, RollReading, Term, sum_text, total
from verifier.rules.starter_kit.movement.interruptible_move import ControlSnapshot
from verifier.rules.starter_kit.state.ability import is_inexperienced
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt
from verifier.rules.starter_kit.state.records import CloseCombatState
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker, Status
from verifier.rules.starter_kit.units.pieces import Piece, infantry_in

AMBUSH = "ambush"
_AMBUSH_MARGIN = 3


def new_brawl(game: StarterKitGame, place: Hex) -> CloseCombatState:
    standing = ControlSnapshot(game, [place])

    def settle() -> None:
        """The results are simultaneous, so nobody has had the hex to itself in between."""
        standing.restore()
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
        combat = game.phase.close_combats[place] = new_brawl(game, place)
        sides = _infantry_by_side(game, place)
        advanced = not all(unit.is_broken for unit in sides[0])
        fresh = advanced and all(sides) and not any(unit.in_melee for units in sides for unit in units)
        for units in sides if fresh and game.ground.terrain(place).blocks else ():
            AmbushRoll(game, combat, units).owe()


class AmbushRoll(DiceRoll):
    dice = 1
    purposes = (AMBUSH,)
    claimable: ClassVar = {}

    def __init__(self, game: StarterKitGame, combat: CloseCombatState, units: Sequence[Piece]) -> None:
        super().__init__(game, units, f"the {units[0].side} ambush roll in {game.names[combat.place]}")
        self._brawl = combat

    def _terms(self) -> list[Term]:
        units = infantry_in(self.units)
        leaders = [
            (unit.leadership, f"leader {unit.id}") for unit in units if unit.can_lead and len(units) > 1
        ]
        return [
            (int(any(Marker.CX in unit.marks for unit in units)), "CX"),
            (int(any(unit.is_pinned for unit in units)), "pinned"),
            (int(any(is_inexperienced(self.game, unit) for unit in units)), "inexperienced"),
            min(leaders, default=(0, "")),  # a +1 cannot be declined
        ]

    def _ambusher(self, dice: Dice) -> str | None:
        rolls = self._brawl.ambush_rolls | {self.side: dice[0] + total(self._terms())}
        low = min(rolls, key=rolls.__getitem__)
        return low if max(rolls.values()) - rolls[low] >= _AMBUSH_MARGIN else None

    def read(self, dice: Dice) -> RollReading:
        working = sum_text(dice, self._terms())
        for side, roll in self._brawl.ambush_rolls.items():
            outcome = f"{self._ambusher(dice)} ambushes" if self._ambusher(dice) else "no ambush"
            working += f", against the {side} {roll}; {_AMBUSH_MARGIN} lower is needed: {outcome}"
        return RollReading(("rolled",), working)

    def play(self, dice: Dice, results: Results) -> None:
        self._brawl.ambusher = self._ambusher(dice)
        self._brawl.ambush_rolls[self.side] = dice[0] + total(self._terms())

    def lapse(self) -> None:
        self.game.uncertainty.doubt_ambush(self._brawl.place)


def lock_in_melee(game: StarterKitGame) -> None:
    """As the close combat phase ends."""
    for place in list(game.forces.contested):
        sides = _infantry_by_side(game, place)
        if not all(sides) or all(unit.is_broken for units in sides for unit in units):
            continue
        for units, enemies in (sides, sides[::-1]):
            for unit in units:
                if unit.is_broken:
                    game.position.mark(unit, Marker.MELEE)
                else:
                    game.forces.set_status(unit, Status.MELEE)
            if all(
                game.uncertainty.may_be(enemy, Doubt.HARMED) for enemy in enemies
            ):  # they may be dead, and the hex free
                cast_doubt(game, units, Doubt.DISENGAGED)
        game.review([place])
