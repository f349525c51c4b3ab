"""A few words on the map, placed where they hide the least."""

from collections.abc import Collection, Sequence
from math import dist

from markupsafe import Markup

from verifier.hexes.coordinates import Hex
from verifier.output.pictures.geometry import COLUMN, HALF_HEIGHT, Box, centre
from verifier.output.pictures.markup import Point, polyline, tag, text_width

_SIZE, _LINE, _PADDING = 9.5, 12.0, 5.0
_COUNTER_REACH = 26
# What it costs to cover a hex that the entry is about, or some other stack, against a pixel of distance.
_COST_OF_VITAL, _COST_OF_STACK = 1000, 90


def callout(
    label: str, point: Point, bounds: Box, vital: Sequence[Hex], occupied: Collection[Hex]
) -> tuple[Markup, Markup]:
    """The thread that leads to the point, and the box."""
    lines = label.split("\n")
    lengths = [0.92 * text_width(line, _SIZE) for line in lines]
    width, height = max(lengths) + 2 * _PADDING, _LINE * len(lines) + _PADDING
    costs = {**dict.fromkeys(occupied, _COST_OF_STACK), **dict.fromkeys(vital, _COST_OF_VITAL)}
    near = [(spot, cost) for place, cost in costs.items() if dist(spot := centre(place), point) < 300]

    def cost(spot: Point) -> float:
        across, down = width / 2 + _COUNTER_REACH, height / 2 + _COUNTER_REACH
        hidden = (each for (x, y), each in near if abs(x - spot[0]) < across and abs(y - spot[1]) < down)
        return sum(hidden) + dist(spot, point)

    spots = (
        (
            _within(point[0] + right * COLUMN, bounds.x, bounds.width, width),
            _within(point[1] + down * HALF_HEIGHT / 2, bounds.y, bounds.height, height),
        )
        for right in range(-2, 3)
        for down in range(-7, 8)
    )
    x, y = min(spots, key=cost)
    top = y - height / 2
    return tag("path", "callout", d=polyline([(x, y), point])), tag(
        "g",
        "callout",
        tag("rect", x=x - width / 2, y=top, width=width, height=height, rx=3),
        *(
            tag(
                "text",
                "word",
                line,
                x=x,
                y=top + _LINE * row,
                font_size=_SIZE,
                textLength=length,
                lengthAdjust="spacingAndGlyphs",
            )
            for row, (line, length) in enumerate(zip(lines, lengths, strict=True), 1)
        ),
    )


def _within(middle: float, start: float, room: float, length: float) -> float:
    return (
        min(max(middle, start + length / 2), start + room - length / 2) if length < room else start + room / 2
    )
