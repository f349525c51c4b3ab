"""Tells markers, overlays and drawing aids from units, with no scenario to go by."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from verifier.engine.board_reading import BoardReading
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.recording import Recording

_AIDS = re.compile(r"label|arrow|\b(turn|phase|perimeter|compass|north|set-?up|entry|exit|victory|vc)\b")


@cache
def _vasl_reading() -> BoardReading[Any]:
    from verifier.rules import built_in_rule_sets  # an audit seldom needs any rules

    return next(each for rules in built_in_rule_sets() if (each := rules.board_reading()).legend)


def markers_among(pieces: Collection[VassalPiece], recording: Recording) -> set[str]:
    """The ids of those that are surely no units. A piece that is listed twice must be a marker both times."""
    if recording.is_vasl:
        units = [piece for piece in pieces if _may_be_vasl_unit(piece)]
    else:
        others = recording.start.values()
        has_sides = len({piece.side() for piece in others} - {""}) > 1
        most_stack = 2 * sum(piece.kind.stacks for piece in others) > len(others)
        units = [
            piece
            for piece in pieces
            if piece.side() or not (has_sides or (most_stack and not piece.kind.stacks))
        ]
    # To call a hidden piece a marker would give it away.
    units += (piece for piece in pieces if piece.mask() is not None or piece.is_invisible())
    return {piece.id for piece in pieces} - {piece.id for piece in units}


def _may_be_vasl_unit(piece: VassalPiece) -> bool:
    reading, name = _vasl_reading(), piece.face_name()
    if reading.counter_in(name) or piece.properties().get("dbcountertype") == "unit":
        return True
    return bool(piece.kind.nation) and not (reading.is_marker_name(name) or is_cleared(piece))


def is_aid(piece: VassalPiece) -> bool:
    """Of a piece of VASL's: a label, an arrow, the phase wheel or the like, which says nothing of a hex."""
    return bool(_AIDS.search(piece.kind.name.lower()) or _AIDS.search(piece.face_name()))


def is_cleared(piece: VassalPiece) -> bool:
    """Of a marker of VASL's: whether the rules take it away in the course of play."""
    legend = _vasl_reading().legend
    return bool(legend and re.search(legend.cleared_markers, piece.face_name()))


def is_overlay(piece: VassalPiece) -> bool:
    """Of a piece of VASL's. Not every overlay says that it is one, but none of them stacks."""
    legend, name = _vasl_reading().legend, piece.face_name()
    properties = piece.properties()
    if properties.get("dbcountertype") == "unit" or is_aid(piece):
        return False
    if legend and re.search(legend.terrain_pieces, name):
        return True
    return ("overlay" in properties or "overlay" in name or not piece.kind.stacks) and not is_cleared(piece)
