"""Short games to audit."""

import random

from jsonschema_rs import Draft202012Validator

from tests.support.games import formation
from tests.support.mail_players import skirmish
from verifier.files.schemas import bundled

SCHEMA = Draft202012Validator(bundled("audit"))
RESIGNS = {"type": "end", "reason": "resignation", "winner": "french"}


def fair(count, seed):
    return random.Random(seed).choices(range(1, 7), k=count)


def duel(dice, french="North", russian="South", *last, **changes):
    """The sides attack by turns, the French first, to no effect. Die n is in entry 2n."""
    entries = []
    for index, die in enumerate(dice):
        side, unit, target = [("french", "F1", "0203"), ("russian", "R1", "0202")][index % 2]
        entries += [
            {"type": "phase", "phase": "combat", "side": side},
            {"type": "attack", "units": unit, "target": target, "dice": [die]},
        ]
    scenario = skirmish(units=[formation("F1", "0202"), formation("R1", "0203")])
    players = {"french": french, "russian": russian} if french else {}
    return {"version": 1, "scenario": scenario, "players": players, "entries": [*entries, *last]} | changes


def picked(value, keys):
    return [value[key] for key in keys.split()]


def keys_of(player):
    return [key["fingerprint"] for key in player.report.seals["keys"]]


EDIT = {"type": "edit", "units": "R1", "set": {"status": "eliminated"}, "reason": "agreed"}
