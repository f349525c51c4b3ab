"""The advance after combat. A result sets its time, not the phase."""

from collections.abc import Iterator

from verifier.engine.codes import NOT_DUE
from verifier.engine.conditions import Breach, condition, first_breach
from verifier.engine.entries import Placement
from verifier.engine.entry_types import DESTINATION, EntryType, Role, Wording
from verifier.engine.judgement import Judgement
from verifier.engine.position import Unit, doing
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, adjacent, distance
from verifier.maps.codes import NOT_ADJACENT
from verifier.rules.russia_1812.codes import PRACTICE
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.results import UNKNOWN_RESULT
from verifier.rules.russia_1812.units import Battle, CombatResult, Formation

_ADVANCE = f"{PRACTICE}: advance after combat"


@condition(NOT_DUE, _ADVANCE)
def has_not_attacked(unit: Formation, battle: Battle | None) -> str | None:
    """Only a unit that has attacked in this phase may advance."""
    if battle is None or (unit not in battle.attackers and unit not in battle.followers):
        return "it has made no attack in this phase"
    return None


@condition(NOT_DUE, _ADVANCE)
def not_its_target(game: Russia1812Game, unit: Formation, battle: Battle, place: Hex) -> str | None:
    """An advance is into a hex whose defenders the unit attacked."""
    if place not in battle.defenders_by_hex:
        return f"its attack (entry {battle.entry}) was not on defenders in that hex"
    return None


@condition(NOT_DUE, _ADVANCE)
def has_advanced(game: Russia1812Game, unit: Formation, battle: Battle, place: Hex) -> str | None:
    """A unit advances once for an attack."""
    return "it has already advanced" if unit in battle.advanced else None


@condition(NOT_DUE, _ADVANCE)
def enemy_remains(game: Russia1812Game, unit: Formation, battle: Battle, place: Hex) -> str | None:
    """An advance waits until no enemy is left in the hex."""
    enemies = game.position.enemies_at(place, unit.side)
    return f"{doing(enemies, 'are', 'is')} still there" if enemies else None


@condition(NOT_DUE, _ADVANCE)
def attack_failed(game: Russia1812Game, unit: Formation, battle: Battle, place: Hex) -> str | None:
    """An advance is into a hex that the attack itself emptied."""
    if not battle.unreadable and battle.result in (None, CombatResult.AR, CombatResult.ARS):
        return f"its attack (entry {battle.entry}) did not empty that hex"
    return None


@condition(NOT_DUE, _ADVANCE)
def losses_are_owed(game: Russia1812Game, unit: Formation, battle: Battle, place: Hex) -> str | None:
    """Attackers pay for an exchange before they advance."""
    if unit.exchange and unit.exchange.entry == battle.entry and unit.exchange.debtors():
        return unit.exchange.describe()
    return None


_AFTER_AN_ATTACK = (not_its_target, has_advanced, enemy_remains, attack_failed, losses_are_owed)


@condition(NOT_ADJACENT, _ADVANCE)
def not_one_hex(game: Russia1812Game, unit: Formation, place: Hex) -> Fault | None:
    """An advance is one hex."""
    apart = distance(game.hex_of(unit), place)
    if apart == 1:
        return None
    slip = f"from {game.where(unit)} to {game.names[place]}, {apart} hexes away"
    if not apart:
        slip = f"to {game.where(unit)}, where it already is"
    return not_one_hex.fault(f"{unit.id} advances {slip}; an advance is one hex", ("to",), unit=unit.id)


class AdvanceAfterCombatJudgement(Judgement):
    def __init__(self, game: Russia1812Game, entry: Placement) -> None:
        self.game = game
        self.actors = self.units = game.units_on_map(entry.units)
        self.place = game.hex_named(entry.to, ("to",))
        self.pursuers = [unit for unit in self.units if self._pursues(unit)]
        self.faults = [
            fault for unit in self.units if unit not in self.pursuers and (fault := self._fault(unit))
        ]

    def _pursues(self, unit: Formation) -> bool:
        """Whether it follows up a retreat before combat. The rule for that is not at hand."""
        game = self.game
        return (
            self.place in game.vacated
            and unit.side == game.now.side
            and adjacent(game.hex_of(unit), self.place)
            and not game.position.enemies_at(self.place, unit.side)
            and self._breach(unit) is not None
        )

    def _fault(self, unit: Formation) -> Fault | None:
        game, breach = self.game, self._breach(unit)
        if breach is None:  # after an attack from too far away, the distance has had its finding
            return None
        message = (
            f"{unit.id} advances from {game.where(unit)} to {game.names[self.place]}, but {breach.reason}"
        )
        return not_one_hex.test(game, unit, self.place) or breach.condition.fault(message, unit=unit.id)

    def _battle(self, unit: Formation) -> Battle | None:
        """Its battle in this phase; or an earlier one, whose advance had to wait for a late payment."""
        return unit.battle if unit.battle in self.game.paid_late else self.game.fought.get(unit)

    def _breach(self, unit: Formation) -> Breach | None:
        battle = self._battle(unit)
        breach = first_breach([has_not_attacked], unit, battle)
        if breach or battle is None:
            return breach
        return first_breach(_AFTER_AN_ATTACK, self.game, unit, battle, self.place)

    def apply(self) -> None:
        game, name = self.game, self.game.names[self.place]
        for unit in self.units:
            battle = self._battle(unit)
            if battle:
                battle.advanced.add(unit)
            if why := self._doubt(unit, battle):
                game.uncertainty.take_on_trust(f"{unit.id} advances to {name} {why}", unit.side)
        game.place(self.units, self.place)
        game.entered.add(self.place)

    def _doubt(self, unit: Formation, battle: Battle | None) -> str | None:
        if unit in self.pursuers:
            return "after a retreat before combat"
        if self.faults or battle is None:
            return None
        if battle.unreadable:
            return UNKNOWN_RESULT
        return None if adjacent(self.game.hex_of(unit), self.place) else "from a hex that is not next to it"

    def workings(self) -> Iterator[str]:
        for unit in self.units:
            battle = self._battle(unit)
            after = f", after the {battle.result} of entry {battle.entry}" if battle and battle.result else ""
            yield f"{unit.id} advances from {self.game.where(unit)} to {self.game.names[self.place]}{after}"


def could_advance(game: Russia1812Game, unit: Unit, place: Hex) -> bool:
    if unit.hex is None:
        return False
    return not AdvanceAfterCombatJudgement(game, Placement((unit.id,), game.names[place])).faults


ADVANCE = EntryType(
    "advance",
    Placement.read,
    AdvanceAfterCombatJudgement,
    wording=Wording(
        "advances, advance",
        (DESTINATION._replace(optional=True),),
        "F1 advances 0504",
        needs_units=False,
        other_verbs="advancing, adv",
    ),
    roles=(Role.RELOCATES, Role.CALLED_FOR, Role.ON_BEHALF),
)
