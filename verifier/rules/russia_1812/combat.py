"""Who takes part in an attack, and at what odds. See also rivers.py, fortresses.py and results.py."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from verifier.engine.codes import NO_TARGET, OPEN_RULE
from verifier.engine.conditions import cites, condition
from verifier.engine.entries import NOTHING, Raw, names
from verifier.engine.position import doing, ids
from verifier.errors import FaultError
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, adjacent, distance
from verifier.maps.codes import NOT_ADJACENT
from verifier.rules.russia_1812 import fortresses, rivers
from verifier.rules.russia_1812.codes import ATTACKED_TWICE, CHART, ERRATA, OPEN, PRACTICE, SPLIT_STACK
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.odds import Defence, Odds
from verifier.rules.russia_1812.options import Options
from verifier.rules.russia_1812.units import Battle, Formation
from verifier.text.prose import listing

_COMBAT = f"{PRACTICE}: combat"
_OTHER_READINGS = {"doubling": "each", "river_mixed": "any", "river_minimum": "before-doubling"}


class AttackEntry(NamedTuple):
    units: tuple[str, ...]
    targets: tuple[str, ...]
    dice: tuple[int, ...]
    claims: Raw

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(
            names(raw["units"]), names(raw["target"]), tuple(raw.get("dice", ())), raw.get("claims", NOTHING)
        )


class Attack:
    """An attack as it is declared. Raises FaultError if it cannot be made at all."""

    def __init__(self, game: Russia1812Game, entry: AttackEntry) -> None:
        self.game = game
        self.listed = game.units_on_map(entry.units)
        self.targets: list[Hex] = []
        for index, name in enumerate(entry.targets):
            if (place := game.hex_named(name, ("target", index))) not in self.targets:
                self.targets.append(place)
        self.battle = battle = Battle(
            game.entry, game.combat_number, attackers_of(self.listed), defenders_of(self)
        )
        if fault := nobody_defends.test(self):
            raise FaultError(fault)
        self.stacked_with = _stacked_with(game, battle.attackers)
        if self.stacked_with:
            battle.followers = followers_of(self.stacked_with)
        if not game.fought.keys().isdisjoint(battle.defenders):
            battle.retreated = retreated_defenders(game, battle)
        self.odds = odds_of(game, battle, game.options)

    def target_names(self) -> str:
        return listing(self.game.names[place] for place in self.targets)

    def subject(self) -> str:
        return f"{doing(self.listed, 'attack')} {self.target_names()}"

    def faults(self) -> list[Fault]:
        found = [too_far_away.test(self)]
        if self.stacked_with:
            found.append(stack_is_split.test(self))
        found.append(fights_twice.test(self))
        if self.odds.minimum_base:
            found.append(rivers.attack_too_weak.test(self.subject, self.odds))
        return list(filter(None, found))


# Who takes part.


@cites(_COMBAT)
def defenders_of(attack: Attack) -> dict[Hex, list[Formation]]:
    """All the enemy units in the target hexes defend."""
    defenders = {}
    for place in attack.targets:
        if units := attack.game.position.enemies_at(place, attack.listed[0].side):
            defenders[place] = units
    return defenders


@condition(NO_TARGET, _COMBAT)
def nobody_defends(attack: Attack) -> Fault | None:
    """An attack needs an enemy unit in one of its target hexes."""
    if attack.battle.defenders:
        return None
    return nobody_defends.fault(f"{attack.subject()}, where there is no enemy unit", ("target",))


@condition(NOT_ADJACENT, _COMBAT)
def too_far_away(attack: Attack) -> Fault | None:
    """Every attacker is next to every target hex."""
    game = attack.game
    for unit in attack.battle.attackers:
        post = game.hex_of(unit)
        for place in attack.targets:
            if not adjacent(post, place):
                apart = distance(post, place)
                whence = f"{game.where(unit)}, {apart} hexes away" if apart else "inside that hex"
                message = f"{unit.id} attacks {game.names[place]} from {whence}"
                return too_far_away.fault(message, ("target",), unit=unit.id)
    return None


@condition(SPLIT_STACK, f"{ERRATA}, Combat B")
def stack_is_split(attack: Attack) -> Fault | None:
    """If one unit of a stack attacks, all of it must join that attack, unless it is in a fortress."""
    units = left_out(attack)
    if not units:
        return None
    places = listing(dict.fromkeys(map(attack.game.where, units)))
    message = (
        f"{attack.subject()}, but {ids(units)} in {places} must join the attack: "
        "outside a fortress a stack attacks as a whole"
    )
    return stack_is_split.fault(message, ("units",), units=[unit.id for unit in units])


def left_out(attack: Attack) -> list[Formation]:
    """The units that had to join it, but for any that an earlier finding has named."""
    game = attack.game
    bound = [
        unit for unit in attack.stacked_with if unit.force > 0 and unit.hex not in game.ground.fortresses
    ]
    return [unit for unit in bound if unit not in game.left_out]


def _stacked_with(game: Russia1812Game, attackers: Sequence[Formation]) -> list[Formation]:
    """The rest of their stacks, but for units that have come there from a battle of their own."""
    stacks, first = game.position.stacks, attackers[0]
    if len(attackers) == 1 and len(stacks[game.hex_of(first)]) == 1:
        return []
    attacking = set(attackers)
    return [
        unit
        for place in dict.fromkeys(map(game.hex_of, attackers))
        for unit in stacks[place]
        if unit not in attacking and unit.side == first.side and unit not in game.fought
    ]


@cites(_COMBAT)
def attackers_of(listed: list[Formation]) -> list[Formation]:
    """Listing a unit with neither strength nor bonus changes nothing, unless it attacks with no other."""
    if len(listed) == 1:
        return listed
    return [unit for unit in listed if unit.force] or listed


@cites(_COMBAT)
def followers_of(stacked_with: Sequence[Formation]) -> list[Formation]:
    """A unit with neither strength nor bonus need not be listed, and may share its stack's lot."""
    return [unit for unit in stacked_with if not unit.force]


