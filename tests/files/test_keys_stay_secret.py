"""No command shows a key that it is given by mistake."""

import json

import pytest

from tests.support.command_lines import OUTPUTS, VASSAL, refused
from tests.support.games import river_log
from tests.support.mail_players import command

pytestmark = pytest.mark.usefixtures("in_scratch", "seeded_mail")
READERS = (
    *("play game.json FILE", "play game.json FILE --force", "play FILE", "check FILE", "show FILE"),
    *("check FILE --format json", "check game.json --config FILE", "report FILE", "new FILE -o new.json"),
    *("receive french/game.json FILE", "audit french --roster FILE", "audit french --scenario FILE"),
    *("los game.json --pairs FILE", "map FILE", "draft FILE -o new.json", "explain FILE --entry 1"),
    *(f"import a.vlog {VASSAL} --mapping FILE -o new.json", "import a.vlog --events --module FILE"),
    *("join FILE --side french --key new.key", "send game.json --key FILE -o new.eml"),
)


def shows(told, secret):
    return any(secret[at : at + 8] in told.lower() for at in range(57))


def forms_of(key):
    text = key.read_text()
    secret = json.loads(text)["private_key"]
    return secret, {
        "whole": text.encode(),
        "UTF-16": text.encode("utf-16"),
        "one line": json.dumps(json.loads(text)).encode(),
        "cut short": text[:-12].encode(),
        "in capitals": text.upper().encode(),
        "digits alone": secret.encode(),
    }


def test_a_key_given_by_mistake_is_never_shown(players, write):
    write(river_log())
    secret, forms = forms_of(players[0].key)
    for form, content in forms.items():
        write(content, "mistake")
        for line in READERS:
            assert not shows(refused(line.replace("FILE", "mistake")), secret), (form, line)


def test_a_key_with_no_quotes_is_not_shown_as_a_number(write):
    secret = "31415926535897932384626433832795028841971693993751058209749445ab"
    write(river_log())
    write(f'{{"version": 1, "private_key": {secret}}}', "bad.key")
    for line in ("check bad.key", "receive game.json bad.key", "send game.json --key bad.key -o new.eml"):
        assert not shows(refused(line), secret)


def test_a_key_that_is_pasted_is_never_shown(players, write):
    french, _ = players
    secret, forms = forms_of(french.key)
    whole = forms["one line"].decode()
    for orders in (whole, f"note {whole}", f"F2 0604\n{secret}", f"note my key is {secret}", f"F2 {secret}"):
        assert not shows(refused("play french/game.json --force", orders), secret), orders
    assert not shows(refused("play other/french/game.json", f"F2 to {secret}"), secret)
    for argument in (secret, whole, f"--key={secret}"):
        for line in ("check", "explain", "join french/game.json --referee --key", "show french/game.json"):
            assert not shows(command(*line.split(), argument, status=2), secret)
    write(river_log({"type": "note", "text": whole}))
    for line in ("check game.json", "show game.json --orders", "report game.json"):
        told = refused(line)
        assert "private key" in told
        assert not shows(told, secret)
    french.add({"type": "note", "text": secret})
    assert "holds your private key" in refused(OUTPUTS["send"])


def test_a_hash_in_a_note_is_no_key(players):
    players[0].play(f"note the last seal was {'5e' * 32}")
    players[0].send()
