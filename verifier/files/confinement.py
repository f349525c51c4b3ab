"""Keeps one thread's reading and writing inside some folders, for the local page.

A command is not confined: whoever runs it names the files. But a log from an opponent can name any path.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from verifier.errors import CommandError
from verifier.files.codes import unreadable

_OUTSIDE = "it is outside the folder that was opened; move it there, or open a folder that holds it too"


class _Limits(threading.local):
    is_confined = False
    readable: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    on_read: Callable[[str], None] | None = None
    failed_reads = 0


_limits = _Limits()


@contextmanager
def confined(folder: str, readable: Iterable[str] = ()) -> Iterator[None]:
    _limits.is_confined = True
    _limits.readable, _limits.writable = tuple(map(_real, readable)), (_real(folder),)
    try:
        yield
    finally:
        _limits.is_confined, _limits.readable, _limits.writable = False, (), ()


def allow(*paths: str) -> None:
    """These files or folders can be read and written too, until the confinement ends."""
    if _limits.is_confined:
        _limits.writable += tuple(map(_real, paths))


@contextmanager
def watching_reads(on_read: Callable[[str], None]) -> Iterator[None]:
    """It is called with each path before that is read, in place of any earlier watcher."""
    earlier, _limits.on_read = _limits.on_read, on_read
    try:
        yield
    finally:
        _limits.on_read = earlier


def note_read(path: str) -> None:
    """For a file that a result rests on, though it is not read now: it is missing, or was read before."""
    if _limits.on_read:
        _limits.on_read(path)


def note_failure(error: OSError) -> None:
    """On Windows a file cannot be read while another program holds it, and nothing shows when that ends."""
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        _limits.failed_reads += 1


def failed_reads() -> int:
    """How many of this thread's could go better at another try."""
    return _limits.failed_reads


def before_reading(path: str) -> None:
    """Raises FaultError, with the same words whether or not there is such a file."""
    note_read(path)
    if _limits.is_confined and not _is_within(path, (*_limits.writable, *_limits.readable)):
        raise unreadable(_OUTSIDE)


def before_writing(path: str) -> None:
    if _limits.is_confined and not _is_within(path, _limits.writable):
        raise CommandError(f"cannot write {path}: {_OUTSIDE}")


def _real(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


def _is_within(path: str, places: Iterable[str]) -> bool:
    try:
        real = _real(path)
    except ValueError:  # no file can have that name
        return False
    return any(real == place or real.startswith(os.path.join(place, "")) for place in places)
