"""The advance and close combat phases."""

from trials.starter_kit_play.moving import arrivals, is_rallying, parties
from trials.starter_kit_play.table import named, true_result
from verifier.hexes.coordinates import neighbours

_WORTH_AN_ADVANCE = 0.3


def _strength(units):
    return sum((unit.counter.firepower or 1) / (1 + 2 * unit.is_broken) for unit in units if unit.is_infantry)


def _advance(table, outlook, party):
    game, here, goal = table.game, party[0].hex, outlook.goal(party)
    if here in game.victory.exits(outlook.side) and table.attempt(type="exit", units=named(party)):
        return

    def worth(place):
        plain = outlook.worth(place, goal, party)
        if not (enemies := game.position.enemies_at(place, outlook.side)):
            return plain
        friends = [unit for unit in game.position.at(place) if unit.side == outlook.side]
        bold = any(unit.is_mmc for unit in party) and _strength([*party, *friends]) >= _strength(enemies)
        return plain + 2 if bold else plain - 10

    if here is None:
        options = sorted(party[0].deployment.area)
    else:
        least = outlook.worth(here, goal, party) + (_WORTH_AN_ADVANCE if goal else 1)
        options = [place for place in neighbours(here) if place in game.names and worth(place) > least]
    for place in sorted(options, key=worth, reverse=True):
        if table.attempt(type="advance", units=named(party), to=game.names[place]):
            return


def advance(table, outlook):
    for stack in (*table.stacks(outlook.side), *arrivals(table.game)):
        for party in parties([unit for unit in stack if not unit.is_pinned]):
            if going := party[:-1] if is_rallying(table.game, party) else party:
                _advance(table, outlook, going)


def _strike(table, attackers, defenders):
    entry = {"type": "close-combat", "units": named(attackers), "defenders": named(defenders)}
    if ruling := table.legal(**entry):
        entry |= table.own_dice(2)
        if "dice" in entry and table.chance(2 * table.habits.claims):
            entry["claims"] = {
                "odds": ruling.assault.odds().name,
                **true_result(ruling.assault, entry["dice"]),
            }
        table.play(**entry)


def close_combat(table, outlook):
    game = table.game
    for place in sorted(game.contested):
        present = [unit for unit in game.position.at(place) if unit.is_infantry]
        ambusher = game.phase.close_combats[place].ambusher
        first = ambusher or outlook.side
        for side in (first, game.opponent(first)):
            # The dead strike back, unless they were ambushed.
            attackers = [
                unit
                for unit in present
                if unit.side == side and not unit.is_broken and not (ambusher and unit.is_lost)
            ]
            defenders = [unit for unit in present if unit.side != side]
            if attackers and defenders:
                _strike(table, attackers, defenders)
