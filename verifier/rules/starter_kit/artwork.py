"""How the Starter Kit is drawn. The symbols are in artwork.svg, and the styles in artwork.css."""

from verifier.engine.artwork import Artwork, MarkStyle, Shape, TerrainStyle
from verifier.rules.starter_kit.units.marks import Marker, Status

_BUILDING = TerrainStyle(turns=(0, 30, -30, 90))

ARTWORK = Artwork(
    packages=(__package__,),
    terrain={
        "grain": TerrainStyle(swatch=24),
        "brush": TerrainStyle(),
        "orchard": TerrainStyle(is_drawn_on_boards=True),
        "woods": TerrainStyle(
            turns=(0, 60, 120, 180, 240, 300), join="woods-join", parted_by=("road", "hedge")
        ),
        "wooden-building": _BUILDING,
        "stone-building": _BUILDING,
    },
    lines_along=("hedge",),
    lines_across=("road",),
    unit_symbols=(
        *("leader", "squad", "half-squad", "crew"),
        *("machine-gun", "mortar", "dc", "ft"),
        *("gun", "fully-tracked", "armored-car"),
    ),
    side_colours={
        "american": ("#cfdc8e", "#55631f"),
        "british": ("#ecd3a0", "#7d5a22"),
        "french": ("#b5cdf5", "#24468f"),
        "german": ("#c5d5e0", "#3f5566"),
        "italian": ("#d3d6c8", "#5a5f52"),
        "russian": ("#e3b877", "#2f5d3a"),
    },
    banners={
        Status.BROKEN: "BROKEN",
        Marker.MELEE: "MELEE",
        Marker.PINNED: "PINNED",
        Marker.MALFUNCTIONED: "JAMMED",
        Marker.IMMOBILISED: "IMMOBILE",
        Marker.MIRED: "MIRED",
        Marker.BOGGED: "BOGGED",
    },
    grave_banners=(Status.BROKEN,),
    tabs={
        Marker.PREP_FIRE: "PREP",
        Marker.FIRST_FIRE: "1st",
        Marker.FINAL_FIRE: "FINAL",
        Marker.WOUNDED: "WND",
        Marker.PINNED: "PIN",
    },
    marks={
        "clear": MarkStyle(Shape.ARROW, "clear line of sight"),
        "blocked": MarkStyle(Shape.ARROW, "blocked line"),
        "close": MarkStyle(Shape.ARROW, "too close to call"),
        "hindrance": MarkStyle(Shape.HEX, "hindrance"),
        "obstacle": MarkStyle(Shape.HEX, "what blocks the line"),
        "hold": MarkStyle(Shape.HEXSIDE, "hedge in question"),
        "advantage": MarkStyle(Shape.PENNANT, "holder of the advantage"),
        "smoke": MarkStyle(Shape.SYMBOL, "smoke", (-19, -25)),
        "residual": MarkStyle(Shape.SYMBOL, "residual fire", (19, -25)),
        "wreck": MarkStyle(Shape.SYMBOL, "wreck", (-18, 26)),
    },
    risks=("a bog check",),
    headlines={"advantage": lambda entry: f"{entry['side']} claims the advantage at {entry['hexside']}"},
)
