"""The map itself, drawn from its data."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from itertools import combinations

from markupsafe import Markup

from verifier.engine.artwork import Artwork
from verifier.hexes.coordinates import Hex, adjacent, coordinates, hexside, neighbours
from verifier.maps.hexmap import HexMap
from verifier.output.pictures.geometry import HALF_HEIGHT, bearing, centre, edges, middle, outlines
from verifier.output.pictures.markup import fitted, joined, moved, number, polyline, tag


def terrain_layer(hexmap: HexMap, artwork: Artwork) -> Markup:
    return tag("g", "terrain", *terrain_parts(hexmap, artwork))


def terrain_parts(hexmap: HexMap, artwork: Artwork) -> list[Markup]:
    """One element each, the lowest first. An editor replaces only those that differ."""
    names = hexmap.grid.names
    ground = tag("path", "ground", d=outlines(names))
    if hexmap.drawing:
        under, over = [*_board(hexmap), *_on_board(hexmap, artwork)], []
    else:
        under = [*_hills(hexmap), *_cover(hexmap, artwork), *_lines_across(hexmap, artwork)]
        over = list(_lines_along(hexmap, artwork))
    grid = tag("path", "grid", d=outlines(names))
    labels = (
        tag("text", None, name, x=centre(place)[0], y=centre(place)[1] - HALF_HEIGHT + 8.5)
        for place, name in names.items()
    )
    return [ground, *under, grid, *over, tag("g", "numbers", joined(labels))]


def _board(hexmap: HexMap) -> list[Markup]:
    from verifier.boards.picture import terrain_picture

    png, (x, y, width, height) = terrain_picture(hexmap)
    data = f"data:image/png;base64,{b64encode(png).decode()}"
    outline = tag("clipPath", None, tag("path", d=outlines(hexmap.grid.names)), id="on-map")
    picture = tag("image", x=x, y=y, width=width, height=height, clip_path="url(#on-map)", href=data)
    return [outline, picture]


def _on_board(hexmap: HexMap, artwork: Artwork) -> Iterator[Markup]:
    for kind, style in artwork.terrain.items():
        if style.is_drawn_on_boards:
            for place in sorted(hexmap.terrain.get(kind, ())):
                yield tag("use", "sketchy", href=f"#{kind}", transform=moved(centre(place)))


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


def _joins(hexmap: HexMap, terrain: Mapping[Hex, str], artwork: Artwork) -> Iterator[Markup]:
    for place, kind in sorted(terrain.items()):
        style = artwork.terrain.get(kind)
        if not (style and style.join):
            continue
        for beside in neighbours(place):
            is_parted = any((place, beside) in hexmap.hexsides.get(line, ()) for line in style.parted_by)
            if beside > place and terrain.get(beside) == kind and not is_parted:
                turn = bearing(centre(place), centre(beside))
                yield tag("use", href=f"#{style.join}", transform=moved(middle((place, beside)), turn))


def _cover(hexmap: HexMap, artwork: Artwork) -> Iterator[Markup]:
    terrain = hexmap.terrain_by_hex(list(hexmap.terrain))
    yield from _joins(hexmap, terrain, artwork)
    for building in hexmap.buildings or ():
        for one, other in combinations(sorted(building), 2):
            if adjacent(one, other) and one in terrain and other in terrain:
                yield tag("path", f"wing {terrain[one]}", d=polyline([centre(one), centre(other)]))
    for place, kind in sorted(terrain.items()):
        if style := artwork.terrain.get(kind):
            turn = style.turns[_scatter(place) % len(style.turns)]
            yield tag("use", href=f"#{kind}", transform=moved(centre(place), turn))
        else:
            name = fitted("other-name", kind, (0, HALF_HEIGHT - 4), 8, 44)
            yield tag("g", None, tag("use", href="#other-terrain"), name, transform=moved(centre(place)))


def _scatter(place: Hex) -> int:
    column, height = coordinates(place)
    return (7 * column * column + 3 * column + 5 * height + height // 2) % 12


def _line(css: str, path: str) -> list[Markup]:
    return [tag("path", f"{css}-edge", d=path), tag("path", css, d=path)]


def _lines_across(hexmap: HexMap, artwork: Artwork) -> Iterator[Markup]:
    for kind in artwork.lines_across:
        parts = []
        for place, across in sorted(hexmap.crossings(kind).items()):
            (x, y), gates = centre(place), [middle((place, beside)) for beside in sorted(across)]
            if len(gates) == 2:
                parts.append(f"{polyline(gates[:1])}Q{number(x)} {number(y)} {polyline(gates[1:])[1:]}")
            else:
                parts += (polyline([gate, (x, y)]) for gate in gates)
        if parts:
            yield from _line(kind, "".join(parts))


def _lines_along(hexmap: HexMap, artwork: Artwork) -> Iterator[Markup]:
    sides = dict(hexmap.hexsides)
    for span, line in artwork.spans.items():
        sides[line] = sides.get(line, frozenset()) | sides.pop(span, frozenset())
    others = sorted(sides.keys() - {*artwork.lines_along, *artwork.lines_across})
    for kind in (*artwork.lines_along, *others):
        if sides.get(kind):
            yield from _line("other-side" if kind in others else kind, edges(sides[kind]))
    for span in artwork.spans:
        for side in sorted(hexmap.hexsides.get(span, ())):
            yield tag("use", href=f"#{span}", transform=moved(middle(side), bearing(*map(centre, side))))
