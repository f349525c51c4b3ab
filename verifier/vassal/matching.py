"""Which piece is which unit: by the mapping, then by label or name, then by where it starts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from verifier.engine.board_reading import BoardReading
from verifier.engine.entries import NOTHING
from verifier.engine.game import Game
from verifier.engine.position import Unit
from verifier.hexes.coordinates import Hex
from verifier.orders.names import loosened
from verifier.text.spelling import trimmed
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.mapping import NameMapping

Locate = Callable[[VassalPiece], Hex | None]


def is_marker(piece: VassalPiece) -> bool:
    return not piece.kind.stacks or piece.properties().get("dbcountertype", "unit") != "unit"


class Matching:
    def __init__(self, game: Game[Any], reading: BoardReading[Any], mapping: NameMapping) -> None:
        self._game, self._reading = game, reading
        self._given = {loosened(key): unit for key, unit in mapping.pieces.items()}
        self._by_name: dict[str, list[Unit]] = {}
        for raw in game.scenario.document["units"]:
            unit = game.position.units[trimmed(raw["id"])]
            for name in {loosened(unit.id), loosened(raw.get("title", unit.id))}:
                self._by_name.setdefault(name, []).append(unit)
        self.units: dict[str, Unit] = {}  # by the piece's id
        self.ever_matched: dict[str, str] = {}  # the same, as ids, and with the pieces that are gone
        self.pieces: dict[Unit, VassalPiece] = {}  # as each now is
        self.sides: dict[str, str] = {}  # the scenario's, by the module's name for each
        self.markers: set[str] = set()  # by the mapping's word
        self._released: set[Unit] = set()  # a like counter that comes later is not taken for one of these
        self._is_opening = True

    def bind(self, piece: VassalPiece, unit: Unit) -> None:
        self.units[piece.id], self.pieces[unit] = unit, piece
        self.ever_matched[piece.id] = unit.id
        if side := loosened(piece.side()):
            self.sides.setdefault(side, unit.side)

    def release(self, piece: VassalPiece) -> None:
        unit = self.units.pop(piece.id)
        del self.pieces[unit]
        self._released.add(unit)

    def adopt(
        self, pieces: Iterable[VassalPiece], locate: Locate, heights: Mapping[str, int] = NOTHING
    ) -> None:
        """Match what can be matched of pieces that have come into view together.

        `heights` are their places in their stacks, from the bottom, which show who carries what.
        """
        fresh = sorted(pieces, key=lambda piece: (len(piece.id), piece.id))
        # Where two pieces claim one unit, it is the one that stands in its hex.
        for claim in (self._mapped, self._labelled, self._named):
            for must_be_there in (True, False):
                for piece in self._unmatched(fresh):
                    place = locate(piece)
                    units = [unit for unit in claim(piece, place) if unit not in self.pieces]
                    there = [unit for unit in units if unit.hex == place]
                    if there or (len(units) == 1 and not must_be_there):
                        self.bind(piece, (there or units)[0])
        if heights:
            self._by_load(fresh, locate, heights)
        by_hex: dict[Hex | None, list[VassalPiece]] = {}
        for piece in self._unmatched(fresh):
            by_hex.setdefault(locate(piece), []).append(piece)
        for place, stack in by_hex.items():
            if place is not None and self._is_opening:
                self._by_place(stack, self._game.position.at(place))
        self._by_counter(self._unmatched(fresh), locate)
        self._is_opening = False

    def _unmatched(self, pieces: Sequence[VassalPiece]) -> list[VassalPiece]:
        return [piece for piece in pieces if piece.id not in self.units and piece.id not in self.markers]

    def _mapped(self, piece: VassalPiece, place: Hex | None) -> Sequence[Unit]:
        if not self._given:
            return ()
        names = [*piece.labels(), piece.shown_name(), piece.kind.name]
        placed = [f"{name}@{self._game.names[place]}" for name in names] if place is not None else []
        key = next((key for key in map(loosened, (piece.id, *placed, *names)) if key in self._given), None)
        if key is None:
            return ()
        if (unit := self._given[key]) is None:
            self.markers.add(piece.id)
            return ()
        return [self._game.position.units[unit]]

    def _labelled(self, piece: VassalPiece, place: Hex | None) -> Sequence[Unit]:
        return [unit for label in piece.labels() for unit in self._by_name.get(loosened(label), ())]

    def _named(self, piece: VassalPiece, place: Hex | None) -> Sequence[Unit]:
        names = (piece.shown_name(), piece.shown_name(labelled=False), piece.kind.name)
        return next(filter(None, (self._by_name.get(loosened(name)) for name in names)), ())

    def _agrees(self, piece: VassalPiece, unit: Unit) -> bool:
        """Whether nothing on the piece speaks against it."""
        side = loosened(piece.side())
        side = side if side in self._game.scenario.calendar.sides else self.sides.get(side, unit.side)
        return side == unit.side and self._reading.could_be_of(piece.kind.nation, unit)

    def _counter_on(self, piece: VassalPiece) -> str:
        return self._reading.counter_in(piece.face_name())

    def _has_counter(self, piece: VassalPiece, unit: Unit) -> bool:
        printed = self._counter_on(piece)
        return bool(printed) and printed == self._reading.counter_of(unit) and self._agrees(piece, unit)

    def _by_load(self, pieces: Sequence[VassalPiece], locate: Locate, heights: Mapping[str, int]) -> None:
        """Like counters in one place are told apart by what they carry, which lies just above each."""
        reading, units = self._reading, self._game.position.units.values()
        carried = {reading.counter_of(each) for unit in units for each in reading.carried_by(unit)}
        loads: dict[str, list[VassalPiece]] = {}
        tops: dict[object, VassalPiece] = {}
        stacked = [piece for piece in pieces if piece.id in heights and self._counter_on(piece)]
        for piece in sorted(stacked, key=lambda piece: heights[piece.id]):
            if self._counter_on(piece) not in carried:
                tops[piece.spot], loads[piece.id] = piece, []
            elif piece.spot in tops:
                loads[tops[piece.spot].id].append(piece)
        for piece in self._unmatched(stacked):
            if piece.id in loads and (unit := self._carrier_of(loads[piece.id], piece, locate(piece))):
                self.bind(piece, unit)
        for holder, load in loads.items():
            for unit in reading.carried_by(self.units[holder]) if holder in self.units else ():
                alike = (piece for piece in self._unmatched(load) if self._has_counter(piece, unit))
                if unit not in self.pieces and (found := next(alike, None)):
                    self.bind(found, unit)

    def _carrier_of(self, load: Sequence[VassalPiece], piece: VassalPiece, place: Hex | None) -> Unit | None:
        reading, position = self._reading, self._game.position
        waiting = (unit for unit in position.units.values() if unit.awaits_arrival)
        there = [*(position.at(place) if place is not None else ()), *waiting]
        alike = [unit for unit in there if unit not in self.pieces and self._has_counter(piece, unit)]
        alike = [unit for unit in alike if unit.hex == place] or [
            unit for unit in alike if place in unit.deployment.area
        ]
        shown = sorted(map(self._counter_on, load))
        fitting = (
            unit
            for unit in alike
            if sorted(map(reading.counter_of, reading.carried_by(unit))) == shown
            and reading.looks_like(piece.face_name(), unit)
        )
        return next(fitting, None)

    def _by_place(self, stack: Sequence[VassalPiece], there: Sequence[Unit]) -> None:
        for must_look_alike in (True, False):
            for piece in self._unmatched(stack):
                alike = [unit for unit in there if unit not in self.pieces and self._has_counter(piece, unit)]
                if must_look_alike:
                    alike = [unit for unit in alike if self._reading.looks_like(piece.face_name(), unit)]
                if alike:
                    self.bind(piece, alike[0])
        units = [unit for unit in there if unit not in self.pieces and not unit.is_built_in]
        if len(units) != 1:
            return
        likely = [
            piece
            for piece in self._unmatched(stack)
            if not is_marker(piece) and self._agrees(piece, units[0]) and not self._counter_on(piece)
        ]
        if len(likely := [piece for piece in likely if piece.side()] or likely) == 1:
            self.bind(likely[0], units[0])

    def _by_counter(self, pieces: Sequence[VassalPiece], locate: Locate) -> None:
        """Units that arrive, come into view or come about in play have no starting hex to be known by."""
        printed = [piece for piece in pieces if self._counter_on(piece)]
        if not printed:
            return
        units = self._game.position.units.values()
        waiting = [unit for unit in units if unit not in self.pieces and unit not in self._released]
        waiting.sort(key=lambda unit: unit.deployment.arrives or 0)
        for piece in printed:
            place = locate(piece)
            near = (unit for unit in waiting if unit not in self.pieces and unit.hex in (None, place))
            if alike := [unit for unit in near if self._has_counter(piece, unit)]:
                alike.sort(key=lambda unit: self._reading.poses.is_other_model(piece.face_name(), unit))
                self.bind(piece, next((unit for unit in alike if place in unit.deployment.area), alike[0]))
