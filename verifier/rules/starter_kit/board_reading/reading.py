"""What the pieces, markers and drags of a VASL game say of its play."""

import re
from collections.abc import Iterator, Sequence

from verifier.engine.board_reading import TOO_FAR, DragType, FaultyDrag, MarkedManner, Reasons
from verifier.engine.entries import Raw
from verifier.engine.position import GOOD_ORDER
from verifier.rules.starter_kit.board_reading.counter_names import CounterReading, face_of
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece

_FIRED = frozenset({Marker.PREP_FIRE, Marker.FIRST_FIRE, Marker.FINAL_FIRE})
_MARKS: dict[str, frozenset[str]] = {  # by the marker's name
    "prep fire": _FIRED,
    "first fire": _FIRED,
    "final fire": _FIRED,
    "pin": frozenset({Marker.PINNED}),
    "dm": frozenset({Marker.DM}),
    "cx": frozenset({Marker.CX}),
    "melee": frozenset({Marker.MELEE}),
    "wound": frozenset({Marker.WOUNDED}),
}
_STATE_MARKER = re.compile(rf"\b({'|'.join(_MARKS)})\b")
_DOUBLE_TIME = MarkedManner("double_time", "double time was assumed, from a CX counter in another hex")


def _is_wounded(unit: Piece) -> bool:
    return Marker.WOUNDED in unit.marks


class StarterKitReading(CounterReading):
    reasons = Reasons(
        unexplained_drag=(
            "a drag may be a retreat, an advance or a correction, and no typed order explains it"
        ),
        still_owed=(
            "a roll, a retreat, a loss or an arrival is still owed, after play that was not understood"
        ),
        combat_in_prose="chat lines that speak of a unit and of an attack or fire, but are not typed orders",
        carried_apart="a weapon is dragged apart from its carrier",
        changed_face=(
            "the board has the unit broken, rallied or replaced, but not by typed orders and their dice"
        ),
        later_timing="a later phase was assumed, which decides what kind of fire the next shot is",
        other_timing="it was judged as the fire of the phase in progress, and not as the kind that was typed",
        blank_map="cover or a road could allow it, on a map with no terrain yet",
    )

    one_hex_move = DragType("advance", Phase.ADVANCE)
    loss = "lose"
    name_keys = ("leader", "defenders")
    codes_resting_on_marks = frozenset(
        {
            *("cannot-fire", "cannot-move", "cannot-rally", "fire-group", "no-target", "not-due"),
            *("rout-path", "hedge-advantage", "moved-twice", "unknown-unit", "wrong-phase", "wrong-side"),
        }
    )

    def has_readable_face(self, unit: Piece) -> bool:
        return unit.is_infantry

    def status_edit(self, name: str, unit: Piece) -> Raw | None:
        is_broken = face_of(name).is_broken
        if is_broken == unit.is_broken:
            return None
        return {"status": "broken", "marks": ["dm"]} if is_broken else {"status": GOOD_ORDER, "marks": []}

    def counter_edit(self, name: str, unit: Piece) -> Raw | None:
        counter = face_of(name).counter
        return {"counter": counter} if counter and counter != unit.counter.name else None

    def unedited_state(self, name: str, unit: Piece) -> str:
        return "wounded" if face_of(name).is_wounded and not _is_wounded(unit) else ""

    def differences(self, name: str, unit: Piece) -> Iterator[str]:
        face = face_of(name)
        if face.is_broken != unit.is_broken:
            yield "broken" if face.is_broken else "unbroken"
        if face.is_wounded != _is_wounded(unit):
            yield "wounded" if face.is_wounded else "unwounded"
        if face.counter and face.counter != unit.counter.name:
            yield f"a {face.counter}"

    def explains_flip(self, old_name: str, new_name: str, unit: Piece) -> bool:
        old, new = face_of(old_name), face_of(new_name)
        if old.is_wounded != new.is_wounded:
            return new.is_wounded == _is_wounded(unit)
        return old != new

    def has_facing(self, unit: Piece) -> bool:
        return unit.face().facing is not None

    def marks_shown_by(self, name: str) -> frozenset[str]:
        found = _STATE_MARKER.search(name)
        return _MARKS[found[1]] if found else frozenset()

    def manner_shown_by(self, name: str) -> MarkedManner | None:
        return _DOUBLE_TIME if re.search(r"\bcx\b", name) else None

    def dice_in(self, button: str, dice: Sequence[int]) -> Sequence[int]:
        if button.startswith("SA "):  # the Starter Kit has no snipers
            return ()
        return dice[:2] if button.endswith(" DR") else dice  # the third die is for dust

    def forced_move(self, unit: Piece) -> DragType | None:
        return DragType("rout", Phase.ROUT) if unit.is_broken else None

    def doubt_about_units(self, drag: FaultyDrag[Piece]) -> str:
        if any(unit.is_vehicle for unit in drag.units):
            return "a vehicle's move needs more than drags to be judged"
        if drag.errors.isdisjoint(TOO_FAR):
            return ""
        if any(drag.ends.get(weapon) != drag.end for unit in drag.units for weapon in unit.weapons):
            return "the unit may have left a weapon behind"
        if _may_be_led(drag):
            return "the unit may have had a leader whose piece is not known"
        return ""

    def doubt_about_marks(self, drag: FaultyDrag[Piece]) -> str:
        has_fired = all(Marker.PREP_FIRE in unit.marks for unit in drag.units)
        is_barred = has_fired or (drag.is_phase_stated and drag.units[0].is_broken)
        is_unsure = drag.may_have_drifted or any(unit.is_pinned for unit in drag.units)
        if "cannot-move" in drag.errors and is_unsure and not is_barred:
            return "the replay has the unit pinned or the like, though the board may not"
        return ""


def _may_be_led(drag: FaultyDrag[Piece]) -> bool:
    """By a leader who is hidden, or who came about in play."""
    unit = drag.units[0]
    in_scenario = {each.id for each in drag.game.scenario.deployments}
    return any(
        (other.hex is None and other.last_hex == unit.hex and not other.is_lost)
        or (other.hex == unit.hex and other.id not in in_scenario)
        for other in drag.game.position.units.values()
        if other.side == unit.side and other.is_leader
    )


BOARD_READING = StarterKitReading(movement_phase=Phase.MOVEMENT)
