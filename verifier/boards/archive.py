"""Reads the pixels of a board from its archive, or from the folder that it was unpacked into."""

import hashlib
import io
import os
import struct
import zlib
from typing import NamedTuple

import numpy as np
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, iterparse
from numpy.typing import NDArray

from verifier.boards.locating import ALTERNATE_COLUMNS, METADATA, PIXELS
from verifier.errors import TooLargeError
from verifier.files.archives import inflated, member, opened
from verifier.files.codes import TOO_LARGE, unreadable
from verifier.files.source import read_bytes
from verifier.text.prose import quote

COLUMN_WIDTH, HALF_HEX = 225, 129  # in quarters of a pixel

_MOST_COLUMNS, _MOST_ROWS = 51, 22
_MOST_BYTES = 12 * 2**20  # of a member, unpacked: twice what the largest board needs
_MOST_BLOCKS = 100_000
_METADATA_HEAD = 2**16  # only its first tag is read
_STANDARD_GEOMETRY = {"A1CenterX": 0, "A1CenterY": 32.25, "hexWidth": 56.25, "hexHeight": 64.5}
_UNSET = -999


class Board(NamedTuple):
    name: str | None  # as its metadata gives it
    columns: int
    rows: int
    levels: NDArray[np.int8]  # by x, then y
    codes: NDArray[np.uint8]
    digest: str  # of the pixels, however they are packed


def read_board(path: str) -> Board:
    """Raises FaultError, with a message that does not name the path."""
    members = _in_folder(path) if os.path.isdir(path) else _in_zip(path)
    if METADATA not in members:
        raise unreadable(f"it has no {METADATA}, so it is a legacy board, which has no data on sight")
    if PIXELS not in members:
        raise unreadable(f"it has no {PIXELS}, which is the drawing that sight is judged from")
    return _decoded(_name_in(members[METADATA]), _joined(_gunzipped(members[PIXELS])))


def blank_board(code: int) -> Board:
    """A standard board that is level, and has one terrain throughout."""
    codes = np.full((1800, 645), code, np.uint8)
    return Board(None, 33, 10, np.zeros(codes.shape, np.int8), codes, hashlib.sha256(b"").hexdigest())


def _in_folder(path: str) -> dict[str, bytes]:
    inner = os.path.join(path, os.path.basename(os.path.normpath(path)))  # some programs unpack it twice
    paths = {name: os.path.join(inner if os.path.isdir(inner) else path, name) for name in (METADATA, PIXELS)}
    members = {name: read_bytes(each) for name, each in paths.items() if os.path.exists(each)}
    if not members and not os.path.exists(os.path.join(path, "data")):  # a legacy board has that
        raise unreadable(f"it is a folder with no {METADATA}; name one board, such as bdp")
    return members


def _in_zip(path: str) -> dict[str, bytes]:
    with opened(path, "board archive") as archive:
        deepest_first = sorted(archive.namelist(), key=lambda each: each.count("/"))[::-1]
        paths = {each.replace("\\", "/").rpartition("/")[2]: each for each in deepest_first}
        wanted = (name for name in (METADATA, PIXELS) if name in paths)
        return {name: member(archive, paths[name], _MOST_BYTES) or b"" for name in wanted}


def _name_in(metadata: bytes) -> str | None:
    try:
        elements = iterparse(io.BytesIO(metadata[:_METADATA_HEAD]), events=("start",), forbid_dtd=True)
        attributes: dict[str, str] = next(elements)[1].attrib
    except (ParseError, DefusedXmlException, StopIteration, ValueError, LookupError) as error:
        raise unreadable(f"its {METADATA} is damaged") from error
    for key, standard in _STANDARD_GEOMETRY.items():
        try:
            is_standard = (
                abs(float(attributes.get(key, standard)) - standard) < 0.3 or float(attributes[key]) == _UNSET
            )
        except ValueError:
            is_standard = False
        if not is_standard:
            raise unreadable(
                f"its hexes are not those of a standard board ({key} is {quote(attributes[key])})"
            )
    if attributes.get(ALTERNATE_COLUMNS, "").lower() == "true":
        raise unreadable(f"its hexes are not those of a standard board ({ALTERNATE_COLUMNS})")
    return attributes.get("name")


def _gunzipped(data: bytes) -> bytes:
    try:
        return inflated(zlib.decompressobj(zlib.MAX_WBITS | 16), data, PIXELS, _MOST_BYTES)
    except zlib.error as error:
        raise unreadable(f"its {PIXELS} is damaged, or is not gzip data") from error


def _joined(stream: bytes) -> bytes:
    """The contents of a Java serialization stream that holds only blocks of bytes."""
    if not stream.startswith(b"\xac\xed\x00\x05"):
        raise unreadable(f"its {PIXELS} is not in VASL's format")
    blocks: list[bytes] = []
    at = 4
    while at < len(stream):
        width = {0x7A: 4, 0x77: 1}.get(stream[at])
        if width is None or len(blocks) == _MOST_BLOCKS:
            raise unreadable(f"its {PIXELS} is in an older format of VASL's; download the board again")
        start = at + 1 + width
        at = start + int.from_bytes(stream[at + 1 : start])
        blocks.append(stream[start:at])
    return b"".join(blocks)


def _decoded(name: str | None, content: bytes) -> Board:
    if len(content) < 16:
        raise unreadable(f"its {PIXELS} is truncated")
    columns, rows, width, height = struct.unpack_from(">4i", content)
    if columns > _MOST_COLUMNS or rows > _MOST_ROWS:
        message = f"it is {columns} by {rows} hexes, past the limit of {_MOST_COLUMNS} by {_MOST_ROWS}"
        raise TooLargeError(TOO_LARGE.fault(message))
    fits = abs(4 * width - COLUMN_WIDTH * (columns - 1)) <= 6 and abs(2 * height - HALF_HEX * rows) <= 3
    if columns < 2 or rows < 1 or not fits:
        raise unreadable(
            f"its hexes are not those of a standard board: {columns} by {rows} in {width} by {height} pixels"
        )
    if len(content) < 16 + 2 * width * height:
        raise unreadable(f"its {PIXELS} is truncated")
    pixels = np.frombuffer(content, np.uint8, 2 * width * height, 16).reshape(width, height, 2)
    digest = hashlib.sha256(memoryview(content)[: 16 + pixels.size]).hexdigest()
    return Board(name, columns, rows, pixels[:, :, 0].astype(np.int8), pixels[:, :, 1].copy(), digest)
