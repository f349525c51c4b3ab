"""Who takes part in a shot, in what role, and at whom."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from verifier.engine.conditions import Condition, cites
from verifier.engine.position import doing
from verifier.hexes.coordinates import Hex, distance, neighbours
from verifier.rules.starter_kit.dice_roll import Term
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.ability import unable
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.records import Approach, TurnRecord, Usage
from verifier.rules.starter_kit.units.counters import MMC_KINDS, Counter, Kind
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Infantry, Piece
from verifier.text.prose import listing

COWERED = "cowered"
SMALL_ARMS = frozenset({*MMC_KINDS, Kind.MACHINE_GUN})
_NO_BREAKDOWN = frozenset({Kind.DC, Kind.GUN})  # a charge has duds instead, and a gun's roll is not read


class Firer(NamedTuple):
    piece: Piece  # a unit using its own firepower, or a weapon
    unit: Piece  # who fires it
    hex: Hex
    reach: int  # the range to the target
    marker: Marker | None  # First Fire or Final Fire, if this is a repeat shot
    # As the log shows them. A variant of the shot supposes others.
    counter: Counter
    is_pinned: bool


class SupposedShot(NamedTuple):
    """Defensive fire that nobody has declared, but that a side might."""

    phase: Phase
    movers: Sequence[Piece] = ()  # as if they had just entered the target hex


def defensive_marker(piece: Piece) -> Marker | None:
    if not piece.marks:
        return None
    if Marker.FINAL_FIRE in piece.marks:
        return Marker.FINAL_FIRE
    return Marker.FIRST_FIRE if Marker.FIRST_FIRE in piece.marks else None


@cites("Starter Kit 4.0")
def capacity(unit: Piece) -> int:
    """A squad fires two things in a turn, its own firepower being one; any other unit fires one."""
    return 2 if unit.kind == Kind.SQUAD else 1


def usage_of(game: StarterKitGame, unit: Piece) -> Usage:
    return _usage_in(game.turn, unit)


def _usage_in(turn: TurnRecord, unit: Piece) -> Usage:
    """A unit that is marked, with nothing on record, is taken to have used its own firepower."""
    usage = turn.usage.get(unit)
    if usage is None:
        usage = Usage()
        if unit.is_mmc and defensive_marker(unit):
            usage.own = 0
    return usage


def since(game: StarterKitGame, piece: Piece) -> str:
    """Words that point to its latest shot, if the log has one."""
    entry = game.turn.fired_at.get(piece)
    return f" (entry {entry})" if entry else ""


def chains(hexes: Sequence[Hex]) -> list[list[Hex]]:
    """The hexes, parted into runs of adjacent ones."""
    found, apart = [], set(hexes)
    for first in hexes:
        if first in apart:
            apart.remove(first)
            joined = [first]
            for place in joined:  # it grows as the chain does
                links = apart.intersection(neighbours(place))
                apart -= links
                joined += links
            found.append(joined)
    return found


class FireGroup:
    def __init__(
        self, game: StarterKitGame, units: Sequence[Piece], target: Hex, supposed: SupposedShot | None = None
    ) -> None:
        self.game, self.units, self.target = game, units, target
        self.side = units[0].side
        self.is_supposed = supposed is not None
        self.defending = self.is_supposed or self.side != game.now.side
        self.phase = supposed.phase if supposed else self._phase_meant()
        self.at_movers = self.phase == Phase.MOVEMENT
        self.is_advancing = not self.defending and self.phase == Phase.ADVANCING_FIRE
        self.approach = Approach() if supposed else game.approach
        # A side that is yet to become the defender will have a new player turn, with nothing fired in it.
        self._turn = TurnRecord() if supposed and self.side == game.now.side else game.turn
        self.targets = supposed.movers if supposed and self.at_movers else self._units_hit()
        self.firers: list[Firer] = []
        for unit in units:  # one by one, since a weapon's marker turns on those listed before it
            if not unit.is_leader:
                self.firers.append(self._firer(unit))
        self.hexes = list(dict.fromkeys([firer.hex for firer in self.firers] or map(game.hex_of, units)))
        self.crew = list(dict.fromkeys([firer.unit for firer in self.firers]))
        # Those that have a rate of fire to keep, or can break down.
        self.weapons = [
            each for each in self.firers if each.piece.is_weapon and each.piece.kind not in _NO_BREAKDOWN
        ]
        self.directors: list[Infantry] = []
        self.assistants: dict[Piece, Infantry] = {}  # the second leader at each machine gun
        for unit in units:
            if unit.is_leader and isinstance(unit, Infantry) and unit not in self.crew:
                self._employ(unit)

    @property
    def is_placed_charge(self) -> bool:
        return self.units[0] in self.game.weapons.charges

    @property
    def subject(self) -> str:
        names = self.game.names
        if self.hexes == [self.target] and self.is_placed_charge:
            return f"{doing(self.units, 'explode')} in {names[self.target]}"
        posts = listing(names[place] for place in self.hexes)
        return f"{doing(self.units, 'fire')} from {posts} at {names[self.target]}"

    def _phase_meant(self) -> Phase:
        """The present phase; or, for a shot out of turn, the one that was most likely meant."""
        phase = self.game.now.phase
        if self.defending:
            return Phase.MOVEMENT if phase == Phase.MOVEMENT else Phase.DEFENSIVE_FIRE
        return Phase.PREP_FIRE if phase in (Phase.RALLY, Phase.PREP_FIRE) else Phase.ADVANCING_FIRE

    @cites("Starter Kit 3.2 and 3.8")
    def _units_hit(self) -> Sequence[Piece]:
        """Fire hits every enemy in the hex; only the movers in the movement phase; both sides of a melee."""
        game = self.game
        enemies = game.position.enemies_at(self.target, self.side)
        if self.at_movers:
            return [unit for unit in enemies if unit in game.moving]
        if any(unit.in_melee for unit in enemies):
            return [unit for unit in game.position.at(self.target) if unit.holds_ground]
        return enemies

    def _firer(self, piece: Piece) -> Firer:
        game, unit = self.game, piece
        if piece.is_weapon and piece not in game.weapons.charges:
            unit = game.weapons.holder_of(piece) or piece
        marker = None
        if self.defending:
            marker = defensive_marker(piece)
            if marker is None and piece is not unit and unit.marks:
                marker = self._holders_marker(piece, unit)
        place = game.hex_of(piece)
        return Firer(piece, unit, place, distance(place, self.target), marker, piece.counter, unit.is_pinned)

    @cites("Starter Kit 3.3.3")
    def _holders_marker(self, weapon: Piece, unit: Piece) -> Marker | None:
        """A unit with no shot left can take up another weapon only for a repeat shot."""
        usage = self.usage_of(unit)
        may_repeat = self.at_movers or (weapon.kind == Kind.MACHINE_GUN and unit.is_mmc)
        taken_up = set(self.fired_by(unit)) - {unit, *usage.weapons}
        if may_repeat and weapon not in usage.weapons and usage.count + len(taken_up) >= capacity(unit):
            return defensive_marker(unit)
        return None

    def _employ(self, leader: Infantry) -> None:
        beside = [firer for firer in self.firers if firer.hex == leader.hex]
        if all(firer.unit.is_leader for firer in beside):
            for firer in beside:
                if firer.piece.kind == Kind.MACHINE_GUN and firer.piece not in self.assistants:
                    self.assistants[firer.piece] = leader
                    return
        self.directors.append(leader)

    def usage_of(self, unit: Piece) -> Usage:
        return _usage_in(self._turn, unit)

    def fired_by(self, unit: Piece) -> list[Piece]:
        """What it uses in this shot. It stands for its own firepower itself."""
        return [firer.piece for firer in self.firers if firer.unit is unit]

    @cites("Starter Kit 3.2.2")
    def leadership(self, hexes: Collection[Hex]) -> Term | None:
        """A group is directed only if it has a leader in every hex, and the worst modifier counts."""
        best: dict[Hex | None, Term] = {}
        for leader in self.directors:
            if leader.hex in hexes and not leader.is_pinned and not unable(self.game, leader):
                term = (leader.leadership, f"leader {leader.id} in {self.game.where(leader)}")
                best[leader.hex] = min(term, best.get(leader.hex, term))
        return max(best.values()) if best and len(best) == len(hexes) else None

    def exhausted(self, hexes: Collection[Hex]) -> list[Piece]:
        """Those in these hexes who are CX, and fire or direct."""
        directing = [leader for leader in self.directors if not leader.is_pinned]
        taking_part = (*self.crew, *self.assistants.values(), *directing)
        return [unit for unit in taking_part if unit.marks and Marker.CX in unit.marks and unit.hex in hexes]


FirerCondition = Condition[[FireGroup, Firer], str | None]
