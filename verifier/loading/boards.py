"""Maps made of VASL boards. The reader needs numpy, so it is imported only for them."""

import os

from verifier.errors import FaultError
from verifier.findings import Fault
from verifier.loading.documents import FORMAT_VERSION, Document, unopened
from verifier.maps.hexmap import HexMap, without_omitted

BOARDS_VARIABLE = "VERIFIER_BOARDS"


def is_archive(path: str) -> bool:
    """Whether it is meant as a board, however damaged."""
    name = os.path.basename(os.path.normpath(path)).lower()
    if os.path.isdir(path):
        return name.startswith("bd") or any(
            os.path.exists(os.path.join(path, each)) for each in ("BoardMetadata.xml", "LOSData")
        )
    return os.path.isfile(path) and (name.endswith(".zip") or (name.startswith("bd") and "." not in name))


def _folders(folder: str | None = None) -> list[str]:
    return [folder] if folder else [*filter(None, os.environ.get(BOARDS_VARIABLE, "").split(os.pathsep))]


def shelved(path: str) -> str:
    """A bare name such as bdp, if it is not here, means that board in the player's folder."""
    if os.path.exists(path) or os.path.dirname(path) or not path.startswith("bd"):
        return path
    places = (os.path.join(folder, path + suffix) for folder in _folders() for suffix in ("", ".zip"))
    return next(filter(os.path.exists, places), path)


def open_archive(path: str) -> tuple[Document, HexMap]:
    from verifier.boards.board_files import single_board

    document = unopened(path)._replace(value={"version": FORMAT_VERSION})
    try:
        return document, single_board(path)
    except FaultError as error:
        fault = error.faults[0]
        raise document.refusal(fault._replace(message=f"cannot read the board: {fault.message}")) from error


def laid_out_map(
    document: Document, folder: str | None, faults: list[Fault]
) -> tuple[HexMap, dict[str, str]]:
    """The map of a document with `boards`, and the digest of each."""
    from verifier.boards.board_files import map_of_boards

    folders = [*_folders(folder), os.path.dirname(document.source.path) or os.curdir]
    try:
        hexmap, digests = map_of_boards(document.value["boards"], folders)
    except FaultError as error:
        raise document.refusal(*error.faults) from error
    return without_omitted(hexmap, document.value, faults), digests
