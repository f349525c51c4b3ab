"""Makes commands that change one file take turns."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from verifier.text.spelling import folded

PATIENCE = 30  # seconds


@contextmanager
def lock_on(path: str) -> Iterator[None]:
    """Whoever holds it may take it again. Raises TimeoutError, or another OSError if it cannot be made."""
    from filelock import FileLock  # slow to import, and a check never needs it

    folder, name = os.path.split(path)
    folder = os.path.realpath(folder)
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK)):  # so nothing there can be changed
        yield
        return
    # Hidden, so that a search of the folder passes over it; and the same in any letter case, as on Windows.
    digest = hashlib.sha256(os.fsencode(folded(name))).hexdigest()[:16]
    lock = FileLock(os.path.join(folder, f".verifier-{digest}.lock"), is_singleton=True)
    with lock.acquire(timeout=PATIENCE):
        try:
            yield
        finally:
            # filelock deletes it only on Windows. One who waits on a deleted file starts afresh.
            if os.name == "posix" and lock.lock_counter == 1:
                with suppress(OSError):
                    os.unlink(lock.lock_file)
