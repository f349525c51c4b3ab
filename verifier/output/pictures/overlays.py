"""Evidence and markers. Each kind differs in shape or pattern, not only in colour."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from verifier.engine.evidence import Leg, Mark, Overlay, Ray, Track, hexes_in
from verifier.hexes.coordinates import Hex
from verifier.output.pictures.callouts import callout
from verifier.output.pictures.counters import Counters
from verifier.output.pictures.geometry import (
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

KEY = {
    "track": "path, and the cost so far",
    "faulty-leg": "where it became illegal",
    "leap": "no path is known",
    "attack": "attack",
    "clear": "clear line of sight",
    "blocked": "blocked line",
    "close": "too close to call",
    "total-zone": "enemy's total zone",
    "partial-zone": "enemy's partial zone",
    "choice": "can be reached",
    "hindrance": "hindrance",
    "obstacle": "what blocks the line",
    "crossing": "river attacked across",
    "hold": "hedge in question",
    "fault": "where the fault lies",
    "advantage": "holder of the advantage",
    "objective": "victory hex, in its holder's colour",
    "smoke": "smoke",
    "residual": "residual fire",
    "wreck": "wreck",
}
# From the centre of the hex, so as to leave its counters clear.
SPOTS: dict[str, Point] = {
    "objective": (-31, 0),
    "smoke": (-19, -25),
    "residual": (19, -25),
    "wreck": (-18, 26),
}
_BESIDE_COUNTERS = 31
_TINTED = ("subject", "fault", "total-zone", "partial-zone", "choice", "hindrance", "obstacle", "area")


class Layers(NamedTuple):
    under: Markup  # the counters
    over: Markup
    kinds: list[str]  # of the key


class Overlays:
    def __init__(self, counters: Counters, bounds: Box, occupied: Collection[Hex]) -> None:
        """`occupied` is kept up to date by its owner."""
        self._counters, self._bounds, self._occupied = counters, bounds, occupied

    def layers(self, overlays: Sequence[Overlay]) -> Layers:
        marks = [each for each in overlays if isinstance(each, Mark)]
        tracks = [each for each in overlays if isinstance(each, Track)]
        rays = [each for each in overlays if isinstance(each, Ray)]
        under = [*map(_tint, marks), *map(_edge, marks), *(part for each in tracks for part in _trail(each))]
        over = [
            *map(_ray, rays),
            *(part for track in tracks for part in self._costs(track)),
            *(part for mark in marks for part in self._over(mark)),
        ]
        for mark in marks:
            if mark.label and (mark.kind == "sum" or isinstance(mark.place, tuple)):
                vital = [place for each in overlays for place in hexes_in(each)]
                point = middle(mark.place) if isinstance(mark.place, tuple) else centre(mark.place)
                thread, box = callout(mark.label, point, self._bounds, vital, self._occupied)
                under.append(thread)
                over.append(box)
        kinds: set[str] = {*(mark.kind for mark in marks), *(ray.kind for ray in rays)}
        for leg in (leg for track in tracks for leg in track.legs):
            kinds.add("leap" if not leg.is_known else "track" * bool(leg.label))
            kinds.add("faulty-leg" * leg.is_faulty)
        return Layers(joined(under), joined(over), [kind for kind in KEY if kind in kinds])

    def _over(self, mark: Mark) -> Iterator[Markup]:
        place, colour = mark.place, self._counters.colour(mark.side)
        shade = self._counters.shade(mark.side)
        if isinstance(place, tuple):
            if mark.side:
                spot = moved(near_end(place), scale=0.7 if mark.kind == "advantage" else 0.9)
                parts = (
                    tag("use", href="#pennant", fill=colour),
                    fitted("word", mark.side[:1].upper(), (0, 3.2), 9, 10),
                )
                yield tag("g", f"advantage {shade}", title(mark.words), *parts, transform=spot)
            return
        x, y = centre(place)
        if mark.kind in SPOTS:
            right, down = SPOTS[mark.kind]
            parts = (
                tag("use", href=f"#{mark.kind}", fill=colour),
                fitted("word", mark.label, (0, 3.5), 10, 16),
            )
            yield tag(
                "g", None, title(mark.words), *parts, transform=moved((x + right, y + down), scale=0.75)
            )
        elif mark.kind == "area":
            yield fitted("area-name", mark.label, (x, y + 28), 7, 36)
        elif mark.label and mark.kind != "sum":
            point = self._spot(place) if mark.kind == "choice" else (x, y + 24)
            yield _badge(mark.label, point, f"cost {mark.kind}", mark.words)

    def _spot(self, place: Hex) -> Point:
        x, y = centre(place)
        return x + _BESIDE_COUNTERS * (place in self._occupied), y

    def _costs(self, track: Track) -> Iterator[Markup]:
        by_hex: dict[Hex, list[Leg]] = {}
        for leg in track.legs:
            by_hex.setdefault(leg.hex, []).append(leg)
        for place, legs in by_hex.items():
            is_faulty = any(leg.is_faulty for leg in legs)
            if label := "\N{MULTIPLICATION X} " * is_faulty + ", ".join(
                leg.label for leg in legs[:3] if leg.label
            ):
                yield _badge(label, self._spot(place), "cost faulty" if is_faulty else "cost")


def _tint(mark: Mark) -> Markup:
    if isinstance(mark.place, tuple) or mark.kind not in _TINTED:
        return Markup()
    return tag("path", f"tint {mark.kind}", title(mark.words), d=outlines([mark.place], 0.94))


def _edge(mark: Mark) -> Markup:
    if not isinstance(mark.place, tuple) or mark.kind == "advantage":
        return Markup()
    lines = (tag("path", css, d=edges([mark.place])) for css in ("side-halo", f"side {mark.kind}"))
    return tag("g", None, title(mark.words), *lines)


def _badge(label: str, point: Point, css: str, words: str = "") -> Markup:
    width = max(15.0, text_width(label, 10) + 5)
    box = tag("rect", x=-width / 2, y=-7, width=width, height=14, rx=2 if "faulty" in css else 7)
    return tag(
        "g", css, title(words), box, fitted("word", label, (0, 3.6), 10, width), transform=moved(point)
    )


def _arrow(start: Point, tip: Point, halo: str, css: str) -> Iterator[Markup]:
    yield from (tag("path", each, d=polyline([start, towards(tip, start, 8)])) for each in (halo, css))
    yield tag("use", f"head {css}", href="#head", transform=moved(tip, bearing(start, tip)))


def _trail(track: Track) -> Iterator[Markup]:
    yield from (_tint(Mark("fault", leg.hex)) for leg in track.legs if leg.is_faulty)
    here = None if track.start is None else centre(track.start)
    has_failed = False
    for leg in track.legs:
        there, has_failed = centre(leg.hex), has_failed or leg.is_faulty
        if here and here != there:
            css = "leg" + " leap" * (not leg.is_known) + " failed" * has_failed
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
