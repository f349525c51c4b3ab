"""What each result of the combat table does."""

from collections.abc import Sequence

from verifier.engine.codes import NOT_DUE
from verifier.engine.conditions import cites, condition
from verifier.engine.position import ELIMINATED
from verifier.findings import Fault
from verifier.rules.russia_1812 import fortresses
from verifier.rules.russia_1812.codes import ERRATA, PRACTICE
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.odds import Odds
from verifier.rules.russia_1812.units import Battle, CombatResult, Exchange, Formation, Retreat
from verifier.text.prose import listing

COMBAT_RESULTS = f"{PRACTICE}: combat results"
UNKNOWN_RESULT = "after an attack whose result is not known"


@cites(COMBAT_RESULTS)
def no_effect(game: Russia1812Game, battle: Battle) -> None:
    """A dash has no effect."""


@cites(COMBAT_RESULTS)
def attackers_eliminated(game: Russia1812Game, battle: Battle) -> None:
    """Ae eliminates all the attackers."""
    game.eliminate(_attackers_left(battle))


@cites(COMBAT_RESULTS)
def defenders_eliminated(game: Russia1812Game, battle: Battle) -> None:
    """De eliminates all the defenders."""
    game.eliminate(_not_spared(battle))


@cites(COMBAT_RESULTS)
def attackers_retreat(game: Russia1812Game, battle: Battle) -> None:
    """After Ar or Ars, each attacker must retreat or be lost."""
    _owe_retreat(game, battle, _attackers_left(battle), battle.followers)


@cites(COMBAT_RESULTS)
def defenders_retreat(game: Russia1812Game, battle: Battle) -> None:
    """After Dr or Drs, each defender must retreat or be lost."""
    _owe_retreat(game, battle, _not_spared(battle), ())


@cites(COMBAT_RESULTS)
def exchange(game: Russia1812Game, battle: Battle) -> None:
    """Ex eliminates the defenders, and the attackers lose as much printed strength, or all they have."""
    defenders_eliminated(game, battle)
    _owe_losses(game, battle, battle.defenders, is_halved=False)


@cites(f"{ERRATA}, combat results")
def half_exchange(game: Russia1812Game, battle: Battle) -> None:
    """½ex eliminates the defenders, and the attackers lose half that printed strength, or all they have."""
    defenders_eliminated(game, battle)
    _owe_losses(game, battle, fortresses.attackers_pay_for(battle), is_halved=True)


_EFFECTS = {
    CombatResult.NONE: (no_effect, "no effect"),
    CombatResult.AE: (attackers_eliminated, "the attackers are eliminated"),
    CombatResult.DE: (defenders_eliminated, "the defenders are eliminated"),
    CombatResult.AR: (attackers_retreat, "the attackers retreat"),
    CombatResult.ARS: (attackers_retreat, "the attackers retreat"),
    CombatResult.DR: (defenders_retreat, "the defenders retreat"),
    CombatResult.DRS: (defenders_retreat, "the defenders retreat"),
    CombatResult.EX: (
        exchange,
        "the defenders are eliminated, and the attackers lose as much printed strength",
    ),
    CombatResult.HALF_EX: (
        half_exchange,
        "the defenders are eliminated, and the attackers lose half as much printed strength",
    ),
}
_WITH_AN_S = (CombatResult.ARS, CombatResult.DRS)


def carry_out(game: Russia1812Game, battle: Battle, result: CombatResult) -> None:
    battle.result = result
    for place, units in battle.defenders_by_hex.items():
        if place in game.ground.fortresses and fortresses.spares_from(result):
            battle.spared.update(dict.fromkeys(units, place))
    if result in _WITH_AN_S:
        game.uncertainty.leave_unchecked("what the s of Ars and Drs adds to a retreat")
    effect, _ = _EFFECTS[result]
    effect(game, battle)


def effect_of(game: Russia1812Game, odds: Odds, result: CombatResult) -> str:
    _, words = _EFFECTS[result]
    forts = [game.names[defence.hex] for defence in odds.hexes if defence.fortress]
    if not forts or not fortresses.spares_from(result):
        return words
    spared = f"the fortress in {listing(forts)} spares its defenders"
    if len(forts) < len(odds.hexes):
        return f"{spared}; elsewhere {words}"
    return f"{spared}, but the attackers still pay" if result is CombatResult.HALF_EX else spared


def _attackers_left(battle: Battle) -> list[Formation]:
    return [unit for unit in battle.attackers if unit.status != ELIMINATED]


def _not_spared(battle: Battle) -> list[Formation]:
    if not battle.spared:
        return battle.defenders
    return [unit for unit in battle.defenders if unit not in battle.spared]


def _owe_retreat(
    game: Russia1812Game, battle: Battle, units: Sequence[Formation], followers: Sequence[Formation]
) -> None:
    retreat = Retreat(battle, units)
    game.owed.duties.append(retreat)
    for unit in (*units, *followers):
        unit.retreat = retreat


def _owe_losses(
    game: Russia1812Game, battle: Battle, priced: Sequence[Formation], *, is_halved: bool
) -> None:
    attackers = _attackers_left(battle)
    losses = Exchange(battle, attackers, sum(unit.strength for unit in priced), is_halved=is_halved)
    game.owed.duties.append(losses)
    for unit in (*attackers, *battle.followers):
        unit.exchange = losses


def is_result_unknown(game: Russia1812Game, unit: Formation) -> bool:
    return unit in game.fought and game.fought[unit].unreadable


def uncalled_for(game: Russia1812Game, unit: Formation, does: str) -> Fault:
    """The fault of a unit that retreats or is lost though it owes nothing."""
    spared = fortresses.spared_unit_gives_way.test(unit, does, game.where(unit))
    return spared or nothing_is_owed.test(game, unit, does)


@condition(NOT_DUE, COMBAT_RESULTS)
def nothing_is_owed(game: Russia1812Game, unit: Formation, does: str) -> Fault:
    """A unit retreats, or is lost, only when a result calls for that."""
    battle, march, latest = unit.battle, unit.march, ""
    if battle and unit in game.fought:
        latest = f": the attack of entry {battle.entry} has had no roll"
        if battle.result:
            rest = "only losses" if unit.exchange and unit.exchange.debtors() else "nothing more"
            latest = f': the "{battle.result}" of entry {battle.entry} asks {rest} of it'
    elif march and march.result and march.moment == game.now:
        asked = "only one unit" if march.result.costs_a_unit else "no loss"
        latest = f": the forced march of entry {march.entry} asks {asked}"
    message = f"{unit.id} {does}, but no result calls for that{latest}"
    return nothing_is_owed.fault(message, ("units",), unit=unit.id)
