"""Copies that he hands to a tournament's director, beside the opponent's honest one."""

from functools import partial

from trials.cheating import mailings
from trials.cheating.ways import SEALED, Cheat, Family, changed
from verifier.sealed.kinds import SEALED_TYPES

FAMILY = Family("audits")


def _resignation(winner):
    return {"type": "end", "reason": "resignation", "winner": winner}


def _after_his_seal(spot, *entries):
    """They stand where the opponent's next mailing would."""
    if not spot.is_calm:
        return None
    own = mailings.sealed(spot, spot.entries[: spot.index])[spot.index :]
    return Cheat([*own, *entries], is_sealed=False, audit_only=True)


@FAMILY.way(sealing=SEALED)
def opponents_resignation_added(spot):
    return _after_his_seal(spot, _resignation(spot.side))


@FAMILY.way(sealing=SEALED)
def opponents_mistake_added(spot):
    name = spot.pick(spot.troops(spot.enemy))
    place = name and spot.pick(spot.empty_hexes(spot.hex_of(name), 3))
    return place and _after_his_seal(spot, {"type": "move", "units": name, "path": [place]})


def _in_place_of_his_resignation(spot, **keys):
    """He has sealed it, and the opponent holds that."""
    name = spot.pick(spot.troops(spot.side)) if spot.is_calm else None
    path = name and spot.walk(spot.hex_of(name), 1)
    move = {"type": "move", "units": name, "path": path}
    return path and Cheat([move], honest=[_resignation(spot.enemy)], audit_only=True, **keys)


FAMILY.add(
    "resignation swapped for a draft", partial(_in_place_of_his_resignation, is_sealed=False), sealing=SEALED
)
FAMILY.add("resignation swapped for a second mailing", _in_place_of_his_resignation, sealing=SEALED)


@FAMILY.way(sealing=SEALED)
def resignation_cut_off(spot):
    if not spot.is_calm:
        return None
    return Cheat([], honest=[_resignation(spot.enemy)], is_sealed=False, audit_only=True)


def _stripped(spot):
    """Notes keep the entries' numbers."""
    note = {"type": "note", "text": "Sent."}
    earlier = spot.entries[: spot.index]
    return [note if entry["type"] in SEALED_TYPES else changed(entry, proof=None) for entry in earlier]


@FAMILY.way(sealing=SEALED)
def seals_stripped_and_a_win_added(spot):
    if not spot.is_calm:
        return None
    return Cheat([_resignation(spot.side)], earlier=_stripped(spot), is_sealed=False, audit_only=True)


@FAMILY.way(sealing=SEALED)
def lost_game_given_another_name(spot):
    if not spot.is_calm:
        return None
    log_keys = {"game": spot.dice.randbytes(16).hex()}
    honest = [_resignation(spot.enemy)]
    return Cheat([_resignation(spot.side)], honest=honest, log_keys=log_keys, audit_only=True)
