"""What VASSAL logs show, step by step, before any rule is asked what it means. Units go by their ids."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from verifier.engine.board_reading import MarkerKind
from verifier.engine.clues import Pose
from verifier.hexes.coordinates import Hex
from verifier.vassal.format.chat import ChatRoll, Said
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.format.trackers import TrackerReading


class Stop(NamedTuple):
    """Where one drag left a unit."""

    hex: Hex | None
    at: SeriesStep
    is_deleted: bool = False
    is_vague: bool = False  # on a hexside, or near a corner
    is_on_hexside: bool = False
    start: Hex | None = None  # where the board had it before
    follows_turn: bool = False  # its piece took another pose since its last drag


class DragStep(NamedTuple):
    at: SeriesStep
    stops: Mapping[str, Stop]


class Placed(NamedTuple):
    """A unit is in another place, with no drag to show how."""

    at: SeriesStep
    unit: str
    hex: Hex | None
    why: str


class Flip(NamedTuple):
    at: SeriesStep
    unit: str
    face: str


class Turned(NamedTuple):
    """A piece that has a pose comes into view, or takes another."""

    at: SeriesStep
    unit: str
    pose: Pose


class NewPiece(NamedTuple):
    """It is no unit of the scenario, but may have come about in play. Its piece's id stands for a unit's."""

    at: SeriesStep
    unit: str
    face: str
    hex: Hex | None


class MarkerPut(NamedTuple):
    """A marker is put on a hex, or turned over."""

    at: SeriesStep
    kind: MarkerKind
    name: str
    hex: Hex
    units: Sequence[str]  # those in its hex


class Hiding(NamedTuple):
    """What is out of view from now on."""

    at: SeriesStep
    units: frozenset[str]
    masked_hexes: frozenset[Hex | None]


class LoosePiece(NamedTuple):
    """A piece in view that is no unit of the scenario, and may not be a marker either."""

    id: str
    name: str
    hex: Hex | None


class Unread(NamedTuple):
    """An action that can only be taken on trust."""

    at: SeriesStep
    why: str
    side: str | None = None
    piece: str = ""  # the id of a piece that is no unit, unless it has come about in play
    loose: LoosePiece | None = None
    is_hidden: bool = False


class UnreadRoll(NamedTuple):
    at: SeriesStep


class SightThread(NamedTuple):
    at: SeriesStep
    ends: tuple[Hex, Hex]


class Chat(NamedTuple):
    at: SeriesStep
    said: Said


class Rolled(NamedTuple):
    at: SeriesStep
    roll: ChatRoll


class PhaseReport(NamedTuple):
    at: SeriesStep
    reading: TrackerReading


class LogStart(NamedTuple):
    at: SeriesStep


class LastSight(NamedTuple):
    hexes: Sequence[Hex]  # two for a piece on a hexside
    face: str | None  # None if it cannot be read


class LogsEnd(NamedTuple):
    at: SeriesStep
    pieces: Mapping[str, LastSight]


Observation = (
    DragStep
    | Placed
    | Flip
    | Turned
    | NewPiece
    | MarkerPut
    | Hiding
    | Unread
    | UnreadRoll
    | SightThread
    | Chat
    | Rolled
    | PhaseReport
    | LogStart
    | LogsEnd
)
