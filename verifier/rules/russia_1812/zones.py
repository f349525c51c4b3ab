"""Zones of control: where they reach, and the terrain chart's note on moving through them."""

from collections.abc import Iterable, Iterator, Sequence

from verifier.engine.conditions import cites, condition
from verifier.engine.evidence import Mark
from verifier.engine.routes import CostItem, Step, Token
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, neighbours
from verifier.rules.russia_1812.codes import CHART, ERRATA, PRACTICE, ZOC_STOP, ZOC_TO_ZOC
from verifier.rules.russia_1812.ground import TerrainMap, with_charge
from verifier.rules.russia_1812.movement import MP
from verifier.rules.russia_1812.occupancy import Occupancy
from verifier.rules.russia_1812.units import PARTIAL, TOTAL, UNCONTROLLED, Control, Formation
from verifier.text.prose import listing

_ZONES = f"{CHART}, zones of control"
_ZONES_SHOWN = 2  # how many hexes from a path an enemy may be


@cites(_ZONES)
def cavalry_may_go_on(unit: Formation, control: Control) -> bool:
    """Cavalry may leave a partially controlled hex in the phase in which it entered."""
    return unit.mounted and control is PARTIAL


@cites(_ZONES)
def cavalry_penalty() -> CostItem:
    """Cavalry pays 2 more MP each time that it goes on from a partially controlled hex."""
    return 2 * MP, "leaving a partial zone"


@condition(ZOC_STOP, _ZONES)
def fails_to_stop(zones: "Zones", unit: Formation, here: Hex, there: Token) -> Fault | None:
    """A unit must stop in any controlled hex that it enters, cavalry under partial control aside."""
    control = zones.control(here, unit.side)
    if not control or cavalry_may_go_on(unit, control):
        return None
    name = zones.names[here]
    onward = "off the map" if isinstance(there, str) else f"to {zones.names[there]}"
    message = (
        f"{unit.id} ({unit.type}) goes on from {name} {onward}, but must stop in "
        f"{name}, under {zones.describe(here, unit.side)}"
    )
    return fails_to_stop.fault(message, unit=unit.id, hex=name)


@condition(ZOC_TO_ZOC, _ZONES)
def first_hex_is_controlled(zones: "Zones", unit: Formation, start: Hex, first: Token) -> Fault | None:
    """A unit that begins the phase in a controlled hex may move only if its first hex is uncontrolled."""
    if isinstance(first, str):  # nobody controls what lies off the map
        return None
    control = zones.control(first, unit.side)
    if not control or cavalry_may_enter_first(unit, control):
        return None
    message = (
        f"{unit.id} ({unit.type}) starts in {zones.names[start]}, under {zones.describe(start, unit.side)}, "
        f"so its first hex must be {'free of total control' if unit.mounted else 'uncontrolled'}, "
        f"but {zones.names[first]} is under {zones.describe(first, unit.side)}"
    )
    return first_hex_is_controlled.fault(message, unit=unit.id, hex=zones.names[first])


@cites(_ZONES)
def cavalry_may_enter_first(unit: Formation, control: Control) -> bool:
    """For cavalry that begins the phase in a controlled hex, a partially controlled first hex will do."""
    return unit.mounted and control is PARTIAL


class Zones:
    """The control that each side's enemies have, as the units now stand."""

    def __init__(self, ground: TerrainMap, position: Occupancy) -> None:
        self.names = ground.names
        self._ground, self._position = ground, position

    @cites(f"{PRACTICE}: zones of control")
    def control(self, place: Hex, side: str, but_from: Hex | None = None) -> Control:
        """A unit controls its six neighbours, fortresses and enemies' hexes too; total outranks partial."""
        position, strongest = self._position, UNCONTROLLED
        for post in position.enemy_posts[side] & self._ground.in_touch(place):
            if post != but_from and (control := position.enemy_control_from(post, side)) > strongest:
                strongest = control
        return strongest

    @cites(f"{ERRATA}, zones of control")
    def step_from(self, here: Hex, units: Sequence[Formation], step: Step, has_entered: bool) -> Step:
        """Leaving the zone that a unit began in costs nothing, and does not bar it from entering another."""
        control = self.control(here, units[0].side)
        if not control:
            return step
        if has_entered and any(cavalry_may_go_on(unit, control) for unit in units):
            step = with_charge(step, cavalry_penalty())
        rule = fails_to_stop if has_entered else first_hex_is_controlled
        for unit in units:
            if fault := rule.test(self, unit, here, step.token):
                return step._replace(faults=(fault,))
        return step

    def describe(self, place: Hex, side: str, but_from: Hex | None = None) -> str:
        """As in "the total control of R1 in 0304"."""
        control = self.control(place, side, but_from)
        controllers = (
            f"{unit.id} in {self.names[beside]}"
            for beside in sorted(self._ground.in_touch(place))
            for unit in self._position.enemies_at(beside, side)
            if unit.control is control and beside != but_from
        )
        return f"the {control.name.lower()} control of {listing(controllers, most=3)}"

    def near(self, hexes: Iterable[Hex], side: str, but_from: Hex | None = None) -> Iterator[Mark]:
        """The whole zone of each enemy of this side that is near any of these hexes."""
        near = set(hexes)
        for _ in range(_ZONES_SHOWN):
            near.update([beside for place in near for beside in neighbours(place)])
        posts = near & self._position.enemy_posts[side]
        for place in sorted({beside for post in posts for beside in neighbours(post)}):
            if place in self.names and (control := self.control(place, side, but_from)):
                words = f"under {self.describe(place, side, but_from)}"
                yield Mark("total-zone" if control is TOTAL else "partial-zone", place, words=words)
