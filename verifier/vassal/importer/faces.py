"""What a piece's face says of its unit, and where the replay says otherwise."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from verifier.engine.position import Unit
from verifier.orders.names import loosened
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.matching import counter_of

_FOLLOWS_PROPERTY = 22  # the field of a layer that changes with no command


class PieceFace(NamedTuple):
    """As VASL names its infantry."""

    is_broken: bool
    is_wounded: bool
    counter: str


def has_known_face(unit: Unit, at: SeriesStep) -> bool:
    return at.log.recording.is_vasl and getattr(unit, "is_infantry", False)


def face_of(piece: VassalPiece) -> PieceFace:
    name = piece.shown_name(labelled=False).lower()
    return PieceFace("broken" in name, bool(re.search(r"\b(wnd|wounded)\b", name)), counter_of(piece))


def differences(piece: VassalPiece, unit: Unit) -> Iterator[str]:
    """Of VASL infantry. Each is what the board has, and the replay has not."""
    face = face_of(piece)
    if face.is_broken != (unit.status == "broken"):
        yield "broken" if face.is_broken else "unbroken"
    if face.is_wounded != ("wounded" in unit.marks):
        yield "wounded" if face.is_wounded else "unwounded"
    if face.counter and face.counter != unit.details()["counter"]:
        yield f"a {face.counter}"


def _states(piece: VassalPiece, *kinds: str) -> list[str]:
    return [state for trait, state in piece.traits() if trait.kind in kinds]


def _layers(piece: VassalPiece) -> list[str]:
    return [
        state.partition(";")[0]
        for trait, state in piece.traits()
        if trait.kind in ("emb", "emb2") and trait.field(_FOLLOWS_PROPERTY) != "true"
    ]


def _counts(piece: VassalPiece) -> list[str]:
    """Its dynamic properties, which may hold its strength. VASL keeps the last mover in "Owner"."""
    return [state for trait, state in piece.traits() if trait.kind == "PROP" and trait.field(1) != "Owner"]


def is_flipped(before: VassalPiece, after: VassalPiece) -> bool:
    """Many modules give a counter's back no name of its own."""
    if before.state == after.state and before.kind is after.kind:
        return False
    if before.kind.name != after.kind.name or _layers(before) != _layers(after):
        return True
    return before.spot == after.spot and _counts(before) != _counts(after)  # a drag sets some by itself


def is_changed(before: VassalPiece, after: VassalPiece) -> bool:
    return is_flipped(before, after) or before.labels() != after.labels()


def _is_turned(before: VassalPiece, after: VassalPiece, unit: Unit) -> bool:
    """Players also turn a unit with no facing, to show that it has moved."""
    return _states(before, "rotate") != _states(after, "rotate") and bool(unit.details().get("facing"))


def _is_relabelled(before: VassalPiece, after: VassalPiece, unit: Unit) -> bool:
    """A label may record a loss. One that only names the unit does not."""
    return any(loosened(label) != loosened(unit.id) for label in {*before.labels()} ^ {*after.labels()})


def _is_understood(old: PieceFace, new: PieceFace, unit: Unit) -> bool:
    if old.is_wounded != new.is_wounded:
        return new.is_wounded == ("wounded" in unit.marks)
    return old != new


def unread_change(before: VassalPiece, after: VassalPiece, unit: Unit, *, is_followed: bool) -> str:
    """Empty if there is none. `is_followed` says that the replay has taken a break or a counter from it."""
    is_read = is_followed and _is_understood(face_of(before), face_of(after), unit)
    if is_flipped(before, after) and not is_read:
        return "flipped or replaced"
    if _is_turned(before, after, unit):
        return "turned"
    return "given another label" if _is_relabelled(before, after, unit) else ""
