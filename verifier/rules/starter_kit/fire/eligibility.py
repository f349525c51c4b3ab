"""Whether each member of a fire group may take this shot."""

from collections.abc import Iterator, Sequence

from verifier.engine.position import ids
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, distance
from verifier.rules.starter_kit.codes import CANNOT_FIRE, FIRE_GROUP, OUT_OF_RANGE
from verifier.rules.starter_kit.fire.group import (
    COWERED,
    SMALL_ARMS,
    FireGroup,
    Firer,
    capacity,
    defensive_marker,
    usage_of,
)
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.ability import unable
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import counted, halves, listing

UNDIRECTED_RANGE = 16  # of a machine gun against unbroken infantry
_LIGHT_ENOUGH = 2  # portage points of a machine gun that can fire after it has been carried
_MOST_WEAPONS = 2  # that one unit can man at once
_BEFORE_ADVANCING_FIRE = (Phase.MOVEMENT, Phase.DEFENSIVE_FIRE)
_ALLOWANCES = {Kind.SQUAD: "one weapon and its own firepower, or two weapons", Kind.LEADER: "one weapon"}


def is_long_shot(firer: Firer, reach: int, targets: Sequence[Piece]) -> bool:
    return (
        reach > UNDIRECTED_RANGE
        and firer.piece.kind == Kind.MACHINE_GUN
        and any(unit.is_infantry and not unit.is_broken for unit in targets)
    )


