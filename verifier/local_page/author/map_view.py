"""The map as the editor shows it, and the palette that its rule set gives."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from verifier.engine.artwork import Artwork
from verifier.engine.ruleset import RuleSet
from verifier.hexes.coordinates import hex_at
from verifier.hexes.grid import Grid
from verifier.local_page.author.linting import Linted
from verifier.local_page.author.view import view_part
from verifier.maps.hexmap import HexMap, is_building
from verifier.output.pictures.artwork import artwork_for, style_sheet, symbols
from verifier.output.pictures.geometry import box_round, centre
from verifier.output.pictures.key import terrain_key
from verifier.output.pictures.terrain import terrain_parts

PLACES_NOTE = "x-places"


@view_part("artwork")
def _artwork(linted: Linted) -> dict[str, str]:
    artwork = artwork_for(linted.rules)
    return {"style": style_sheet(artwork), "symbols": symbols(artwork)}


@view_part("hexes")
def _hexes(linted: Linted) -> dict[str, Any] | None:
    if linted.hexmap is None:
        return None
    grid = linted.hexmap.grid
    return {
        "centres": {name: centre(place) for place, name in grid.whole.names.items()},
        "omitted": [name for place, name in grid.whole.names.items() if place not in grid],
        "bounds": box_round(grid.whole.names, 40),
    }


@view_part("terrain")
def _terrain(linted: Linted) -> list[Any]:
    return terrain_parts(linted.hexmap, artwork_for(linted.rules)) if linted.hexmap else []


@view_part("lines")
def _lines(linted: Linted) -> dict[str, list[list[str]]]:
    """For the eraser."""
    if linted.hexmap is None:
        return {}
    names = linted.hexmap.grid.names
    return {
        kind: [[names[one], names[other]] for one, other in sorted(sides)]
        for kind, sides in linted.hexmap.hexsides.items()
    }


@view_part("buildings")
def _buildings(linted: Linted) -> list[list[str]]:
    if linted.hexmap is None:
        return []
    names, wholes = linted.hexmap.grid.names, set(linted.hexmap.whole_buildings().values())
    return [[names[place] for place in sorted(whole)] for whole in sorted(wholes, key=min)]


@view_part("places")
def _places(linted: Linted) -> dict[str, str]:
    written = (linted.map_value or {}).get(PLACES_NOTE)
    if linted.hexmap is None or not isinstance(written, dict):
        return {}
    grid = linted.hexmap.grid
    found = ((grid.find(key), name) for key, name in written.items() if isinstance(name, str))
    return {grid.names[place]: name for place, name in found if place is not None}


@view_part("map")
def _about_the_map(linted: Linted) -> dict[str, Any] | None:
    value = linted.map_value
    if value is None:
        return None
    boards = value.get("boards")
    return {
        "title": value.get("title"),
        "note": value.get("note"),
        "grid": value["grid"] if isinstance(value.get("grid"), dict) else {},
        "boards": boards if isinstance(boards, list) else None,
        "file": linted.map_path if linted.map_path != linted.path else None,
    }


@view_part("palette")
def _palette(linted: Linted) -> list[dict[str, Any]]:
    return palette_of(linted.rules) if linted.rules else []


@lru_cache
def palette_of(rules: RuleSet) -> list[dict[str, Any]]:
    return list(_palette_items(rules, artwork_for(rules)))


def _palette_items(rules: RuleSet, artwork: Artwork) -> Iterator[dict[str, Any]]:
    """`use` says how each is drawn."""
    bare, place = HexMap(Grid([]), {}, {}, {}), hex_at(0, 0)

    def item(use: str, kind: str, sample: HexMap) -> dict[str, Any]:
        shown = next(terrain_key(sample, artwork))
        colour = artwork.flat_colours.get(kind, "")
        return {"use": use, "kind": kind, "words": shown.words, "swatch": shown.swatch, "colour": colour}

    for kind in rules.terrain:
        sample = bare._replace(terrain={kind: frozenset([place])})
        yield item("terrain", kind, sample) | {"is_building": is_building(kind)}
    if rules.has_levels:
        yield item("level", "1", bare._replace(levels={place: 1}))
    for kind in rules.hexsides:
        use = "span" if kind in artwork.spans else "across" if kind in artwork.lines_across else "along"
        yield item(use, kind, bare._replace(hexsides={kind: frozenset([(place, place)])}))
