"""Who may fire, together, and how far; and what they add to the roll."""

from collections.abc import Iterator, Sequence

from verifier.engine.position import ids
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, distance, neighbours
from verifier.rules.starter_kit.codes import CANNOT_FIRE, FIRE_GROUP, OUT_OF_RANGE
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.pieces import Piece

_FIRES_ALONE = ("mortar", "dc", "ft", "vehicle")


class FireGroup:
    def __init__(self, game: Firefight, units: Sequence[Piece]) -> None:
        self.game = game
        self.units = units
        self.shooters = [unit for unit in units if not unit.is_leader]
        self.hexes = list(dict.fromkeys(game.hex_of(unit) for unit in self.shooters or units))
        self.holders = [unit.carrier for unit in units if unit.carrier]
        kinds = {unit.counter.kind for unit in self.shooters}
        self.weapon = next((kind for kind in ("mortar", "dc", "ft") if kinds == {kind}), None)

    def faults(self, target: Hex) -> Iterator[Fault]:
        game = self.game
        if not self.shooters:
            yield CANNOT_FIRE.fault(
                f"{ids(self.units)} cannot fire: a leader has no firepower, and no weapon is listed",
                ("units",),
            )
        for unit in self.units:
            if why := self._bar(unit):
                yield CANNOT_FIRE.fault(f"{unit.id} cannot fire: {why}", ("units",), unit=unit.id)
            counter, reach = unit.counter, distance(game.hex_of(unit), target)
            if counter.farthest is not None and not counter.nearest <= reach <= counter.farthest:
                limit = (
                    f"its range is {counter.nearest} to {counter.farthest}"
                    if counter.kind == "mortar"
                    else f"it reaches 2 x {counter.farthest // 2} = {counter.farthest}"
                )
                message = (
                    f"{unit.id} ({counter.name}) fires from {game.where(unit)} at {game.names[target]}, "
                    f"at range {reach}, but {limit}"
                )
                yield OUT_OF_RANGE.fault(message, ("target",), unit=unit.id, range=reach)
        if why := self._group_bar():
            yield FIRE_GROUP.fault(f"{ids(self.units)} cannot fire as a group: {why}", ("units",))

    def _bar(self, unit: Piece) -> str | None:
        if not unit.is_weapon:
            return unit.hindered_by()
        if unit.counter.kind == "dc":  # it was placed earlier, and needs nobody now
            return None
        if "malfunctioned" in unit.marks:
            return "it has malfunctioned"
        if unit.carrier is None:
            return "nobody has it"
        if unit.carrier.hindered_by():
            return f"its holder, {unit.carrier.id}, is not in Good Order"
        if unit.counter.kind == "mortar" and self.game.ground.terrain(self.game.hex_of(unit)).is_building:
            return f"a mortar cannot fire from a building ({self.game.where(unit)})"
        return None

    def _group_bar(self) -> str | None:
        names = self.game.names
        for unit in self.shooters if len(self.shooters) > 1 else ():
            if unit.counter.kind in _FIRES_ALONE:
                return f"{unit.id} ({unit.counter.name}) fires alone"
        joined, apart = self.hexes[:1], set(self.hexes[1:])
        for place in joined:  # it grows as the chain does
            links = [beside for beside in neighbours(place) if beside in apart]
            apart.difference_update(links)
            joined += links
        if apart:
            return f"no chain of firers joins {names[joined[0]]} to {names[min(apart)]}"
        for unit in self.units:
            if unit.hex not in self.hexes:
                return f"{unit.id} ({self.game.where(unit)}) is not in a hex with any firer"
        return None

    def modifiers(self, hexes: Sequence[Hex]) -> Iterator[tuple[int, str]]:
        """Leadership and CX, for the firers in the hexes that see the target."""
        directors: dict[Hex | None, tuple[int, str]] = {}
        for unit in self.units:
            if (
                unit.is_leader
                and unit.hex in hexes
                and "pinned" not in unit.marks
                and unit not in self.holders
            ):
                drm = (unit.counter.leadership + ("wounded" in unit.marks), f"leader {unit.id}")
                directors[unit.hex] = min(drm, directors.get(unit.hex, drm))
        if self.weapon is None and len(directors) == len(hexes):
            yield max(directors.values())
        if any("cx" in unit.marks and unit.hex in hexes for unit in (*self.units, *self.holders)):
            yield 1, "CX"
