"""Maps made of VASL boards. The reader needs numpy, so it is imported only for them."""

import os
from typing import TYPE_CHECKING, Any

from verifier.boards.locating import METADATA, PIXELS, copies_of, folders_in
from verifier.errors import FaultError
from verifier.findings import Fault
from verifier.loading.documents import FORMAT_VERSION, Document, unopened
from verifier.maps.hexmap import HexMap, without_omitted
from verifier.rules import built_in_rule_sets

if TYPE_CHECKING:
    from verifier.maps.legend import Legend


def is_archive(path: str) -> bool:
    """Whether it is meant as a board, however damaged."""
    name = os.path.basename(os.path.normpath(path)).lower()
    if os.path.isdir(path):
        return name.startswith("bd") or any(
            os.path.exists(os.path.join(path, each)) for each in (METADATA, PIXELS)
        )
    return os.path.isfile(path) and (name.endswith(".zip") or (name.startswith("bd") and "." not in name))


def board_path(path: str, boards: str | None) -> str:
    """A bare name such as bdp, if it is not here, means that board in the player's folder."""
    if os.path.exists(path) or os.path.dirname(path) or not path.startswith("bd"):
        return path
    return next(copies_of(path.removeprefix("bd"), folders_in(boards)), path)


def board_legend() -> "Legend":
    """A map does not say what game it is for, so its boards are read for the one that is played on them."""
    return next(filter(None, (rules.board_reading().legend for rules in built_in_rule_sets())))


def as_map_document(path: str) -> dict[str, Any]:
    """One board, with its terrain by hex. Raises FaultError."""
    from verifier.boards.board_files import map_of_archive
    from verifier.maps.export import lettered_document

    return {"version": FORMAT_VERSION, **lettered_document(*map_of_archive(path, board_legend()))}


def open_archive(path: str) -> tuple[Document, HexMap]:
    from verifier.boards.board_files import map_of_archive

    document = unopened(path)._replace(value={"version": FORMAT_VERSION})
    try:
        return document, map_of_archive(path, board_legend())[0]
    except FaultError as error:
        fault = error.faults[0]
        raise document.refusal(fault._replace(message=f"cannot read the board: {fault.message}")) from error


def laid_out_map(
    document: Document, folder: str | None, faults: list[Fault]
) -> tuple[HexMap, dict[str, str]]:
    """The map of a document with `boards`, and the digest of each."""
    from verifier.boards.board_files import map_of_boards

    folders = [*folders_in(folder), os.path.dirname(document.source.path) or os.curdir]
    try:
        hexmap, digests = map_of_boards(document.value["boards"], folders, board_legend())
    except FaultError as error:
        raise document.refusal(*error.faults) from error
    return without_omitted(hexmap, document.value, faults), digests
