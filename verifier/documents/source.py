"""A file's text: reading it safely, decoding it, and finding a value's line and column."""

import codecs
import errno
import json
import os
import re
import stat
from bisect import bisect_right
from functools import cached_property

from verifier.documents.codes import TOO_LARGE, UNREADABLE
from verifier.findings import FaultError, Pointer

MAX_FILE_BYTES = 64 * 2**20

_BYTE_ORDER_MARKS = (  # UTF-32's first, since one of them begins with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CAUSES = {
    errno.ENOENT: "there is no such file",
    errno.ENOTDIR: "there is no such file",
    errno.ELOOP: "its symbolic links loop",
    errno.EACCES: "permission is denied",
}
_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


def read_text(path: str) -> str:
    """Read a file in whichever encoding it was saved, with its line ends made plain."""
    return decoded(read_bytes(path))


def decoded(data: bytes) -> str:
    text = _decode(data).lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_bytes(path: str) -> bytes:
    try:
        # Asked before opening: a pipe or a device could block, or never end.
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
            raise FaultError(UNREADABLE.fault(f"it is {kind}, not a file"))
        if status.st_size > MAX_FILE_BYTES:
            message = f"it has {status.st_size:,} bytes, past the limit of {MAX_FILE_BYTES:,}"
            raise FaultError(TOO_LARGE.fault(message, limit=MAX_FILE_BYTES))
        with open(path, "rb") as file:
            return file.read(status.st_size)
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0) or (error.strerror or "it cannot be opened").lower()
        raise FaultError(UNREADABLE.fault(cause)) from error
    except ValueError as error:
        raise FaultError(UNREADABLE.fault("its path holds a character that no file name can")) from error


def _decode(data: bytes) -> str:
    if data.startswith(b"PK\3\4"):
        raise FaultError(UNREADABLE.fault("it is a zip file, not text; verifier import reads VASSAL logs"))
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data[:2]:  # UTF-16 with no mark: the first character is ASCII
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding is None:
            try:
                return data.decode("cp1252")  # what Windows editors call ANSI
            except UnicodeDecodeError:
                pass
        message = (
            f"it is not valid {error.encoding.upper()} text at byte {error.start + 1:,}; save it as UTF-8"
        )
        raise FaultError(UNREADABLE.fault(message)) from error


class Source:
    """The text of a JSON file. Nothing is scanned until a position is asked for."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self._children: dict[int, dict[str | int, tuple[int, int]]] = {}

    def line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def locate(self, pointer: Pointer) -> tuple[int, int]:
        """Where the pointer leads, or the nearest value around it. A member is found at its key."""
        start = value = _skip(self.text, 0)
        for step in pointer:
            child = self._children_at(value).get(step)
            if child is None:
                break
            start, value = child
        return self.line_and_column(start)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def _children_at(self, offset: int) -> dict[str | int, tuple[int, int]]:
        """Where each member of the object or list at this offset starts, and where its value does."""
        if offset in self._children:
            return self._children[offset]
        text = self.text
        children: dict[str | int, tuple[int, int]] = {}
        opener = text[offset : offset + 1]
        at = _skip(text, offset + 1)
        while opener in ("{", "[") and text[at] not in "]}":
            start, key = at, len(children)
            if opener == "{":
                key, at = _DECODER.raw_decode(text, at)
                at = _skip(text, at)
            children[key] = (start, at)
            at = _skip(text, _DECODER.raw_decode(text, at)[1])
        if at - offset > 2000:  # a small value is quicker to scan again than to keep
            self._children[offset] = children
        return children


def _skip(text: str, offset: int) -> int:
    match = _SEPARATORS.match(text, offset)
    assert match  # the pattern also matches nothing
    return match.end()
