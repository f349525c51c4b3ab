"""The zip files that VASSAL writes: opening them safely, and undoing the obfuscation of a saved game."""

import binascii
import lzma
import os
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring

from verifier.documents.codes import TOO_LARGE, UNREADABLE
from verifier.documents.source import read_bytes
from verifier.findings import FaultError
from verifier.prose import clip, quote

GAME = "savedGame"
MOST_GAME_BYTES = 256 * 2**20
MOST_METADATA_BYTES = 2**20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, struct.error, OSError)


class FileError(FaultError):
    """A fault that knows its file."""

    def __init__(self, path: str, error: FaultError) -> None:
        super().__init__(*error.faults)
        self.path = path

    def __str__(self) -> str:
        return f"{self.path}: {self.faults[0].message}"


class Stamp(NamedTuple):
    """What a file says of its own making. Any of it may be missing."""

    module: str = ""
    module_version: str = ""
    engine: str = ""
    saved: int = 0  # by the player's clock, in milliseconds


def unreadable(message: str) -> FaultError:
    return FaultError(UNREADABLE.fault(message))


def too_large(what: str, limit: int, unit: str) -> FaultError:
    return FaultError(TOO_LARGE.fault(f"{what} is past the limit of {limit:,} {unit}", limit=limit))


@contextmanager
def about(path: str) -> Iterator[None]:
    """Lay any fault at this file's door."""
    try:
        yield
    except FileError:
        raise
    except FaultError as error:
        raise FileError(path, error) from error


@contextmanager
def opened(path: str, kind: str) -> Iterator[zipfile.ZipFile]:
    """Never read whole, since a module can hold hundreds of megabytes of pictures."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        read_bytes(path)  # which names the cause
    try:
        with open(path, "rb") as file:
            if (start := file.read(2)) != b"PK":
                raise unreadable(f"it is not a {kind}, which is a zip file" if start else "the file is empty")
            with zipfile.ZipFile(file) as archive:
                yield archive
    except _DAMAGE as error:
        raise unreadable("the file is truncated or damaged; ask for it again") from error


def member(archive: zipfile.ZipFile, name: str, limit: int, *, head: bool = False) -> bytes | None:
    """None if there is no such member. With `head`, a longer one is cut short rather than refused."""
    try:
        info = archive.getinfo(name)
    except KeyError:
        return None
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others have no bound
        raise unreadable(f"its {name} is compressed in a way that VASSAL does not read")
    if info.file_size > limit and not head:
        raise too_large(f"its {name}, unpacked,", limit, "bytes")
    with archive.open(info) as stream:
        return stream.read(min(limit, info.file_size + 1))


def parsed_xml(data: bytes, name: str) -> Element:
    try:
        root: Element = fromstring(data)
    except DefusedXmlException as error:
        raise unreadable(f"its {name} declares XML entities, which VASSAL never writes") from error
    except (ParseError, ValueError, LookupError) as error:
        raise unreadable(f"its {name} is not well-formed XML: {clip(str(error))}") from error
    return root


def whole_number(text: str, default: int = 0) -> int:
    return int(text) if re.fullmatch(r"\s*-?[0-9]{1,15}\s*", text) else default


def read_game(path: str) -> tuple[str, Stamp]:
    """The commands of a log or a save, as one text. Raises FaultError."""
    with opened(path, "VASSAL log or save") as archive:
        data = member(archive, GAME, MOST_GAME_BYTES)
        if data is None:
            is_module = any(name.startswith("buildFile") for name in archive.namelist())
            raise unreadable(
                "it is a module, not a log or a save; give it after --module"
                if is_module
                else f"it is a zip file with no {GAME} in it, so not a VASSAL log or save; unpack it first"
            )
        save, module = (_metadata(archive, name) for name in ("savedata", "moduledata"))
    stamp = Stamp(
        module.get("name", ""),
        module.get("version", ""),
        save.get("VassalVersion", ""),
        whole_number(save.get("dateSaved", "")),
    )
    text = _revealed(data).decode("utf-8", "replace").removeprefix("\ufeff")
    if not text.startswith("begin_save"):
        start = re.split(r"[\t/;\x1b]", text[:10])[0]  # a password could follow any of these
        raise unreadable(f'its {GAME} begins with {quote(start)}, not with "begin_save"')
    return text, stamp


def _metadata(archive: zipfile.ZipFile, name: str) -> dict[str, str]:
    data = member(archive, name, MOST_METADATA_BYTES)
    return {each.tag: clip((each.text or "").strip(), 200) for each in parsed_xml(data, name)} if data else {}


def _revealed(data: bytes) -> bytes:
    try:
        if data.startswith((b"!VCSK", b"!VCSZ")):
            plain = _unmasked(binascii.unhexlify(data[5:].rstrip()))
            return _inflated(zlib.decompressobj(), plain) if data.startswith(b"!VCSZ") else plain
        if data.startswith((b"VOBS", b"!VOBS")):
            return _unmasked(data[data.index(b"S") + 1 :])
        if data.startswith(b"!VOXZ"):
            return _inflated(lzma.LZMADecompressor(memlimit=MOST_GAME_BYTES), _unmasked(data[5:]))
    except (binascii.Error, IndexError, zlib.error, lzma.LZMAError) as error:
        raise unreadable(f"its {GAME} is truncated or damaged") from error
    return data


def _unmasked(data: bytes) -> bytes:
    """The first byte is the key."""
    return data[1:].translate(bytes(byte ^ data[0] for byte in range(256)))


def _inflated(stream: "zlib._Decompress | lzma.LZMADecompressor", data: bytes) -> bytes:
    limit = MOST_GAME_BYTES // 2  # as much as the usual two digits a byte allow
    plain = stream.decompress(data, limit + 1)
    if len(plain) > limit:
        raise too_large(f"its {GAME}, unpacked,", limit, "bytes")
    if not stream.eof:
        raise unreadable(f"its {GAME} is truncated")
    return plain
