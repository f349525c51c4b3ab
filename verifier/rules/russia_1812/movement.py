"""What a move costs, and what a unit may spend. Both are held in halves of a movement point.

See also rivers.py, fortresses.py and zones.py.
"""

from verifier.engine.conditions import cites
from verifier.rules.russia_1812.codes import CHART, ERRATA, PRACTICE
from verifier.rules.russia_1812.units import Formation

MP = 2


@cites(f"{CHART}, clear hexes")
def clear_cost() -> int:
    """A clear hex costs 1 MP to enter."""
    return 1 * MP


@cites(f"{CHART}, city hexes")
def city_cost() -> int:
    """A city adds nothing to the cost of its hex."""
    return 0


@cites(f"{CHART}, borders and supply boundaries")
def boundary_cost() -> int:
    """A national border or a supply boundary costs nothing to cross."""
    return 0


@cites(f"{PRACTICE}: movement")
def allowance(unit: Formation) -> int:
    """A unit may spend its printed movement in each phase, and has no free minimum move."""
    return unit.movement * MP


@cites(f"{ERRATA}, forced march")
def forced_allowance(unit: Formation, march: int) -> int:
    """A forced march doubles or triples the allowance, and the unit may spend less."""
    return allowance(unit) * march
