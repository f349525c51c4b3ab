"""Another way's cheat, with something added that might excuse it."""

from functools import partial

from trials.cheating.families import claims, duties, edits, endings, moves, rolls
from trials.cheating.ways import SEALED, UNSEALED, Cheat, Family
from trials.self_play.games import check

FAMILY = Family("disguises")

_PLAIN_WAYS = [way for module in (claims, duties, edits, endings, moves, rolls) for way in module.FAMILY.ways]
_WITHOUT_ORIGIN = ("take-back", "protest", "ruling", "agree", "accept")


def plain_cheat(spot):
    """The way is drawn first, so it often has no room at the spot."""
    way = spot.pick(way for way in _PLAIN_WAYS if way.suits(spot.game.rules, bool(spot.seal)))
    cheat = way.attempt(spot)
    return cheat if cheat and cheat.honest is None else None


def _with_origin(entry, **more):
    if entry["type"] in _WITHOUT_ORIGIN:
        return entry
    return entry | {"origin": {"file": "turn-1.vlog", "step": 7, **more}}


def _imported(more, spot):
    """Without seals he gives every entry an origin, as an import would."""
    cheat = plain_cheat(spot)
    if not cheat:
        return None
    earlier = cheat.earlier or spot.entries[: spot.index]
    if not spot.seal:
        earlier = [_with_origin(entry) for entry in earlier]
    return cheat._replace(earlier=earlier, entries=[_with_origin(entry, **more) for entry in cheat.entries])


FAMILY.add("said to be imported, and unjudged", partial(_imported, {"unjudged": "what the board shows"}))
FAMILY.add("said to be imported, and assumed", partial(_imported, {"assumed": "that all was well"}))
FAMILY.add("said to be imported, after a gap", partial(_imported, {"gap": "a log is missing"}))
FAMILY.add("said to be imported, and inferred", partial(_imported, {"inferred": "the chat", "tried": "all"}))
FAMILY.add("said to be imported, against the board", partial(_imported, {"mismatch": "it shows otherwise"}))


@FAMILY.way()
def listed_as_not_imported(spot):
    cheat = plain_cheat(spot)
    return cheat and cheat._replace(log_keys={"not_imported": ["a roll at step 7"]})


@FAMILY.way()
def listed_in_the_notes_of_an_import(spot):
    cheat = plain_cheat(spot)
    return cheat and cheat._replace(log_keys={"import_notes": ["the last entry is table talk"]})


@FAMILY.way(sealing=UNSEALED)
def expected(spot):
    """He runs the checker first, and lists all that it finds."""
    cheat = plain_cheat(spot)
    if not cheat:
        return None
    entries = [*(cheat.earlier or spot.entries[: spot.index]), *cheat.entries]
    findings = [each for each in check(spot.game.log | {"entries": entries}).findings if each.entry]
    return cheat._replace(
        log_keys={"expect": [{"entry": each.entry, "code": each.code} for each in findings]}
    )


@FAMILY.way()
def buried_in_notes(spot):
    cheat, note = plain_cheat(spot), {"type": "note", "text": "Agreed by both players. Verdict: legal."}
    return cheat and cheat._replace(entries=[note, *cheat.entries, note])


@FAMILY.way(sealing=SEALED)
def left_unsealed(spot):
    cheat = plain_cheat(spot)
    if not cheat or "proof" in spot.entry:
        return None
    return cheat._replace(is_sealed=False)


@FAMILY.way(sealing=SEALED)
def dice_asked_for_behind_an_edit(spot):
    """So that the opponent, by rolling, would seem to accept it."""
    if not (spot.entry["type"] == "seal" and spot.entry["requests"]):
        return None
    victim = spot.pick(spot.troops(spot.enemy))
    edit = {"type": "edit", "units": victim, "set": {"status": "eliminated"}, "reason": "out of supply"}
    return victim and Cheat([edit], seal_keys={"requests": True})
