"""Counters and stacks. The first side's are light and square, and the second's dark and rounded."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from math import ceil, sqrt
from typing import NamedTuple

from markupsafe import Markup

from verifier.engine.artwork import Artwork
from verifier.engine.entries import NOTHING
from verifier.engine.position import ELIMINATED, GOOD_ORDER
from verifier.judging.frames import UnitView
from verifier.output.pictures.geometry import CORNERS, bearing, centre
from verifier.output.pictures.markup import Point, fitted, moved, number, tag, title
from verifier.output.reports.terminal import plain
from verifier.text.prose import clip

POINTERS = ("facing", "aim")  # symbols that stick out from under a counter
_SIZE, _GAP = 40, 2
# For the first side, and for the second.
_USUAL_COLOURS = ("#bcd0f0", "#8a3b2e")
_TAB_SPOTS = ((14, -1), (-14, -1), (13, -22.5), (-13, -22.5), (13, 23), (-13, 23))  # a banner hides two
MORE = "\N{HORIZONTAL ELLIPSIS}"  # on the last tab, where there is no room for them all


class CounterSign(NamedTuple):
    """Something that a counter shows beside what is printed on it."""

    form: str  # "pointer", "banner" or "tab"
    name: str

    @property
    def kind(self) -> str:
        """In the key."""
        return f"{self.form}-{plain(self.name)}"


def state_of(token: UnitView) -> list[str]:
    marks = sorted(token.marks)
    return marks if token.status == GOOD_ORDER else [token.status, *marks]


class Counters:
    def __init__(self, sides: Sequence[str], artwork: Artwork) -> None:
        self._sides, self.artwork = sides, artwork
        self._drawn: dict[UnitView, Markup] = {}
        self.signs = lru_cache(maxsize=4096)(self._signs)  # asked of every counter at every step

    def shade(self, side: str | None) -> str:
        if side not in self._sides:
            return "nobody"
        return "light" if side == self._sides[0] else "dark"

    def colour(self, side: str | None) -> str:
        if side is None or side not in self._sides:
            return "#fff"
        return self.artwork.side_colours.get(side, _USUAL_COLOURS)[self._sides.index(side)]

    def stack(
        self,
        tokens: Sequence[UnitView],
        name: str = "",
        terrain: str = "",
        built_in: Mapping[str, Mapping[str, UnitView]] = NOTHING,
    ) -> Markup:
        """Its data is what stack_list.js shows. `built_in` has the parts of each unit, both by id."""
        counters = (
            self.counter(token, point, scale, built_in.get(token.id, NOTHING).values())
            for token, point, scale in _laid_out(tokens)
        )
        assert tokens[0].hex is not None
        at = " ".join(map(number, centre(tokens[0].hex)))
        return tag("g", "stack", *counters, data_hex=name, data_terrain=terrain or None, data_at=at)

    def rings(self, tokens: Sequence[UnitView], chosen: Collection[str]) -> Iterator[Markup]:
        """Round some of a stack's counters."""
        for token, point, scale in _laid_out(tokens):
            if token.id in chosen:
                yield tag("use", href="#ring", transform=moved(point, scale=scale))

    def counter(
        self, token: UnitView, point: Point, scale: float = 1, parts: Collection[UnitView] = ()
    ) -> Markup:
        unplaced = token._replace(hex=None)
        if unplaced not in self._drawn:
            self._drawn[unplaced] = Markup().join(self._parts(token))
        css = f"counter {self.shade(token.side)}"
        if token.status == ELIMINATED:
            css += " lost"
        weapons = filter(None, [token.armament, *map(self._part_in_words, parts)])
        return tag(
            "g",
            css,
            self._drawn[unplaced],
            transform=moved(point, scale=scale),
            data_unit=token.id,
            data_side=token.side,
            data_label=token.label,
            data_state=self._state_in_words(token) or None,
            data_carrier=token.carrier_id,
            data_weapons="; ".join(weapons) or None,
        )

    def meaning(self, state: str) -> str:
        return self.artwork.meanings.get(state, state)

    def _state_in_words(self, token: UnitView) -> str:
        return ", ".join([*map(self.meaning, dict.fromkeys(state_of(token))), *token.stance])

    def _part_in_words(self, part: UnitView) -> str:
        state = self._state_in_words(part)
        return f"{part.id} ({state})" if state else part.id

    def _signs(self, token: UnitView) -> list[CounterSign]:
        banner, tabs = self._banner_and_tabs(token)
        return [
            *(CounterSign("pointer", name) for name, _ in _pointers(token)),
            *([CounterSign("banner", banner)] if banner else []),
            *(CounterSign("tab", name) for name in tabs),
        ]

    def _banner_and_tabs(self, token: UnitView) -> tuple[str | None, dict[str, Point]]:
        state = dict.fromkeys(state_of(token))
        banner = next((each for each in self.artwork.banners if each in state), None)
        spots = _TAB_SPOTS[2:] if banner else _TAB_SPOTS
        tabs = [each for each in state if each != banner]
        if len(tabs) > len(spots):
            tabs[len(spots) - 1 :] = [MORE]
        return banner, dict(zip(tabs, spots, strict=False))

    def banner(self, state: str) -> Markup:
        css = "banner grave" if state in self.artwork.grave_banners else "banner"
        word = fitted("word", self.artwork.banners[state], (0, 2.5), 9, 38)
        return tag("g", css, tag("use", href="#banner"), word)

    def tab(self, mark: str, point: Point) -> Markup:
        word = fitted("word", self.artwork.tabs.get(mark, initials(mark)), (0, 2.3), 6.5, 14)
        return tag("g", "tab", tag("use", href="#tab"), word, transform=moved(point))

    def blank(self, side: str) -> Markup:
        return tag("use", href=f"#blank-{self.shade(side)}", fill=self.colour(side))

    def _parts(self, token: UnitView) -> Iterator[Markup]:
        face, state, artwork = token.face, state_of(token), self.artwork
        yield title(
            ", ".join(filter(None, [f"{token.id}: {token.side} {token.label}", *state, *token.stance]))
        )
        yield from (pointer(name, corner) for name, corner in _pointers(token))
        yield self.blank(token.side)
        yield fitted("name", clip(token.id, 12), (0, -10.5), 9, 33)
        yield fitted("values", clip(face.values, 14), (0, 17), 11, 34)
        banner, tabs = self._banner_and_tabs(token)
        if banner:
            yield self.banner(banner)
        else:
            symbol = face.symbol if face.symbol in artwork.unit_symbols else "other-unit"
            yield tag("use", "symbol", href=f"#{symbol}")
        yield from (self.tab(mark, spot) for mark, spot in tabs.items())