@condition(ATTACKED_TWICE, _COMBAT)
def fights_twice(attack: Attack) -> Fault | None:
    """No unit attacks twice in a phase, and none is attacked twice."""
    battle, fought, repeats = attack.battle, attack.game.fought, []
    for unit in battle.attackers:
        if unit in fought and unit not in fought[unit].defenders:
            repeats.append(f"{unit.id} already attacked at entry {fought[unit].entry}")
    for unit in battle.defenders:
        if unit in fought and unit in fought[unit].defenders and unit not in battle.retreated:
            repeats.append(f"{unit.id} was already attacked at entry {fought[unit].entry}")
    if not repeats:
        return None
    return fights_twice.fault(f"{attack.subject()}, but in this phase {listing(repeats)}")


@cites(f"{OPEN}: no source at hand settles it")
def retreated_defenders(game: Russia1812Game, battle: Battle) -> list[Formation]:
    """A unit that was attacked, and has retreated into a fresh stack, neither adds to it nor shields it."""
    found = []
    for place, units in battle.defenders_by_hex.items():
        attacked = [unit for unit in units if unit in game.fought]
        if len(attacked) < len(units):
            found += [
                unit for unit in attacked if unit not in game.fought[unit].defenders_by_hex.get(place, ())
            ]
    return found


# The odds.


@cites(_COMBAT)
def force_of(units: Sequence[Formation]) -> int:
    """Each side adds the strengths and the bonuses of its units."""
    force = 0
    for unit in units:
        force += unit.force
    return force


@cites(f"{CHART}, effects on combat")
def defence_of(game: Russia1812Game, battle: Battle, place: Hex, options: Options) -> Defence:
    """Only a fortress or a river changes a defence: clear hexes, cities and boundaries have no effect."""
    printed = force_of(battle.counting(battle.defenders_by_hex[place]))
    fortress, far_bank = place in game.ground.fortresses, game.ground.far_bank.get(place)
    river = far_bank is not None and rivers.is_behind_river(battle.posts, far_bank, options)
    total = without_river = fortresses.doubled(printed) if fortress else printed
    if river and (not fortress or rivers.doubles_a_fortress_again(options)):
        total = rivers.doubled(total)
    return Defence(place, printed, fortress, river, total, without_river)


@cites(f"{ERRATA}, combat")
def percent_of(attack: int, defence: int) -> int | None:
    """The odds are the attack as a percentage of the defence, rounded down."""
    return 100 * attack // defence if defence else None


@cites(_COMBAT)
def odds_of(game: Russia1812Game, battle: Battle, options: Options) -> Odds:
    """Each target hex is doubled or not for itself; if any is behind a river, the minimum applies to all."""
    hexes, defence, without_river, has_river, all_in_fortresses = [], 0, 0, False, True
    for place in battle.defenders_by_hex:
        each = defence_of(game, battle, place, options)
        hexes.append(each)
        defence += each.doubled
        without_river += each.without_river
        has_river = has_river or each.river
        all_in_fortresses = all_in_fortresses and each.fortress
    attack, base, needed = force_of(battle.attackers), None, 0
    if has_river:
        base = rivers.minimum_base(defence, without_river, options)
        needed = rivers.least_attack(base)
    return Odds(attack, defence, percent_of(attack, defence), hexes, base, needed, all_in_fortresses)


@condition(OPEN_RULE, f"{OPEN}s: doubling, river_mixed and river_minimum")
def another_reading_differs(attack: Attack) -> Fault | None:
    """An unset option is noted if its other value would change the defence or the verdict."""
    if attack.game.ground.far_bank.keys().isdisjoint(attack.targets):
        return None
    readings = dict(_other_readings(attack.game, attack.battle, attack.odds))
    if not readings:
        return None
    message = f"{attack.subject()}: {'; '.join(readings.values())}"
    return another_reading_differs.fault(message, options=list(readings))


def _other_readings(game: Russia1812Game, battle: Battle, odds: Odds) -> Iterator[tuple[str, str]]:
    for option, value in _OTHER_READINGS.items():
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
