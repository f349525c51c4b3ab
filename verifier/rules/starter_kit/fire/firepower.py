"""What each firer adds to an attack."""

from collections.abc import Sequence
from typing import NamedTuple

from verifier.rules.starter_kit.fire.eligibility import is_long_shot
from verifier.rules.starter_kit.fire.group import FireGroup, Firer
from verifier.rules.starter_kit.fire.table import WHOLE, amount
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.units.counters import Counter, Kind
from verifier.rules.starter_kit.units.pieces import Piece

# By calibre: the column of a hit, and of a critical hit.
MORTAR_COLUMNS = {45: (2, 8), 50: (2, 12), 51: (2, 12), 60: (4, 16)}


class Share(NamedTuple):
    piece: Piece
    firepower: int  # in 64ths
    working: str


def share_of(
    group: FireGroup,
    firer: Firer,
    reach: int,
    targets: Sequence[Piece],
    counter: Counter | None = None,
    *,
    is_pinned: bool = False,
) -> Share:
    """`counter` and `is_pinned` suppose it to be other than the log shows."""
    piece, counter = firer.piece, counter or firer.piece.counter
    printed = MORTAR_COLUMNS[counter.calibre][0] if piece.kind == Kind.MORTAR else counter.firepower
    firepower, working = WHOLE * printed, f"{piece.id} {printed}"
    if piece.kind in (Kind.MORTAR, Kind.DC):
        return Share(piece, firepower, working)
    advancing = group.phase == Phase.ADVANCING_FIRE and piece.kind != Kind.FT
    if reach <= 1 and piece.kind != Kind.FT:
        firepower *= 3 - reach
        working += " x 2 (point blank)" if reach else " x 3 (own hex)"
    for halved, why in (
        (reach > counter.range, "long range"),
        (advancing, "advancing fire"),
        (is_pinned or firer.unit.is_pinned, "pinned"),
        (firer.marker, "it has fired before"),
        (
            firer.unit.is_leader and piece.kind == Kind.MACHINE_GUN and piece not in group.assistants,
            "a lone leader",
        ),
        (is_long_shot(firer, reach, targets), "beyond 16 hexes"),
    ):
        if halved:
            firepower //= 2
            working += f" / 2 ({why})"
    if advancing and counter.assault_fire and reach <= counter.range:
        firepower = -(-firepower // WHOLE) * WHOLE + WHOLE
        working += " + 1, rounded up (assault fire)"
    if working != f"{piece.id} {printed}":
        working += f" = {amount(firepower)}"
    return Share(piece, firepower, working)
