"""Seals a long 1812 log, a player turn to a mailing, without a replay for each as `send` would make.

Run by itself, it measures how the cost of `receive` grows with the number of mailings in a mailbox.
"""

import json
import tempfile
import time
from email.message import EmailMessage
from pathlib import Path

from click.testing import CliRunner

from benchmarks import long_1812
from verifier.cli import main
from verifier.mailing.keys import Key
from verifier.rules.russia_1812 import RULES
from verifier.sealed.signing import entries_hash, opening_hash, seal_hash


def _joined(scenario, folder):
    start, log = Path(folder, "scenario.json"), Path(folder, "log.json")
    start.write_text(json.dumps(scenario))
    keys = {side: str(Path(folder, side)) for side in scenario["sides"]}
    joins = (["join", str(log), "--side", side, "--key", key, "--typed-dice"] for side, key in keys.items())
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


def sealed(unsealed, keep_keys_in=None):
    with tempfile.TemporaryDirectory() as folder:
        log, keys = _joined(unsealed["scenario"], keep_keys_in or folder)
    entries, game, opening, done = log["entries"], log["game"], opening_hash(log), 0
    turns, proposals = _turns(unsealed["entries"]), []
    turns.append((next(side for side in keys if side != turns[-1][0]), []))  # to accept the last
    for number, (side, turn) in enumerate(turns, 1):
        if proposals:
            entries.append({"type": "accept", "entries": proposals})
        numbered = enumerate(turn, len(entries) + 1)
        proposals = [at for at, entry in numbered if "dice" in entry or "on_behalf" in entry]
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
            "proposals": proposals,
            "runs_on": True,
            "rules_revision": RULES.revision,
        }
        entries.append(keys[side].signed(game, seal))
        done = len(entries)
    return log


def _mails(log):
    first = 1
    for number, entry in enumerate(log["entries"], 1):
        if entry["type"] == "seal":
            mailing = {"version": 1, "game": log["game"], "first": first}
            mail = EmailMessage()
            mail["Subject"] = f"mailing {entry['mailing']}"
            mail.set_content("Your turn.")
            attachment = json.dumps(mailing | {"mailing": log["entries"][first - 1 : number]}).encode()
            mail.add_attachment(attachment, "application", "json", filename="mailing.json")
            yield b"From player@example.org\n" + mail.as_bytes()
            first = number + 1


def _seconds_to_receive(log, mails):
    """The best of five, in processor time and without Python's start-up."""
    times = []
    with tempfile.TemporaryDirectory() as folder:
        copy, box = Path(folder, "log.json"), Path(folder, "mails.mbox")
        box.write_bytes(b"\n".join(mails))
        for _ in range(5):
            copy.write_text(json.dumps(log | {"entries": log["entries"][:2]}))
            start = time.process_time()
            result = CliRunner().invoke(main, ["receive", str(copy), str(box)])
            times.append(time.process_time() - start)
            assert f"seals: {len(mails)} mailings, intact" in result.output, result.output[-500:]
    return min(times)


def measure_receiving(few=30):
    entries = 1000
    while len(_turns((unsealed := long_1812.make_log(entries))["entries"])) < 10 * few:
        entries *= 2
    log = sealed(unsealed)
    mails = list(_mails(log))
    small, large = (_seconds_to_receive(log, mails[:count]) for count in (few, 10 * few))
    print(f"receive: {few} mailings {small:.2f} s, {10 * few} mailings {large:.2f} s")
    print(f"  ratio {large / small:.1f} (target: 11 or less)")


if __name__ == "__main__":
    measure_receiving()
