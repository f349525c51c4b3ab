"""What a log that was imported from VASSAL takes on trust, and how its actions are counted."""

from collections.abc import Iterator, Mapping, Sequence

from verifier.engine.entries import Raw, names
from verifier.engine.position import Unit
from verifier.judging.origins import doubts_in
from verifier.loading.documents import Document
from verifier.report import Coverage, OnTrust

Imported = Sequence[tuple[int, Raw]]  # the entries that have an origin, each with its number
_NO_ACTION = ("note", "phase")  # neither a move, a roll nor a change to a unit


def with_imported(
    replayed: Sequence[OnTrust], document: Document, imported: Imported, units: Mapping[str, Unit]
) -> tuple[OnTrust, ...]:
    """Adds all that an import could not vouch for. Anyone can write that, so it takes nothing off trust."""
    by_entry = {item["entry"]: item for item in replayed if item["entry"] is not None}
    for number, entry in imported:
        if not (reasons := doubts_in(entry["origin"])):
            continue
        side = _side_of(entry, units)
        if known := by_entry.get(number):
            reasons.append(known["why"])
            side = known["side"] or side
        line, _ = document.source.locate(("entries", number - 1))
        origin = {"file": entry["origin"]["file"], "step": entry["origin"]["step"]}
        by_entry[number] = OnTrust(entry=number, side=side, why="; ".join(reasons), line=line, origin=origin)
    others = (item for item in replayed if item["entry"] is None)
    return (*(by_entry[number] for number in sorted(by_entry)), *others, *_left_out(document))


def _side_of(entry: Raw, units: Mapping[str, Unit]) -> str | None:
    return next((units[name].side for name in names(entry.get("units", [])) if name in units), None)


def _left_out(document: Document) -> Iterator[OnTrust]:
    for index, action in enumerate(document.value.get("not_imported", ())):
        line, _ = document.source.locate(("not_imported", index))
        if isinstance(action, str):
            yield OnTrust(entry=None, side=None, why=f"not imported: {action}", line=line)
        else:
            origin = {"file": action["file"], "step": action["step"]}
            yield OnTrust(entry=None, side=action.get("side"), why=action["why"], line=line, origin=origin)


def coverage_of(length: int, imported: Imported, on_trust: Sequence[OnTrust]) -> Coverage:
    """Every entry is an action, bar the chat and phases of a VASSAL log. So is all that is on trust."""
    trusted = {item["entry"] for item in on_trust if item["entry"] and item["entry"] <= length}
    talk = {number for number, entry in imported if entry["type"] in _NO_ACTION}
    judged = length - len(trusted | talk)
    return Coverage(judged=judged, total=judged + len(on_trust))
