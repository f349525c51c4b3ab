"""The stamp on a page or a picture, by which a later command knows that it may replace that file."""

import hashlib
import os
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from verifier.errors import CommandError
from verifier.files.writing import refuse_to_replace, write_atomically

_NO_GAME = "-"
_STAMP = re.compile(rb"verifier: game=([0-9a-f]{16}|-) source=([0-9a-f]{16}) content=([0-9a-f]{16})")
_PNG = b"\x89PNG"
_PNG_END = 12  # bytes in its closing chunk
_TAIL = 200  # the stamp is within so many bytes of the end


class Subject(NamedTuple):
    """What a page or a picture shows."""

    source: str  # the file or folder that it is made from
    game: str | None  # the log's id, if it has one
    is_in_unstamped: Callable[[bytes], bool] | None = None  # knows what release 0.1.0 made of it


def write_stamped(path: str, data: bytes, subject: Subject) -> None:
    """HTML, SVG or PNG. It replaces only an earlier one of the same subject, that nobody has edited."""
    stamp = f"verifier: game={_game(subject)} source={way_to(subject.source, path)} content={_content(data)}"
    write_atomically(
        path, _stamped(data, stamp.encode()), objection=lambda old: _objection(old, path, subject, data)
    )


def revise_stamped(path: str, revised: Callable[[bytes], bytes]) -> None:
    """Changes what `write_stamped` wrote earlier in this run. Its subject stays."""
    try:
        old = Path(path).read_bytes()
    except OSError as error:
        raise CommandError(f"cannot read {path}: {(error.strerror or '').lower()}") from error
    changed = "has been changed since verifier wrote it"
    stamp = _STAMP.search(old[-_TAIL:])
    if stamp is None or stamp[3].decode() != _content(data := _unstamped(old, stamp[0])):
        raise CommandError(f"{path} {changed}")
    data = revised(data)
    renewed = stamp[0].removesuffix(stamp[3]) + _content(data).encode()
    write_atomically(path, _stamped(data, renewed), objection=lambda now: None if now == old else changed)


def refuse_stamped(path: str, subject: Subject) -> None:
    """Raises CommandError now if `write_stamped` would later."""
    refuse_to_replace(path, lambda old: _objection(old, path, subject, None))


def _objection(old: bytes, path: str, subject: Subject, new: bytes | None) -> str | None:
    if not old or old == new:
        return None
    if not old.startswith(_PNG):
        old = old.replace(b"\r\n", b"\n")  # as git checks it out on Windows
    stamp = _STAMP.search(old[-_TAIL:])
    if stamp is None:
        is_ours = subject.is_in_unstamped and subject.is_in_unstamped(old)
        return None if is_ours else "is not known for an earlier output of the same game"
    game, source, content = (part.decode() for part in stamp.groups())
    data = _unstamped(old, stamp[0])
    if content != _content(data) or old != _stamped(data, stamp[0]):
        return "has been changed since verifier wrote it"
    # A log may get its id after its first page is made, when a player joins.
    is_same = source == way_to(subject.source, path) if game == _NO_GAME else game == _game(subject)
    return None if is_same else "was made from another game"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _game(subject: Subject) -> str:
    return _digest(subject.game.encode()) if subject.game else _NO_GAME


def way_to(source: str, path: str) -> str:
    """A digest of the way from an output to its source, which stays when a folder with both is moved."""
    source = os.path.realpath(source)
    try:
        way = os.path.relpath(source, os.path.realpath(os.path.dirname(path)))
    except ValueError:  # they are on different drives
        way = source
    return _digest(os.fsencode(way.replace(os.sep, "/")))


def _content(data: bytes) -> str:
    return _digest(data if data.startswith(_PNG) else data.replace(b"\r\n", b"\n"))


def _stamped(data: bytes, stamp: bytes) -> bytes:
    if not data.startswith(_PNG):
        return b"%b<!-- %b -->\n" % (data, stamp)
    text = b"Comment\0" + stamp
    chunk = b"%btEXt%b%b" % (len(text).to_bytes(4), text, zlib.crc32(b"tEXt" + text).to_bytes(4))
    return data[:-_PNG_END] + chunk + data[-_PNG_END:]


def _unstamped(data: bytes, stamp: bytes) -> bytes:
    if not data.startswith(_PNG):
        return data[: -len(_stamped(b"", stamp))]
    added = len(_stamped(_PNG, stamp)) - len(_PNG)
    return data[: -added - _PNG_END] + data[-_PNG_END:]
