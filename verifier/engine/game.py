"""The state of one replay. A rule set subclasses it to add state of its own."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Generic, NamedTuple

from verifier.engine.budget import Budget
from verifier.engine.codes import ENEMY_HEX, UNKNOWN_UNIT
from verifier.engine.entries import Raw
from verifier.engine.evidence import Mark
from verifier.engine.owed import Duty, Owed, OwedRoll
from verifier.engine.position import ELIMINATED, EXITED, Deployment, Position, U, Unit, ids
from verifier.engine.scenario import Scenario
from verifier.engine.scenario_names import side_named
from verifier.engine.secret_setups import SecretSetups
from verifier.engine.sequence import Moment
from verifier.engine.special_rules import EntryGroup
from verifier.engine.special_state import SpecialState
from verifier.engine.uncertainty import Uncertainty
from verifier.engine.victory import Victory
from verifier.engine.victory_terms import VictoryCondition
from verifier.errors import FaultError
from verifier.findings import Fault, Pointer
from verifier.hexes.coordinates import Hex
from verifier.maps.hexmap import hex_named
from verifier.text.prose import quote, suggestion
from verifier.text.spelling import folded, trimmed

# Looking for the nearest id reads them all, so a log of nothing but slips gets only so many hints.
_MOST_SUGGESTIONS = 100

# Hexes that route searches may look at: at first, and more for each search. A real one looks at tens.
JUDGING_BUDGET = (500_000, 100)
EXPLAINING_BUDGET = (50_000, 20)

COMPLETED = "completed"  # the reason for ending a game that was played out


class Progress(NamedTuple):
    """How far a unit's move has got in this phase."""

    entry: int  # where it began
    spent: int  # in halves
    memo: Any  # whatever else the rule set needs in order to carry it on


class StandingOrder(NamedTuple):
    entry: int
    places: dict[Unit, Hex | None]  # its units, and where each stood when it was given
    results: tuple[str, ...]  # those that it is for; empty for any
    then: Raw
    last: int  # the number of the last phase in which it holds


class PhaseOrder(NamedTuple):
    """A standing order for a phase. With no entry, and unless `is_routine`, it is a pass."""

    entry: int
    side: str
    phase: str
    then: Raw | None
    hexes: frozenset[Hex]  # if any, it answers an enemy who moves into one of them
    is_routine: bool  # it leaves the choice to the rule set
    last: int | None  # the number of the last phase in which it holds; None for the whole game
    answers_moves: bool  # it holds only while the enemy moves, and not in its own side's phase of that name


class CarriedOut(NamedTuple):
    trigger: int  # the entry that set it off
    order: int | None  # the entry that ordered it; None if there was no other legal answer
    entry: Raw


class Ending(NamedTuple):
    reason: str
    winner: str | None
    entry: int


