"""A file's text: reading it safely, and decoding it."""

import errno
import json
import os
import stat
from collections.abc import Sequence
from contextlib import suppress

from verifier.errors import FaultError, TooLargeError
from verifier.files.codes import TOO_LARGE, unreadable
from verifier.files.confinement import before_reading, note_failure
from verifier.files.private_keys import HOLDS_A_KEY, key_offset
from verifier.text.prose import listing

MAX_FILE_BYTES = 32 * 2**20

_ZIP_CAUSE = (
    "it is a zip file, not text; save a document as plain text, or give a VASSAL log to verifier import"
)
_CAUSES = {
    errno.ENOENT: "there is no such file",
    errno.ENOTDIR: "there is no such file",
    errno.ELOOP: "its symbolic links loop",
    errno.EACCES: "permission is denied",
}


def read_text(path: str) -> str:
    """A file that a message may quote from. One that holds a private key is refused."""
    return quotable(decoded(read_bytes(path)))


def quotable(text: str) -> str:
    if key_offset(text) is not None:
        raise FaultError(HOLDS_A_KEY)
    return text


def is_unicode(data: bytes) -> bool:
    """If it is not, nothing says which code page it is in, and so which letters it means."""
    try:
        data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return False
    return True


def not_unicode(paths: Sequence[str]) -> str:
    """The cause and the cure, for a message."""
    if len(paths) == 1:
        return f"{paths[0]} is not saved as Unicode, so its letters can be misread; save it as UTF-8"
    return f"{listing(paths)} are not saved as Unicode, so their letters can be misread; save them as UTF-8"


def decoded(data: bytes) -> str:
    """With its line ends made plain."""
    text = _decode(data).lstrip("\ufeff")
    if text.startswith("{\\rtf"):
        from verifier.files.rich_text import plain_text

        text = plain_text(text)
    if "\r" not in text:
        return text
    text = text.replace("\r\r\n", "\n")  # a line end that was converted twice
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: str) -> bytes:
    before_reading(path)
    try:
        # Asked before opening: a pipe or a device could block, or never end.
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
            raise unreadable(f"it is {kind}, not a file")
        if status.st_size > MAX_FILE_BYTES:
            message = f"it has {status.st_size:,} bytes, past the limit of {MAX_FILE_BYTES:,}"
            raise TooLargeError(TOO_LARGE.fault(message, limit=MAX_FILE_BYTES))
        with open(path, "rb") as file:
            return file.read(status.st_size)
    except OSError as error:
        note_failure(error)
        cause = _CAUSES.get(error.errno or 0) or (error.strerror or "it cannot be opened").lower()
        raise unreadable(cause) from error
    except ValueError as error:
        raise unreadable("its path holds a character that no file name can") from error


def _decode(data: bytes) -> str:
    if data.startswith(b"PK\3\4"):
        raise unreadable(_ZIP_CAUSE)
    if data.startswith(b"\0\5\x16\7"):
        raise unreadable("it is a Mac's notes on another file; give the one without ._")
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding == "utf-8":  # that is, it has no mark of any encoding
            with suppress(UnicodeDecodeError):
                return data.decode("cp1252")  # what Western editors call ANSI
        message = (
            f"it is not valid {error.encoding.upper()} text at byte {error.start + 1:,}; save it as UTF-8"
        )
        raise unreadable(message) from error
