"""Seals a long 1812 log, a player turn to a mailing, without a replay for each as `send` would make."""

import json
import tempfile
from pathlib import Path

from click.testing import CliRunner

from verifier.cli import main
from verifier.mail.keys import Key
from verifier.postal.signing import entries_hash, opening_hash, seal_hash
from verifier.rules.russia_1812 import RULES


def _joined(scenario, folder):
    start, log = Path(folder, "scenario.json"), Path(folder, "log.json")
    start.write_text(json.dumps(scenario))
    keys = {side: str(Path(folder, side)) for side in scenario["sides"]}
    joins = (["join", str(log), "--side", side, "--key", key] for side, key in keys.items())
    for command in (["new", str(start), "-o", str(log)], *joins):
        assert CliRunner().invoke(main, command).exit_code == 0
    return json.loads(log.read_text()), {side: Key.open(key) for side, key in keys.items()}


def _turns(entries):
    turns = []
    for entry in entries:
        if entry.get("phase") == "movement":
            turns.append((side := entry["side"], []))
        is_theirs = entry["type"] == "retreat" and entry["units"][0] != side[0].upper()
        turns[-1][1].append(entry | {"on_behalf": True} if is_theirs else entry)
    return turns


def sealed(unsealed):
    with tempfile.TemporaryDirectory() as folder:
        log, keys = _joined(unsealed["scenario"], folder)
    entries, game, opening, done = log["entries"], log["game"], opening_hash(log), 0
    for number, (side, turn) in enumerate(_turns(unsealed["entries"]), 1):
        entries += turn
        seal = {
            "type": "seal",
            "mailing": number,
            "signer": side,
            "date": "2030-01-01T00:00:00Z",
            "requests": False,
            "first": done + 1,
            "last": len(entries),
            "hash": entries_hash(entries[done:]),
            "previous": seal_hash(game, entries[done - 1]) if done else None,
            "opening": opening,
            "nonce": f"{number:064x}",
            "link": None,
            "proposals": [],
            "rules_revision": RULES.revision,
        }
        entries.append(keys[side].signed(game, seal))
        done = len(entries)
    return log
