"""Pairs a counter that leaves the map with the one that is put in its place, since they are one unit."""

from collections.abc import Sequence
from typing import Any

from verifier.engine.board_reading import BoardReading
from verifier.vassal.format.piece_state import Change
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.matching import is_marker

_FARTHEST = 3  # steps between the two, for a player who takes the new counter from the palette


def hexes_of(piece: VassalPiece | None, at: SeriesStep) -> tuple[str, ...]:
    """The module's, which the scenario's map may lack."""
    layout = at.log.layout
    if piece is None or piece.spot is None or piece.spot.map != layout.main:
        return ()
    return tuple(layout.place(piece.spot).hexes)


def with_replacements(line: Sequence[SeriesStep], reading: BoardReading[Any]) -> list[list[Change]]:
    """The changes that stand, for each step. A replacement is one change, from one piece to another."""
    steps = [list(at.step.changes) if at.step.changes_stand or not at.number else [] for at in line]
    for index, at in enumerate(line):
        for added in [each for each in steps[index] if not each.before and not is_marker(each.piece)]:
            near = sorted(
                range(max(index - _FARTHEST, 0), index + _FARTHEST + 1), key=lambda each: abs(each - index)
            )
            pairs = (
                (other, gone)
                for other in near
                if other < len(line) and line[other].log is at.log
                for gone in steps[other]
                if _replaces(added.piece, gone, at, reading, is_one_step=other == index)
            )
            if pair := next(pairs, None):
                other, gone = pair
                steps[index].remove(added)
                steps[other].remove(gone)
                steps[min(index, other)].insert(0, Change(gone.before, added.after))
    return steps


def _replaces(
    new: VassalPiece, change: Change, at: SeriesStep, reading: BoardReading[Any], *, is_one_step: bool
) -> bool:
    old, place = change.before, hexes_of(new, at)
    if old is None or is_marker(old):
        return False
    if is_one_step and change.after is None and old.spot == new.spot:  # as the Replace trait does it
        return True
    if not place or hexes_of(old, at) != place or hexes_of(change.after, at) or not at.log.recording.is_vasl:
        return False
    is_clone = bool(new.clone_id()) and new.clone_id() == change.piece.clone_id()
    return is_clone or (
        old.kind.nation == new.kind.nation and reading.may_become(old.face_name(), new.face_name())
    )
