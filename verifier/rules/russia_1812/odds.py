"""The odds of an attack: fortresses, rivers, and what the open rules would change."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.options import CombatTable, Options
from verifier.rules.russia_1812.units import Battle, Formation

RIVER_MINIMUM = 160

_OTHER_READINGS = (
    ("doubling", "each"),
    ("river_mixed", "any"),
    ("river_minimum", "before-doubling"),
)


class Defence(NamedTuple):
    """The defenders of one hex."""

    hex: Hex
    printed: int  # strength and bonuses
    fortress: bool
    river: bool
    doubled: int

    def describe(self) -> str:
        if not (self.fortress or self.river):
            return str(self.printed)
        twice = " twice" if self.doubled > 2 * self.printed else ""
        return f"{self.printed} doubled{twice} to {self.doubled}"


class Odds(NamedTuple):
    attack: int
    defence: int
    hexes: tuple[Defence, ...]
    minimum_base: int | None  # what the 160% is taken of; None unless it is a river attack

    @property
    def percent(self) -> int | None:
        return 100 * self.attack // self.defence if self.defence else None

    @property
    def needed(self) -> int:
        """The least attack that the river allows."""
        return -(-RIVER_MINIMUM * (self.minimum_base or 0) // 100)

    @property
    def forbidden(self) -> bool:
        return self.attack < self.needed

    def describe_defence(self) -> str:
        terms = " + ".join(defence.describe() for defence in self.hexes)
        return terms if len(self.hexes) == 1 else f"{terms} = {self.defence}"

    def describe(self) -> str:
        return f"{self.attack} against {self.describe_defence()}"


def odds_of(game: Russia1812Game, battle: Battle, options: Options) -> Odds:
    hexes, defence, dry, has_river = [], 0, 0, False
    for place, defenders in battle.defenders_by_hex.items():
        printed, fortress, river = _force(defenders), place in game.fortresses, False
        if battle.fugitives:
            printed -= _force([unit for unit in defenders if unit in battle.fugitives])
        if place in game.riverside:
            crossing = (game.across_river(place, post) for post in battle.posts)
            river = all(crossing) if options.river_mixed == "all" else any(crossing)
        doubled = printed << (fortress + river if options.doubling == "each" else fortress or river)
        hexes.append(Defence(place, printed, fortress, river, doubled))
        defence, dry, has_river = defence + doubled, dry + (printed << fortress), has_river or river
    base = defence if options.river_minimum == "after-doubling" else dry
    return Odds(_force(battle.attackers), defence, tuple(hexes), base if has_river else None)


def _force(units: Sequence[Formation]) -> int:
    force = 0
    for unit in units:
        force += unit.force
    return force


def rounded_ratio(odds: Odds) -> str:
    """As players call it, in the defender's favour: 9 against 4 is 2-1. There must be some defence."""
    if odds.attack >= odds.defence:
        return f"{odds.attack // odds.defence}-1"
    return f"1-{-(-odds.defence // odds.attack)}" if odds.attack else "0-1"


def is_fair_ratio(written: str, odds: Odds, table: CombatTable | None) -> bool:
    """Whether a ratio such as "3-2" is the true one, or is that rounded down as players do."""
    match = re.fullmatch(r"([0-9]{1,9})[-:]([0-9]{1,9})", written)
    if match is None or not int(match[2]):
        return False
    attack, defence = int(match[1]), int(match[2])
    if attack * odds.defence == odds.attack * defence or f"{attack}-{defence}" == rounded_ratio(odds):
        return True
    if not attack or attack * odds.defence > odds.attack * defence:
        return False
    if (attack, defence) == (3, 2) and odds.attack < 2 * odds.defence:
        return True
    return table is not None and table.column(100 * attack // defence) == table.column(odds.percent)


def other_readings(game: Russia1812Game, battle: Battle, odds: Odds) -> Iterator[tuple[str, str]]:
    """Each option left unset whose other value would change the defence or the verdict, and how."""
    for option, value in _OTHER_READINGS:
        if option in game.chosen_options:
            continue
        other = odds_of(game, battle, Options.read({**game.chosen_options, option: value}))
        changes = []
        if other.defence != odds.defence:
            changes.append(f"the defence would be {other.defence}, not {odds.defence}")
        if other.forbidden != odds.forbidden:
            verdict = "forbidden" if other.forbidden else "allowed"
            changes.append(f"the attack of {odds.attack} would be {verdict} (it would need {other.needed})")
        if changes:
            yield option, f'with the option "{option}": "{value}", {", and ".join(changes)}'
