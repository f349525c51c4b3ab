"""Orders left in advance, which the replay carries out as soon as a result makes them legal."""

from collections.abc import Iterator
from typing import Any

from verifier.engine.entries import Raw, names
from verifier.engine.game import Game, StandingOrder
from verifier.engine.judgement import Judgement
from verifier.engine.position import ids
from verifier.errors import FaultError
from verifier.text.prose import listing

_MOST_ORDERS = 200


class InAdvanceJudgement(Judgement):
    begins_play = False

    def __init__(self, game: Game[Any], entry: Raw) -> None:
        self.game, then = game, entry["then"]
        try:
            units = game.units_on_map(names(then["units"]))
            for name in then.get("path", names(then.get("to", []))):
                game.hex_named(name, ())
        except FaultError as error:
            raise FaultError(error.faults[0]._replace(at=("then",))) from error
        self.side = units[0].side
        calendar, now = game.scenario.calendar, game.now
        enemy = game.opponent(self.side)
        has_had_its_turn = calendar.sides.index(now.side) > calendar.sides.index(enemy)
        turn = now.turn + 1 if has_had_its_turn else now.turn
        last = calendar.number(now._replace(turn=turn, side=enemy, phase=calendar.phases[-1]))
        places = {unit: unit.hex for unit in units}
        self.order = StandingOrder(game.entry, places, names(entry.get("if", [])), then, last)

    def apply(self) -> None:
        orders = self.game.standing_orders
        orders.append(self.order)
        if len(orders) > _MOST_ORDERS:
            del orders[0]
            self.game.uncertainty.take_on_trust(
                f"it displaces the oldest of {_MOST_ORDERS} orders in advance"
            )

    def workings(self) -> Iterator[str]:
        order = self.order
        condition = f"after {listing(order.results, 'or')}" if order.results else "as soon as it is due"
        yield f"{ids(order.places)} will {order.then['type']} {condition}, if that is legal"
        yield f"the order lasts until they move, or {self.game.scenario.calendar.moment(order.last)} ends"
