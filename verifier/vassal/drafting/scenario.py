"""Drafts a scenario from the first position of a game, and says what it had to assume."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from verifier.engine.board_reading import DraftedSides, ShownPiece
from verifier.engine.entries import Raw
from verifier.engine.ruleset import RuleSet
from verifier.files.codes import too_large, unreadable
from verifier.hexes.coordinates import neighbours
from verifier.hexes.grid import Grid
from verifier.loading.documents import FORMAT_VERSION
from verifier.loading.game_file import load_file
from verifier.orders.names import loosened
from verifier.rules import built_in_rule_sets
from verifier.text.prose import counted, listing
from verifier.vassal.drafting.arrivals import Arrival, Arrivals, PieceTrack
from verifier.vassal.drafting.map import FILL_IN, draft_map
from verifier.vassal.drafting.order import PhaseWheel, PlayOrder
from verifier.vassal.drafting.unit_ids import LONGEST_ID, unit_ids
from verifier.vassal.format.container import about
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import Series, SeriesFile
from verifier.vassal.matching import is_marker

# While a draft has these notes, the logs decide what they leave open.
ORDER_OPEN = "A draft. List the sides in order of play; add terrain, tables and reinforcements."
PLACE_OPEN = 'Give its "setup" or "enters" as on the scenario card, then delete this note.'
_ORDER_KNOWN = "A draft. Add the last turn, the victory conditions and any special rules."

_MOST_OPEN_HEXES = 1_000_000


class DraftScenario(NamedTuple):
    value: dict[str, Any]
    pieces: dict[str, str]  # each unit's id, by its piece's
    is_mapped: Sequence[str]  # the pieces that their names do not match to their units
    hexes: Raw  # the map's names for the module's, if they differ
    rules: RuleSet
    order: PlayOrder
    has_order: bool  # anything in the files shows who plays first
    assumed: list[str]  # each with how to state it
    lacking: list[str]  # the names of units that the rules do not have
    unknown_side: str  # one of which most units are lacking; or empty
    left_out: list[str]  # the names of the other pieces in view
    has_hidden: bool
    as_stacked: Sequence[Raw]  # the units by the first position alone, with no regard to later drags


def draft_scenario(
    series: Series, redactor: Redactor, boards: str | None, *, must_load: bool
) -> DraftScenario:
    """If it `must_load` at once, boards that are not at hand are blank. Raises FileError or InputError."""
    with about(series.logs[0].path):
        return _Drafter(series, redactor, boards, must_load).draft()


def _rules_for(log: SeriesFile) -> RuleSet:
    """The game that is played on VASL's boards, for a save of VASL's; and else the first that is not."""
    is_vasl = log.recording.is_vasl
    return next(rules for rules in built_in_rule_sets() if bool(rules.board_reading().legend) == is_vasl)


class _Drafter:
    def __init__(self, series: Series, redactor: Redactor, boards: str | None, must_load: bool) -> None:
        self._series, self._redactor, self._boards = series, redactor, boards
        self._log = log = series.logs[0]
        self._layout, self._rules = log.layout, _rules_for(log)
        self._reading = self._rules.board_reading()
        self._start = sorted(log.recording.start.values(), key=lambda piece: (len(piece.id), piece.id))
        changes = (change for at in series.line if at.step.changes_stand for change in at.step.changes)
        later = [after for before, after in changes if after and not before]
        self._on_main = [each for each in (*self._start, *later) if self._is_on_main(each)]
        self._seen = [each for each in self._on_main if not redactor.is_hidden(each, self._layout)]
        self._layout.require_hexes([each.spot for each in self._seen if each.spot])
        if log.recording.is_vasl and not self._layout.vasl_boards:
            raise unreadable("it has no board; pick the boards in VASL, and save the game again")
        self._map = draft_map(self._layout, must_load=must_load)
        self._has_sides = any(piece.side() for piece in self._seen)
        self._sides = self._reading.drafted_sides(list(map(self._colour, self._on_main)))

    def _is_on_main(self, piece: VassalPiece) -> bool:
        is_there = piece.spot is not None and piece.spot.map == self._layout.main
        return is_there and not self._redactor.is_unseen(piece, self._layout)

    def _colour(self, piece: VassalPiece) -> tuple[str, str]:
        """A mask hides a piece's name, but is in its nation's colour."""
        return "?" if self._redactor.is_hidden(piece, self._layout) else piece.face_name(), piece.kind.nation

    def _hex_of(self, piece: VassalPiece | None) -> str | None:
        if not (piece and piece.spot and piece.spot.map == self._layout.main):
            return None
        is_hidden = self._redactor.is_hidden(piece, self._layout)
        return None if is_hidden else self._map.name_of(self._layout.place(piece.spot))

    @cached_property
    def _grid(self) -> Grid:
        hexmap = draft_map(self._layout, must_load=True).value
        return load_file(self._log.path, json.dumps(hexmap), boards=self._boards).map.grid

    def _is_edge(self, name: str) -> bool:
        place = self._grid.find(name)
        return place is not None and not all(each in self._grid for each in neighbours(place))

    @cached_property
    def _roster(self) -> list[str]:
        sides = map(self._side_name, self._log.recording.roster.values())
        return [side for side in dict.fromkeys(sides) if side not in ("", "<observer>", "solo", "solitaire")]

    def _side_name(self, written: str) -> str:
        return loosened(self._redactor.text(written))[:LONGEST_ID]

    def _side_of(self, piece: VassalPiece) -> str | None:
        """None unless it is a unit to be drafted."""
        if not self._is_on_main(piece) or self._redactor.is_hidden(piece, self._layout):
            return None
        if not self._reading.drafted_unit(piece.face_name(), piece.kind.nation):
            return None
        if self._sides:
            return self._sides.by_nation.get(piece.kind.nation)
        if self._has_sides:
            return self._side_name(piece.side()) or None
        return next(iter(self._roster), "first") if self._hex_of(piece) and not is_marker(piece) else None

    def _sides_of_module(self) -> DraftedSides:
        """The two that have most units, in the roster's order if it has them."""
        shown = list(filter(None, map(self._side_of, self._seen)))
        common = [side for side, _ in Counter(shown).most_common(2)]
        two = list(dict.fromkeys((*common, *self._roster, "first", "second")))[:2]
        doubt = 'the pieces do not show two sides, so set the "side" of each unit'
        names = sorted(two, key=[*self._roster, *shown, *two].index)
        return DraftedSides(names, {}, "" if len(set(shown)) == 2 else doubt)

    def draft(self) -> DraftScenario:
        reading, recording = self._reading, self._log.recording
        sides = self._sides or self._sides_of_module()
        wheel = PhaseWheel(self._rules, sides.names)
        arrivals = Arrivals(reading, wheel, self._side_of, self._hex_of, self._is_edge)
        arrivals.read(list(filter(self._is_on_main, self._start)), self._series.line)
        tracks, lacking = list(arrivals.tracks.values()), self._lacking()
        if not tracks:
            names = f", and the rules have no {listing(self._names(lacking))}" if lacking else ""
            raise unreadable(f"no unit is in view on its map{names}; save the game once it is set up")
        unplaced = sum(track.arrival is not Arrival.STARTS for track in tracks)
        if unplaced and unplaced * len(self._grid.hexes) > _MOST_OPEN_HEXES:
            raise too_large("its draft", _MOST_OPEN_HEXES, "hexes over all set-up areas")
        named_first = reading.words_for_sides(sides.names).get("".join(recording.scenario_info[:1]).lower())
        order = wheel.order(arrivals.first_to_act, named_first)
        ids, is_mapped = unit_ids(tracks, self._seen, reading, self._redactor)
        units = [self._shown(track, ids[track.piece.id], arrivals, order) for track in tracks]
        unmoved = [each._replace(unit=dict(each.unit), path=each.path[:1]) for each in units]
        reading.finish_draft(unmoved, list(self._markers()), order.start.phase)
        assumed = reading.finish_draft(units, list(self._markers()), order.start.phase)
        options = reading.drafted_options(recording.scenario_info, order.sides) | dict(self._map.options)
        if any("enters" in each.unit or "setup" in each.unit for each in units):
            options |= reading.late_entry
        value = self._document(order, options, [each.unit for each in units])
        named = {*ids, *(each.id for each in lacking)}
        unused = [each for each in self._start if each.spot and each.id not in named]
        in_view = [each for each in unused if not self._redactor.is_hidden(each, self._layout)]
        return DraftScenario(
            value,
            ids,
            is_mapped,
            self._map.renamed,
            self._rules,
            order,
            order.is_stated or arrivals.first_to_act is not None,
            [
                *filter(None, [sides.doubt]),
                *_of_order(order, arrivals),
                *_of_arrivals(units, tracks),
                *assumed,
            ],
            self._names(lacking),
            self._unknown_side(sides, tracks, lacking),
            [self._redactor.name(each, self._layout) for each in in_view],
            len(in_view) < len(unused),
            [each.unit for each in unmoved],
        )

    def _document(self, order: PlayOrder, options: Raw, units: Sequence[Raw]) -> dict[str, Any]:
        value: dict[str, Any] = {
            "version": FORMAT_VERSION,
            "note": _ORDER_KNOWN if order.is_stated else ORDER_OPEN,
            "rules": self._rules.name,
            "sides": list(order.sides),
        }
        if order.start != (1, order.sides[0], self._rules.phases[0]):
            value["start"] = order.start._asdict()
        if options:
            value["options"] = options
        return value | {"map": self._map.value, "units": list(units)}

    def _shown(self, track: PieceTrack, name: str, arrivals: Arrivals, order: PlayOrder) -> ShownPiece:
        piece = track.piece
        values = self._reading.drafted_unit(piece.face_name(), piece.kind.nation) or {}
        unit = {"id": name, "side": track.side, **values}
        if "title" in unit:
            unit["title"] = self._redactor.text(unit["title"])
        if track.arrival is Arrival.STARTS:
            unit["hex"] = track.path[0]
        elif track.arrival is Arrival.ENTERS:
            # Pieces of one stack may be dragged on differently, so each gets the hexes of all.
            others = (each for each in arrivals.tracks.values() if each.arrival is Arrival.ENTERS)
            hexes = {place: None for each in others if each.side == track.side for place in each.first_hexes}
            unit["enters"] = {"turn": max(track.turn or 1, order.start.turn), "hexes": list(hexes)}
        elif track.arrival is Arrival.PARKED and arrivals.has_begun:
            unit["enters"] = {
                "turn": order.start.turn,
                "hexes": list(filter(self._is_edge, self._grid.hexes)),
            }
        else:
            unit["setup"] = {"hexes": list(self._grid.hexes)}
        if self._reading.is_guessed(unit):
            unit["note"] = FILL_IN
        elif "hex" not in unit:
            unit["note"] = PLACE_OPEN
        return self._in_its_pile(piece, unit, track.path)

    def _in_its_pile(self, piece: VassalPiece, unit: dict[str, Any], path: Sequence[str]) -> ShownPiece:
        height = self._log.recording.start_heights.get(piece.id, -1)
        return ShownPiece(piece.face_name(), unit, piece.spot, height, path)

    def _markers(self) -> Iterator[ShownPiece]:
        for piece in self._start:
            if self._reading.is_marker_name(piece.face_name()) and (place := self._hex_of(piece)):
                yield self._in_its_pile(piece, {}, [place])

    def _lacking(self) -> list[VassalPiece]:
        """Counters of a nation that are no markers, and none of the game's units."""
        return [
            piece
            for piece in self._seen
            if self._sides
            and (piece.kind.nation in self._sides.by_nation or self._reading.counter_in(piece.face_name()))
            and not (self._side_of(piece) or self._reading.is_marker_name(piece.face_name()))
            and piece.face_name() != "?"
        ]

    def _names(self, pieces: Sequence[VassalPiece]) -> list[str]:
        """Each with its side, since the other side's counter of that name may well be known."""
        by_nation = self._sides.by_nation if self._sides else {}
        names = (
            f"{by_nation.get(each.kind.nation, '')} {self._redactor.name(each, self._layout)}"
            for each in pieces
        )
        return sorted({name.strip() for name in names})

    def _unknown_side(
        self, sides: DraftedSides, tracks: Sequence[PieceTrack], lacking: Sequence[VassalPiece]
    ) -> str:
        known = Counter(track.side for track in tracks)
        fighting = (piece for piece in lacking if self._reading.counter_in(piece.face_name()))  # not radios
        unknown = Counter(sides.by_nation.get(piece.kind.nation) for piece in fighting)
        return next((side for side in sides.names if unknown[side] > known[side]), "")


def _of_order(order: PlayOrder, arrivals: Arrivals) -> Iterator[str]:
    if not order.is_stated:
        why = "as it acts first" if arrivals.first_to_act == order.sides[0] else "by a guess"
        yield f'order of play: {order.sides[0]} is first, {why}; state it with "sides" and "start"'


def _of_arrivals(units: Sequence[ShownPiece], tracks: Sequence[PieceTrack]) -> Iterator[str]:
    names: dict[Arrival, list[str]] = {}
    for shown, track in zip(units, tracks, strict=True):
        if "carried_by" not in shown.unit:
            names.setdefault(track.arrival, []).append(shown.unit["id"])
    assumed = {
        Arrival.SETS_UP: 'set-up: {} could set up anywhere; state the area with "setup"',
        Arrival.ENTERS: 'entry: {} could enter where and when the logs have it; state that with "enters"',
        Arrival.PARKED: 'beside the board: {} may set up or enter; state which with "setup" or "enters"',
    }
    for arrival, text in assumed.items():
        if ids := names.get(arrival):
            yield text.format(f"{counted(len(ids), 'unit')} ({listing(ids, most=6)})")
