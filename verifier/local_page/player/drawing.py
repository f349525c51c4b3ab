"""The layers of the map, as the screen's script puts them in place."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NotRequired, TypedDict

from verifier.engine.evidence import Overlay
from verifier.engine.position import OFF_MAP
from verifier.hexes.coordinates import Hex
from verifier.judging.frames import UnitView, present_frame
from verifier.judging.judged_log import JudgedLog
from verifier.loading.game_file import GameFile
from verifier.output.pictures.map_renderer import MapRenderer
from verifier.output.pictures.markup import tag


class DrawnLayers(TypedDict):
    layers: Mapping[str, str]  # by the id of each
    stacks: NotRequired[Mapping[Hex, str]]
    key: Mapping[str, str]  # the items of the key that they need, by kind


class PlayDrawer:
    def __init__(self, file: GameFile) -> None:
        self.renderer = MapRenderer(file)
        self._views: dict[str, UnitView] = {}
        self._stacks: dict[Hex, str] = {}

    def position(self, log: JudgedLog) -> DrawnLayers:
        """Only the stacks that have changed are drawn anew."""
        renderer, frame = self.renderer, present_frame(log)
        views = {view.id: view for _, view in frame.changes}
        # A unit that came about in play is gone again if that is taken back.
        gone = {name: view._replace(hex=None, status=OFF_MAP) for name, view in self._views.items()}
        changes = [(None, view) for name, view in (gone | views).items() if self._views.get(name) != view]
        self._views = views
        touched = renderer.advance(frame._replace(changes=changes))
        touched |= renderer.advance(frame._replace(changes=()))  # which lifts those that were just lost
        self._stacks.update({place: renderer.stack(place) for place in touched})
        markers = renderer.overlays.layers(frame.markers)
        self._stacks = {place: stack for place, stack in self._stacks.items() if stack}
        layers = {"markers-under": markers.under, "markers-over": markers.over}
        return DrawnLayers(
            layers=layers, stacks=self._stacks, key=self._key([*markers.kinds, *renderer.on_counters()])
        )

    def evidence(self, name: str, overlays: Sequence[Overlay], ringed: Sequence[str] = ()) -> DrawnLayers:
        under, over, kinds = self.renderer.evidence(overlays, ringed)
        return DrawnLayers(layers={f"{name}-under": under, f"{name}-over": over}, key=self._key(kinds))

    def _key(self, kinds: Iterable[str]) -> dict[str, str]:
        items = ((kind, self.renderer.key[kind]) for kind in kinds if kind in self.renderer.key)
        return {kind: tag("li", None, item.swatch, item.words) for kind, item in items}
