"""Sealing by hand, with his own key and none of the guards of `send`."""

import json

from cheating.ways import changed
from verifier.mail.keys import Key
from verifier.postal.signing import entries_hash, seal_hash


def own_key(spot):
    return Key("own.key", bytes.fromhex(json.loads(spot.game.keys[spot.side])["private_key"]))


def new_key(spot):
    return Key("second.key", spot.dice.randbytes(32))


def seal_for(spot, entries, changes=None, key=None):
    """It closes what follows the last seal. All that he does not have to change is as `send` wrote it."""
    game = spot.game.log["game"]
    seals = [(number, entry) for number, entry in enumerate(entries, 1) if entry["type"] == "seal"]
    sealed, previous = seals[-1] if seals else (0, None)
    links = [entry["proof"]["link"] for entry in entries[sealed:] if "proof" in entry]
    seal = spot.seal | {
        "mailing": len(seals) + 1,
        "previous": previous and seal_hash(game, previous),
        "first": sealed + 1,
        "last": len(entries),
        "hash": entries_hash(entries[sealed:]),
        "requests": False,
        "link": links[-1] if links else None,
    }
    nulls = {name: None for name in ("previous", "link")}  # these two are written even then
    return (key or own_key(spot)).signed(game, nulls | changed(seal, **(changes or {})))


def sealed(spot, entries, changes=None, key=None):
    return [*entries, seal_for(spot, entries, changes, key)]
