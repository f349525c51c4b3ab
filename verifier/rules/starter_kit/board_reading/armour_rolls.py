"""The rolls that only guns and armour bring, other than shots and close combat."""

from collections.abc import Iterator

from verifier.engine.clues import Candidate, Clues
from verifier.hexes.coordinates import adjacent, distance
from verifier.rules.starter_kit.board_reading.aimed_shots import mountings
from verifier.rules.starter_kit.board_reading.marker_names import FIRED, SMOKE, hexes_marked
from verifier.rules.starter_kit.board_reading.other_rolls import is_named
from verifier.rules.starter_kit.board_reading.shots import firing_side
from verifier.rules.starter_kit.board_reading.shown_pose import facing_keys, shown_pose, turn_keys
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Vehicle, armour_in, carrier_of, infantry_in

_UNSHOWN = "nothing shows who made this attempt"
_LONGEST_PANZERFAUST = 3


def _vehicles(game: StarterKitGame, clues: Clues) -> list[Vehicle]:
    pieces = (piece for stack in game.position.stacks.values() for piece in stack)
    return [piece for piece in pieces if isinstance(piece, Vehicle) and is_named(clues, [piece])]


def _doubt(clues: Clues, *, is_shown: bool) -> str:
    return "" if is_shown or clues.announcement else _UNSHOWN


def bog_removals(game: StarterKitGame, clues: Clues) -> Iterator[Candidate]:
    for vehicle in _vehicles(game, clues):
        if vehicle.is_bogged and vehicle.side == game.now.side:
            yield Candidate({"type": "bog-removal", "units": vehicle.id})


def motion_attempts(game: StarterKitGame, clues: Clues) -> Iterator[Candidate]:
    """One that fails leaves no trace."""
    for vehicle in _vehicles(game, clues):
        if vehicle.side != game.now.side and game.moving and (poses := clues.poses.get(vehicle.id)):
            shown = shown_pose(poses[-1])
            keys = turn_keys(vehicle, shown)
            is_shown = Marker.MOTION in shown.marks and bool(vehicle.is_stopped or keys)
            yield Candidate({"type": "motion", "units": vehicle.id, **keys}, _doubt(clues, is_shown=is_shown))


def dispensers(game: StarterKitGame, clues: Clues) -> Iterator[Candidate]:
    named = game.grid.find(str(clues.announcement.keys.get("target"))) if clues.announcement else None
    marked = hexes_marked(clues, SMOKE) if named is None else [named]
    for vehicle in _vehicles(game, clues):
        if vehicle.counter.hull.dispensers:
            for target in marked or [game.hex_of(vehicle)]:
                entry = {"type": "smoke", "units": vehicle.id, "target": game.names[target]}
                yield Candidate(entry, _doubt(clues, is_shown=bool(marked)))


def pushes(game: StarterKitGame, clues: Clues) -> Iterator[Candidate]:
    """To where the gun is next dragged, by all who go with it. One that fails does not show where to."""
    named = game.grid.find(str(clues.announcement.keys.get("to"))) if clues.announcement else None
    for gun in mountings(game, game.now.side):
        holder, coming = carrier_of(gun), clues.next_drags.get(gun.id)
        place = coming.hex if named is None and coming else named
        if not (holder and place is not None and adjacent(game.hex_of(gun), place)):
            continue
        stack = infantry_in(game.position.at(game.hex_of(gun)))
        helpers = [each.id for each in stack if coming and each.id in coming.units and each is not holder]
        keys = facing_keys(shown_pose(coming.pose), has_turret=False) if coming else {}
        entry = {"type": "manhandle", "units": [holder.id, *helpers], "to": game.names[place], **keys}
        yield from map(Candidate, (entry, {**entry, "double_time": True}))


def panzerfausts(game: StarterKitGame, clues: Clues) -> Iterator[Candidate]:
    """At armour, unless a target is named."""
    if not (side := firing_side(game, game.now)):
        return
    named = game.grid.find(str(clues.announcement.keys.get("target"))) if clues.announcement else None
    enemies = sorted(game.forces.enemy_hexes(side))
    targets = [place for place in enemies if armour_in(game.position.at(place))] if named is None else [named]
    shown = {*hexes_marked(clues, FIRED), *(end for ends in clues.threads for end in ends)}
    for post in sorted(game.forces.held[side], key=lambda place: (place not in shown, place)):
        troops = [each for each in infantry_in(game.position.at(post)) if each.side == side]
        doubt = _doubt(clues, is_shown=post in shown or clues.next_button.startswith("TH"))
        for target in (place for place in targets if distance(post, place) <= _LONGEST_PANZERFAUST):
            for unit in sorted(troops, key=lambda each: each.is_leader):
                if not is_named(clues, [unit]):
                    continue
                leaders = [[each.id] for each in troops if each.can_lead and each is not unit]
                for directing in (*leaders, []):
                    entry = {
                        "type": "panzerfaust",
                        "units": [unit.id, *directing],
                        "target": game.names[target],
                    }
                    yield Candidate(entry, doubt)
                    if game.ground.terrain(post).is_building:
                        yield Candidate({**entry, "backblast": True}, doubt)


def reaction_fire(game: StarterKitGame, clues: Clues) -> Iterator[Candidate]:
    for vehicle in armour_in(game.moving if game.now.phase == Phase.MOVEMENT else ()):
        troops = infantry_in(game.position.enemies_at(vehicle.hex or 0, vehicle.side))
        for unit in sorted(troops, key=lambda each: each.is_leader):
            leaders = [[each.id] for each in troops if each.is_leader and each is not unit]
            if is_named(clues, [unit]):
                for joining in (*leaders, []):
                    yield Candidate(
                        {"type": "close-combat", "units": [unit.id, *joining], "defenders": [vehicle.id]}
                    )
