"""All that the engine knows of a game. A rule set is one object that fits `RuleSet`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from verifier.engine import entries, phases, procedure
from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.judgement import Judgement
from verifier.engine.movement import MoveRules
from verifier.engine.scenario import Scenario
from verifier.findings import Fault, Rule
from verifier.hexes.coordinates import Hex
from verifier.maps.drawing import Patch


class EntryType(NamedTuple):
    read: Callable[[Raw], Any]  # makes the typed entry
    judge: Callable[[Any, Any], Judgement]  # from the game and the typed entry


COMMON_ENTRY_TYPES = {
    "phase": EntryType(entries.Phase.read, phases.PhaseJudgement),
    "setup": EntryType(entries.Placement.read, procedure.SetupJudgement),
    "roll": EntryType(entries.Roll.read, procedure.RollJudgement),
    "edit": EntryType(entries.Edit.read, procedure.EditJudgement),
    "end": EntryType(entries.End.read, phases.EndJudgement),
    "note": EntryType(entries.Note.read, procedure.NoteJudgement),
}


class View(NamedTuple):
    """What one hex sees of another, and why."""

    range: int
    blocked: bool
    hindrance: int
    cover: int
    workings: Sequence[str]
    close: bool = False  # too close to call
    stops: Sequence[Patch] = ()  # what blocks it in a drawing, or nearly does


class RuleSet(Protocol):
    name: str
    revision: int  # rises whenever a correction can change a verdict
    phases: tuple[str, ...]  # of one side's turn
    terrain: tuple[str, ...]  # where a hex is listed twice, the later kind counts
    hexsides: tuple[str, ...]
    has_levels: bool
    entry_types: Mapping[str, EntryType]
    entry_schema: Raw  # JSON Schema for one entry; it may refer to the published schemas
    scenario_schema: Raw  # what it asks of a scenario beyond the common part
    rules: tuple[Rule, ...]  # its own finding codes
    citations: Mapping[str, str]  # its sources for the common codes
    not_checked: tuple[str, ...]  # what it never judges
    routine: tuple[str, ...] = ()  # the entry types that a player may write on his opponent's behalf

    def __hash__(self) -> int:
        return hash(self.name)

    def start(self, scenario: Scenario, faults: list[Fault]) -> Game[Any]:
        """A new game. What is wrong with the scenario, or worth a note, is added to `faults`."""

    def lints(self, game: Any) -> Iterable[Iterable[Fault]]:
        """Warnings for an author, a series for each lint. A faulty unit may be missing or off the map."""
        return ()

    def in_one_spelling(self, scenario: Raw) -> Raw:
        """For comparing two scenarios. The defaults that its schema states are seen to elsewhere."""
        return scenario

    def move_rules(self, game: Any, move: Any) -> MoveRules[Any]:
        """The rules of movement for the units of a typed move entry."""

    def view(self, game: Any, viewer: Hex, target: Hex) -> View | None:
        """None in a game without lines of sight."""
        return None

    def glance(self, game: Any, viewer: Hex, target: Hex) -> View | None:
        """The same, with no cover, workings or stops, if that is quicker."""
        return self.view(game, viewer, target)
