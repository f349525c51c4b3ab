"""The outlines and names of the hexes that an entry turns on. They are drawn over the counters."""

from collections.abc import Iterator, Mapping, Sequence

from markupsafe import Markup

from verifier.engine.evidence import Ray
from verifier.hexes.coordinates import Hex
from verifier.output.pictures.geometry import HALF_HEIGHT, centre, outlines
from verifier.output.pictures.markup import fitted, moved, tag, text_width

_SIZE, _HEIGHT, _WIDEST = 8.5, 11, 44
_BESIDE_STACK = 27


def raised_outlines(kinds: Mapping[Hex, str]) -> Iterator[Markup]:
    """`kinds` has the kind of each hex's mark. Where two share an edge, a fault's is on top."""
    for place in sorted(kinds, key=lambda place: kinds[place] == "fault"):
        lines = (tag("path", css, d=outlines([place])) for css in ("outline-halo", f"tint {kinds[place]}"))
        yield tag("g", "raised", *lines)


def name_plates(kinds: Mapping[Hex, str], rays: Sequence[Ray], names: Mapping[Hex, str]) -> Iterator[Markup]:
    """Each lies between the stacks: on the hex's top edge, or at its corner if an arrow comes in there."""
    under_arrows = {ray.end for ray in rays if _is_from_above(ray.start, ray.end)}
    for place in (each for each in kinds if each in names):
        (x, y), width = centre(place), min(_WIDEST, text_width(names[place], _SIZE) + 5)
        spot = (x + _BESIDE_STACK + width / 2, y) if place in under_arrows else (x, y - HALF_HEIGHT + 3)
        yield tag(
            "g",
            "plate at-fault" if kinds[place] == "fault" else "plate",
            tag("rect", x=-width / 2, y=-_HEIGHT / 2, width=width, height=_HEIGHT, rx=2),
            fitted("word", names[place], (0, 3), _SIZE, width - 2),
            transform=moved(spot),
        )


def _is_from_above(start: Hex, end: Hex) -> bool:
    (x0, y0), (x1, y1) = centre(start), centre(end)
    return 2 * abs(x1 - x0) < y1 - y0
