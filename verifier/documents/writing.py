"""Lays out JSON, and writes files so that a crash or a full disk leaves the old one whole."""

import json
import os
import secrets
import stat
from contextlib import ExitStack, suppress
from typing import Any

BROKEN_RULE, REFUSED = 1, 2
_WIDTH = 110
_MOST_LAID_OUT = 20_000  # a longer list or object is for no reader, and stays on one line
_flat = json.JSONEncoder(ensure_ascii=False).encode


class CommandError(Exception):
    """A command is refused, and has changed nothing. The message gives the cause."""

    def __init__(self, message: str, status: int = REFUSED) -> None:
        super().__init__(message)
        self.status = status


def _is_sentence(value: Any) -> bool:
    return isinstance(value, str) and value.count(" ") > 2


def laid_out(value: Any, indent: str = "", depth: int = 3) -> str:
    flat = _flat(value)
    inner = indent + " "
    if depth == 0 or len(flat) + len(indent) <= _WIDTH:
        return flat
    if isinstance(value, dict) and len(value) <= _MOST_LAID_OUT:
        del flat
        members = (f"{inner}{_flat(k)}: {laid_out(v, inner, depth - 1)}" for k, v in value.items())
        return "{\n" + ",\n".join(members) + f"\n{indent}}}"
    is_list = isinstance(value, list) and len(value) <= _MOST_LAID_OUT
    if is_list and all(isinstance(item, dict) or _is_sentence(item) for item in value):
        return "[\n" + ",\n".join(inner + laid_out(item, inner, 0) for item in value) + f"\n{indent}]"
    return flat


def log_bytes(log: dict[str, Any]) -> bytes:
    """One entry a line, so that a finding's line is easy to find."""
    head = (
        f" {json.dumps(key)}: {laid_out(value, ' ', 3)},\n" for key, value in log.items() if key != "entries"
    )
    entries = b",".join(b"\n  " + _flat(entry).encode() for entry in log["entries"])
    return b'{\n%b "entries": [%b\n ]\n}\n' % (b"".join(map(str.encode, head)), entries)


def scratch_beside(path: str) -> str:
    """Hidden, so that one which a kill leaves behind is never taken for a game."""
    return os.path.join(os.path.dirname(path), f".verifier-{secrets.token_hex(8)}.tmp")


def write_atomically(path: str, data: bytes, *, mode: int = 0o666, replace: bool = True) -> None:
    target = os.path.realpath(path)
    scratch = scratch_beside(target)
    try:
        if os.path.exists(target) and not (replace and os.access(target, os.W_OK)):
            raise FileExistsError if not replace else PermissionError(0, "permission is denied")
        if os.path.exists(target) and not os.path.isfile(target):
            raise OSError(0, "it is a folder, a device or a pipe, not a file")
        with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if replace and os.path.exists(target):
            os.chmod(scratch, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(scratch, target)
    except FileExistsError as error:
        raise CommandError(f"{path} already exists, and is left as it is") from error
    except OSError as error:
        raise CommandError(f"cannot write {path}: {(error.strerror or 'it failed').lower()}") from error
    except ValueError as error:
        raise CommandError(f"cannot write {path}: no file can have that name") from error
    finally:
        with suppress(OSError, ValueError):
            os.unlink(scratch)


def write_together(files: dict[str, bytes]) -> None:
    """New files, of which none is left if one fails, so that the command can be run again."""
    if taken := [path for path in files if os.path.lexists(path)]:
        raise CommandError(f"{taken[0]} already exists, and is left as it is")
    with ExitStack() as undoing:
        for path, data in files.items():
            write_atomically(path, data, replace=False)
            undoing.callback(os.unlink, path)
        undoing.pop_all()
