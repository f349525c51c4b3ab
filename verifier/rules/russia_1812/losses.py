"""The lose entry: what pays for a result, and attrition."""

from collections.abc import Iterator, Sequence

from verifier.engine.conditions import cites
from verifier.engine.entries import Raw, Units, as_written
from verifier.engine.entry_types import LOSING, EntryType, Role
from verifier.engine.judgement import Judgement
from verifier.engine.position import ELIMINATED, doing
from verifier.errors import FaultError
from verifier.rules.russia_1812.codes import ERRATA
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.results import UNKNOWN_RESULT, is_result_unknown, uncalled_for
from verifier.rules.russia_1812.units import Battle, CombatResult, ForcedMarch, Formation


def _paid_by_losing(unit: Formation) -> list[Battle]:
    exchange = unit.exchange if unit.exchange and unit.exchange.is_open() else None
    return [debt.battle for debt in (unit.retreat, exchange) if debt]


def _follows_the_eliminated(unit: Formation) -> bool:
    return unit.battle is not None and unit.battle.result is CombatResult.AE and unit in unit.battle.followers


class CombatLossJudgement(Judgement):
    def __init__(self, game: Russia1812Game, entry: Units) -> None:
        self.game = game
        self.actors = self.units = self._still_to_lose(entry.units)
        self.unknown: list[Formation] = []
        self.unrolled_marchers: list[Formation] = []
        self.faults = faults = []
        paid: set[ForcedMarch] = set()
        for unit in self.units:
            march = unit.march
            if _paid_by_losing(unit) or _follows_the_eliminated(unit):
                continue
            if march and march.debtors() and march not in paid:
                paid.add(march)
            elif march and march.result is None and march.moment == game.now:
                self.unrolled_marchers.append(unit)
            elif is_result_unknown(game, unit):
                self.unknown.append(unit)
            else:
                faults.append(uncalled_for(game, unit, "is lost"))

    def _still_to_lose(self, names: Sequence[str]) -> list[Formation]:
        """An entry that pays for a result may also restate the losses that this result has already cost."""
        game = self.game
        units = game.units_named(names, eliminated=True)
        living = [unit for unit in units if unit.status != ELIMINATED]
        if len(living) == len(units):
            return units
        battles = {battle for unit in living for battle in _paid_by_losing(unit)}
        restated = {unit for battle in battles for unit in (*battle.attackers, *battle.defenders)}
        for index, name in enumerate(names):
            if game.units_named([name], eliminated=True)[0] not in restated:
                try:
                    game.units_named([name])
                except FaultError as error:
                    raise FaultError(error.faults[0]._replace(at=("units", index))) from error
        return living

    def apply(self) -> None:
        for units, why in (
            (self.unknown, UNKNOWN_RESULT),
            (self.unrolled_marchers, "on a forced march whose result is not known"),
        ):
            if units:
                self.game.uncertainty.take_on_trust(f"{doing(units, 'are', 'is')} lost {why}", units[0].side)
        for unit in self.units:
            for battle in _paid_by_losing(unit):
                self.game.note_payment(battle)
        self.game.eliminate(self.units)

    def workings(self) -> Iterator[str]:
        duties = (
            duty
            for unit in self.units
            for duty in (unit.retreat, unit.exchange, unit.march)
            if duty and duty.debtors()
        )
        yield from dict.fromkeys(duty.describe() for duty in duties)
        yield f"{doing(self.units, 'are', 'is')} lost: {sum(unit.strength for unit in self.units)} strength"


class AttritionJudgement(Judgement):
    """Its table is not at hand, so it is recorded on trust."""

    @cites(f"{ERRATA}, attrition")
    def __init__(self, game: Russia1812Game, entry: Units) -> None:
        """Attrition takes only units that are on the map."""
        self.game = game
        self.actors = self.units = game.units_on_map(entry.units)
        self._summary = f"{doing(self.units, 'are', 'is')} lost to attrition"

    def apply(self) -> None:
        self.game.uncertainty.take_on_trust(f"{self._summary}, whose table is not known", self.units[0].side)
        self.game.eliminate(self.units)

    def workings(self) -> Iterator[str]:
        yield self._summary


def judge_loss(game: Russia1812Game, entry: Raw) -> Judgement:
    judge = AttritionJudgement if entry.get("attrition") else CombatLossJudgement
    return judge(game, Units.read(entry))


LOSE = EntryType(
    "lose",
    as_written,
    judge_loss,
    wording=LOSING._replace(flags={"attrition": "to attrition, by attrition, attrition"}),
    roles=(Role.RELOCATES, Role.CALLED_FOR, Role.ON_BEHALF),
)
