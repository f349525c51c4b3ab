"""A file's text: reading it safely, and decoding it."""

import codecs
import errno
import os
import stat

from verifier.documents.codes import TOO_LARGE, UNREADABLE, TooLargeError
from verifier.findings import FaultError

MAX_FILE_BYTES = 32 * 2**20

_BYTE_ORDER_MARKS = (  # UTF-32's first, since one of them begins with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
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
    """Read a file in whichever encoding it was saved, with its line ends made plain."""
    return decoded(read_bytes(path))


def decoded(data: bytes) -> str:
    text = _decode(data).lstrip("\ufeff")
    if text.startswith("{\\rtf"):
        from verifier.documents.rich_text import plain_text

        text = plain_text(text)
    if "\r" not in text:
        return text
    return (
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    )  # the first: converted twice


def read_bytes(path: str) -> bytes:
    try:
        # Asked before opening: a pipe or a device could block, or never end.
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
            raise FaultError(UNREADABLE.fault(f"it is {kind}, not a file"))
        if status.st_size > MAX_FILE_BYTES:
            message = f"it has {status.st_size:,} bytes, past the limit of {MAX_FILE_BYTES:,}"
            raise TooLargeError(TOO_LARGE.fault(message, limit=MAX_FILE_BYTES))
        with open(path, "rb") as file:
            return file.read(status.st_size)
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0) or (error.strerror or "it cannot be opened").lower()
        raise FaultError(UNREADABLE.fault(cause)) from error
    except ValueError as error:
        raise FaultError(UNREADABLE.fault("its path holds a character that no file name can")) from error


def _decode(data: bytes) -> str:
    if data.startswith(b"PK\3\4"):
        raise FaultError(UNREADABLE.fault(_ZIP_CAUSE))
    if data.startswith(b"\0\5\x16\7"):
        raise FaultError(UNREADABLE.fault("it is a Mac's notes on another file; give the one without ._"))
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
