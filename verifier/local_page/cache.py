"""Keeps what was made from files, for as long as none of them changes."""

import hashlib
import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from verifier.errors import CommandError, FaultError, InputError
from verifier.files.confinement import failed_reads, watching_reads

T = TypeVar("T")
FileState = tuple[int, ...]  # empty if there is no such file


def state_of(path: str) -> FileState:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def version_of(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


class _Kept(NamedTuple):
    value: Any
    error: Exception | None
    files: Mapping[str, FileState]  # as each stood before it was read
    is_in_doubt: bool = False  # as when a read failed that may go better next time

    def is_fresh(self) -> bool:
        return not self.is_in_doubt and all(state_of(path) == state for path, state in self.files.items())


class Cache:
    """Two threads that ask for one thing make it once, and share it. So a value that changes needs a lock."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._kept: OrderedDict[Hashable, _Kept] = OrderedDict()
        self._lock = threading.Lock()
        self._making: WeakValueDictionary[Hashable, threading.RLock] = WeakValueDictionary()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """A refusal by `make` is kept too, and raised again."""
        kept = self._fresh(key, make)
        if kept.error:
            raise kept.error.with_traceback(None)
        value: T = kept.value
        return value

    def remake(self, key: Hashable, make: Callable[[], T]) -> T:
        """For a value that is out of date, though none of its files has changed."""
        with self._lock:
            if key in self._kept:
                self._kept[key] = self._kept[key]._replace(is_in_doubt=True)
        return self.get(key, make)

    def version(self, key: Hashable, make: Callable[[], object]) -> str:
        """It differs whenever the value has had to be made anew."""
        kept = self._fresh(key, make)
        return version_of(sorted(kept.files.items()), kept.is_in_doubt)

    def has(self, key: Hashable) -> bool:
        """Whether `get` would have nothing to do, but to try again a file that could not be read."""
        kept = self._kept.get(key)
        return kept is not None and (kept.is_in_doubt or kept.is_fresh())

    def latest(self, key: Hashable) -> Any:
        """What was last made, though its files may have changed since; or None."""
        kept = self._kept.get(key)
        return kept and kept.value

    def put(self, key: Hashable, value: object, paths: Iterable[str]) -> None:
        """For what has just been written to these files. Hold their lock, so that nobody writes between."""
        self._keep(key, _Kept(value, None, {path: state_of(path) for path in paths}))

    def _fresh(self, key: Hashable, make: Callable[[], object]) -> _Kept:
        with self._lock:
            making = self._making.setdefault(key, threading.RLock())
        with making:
            kept = self._kept.get(key)
            if kept is None or not kept.is_fresh():
                kept = _made(make)
            self._keep(key, kept)
        _rest_on(kept.files)
        return kept

    def _keep(self, key: Hashable, kept: _Kept) -> None:
        with self._lock:
            self._kept[key] = kept
            self._kept.move_to_end(key)
            if len(self._kept) > self._most:
                self._kept.popitem(last=False)


class _InTheMaking(threading.local):
    files: dict[str, FileState] | None = None


_in_the_making = _InTheMaking()


@contextmanager
def files_read(*, counting: bool = False) -> Iterator[dict[str, FileState]]:
    """Gathers those that are read meanwhile. The value being made rests on them only if `counting`."""
    files: dict[str, FileState] = {}

    def on_read(path: str) -> None:
        if path not in files:
            files[path] = state_of(path)

    outer, _in_the_making.files = _in_the_making.files, files
    try:
        with watching_reads(on_read):
            yield files
    finally:
        _in_the_making.files = outer
        if counting:
            _rest_on(files)


def _rest_on(files: Mapping[str, FileState]) -> None:
    """What is being made of a kept value rests on its files as they were then, and not as they are now."""
    if _in_the_making.files is not None:
        for path, state in files.items():
            _in_the_making.files.setdefault(path, state)


def _made(make: Callable[[], object]) -> _Kept:
    failures, value, refusal = failed_reads(), None, None
    with files_read() as files:
        try:
            value = make()
        except (CommandError, FaultError, InputError) as error:
            refusal = error
    return _Kept(value, refusal, files, failed_reads() > failures)
