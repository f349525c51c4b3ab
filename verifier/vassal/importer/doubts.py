"""Whether drags that break a rule may be the fault of the import, and not of the player."""

from collections.abc import Mapping, Sequence

from verifier.engine.board_reading import TOO_FAR, FaultyDrag
from verifier.engine.position import Unit
from verifier.hexes.coordinates import Hex, neighbours
from verifier.vassal.importer.blame import Watched
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.journeys import DraggedPath
from verifier.vassal.importer.observations import Stop
from verifier.vassal.importer.phase_tracker import PhaseTracker

_CUT_SHORT = "the search for a legal reading was cut short"


def doubt_about(
    writer: EntryWriter,
    phases: PhaseTracker,
    found: DraggedPath,
    units: Sequence[Unit],
    stops: Sequence[Stop],
    ends: Mapping[Unit, Hex | None],
) -> str:
    """The first reason to doubt the fault; or empty. `ends` are of all the drags made with these."""
    reading, end = writer.reading, stops[-1].hex
    drag = FaultyDrag(writer.game, units, found.errors, end, ends, phases.is_exact, writer.may_have_drifted)
    why = (
        reading.doubt_about_units(drag)
        or _about_place(writer, found, units, stops)
        or _about_turn(phases, found)
        or _about_company(writer, found, units)
        or reading.doubt_about_marks(drag)
    )
    if not why and writer.is_cut_short:
        return _CUT_SHORT
    if not why and _may_be_other_entry(writer, phases, found, units):
        return reading.reasons.unexplained_drag
    return why or _about_reading(writer, found, units)


def _about_place(
    writer: EntryWriter, found: DraggedPath, units: Sequence[Unit], stops: Sequence[Stop]
) -> str:
    if any(stop.is_vague for stop in stops) and _is_near_miss(writer, found, units, stops):
        return "a drag ends on a hexside or far from the centre of a hex"
    if writer.lacks_cover:
        is_just_too_far = found.errors <= TOO_FAR and _is_near_miss(writer, found, units, stops)
        if is_just_too_far or writer.reading.is_forced(units[0]):
            return writer.reading.reasons.blank_map
    return ""


def _about_turn(phases: PhaseTracker, found: DraggedPath) -> str:
    if "too-early" in found.errors and not phases.knows_turn:
        return "a unit arrives, and the turn is not known"
    if "moved-twice" in found.errors:
        return "a unit is dragged again after its move"
    return ""


def _about_company(writer: EntryWriter, found: DraggedPath, units: Sequence[Unit]) -> str:
    if found.errors <= TOO_FAR and any(each.hex == units[0].hex for each in writer.created_with_no_piece()):
        return "it may have gone with a unit that the dice created, and the board does not show"
    return ""


def _about_reading(writer: EntryWriter, found: DraggedPath, units: Sequence[Unit]) -> str:
    """What bars the move may be only how an earlier roll was read."""
    if "cannot-move" not in found.errors:
        return ""
    is_unshown = any(Watched(unit.id) in writer.unconfirmed for unit in units)
    is_unmarked = any(
        unit in writer.loosely_checked - writer.marked - writer.inferred
        and not writer.reading.is_forced(unit)
        for unit in units
    )
    is_unsure = writer.may_have_drifted and not writer.inferred.isdisjoint(units)
    if is_unmarked or is_unsure or (is_unshown and (writer.has_ever_missed_play or writer.has_missed_play)):
        return "what bars the move rests on a roll that may have been misread"
    return ""


def _may_be_other_entry(
    writer: EntryWriter, phases: PhaseTracker, found: DraggedPath, units: Sequence[Unit]
) -> bool:
    is_guess = phases.is_ahead or writer.has_guessed_phase
    is_phase_in_doubt = is_guess or (found.entry["type"] != "move" and not phases.is_exact)
    is_unplayable = not found.errors.isdisjoint(("schema", "too-large", "unknown-unit", "unknown-hex"))
    may_be_unforced = writer.reading.is_forced(units[0]) and writer.may_have_drifted
    return is_phase_in_doubt or is_unplayable or may_be_unforced or not writer.doubtful.isdisjoint(units)


def _is_near_miss(
    writer: EntryWriter, found: DraggedPath, units: Sequence[Unit], stops: Sequence[Stop]
) -> bool:
    """False for a move that is too long even if it was meant to end in the next hex."""
    game, end = writer.game, stops[-1].hex
    if end is None or not found.errors <= TOO_FAR:
        return True
    manner = {key: value for key, value in found.entry.items() if key != "path"}
    return any(
        place == units[0].hex or not writer.errors({**manner, "to": game.names[place]})
        for place in (end, *neighbours(end))
        if place in game.grid
    )
