"""The ids of drafted units."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from verifier.engine.board_reading import BoardReading
from verifier.orders.names import loosened
from verifier.vassal.drafting.arrivals import PieceTrack
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.redactor import Redactor

LONGEST_ID = 40


def unit_ids(
    tracks: Sequence[PieceTrack], seen: Sequence[VassalPiece], reading: BoardReading[Any], redactor: Redactor
) -> tuple[dict[str, str], list[str]]:
    """Each unit's id by its piece's, and the pieces that had no label or name of their own to give it."""
    uses = Counter(name for piece in seen for name in {*map(loosened, (*piece.labels(), piece.kind.name))})
    taken, numbers, ids, numbered = set(uses), Counter[str](), {}, []
    for track in tracks:
        piece = track.piece
        names = piece.labels()
        if not reading.has_counters:  # whose names are those of a kind of unit
            names.append(piece.kind.name.strip())
        usable = (name for name in names if 0 < len(name) <= LONGEST_ID and redactor.text(name) == name)
        name = next((name for name in usable if uses[loosened(name)] == 1), None)
        if name is None:
            initial = track.side[:1].upper()
            while name is None or loosened(name) in taken:
                numbers[initial] += 1
                name = f"{initial}U{numbers[initial]}"  # unlike any hex's name
            numbered.append(piece.id)
        ids[piece.id] = name
    return ids, numbered
