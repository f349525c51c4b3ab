"""How a game's play looks on a VASSAL board. A rule set fills this in, and `verifier.vassal` reads by it.

The import finds the pieces, the drags, the chat and the dice. This says what they mean. A piece's `name` is
the one that it now shows, in lower case and without its label; `nation` is the folder of its picture in VASL.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.position import Unit
from verifier.hexes.coordinates import Hex
from verifier.maps.legend import Legend

U = TypeVar("U", bound=Unit)

TOO_FAR = frozenset({"move-allowance", "no-route"})


class DragType(NamedTuple):
    """An entry that a drag could be, and the phase in which it is made."""

    entry_type: str
    phase: str


class AfterCombat(NamedTuple):
    """For a game in which combat moves units, in either side's turn."""

    phase: str
    retreat: str  # entry types
    advance: str
    not_due: frozenset[str]  # the codes by which the replay says that a unit need not retreat


class Manner(NamedTuple):
    """A way of moving that the players show by a marker."""

    key: str  # of a move entry, which is then true
    if_elsewhere: str  # why the move is on trust if the marker is in none of its hexes


class FaultyDrag(NamedTuple, Generic[U]):
    """Drags that break a rule, if they are what they seem."""

    game: Game[U]
    units: Sequence[U]
    errors: set[str]  # codes
    end: Hex | None
    ends: Mapping[Unit, Hex | None]  # of all that was dragged at about the same time
    is_phase_stated: bool
    may_have_drifted: bool  # the replay's marks may no longer be those on the board


class BoardReading(Generic[U]):
    """By itself it knows only moves, which is all that a plug-in needs."""

    legend: Legend | None = None  # if it is played on VASL's boards
    usual_sides: tuple[str, ...] = ()  # for a draft whose pieces do not show two

    one_hex_move: DragType | None = None  # in a later phase than the move
    after_combat: AfterCombat | None = None
    loss: str | None = None  # the entry type of a unit that is deleted
    journeys: tuple[str, ...] = ("move", "exit", "setup")  # entry types that a player may both type and drag
    aftermath: tuple[str, ...] = ("roll",)  # those that follow from an earlier entry, whatever the phase
    terrain_can_help: bool = False  # so that a move may be too long only because the map is still blank
    codes_resting_on_marks: frozenset[str] = frozenset()  # empty if no mark outlasts the phase

    def __init__(self, movement_phase: str) -> None:
        self.move = DragType("move", movement_phase)

    # Which piece is which unit

    def counter_in(self, name: str) -> str:
        """The game's name for the counter that is called this; or empty."""
        return ""

    def counter_of(self, unit: U) -> str:
        """As `counter_in` would give it; or empty."""
        return ""

    def has_counters(self) -> bool:
        """Whether every unit is one of a list of counters."""
        return False

    def could_be_of(self, nation: str, unit: U) -> bool:
        return True

    # Drafting a scenario

    def drafted_unit(self, name: str, nation: str) -> dict[str, Any] | None:
        """A piece's values in a scenario, or None if it is no unit. It has a "side" if they decide that."""
        return None

    def finish_draft(self, units: Sequence[dict[str, Any]]) -> None:
        """Add whatever depends on the other units. Each now has its "id", "side" and "hex"."""

    # The faces of VASL's pieces

    def has_readable_face(self, unit: U) -> bool:
        """Whether its piece's name says how it stands. The next five are asked only of such units."""
        return False

    def status_edit(self, name: str, unit: U) -> Raw | None:
        """What an edit must set to give the unit the status that its piece shows."""
        return None

    def counter_edit(self, name: str, unit: U) -> Raw | None:
        """Likewise for its counter."""
        return None

    def unedited_state(self, name: str, unit: U) -> str:
        """A word for what the piece shows and the unit lacks, and no edit supplies; or empty."""
        return ""

    def differences(self, name: str, unit: U) -> Iterator[str]:
        """In words, all that the piece shows and the replay does not."""
        return iter(())

    def explains_flip(self, old_name: str, new_name: str, unit: U) -> bool:
        """Whether the replay, after those edits, accounts for this change of face."""
        return False

    def has_facing(self, unit: U) -> bool:
        return False

    # VASL's markers, phase wheel and dice

    def is_marker_name(self, name: str) -> bool:
        return False

    def marks_shown_by(self, name: str) -> frozenset[str]:
        """A marker of this name says that a unit under it has one of these."""
        return frozenset()

    def manner_shown_by(self, name: str) -> Manner | None:
        return None

    def words_for_sides(self, sides: Sequence[str]) -> Mapping[str, str]:
        """The scenario's sides, by the other words that a turn tracker has for them."""
        return {}

    def dice_in(self, button: str, dice: Sequence[int]) -> Sequence[int]:
        """Those of a button's roll that could be a roll of the rules."""
        return dice

    # Drags

    def forced_move(self, unit: U) -> DragType | None:
        """What a drag is, in either side's turn, if the unit's state leaves it no ordinary move."""
        return None

    def why_carried_is_left_out(self, unit: U) -> str:
        """Of one that holds no ground, and is dragged to where the replay does not have it."""
        return f"{unit.id} is dragged by itself"

    def doubt_about_units(self, drag: FaultyDrag[U]) -> str:
        """Why the fault may come only from what drags cannot show; or empty."""
        return ""

    def doubt_about_marks(self, drag: FaultyDrag[U]) -> str:
        """Why it may come only from marks that the replay has wrong; or empty."""
        return ""
