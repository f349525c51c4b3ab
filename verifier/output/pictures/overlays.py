"""Evidence and markers. Each kind differs in shape or pattern, not only in colour."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from verifier.engine.artwork import MarkStyle, Shape
from verifier.engine.evidence import Leg, Mark, Overlay, Ray, Track, hexes_in
from verifier.hexes.coordinates import Hex, Hexside
from verifier.output.pictures.callouts import callout
from verifier.output.pictures.counters import Counters
from verifier.output.pictures.disputed_hexes import name_plates, raised_outlines
from verifier.output.pictures.geometry import (
    CORNERS,
    Box,
    bearing,
    centre,
    edges,
    middle,
    near_end,
    outlines,
    towards,
)
from verifier.output.pictures.markup import Point, fitted, joined, moved, polyline, tag, text_width, title

ON_HEXSIDE = " on a hexside"  # ends the kind, in the key, of a mark that is more often on a hex
_UNDISPUTED = ("area", "choice")  # there may be many of these
_PATH_KEY = {
    "origin": "path, from its start",
    "track": "cost so far",
    "faulty-leg": "where it became illegal",
    "leap": "no path is known",
}
_SHAPES_IN_KEY = (
    Shape.ARROW,
    Shape.ZONE,
    Shape.WEDGE,
    Shape.HEXSIDE,
    Shape.HEX,
    Shape.NOTE,
    Shape.PENNANT,
    Shape.SYMBOL,
)
_BESIDE_COUNTERS = 31
_UNKNOWN = MarkStyle(Shape.HEXSIDE)  # in a hex, only its label shows


class Layers(NamedTuple):
    under: Markup  # the counters
    over: Markup
    kinds: list[str]  # of the key


class Overlays:
    def __init__(
        self,
        counters: Counters,
        bounds: Box,
        occupied: Collection[Hex],
        names: Mapping[Hex, str] | None = None,
    ) -> None:
        """`occupied` is kept up to date by its owner."""
        self._counters, self._bounds, self._occupied = counters, bounds, occupied
        self._styles, self._names = counters.artwork.marks, names or {}
        in_order = sorted(self._styles.items(), key=lambda each: _SHAPES_IN_KEY.index(each[1].shape))
        self.key = _PATH_KEY | {kind: style.in_key for kind, style in in_order if style.in_key}
        for kind, style in in_order:
            if style.shape is Shape.HEX and style.in_key:
                self.key[kind + ON_HEXSIDE] = style.in_key

    def shape_of(self, overlay: Overlay) -> Shape:
        return Shape.ARROW if isinstance(overlay, Track) else self._styles.get(overlay.kind, _UNKNOWN).shape

    def layers(self, overlays: Sequence[Overlay], markers: Sequence[Mark] = ()) -> Layers:
        """`markers` are on the map already. Those that an outline would cross are drawn again, over it."""
        marks = [each for each in overlays if isinstance(each, Mark)]
        tracks = [each for each in overlays if isinstance(each, Track)]
        rays = [each for each in overlays if isinstance(each, Ray)]
        disputed = self._disputed(marks, tracks, rays)
        crossed = [each for each in markers if any(place in disputed for place in hexes_in(each))]
        under = list(map(self._tint, marks))
        over = [
            *raised_outlines(disputed),
            *map(self._edge, marks),
            *map(self._sign, crossed),
            *map(_ray, rays),
        ]
        for track in tracks:
            under += _path(track)
            over += self._costs(track)
        over += map(self._sign, marks)
        for mark in marks:
            if mark.label and (self.shape_of(mark) is Shape.NOTE or isinstance(mark.place, tuple)):
                vital = [place for each in overlays for place in hexes_in(each)]
                point = middle(mark.place) if isinstance(mark.place, tuple) else centre(mark.place)
                thread, box = callout(mark.label, point, self._bounds, vital, self._occupied)
                under.append(thread)
                over.append(box)
        over += name_plates(disputed, rays, self._names)
        kinds = {
            *map(self._kind_in_key, marks),
            *disputed.values(),
            *(ray.kind for ray in rays),
            *_kinds_of_legs(tracks),
        }
        return Layers(joined(under), joined(over), [kind for kind in self.key if kind in kinds])

    def _disputed(
        self, marks: Sequence[Mark], tracks: Sequence[Track], rays: Sequence[Ray]
    ) -> dict[Hex, str]:
        """With the kind of each one's outline. A fault outranks the rest."""
        kinds = {ray.end: "subject" for ray in rays if ray.end in self._names}
        kinds |= {leg.hex: "fault" for track in tracks for leg in track.legs if leg.is_faulty}
        for mark in marks:
            if (
                self._is_raised(mark)
                and not isinstance(mark.place, tuple)
                and kinds.get(mark.place) != "fault"
            ):
                kinds[mark.place] = mark.kind
        return kinds

    def _is_raised(self, mark: Mark) -> bool:
        return self.shape_of(mark) is Shape.HEX and mark.kind not in _UNDISPUTED

    def _kind_in_key(self, mark: Mark) -> str:
        is_on_hexside = isinstance(mark.place, tuple) and self.shape_of(mark) is Shape.HEX
        return mark.kind + ON_HEXSIDE if is_on_hexside else mark.kind

    def _tint(self, mark: Mark) -> Markup:
        if mark.corner is not None and not isinstance(mark.place, tuple):
            turned = moved(centre(mark.place), bearing((0, 0), CORNERS[mark.corner]))
            return tag("use", "wedge", title(mark.words), href=f"#{mark.kind}", transform=turned)
        if isinstance(mark.place, tuple) or self.shape_of(mark) not in (Shape.HEX, Shape.ZONE):
            return Markup()
        if self._is_raised(mark):
            return _tinted(mark.kind, mark.place, mark.words)
        return tag("path", f"tint {mark.kind}", title(mark.words), d=outlines([mark.place], 0.94))

    def _edge(self, mark: Mark) -> Markup:
        if not isinstance(mark.place, tuple) or self.shape_of(mark) is Shape.PENNANT:
            return Markup()
        lines = (tag("path", css, d=edges([mark.place])) for css in ("side-halo", f"side {mark.kind}"))
        return tag("g", None, title(mark.words), *lines)

    def _sign(self, mark: Mark) -> Markup:
        place = mark.place
        return self._on_hexside(mark, place) if isinstance(place, tuple) else self._in_hex(mark, place)

    def _on_hexside(self, mark: Mark, place: Hexside) -> Markup:
        if not mark.side:
            return Markup()
        return tag(
            "g",
            f"pennant {self._counters.shade(mark.side)}",
            title(mark.words),
            tag("use", href="#pennant", fill=self._counters.colour(mark.side)),
            fitted("word", mark.side[:1].upper(), (0, 3.2), 9, 10),
            transform=moved(near_end(place), scale=0.7 if self.shape_of(mark) is Shape.PENNANT else 0.9),
        )

    def _in_hex(self, mark: Mark, place: Hex) -> Markup:
        (x, y), shape = centre(place), self.shape_of(mark)
        if shape is Shape.SYMBOL:
            right, down = (0, 3) if mark.is_alone else self._styles[mark.kind].offset
            return tag(
                "g",
                None,
                title(mark.words),
                tag("use", href=f"#{mark.kind}", fill=self._counters.colour(mark.side)),
                fitted("word", mark.label, (0, 3.5), 10, 16),
                transform=moved((x + right, y + down), scale=1.3 if mark.is_alone else 0.75),
            )
        if mark.kind == "area":
            return fitted("area-name", mark.label, (x, y + 28), 7, 36)
        if not mark.label or shape is Shape.NOTE:
            return Markup()
        point = self._spot(place) if mark.kind == "choice" else (x, y + 24)
        return _badge(mark.label, point, f"cost {mark.kind}", mark.words)

    def _spot(self, place: Hex) -> Point:
        x, y = centre(place)
        return (x + _BESIDE_COUNTERS, y) if place in self._occupied else (x, y)

    def _costs(self, track: Track) -> Iterator[Markup]:
        by_hex: dict[Hex, list[Leg]] = {}
        for leg in track.legs:
            by_hex.setdefault(leg.hex, []).append(leg)
        for place, legs in by_hex.items():
            label = ", ".join(leg.label for leg in legs[:3] if leg.label)
            if any(leg.is_faulty for leg in legs):
                yield _badge(f"\N{MULTIPLICATION X} {label}", self._spot(place), "cost faulty")
            elif label:
                yield _badge(label, self._spot(place), "cost")


