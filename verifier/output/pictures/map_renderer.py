"""Draws one game: its map once, and then whatever each frame changes."""

from bisect import insort
from collections.abc import Collection, Sequence

from markupsafe import Markup

from verifier.engine.artwork import Shape
from verifier.engine.evidence import Mark, Overlay, hexes_in
from verifier.engine.position import ELIMINATED
from verifier.hexes.coordinates import Hex
from verifier.judging.frames import Frame, UnitView
from verifier.loading.game_file import GameFile, LoadedFile
from verifier.output.pictures.artwork import artwork_for
from verifier.output.pictures.counters import Counters
from verifier.output.pictures.geometry import Box, box_round
from verifier.output.pictures.key import RING, counter_key, overlay_key, sign_item, terrain_key
from verifier.output.pictures.markup import joined, tag
from verifier.output.pictures.overlays import Layers, Overlays
from verifier.output.pictures.terrain import terrain_layer


class MapRenderer:
    def __init__(self, file: LoadedFile) -> None:
        hexmap, rules = file.map, None
        sides: Sequence[str] = ("", "")
        if isinstance(file, GameFile):
            rules, sides = file.rules, file.scenario.calendar.sides
            # What does not count under its rules is left out.
            hexmap = hexmap._replace(
                terrain={kind: hexmap.terrain.get(kind, frozenset()) for kind in rules.terrain},
                hexsides={kind: hexmap.hexsides.get(kind, frozenset()) for kind in rules.hexsides},
                levels=hexmap.levels if rules.has_levels else {},
            )
        self.artwork = artwork = artwork_for(rules)
        self.bounds = box_round(hexmap.grid.names, 8)
        self.terrain = terrain_layer(hexmap, artwork)
        self.terrain_key = list(terrain_key(hexmap, artwork))
        self.counters = Counters(sides, artwork)
        self._names, self._first_side = hexmap.grid.names, sides[0]
        self._terrain_in = hexmap.terrain_by_hex(list(hexmap.terrain))
        self._stacks: dict[Hex, list[UnitView]] = {}
        self._hexes: dict[str, Hex] = {}  # of the units that are drawn
        self._built_in: dict[str, dict[str, UnitView]] = {}  # by the unit that they are part of
        self._order: dict[str, int] = {}
        self._just_lost: list[str] = []
        self._markers: Sequence[Mark] = ()
        self.overlays = Overlays(self.counters, self.bounds, self._stacks, self._names)
        samples = Overlays(self.counters, self.bounds, ())  # whose hexes have no names
        self.key = overlay_key(samples, artwork, sides[0]) | counter_key(self.counters, sides[0])

    def advance(self, frame: Frame) -> set[Hex]:
        """Play a frame, and say which stacks differ. A unit that is lost is still drawn in that frame."""
        touched = {self._lift(name) for name in self._just_lost}
        self._just_lost, self._markers = [], frame.markers
        for token in (new for _, new in frame.changes if new.is_drawn):
            self._order.setdefault(token.id, len(self._order))
            place = self._lift(token.id) if token.id in self._hexes else None
            if place is not None:
                touched.add(place)
                if token.status == ELIMINATED:
                    token = token._replace(hex=place)
                    self._just_lost.append(token.id)
            if token.hex is not None:
                touched.add(token.hex)
                self._hexes[token.id] = token.hex
                insort(self._stacks.setdefault(token.hex, []), token, key=lambda each: self._order[each.id])
        for part in (new for _, new in frame.changes if not new.is_drawn):
            parts = self._built_in.setdefault(part.shown_by, {})
            parts[part.id] = part
            if part.hex is None:
                del parts[part.id]
            if part.shown_by in self._hexes:
                touched.add(self._hexes[part.shown_by])
        return touched

    def _lift(self, name: str) -> Hex:
        place = self._hexes.pop(name)
        self._stacks[place] = [token for token in self._stacks[place] if token.id != name]
        if not self._stacks[place]:
            del self._stacks[place]
        return place

    def stack(self, place: Hex) -> Markup:
        if place not in self._stacks:
            return Markup()
        terrain = self._terrain_in.get(place, "").replace("-", " ")
        return self.counters.stack(self._stacks[place], self._names[place], terrain, self._built_in)

    def on_counters(self) -> list[str]:
        """The kinds in the key that explain what the counters now show. The key gains any that it lacks."""
        tokens = (token for stack in self._stacks.values() for token in stack)
        shown = sorted({sign for token in tokens for sign in self.counters.signs(token)})
        for sign in shown:
            if sign.kind not in self.key:  # players may make up marks of their own
                self.key[sign.kind] = sign_item(self.counters, sign, self._first_side)
        return [sign.kind for sign in shown]

    def evidence(self, overlays: Sequence[Overlay], actors: Collection[str]) -> Layers:
        layers = self.overlays.layers(overlays, self._markers)
        places = sorted({self._hexes[name] for name in actors if name in self._hexes})
        rings = [ring for place in places for ring in self.counters.rings(self._stacks[place], actors)]
        kinds = [*layers.kinds, RING] if rings else layers.kinds
        return Layers(joined([layers.under, *rings]), layers.over, kinds)

    def scene(self, markers: Layers, evidence: Layers) -> Markup:
        """The whole map as it now stands."""
        stacks = joined(map(self.stack, sorted(self._stacks)))
        layers = {
            "markers-under": markers.under,
            "evidence-under": evidence.under,
            "stacks": stacks,
            "markers-over": markers.over,
            "evidence-over": evidence.over,
        }
        return joined([self.terrain, *(tag("g", None, each, id=name) for name, each in layers.items())])

    def focus(self, overlays: Sequence[Overlay], also: Sequence[Hex]) -> Box | None:
        """Where to look."""
        shown = (each for each in overlays if self.overlays.shape_of(each) is not Shape.ZONE)
        hexes = [*also, *(place for each in shown for place in hexes_in(each))]
        return box_round(hexes) if hexes else None
