"""The one place where files are written.

No write follows a link, or replaces a file unless its caller has looked at what is there. A crash or a
full disk leaves the old file whole.
"""

import hashlib
import os
import secrets
import shutil
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from verifier.errors import CommandError
from verifier.files.confinement import before_writing
from verifier.text.spelling import folded

# Given what a file holds: why it must be kept, as in "is a mail of another game", or None.
Objection = Callable[[bytes], str | None]

PATIENCE = 30  # seconds to wait for a lock
_LARGEST_OUTPUT = 256 * 2**20
_JUNCTION = 0xA0000003  # the tag of a link to a folder on Windows, which islink does not know


def write_atomically(
    path: str, data: bytes, *, mode: int = 0o666, objection: Objection | None = None
) -> None:
    """With no `objection` to ask, the file must be new.

    The name is given a new file, so another hard link to the old one keeps what it had.
    """
    scratch = _scratch_beside(path)
    with locked(path), _failing_as(f"cannot write {path}"):
        refuse_to_replace(path, objection)
        try:
            with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if os.path.exists(path):
                os.chmod(scratch, stat.S_IMODE(os.stat(path).st_mode))
            os.replace(scratch, path)
        finally:
            with suppress(OSError, ValueError):
                os.unlink(scratch)


def write_together(files: Mapping[str, bytes]) -> None:
    """New files, of which none is left if one fails, so that the command can be run again."""
    for path in files:
        refuse_to_replace(path, None)
    with ExitStack() as undoing:
        for path, data in files.items():
            write_atomically(path, data)
            undoing.callback(os.unlink, path)
        undoing.pop_all()


def copy_folder(source: str, folder: str) -> None:
    """Into a new or empty folder. Nothing is in it until all is written, so a failure bars no second try."""
    refuse_link(folder)
    with _failing_as(f"cannot write {folder}"):
        if os.path.lexists(folder) and not _is_empty_folder(folder):
            raise CommandError(f"{folder} already exists, and is left as it is; name a new folder")
        target = os.path.abspath(folder)
        exists = os.path.isdir(target)  # it may be the current folder, so it is filled and not replaced
        scratch = Path(_scratch_beside(os.path.join(target, "") if exists else target))
        try:
            for file in (each for each in Path(source).rglob("*") if each.is_file()):
                copy = scratch / file.relative_to(source)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(file.read_bytes())
            if not exists:
                scratch.replace(target)
                return
            for each in list(scratch.iterdir()):
                each.replace(Path(target, each.name))
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def scratch_copy(folder: str, name: str, data: bytes) -> Iterator[str]:
    """The path of a file with that name, in a hidden folder that is removed afterwards."""
    scratch = _scratch_beside(os.path.join(folder, ""))
    try:
        make_folder(scratch, "")
        write_atomically(os.path.join(scratch, name), data)
        yield os.path.join(scratch, name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def make_folder(folder: str, inner: str) -> None:
    """The folder that the user has named, and one inside it. Either may be there, but not as a link."""
    path = os.path.join(folder, inner)
    refuse_link(folder)
    refuse_link(path)
    with _failing_as(f"cannot make the folder {path}"):
        os.makedirs(path, exist_ok=True)


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Held from reading a file to replacing it, so that no other command's change is lost between them."""
    before_writing(path)
    with ExitStack() as held:
        with _failing_as(f"cannot write {path}"):
            try:
                held.enter_context(_lock_on(path))
            except TimeoutError as error:
                raise CommandError(
                    f"another verifier command is using {path}, so it is left as it is; try again"
                ) from error
        yield


def refuse_link(path: str) -> None:
    """Only the last part of a path is asked about: the folders that lead to it are the user's choice."""
    before_writing(path)
    try:
        status = os.lstat(Path(path))  # Path drops a closing slash, which would lead through the link
    except (OSError, ValueError):
        return
    if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION:
        raise CommandError(f"{path} is a link, and nothing is written through one; give the real name")


def refuse_to_replace(path: str, objection: Objection | None) -> None:
    """Raises CommandError if a write to this path would be refused."""
    refuse_link(path)
    if not os.path.lexists(path):
        return
    if objection is None:
        raise CommandError(f"{path} already exists, and is left as it is")
    if not os.path.isfile(path):
        raise CommandError(f"cannot write {path}: it is a folder, a device or a pipe, not a file")
    if not os.access(path, os.W_OK):
        raise CommandError(f"cannot write {path}: permission is denied")
    with _failing_as(f"cannot write {path}"):
        is_huge = os.path.getsize(path) > _LARGEST_OUTPUT
        why = "is larger than any that verifier writes" if is_huge else objection(Path(path).read_bytes())
    if why:
        raise CommandError(
            f"{path} already exists and {why}, so it is left as it is; delete it, or give another name"
        )


def refuse_unwritable(path: str) -> None:
    """For a command that changes another file first. Raises CommandError if no file can be made there."""
    before_writing(path)
    with _failing_as(f"cannot write {path}"):
        with suppress(FileNotFoundError):
            os.lstat(path)  # which fails otherwise for a name that is too long
        scratch = _scratch_beside(path)
        open(scratch, "xb").close()
        os.unlink(scratch)


def _scratch_beside(path: str) -> str:
    """Hidden, so that one which a kill leaves behind is never taken for a game."""
    return os.path.join(os.path.dirname(path), f".verifier-{secrets.token_hex(8)}.tmp")


def _is_empty_folder(path: str) -> bool:
    """But for what a kill has left there."""
    return os.path.isdir(path) and all(name.startswith(".verifier-") for name in os.listdir(path))


@contextmanager
def _failing_as(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(f"{what}: {(error.strerror or 'it failed').lower()}") from error
    except ValueError as error:
        raise CommandError(f"{what}: no file can have that name") from error


@contextmanager
def _lock_on(path: str) -> Iterator[None]:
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
