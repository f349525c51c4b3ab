"""Orders left in advance, which the replay carries out as soon as a result makes them legal."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from verifier.engine.codes import NOT_DUE, ORDER_FAILED
from verifier.engine.entries import Raw, names
from verifier.engine.game import Game, StandingOrder
from verifier.engine.judgement import Judgement
from verifier.engine.position import ELIMINATED, ids
from verifier.findings import Fault, FaultError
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
        turn = now.turn + (calendar.sides.index(now.side) > calendar.sides.index(game.opponent(self.side)))
        last = calendar.number(
            now._replace(turn=turn, side=game.opponent(self.side), phase=calendar.phases[-1])
        )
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


def carry_out_orders(
    game: Game[Any], judge: Callable[[Raw], Judgement], workings: list[str] | None
) -> Iterator[Fault]:
    """Each may make the next one legal, as a retreat does an advance."""
    now = game.scenario.calendar.number(game.now)
    orders = game.standing_orders = [order for order in game.standing_orders if order.last >= now]
    index = 0
    while index < len(orders):
        order = orders[index]
        units = [
            unit for unit, place in order.places.items() if unit.status != ELIMINATED and unit.hex == place
        ]
        units = [unit for unit in units if game.calls_for(order.then["type"], unit, order.results)]
        index += 1
        if not units:
            continue
        deed = {**order.then, "units": [unit.id for unit in units]}
        judgement, benefits = game.uncertainty.noting(partial(judge, deed))
        errors = _errors(judgement.faults)
        if any(fault.rule is NOT_DUE for fault in errors):
            continue
        orders.remove(order)
        index = 0
        if errors:
            yield ORDER_FAILED.fault(
                f"the order of entry {order.entry} is not carried out: {errors[0].message}"
            )
        else:
            if workings is not None:
                workings += (f"by the order of entry {order.entry}: {line}" for line in judgement.workings())
            _play_as(game, order, judgement, benefits)
            game.carried_out.append((game.entry, order.entry))


def _play_as(game: Game[Any], order: StandingOrder, judgement: Judgement, benefits: Sequence[str]) -> None:
    """What goes unchecked is the word of whoever left the order, not of whoever set it off."""
    trusted = game.uncertainty.on_trust
    before = len(trusted)
    game.uncertainty.play(judgement.apply, benefits)
    side = next(iter(order.places)).side
    for each in list(islice(reversed(trusted), len(trusted) - before))[::-1]:
        del trusted[each]
        trusted[each._replace(entry=order.entry, side=side)] = None


def _errors(faults: Sequence[Fault]) -> list[Fault]:
    return [fault for fault in faults if fault.rule.severity == "error"]
