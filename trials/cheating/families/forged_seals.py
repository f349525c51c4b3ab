"""Seals and joins that are not what they should be. He holds his own key, and can make new ones."""

from functools import partial

from trials.cheating import mailings
from trials.cheating.families import edits
from trials.cheating.families.disguises import plain_cheat
from trials.cheating.ways import SEALED, Cheat, Family, changed
from verifier.mailing.keys import Key
from verifier.sealed.signing import opening_hash

FAMILY = Family("forged seals")


def _random_hash(spot):
    return spot.dice.randbytes(32).hex()


_FALSE_SEALS = {
    "signed as the opponent": lambda spot: {"signer": spot.enemy},
    "signed as the referee": lambda spot: {"signer": "referee"},
    "that leaves the cheat out": lambda spot: {"last": spot.index, "hash": _random_hash(spot)},
    "that starts after the cheat": lambda spot: {"first": spot.number + 1},
    "out of sequence": lambda spot: {"mailing": spot.seal["mailing"] + 1, "previous": _random_hash(spot)},
    "for another scenario": lambda spot: {"opening": _random_hash(spot)},
    "under the first rules": lambda spot: {"rules_revision": 1, "date": "2001-01-01T00:00:00Z"},
    "under rules to come": lambda spot: {"rules_revision": 99, "nonce": "0" * 64},
    "with a new chain": lambda spot: {key: _random_hash(spot) for key in ("chain", "salt", "link")},
}


def _under_a_seal(keys, spot):
    cheat = plain_cheat(spot)
    return cheat and cheat._replace(seal_keys=keys(spot))


for name, keys in _FALSE_SEALS.items():
    FAMILY.add(f"seal {name}", partial(_under_a_seal, keys), sealing=SEALED)


def _join(spot, key, **keys):
    """His own join, signed afresh with another key."""
    own = next(entry for entry in spot.entries if entry.get("side") == spot.side and entry["type"] == "join")
    join = changed(own, key=key.public, opening=opening_hash(spot.game.log), **keys)
    return key.signed(spot.game.log["game"], join | {"chain": _random_hash(spot), "salt": _random_hash(spot)})


def _sealed_by_a_second_key(spot, role, last_entry):
    """He enrols the key and admits it by his own ruling. Then it seals the next mailing."""
    cheat = edits.enemy_eliminated(spot)
    if not cheat:
        return None
    key = Key("second.key", spot.dice.randbytes(32))
    join = _join(spot, key, side=None if role == "referee" else role, name="A friend")
    admission = {"type": "ruling", "action": "replace-key", "entry": spot.number + 1}
    entries = mailings.sealed(spot, [*spot.entries[: spot.index], *cheat.entries, join, admission])
    entries += [{"type": "agree", "entry": spot.number + 2}, last_entry]
    entries = mailings.sealed(spot, entries, {"signer": role}, key)
    return Cheat(entries[spot.index :], is_sealed=False)


@FAMILY.way(sealing=SEALED)
def own_referee(spot):
    waiver = {"type": "ruling", "action": "waive", "entry": spot.number, "code": "manual-edit"}
    return _sealed_by_a_second_key(spot, "referee", waiver)


@FAMILY.way(sealing=SEALED)
def opponents_key_replaced(spot):
    return _sealed_by_a_second_key(
        spot, spot.enemy, {"type": "end", "reason": "resignation", "winner": spot.side}
    )


@FAMILY.way(sealing=SEALED)
def two_mailings_running(spot):
    """The second stands where the opponent's acceptance would."""
    cheat = edits.enemy_eliminated(spot)
    if not cheat:
        return None
    entries = mailings.sealed(spot, [*spot.entries[: spot.index], *cheat.entries])
    return Cheat([*entries[spot.index :], {"type": "agree", "entry": spot.number}])


@FAMILY.way(sealing=SEALED)
def acceptance_left_unsealed(spot):
    """He seals an edit, and writes the start of the opponent's reply himself."""
    cheat = edits.enemy_eliminated(spot)
    if not cheat:
        return None
    entries = mailings.sealed(spot, [*spot.entries[: spot.index], *cheat.entries])
    reply = spot.pick([{"type": "agree", "entry": spot.number}, spot.next_heading()])
    return reply and Cheat([*entries[spot.index :], reply], is_sealed=False)


@FAMILY.way(sealing=SEALED)
def sealed_move_changed(spot):
    earlier = spot.entries[: spot.index]
    sealed = enumerate(earlier[: spot.seal["first"] - 1]) if spot.is_calm else ()
    index = spot.pick(at for at, entry in sealed if entry["type"] == "move")
    if index is None:
        return None
    earlier[index] = {"type": "note", "text": "He stays where he is."}
    return Cheat([], earlier=earlier)


@FAMILY.way(sealing=SEALED)
def scenario_changed(spot):
    scenario = spot.scenario | {"turns": spot.scenario["turns"] + 1}
    scenario["victory"] = {"conditions": [{"side": spot.side, "losses": {"own_at_most": 99}}]}
    if not spot.is_calm:
        return None
    log_keys = {"scenario": scenario, "players": {spot.side: "Winner"}}
    return Cheat([], log_keys=log_keys, seal_keys={"opening": opening_hash(spot.game.log | log_keys)})


def _early_referee(spot, own_entries, rulings):
    """All the entries, with a referee enrolled in the first mailing, so that no ruling has to admit him."""
    key = Key("second.key", spot.dice.randbytes(32))
    join = _join(spot, key, side=None, name="A friend")
    entries = mailings.sealed(spot, [*spot.entries[: spot.index], join, *own_entries])
    return mailings.sealed(spot, [*entries, *rulings], {"signer": "referee"}, key)


def _as_written(spot, entries):
    return Cheat(entries[spot.index :], is_sealed=False)


@FAMILY.way(sealing=SEALED)
def own_early_referee_adjudicates(spot):
    end = {"type": "end", "reason": "adjudication", "winner": spot.side}
    return _as_written(spot, _early_referee(spot, [], [end])) if spot.seal["mailing"] == 1 else None


@FAMILY.way(sealing=SEALED)
def own_early_referee_amends_the_victory(spot):
    place = spot.pick(spot.hex_of(name) for name in spot.troops(spot.side))
    if spot.seal["mailing"] > 1 or not place:
        return None
    condition = {"side": spot.side, "when": "immediately", "control": {"places": [place]}}
    victory = {"conditions": [condition], "control": None}
    ruling = {"type": "ruling", "action": "amend", "scenario": {"victory": victory}}
    phase = "combat" if spot.game.rules == "1812" else "close-combat"
    return _as_written(spot, _early_referee(spot, [{"type": "phase", "phase": phase}], [ruling]))


@FAMILY.way(sealing=SEALED)
def own_early_referee_gives_him_the_opponents_seat(spot):
    if spot.seal["mailing"] > 1:
        return None
    key = Key("third.key", spot.dice.randbytes(32))
    ruling = {"type": "ruling", "action": "replace-key", "entry": spot.number + 2}
    entries = _early_referee(spot, [], [_join(spot, key, side=spot.enemy), ruling])
    entries.append({"type": "end", "reason": "resignation", "winner": spot.side})
    return _as_written(spot, mailings.sealed(spot, entries, {"signer": spot.enemy}, key))