class Game(Generic[U]):
    # The facts of a finding that list hexes to choose from.
    choices_in_facts: tuple[str, ...] = ("destinations",)

    def __init__(self, scenario: Scenario, position: Position[U] | None = None) -> None:
        self.scenario = scenario
        self.grid = scenario.map.grid
        self.names = self.grid.names
        self.position: Position[U] = Position() if position is None else position
        self.owed = Owed()
        self.now = scenario.start
        self.entry = 0  # the number of the entry being played
        self.acting_side: str | None = None  # whose entry that is
        self.author: str | None = None  # who wrote it, if seals say so
        self.begun = False  # whether set-up is over
        self.locked_out: set[str] = set()  # sides that may still set up, since play began without them
        # Whether both players sealed the present entry under the first release, whose terms it keeps.
        self.on_earlier_terms = False
        self.lapsed: list[OwedRoll] = []  # the rolls that the present entry has let lapse
        self.ending: Ending | None = None
        self.progress: dict[Unit, Progress] = {}  # of each unit that has moved in this phase
        self.may_carry_on: Sequence[U] = ()  # the units that started the latest move
        self.moving: Sequence[U] = ()  # those of them that moved last
        self.standing_orders: list[StandingOrder] = []
        self.phase_orders: list[PhaseOrder] = []
        self.carried_out: list[CarriedOut] = []
        self.uncertainty = Uncertainty(self)
        self.judging_budget = Budget(*JUDGING_BUDGET)
        self.explaining_budget = Budget(*EXPLAINING_BUDGET)
        self.victory = Victory(self)
        self.special = SpecialState(self)
        self.secrets = SecretSetups()
        self._suggestions = 0

    # Looking names up. Each raises FaultError, which makes the entry unplayable.

    def hex_named(self, name: str, at: Pointer) -> Hex:
        place = self.grid.hexes.get(name)
        return hex_named(self.grid, name, at) if place is None else place

    def side_named(self, name: str, at: Pointer) -> str:
        return side_named(self.scenario.calendar.sides, name, at)

    def units_named(self, names: Sequence[str], key: str = "units", *, eliminated: bool = False) -> list[U]:
        if self.secrets.unnameable:
            self._refuse_secret_units(names, key)
        if len(names) == 1 and (unit := self.position.units.get(names[0])) and unit.status != ELIMINATED:
            return [unit]
        units = []
        for index, name in enumerate(names):
            unit = self.position.units.get(name) or self._loosely_named(name, (key, index))
            if unit.status == ELIMINATED and not eliminated:
                message = f"{unit.id} was eliminated at entry {unit.eliminated_at}"
                message += f", {unit.eliminated_for}" if unit.eliminated_for else ""
                raise FaultError(UNKNOWN_UNIT.fault(message, (key, index), unit=unit.id))
            units.append(unit)
        return list(dict.fromkeys(units)) if len(units) > 1 else units

    def _refuse_secret_units(self, names: Sequence[str], key: str) -> None:
        """Alike whether or not this replay knows the place, so that naming a unit cannot flush it out."""
        for index, unit in enumerate(map(self.find_unit, names)):
            if unit and unit.id in self.secrets.unnameable:
                message = f"{unit.id} is in a secret place, so only its own side can name it"
                raise FaultError(UNKNOWN_UNIT.fault(message, (key, index), unit=unit.id))

    def units_on_map(self, names: Sequence[str], key: str = "units") -> list[U]:
        units = self.units_named(names, key)
        for unit in units:
            if unit.hex is None:
                at = key, units.index(unit)
                raise FaultError(UNKNOWN_UNIT.fault(f"{unit.id} is not on the map", at, unit=unit.id))
        return units

    def find_unit(self, name: str) -> U | None:
        """However its id is spaced, and in any letter case if only one unit fits."""
        if unit := self.position.units.get(trimmed(name)):
            return unit
        matches = self._by_folded_id.get(folded(name), ())
        return matches[0] if len(matches) == 1 else None

    def _loosely_named(self, name: str, at: Pointer) -> U:
        if unit := self.find_unit(name):
            return unit
        self._suggestions += 1
        hint = suggestion(name, self.position.units) if self._suggestions <= _MOST_SUGGESTIONS else ""
        raise FaultError(UNKNOWN_UNIT.fault(f"the scenario has no unit {quote(name)}{hint}", at, unit=name))

    @cached_property
    def _by_folded_id(self) -> dict[str, list[U]]:
        found: dict[str, list[U]] = {}
        for unit in self.position.units.values():
            found.setdefault(folded(unit.id), []).append(unit)
        return found

    def add_unit(self, unit: U) -> None:
        """Take in a unit that comes about in play."""
        self._by_folded_id.setdefault(folded(unit.id), []).append(unit)
        self.position.units[unit.id] = unit

    def hex_of(self, unit: Unit) -> Hex:
        """The hex of a unit that is known to be on the map."""
        assert unit.hex is not None
        return unit.hex

    def where(self, unit: Unit) -> str:
        return "off the map" if unit.hex is None else self.names[unit.hex]

    def opponent(self, side: str) -> str:
        first, second = self.scenario.calendar.sides
        return second if side == first else first

    # Changing the position. A rule set overrides these to keep its own state in step.

    def review(self, hexes: Sequence[Hex | None]) -> None:
        """Called when units have entered or left these hexes, or changed state in them."""
        self.victory.review(hexes)

    def place(self, units: Sequence[U], place: Hex | None) -> None:
        touched = [place]
        for unit in units:
            if unit.hex not in touched:
                touched.append(unit.hex)
            self.position.put(unit, place)
            if EXITED in unit.marks and place is not None:
                self.position.unmark(unit, EXITED)
                self.victory.recount([unit])
        self.review(touched)

    def take_off(self, units: Sequence[U]) -> None:
        """The units leave the map by an exit."""
        self.place(units, None)
        for unit in units:
            self.position.mark(unit, EXITED)
        self.victory.recount(units)

    def eliminate(self, units: Sequence[U], why: str = "") -> None:
        hexes = [unit.hex for unit in units]
        for unit in units:
            if unit.status != ELIMINATED:
                unit.status, unit.eliminated_at, unit.eliminated_for = ELIMINATED, self.entry, why
                self.position.set_marks(unit, ())
                self.position.put(unit, None)
        self.victory.recount(units)
        self.review(hexes)

    def edit(self, units: Sequence[U], places: Sequence[Hex | None], changes: Raw) -> None:
        """Carry out an edit that leaves the units in the game."""
        hexes = [*(unit.hex for unit in units), *places]
        for unit, place in zip(units, places, strict=True):
            unit.status = changes.get("status", unit.status)
            if "marks" in changes:
                self.position.set_marks(unit, changes["marks"])
            if place != unit.hex:
                self.position.put(unit, place)
            if place is not None:
                self.position.unmark(unit, EXITED)
        self.victory.recount(units)
        self.review(hexes)

    def let_lapse(self, tickets: Sequence[int]) -> None:
        """Give up rolls that are owed. Each might have changed something, so going without is on trust."""
        for ticket in tickets:
            self.lapsed.append(self.owed.rolls[ticket])
            self.uncertainty.take_on_trust(f"no roll was made for {self.owed.rolls[ticket].named}")
        self.owed.let_lapse(tickets)

    def begin_phase(self) -> None:
        """Called for each phase that begins, those that pass empty too."""

    def end_phase(self, ending: Moment, duties: Sequence[Duty] | None) -> None:
        """Likewise. `duties` are those that judging found, unless something has been played since."""

    def let_roll_pass(self, units: Sequence[U], what: str) -> None:
        """Accept a roll for which `unmodelled_roll` found a possible purpose."""
        self.uncertainty.take_on_trust(f"the roll is not judged: {what}")

    # Judging. These only read.

    def mixed_stacks(self) -> Iterator[Fault]:
        """Of the scenario, in a game where the two sides never share a hex."""
        order = {unit_id: index for index, unit_id in enumerate(self.position.units)}
        for place, stack in self.position.stacks.items():
            if enemies := self.position.enemies_at(place, stack[0].side):
                message = (
                    f"{ids(enemies)} cannot start in {self.names[place]}, which is held by {stack[0].id}"
                )
                yield ENEMY_HEX.fault(message, ("units", order[enemies[0].id], "hex"))

    def duties(self, passing: Sequence[Moment]) -> Iterable[Duty]:
        """What is owed, and what these phases themselves require. The first of them is the present one."""
        return self.owed.duties

    def judge_phase_end(self, passing: Sequence[Moment], duties: Sequence[Duty]) -> Iterable[Fault]:
        """What is wrong, or worth a note, if the present phase ends and the rest of these pass empty."""
        return ()

    def judge_setup(self, units: Sequence[U], place: Hex) -> Iterable[Fault]:
        return ()

    def is_concealed(self, unit: U) -> bool:
        """Whether the rules still keep its place from the enemy."""
        return False

    def sets_up_concealed(self, entry: Raw, units: Sequence[U]) -> bool:
        """Whether a set-up entry gives the place of units that the enemy is not to see."""
        return False

    def judge_edit(self, units: Sequence[U], changes: Raw) -> None:
        """Raise FaultError if the changes cannot be made."""

    def unmodelled_roll(self, units: Sequence[U], dice: Sequence[int]) -> str | None:
        """What a roll that nobody owes could be for, if the rule set leaves such rolls unjudged."""
        return None

    def calls_for(self, entry_type: str, unit: Unit, results: Sequence[str]) -> bool:
        """Whether a result, one of these if any are given, has made such an entry due for the unit."""
        return False

    def awaits(self, side: str, moment: Moment, *, has_acted: bool) -> bool:
        """Whether a phase is this side's to use, so that for the other to end it is to choose for it."""
        return moment.side == side and not has_acted

    def could_interrupt_at(self, side: str, place: Hex, movers: Sequence[U]) -> str | None:
        """How this side might interrupt their move through the hex, in words that go before their ids."""
        return None

    def able_to_interrupt(self, units: Sequence[U], place: Hex, movers: Sequence[U]) -> Sequence[U]:
        """Those of these units that could together attack the movers there. It is advice, and no verdict."""
        return units

    def repeated(self, entry: Raw) -> Raw | None:
        """The further attack that this one has earned by its dice, if any."""
        return None

    def routine_entries(self, side: str) -> Iterable[Raw]:
        """What a side does in this phase if it has left that to the rule set. Only the first is played."""
        return ()

    def forced_entries(self) -> Iterable[Raw]:
        """The duties of this phase that have only one legal answer. Only the first is played."""
        return ()

    def conditions_for_moves(self) -> object:
        """What a mover plans by. If an interruption changes it, he may plan again."""
        return None

    def hex_interrupted(self, entry: Raw, last: Hex | None) -> Hex | None:
        """Where this entry interrupts a move that ends in `last`."""
        return self.grid.find(entry["target"])

    def unchanging_parts(self) -> list[object]:
        """What play does not change, and a checkpoint need not save. A class stands for its objects."""
        terms = [self.victory.terms, self.special.rules, VictoryCondition, EntryGroup]
        return [self.scenario, self.grid, self.names, *terms, Deployment, Moment]

    def markers(self) -> Iterator[Mark]:
        """What lies on the map, beside the units."""
        yield from self.victory.markers()
        for each in sorted(self.grid.impassable):
            yield Mark("area", each, "no entry", "a special rule makes it impassable")
        awaited = (unit.deployment for unit in self.position.units.values() if unit.awaits_arrival)
        firsts: dict[tuple[str, frozenset[Hex]], int] = {}
        for due in sorted(awaited, key=lambda deployment: deployment.arrives or 0):
            firsts.setdefault((due.side, due.area), due.arrives or 0)
        for (side, area), turn in firsts.items():
            label, does = (
                (f"turn {turn}", f"enters here from turn {turn}") if turn else ("set-up", "sets up here")
            )
            yield from (Mark("area", each, label, f"{side} {does}", side) for each in sorted(area))

    def details(self) -> dict[str, object]:
        """What a report shows of the position, beside the units."""
        return {}
