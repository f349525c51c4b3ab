"""What mail programs do to a mailing on its way, what does not belong, and what is written to disk."""

import base64
import email
import json
import os
import random
from email.message import EmailMessage
from email.policy import SMTP, default

import pytest

from tests.support.mail_players import Player, command, skirmish, start

pytestmark = pytest.mark.usefixtures("seeded_mail")


@pytest.fixture
def sent(tmp_path):
    french, russian = start(tmp_path)
    french.play("F3 0802; note: Бородино, déjà vu")
    french.send("--to", "russian@example.org")
    return french, russian


def parsed(mail):
    return email.message_from_bytes(mail, policy=default)


def attachment(mail):
    return next(parsed(mail).iter_attachments()).get_content()


def wrapped(content, *kind, **options):
    message = EmailMessage(SMTP)
    message["Subject"] = "Fwd: my turn"
    message.set_content("{See below}\nFrom here on it is yours.")
    message.add_attachment(content, *kind, **options)
    return message.as_bytes()


def mbox(*mails):
    return b"".join("From français Tue Jan  1 00:00:00 2030\n".encode() + mail + b"\n" for mail in mails)


def encoded_forward(mail, name):
    head = f"Content-Type: message/rfc822\nContent-Transfer-Encoding: {name}\n\n".encode()
    return (
        b'Content-Type: multipart/mixed; boundary="b"\n\n--b\n' + head + base64.encodebytes(mail) + b"--b--\n"
    )


JOURNEYS = {
    "as it is": lambda mail: mail,
    "bare line feeds": lambda mail: mail.replace(b"\r\n", b"\n"),
    "forwarded inline": lambda mail: wrapped(attachment(mail), "application", "json", disposition="inline"),
    "forwarded twice": lambda mail: wrapped(parsed(wrapped(parsed(mail)))),
    "forwarded as a file": lambda mail: wrapped(mail, "application", "octet-stream", filename="turn.eml"),
    "forwarded in base64": lambda mail: encoded_forward(mail, "base64"),
    "forwarded in BASE64": lambda mail: encoded_forward(mail, "BASE64"),
    "as text": lambda mail: wrapped(attachment(mail).decode(), cte="quoted-printable", filename="ATT1.txt"),
    "in a mailbox": lambda mail: mbox(b"Subject: other\n\nnothing\n", mail),
    "the attachment": attachment,
    "in UTF-16": lambda mail: json.dumps(json.loads(attachment(mail)), ensure_ascii=False).encode("utf-16"),
}


def test_a_mailing_survives_its_journey_and_counts_once(sent, write):
    french, russian = sent
    empty = russian.log.read_bytes()
    for name, journey in {**JOURNEYS, "the log": lambda _: french.log.read_bytes()}.items():
        russian.log.write_bytes(empty)
        path = write(journey(french.mail.read_bytes()), "arrived")
        russian.receive(path)
        assert russian.entries == french.entries, name
    received = russian.log.read_bytes()
    assert "already has" in russian.receive(french.mail)
    assert russian.log.read_bytes() == received


def test_the_mail_is_readable_and_the_same_each_time(sent):
    french, _ = sent
    mail = french.mail.read_bytes()
    assert "3. F3 -> 0802" in parsed(mail).get_body().get_content()
    assert parsed(mail)["To"] == "russian@example.org"
    french.send("--to", "russian@example.org")
    assert french.mail.read_bytes() == mail


def test_mailings_come_in_order_or_together(sent, write):
    french, russian = sent
    empty, mails = russian.log.read_bytes(), [french.mail.read_bytes()]
    russian.receive(french.mail)
    for sender, receiver in (sent[::-1], sent):
        sender.post(receiver, "note: on we go")
        mails.append(sender.mail.read_bytes())
    russian.log.write_bytes(empty)
    assert "mailing 1 must be received first" in russian.receive(french.mail, status=2)
    russian.receive(write(mbox(mails[2], mails[0], mails[1], mails[0]), "inbox"))
    assert russian.entries == french.entries


def test_what_does_not_belong_is_refused_with_its_cause(sent, tmp_path, write):
    french, russian = sent
    assert "another game" in start(tmp_path / "other")[1].receive(french.mail, status=2)
    before, text = russian.log.read_bytes(), attachment(french.mail.read_bytes()).decode()
    unsealed = json.loads(text)
    unsealed["mailing"].append({"type": "note", "text": "added"})
    for content, cause, status in (
        (text.replace("0802", "0701"), "has been changed", 1),
        (text.replace('"move"', '"fly"'), "altered", 2),
        (text.replace('"version": 1', '"version": 2'), "newer verifier", 2),
        (text[:-30], "damaged", 2),
        (unsealed, "does not end with its seal", 1),
        (french.log.read_text("utf-8").replace('"strength": 6', '"strength": 9'), "scenario", 1),
        ("Subject: hello\n\nforgot the file", "holds no mailing", 2),
    ):
        assert cause in russian.receive(write(content, "arrived"), status=status)
    assert russian.log.read_bytes() == before


