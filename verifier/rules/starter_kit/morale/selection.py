"""Random selection: a die for each candidate, the highest chosen, and ties rolled again."""

from collections.abc import Callable, Iterator, Sequence

from verifier.engine.codes import NOT_DUE
from verifier.engine.dice_roll import Dice, Results, RollReading
from verifier.engine.entries import Units
from verifier.engine.entry_types import EntryType, Role, Wording
from verifier.engine.judgement import Judgement
from verifier.engine.position import doing, ids
from verifier.rules.starter_kit.dice_roll import StarterKitRoll
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt
from verifier.rules.starter_kit.state.records import Fate
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import listing

Chosen = Callable[[Sequence[Piece] | None], None]  # None: the selection was never made


def select(
    game: StarterKitGame,
    units: Sequence[Piece],
    count: int,
    cause: str,
    then: Chosen,
    fate: Fate | None = None,
) -> None:
    if len(units) <= count:
        then(units)
    else:
        Selection(game, units, count, cause, then, fate).owe()


class Selection(StarterKitRoll):
    purposes = ("selection", "random-selection", "select")
    claimable = {}  # noqa: RUF012
    per_unit = True
    dies_with_units = False
    chosen: Sequence[Piece] = ()  # before the tie that this roll breaks

    def __init__(
        self,
        game: StarterKitGame,
        units: Sequence[Piece],
        count: int,
        cause: str,
        then: Chosen,
        fate: Fate | None,
    ) -> None:
        super().__init__(game, units, f"the random selection of {count} of {ids(units)} for {cause}")
        self.dice, self.count = len(units), count
        self._cause, self._then, self.fate = cause, then, fate

    def owe(self) -> None:
        super().owe()
        assert self.ticket
        self.game.phase.selections[self.ticket] = self

    def _split(self, dice: Dice) -> tuple[list[Piece], list[Piece]]:
        """Those chosen, and those tied for the places that are left."""
        last = sorted(dice, reverse=True)[self.count - 1]
        above = [unit for unit, die in zip(self.units, dice, strict=True) if die > last]
        level = [unit for unit, die in zip(self.units, dice, strict=True) if die == last]
        return (above + level, []) if len(above) + len(level) == self.count else (above, level)

    def read(self, dice: Dice) -> RollReading:
        chosen, tied = self._split(dice)
        rolls = ", ".join(f"{unit.id} {die}" for unit, die in zip(self.units, dice, strict=True))
        outcome = []
        if chosen:
            outcome.append(f"{doing(chosen, 'are', 'is')} chosen")
        if tied:
            outcome.append(f"{ids(tied)} tie, and roll again")
        return RollReading(("selected",), f"{rolls}; the highest counts, so {listing(outcome)}")

    def play(self, dice: Dice, results: Results) -> None:
        chosen, tied = self._split(dice)
        if tied:
            again = Selection(self.game, tied, self.count - len(chosen), self._cause, self._then, self.fate)
            again.chosen = [*self.chosen, *chosen]
            again.owe()
        else:
            self.settle(chosen)

    def settle(self, chosen: Sequence[Piece]) -> None:
        self._then([*self.chosen, *chosen])

    def lapse(self) -> None:
        cast_doubt(self.game, [*self.chosen, *self.units], Doubt.HARMED, Doubt.REDUCED)
        self.game.uncertainty.doubt([unit for unit in self.units if unit.is_weapon], Doubt.MALFUNCTIONED)
        self._then(None)


def selection_for(game: StarterKitGame, units: Sequence[Piece]) -> int | None:
    """The ticket of the oldest selection owed in which just these units could be chosen."""
    for ticket in game.owed.tickets_concerning(units[:1]):
        fits = ticket in game.phase.selections and game.phase.selections[ticket].count == len(units)
        if fits and all(unit in game.owed.rolls[ticket].units for unit in units):
            return ticket
    return None


def is_fatal_selection(game: StarterKitGame, units: Sequence[Piece]) -> bool:
    """Whether they could be chosen in a selection that is owed, and would die of it."""
    ticket = selection_for(game, units)
    fate = None if ticket is None else game.phase.selections[ticket].fate
    if fate is Fate.REDUCED:
        return all(unit.kind in (Kind.HALF_SQUAD, Kind.CREW) for unit in units)
    return fate is Fate.KILLED


class SelectJudgement(Judgement):
    """The players name those chosen, however they came by them."""

    def __init__(self, game: StarterKitGame, entry: Units) -> None:
        self.game = game
        self.units = game.units_named(entry.units, eliminated=True)
        self.side = self.units[0].side
        self.ticket = selection_for(game, self.units)
        if self.ticket is None:
            owed = [roll.named for roll in game.owed.rolls.values() if roll.per_unit][:1]
            but = f"what is owed is {owed[0]}" if owed else "no random selection is owed"
            self.faults = [NOT_DUE.fault(f"{doing(self.units, 'are', 'is')} selected, but {but}", ("units",))]

    def apply(self) -> None:
        if self.ticket is not None:
            chosen = doing(self.units, "are", "is")
            self.game.uncertainty.take_on_trust(f"{chosen} chosen in a random selection, with no dice")
            self.game.owed.drop_roll(self.ticket)
            self.game.phase.selections.pop(self.ticket).settle(self.units)

    def workings(self) -> Iterator[str]:
        if self.ticket is not None:
            yield f"{doing(self.units, 'are', 'is')} chosen in {self.game.owed.rolls[self.ticket].named}"


SELECT_ENTRY = EntryType(
    "select",
    Units.read,
    SelectJudgement,
    wording=Wording("selected, is selected, are selected, select, chosen, is chosen"),
    roles=(Role.CALLED_FOR, Role.FOLLOW_UP, Role.REPLACES_DICE, Role.ON_BEHALF),
)
