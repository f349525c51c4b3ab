"""What a scenario says of its guns and vehicles, and what is wrong with that."""

from collections.abc import Iterator, Mapping
from typing import Any

from verifier.engine.codes import BAD_SCENARIO
from verifier.engine.entries import NOTHING, Raw
from verifier.errors import FaultError
from verifier.findings import Fault
from verifier.maps.hexmap import hexside_named, without_remarks
from verifier.rules.starter_kit.armour.kill_tables import base_to_kill
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.stacking import why_gun_is_barred
from verifier.rules.starter_kit.units.arcs import FACING_KEYS, compass_facing
from verifier.rules.starter_kit.units.armament import Dispenser, Round
from verifier.rules.starter_kit.units.counters import Counter, Kind
from verifier.rules.starter_kit.units.marks import SHOCKED_OR_STUNNED, Marker
from verifier.rules.starter_kit.units.pieces import BuiltInWeapon, Gun, Piece, Vehicle, carrier_of
from verifier.text.prose import quote

LISTS_OF_SIDES = ("no_capture_penalty", "leaders_direct_guns")


def read_options(game: StarterKitGame) -> Iterator[Fault]:
    """Those that name sides."""
    for key in LISTS_OF_SIDES:
        game.sides_in[key] = set()
        for index, name in enumerate(game.options.get(key, ())):
            try:
                game.sides_in[key].add(game.side_named(name, ("options", key, index)))
            except FaultError as error:
                yield from error.faults
    by_side: dict[str, dict[str, Any]] = {
        "friendly_edge": game.friendly_edges,
        "hidden_infantry": game.hidden_allowances,
    }
    for key, values in by_side.items():
        for name, value in without_remarks(game.options.get(key, NOTHING)).items():
            try:
                values[game.side_named(name, ("options", key, name))] = value
            except FaultError as error:
                yield from error.faults


def equip_vehicle(vehicle: Vehicle, raw: Raw) -> None:
    vehicle.mp = raw.get("mp", vehicle.mp)
    if not vehicle.mp:
        raise FaultError(BAD_SCENARIO.fault(f'{vehicle.id} is a vehicle, so it needs "mp"'))
    vehicle.ground_pressure = raw.get("ground_pressure", vehicle.ground_pressure)
    vehicle.unreliable = raw.get("unreliable", vehicle.unreliable)


def ready_guns_and_vehicles(game: StarterKitGame, listed: Mapping[Piece, int]) -> Iterator[Fault]:
    """Once each weapon is with its holder."""
    for piece, index in listed.items():
        if isinstance(piece, Gun | Vehicle):
            try:
                _ready(game, piece, game.scenario.document["units"][index])
            except FaultError as error:
                yield from (fault.within("units", index) for fault in error.faults)
    for piece in list(game.forces.hidden):
        holder = carrier_of(piece) or piece
        for each in (holder, *holder.weapons):
            game.position.mark(each, Marker.HIDDEN)


def _ready(game: StarterKitGame, piece: Piece, raw: Raw) -> None:
    game.has_guns_or_armour |= piece.kind in (Kind.GUN, Kind.VEHICLE)
    if isinstance(piece, Vehicle) and piece.kind is Kind.VEHICLE:
        _set_hatches(game, piece)
        _add_weapons(game, piece)
    holder = carrier_of(piece)
    if piece.kind is Kind.GUN and holder and holder.deployment.arrives is None and raw.get("emplaced", True):
        game.position.mark(piece, Marker.EMPLACED)
    piece.set_facings(*(_facing(game, piece, raw, key) for key in FACING_KEYS))
    if piece.hex is not None and (why := why_gun_is_barred(game, piece, piece.hex)):
        fault = BAD_SCENARIO.fault(f"{piece.id} cannot start where it is: {why}", ("counter",))
        raise FaultError(fault.with_fix("put it, or its holder, outside the building"))
    _check_rounds(piece)


def _facing(game: StarterKitGame, piece: Piece, raw: Raw, key: str) -> int | None:
    if piece.hex is not None or key not in raw:
        return game.facing_named(piece, piece.hex or 0, raw.get(key), (key,))
    facing = compass_facing(raw[key])
    if facing is None:  # it could stand at either end of that hexside, so the name is only checked
        hexside_named(game.grid, raw[key], (key,))
    return facing


def _set_hatches(game: StarterKitGame, vehicle: Vehicle) -> None:
    marks = vehicle.marks
    is_open = Marker.CREW_EXPOSED in marks or (
        vehicle.counter.hull.open_topped and Marker.BUTTONED_UP not in marks
    )
    hatches = Marker.CREW_EXPOSED if is_open and marks.isdisjoint(SHOCKED_OR_STUNNED) else Marker.BUTTONED_UP
    game.position.set_marks(vehicle, (marks - {Marker.CREW_EXPOSED, Marker.BUTTONED_UP}) | {hatches})


def _add_weapons(game: StarterKitGame, vehicle: Vehicle) -> None:
    hull = vehicle.counter.hull
    counters = [
        Counter(which.value, Kind.VEHICLE_MG, firepower, which.normal_range, repair=1)
        for which, firepower in hull.machine_guns
        if which is not hull.main_mg
    ]
    if any(supply.item is Dispenser.CLOSE_DEFENCE for supply in hull.dispensers):
        counters.append(Counter(Dispenser.CLOSE_DEFENCE.value, Kind.CLOSE_DEFENCE))
    for counter in counters:
        weapon = BuiltInWeapon(vehicle, counter)
        if weapon.id in game.position.units:
            fault = BAD_SCENARIO.fault(
                f"{quote(weapon.id)} is the name of a weapon of {vehicle.id}, and of another unit", ("id",)
            )
            raise FaultError(
                fault.with_fix(
                    f"leave {quote(weapon.id)} out: the vehicle brings its own weapons", in_json=True
                )
            )
        game.position.units[weapon.id] = weapon
        game.position.put(weapon, vehicle.hex)
        vehicle.weapons.append(weapon)


def _check_rounds(piece: Piece) -> None:
    counter = piece.counter
    if counter.is_mortar:
        return
    for supply in counter.armament.ammo:
        fired = supply.item
        if (
            isinstance(fired, Round)
            and not fired.makes_smoke
            and base_to_kill(counter, piece.nation, fired) is None
        ):
            message = (
                f"the tables have no number to kill for the {fired.shown} of a {counter.gun_name}, "
                f"which {piece.id} has"
            )
            fix = f'give its counter "to_kill": {{"{fired}": ...}}, or "ammo": {{"{fired}": false}}'
            raise FaultError(BAD_SCENARIO.fault(message, ("counter",)).with_fix(fix, in_json=True))
