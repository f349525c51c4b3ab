"""What each result of the combat table does."""

from verifier.engine.position import ELIMINATED
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.odds import Odds
from verifier.rules.russia_1812.units import Battle, Exchange, Retreat
from verifier.text.prose import listing

_EFFECTS = {
    "-": "no effect",
    "Ae": "the attackers are eliminated",
    "De": "the defenders are eliminated",
    "Ar": "the attackers retreat",
    "Ars": "the attackers retreat",
    "Dr": "the defenders retreat",
    "Drs": "the defenders retreat",
    "Ex": "the defenders are eliminated, and the attackers lose as much printed strength",
    "½ex": "the defenders are eliminated, and the attackers lose half as much printed strength",
}
_FORTRESS_IGNORES = ("Dr", "Drs", "½ex")


def effect_of(game: Russia1812Game, odds: Odds, result: str) -> str:
    forts = [game.names[defence.hex] for defence in odds.hexes if defence.fortress]
    if not forts or result not in _FORTRESS_IGNORES:
        return _EFFECTS[result]
    spared = f"the fortress in {listing(forts)} spares its defenders"
    if len(forts) < len(odds.hexes):
        return f"{spared}; elsewhere {_EFFECTS[result]}"
    return f"{spared}, but the attackers still pay" if result == "½ex" else spared


def _spare_garrisons(game: Russia1812Game, battle: Battle) -> None:
    for place, units in battle.defenders_by_hex.items():
        if place in game.fortresses:
            battle.spared.update(dict.fromkeys(units, place))


def carry_out(game: Russia1812Game, battle: Battle, result: str) -> None:
    battle.result = result
    if result in _FORTRESS_IGNORES and not game.fortresses.isdisjoint(battle.defenders_by_hex):
        _spare_garrisons(game, battle)
    attackers, defenders = battle.attackers, battle.defenders
    if battle.entry != game.entry:
        attackers = [unit for unit in attackers if unit.status != ELIMINATED]
    if battle.spared:
        defenders = [unit for unit in defenders if unit not in battle.spared]
    if result in ("Ars", "Drs"):
        game.uncertainty.leave_unchecked("what the s of Ars and Drs adds to a retreat")
    if result == "Ae":
        game.eliminate(attackers)
    elif result in ("De", "Ex", "½ex"):
        game.eliminate(defenders)
    elif result != "-":
        retreating, followers = (attackers, battle.followers) if result in ("Ar", "Ars") else (defenders, ())
        retreat = Retreat(battle, retreating)
        game.owed.duties.append(retreat)
        for unit in (*retreating, *followers):
            unit.retreat = retreat
    if result in ("Ex", "½ex"):
        exchange = Exchange(battle, attackers)
        game.owed.duties.append(exchange)
        for unit in (*attackers, *battle.followers):
            unit.exchange = exchange
