"""What a module says of its maps, boards, dice and turn trackers. Its Java classes are never looked at."""

import io
import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from verifier.files.archives import member, opened
from verifier.files.codes import unreadable
from verifier.text.prose import quote
from verifier.vassal.format.chat import Button
from verifier.vassal.format.container import GAME, about, parsed_xml, whole_number
from verifier.vassal.format.grids import BoardGrids, Size, class_of, flag_in, number_in

_MOST_BUILD_BYTES = 32 * 2**20
_IMAGE_HEAD = 4 * 2**20
_PIXELS_IN = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}


class MapWindow(NamedTuple):
    edge: Size
    boards: dict[str, Element]
    is_private: bool


class Module:
    def __init__(self, path: str) -> None:
        """Raises FileError."""
        self.path = path
        with about(path):
            with opened(path, "VASSAL module") as archive:
                build = member(archive, "buildFile.xml", _MOST_BUILD_BYTES) or member(
                    archive, "buildFile", _MOST_BUILD_BYTES
                )
                if not build:
                    what = "a log or a save" if GAME in archive.namelist() else "a zip file with no buildFile"
                    raise unreadable(f"it is {what}, not a module")
            root = parsed_xml(build, "buildFile")
            if class_of(root) == "ModuleExtension":
                raise unreadable("it is an extension, not a module")
            self.name, self.version = root.get("name", "").strip(), root.get("version", "").strip()
            self.maps = _maps(root)
        elements = list(root.iter())
        self.buttons = {
            each.get("name", ""): _button(each)
            for each in elements
            if {"nDice", "nSides"} <= each.attrib.keys() or class_of(each).endswith("SpecialDiceButton")
        }
        self.trackers = [each for each in elements if class_of(each).endswith("TurnTracker")]
        self._boards: dict[Element, tuple[Size, BoardGrids]] = {}

    def board(self, element: Element) -> tuple[Size, BoardGrids]:
        """Read only when a game uses it. Raises FileError."""
        if element not in self._boards:
            with about(self.path):
                size = self._size(element)
                self._boards[element] = size, BoardGrids(element, size)
        return self._boards[element]

    def picture(self, board: Element, limit: int, *, head: bool = False) -> bytes | None:
        """None if it is missing. Raises FaultError."""
        image = board.get("image", "")
        with opened(self.path, "VASSAL module") as archive:
            names = (f"images/{image}", f"images/{image}.gif", image.lstrip("/"))
            return next(filter(None, (member(archive, name, limit, head=head) for name in names)), None)

    def _size(self, board: Element) -> Size:
        image = board.get("image", "")
        if not image:
            return number_in(board, "width", 500), number_in(board, "height", 500)
        head = self.picture(board, _IMAGE_HEAD, head=True)
        if size := head and (_svg_size(head) if image.lower().endswith(".svg") else _picture_size(head)):
            return size
        cause = "cannot be read" if head else "is missing"
        raise unreadable(f"the picture {quote(image)} of the board {quote(board.get('name'))} {cause}")


def _maps(root: Element) -> dict[str, MapWindow]:
    """By name, and by the id that the engine makes for a map with none."""
    found: dict[str, MapWindow] = {}
    # Several traits and widgets have a mapName too.
    windows = [
        each
        for each in root.iter()
        if "mapName" in each.attrib and ("edgeWidth" in each.attrib or len(each) or "Map" in class_of(each))
    ]
    for index, element in enumerate(windows):
        pickers = (each for each in element if "BoardPicker" in class_of(each))
        window = MapWindow(
            (number_in(element, "edgeWidth", 0), number_in(element, "edgeHeight", 0)),
            {each.get("name", ""): each for picker in pickers for each in picker if "name" in each.attrib},
            class_of(element).endswith(("PrivateMap", "PlayerHand")) and not flag_in(element, "visible"),
        )
        found.setdefault(f"Map{index}", window)
        found[element.get("mapName", "")] = window
    return found


def _button(element: Element) -> Button:
    dice, sides, plus, added = (
        whole_number(element.get(key, "")) for key in ("nDice", "nSides", "plus", "addToTotal")
    )
    is_fixed = dice > 0 and not (flag_in(element, "prompt") or flag_in(element, "keepDice"))
    return Button(dice, sides, plus, added, flag_in(element, "reportTotal"), is_fixed)


def _picture_size(head: bytes) -> Size | None:
    """By each format's own reader: `Image.open` would refuse a large map, though no pixel is decoded."""
    from PIL import BmpImagePlugin, GifImagePlugin, Image, JpegImagePlugin, PngImagePlugin

    for reader in (
        PngImagePlugin.PngImageFile,
        JpegImagePlugin.JpegImageFile,
        GifImagePlugin.GifImageFile,
        BmpImagePlugin.BmpImageFile,
    ):
        try:
            return reader(io.BytesIO(head)).size
        except (SyntaxError, OSError, ValueError, Image.DecompressionBombError):
            continue
    return None


def _svg_size(head: bytes) -> Size | None:
    """Not parsed as XML, since drawing programs do declare entities."""
    start = head.find(b"<svg")
    tag = head[start : start + 10_000].partition(b">")[0].decode("latin-1")
    number = r"[0-9]{1,7}(?:\.[0-9]*)?"
    width, height = (
        re.search(rf"""\s{key}\s*=\s*["']({number})(px|pt|pc|mm|cm|in|)["']""", tag)
        for key in ("width", "height")
    )
    if width and height:
        return round(float(width[1]) * _PIXELS_IN[width[2]]), round(float(height[1]) * _PIXELS_IN[height[2]])
    box = re.search(rf"""viewBox\s*=\s*["'][-0-9.]+[ ,]+[-0-9.]+[ ,]+({number})[ ,]+({number})""", tag)
    return (round(float(box[1])), round(float(box[2]))) if box else None
