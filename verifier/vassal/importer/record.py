"""What an import met on its way that a referee can settle in the mapping: rolls, and pieces."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from verifier.engine.entries import NOTHING, Raw
from verifier.vassal.importer.observations import LoosePiece
from verifier.vassal.importer.roll_options import RollOption
from verifier.vassal.mapping import Step

T = TypeVar("T")

_MOST_READINGS = 60  # of one roll


class RollPlace(NamedTuple):
    """Where a roll comes among the entries."""

    observation: int
    after: int  # so many entries come before it
    is_entry: bool  # the next one
    can_be_named: bool = True  # if not, the mapping can only call it a slip


class ReadRoll(NamedTuple):
    at: Step
    player: str
    button: str
    dice: Sequence[int]
    place: RollPlace
    types: Sequence[str]  # of the entries that have a roll of so many dice
    button_types: Sequence[str]  # of those that are rolled with its button
    readings: Sequence[Raw]  # the entries that it was tried as, without dice or claims


class UnfollowedPiece(NamedTuple):
    """Something is done to it, which is left on trust for this reason."""

    at: Step
    why: str
    piece: LoosePiece | None  # None if it is hidden


class ImportRecord(NamedTuple):
    logs: Sequence[str] = ()  # their names, in order
    rolls: Sequence[ReadRoll] = ()
    unfollowed: Sequence[UnfollowedPiece] = ()
    doubts_of_record: Collection[tuple[Step, str]] = ()  # what an audit has on trust, such as an undone roll
    matched: Mapping[str, str] = NOTHING  # each unit's id, by that of every piece that it has had
    mapping_pieces: Mapping[str, str] = NOTHING  # the names of those that the mapping gives by their ids


class ConsideredReadings:
    """Over all passes of the search, so a checkpoint leaves it out."""

    def __init__(self) -> None:
        self._entries: dict[int, list[Raw]] = {}

    def noting(self, observation: int, ways: Iterable[T]) -> Iterator[T]:
        """Gives the ways as they are asked for, so that none is worked out only to be noted."""
        known = self._entries.setdefault(observation, [])
        for way in ways:
            if isinstance(way, RollOption) and len(known) < _MOST_READINGS:
                entry = {key: value for key, value in way.entry.items() if key not in ("dice", "claims")}
                if entry not in known:
                    known.append(entry)
            yield way

    def of(self, observation: int) -> Sequence[Raw]:
        return self._entries.get(observation, ())
