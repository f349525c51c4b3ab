"""The zip files and compressed streams of boards and VASSAL. Nothing unpacks without a bound."""

import io
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from verifier.files.codes import too_large, unreadable
from verifier.files.confinement import before_reading, note_failure
from verifier.files.source import read_bytes

MOST_INDEX_BYTES = 8 * 2**20  # some 80,000 members
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, struct.error, OSError)


class _Decompressor(Protocol):
    @property
    def eof(self) -> bool: ...

    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


class _ZipSource(io.BufferedReader):
    """`zipfile` reads the list of members in one piece, and makes objects of ten times its size."""

    is_listed = False

    def read(self, size: int | None = -1, /) -> bytes:
        if not self.is_listed and (size or 0) > MOST_INDEX_BYTES:
            raise too_large("its list of members", MOST_INDEX_BYTES, "bytes")
        return super().read(size)


@contextmanager
def opened(path: str, kind: str) -> Iterator[zipfile.ZipFile]:
    """Never read whole, since a module can hold hundreds of megabytes of pictures. Raises FaultError."""
    before_reading(path)
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        read_bytes(path)  # which names the cause
    try:
        with _ZipSource(io.FileIO(path)) as file:
            if (start := file.read(2)) != b"PK":
                raise unreadable(f"it is not a {kind}, which is a zip file" if start else "the file is empty")
            with zipfile.ZipFile(file) as archive:
                file.is_listed = True
                yield archive
    except _DAMAGE as error:
        if isinstance(error, PermissionError):
            note_failure(error)
        raise unreadable("the file is truncated or damaged; get it again") from error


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


def inflated(stream: _Decompressor, data: bytes, name: str, limit: int) -> bytes:
    """Damage raises the stream's own error."""
    plain = stream.decompress(data, limit + 1)
    if len(plain) > limit:
        raise too_large(f"its {name}, unpacked,", limit, "bytes")
    if not stream.eof:
        raise unreadable(f"its {name} is truncated")
    return plain