def test_another_key_cannot_take_a_players_place(tmp_path):
    french, russian = start(tmp_path)
    french.write(french.entries[:1])
    double = Player(tmp_path / "double", "russian")
    double.join(french.log)
    assert "another key for russian" in command("receive", russian.log, double.log, "--set-aside", status=1)


def test_unsent_entries_are_kept_or_set_aside(sent):
    french, russian = sent
    russian.play("if Dr, R1 to 0205")
    assert "which you have not sent" in russian.receive(french.mail, status=2)
    russian.receive(french.mail, "--set-aside")
    command("play", russian.log, russian.folder / "game.aside-1.txt")
    assert russian.entries[-1]["type"] == "in-advance"


def test_crossed_mailings(sent):
    french, russian = sent
    russian.send()
    assert "have crossed" in russian.receive(french.mail, status=2)
    russian.receive(french.mail, "--set-aside")
    russian.post(french)
    french.play("combat")
    french.send()
    french.play("note: and another thing")
    assert "mailings alternate" in french.send(status=2)


def test_junk_gives_no_traceback(sent, write):
    french, russian = sent
    chance, mail = random.Random(0), french.mail.read_bytes()
    game = french.value["game"]
    junk = [
        *(b"", b"\xff\xfe\x00", b"From \xff", b"\xd0\xcf\x11\xe0", b"{", b'{"mailing": 1}', b"[" * 9999),
        b"Content-Type: message/rfc822\n\n" * 3000,
        b"Content-Type: multipart/mixed; boundary*=x''%ff\n\n--\n",
        b"Content-Type: multipart/mixed; boundary*=idna''%ff; boundary*0=a\n\n--\n",
        b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n",
        b"Content-Transfer-Encoding: \xe9\n\nx",
        b"Content-Transfer-Encoding: uuencode\n\nbegin 644 x\n\xe9\n",
        {"version": 1, "game": game, "first": 3, "mailing": [{"type": "seal", "x-": 1e300}]},
        {"version": 1, "game": game, "first": 3.0, "mailing": [{"type": "seal"}]},
        {"game": game, "scenario": 1, "entries": [{"type": []}]},
        {"game": [], "scenario": 1, "entries": []},
    ]
    for source in (mail, attachment(mail)) * 15:
        at = chance.randrange(len(source))
        junk.append(source[:at] + chance.randbytes(2) + source[at + chance.choice((0, 2, 200)) :])
    before = russian.entries
    for content in junk:
        russian.receive(write(content, "junk"), status=None)
        assert russian.entries in (before, french.entries)
    russian.receive(french.folder, status=2)


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failing_write_leaves_the_old_log(sent, monkeypatch, step):
    french, russian = sent
    before = {path: path.read_bytes() for path in russian.folder.iterdir()}

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, step, fail)
    assert "no space left" in russian.receive(french.mail, status=2)
    assert "no space left" in russian.send(status=2)
    assert {path: path.read_bytes() for path in russian.folder.iterdir()} == before


def test_keys_are_private_and_never_written_over_or_mailed(sent, write):
    french, russian = sent
    key, record = french.key.read_bytes(), french.folder / "my.key.record"
    if os.name == "posix":
        assert {path.stat().st_mode & 0o777 for path in (french.key, record)} == {0o600}
    mail = french.mail.read_bytes()
    public = attachment(mail).decode() + parsed(mail).get_body().get_content() + french.log.read_text("utf-8")
    assert json.loads(key)["private_key"] not in public
    others = (
        write(json.dumps(json.loads(key)), "flat.key"),
        write(mbox(mail), "inbox"),
        write("note: x", "orders"),
    )
    for path in (french.key, record, french.log, *others):
        before = path.read_bytes()
        command("send", french.log, "--key", french.key, "-o", path, status=2)
        command("new", french.log, "-o", path, status=2)
        assert path.read_bytes() == before
    command("send", russian.log, "--key", russian.key, "-o", f"{russian.key}.record", status=2)
    assert "not a key file" in command("join", french.log, "--referee", "--key", french.log, status=2)
    assert "a key of its own" in command("join", french.log, "--referee", "--key", french.key, status=2)
    french.join(french.log)
    assert french.key.read_bytes() == key


def test_names_and_titles_stay_text(tmp_path):
    title = "=?utf-8?q?x=0ABcc:_y?=\r\nBcc: x@example.org\x1b[2J\u202e"
    french, russian = start(tmp_path, skirmish(title=title))
    french.add({"type": "note", "text": title})
    referee = Player(tmp_path / "referee", "referee")
    told = command("join", french.log, "--referee", "--key", referee.key, "--name", "x\x1b[2J\nlegal")
    told += french.send("--from", title, status=None) + french.send("--to", "<@", status=None) + french.send()
    told += russian.receive(french.mail, "--accept") + command("check", russian.log)
    mail = parsed(french.mail.read_bytes())
    assert "Bcc" not in mail
    assert all(line.isprintable() for line in (mail["Subject"], *told.split("\n")))
    assert "\nlegal" not in told
    assert "\x1b" not in mail.get_body().get_content()