class Rights:
    def __init__(self, group: FireGroup, target: Hex, targets: Sequence[Piece]) -> None:
        self.game, self.group, self.target, self.targets = group.game, group, target, targets

    def faults(self) -> Iterator[Fault]:
        group, names = self.group, self.game.names
        if not group.firers:
            message = f"{ids(group.units)} cannot fire: a leader has no firepower, and no weapon is listed"
            yield CANNOT_FIRE.fault(message, ("units",))
        barred = False
        for firer in group.firers:
            piece, reach = firer.piece, distance(firer.hex, self.target)
            if why := self._unable(firer) or self.no_shot_left(firer) or self._barred_target(firer, reach):
                barred, shot = True, f"from {names[firer.hex]} at {names[self.target]}"
                yield CANNOT_FIRE.fault(f"{piece.id} cannot fire {shot}: {why}", ("units",), unit=piece.id)
            yield from self._range_faults(firer, reach)
        for leader in (*group.directors, *group.assistants.values()):
            if why := unable(self.game, leader) or self._cannot_direct(leader):
                message = f"{leader.id} cannot direct the fire at {names[self.target]}: {why}"
                yield CANNOT_FIRE.fault(message, ("units",), unit=leader.id)
        yield from group.faults()
        if not barred:
            yield from self._fired_apart()

    def _unable(self, firer: Firer) -> str | None:
        game, piece, unit = self.game, firer.piece, firer.unit
        if not piece.is_weapon:
            return (
                "it is in Motion"
                if Marker.MOTION in piece.marks and game.now.phase == Phase.PREP_FIRE
                else unable(game, piece)
            )
        if piece in game.weapons.charges:
            early = game.now.phase in _BEFORE_ADVANCING_FIRE and not game.weapons.charges[piece].overdue
            return "a placed charge explodes in the advancing fire phase" if early else None
        if piece.kind == Kind.DC and game.now.phase != Phase.ADVANCING_FIRE:
            return (
                "a charge is placed in the movement phase, with place-charge, and explodes in advancing fire"
            )
        if Marker.MALFUNCTIONED in piece.marks and not game.uncertainty.may_be(piece, Doubt.REPAIRED):
            return "it has malfunctioned"
        if unit is piece:
            return None if piece.kind == Kind.GUN else "nobody has it"
        if unable(game, unit):
            return f"its holder, {unit.id}, is not in Good Order"
        if piece.kind == Kind.FT and unit.is_pinned:
            return f"its holder, {unit.id}, is pinned"
        if piece.kind == Kind.MORTAR and game.ground.terrain(firer.hex).is_building:
            return f"a mortar cannot fire from a building ({game.names[firer.hex]})"
        heavy = piece.kind == Kind.MORTAR or (
            piece.kind == Kind.MACHINE_GUN and piece.counter.portage > _LIGHT_ENOUGH
        )
        if heavy and self.group.phase == Phase.ADVANCING_FIRE and piece in game.turn.carried:
            return f"it was moved in this turn, and is too heavy ({piece.counter.name}) for advancing fire"
        return None

    def _since(self, piece: Piece) -> str:
        entry = self.game.turn.fired_at.get(piece)
        return f" (entry {entry})" if entry else ""

    def no_shot_left(self, firer: Firer) -> str | None:
        game, group, piece, unit = self.game, self.group, firer.piece, firer.unit
        if piece.kind in (Kind.DC, Kind.GUN, Kind.VEHICLE):
            return None
        usage = usage_of(game, unit)
        if not group.defending:
            if Marker.PREP_FIRE in unit.marks and unit not in game.turn.usage:
                who = "it" if piece is unit else f"its holder, {unit.id},"
                return f"{who} has prep fired{self._since(unit)}"
            if usage.own is not None if piece is unit else Marker.PREP_FIRE in piece.marks:
                return (
                    f"it has already fired{self._since(piece)}"
                    + ", and kept no rate of fire" * piece.is_weapon
                )
            if group.phase == Phase.ADVANCING_FIRE and piece.is_weapon and piece in game.turn.fired_at:
                return f"it has already fired in this turn{self._since(piece)}"
            if entry := game.phase.done.get((piece, COWERED)):
                return f"it has cowered (entry {entry})"
        elif firer.marker and piece.kind not in SMALL_ARMS:
            who = "it" if piece in usage.weapons else f"its holder, {unit.id},"
            since = self._since(piece) or self._since(unit)
            return f"{who} has already fired{since}, and only infantry and machine guns fire again"
        elif group.phase == Phase.MOVEMENT:
            approach = game.approach
            if (shots := approach.shots.get(piece, 0)) >= approach.shots_allowed:
                return (
                    f"it has had {counted(shots, 'shot')} at these movers in {game.names[self.target]}, "
                    f"where they spent {halves(approach.spent)} MF"
                )
            if unit.is_mmc and defensive_marker(unit):
                return self._too_many_weapons(firer)  # a repeat shot may use what the unit had forfeited
        elif firer.marker == Marker.FINAL_FIRE:
            return f"it is marked Final Fire{self._since(piece)}"
        elif firer.marker and unit.is_mmc and defensive_marker(unit) == Marker.FIRST_FIRE:
            # Final fire at the next hex may use what first fire left, but no more weapons than it can man.
            weapons = {*usage.weapons, *(each.piece for each in group.firers if each.unit is unit)} - {unit}
            if len(weapons) <= capacity(unit):
                return None
        used = [*[unit] * (usage.own is not None), *usage.weapons]
        used += [each.piece for each in group.firers if each.unit is unit and each.piece not in used]
        if usage.directed:
            return f"its holder, {unit.id}, has directed fire in this turn{self._since(unit)}"
        if len(used) > capacity(unit) and piece in used[capacity(unit) :]:
            allowed = _ALLOWANCES.get(unit.kind, "one weapon or its own firepower")
            fired = listing("its own firepower" if each is unit else each.id for each in used)
            return f"in one turn a {unit.kind} uses {allowed}, and {unit.id} would use {fired}"
        if piece.kind == Kind.FT and any(each.kind == Kind.FT and each is not piece for each in used):
            return f"{unit.id} has already used a flamethrower in this turn"
        return None

    def _too_many_weapons(self, firer: Firer) -> str | None:
        unit = firer.unit
        weapons = [each.piece for each in self.group.firers if each.unit is unit and each.piece is not unit]
        if firer.piece in weapons[_MOST_WEAPONS:]:
            return f"no unit mans more than two weapons, and {unit.id} would use {ids(weapons)}"
        return None

    def _barred_target(self, firer: Firer, reach: int) -> str | None:
        game, piece = self.game, firer.piece
        if piece in game.weapons.charges:
            return None
        if firer.hex in game.forces.contested:
            enemies = self._known_enemies(firer.hex)
            if enemies and reach:
                return f"an enemy in its own hex ({ids(enemies)}) keeps it from firing out"
            if enemies and not any(unit.is_vehicle for unit in (piece, *enemies)):
                return "fire within a hex needs a vehicle there; infantry fights in close combat"
        if is_long_shot(firer, reach, self.targets) and self.group.leadership([firer.hex]) is None:
            return f"beyond {UNDIRECTED_RANGE} hexes it needs a leader to direct it, and the range is {reach}"
        if firer.marker is None:
            return None
        if firer.marker == Marker.FINAL_FIRE or self.group.phase != Phase.MOVEMENT:
            return self._protective_bar(firer, reach)
        subsequent = f"it is marked First Fire{self._since(piece)}, and subsequent first fire"
        if reach > piece.counter.range:
            return f"{subsequent} reaches only its normal range, {piece.counter.range}, not {reach}"
        closer = {
            place for place in game.forces.enemy_hexes(piece.side) if distance(firer.hex, place) < reach
        }
        for gap, place in sorted(
            (distance(firer.hex, place), place) for place in game.seen(firer.hex, closer)
        ):
            if enemies := self._known_enemies(place):
                return (
                    f"{subsequent} at range {reach} is beyond {ids(enemies)} in {game.names[place]}, at {gap}"
                )
        return None

    def _known_enemies(self, place: Hex) -> list[Piece]:
        enemies = self.game.position.enemies_at(place, self.group.side)
        return [unit for unit in enemies if not self.game.uncertainty.is_state_unknown(unit)]

    def _protective_bar(self, firer: Firer, reach: int) -> str | None:
        piece, unit = firer.piece, firer.unit
        if reach > 1:
            marked = "Final Fire" if firer.marker == Marker.FINAL_FIRE else "First Fire"
            return f"it is marked {marked}{self._since(piece)}, so fires only at range 1, not {reach}"
        if firer.marker == Marker.FINAL_FIRE and unit.is_mmc:
            guns = [
                gun
                for gun in unit.weapons
                if gun.kind == Kind.MACHINE_GUN and Marker.MALFUNCTIONED not in gun.marks
            ]
            listed = self.group.units
            if unit not in listed or sum(gun in listed for gun in guns) < min(len(guns), _MOST_WEAPONS):
                return f"final protective fire must use {ids([unit, *guns])} together"
        return None

    def _range_faults(self, firer: Firer, reach: int) -> Iterator[Fault]:
        game, piece, counter = self.game, firer.piece, firer.piece.counter
        if piece in game.weapons.charges:
            limit = f"it was placed in {game.names[firer.hex]}" * (reach > 0)
        elif counter.kind == Kind.DC:
            limit = "a charge is placed in the next hex" * (reach > 1)
        elif counter.kind == Kind.MORTAR:
            within = counter.minimum_range <= reach <= counter.range
            limit = "" if within else f"its range is {counter.minimum_range} to {counter.range}"
        elif counter.range and reach > 2 * counter.range and counter.kind != Kind.GUN:
            limit = f"it reaches 2 x {counter.range} = {2 * counter.range}"
        else:
            return
        if limit:
            message = (
                f"{piece.id} ({counter.name}) fires from {game.names[firer.hex]} at "
                f"{game.names[self.target]}, at range {reach}, but {limit}"
            )
            yield OUT_OF_RANGE.fault(message, ("target",), unit=piece.id, range=reach)

    def _cannot_direct(self, leader: Piece) -> str | None:
        game, group = self.game, self.group
        usage = game.turn.usage.get(leader)
        if usage is None:
            return f"he has prep fired{self._since(leader)}" if Marker.PREP_FIRE in leader.marks else None
        if usage.weapons and not any(group.assistants.get(weapon) is leader for weapon in usage.weapons):
            return f"he has fired {ids(usage.weapons)} in this turn{self._since(leader)}"
        new = [unit for unit in group.crew if unit.hex == leader.hex and unit not in usage.directed]
        if usage.directed and new:
            return f"he has directed {ids(usage.directed)}{self._since(leader)}, so cannot take on {ids(new)}"
        return None

    def _fired_apart(self) -> Iterator[Fault]:
        """Those in one hex who fire at one target must do it together."""
        game, approach = self.game, self.game.approach
        for firer in bound_to_group(self.group):
            earlier = game.phase.volleys.get((firer.hex, self.target))
            if self.group.phase == Phase.MOVEMENT:
                # Entering a hex is one expenditure, however many shots its cost allows each firer.
                is_late = approach.attacks.get(firer.hex, 0) >= max(1, approach.expenditures)
                if not is_late or approach.repeats_attack(firer.hex, self.group.units):
                    continue
            if earlier:
                message = (
                    f"{firer.piece.id} fires from {game.names[firer.hex]} at {game.names[self.target]} apart "
                    f"from the attack of entry {earlier}, though all in a hex who fire at one target must do "
                    "so together"
                )
                yield FIRE_GROUP.fault(message, ("units",), entry=earlier)


def bound_to_group(group: FireGroup) -> list[Firer]:
    """The firers that the rule of firing together binds: small arms, unless on a rate-of-fire shot."""
    return [
        firer
        for firer in group.firers
        if firer.piece.kind in SMALL_ARMS and firer.piece not in group.game.phase.kept_rate
    ]
