"""Keeps what was made from files, for as long as none of them changes."""

import hashlib
import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from verifier.errors import CommandError, FaultError, InputError
from verifier.files.confinement import note_read, watching_reads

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

    def is_fresh(self) -> bool:
        return all(state_of(path) == state for path, state in self.files.items())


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

    def version(self, key: Hashable, make: Callable[[], object]) -> str:
        """It differs whenever the value has had to be made anew."""
        return version_of(sorted(self._fresh(key, make).files.items()))

    def has(self, key: Hashable) -> bool:
        """Whether `get` would answer at once."""
        kept = self._kept.get(key)
        return kept is not None and kept.is_fresh()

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
        for path in kept.files:  # whatever is being made of this rests on them too
            note_read(path)
        return kept

    def _keep(self, key: Hashable, kept: _Kept) -> None:
        with self._lock:
            self._kept[key] = kept
            self._kept.move_to_end(key)
            if len(self._kept) > self._most:
                self._kept.popitem(last=False)


def _made(make: Callable[[], object]) -> _Kept:
    files: dict[str, FileState] = {}

    def on_read(path: str) -> None:
        files.setdefault(path, state_of(path))

    with watching_reads(on_read):
        try:
            return _Kept(make(), None, files)
        except (CommandError, FaultError, InputError) as error:
            return _Kept(None, error, files)
