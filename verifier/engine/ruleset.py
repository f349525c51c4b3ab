"""All that the engine knows of a game. A rule set is one object that fits `RuleSet`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from verifier.engine import entries, phases, procedure
from verifier.engine.entries import NOTHING, Raw
from verifier.engine.entry_types import ROLLING, SETTING_UP, EntryType, Role, Wording
from verifier.engine.evidence import Overlay
from verifier.engine.game import Game
from verifier.engine.movement import MoveRules
from verifier.engine.scenario import Scenario
from verifier.engine.victory_units import UnitReader
from verifier.findings import Fault, Rule
from verifier.hexes.coordinates import Hex
from verifier.maps.drawing import Patch

if TYPE_CHECKING:
    from verifier.engine.advice import Advice
    from verifier.engine.artwork import Artwork
    from verifier.engine.authoring import Authoring
    from verifier.engine.board_reading import BoardReading

# A plain check needs no module whose name is one of these, or ends in one, so they hold no entry types.
_IMPORTED_ON_DEMAND = ("artwork", "authoring", "board_legend", "board_reading", "lints", "words")
_EDITING = Wording("edit, edited", example='edit A status broken because "agreed"')
_COMMON = (
    EntryType("phase", entries.PhaseEntry.read, phases.PhaseJudgement),
    EntryType(
        "setup",
        entries.Placement.read,
        procedure.SetupJudgement,
        wording=SETTING_UP,
        roles=(Role.RELOCATES,),
    ),
    EntryType(
        "roll",
        entries.Roll.read,
        procedure.RollJudgement,
        wording=ROLLING,
        roles=(Role.CALLED_FOR, Role.FOLLOW_UP, Role.ON_BEHALF),
    ),
    EntryType("edit", entries.Edit.read, procedure.EditJudgement, wording=_EDITING),
    EntryType("end", entries.End.read, phases.EndJudgement),
    EntryType("note", entries.Note.read, procedure.NoteJudgement, roles=(Role.REMARK,)),
)


def with_common_types(own: Iterable[EntryType]) -> dict[str, EntryType]:
    """By name. One of a game's own replaces a common one of the same name."""
    return {each.name: each for each in (*_COMMON, *own)}


def entry_types_in(package: str) -> list[EntryType]:
    """Those that stand at the top level of any module of a game's package, so that no list is kept."""
    found: dict[str, EntryType] = {}
    for module in _modules_in(import_module(package)):
        for each in vars(module).values():
            if isinstance(each, EntryType) and found.setdefault(each.name, each) is not each:
                raise ValueError(f'{module.__name__} has a second entry type named "{each.name}"')
    return [found[name] for name in sorted(found)]


def _modules_in(package: ModuleType) -> Iterator[ModuleType]:
    for _, name, is_package in iter_modules(package.__path__):
        if not any(name == each or name.endswith(f"_{each}") for each in _IMPORTED_ON_DEMAND):
            module = import_module(f"{package.__name__}.{name}")
            yield from _modules_in(module) if is_package else [module]


class View(NamedTuple):
    """What one hex sees of another, and why."""

    range: int
    blocked: bool
    hindrance: int
    cover: int
    workings: Sequence[str]
    close: bool = False  # too close to call
    stops: Sequence[Patch] = ()  # what blocks it in a drawing, or nearly does
    evidence: Sequence[Overlay] = ()  # the line, for a map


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
    phase_names: Mapping[str, str] = NOTHING  # other phrases for its phases, separated by commas
    # The types of special rule that it adds to those of every game, each with any keys of which it needs one.
    special_rules: Mapping[str, Sequence[str]] = NOTHING
    unit_reader: type[UnitReader] = UnitReader  # what victory conditions can ask of its units
    dialect: str = ""  # the module whose DIALECT reads its irregular orders; imported only for typed orders

    def __hash__(self) -> int:
        return hash(self.name)

    def types_with(self, role: Role) -> frozenset[str]:
        """The names of the entry types that have this role."""
        return frozenset(name for name, each in self.entry_types.items() if role in each.roles)

    def start(self, scenario: Scenario, faults: list[Fault]) -> Game[Any]:
        """A new game. What is wrong with the scenario, or worth a note, is added to `faults`."""

    def advice(self) -> "Advice | None":
        """Its lints, which warn the author of a scenario or a map."""
        return None

    def artwork(self) -> "Artwork | None":
        """How its map, counters and markers are drawn. With none, it borrows from the built-in games."""
        return None

    def authoring(self) -> "Authoring":
        """What an editor of its scenarios must know, beyond their schema."""
        from verifier.engine.authoring import Authoring

        return Authoring()

    def board_reading(self) -> "BoardReading[Any]":
        """How its play looks on a VASSAL board."""

    def in_one_spelling(self, scenario: Raw) -> Raw:
        """For comparing two scenarios. The defaults that its schema states are seen to elsewhere."""
        return scenario

    def position_tables(self, position: Raw) -> Iterable[tuple[str, Sequence[Sequence[str]]]]:
        """From a snapshot, further tables for `verifier show`, each with its title."""
        return ()

    def move_rules(self, game: Any, move: Any) -> MoveRules[Any]:
        """The rules of movement for the units of a typed move entry."""

    def reach_rules(self, game: Any, move: Any) -> MoveRules[Any]:
        """The rules by which those units would get anywhere, even if that takes another type of entry."""
        return self.move_rules(game, move)

    def view(self, game: Any, viewer: Hex, target: Hex) -> View | None:
        """None in a game without lines of sight."""
        return None

    def glance(self, game: Any, viewer: Hex, target: Hex) -> View | None:
        """The same, with no cover, workings or stops, if that is quicker."""
        return self.view(game, viewer, target)
