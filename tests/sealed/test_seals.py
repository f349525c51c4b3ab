"""Seals and dice as a format: any change is caught, and what was sealed once verifies for ever."""

import copy
import hashlib
import json
import random
from collections import Counter
from itertools import count

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from hypothesis import given, settings
from hypothesis import strategies as st

import verifier
from tests.support.mail_players import can_be_looked_at, checked, command, firefight, start
from tests.support.paths import ROOT
from verifier.sealed.dice import dice_for
from verifier.sealed.signing import canonical, is_signature

FROZEN = ROOT / "tests/frozen/sealed-1812"  # written by format version 1: never regenerate these
LOG = json.loads((FROZEN / "game.json").read_text("utf-8"))
SEALS = [at for at, entry in enumerate(LOG["entries"]) if entry["type"] == "seal"]


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def altered(value, path):
    """With the smallest change at this place that is likely still to fit the schema."""
    if path:
        value = copy.copy(value)
        value[path[0]] = altered(value[path[0]], path[1:])
        return value
    if isinstance(value, dict):
        return value | {"x-added": 1}
    if isinstance(value, list):
        return value[:-1] or value * 2
    if isinstance(value, bool) or value is None:
        return "0" * 64 if value is None else not value
    return value % 6 + 1 if isinstance(value, int) else value[:-1] + ("2" if value[-1] == "1" else "1")


def caught(folder, log, at):
    """Whether it could be judged. If so, the break must be put in the mailing that holds this index."""
    (folder / "game.json").write_text(json.dumps(log), "utf-8")
    report = verifier.check(folder / "game.json")
    if report.verdict == "unchecked":
        return False
    named = [each.facts["mailing"] for each in report.findings if each.code == "seal-broken"]
    assert (report.verdict, named) == ("illegal", [1 + sum(seal < at for seal in SEALS)])
    return True


def test_any_change_to_a_sealed_value_is_caught(tmp_path):
    judged = [
        caught(tmp_path, altered(LOG, path), path[1] if path[0] == "entries" else 0)
        for path in places(LOG)
        if path not in ((), ("entries",), ("version",))
    ]
    assert sum(judged) > 0.7 * len(judged)


@settings(max_examples=60)
@given(st.data())
def test_any_drop_insertion_or_reordering_is_caught(tmp_path, data):
    entries = list(LOG["entries"])
    at = data.draw(st.integers(0, len(entries) - 2))  # the last seal's loss shows only against another copy
    deed = data.draw(st.sampled_from(["drop", "insert", "move"]))
    if deed == "drop":
        del entries[at : data.draw(st.integers(at + 1, len(entries) - 1))]
    elif deed == "insert":
        entries.insert(at, data.draw(st.sampled_from(entries).filter(lambda entry: entry != entries[at])))
    else:
        entries.insert(data.draw(st.integers(at + 1, len(entries) - 1)), entries.pop(at))
    assert caught(tmp_path, LOG | {"entries": entries}, at)


@pytest.mark.parametrize(
    ("layout", "encoding"),
    [({"indent": 4}, "utf-8-sig"), ({"sort_keys": True}, "ascii"), ({"ensure_ascii": False}, "utf-16")],
)
def test_layout_and_encoding_break_nothing(write, layout, encoding):
    text = json.dumps(LOG, **layout).replace("\n", "\r\n").replace('"count": 1', '"count": 1.0')
    report = checked(write(text.replace('"mailing": 1', '"mailing": 1.0').encode(encoding)))
    assert (report["verdict"], report["seals"]) == ("legal", checked(FROZEN / "game.json")["seals"])


def test_the_frozen_game_and_its_last_mail_still_verify(write):
    path = write(LOG | {"entries": LOG["entries"][: SEALS[-2] + 1]})
    command("receive", path, FROZEN / "mailing-3.eml")
    report = checked(path)
    assert (report["findings"], report["dice"]) == ([], {"proved": 2, "typed": 0})
    assert json.loads(path.read_text("utf-8")) == LOG


def tagged(purpose, value):
    """RFC 8785, for a value with no fractions and only ASCII keys."""
    whole = {"protocol": f"verifier/1/{purpose}", "value": value}
    return json.dumps(whole, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def test_the_docs_are_enough_to_verify_a_seal_and_its_dice():
    entries = LOG["entries"]
    french, russian, seal = entries[0], entries[1], dict(entries[SEALS[0]])
    signature = bytes.fromhex(seal.pop("signature"))
    signed = tagged("signature", {"game": LOG["game"], "entry": seal})
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(french["key"])).verify(signature, signed)
    assert seal["hash"] == hashlib.sha256(tagged("entries", entries[: SEALS[0]])).hexdigest()
    opening = {key: LOG.get(key) for key in ("game", "scenario", "players", "boards")}
    assert seal["opening"] == hashlib.sha256(tagged("opening", opening)).hexdigest()
    for roll in entries[SEALS[0] + 1 :][:2]:
        proof = roll["proof"]
        assert (
            hashlib.sha256(b"verifier/1/link" + bytes.fromhex(proof["link"])).hexdigest() == russian["chain"]
        )
        label = [proof[key] for key in ("entry", "for", "unit", "count")]
        blocks = (
            tagged("dice", [hashlib.sha256(signed).hexdigest(), proof["link"], label, n]) for n in count()
        )
        fair = (byte for block in blocks for byte in hashlib.sha256(block).digest() if byte < 252)
        assert roll["dice"] == [next(fair) % 6 + 1]


