"""The files that are being edited. Their unsaved work lasts as long as the server does."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import current_app

from verifier.local_page.author.linting import Linted
from verifier.local_page.author.session import EditSession
from verifier.local_page.folder import opened_folder

_MOST_KEPT = 20  # of those with nothing unsaved, which are kept only for their undo


def _by_path() -> dict[str, EditSession]:
    sessions: dict[str, EditSession] = current_app.extensions.setdefault("edit_sessions", {})
    return sessions


@contextmanager
def session_of(path: str) -> Iterator[EditSession]:
    """For one request at a time. Raises InputError or CommandError if the file cannot be edited."""
    folder = opened_folder()
    with folder.changing:
        sessions = _by_path()
        sessions[path] = sessions.pop(path) if path in sessions else EditSession(path, folder.boards)
        saved = [name for name, session in sessions.items() if not session.unsaved]
        for name in saved[:-_MOST_KEPT]:
            del sessions[name]
        yield sessions[path]


def with_unsaved_work() -> list[str]:
    with opened_folder().changing:
        return [path for path, session in _by_path().items() if session.unsaved]


def forget(path: str) -> None:
    _by_path().pop(path, None)


def linted(path: str) -> Linted:
    with session_of(path) as session:
        return session.linted
