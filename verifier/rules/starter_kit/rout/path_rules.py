"""Where a rout may go, a step at a time. Amounts are in halves."""

from collections.abc import Mapping, Sequence, Set
from functools import cache

from verifier.engine.codes import MOVE_ALLOWANCE
from verifier.engine.conditions import cites, condition
from verifier.engine.routes import Step
from verifier.hexes.coordinates import DIRECTIONS, Hex, distance, distance_of, hex_at, neighbours
from verifier.rules.starter_kit.codes import ROUT_PATH
from verifier.rules.starter_kit.terrain import Ground
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import counted

ROUT = "Starter Kit 3.6"
_ANYWHERE = hex_at(0, 0)

# The stages of a rout: short of any shelter; in one that it could have ignored; in the one that binds it.
EXPOSED, RESTING, SHELTERED = range(3)


@cites(ROUT)
def rout_allowance(units: Sequence[Piece]) -> int:
    """A rout has 6 MF with no bonus, or 3 MF with a wounded leader."""
    for unit in units:
        if Marker.WOUNDED in unit.marks:
            return 6
    return 12


@condition(MOVE_ALLOWANCE, ROUT)
def spends_too_much(spent: int, allowance: int) -> bool:
    """A rout pays for each hex as a move does, out of its own MF."""
    return spent > allowance


@condition(ROUT_PATH, ROUT)
def nears_enemy(before: int, after: int) -> bool:
    """No step brings a unit nearer to an enemy that it sees, or has seen during this rout."""
    return after < before


@condition(ROUT_PATH, ROUT)
def stays_next_to_enemy(before: int, after: int) -> bool:
    """No step goes from a hex next to a known enemy to another that is next to the same enemy."""
    return before == after == 1


@cache  # the size of a map bounds it
def _closed_by(offset: int) -> int:
    enemy = _ANYWHERE + offset
    before, closed = distance(_ANYWHERE, enemy), 0
    for index, place in enumerate(neighbours(_ANYWHERE)):
        after = distance(place, enemy)
        if nears_enemy.test(before, after) or stays_next_to_enemy.test(before, after):
            closed |= 1 << index
    return closed


def closed_directions(here: Hex, enemies: Set[Hex]) -> int:
    """The steps that those two conditions forbid, as a bit for each direction."""
    closed = 0
    for enemy in enemies:
        closed |= _closed_by(enemy - here)
    return closed


def is_closed(here: Hex, there: Hex, enemies: Set[Hex]) -> bool:
    return bool(closed_directions(here, enemies) & 1 << DIRECTIONS.index(there - here))


@cites(ROUT)
def is_shelter(ground: Ground, place: Hex, enemies: Set[Hex]) -> bool:
    """A rout makes for the woods or building that is nearest in MF, and not next to an enemy."""
    return ground.terrain(place).blocks and place not in enemies and enemies.isdisjoint(neighbours(place))


@cites(ROUT)
def is_no_farther(origin: Hex, place: Hex, enemies: Set[Hex]) -> bool:
    """A unit may ignore a shelter that is no farther from some known enemy than its own hex is."""
    return any(distance_of(enemy - place) <= distance_of(enemy - origin) for enemy in enemies)


@cites(ROUT)
def own_building(ground: Ground, origin: Hex) -> set[Hex]:
    """A unit may ignore the rest of the building that it starts in."""
    return ground.building(origin)


@condition(ROUT_PATH, ROUT)
def leaves_shelter(ground: Ground, stage: int, there: Hex) -> bool:
    """Once in its shelter, a unit stops, or goes on only through woods and buildings."""
    return stage == SHELTERED and not ground.terrain(there).blocks


@condition(ROUT_PATH, ROUT)
def goes_nowhere(steps: Sequence[Step]) -> bool:
    """A rout leaves the hex that it begins in."""
    return not steps


@condition(ROUT_PATH, ROUT)
def ends_short(stage: int, goals: Mapping[Hex, bool]) -> bool:
    """A rout ends in its shelter; with none in reach that binds it, any legal hex will do."""
    return stage == EXPOSED and any(goals.values())


@condition(ROUT_PATH, ROUT)
def crawls_too_far(hexes: int, *, has_routed: bool) -> str | None:
    """A low crawl is a whole rout of one hex."""
    if has_routed:
        return "after routing"
    return counted(hexes, "hex", "hexes") if hexes > 1 else None
