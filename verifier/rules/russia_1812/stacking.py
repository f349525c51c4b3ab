"""Stacking. There is no limit unless the scenario sets one."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from verifier.engine.codes import STACKING
from verifier.engine.conditions import cites, condition
from verifier.engine.position import ids
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.codes import OPEN
from verifier.rules.russia_1812.units import LEADER, Formation
from verifier.text.prose import listing

if TYPE_CHECKING:
    from verifier.rules.russia_1812.game import Russia1812Game

_LIMIT = f"{OPEN}: the scenario's stacking_limit"


@cites(_LIMIT)
def excess(game: "Russia1812Game", stack: Iterable[Formation]) -> list[Formation]:
    """The limit is on the units of one side in a hex, leaders aside."""
    limit = game.options.stacking_limit
    if limit:
        for side in game.scenario.calendar.sides:
            counting = [unit for unit in stack if unit.side == side and unit.type is not LEADER]
            if len(counting) > limit:
                return counting
    return []


@condition(STACKING, _LIMIT)
def crowded_at_setup(game: "Russia1812Game", place: Hex, arriving: Sequence[Formation]) -> Fault | None:
    """No hex is set up with more units than the limit."""
    limit, stack = game.options.stacking_limit, game.position.at(place)
    if not limit or len(stack) + len(arriving) <= limit:
        return None
    units = excess(game, dict.fromkeys([*stack, *arriving]))
    if not units:
        return None
    message = f"{_holding(game, place, units)}, but the limit is {limit}, leaders aside"
    return crowded_at_setup.fault(message, limit=limit, hexes=[game.names[place]])


@condition(STACKING, _LIMIT)
def crowded_as_phase_ends(game: "Russia1812Game") -> Fault | None:
    """When a phase ends, no hex that was entered in it holds more units than the limit."""
    limit = game.options.stacking_limit
    if not limit:
        return None
    stacks = {place: excess(game, game.position.at(place)) for place in sorted(game.entered)}
    crowded = [place for place, stack in stacks.items() if not game.overstacked.issuperset(stack)]
    if not crowded:
        return None
    found = listing(_holding(game, place, stacks[place]) for place in crowded)
    return crowded_as_phase_ends.fault(
        f"as {game.now} ends, {found}, but the limit is {limit}, leaders aside",
        limit=limit,
        hexes=[game.names[place] for place in crowded],
        side=stacks[crowded[0]][0].side,  # after a retreat, it need not be the side whose phase it is
    )


def _holding(game: "Russia1812Game", place: Hex, units: Sequence[Formation]) -> str:
    return f"{game.names[place]} holds {len(units)} units ({ids(units)})"