def _kinds_of_legs(tracks: Sequence[Track]) -> Iterator[str]:
    if any(track.start is not None or len(track.legs) > 1 for track in tracks):
        yield "origin"
    for leg in (leg for track in tracks for leg in track.legs):
        if not leg.is_known:
            yield "leap"
        elif leg.label:
            yield "track"
        if leg.is_faulty:
            yield "faulty-leg"


def _tinted(kind: str, place: Hex, words: str = "") -> Markup:
    """Its outline is drawn later, over the counters."""
    return tag("path", f"tint {kind} unlined", title(words), d=outlines([place]))


def _badge(label: str, point: Point, css: str, words: str = "") -> Markup:
    width = max(15.0, text_width(label, 10) + 5)
    box = tag("rect", x=-width / 2, y=-7, width=width, height=14, rx=2 if "faulty" in css else 7)
    return tag(
        "g", css, title(words), box, fitted("word", label, (0, 3.6), 10, width), transform=moved(point)
    )


def _arrow(start: Point, tip: Point, halo: str, css: str) -> Iterator[Markup]:
    yield from (tag("path", each, d=polyline([start, towards(tip, start, 8)])) for each in (halo, css))
    yield tag("use", f"head {css}", href="#head", transform=moved(tip, bearing(start, tip)))


def _path(track: Track) -> Iterator[Markup]:
    yield from (_tinted("fault", leg.hex) for leg in track.legs if leg.is_faulty)
    here = None if track.start is None else centre(track.start)
    has_failed = False
    for leg in track.legs:
        there, has_failed = centre(leg.hex), has_failed or leg.is_faulty
        if here and here != there:
            css = "leg" if leg.is_known else "leg leap"
            if has_failed:
                css += " failed"
            yield from _arrow(here, towards(there, here, 24 if leg is track.legs[-1] else 8), "leg-halo", css)
        here = there
    if track.start is not None:
        x, y = centre(track.start)
        yield tag("circle", "origin", cx=x, cy=y, r=6)


def _ray(ray: Ray) -> Markup:
    start, end = centre(ray.start), centre(ray.end)
    if start == end:
        return Markup()
    tail, tip = towards(start, end, 28), towards(end, start, 21)  # clear of the counters at both ends
    return joined(_arrow(tail, tip, "ray-halo", f"ray {ray.kind}"))