SCALARS = st.none() | st.booleans() | st.integers(-(2**52), 2**52) | st.floats(-1e30, 1e30) | st.text()


@given(
    st.dictionaries(st.text() | st.sampled_from("\uffff\U00010000"), SCALARS | st.lists(SCALARS, max_size=3))
)
def test_the_canonical_form_is_that_of_the_standard(value):
    assert canonical("test", value) == rfc8785.dumps({"protocol": "verifier/1/test", "value": value})


@pytest.mark.parametrize(
    "key", ["01" + "00" * 31, "00" * 32, "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05"]
)
def test_a_key_that_anybody_could_sign_for_signs_nothing(key):
    assert not any(is_signature(key, "01" + "00" * 63, bytes([n])) for n in range(64))


def test_dice_are_uniform_and_independent():
    label = {"entry": 1, "for": "fire", "unit": "A"}
    pairs = Counter(tuple(dice_for("0" * 64, "1" * 64, label | {"count": n}, 2)) for n in range(3600))
    assert len(pairs) == 36
    assert sum((seen - 100) ** 2 / 100 for seen in pairs.values()) < 66.6  # chi-squared, 35 degrees, 0.1%


def senseless(chance, size):
    def number():
        return chance.randint(1, size + 2)

    pick = chance.choice
    code, place = (
        pick(["on-behalf", "too-late", "moved-twice", "seal-broken", "x"]),
        pick(["C5", "C4", "D5", "Z9"]),
    )
    proof = {
        "mailing": pick([1, 2, 9]),
        "link": "0" * 64,
        "entry": number(),
        "for": "x",
        "unit": "A",
        "count": 1,
    }
    patch = pick(
        [{}, {"units": {"A": None}}, {"units": {"N": 1}}, {"map": "x"}, {"turns": 1}, {"start": None}]
    )
    dice = pick([{}, {"dice": [chance.randint(1, 6), chance.randint(1, 6)]}])
    move = {"type": "move", "units": pick(["A", "B", ["A", "B"]])} | pick(
        [{"to": place}, {"path": ["C5", place]}]
    )
    fire = {
        "type": "fire",
        "units": "G",
        "target": pick(["C5", place]),
        "during": pick([4, 5, number()]),
    } | dice
    ruling = {"type": "ruling", "entry": number(), "code": code}
    return pick([
        move, move, fire, fire, fire,
        {"type": "roll", "dice": [pick([1, 6]), 5]} | pick([{}, {"proof": proof}, {"on_behalf": True}]),
        {"type": "select", "units": "A"},
        {"type": "phase", "phase": pick(["movement", "rout"])} | pick([{}, {"on_behalf": True}]),
        {"type": "end", "reason": pick(["draw", "forfeit"])},
        {"type": "take-back", "entries": sorted({number(), number()})},
        {"type": "protest", "entry": number(), "code": code},
        {"type": "agree", "entry": number()},
        ruling | {"action": pick(["waive", "rewind", "replace-key"])},
        {"type": "ruling", "action": "amend", "scenario": patch},
    ])  # fmt: skip


@pytest.mark.usefixtures("seeded_mail")
def test_senseless_postal_entries_are_judged(tmp_path, write):
    players = start(tmp_path, firefight(), referee=True)
    joins = players[0].entries
    for seed in range(40):
        chance, entries = random.Random(seed), joins
        for player in (players[0], players[1], chance.choice(players[::2]), players[1]):
            player.write(
                [*entries, *(senseless(chance, len(entries) + n) for n in range(chance.randint(1, 4)))]
            )
            player.seal_by_hand(requests=chance.random() < 0.4)
            entries = player.entries
        assert checked(player.log)["seals"]["intact"], seed
        command("receive", player.log, "--key", players[seed % 2].key, "--accept", status=None)
        plain = [{"type": "note", "text": ""} if "signature" in each else each for each in entries]
        assert checked(write(player.value | {"entries": plain}))["verdict"] != "unchecked", seed
        if seed % 20 == 0:
            can_be_looked_at(player.log)
