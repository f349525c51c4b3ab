"""Puts a scenario's counters on the map, and finds what is wrong with them."""

from collections.abc import Iterator, Mapping

from verifier.engine.codes import BAD_SCENARIO, ENEMY_HEX, UNKNOWN_UNIT
from verifier.engine.entries import NOTHING, Raw
from verifier.engine.position import Deployment, ids
from verifier.findings import Fault, FaultError, Pointer
from verifier.hexes.coordinates import DIRECTIONS, hexside
from verifier.maps.codes import NOT_ADJACENT
from verifier.maps.hexmap import hexside_named, without_remarks
from verifier.prose import quote, suggestion
from verifier.rules.starter_kit.advantage import Hold
from verifier.rules.starter_kit.codes import HEDGE_ADVANTAGE
from verifier.rules.starter_kit.counters import NATIONS
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.pieces import Piece, counter_named


def deploy(game: Firefight, faults: list[Fault]) -> None:
    document = game.scenario.document
    listed: dict[Piece, int] = {}
    for index, (deployment, raw) in enumerate(zip(game.scenario.deployments, document["units"], strict=True)):
        try:
            listed[_place(game, deployment, raw)] = index
        except FaultError as error:
            faults += (fault.within("units", index) for fault in error.faults)
    declared = {deployment.id for deployment in game.scenario.deployments}
    for piece, index in listed.items():
        if carrier := document["units"][index].get("carried_by"):
            faults += _hand_over(game, piece, carrier.strip(), declared, ("units", index, "carried_by"))
    faults += _stack_faults(game, listed)
    for side in without_remarks(game.options.get("elr", NOTHING)):
        try:
            game.side_named(side, ("options", "elr", side))
        except FaultError as error:
            faults += error.faults
    faults += _first_holds(game, listed)
    if game.now.phase == "movement":
        game.recover_breath(game.now.side)


def _place(game: Firefight, deployment: Deployment, raw: Raw) -> Piece:
    nation = raw.get("nationality", deployment.side if deployment.side in NATIONS else None)
    piece = Piece(deployment, nation, counter_named(nation, raw["counter"], ("counter",)))
    piece.status = raw.get("status", piece.status)
    for key in ("mp", "facing", "ground_pressure"):
        if key in raw and not piece.is_vehicle:
            raise FaultError(BAD_SCENARIO.fault(f"{piece.id} has {quote(key)}, but is not a vehicle", (key,)))
    if piece.is_vehicle:
        if "mp" not in raw:
            raise FaultError(BAD_SCENARIO.fault(f'{piece.id} is a vehicle, so it needs "mp"'))
        piece.mp, piece.ground_pressure = raw["mp"], raw.get("ground_pressure", "normal")
        if "facing" in raw:
            piece.facings = _facings(game, piece, raw["facing"])
    game.position.units[piece.id] = piece
    game.position.put(piece, deployment.hex)
    enters_driving = piece.is_vehicle and deployment.arrives is not None
    game.position.set_marks(piece, [*raw.get("marks", ()), *["motion"] * enters_driving])
    return piece


def _facings(game: Firefight, vehicle: Piece, written: str) -> frozenset[int]:
    ahead = hexside_named(game.grid, written, ("facing",))
    place = vehicle.deployment.hex
    if place is None:  # it could stand at either end of that hexside
        return vehicle.facings
    for facing in range(6):
        if ahead == hexside(place + DIRECTIONS[facing], place + DIRECTIONS[(facing + 1) % 6]):
            return frozenset([facing])
    message = f"{vehicle.id} cannot face {quote(written)}: both hexes must touch its own, {game.names[place]}"
    raise FaultError(NOT_ADJACENT.fault(message, ("facing",)))


def _hand_over(game: Firefight, weapon: Piece, name: str, declared: set[str], at: Pointer) -> list[Fault]:
    carrier = game.position.units.get(name)
    if carrier is None:
        message = f"{weapon.id} is carried by {quote(name)}, which is no unit{suggestion(name, declared)}"
        return [] if name in declared else [UNKNOWN_UNIT.fault(message, at)]
    if not weapon.is_weapon:
        return [BAD_SCENARIO.fault(f"{weapon.id} is not a weapon, so it cannot be carried", at)]
    if not carrier.is_infantry or carrier.side != weapon.side:
        return [
            BAD_SCENARIO.fault(f"{carrier.id} cannot carry {weapon.id}: it is not {weapon.side} infantry", at)
        ]
    weapon.carrier = carrier
    carrier.weapons.append(weapon)
    game.position.put(weapon, carrier.hex)
    return []


def _stack_faults(game: Firefight, listed: Mapping[Piece, int]) -> Iterator[Fault]:
    for place, stack in game.position.stacks.items():
        infantry = [unit for unit in stack if unit.is_infantry]
        enemies = [unit for unit in infantry if unit.side != infantry[0].side]
        # The two sides share a hex only from their advance until a melee is over.
        if (
            enemies
            and game.now.phase != "close-combat"
            and not any(unit.status == "melee" for unit in infantry)
        ):
            message = f"{ids(enemies)} cannot start in {game.names[place]}, which is held by {infantry[0].id}"
            yield ENEMY_HEX.fault(message, ("units", listed[enemies[0]], "hex"))
        for last in {unit.side: unit for unit in infantry}.values():
            if fault := game.overstacking(place, [last]):
                yield fault.within("units", listed[last], "hex")


def _first_holds(game: Firefight, listed: Mapping[Piece, int]) -> Iterator[Fault]:
    for name, side in without_remarks(game.scenario.document.get("advantage", NOTHING)).items():
        at = ("advantage", name)
        try:
            hedge = hexside_named(game.grid, name, at)
            holder = game.side_named(side, at)
        except FaultError as error:
            yield from error.faults
            continue
        if game.named_holders.setdefault(hedge, holder) != holder:
            yield BAD_SCENARIO.fault(f"the advantage at {quote(name)} is given to both sides", at)
        if hedge not in game.ground.hedges:
            yield HEDGE_ADVANTAGE.fault(f"there is no hedge at {quote(name)}, so nobody can hold it", at)
    advantages, occupied = game.advantages, list(game.position.stacks)
    advantages.review(occupied, 0)
    game.grant_named_holds(hedge[0] for hedge in game.named_holders)
    for hedge in advantages.hedges_of(occupied):
        steady = [unit for unit in advantages.beside(hedge) if unit.in_good_order]
        if steady and hedge not in advantages.holds:
            first = min(steady, key=listed.__getitem__)
            why = f"{first.id} is listed first"
            advantages.holds[hedge] = Hold(
                first.side, 0, (), decree=f"because both sides set up there and {why}"
            )
            yield game.unnamed_holder_note(hedge, why).within("units", listed[first])
