"""The names in a game, as they may be typed."""

import re
import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from verifier.engine.game import Game
from verifier.errors import OrderError as OrderError
from verifier.hexes.coordinates import Hex, adjacent, distance
from verifier.orders.pasted import plain_marks
from verifier.text import spelling
from verifier.text.prose import listing, quote

if TYPE_CHECKING:
    from verifier.orders.dialect import Dialect

_ACCENTS = re.compile("[\u0300-\u036f]")
_HEX_OF_A_BOARD = re.compile(r"([A-Z])\1?[0-9]{1,2}", re.IGNORECASE)


def loosened(name: str) -> str:
    return spelling.folded(plain_marks(name))


@lru_cache(maxsize=4096)  # each word is tried as several kinds of name
def _bare(name: str) -> str:
    """Without its accents and full stops, and with spaces for dashes."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFD", loosened(name)))
    return " ".join(re.sub(r"\.(?!\d)|[-_]", " ", letters).split())


def _is_on(name: str, board: str) -> bool:
    return name.startswith(board) and _HEX_OF_A_BOARD.fullmatch(name.removeprefix(board)) is not None


class Names:
    def __init__(self, game: Game[Any]) -> None:
        units = game.position.units
        self.game, self._count = game, len(units)
        self._folded: dict[str, list[str]] = {}
        self._bare: dict[str, list[str]] = {}
        for name in units:
            self._folded.setdefault(loosened(name), []).append(name)
            self._bare.setdefault(_bare(name), []).append(name)
        sides = reversed(game.scenario.calendar.sides)
        self._sides = {_bare(side) + end: side for side in sides for end in ("", "s", "'s")}
        self._found: dict[str, list[str]] = {}
        self._counters: frozenset[str] | None = None
        self._words: frozenset[str] | None = None
        self.most_words = max((len(re.split(r"\W+", name)) for name in self._folded), default=1)

    def fit(self, game: Game[Any]) -> bool:
        return game is self.game and self._count == len(game.position.units)  # play can create a leader

    def unit(self, typed: str) -> str | None:
        if typed in self.game.position.units:
            return typed
        if typed not in self._found:
            alike = self._folded.get(loosened(typed)) or self._bare.get(_bare(typed) or "-", [])
            self._found[typed] = [name for name in alike if name == spelling.trimmed(typed)] or alike
        matches = self._found[typed]
        if len(matches) > 1:
            raise OrderError(f"{quote(typed)} could be {listing(matches, 'or')}; type it exactly")
        return matches[0] if matches else None

    def hex(self, typed: str) -> str | None:
        place = self.game.grid.find(typed)
        return None if place is None else self.game.names[place]

    def hexes_called(self, typed: str) -> list[Hex]:
        """Without its board's name it may be one on each board. Those that hold units are then meant."""
        if (place := self.game.grid.find(typed)) is not None:
            return [place]
        places = list(dict.fromkeys(self._on_each_board(typed).values()))
        return [each for each in places if self.game.position.at(each)] or places

    def _on_each_board(self, typed: str) -> dict[str, Hex]:
        return self.game.grid.on_each_board(typed) if _HEX_OF_A_BOARD.fullmatch(typed) else {}

    def hex_meant(self, typed: str, after: Hex | None, *, is_held: bool) -> str | None:
        """Without its board's name too, if it `is_held` on one board only or the hex before it says which."""
        typed = typed.removesuffix("'s")
        if name := self.hex(typed):
            return name
        boards, names = self._on_each_board(typed), self.game.names
        places = set(boards.values())
        held = {each for each in places if self.game.position.at(each)}
        if is_held and held:
            places = held
        if len(places) > 1 and after is not None:
            nearest = min(places, key=lambda each: (distance(after, each), each))
            own = [place for board, place in boards.items() if _is_on(names[after], board)]
            if adjacent(after, nearest) or nearest in own:
                places = {nearest}
        return names[places.pop()] if len(places) == 1 else None

    def counters(self, dialect: "Dialect") -> frozenset[str]:
        if self._counters is None:
            self._counters = frozenset(dialect.counter_names(self.game))
        return self._counters

    def words(self, dialect: "Dialect") -> frozenset[str]:
        """Each word of any id, side or counter, in lower case."""
        if self._words is None:
            counters = (name + ending for name in self.counters(dialect) for ending in ("", "s"))
            text = " ".join([*self._folded, *self._bare, *self._sides, *counters])
            self._words = frozenset(re.findall(r"[^\W_]+", text))
        return self._words

    def side(self, typed: str) -> str | None:
        return typed if typed in self.game.scenario.calendar.sides else self._sides.get(_bare(typed))
