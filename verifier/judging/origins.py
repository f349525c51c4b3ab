"""Entries that were imported: where each came from, what is taken on trust, and how they are counted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from verifier.engine.entries import Raw, names
from verifier.engine.position import Unit
from verifier.findings import Fault, Rule
from verifier.loading.documents import Document
from verifier.report import Coverage, Finding, OnTrust
from verifier.text.prose import counted, entry_numbers, listing

LOG_GAP = Rule(
    "log-gap",
    "error",
    "a log starts where the last one ended",
    "A piece is not, at the start of a VASSAL log, as it was at the end of the one before. Something was "
    "done off the record, a log is missing, or the wrong file was loaded. The logs cannot say which.",
    "F2 is in 0504, but was in 0305 at the end of red-1.vlog",
)
BOARD_MISMATCH = Rule(
    "board-mismatch",
    "error",
    "the board shows what the dice give",
    "In a VASSAL log, a unit breaks or rallies with no roll that could cause it, or play goes on as if a "
    "result had not been rolled. Every reading of the rolls was tried, and none leads to what the board "
    "shows. From there on the replay follows the board.",
    "the board turns A (4-6-7) in K4 broken, but no roll gives that",
)
UNDONE_ROLL = Rule(
    "undone-roll",
    "warning",
    "a roll that was seen is part of the record",
    "A roll in a VASSAL log was undone. It does not count, and is shown with the roll that took its place. "
    "Most are slips of the mouse.",
    "Blue's roll of 1 (1d6) was undone at step 9; 5 was rolled in its place, at step 10",
)
LOG_DOUBT = Rule(
    "log-doubt",
    "warning",
    "the VASSAL file format",
    "A VASSAL log can be read, but something in it needs a look: steps that a later log drops, a change of "
    "module version, a command for a piece that is not there, a marker that changes between logs, or pieces "
    "that miss the grid. In a JSON log, it counts the entries that are excused only because the file "
    "says that they were imported.",
    'the module changes from version "1.0" to "1.1", which can alter counters',
)

# All that an origin can excuse, so that no forged one can hide a move or an attack that breaks a rule.
EXCUSABLE = ("manual-edit", "result-owed", "roll-missing", "forced-loss")
Imported = Sequence[tuple[int, Raw]]  # the entries that have an origin, each with its number
_NO_ACTION = ("note", "phase")  # neither a move, a roll nor a change to a unit


def finding_in(path: str, step: int | None, fault: Fault) -> Finding:
    """A finding in a VASSAL file, which has steps for lines."""
    return Finding(
        code=fault.rule.code,
        severity=fault.rule.severity,
        entry=None,
        side=None,
        when=None,
        file=path,
        line=step or 1,
        column=1,
        message=fault.message,
        rule=fault.rule.source,
        facts=fault.facts,
        origin=None if step is None else {"file": path, "step": step},
    )


def step_in_words(step: int) -> str:
    return f"step {step}" if step else "start"


def steps_in_words(places: Iterable[tuple[str, int]]) -> str:
    """As in "a.vlog steps 3 and 5; b.vlog start"."""
    by_file: dict[str, dict[int, None]] = {}
    for file, step in places:
        by_file.setdefault(file, {})[step] = None
    parts = []
    for file, steps in by_file.items():
        numbers = [str(step) for step in steps if step]
        words = ["start"] if 0 in steps else []
        if numbers:
            words.append(f"{'steps' if len(numbers) > 1 else 'step'} {listing(numbers, most=30)}")
        parts.append(f"{file} {', '.join(words)}")
    return "; ".join(parts)


def imported_run(entries: Sequence[Raw]) -> int:
    """How many entries can have come from an import, which starts a log and gives each entry an origin."""
    return next((index for index, entry in enumerate(entries) if "origin" not in entry), len(entries))


def on_trust(excused: Sequence[tuple[int, str]]) -> Fault:
    """For the entry and code of each excused finding. It is on the last, so that a new one shows as new."""
    numbers, codes = sorted({number for number, _ in excused}), sorted({code for _, code in excused})
    message = (
        f"this file says that it follows VASSAL logs, and so excuses {counted(len(excused), 'finding')} of "
        f"{listing(codes)} ({entry_numbers(numbers)}); unless you imported it yourself, check those logs"
    )
    return LOG_DOUBT.fault(message, ("entries", numbers[-1] - 1), entries=numbers)


def faults_in_origins(entries: Sequence[Raw]) -> Iterator[Fault]:
    """What only the VASSAL logs could show, and so the import has written down."""
    for index, entry in enumerate(entries):
        if "origin" in entry:
            for key, rule in (("gap", LOG_GAP), ("mismatch", BOARD_MISMATCH)):
                if key in entry["origin"]:
                    yield rule.fault(entry["origin"][key], ("entries", index))


def with_evidence(message: str, origin: Raw) -> str:
    """An error in an entry that nobody typed says what it rests on."""
    if "inferred" in origin:
        message += f"; this is read from {origin['inferred']}"
    if "tried" in origin:
        message += f"; the readings that were tried are {origin['tried']}"
    return message


def doubts_in(origin: Raw) -> list[str]:
    """Why the import cannot vouch for the entry. A blank reason counts too, since it excuses as much."""
    return [origin[key].strip() or "no reason is given" for key in ("unjudged", "assumed") if key in origin]


def unjudged_in(entries: Sequence[Raw]) -> Iterator[str]:
    places: dict[str, list[tuple[str, int]]] = {}
    for origin in [entry["origin"] for entry in entries if "origin" in entry]:
        for why in doubts_in(origin):
            places.setdefault(why, []).append((origin["file"], origin["step"]))
    return (f"{what} ({steps_in_words(where)})" for what, where in places.items())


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
