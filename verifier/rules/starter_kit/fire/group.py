"""Who takes part in a shot, and in what role."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.engine.position import ids
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, neighbours
from verifier.rules.starter_kit.codes import FIRE_GROUP
from verifier.rules.starter_kit.dice_roll import Term
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.ability import unable
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.records import Usage
from verifier.rules.starter_kit.units.counters import MMC_KINDS, Kind
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Infantry, Piece, infantry_in

COWERED = "cowered"
SMALL_ARMS = (*MMC_KINDS, Kind.MACHINE_GUN)


class Firer(NamedTuple):
    piece: Piece  # a unit using its own firepower, or a weapon
    unit: Piece  # who fires it
    hex: Hex
    marker: str | None  # First Fire or Final Fire, if this is a repeat shot


def defensive_marker(piece: Piece) -> str | None:
    return (
        Marker.FINAL_FIRE
        if Marker.FINAL_FIRE in piece.marks
        else Marker.FIRST_FIRE
        if Marker.FIRST_FIRE in piece.marks
        else None
    )


def capacity(unit: Piece) -> int:
    """How many things a unit may fire in a turn, its own firepower being one."""
    return 2 if unit.kind == Kind.SQUAD else 1


def usage_of(game: StarterKitGame, unit: Piece) -> Usage:
    """A unit that is marked, with nothing on record, is taken to have used its own firepower."""
    usage = game.turn.usage.get(unit)
    if usage is None:
        usage = Usage()
        if unit.is_mmc and unit.marks and defensive_marker(unit):
            usage.own = 0
    return usage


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
    def __init__(self, game: StarterKitGame, units: Sequence[Piece]) -> None:
        self.game = game
        self.units = units
        self.side = units[0].side
        self.phase = self._phase()
        self.defending = self.side != game.now.side
        self.firers: list[Firer] = []
        for unit in units:
            if not unit.is_leader:
                self.firers.append(self._firer(unit))
        self.hexes = list(dict.fromkeys([firer.hex for firer in self.firers] or map(game.hex_of, units)))
        self.crew = list(dict.fromkeys([firer.unit for firer in self.firers]))
        self.directors: list[Infantry] = []
        self.assistants: dict[Piece, Infantry] = {}  # the second leader at each machine gun
        for unit in infantry_in(units):
            if unit.is_leader and unit not in self.crew:
                self._employ(unit)
        kinds = {firer.piece.kind for firer in self.firers}
        self.weapon = next((kind for kind in (Kind.MORTAR, Kind.DC, Kind.FT) if kinds == {kind}), None)

    def _phase(self) -> Phase:
        """The present phase; or, for a shot out of turn, the one that was most likely meant."""
        now = self.game.now
        if self.side != now.side:
            return Phase.MOVEMENT if now.phase == Phase.MOVEMENT else Phase.DEFENSIVE_FIRE
        return Phase.PREP_FIRE if now.phase in (Phase.RALLY, Phase.PREP_FIRE) else Phase.ADVANCING_FIRE

    def _firer(self, piece: Piece) -> Firer:
        unit = piece if piece in self.game.weapons.charges else self.game.weapons.holder_of(piece) or piece
        marker = defensive_marker(piece) if self.defending and piece.marks else None
        if marker is None and self.defending and piece is not unit and unit.marks:
            # A unit with no shot left can take up another weapon only for a repeat shot.
            usage = usage_of(self.game, unit)
            may_repeat = self.phase == Phase.MOVEMENT or (piece.kind == Kind.MACHINE_GUN and unit.is_mmc)
            taken_up = {each.piece for each in self.firers if each.unit is unit} - {unit, *usage.weapons}
            if may_repeat and piece not in usage.weapons and usage.count + len(taken_up) >= capacity(unit):
                marker = defensive_marker(unit)
        return Firer(piece, unit, self.game.hex_of(piece), marker)

    def _employ(self, leader: Infantry) -> None:
        beside = [firer for firer in self.firers if firer.hex == leader.hex]
        if all(firer.unit.is_leader for firer in beside):
            for firer in beside:
                if firer.piece.kind == Kind.MACHINE_GUN and firer.piece not in self.assistants:
                    self.assistants[firer.piece] = leader
                    return
        self.directors.append(leader)

    def leadership(self, hexes: Sequence[Hex]) -> Term | None:
        """The modifier for the firers in these hexes, if every one of them has a leader to direct it."""
        best: dict[Hex | None, Term] = {}
        for leader in self.directors:
            if leader.hex in hexes and not leader.is_pinned and not unable(self.game, leader):
                term = (leader.leadership, f"leader {leader.id} in {self.game.where(leader)}")
                best[leader.hex] = min(term, best.get(leader.hex, term))
        return max(best.values()) if best and len(best) == len(hexes) else None

    def exhausted(self, hexes: Sequence[Hex]) -> list[Piece]:
        """Those in these hexes who are CX, and fire or direct."""
        directing = [leader for leader in self.directors if not leader.is_pinned]
        taking_part = (*self.crew, *self.assistants.values(), *directing)
        return [unit for unit in taking_part if Marker.CX in unit.marks and unit.hex in hexes]

    def faults(self) -> Iterator[Fault]:
        if len(self.units) > 1 and (why := self._bar()):
            yield FIRE_GROUP.fault(f"{ids(self.units)} cannot fire as a group: {why}", ("units",))

    def _bar(self) -> str | None:
        names = self.game.names
        for firer in self.firers if len(self.firers) > 1 else ():
            if firer.piece.kind not in SMALL_ARMS:
                return f"{firer.piece.id} ({firer.piece.counter.name}) fires alone"
        joined, *apart = chains(self.hexes)
        if apart:
            return f"no chain of firers joins {names[joined[0]]} to {names[min(map(min, apart))]}"
        for unit in self.units:
            if unit.hex not in self.hexes:
                return f"{unit.id} ({self.game.where(unit)}) is not in a hex with any firer"
        return None
