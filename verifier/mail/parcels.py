"""Finds the mailings in what arrives: a mail, a forwarded one, a mailbox, an attachment or a whole log."""

import email
import re
from collections.abc import Iterator, Sequence
from copy import copy
from email.message import Message
from functools import cache
from typing import Any, NamedTuple

from verifier.checking.documents import FORMAT_VERSION
from verifier.documents.codes import TooLargeError, too_large
from verifier.documents.parsing import ParseError, Tally, parse
from verifier.documents.places import end_of_brackets
from verifier.documents.schemas import inlined, published
from verifier.documents.source import decoded, read_bytes
from verifier.documents.validation import Validator
from verifier.documents.writing import CommandError
from verifier.engine.entries import Raw
from verifier.findings import FaultError

_MOST_PARTS = 10_000
_MOST_LINES = 1_000_000  # the standard reader makes an object of each
_DEEPEST = 8  # mails attached to mails
_OUTLOOK = b"\xd0\xcf\x11\xe0"
_ZIP = b"PK\x03\x04"
_APPLE_LENGTH = re.compile(r"\A[0-9]{1,10} *\r?\n")  # the first line of an .emlx file
_MAIL = re.compile(r"(From |[!-9;-~]+:)")
_MAILING = re.compile(r'\{\s*"version"[^{}]{0,200}"mailing"\s*:')


class Parcel(NamedTuple):
    game: str | None
    first: int
    entries: Sequence[Raw]
    log: Raw | None  # if it came as a whole log


class _Allowance:
    """What one received file has cost. It shares the limits of the log, since both are held at once."""

    def __init__(self, log: Tally) -> None:
        self.tally, self.lines = copy(log), 0


def parcels_in(path: str, log: Tally) -> list[Parcel]:
    try:
        data = read_bytes(path)
        if data.startswith(_OUTLOOK):
            raise CommandError(
                f"{path} is in Outlook's own format; save the attachment by itself, and give that"
            )
        if data.startswith(_ZIP):
            raise CommandError(f"{path} is a zip archive; unpack it, and give the mail inside")
        if data.count(b"\n--") + data.count(b"\nFrom ") > _MOST_PARTS:
            raise too_large("it", _MOST_PARTS, "mails and parts of mails")
        found = list(_in_bytes(data, 0, _Allowance(log)))
    except FaultError as error:
        raise CommandError(f"cannot read {path}: {error}") from error
    except RecursionError as error:
        raise CommandError(f"cannot read {path}: its parts are nested too deeply") from error
    if not found:
        raise CommandError(
            f"{path} holds no mailing; if it was forwarded, its attachment may have been left behind"
        )
    return found


def _in_bytes(data: bytes, depth: int, allowance: _Allowance) -> Iterator[Parcel]:
    try:
        text = decoded(data.replace(b"\r\r\n", b"\r\n")).lstrip()
    except FaultError:
        text = data.decode("latin-1")
    text = _APPLE_LENGTH.sub("", text)
    if text.startswith("{"):
        yield from _in_json(_first_value(text, 0) or text, allowance.tally)
    elif _MAIL.match(text) and depth < _DEEPEST:
        allowance.lines += text.count("\n") + text.count("\r")
        if allowance.lines > _MOST_LINES:
            raise too_large("it", _MOST_LINES, "lines of mail")
        data = text.encode()
        del text
        for mail in re.split(rb"\n(?=From )", data) if data.startswith(b"From ") else [data]:
            yield from _in_message(_parsed(mail), depth, allowance)
    elif (pasted := _MAILING.search(text)) and (value := _first_value(text, pasted.start())):
        yield from _in_json(value, allowance.tally)


def _first_value(text: str, start: int) -> str | None:
    """Without the footer or signature that follows a mailing which was shown in line."""
    end = end_of_brackets(text, start) if _MAILING.match(text, start) else None
    return text[start:end] if end else None


def _parsed(mail: bytes) -> Message:
    try:
        return email.message_from_bytes(mail)
    except (ValueError, LookupError, TypeError) as error:  # a parameter in no known encoding
        raise CommandError(
            "the mail's headers are damaged; save the attachment by itself, and give that"
        ) from error


def _in_message(message: Message, depth: int, allowance: _Allowance) -> Iterator[Parcel]:
    """Mail programs change the type and the name of an attachment, so every part is known by its content."""
    for part in message.walk():
        payload = None if part.is_multipart() else part.get_payload(decode=True)
        encoding = str(part.get("Content-Transfer-Encoding", "")).strip().lower()
        if isinstance(payload, bytes) and part.get_content_maintype() != "image":
            yield from _in_bytes(payload, depth + 1, allowance)
        elif part.get_content_type() == "message/rfc822" and encoding == "base64":
            # Against the standard, but common. The parser has taken the encoded text for a mail's body.
            inner = Message()
            inner["Content-Transfer-Encoding"] = "base64"
            inner.set_payload(str(next(each for each in part.walk() if each is not part).get_payload()))
            yield from _in_message(inner, depth, allowance)


@cache
def _validator() -> Validator:
    return Validator(inlined(published("mailing.schema.json"), "mailing.schema.json"))


def _in_json(text: str, tally: Tally) -> Iterator[Parcel]:
    try:
        value: Any = parse(text, tally)
    except ParseError as error:
        if tally.is_over:
            raise TooLargeError(error.fault) from error
        if _MAILING.match(text):
            raise CommandError(f"the mailing was damaged on its way: {error}") from error
        return
    if "entries" in value and "scenario" in value:
        entries = value["entries"]
        if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
            raise CommandError("that log's entries are damaged")
        yield Parcel(value.get("game"), 1, entries, value)
    elif "mailing" in value:
        if type(value.get("version")) is int and value["version"] > FORMAT_VERSION:
            raise CommandError(
                f"the mailing has format version {value['version']}, and needs a newer verifier"
            )
        tidy, faults = _validator().conform(value, "the mailing", 1)
        if faults:
            raise CommandError(f"the mailing has been altered: {faults[0].message}")
        yield Parcel(tidy["game"], tidy["first"], value["mailing"], None)