def pointer(name: str, corner: int) -> Markup:
    return tag("use", href=f"#{name}", transform=moved((0, 0), bearing((0, 0), CORNERS[corner])))


def _pointers(token: UnitView) -> list[tuple[str, int]]:
    corners = zip(POINTERS, (token.face.facing, token.face.aim), strict=True)
    return [(name, corner) for name, corner in corners if corner is not None]


def _laid_out(tokens: Sequence[UnitView]) -> Iterator[tuple[UnitView, Point, float]]:
    """Side by side and smaller, so that a dispute never turns on a counter that is hidden."""
    assert tokens[0].hex is not None
    x, y = centre(tokens[0].hex)
    columns = ceil(sqrt(len(tokens)))
    rows = ceil(len(tokens) / columns)
    size = min(_SIZE, 54 / columns, 52 / rows)
    scale = size / (_SIZE + _GAP) if len(tokens) > 1 else size / _SIZE
    for index, token in enumerate(tokens):
        row, column = divmod(index, columns)
        abreast = min(columns, len(tokens) - row * columns)
        point = x + size * (column - (abreast - 1) / 2), y + 3 + size * (row - (rows - 1) / 2)
        yield token, point, scale


def initials(mark: str) -> str:
    return ("".join(word[:1] for word in mark.split("-")) if "-" in mark else mark[:3]).upper()
