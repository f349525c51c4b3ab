"""Draws a scenario's counters as they will look in play."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from verifier.engine.evidence import Face
from verifier.engine.position import GOOD_ORDER, Unit
from verifier.hexes.coordinates import Hex
from verifier.judging.frames import UnitView, view_of
from verifier.local_page.author.scenario.reading import ScenarioReading
from verifier.output.pictures.artwork import artwork_for
from verifier.output.pictures.counters import Counters
from verifier.output.pictures.markup import joined, tag


class CounterDrawing:
    def __init__(self, reading: ScenarioReading) -> None:
        self._reading = reading
        self.counters = Counters(reading.sides, artwork_for(reading.rules))

    def _view(self, index: int) -> UnitView:
        """One that is too faulty to be played is still drawn, so that it can be picked and mended."""
        reading = self._reading
        name, side = reading.id_of(index), reading.side_of(index)
        if index not in reading.pieces:
            return UnitView(name, side, None, GOOD_ORDER, frozenset(), Face("", "?"), "", (), name, True)
        return _standing(reading.pieces[index])._replace(id=name, side=side)

    def alone(self, index: int) -> Markup:
        """With nothing that sticks out, since these stand in rows."""
        view = self._view(index)
        return self._picture(view._replace(face=view.face._replace(facing=None, aim=None)))

    def unnamed(self, piece: Unit) -> Markup:
        return self._picture(_standing(piece)._replace(id=""))

    def _picture(self, view: UnitView) -> Markup:
        view = view._replace(marks=frozenset())
        return tag(
            "svg", "swatch", self.counters.counter(view, (0, 0)), viewBox="-26 -26 52 52", aria_hidden="true"
        )

    def stacks(self) -> Mapping[Hex, Sequence[int]]:
        found: dict[Hex, list[int]] = {}
        for index in range(len(self._reading.units)):
            if (place := self._reading.hex_of(index)) is not None:
                found.setdefault(place, []).append(index)
        return found

    def on_the_map(self) -> Markup:
        """Each stack says which units it has, in the order of its counters."""
        return joined(
            tag(
                "g",
                None,
                self.counters.stack([self._view(index)._replace(hex=place) for index in indexes]),
                data_hex=self._reading.printed.grid.names[place],
                data_units=" ".join(map(str, indexes)),
            )
            for place, indexes in self.stacks().items()
        )


def _standing(piece: Unit) -> UnitView:
    return view_of(piece)._replace(status=piece.status)  # and not as one that is off the map
