"""The map itself, drawn from its data. The artwork of each terrain is in `symbols.svg`."""

from base64 import b64encode
from collections.abc import Iterator

from markupsafe import Markup

from verifier.hexes.coordinates import Hex, adjacent, coordinates, hexside, neighbours
from verifier.maps.hexmap import HexMap
from verifier.output.pictures.geometry import HALF_HEIGHT, bearing, centre, edges, middle, outlines
from verifier.output.pictures.markup import fitted, joined, moved, number, polyline, tag

# The angles by which each may be turned, so that no two neighbours look stamped from one die.
TERRAIN_TURNS = {
    "grain": (0,),
    "brush": (0,),
    "orchard": (0,),
    "woods": (0, 60, 120, 180, 240, 300),
    "wooden-building": (0, 30, -30, 90),
    "stone-building": (0, 30, -30, 90),
    "city": (0, 60, 120, 180, 240, 300),
    "fortress": (0,),
}
HEXSIDE_KINDS = ("supply-boundary", "border", "river", "hedge")


def terrain_layer(hexmap: HexMap) -> Markup:
    names = hexmap.grid.names
    ground = tag("path", "ground", d=outlines(names))
    art = [_board(hexmap)] if hexmap.drawing else [*_hills(hexmap), *_cover(hexmap), *_roads(hexmap)]
    grid = tag("path", "grid", d=outlines(names))
    labels = (
        tag("text", None, name, x=centre(place)[0], y=centre(place)[1] - HALF_HEIGHT + 8.5)
        for place, name in names.items()
    )
    lines = () if hexmap.drawing else _hexsides(hexmap)
    return tag("g", "terrain", ground, *art, grid, *lines, tag("g", "numbers", joined(labels)))


def _board(hexmap: HexMap) -> Markup:
    from verifier.boards.picture import terrain_picture

    png, (x, y, width, height) = terrain_picture(hexmap)
    data = f"data:image/png;base64,{b64encode(png).decode()}"
    return joined(
        [
            tag("clipPath", None, tag("path", d=outlines(hexmap.grid.names)), id="on-map"),
            tag("image", x=x, y=y, width=width, height=height, clip_path="url(#on-map)", href=data),
            *(  # the drawing has only a flat colour for these
                tag("use", "sketchy", href="#orchard", transform=moved(centre(place)))
                for place in sorted(hexmap.terrain.get("orchard", ()))
            ),
        ]
    )


def _hills(hexmap: HexMap) -> Iterator[Markup]:
    levels = hexmap.levels
    if levels:
        crests = {
            hexside(place, beside)
            for place in levels
            for beside in neighbours(place)
            if beside in hexmap.grid and levels.get(beside, 0) < levels[place]
        }
        yield tag("path", "hill", d=outlines(levels))
        yield tag("path", "crest", d=edges(crests))


def _cover(hexmap: HexMap) -> Iterator[Markup]:
    terrain = hexmap.terrain_by_hex(list(hexmap.terrain))
    parted = {*hexmap.hexsides.get("road", ()), *hexmap.hexsides.get("hedge", ())}
    for place, kind in sorted(terrain.items()):
        for beside in neighbours(place) if kind == "woods" else ():
            if beside > place and terrain.get(beside) == kind and (place, beside) not in parted:
                turn = bearing(centre(place), centre(beside))
                yield tag("use", href="#woods-join", transform=moved(middle((place, beside)), turn))
    for building in hexmap.buildings or ():
        for one, other in (
            (a, b) for a in sorted(building) for b in sorted(building) if a < b and adjacent(a, b)
        ):
            if one in terrain and other in terrain:
                yield tag("path", f"wing {terrain[one]}", d=polyline([centre(one), centre(other)]))
    for place, kind in sorted(terrain.items()):
        if turns := TERRAIN_TURNS.get(kind):
            turn = turns[_scatter(place) % len(turns)]
            yield tag("use", href=f"#{kind}", transform=moved(centre(place), turn))
        else:
            name = fitted("other-name", kind, (0, HALF_HEIGHT - 4), 8, 44)
            yield tag("g", None, tag("use", href="#other-terrain"), name, transform=moved(centre(place)))


def _scatter(place: Hex) -> int:
    column, height = coordinates(place)
    return (7 * column * column + 3 * column + 5 * height + height // 2) % 12


def _roads(hexmap: HexMap) -> Iterator[Markup]:
    parts = []
    for place, across in sorted(hexmap.crossings("road").items()):
        (x, y), gates = centre(place), [middle((place, beside)) for beside in sorted(across)]
        if len(gates) == 2:
            parts.append(f"{polyline(gates[:1])}Q{number(x)} {number(y)} {polyline(gates[1:])[1:]}")
        else:
            parts += (polyline([gate, (x, y)]) for gate in gates)
    for css in ("road-edge", "road") if parts else ():
        yield tag("path", css, d="".join(parts))


def _hexsides(hexmap: HexMap) -> Iterator[Markup]:
    sides = dict(hexmap.hexsides)
    bridges = sides.pop("bridge", frozenset())
    sides["river"] = sides.get("river", frozenset()) | bridges
    for kind in (*HEXSIDE_KINDS, *sorted(sides.keys() - {*HEXSIDE_KINDS, "road"})):
        if sides.get(kind):
            css = kind if kind in HEXSIDE_KINDS else "other-side"
            yield from (tag("path", f"{css}{part}", d=edges(sides[kind])) for part in ("-edge", ""))
    for side in sorted(bridges):
        yield tag("use", href="#bridge", transform=moved(middle(side), bearing(*map(centre, side))))
