"""The zip files that VASSAL writes: opening them safely, and undoing the obfuscation of a saved game."""

import binascii
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, XMLParser

from verifier.errors import FaultError, FileError
from verifier.files.archives import inflated, member, opened
from verifier.files.codes import too_large, unreadable
from verifier.text.prose import clip, quote

GAME = "savedGame"
MOST_GAME_BYTES = 32 * 2**20  # of commands
MOST_METADATA_BYTES = 2**20
MOST_XML_PARTS = 1_000_000
_MOST_XZ_MEMORY = 128 * 2**20


class Stamp(NamedTuple):
    """What a file says of its own making. Any of it may be missing."""

    module: str = ""
    module_version: str = ""
    engine: str = ""
    saved: int = 0  # by the player's clock, in milliseconds


@contextmanager
def about(path: str) -> Iterator[None]:
    """Lay any fault at this file's door."""
    try:
        yield
    except FileError:
        raise
    except FaultError as error:
        raise FileError(path, error) from error


def parsed_xml(data: bytes, name: str) -> Element:
    if data.count(b"<") + data.count(b"=") > MOST_XML_PARTS:
        raise too_large(f"its {name}", MOST_XML_PARTS, "tags and attributes")

    def refuse_namespace(*declaration: object) -> None:
        raise unreadable(f"its {name} declares an XML namespace, which VASSAL never writes")

    # An entity, a default attribute or a namespace is written once, and copied wherever it is used.
    parser = XMLParser(target=TreeBuilder(), forbid_dtd=True)
    parser.parser.StartNamespaceDeclHandler = refuse_namespace
    try:
        parser.feed(data)
        root: Element = parser.close()
    except DefusedXmlException as error:
        message = f"its {name} declares XML entities or a document type, which VASSAL never writes"
        raise unreadable(message) from error
    except (ParseError, ValueError, LookupError) as error:
        raise unreadable(f"its {name} is not well-formed XML: {clip(str(error))}") from error
    return root


def whole_number(text: str, default: int = 0) -> int:
    return int(text) if re.fullmatch(r"\s*-?[0-9]{1,15}\s*", text) else default


def read_game(path: str) -> tuple[str, Stamp]:
    """The commands of a log or a save, as one text. Raises FaultError."""
    with opened(path, "VASSAL log or save") as archive:
        data = member(archive, GAME, 2 * MOST_GAME_BYTES + 16)  # a mark, and two digits a byte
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
    data = _revealed(data)
    if len(data) > MOST_GAME_BYTES:
        raise too_large(f"its {GAME}, unpacked,", MOST_GAME_BYTES, "bytes")
    text = data.decode("utf-8", "replace").removeprefix("\ufeff")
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
            is_packed = data.startswith(b"!VCSZ")
            return inflated(zlib.decompressobj(), plain, GAME, MOST_GAME_BYTES) if is_packed else plain
        if data.startswith((b"VOBS", b"!VOBS")):
            return _unmasked(data[data.index(b"S") + 1 :])
        if data.startswith(b"!VOXZ"):
            stream = lzma.LZMADecompressor(memlimit=_MOST_XZ_MEMORY)
            return inflated(stream, _unmasked(data[5:]), GAME, MOST_GAME_BYTES)
    except (binascii.Error, IndexError, zlib.error, lzma.LZMAError) as error:
        raise unreadable(f"its {GAME} is truncated or damaged") from error
    return data


def _unmasked(data: bytes) -> bytes:
    """The first byte is the key."""
    return data[1:].translate(bytes(byte ^ data[0] for byte in range(256)))
