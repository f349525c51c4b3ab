"""Puts a scenario's counters on the map, and finds what is wrong with them."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from verifier.engine.codes import BAD_SCENARIO, ENEMY_HEX, OPEN_RULE, UNKNOWN_UNIT
from verifier.engine.conditions import condition
from verifier.engine.entries import NOTHING, Raw
from verifier.engine.position import Deployment, ids
from verifier.errors import FaultError
from verifier.findings import Fault, Pointer
from verifier.hexes.coordinates import Hex, Hexside
from verifier.maps.hexmap import hexside_named, without_remarks
from verifier.rules.starter_kit.codes import BAD_CARRIER, HEDGE_ADVANTAGE
from verifier.rules.starter_kit.gun_deployment import equip_vehicle, read_options, ready_guns_and_vehicles
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.advantage import Hold
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.stacking import overstacking
from verifier.rules.starter_kit.units.counters import NATIONS, Kind
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import (
    Gun,
    Infantry,
    Piece,
    Vehicle,
    Weapon,
    infantry_in,
    piece_type,
)
from verifier.text.prose import quote, suggestion
from verifier.text.spelling import lowered, trimmed

_VEHICLE_KEYS = ("mp", "ground_pressure", "unreliable")
TAKEN_ONLY_BY: dict[str, tuple[str, Callable[[Piece], bool]]] = {
    **dict.fromkeys(_VEHICLE_KEYS, ("a vehicle", lambda piece: piece.is_vehicle)),
    "facing": ("a vehicle or a gun", lambda piece: isinstance(piece, Gun | Vehicle)),
    "turret_facing": ("a vehicle with a turret", lambda piece: piece.has_turret),
    "emplaced": ("a gun", lambda piece: isinstance(piece, Gun)),
}


def deploy(game: StarterKitGame, faults: list[Fault]) -> None:
    document = game.scenario.document
    listed: dict[Piece, int] = {}
    for index, (deployment, raw) in enumerate(zip(game.scenario.deployments, document["units"], strict=True)):
        try:
            listed[_place(game, deployment, raw)] = index
        except FaultError as error:
            faults += (fault.within("units", index) for fault in error.faults)
    if len(listed) == len(document["units"]):  # or else the same fault may have been found already
        faults += game.tray.leader_faults()
    declared = {deployment.id for deployment in game.scenario.deployments}
    for piece, index in listed.items():
        if carrier := document["units"][index].get("carried_by"):
            faults += _hand_over(game, piece, trimmed(carrier), declared, ("units", index, "carried_by"))
    faults += read_options(game)
    faults += ready_guns_and_vehicles(game, listed)
    faults += _stack_faults(game, listed)
    for side, elr in without_remarks(game.options.get("elr", NOTHING)).items():
        try:
            game.elr[game.side_named(side, ("options", "elr", side))] = elr
        except FaultError as error:
            faults += error.faults
    for unit in infantry_in(listed):
        if unit.elr is None:
            unit.elr = game.elr.get(unit.side)
    faults += _exempt_from_cowering(game, declared)
    faults += _first_holds(game, listed)


def _exempt_from_cowering(game: StarterKitGame, declared: set[str]) -> Iterator[Fault]:
    sides = {lowered(side): side for side in game.scenario.calendar.sides}
    exempt_sides, exempt = set(), set()
    for index, name in enumerate(game.options.get("never_cower", ())):
        if lowered(name) in sides:
            exempt_sides.add(sides[lowered(name)])
        elif unit := game.find_unit(name):
            exempt.add(unit)
        elif trimmed(name) not in declared:
            hint = suggestion(name, [*declared, *sides.values()])
            message = f"{quote(name)} never cowers, but is neither a unit nor a side{hint}"
            fault = UNKNOWN_UNIT.fault(message, ("options", "never_cower", index))
            yield fault.with_fix("write the id of a unit, or the name of a side")
    for unit in infantry_in(game.position.units.values()):
        unit.never_cowers = unit in exempt or unit.side in exempt_sides


def _place(game: StarterKitGame, deployment: Deployment, raw: Raw) -> Piece:
    nation = raw.get("nationality", deployment.side if deployment.side in NATIONS else None)
    counter = game.tray.named(nation, raw["counter"], ("counter",))
    piece = piece_type(counter)(deployment, nation, counter)
    if (piece.is_weapon or piece.kind is Kind.VEHICLE) and nation == game.opponent(piece.side):
        piece.home = game.opponent(piece.side)
    _check_keys(piece, raw)
    if isinstance(piece, Infantry):
        game.forces.set_status(piece, raw.get("status", piece.status))
        piece.elr = raw.get("elr")
    elif isinstance(piece, Vehicle):
        equip_vehicle(piece, raw)
    game.position.units[piece.id] = piece
    game.position.put(piece, deployment.hex)
    if deployment.arrives is not None and not piece.is_weapon:
        game.forces.reinforcements.setdefault((deployment.arrives, piece.side), []).append(piece)
    game.position.set_marks(piece, raw.get("marks", ()))
    if piece.is_vehicle and deployment.arrives is not None:
        game.position.mark(piece, Marker.MOTION)
    return piece


def _check_keys(piece: Piece, raw: Raw) -> None:
    """Raises FaultError if it is given a value that its type of counter does not have."""
    if raw.get("status", piece.status) != piece.status and not piece.is_infantry:
        message = f"{piece.id} is not infantry, so it is never broken or in melee"
        raise FaultError(BAD_SCENARIO.fault(message, ("status",)))
    if "elr" in raw and not piece.is_infantry:
        raise FaultError(BAD_SCENARIO.fault(f'{piece.id} has "elr", but is not infantry', ("elr",)))
    for key in raw:
        if key in TAKEN_ONLY_BY:
            what, fits = TAKEN_ONLY_BY[key]
            if not fits(piece):
                raise FaultError(
                    BAD_SCENARIO.fault(f"{piece.id} has {quote(key)}, but is not {what}", (key,))
                )


def _hand_over(
    game: StarterKitGame, weapon: Piece, name: str, declared: set[str], at: Pointer
) -> list[Fault]:
    carrier = game.find_unit(name)
    if carrier is None:
        message = f"{weapon.id} is carried by {quote(name)}, which is no unit{suggestion(name, declared)}"
        fault = UNKNOWN_UNIT.fault(message, at).with_fix(f"write the id of {weapon.side} infantry")
        return [] if name in declared else [fault]
    if not isinstance(weapon, Weapon):
        fault = BAD_CARRIER.fault(f"{weapon.id} is not a weapon, so it cannot be carried", at)
        return [fault.with_fix('replace "carried_by" with "hex", "setup" or "enters"', in_json=True)]
    if not isinstance(carrier, Infantry) or carrier.side != weapon.side:
        message = f"{carrier.id} cannot carry {weapon.id}: it is not {weapon.side} infantry"
        fault = BAD_CARRIER.fault(message, at, units=[weapon.id, carrier.id])
        return [fault.with_fix(f"give it to a squad, half-squad, crew or leader that is {weapon.side}")]
    game.weapons.hand_over(weapon, carrier)
    return []


def _stack_faults(game: StarterKitGame, listed: Mapping[Piece, int]) -> Iterator[Fault]:
    for place, stack in game.position.stacks.items():
        infantry = [unit for unit in stack if unit.is_infantry]
        enemies = [unit for unit in infantry if unit.side != infantry[0].side]
        # The two sides share a hex only from their advance until a melee is over.
        if enemies and game.now.phase != Phase.CLOSE_COMBAT and not any(unit.in_melee for unit in infantry):
            message = f"{ids(enemies)} cannot start in {game.names[place]}, which is held by {infantry[0].id}"
            yield ENEMY_HEX.fault(message, ("units", listed[enemies[0]], "hex"))
        for last in {(unit.side, unit.is_leader): unit for unit in infantry}.values():
            if fault := overstacking(game, place, [last]):
                yield fault.within("units", listed[last], "hex")


@condition(OPEN_RULE, "hedge sheet, TEM")
def nobody_was_first(game: StarterKitGame, hedge: Hexside, why: str) -> str:
    """The sheet does not say who has the advantage if both sides set up along a hedge."""
    return (
        f"both sides set up along the hedge {game.grid.hexside_name(hedge)}, and {why}, "
        "so takes the advantage; "
        'name the holder in the scenario\'s "advantage"'
    )


def unnamed_holder_note(game: StarterKitGame, hedge: Hexside, why: str) -> Fault:
    message = nobody_was_first.test(game, hedge, why)
    return nobody_was_first.fault(message, options=["advantage"], hexside=game.grid.hexside_name(hedge))


def setup_faults(game: StarterKitGame, units: Sequence[Piece], place: Hex) -> Iterator[Fault]:
    if fault := overstacking(game, place, units):
        yield fault.within("to")
    if game.begun or not any(unit.in_good_order for unit in units):
        return
    for hedge in game.advantages.hedges_of([place]):
        rivals = [unit for unit in game.advantages.contenders(hedge) if unit.side != units[0].side]
        if hedge not in game.advantages.named_holders and any(unit.in_good_order for unit in rivals):
            yield unnamed_holder_note(game, hedge, f"{rivals[0].side} was placed first")


def _first_holds(game: StarterKitGame, listed: Mapping[Piece, int]) -> Iterator[Fault]:
    for name, side in without_remarks(game.scenario.document.get("advantage", NOTHING)).items():
        at = ("advantage", name)
        try:
            hedge = hexside_named(game.grid, name, at)
            holder = game.side_named(side, at)
        except FaultError as error:
            yield from error.faults
            continue
        if game.advantages.named_holders.setdefault(hedge, holder) != holder:
            yield BAD_SCENARIO.fault(f"the advantage at {quote(name)} is given to both sides", at)
        if hedge not in game.ground.hedges:
            fault = HEDGE_ADVANTAGE.fault(f"there is no hedge at {quote(name)}, so nobody can hold it", at)
            near = game.advantages.hedges_of(hedge)
            such_as = f", such as {quote(game.grid.hexside_name(near[0]))}" if near else ""
            yield fault.with_fix(
                f'name a hedge{such_as}, or add this hexside to the map\'s "hedge"', in_json=True
            )
    advantages, occupied = game.advantages, list(game.position.stacks)
    game.review(occupied)
    game.advantages.grant_named_holds(hedge[0] for hedge in game.advantages.named_holders)
    for hedge in advantages.hedges_of(occupied):
        steady = advantages.contenders(hedge)
        if steady and hedge not in advantages.holds:
            first = min(steady, key=listed.__getitem__)
            why = f"{first.id} is listed first"
            advantages.holds[hedge] = Hold(
                first.side, 0, (), decree=f"because both sides set up there and {why}"
            )
            yield unnamed_holder_note(game, hedge, why).within("units", listed[first])
