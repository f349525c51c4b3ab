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
    forced_move: str  # entry types: a path that a result calls for
    follow_up: str  # and a move into the hex that it leaves
    not_due: frozenset[str]  # the codes by which the replay says that no path is called for


class MarkedManner(NamedTuple):
    """A way of moving that the players show by a marker."""

    key: str  # of a move entry, which is then true
    if_elsewhere: str  # why the move is on trust if the marker is in none of its hexes


class Reasons(NamedTuple):
    """Why something is left on trust or passed over, in the game's own words."""

    unexplained_drag: str = "a drag may be a correction, and no typed order explains it"
    still_owed: str = "something is still owed, after play that was not understood"
    combat_in_prose: str = "chat lines that speak of a unit and of a fight, but are not typed orders"
    carried_apart: str = "a piece is dragged apart from the unit that carries it"
    changed_face: str = "the board has the unit in another state, but not by typed orders and their dice"
    later_timing: str = "a later phase was assumed, which decides what kind of order the next is"
    other_timing: str = (
        "it was judged as an order of the phase in progress, and not as the kind that was typed"
    )
    blank_map: str = ""  # empty if no terrain helps a unit on its way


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
    has_counters = False  # whether every unit is one of a list of counters
    reasons = Reasons()

    one_hex_move: DragType | None = None  # in a later phase than the move
    after_combat: AfterCombat | None = None
    loss: str | None = None  # the entry type of a unit that is deleted
    name_keys: tuple[str, ...] = ()  # further keys of its entries that name units or hexes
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

    def manner_shown_by(self, name: str) -> MarkedManner | None:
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

    def doubt_about_units(self, drag: FaultyDrag[U]) -> str:
        """Why the fault may come only from what drags cannot show; or empty."""
        return ""

    def doubt_about_marks(self, drag: FaultyDrag[U]) -> str:
        """Why it may come only from marks that the replay has wrong; or empty."""
        return ""
