"""Boards that came with the logs. An opponent may have sent them, so they are a last resort, and on trust."""

import os
from collections.abc import Sequence

from verifier.boards.locating import copies_of, folders_in
from verifier.files.confinement import note_read
from verifier.text.prose import listing, quote
from verifier.vassal.format.layout import Layout
from verifier.vassal.format.series import SeriesFile

BOARDS_BESIDE = "boards"


def use_boards_beside(logs: Sequence[SeriesFile], boards: str | None) -> tuple[str | None, list[str]]:
    """Gives the folders to use from now on, and what to take on trust. Raises FileError.

    Boards that are not in `boards` are looked for in a folder "boards" among the logs, or next to theirs.
    """
    missing = sorted({board.name for log in logs for board in log.layout.vasl_boards if not board.is_at_hand})
    homes = (
        os.path.join(os.path.dirname(log.path), up, BOARDS_BESIDE) for up in ("", os.pardir) for log in logs
    )
    folders, reasons = folders_in(boards), []
    beside = dict.fromkeys(map(os.path.normpath, homes))
    if missing:
        for folder in (*folders, *beside):
            note_read(folder)  # a board that comes there later changes the verdict
    for folder in beside:
        if found := [name for name in missing if any(copies_of(name, [folder]))]:
            missing = [name for name in missing if name not in found]
            folders.append(folder)
            reasons.append(
                f"board {listing(map(quote, found))} was read from {folder}, beside the logs, where anyone "
                "could have altered it; if that folder is yours, name it with --boards"
            )
    if reasons:
        boards = os.pathsep.join(folders)
        for log in logs:
            if log.recording.is_vasl:
                log.layout = Layout(log.recording, None, boards)
    return boards, reasons
