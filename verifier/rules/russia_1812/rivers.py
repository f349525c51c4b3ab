"""The terrain chart's two rows for rivers, unbridged and bridged."""

from collections.abc import Collection, Iterable, Sequence

from verifier.engine.conditions import cites, condition
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.codes import CHART, OPEN, RIVER_ODDS
from verifier.rules.russia_1812.movement import MP
from verifier.rules.russia_1812.odds import Odds
from verifier.rules.russia_1812.options import Options
from verifier.text.prose import Words, spelt_out

_RIVERS = f"{CHART}, river hexsides"
RIVER_MINIMUM = 160  # percent


@cites(_RIVERS)
def unbridged_cost() -> int:
    """An unbridged river costs 1 more MP to cross."""
    return 1 * MP


@cites(_RIVERS)
def bridged_cost() -> int:
    """A bridged river costs nothing to cross."""
    return 0


@cites(_RIVERS)
def within_zone(around: Iterable[Hex], across_unbridged: Collection[Hex]) -> frozenset[Hex]:
    """A zone of control does not reach across an unbridged river, but does cross a bridge."""
    return frozenset(around).difference(across_unbridged)


@cites(_RIVERS)
def doubled(defence: int) -> int:
    """Behind a river, bridged or not, the defenders' strength and bonuses are doubled."""
    return 2 * defence


@cites(_RIVERS)
def least_attack(defence: int) -> int:
    """An attack across a river, bridged or not, needs 160% of the defence."""
    return -(-RIVER_MINIMUM * defence // 100)  # rounded up


@condition(RIVER_ODDS, _RIVERS)
def attack_too_weak(subject: Words, odds: Odds) -> Fault | None:
    """No attack is allowed across a river, bridged or not, at less than 160%."""
    if not odds.forbidden:
        return None
    base = "" if odds.minimum_base == odds.defence else f" of the {odds.minimum_base} without the river"
    message = (
        f"{spelt_out(subject)} across a river at {odds.percent}% ({odds.describe()}); "
        f"{RIVER_MINIMUM}%{base} needs {odds.needed}"
    )
    return attack_too_weak.fault(
        message, attack=odds.attack, defence=odds.defence, percent=odds.percent, needed=odds.needed
    )


# What the chart leaves open.


@cites(f"{OPEN}: river_mixed")
def is_behind_river(posts: Sequence[Hex | None], far_bank: Collection[Hex], options: Options) -> bool:
    """A hex is behind a river if every attacker crosses one; with "any", if one does."""
    crossing = [post in far_bank for post in posts]
    return all(crossing) if options.river_mixed == "all" else any(crossing)


@cites(f"{OPEN}: doubling")
def doubles_a_fortress_again(options: Options) -> bool:
    """A fortress behind a river is doubled once; with "each", twice."""
    return options.doubling == "each"


@cites(f"{OPEN}: river_minimum")
def minimum_base(defence: int, without_river: int, options: Options) -> int:
    """The 160% is of the doubled defence; with "before-doubling", of the defence with no river."""
    return defence if options.river_minimum == "after-doubling" else without_river
