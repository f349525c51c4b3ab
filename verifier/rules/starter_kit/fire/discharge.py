"""What a shot does to those who take it: markers, rate of fire, breakdown, and the strain of a last stand."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.dice_roll import Dice
from verifier.rules.starter_kit.fire.eligibility import bound_to_group
from verifier.rules.starter_kit.fire.group import COWERED, FireGroup, Firer, capacity, usage_of
from verifier.rules.starter_kit.morale import harm
from verifier.rules.starter_kit.morale.attack_effects import AttackEffects, TargetHex
from verifier.rules.starter_kit.morale.selection import select
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.ability import is_inexperienced
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Infantry, Piece, Weapon, infantry_in
from verifier.text.prose import listing

# Given the weapons that add nothing to it, leaves residual fire.
Residue = Callable[[Collection[Piece]], None]


def breakdown_number(game: StarterKitGame, weapon: Piece, unit: Piece, *, repeat: bool = False) -> int:
    is_captured = isinstance(weapon, Weapon) and weapon.is_captured
    untrained = weapon.kind in (Kind.FT, Kind.DC) and unit.is_mmc and unit.counter.quality != "elite"
    return weapon.counter.breakdown - is_inexperienced(game, unit) - 2 * (is_captured + repeat + untrained)


def mark_fired(game: StarterKitGame, piece: Piece, marker: str) -> None:
    if (
        marker not in piece.marks
        and not piece.is_lost
        and not (marker == Marker.FIRST_FIRE and Marker.FINAL_FIRE in piece.marks)
    ):
        game.position.set_marks(piece, (piece.marks - {Marker.FIRST_FIRE}) | {marker})


class Discharge:
    def __init__(self, group: FireGroup, target: Hex | None, *, in_turn: bool) -> None:
        game = self.game = group.game
        self.group, self._target = group, target
        self._in_turn = in_turn  # a shot out of turn marks nobody, since it is not known what it was
        self._marker = (
            Marker.FIRST_FIRE
            if group.phase == Phase.MOVEMENT
            else Marker.FINAL_FIRE
            if group.defending
            else Marker.PREP_FIRE
        )
        self._repeating = {firer.unit for firer in group.firers if firer.marker}
        self.protective = [
            firer.unit
            for firer in group.firers
            if firer.marker == Marker.FINAL_FIRE and group.phase == Phase.MOVEMENT
        ]
        weapons = [
            firer for firer in group.firers if firer.piece.kind in (Kind.MACHINE_GUN, Kind.MORTAR, Kind.FT)
        ]
        self._rates = {firer.piece: self._rate(firer) for firer in weapons}
        self._breakdowns = {
            firer.piece: breakdown_number(game, firer.piece, firer.unit, repeat=bool(firer.marker))
            for firer in weapons
        }

    @property
    def needs_roll(self) -> bool:
        """Whether the roll matters even if it can hit nothing."""
        return bool(self._breakdowns or self.protective)

    def _rate(self, firer: Firer) -> int:
        weapon, unit = firer.piece, firer.unit
        helped = any(leader.hex == unit.hex and leader.can_lead for leader in self.group.directors)
        lone = weapon.kind == Kind.MORTAR and unit.is_leader and not helped
        # A repeat shot at movers spends all that the unit holds; in final fire, only what is marked.
        spent = unit in self._repeating if self.group.phase == Phase.MOVEMENT else firer.marker
        if unit.is_pinned or lone or spent or self.group.phase == Phase.ADVANCING_FIRE:
            return 0
        is_captured = isinstance(weapon, Weapon) and weapon.is_captured
        return max(0, weapon.counter.rate_of_fire - is_captured)

    def declare(self) -> None:
        game, group = self.game, self.group
        if not self._in_turn:
            return
        if self._target is not None:
            for place in {firer.hex for firer in bound_to_group(group)}:
                game.phase.volleys[place, self._target] = game.entry
                self._count_attack(place)
        for firer in group.firers:
            if firer.piece.kind != Kind.DC:
                self._record(firer.piece, firer.unit)
                self._count_shot(firer.piece)
        for weapon, leader in group.assistants.items():
            self._record(weapon, leader)
        for leader in group.directors:
            if not leader.is_pinned:
                usage = game.turn.usage.setdefault(leader, usage_of(game, leader))
                usage.directed = usage.directed or group.crew
                game.turn.fired_at[leader] = game.entry
                mark_fired(game, leader, Marker.FINAL_FIRE if self._repeating else self._marker)
        for unit in group.crew:
            for piece in (
                (unit, *unit.weapons) if unit in self._repeating and group.phase == Phase.MOVEMENT else ()
            ):
                mark_fired(game, piece, Marker.FINAL_FIRE)

    def _count_attack(self, place: Hex) -> None:
        approach = self.game.approach
        if self.group.phase == Phase.MOVEMENT:
            if not approach.repeats_attack(place, self.group.units):
                approach.attacks[place] = approach.attacks.get(place, 0) + 1
            approach.last_firers[place] = {firer.piece for firer in self.group.firers}

    def _count_shot(self, shooter: Piece) -> None:
        if self.group.phase == Phase.MOVEMENT:
            shots = self.game.approach.shots
            shots[shooter] = shots.get(shooter, 0) + 1

    def _record(self, piece: Piece, unit: Piece) -> None:
        game = self.game
        usage = game.turn.usage.setdefault(unit, usage_of(game, unit))
        game.turn.fired_at[piece] = game.turn.fired_at[unit] = game.entry
        game.phase.kept_rate.pop(piece, None)
        if piece is unit:
            usage.own = game.entry
            unit.lose_acquisition()
        elif piece not in usage.weapons:
            usage.weapons.append(piece)
        if self._rates.get(piece):
            # It is taken to keep its rate until the roll says otherwise.
            game.phase.kept_rate[piece] = partial(mark_fired, game, piece, self._marker)
        else:
            mark_fired(game, piece, self._marker)
        # In defence a squad that has fired only a weapon still has its own first shot.
        if self._marker == Marker.PREP_FIRE or usage.count >= capacity(unit):
            mark_fired(game, unit, self._marker)

    def _keeping_rate(self, dice: Dice, cowered: bool) -> list[Piece]:
        return [weapon for weapon, rate in self._rates.items() if dice[0] <= rate and not cowered]

    def _at_risk(self, dice: Dice) -> list[Piece]:
        return [weapon for weapon, number in self._breakdowns.items() if sum(dice) >= number]

    def _is_ruined(self, weapon: Piece, dice: Dice) -> bool:
        printed = weapon.counter.breakdown
        return weapon.kind == Kind.FT or sum(dice) >= printed > self._breakdowns[weapon]

    def workings(self, dice: Dice, cowered: bool) -> Iterator[str]:
        if at_risk := self._at_risk(dice):
            numbers = ", ".join(
                f"{weapon.id} breaks down on {self._breakdowns[weapon]}" for weapon in at_risk
            )
            fate = "it is removed" if self._is_ruined(at_risk[0], dice) else "it malfunctions"
            yield f"{numbers}, so {fate if len(at_risk) == 1 else 'one of them fails, chosen at random'}"
        for weapon, rate in self._rates.items():
            if rate and weapon not in at_risk:
                keeps = "keeps" if weapon in self._keeping_rate(dice, cowered) else "loses"
                yield f"{weapon.id} {keeps} its rate of fire ({rate}; the coloured die is {dice[0]})"
        if self.protective:
            checking = listing(f"{unit.id} (morale {unit.morale})" for unit in self._strained())
            yield f"in final protective fire the same {sum(dice)} is a morale check for {checking}"

    def settle(self, dice: Dice, cowered: bool, residue: Residue) -> None:
        game = self.game
        if not dice:
            self.lapse()
            residue(self._rates)  # only what is left whatever became of the weapons
            return
        kept = self._keeping_rate(dice, cowered)
        if self._in_turn:  # the rate may have been given up while the roll was owed
            kept = [weapon for weapon in kept if weapon in game.phase.kept_rate]
        for weapon in self._rates if self._in_turn else ():
            if weapon not in kept:
                game.phase.kept_rate.pop(weapon, None)
                mark_fired(game, weapon, self._marker)
        if cowered and self._in_turn:
            for piece in (*self.group.crew, *self._rates):
                mark_fired(game, piece, Marker.FINAL_FIRE if self.group.defending else Marker.PREP_FIRE)
                game.phase.done[piece, COWERED] = game.entry

        def fail(failed: Sequence[Piece] | None) -> None:
            for weapon in failed or ():
                if self._is_ruined(weapon, dice):
                    game.eliminate([weapon])
                elif not weapon.is_lost:
                    harm.malfunction(game, weapon)
            idle = {*kept, *(failed or ())}
            residue(idle)
            for weapon in kept if self._in_turn else ():
                if weapon in (failed or ()):
                    game.phase.kept_rate.pop(weapon, None)
                elif weapon in game.phase.kept_rate:
                    game.phase.kept_rate[weapon] = partial(self._give_up, weapon, idle, residue)

        select(game, self._at_risk(dice), 1, "the breakdown", fail)
        self._strain(dice)

    def _give_up(self, weapon: Piece, idle: set[Piece], residue: Residue) -> None:
        mark_fired(self.game, weapon, self._marker)
        idle.discard(weapon)
        residue(idle)

    def _strained(self) -> list[Infantry]:
        places = {unit.hex for unit in self.protective}
        return [
            unit
            for unit in infantry_in(dict.fromkeys([*self.protective, *self.group.directors]))
            if unit.hex in places
        ]

    def _strain(self, dice: Dice) -> None:
        """The roll for final protective fire is a morale check for its firers, and for their leader."""
        for place in dict.fromkeys(unit.hex for unit in self.protective):
            if place is not None:
                aftermath = AttackEffects(self.game, TargetHex(place))
                present = [unit for unit in self._strained() if unit.hex == place]
                aftermath.morale_checks(present, "final protective fire check", (0, ""), dice)
                aftermath.release()

    def lapse(self) -> None:
        self.game.uncertainty.doubt(self._rates, Doubt.MALFUNCTIONED)
        if self.protective:
            cast_doubt(self.game, [*self.protective, *self.group.directors], Doubt.HARMED)
