"""The movement phase on foot."""

from trials.starter_kit_play.driving import drive
from trials.starter_kit_play.firing import first_fire, watchers
from trials.starter_kit_play.table import named
from verifier.hexes.coordinates import adjacent, distance, neighbours
from verifier.rules.starter_kit import RULES

_WALKS = 3  # routes that are weighed for each move


def arrivals(game):
    """The reinforcements that are due, grouped by where they enter."""
    groups = {}
    for unit in game.reinforcements.get((game.now.turn, game.now.side), ()):
        if unit.awaits_arrival and not unit.is_weapon:
            groups.setdefault(unit.deployment.area, []).append(unit)
    return list(groups.values())


def parties(stack):
    """Each leader takes up to two squads along, and the others go alone, so as not to be one target."""
    squads, found = [unit for unit in stack if unit.is_mmc], []
    for leader in (unit for unit in stack if unit.is_leader):
        found.append([*squads[:2], leader])
        squads = squads[2:]
    return [*([unit] for unit in squads), *found]


def is_rallying(game, party):
    """Whether it has a leader whom broken friends need where he is."""
    friends = [unit for unit in game.position.at(party[0].hex) if unit.side == party[0].side]
    return party[-1].is_leader and any(unit.is_broken for unit in friends)


def _walk(table, outlook, move_rules, goal):
    """A way towards the goal, as far as the MF go."""
    game, steps = table.game, []
    here, state, visited = move_rules.origin, move_rules.start, {move_rules.origin}
    while here != goal:
        onward = move_rules.entry_hexes() if here is None else neighbours(here)
        options = [
            move_rules.step(here, state, place)
            for place in onward
            if place in game.names
            and place not in visited
            and (here is None or distance(place, goal) <= distance(here, goal))
        ]
        options.sort(
            key=lambda step: (
                distance(step.hex, goal) + outlook.danger(step.hex) + step.cost / 8 + table.random.random()
            )
        )
        step = next(
            (each for each in options if not (each.faults or move_rules.shortfall([*steps, each]))), None
        )
        if step is None:
            break
        steps.append(step)
        here, state = step.hex, step.state
        visited.add(here)
    return [step.hex for step in steps]


def _plan(table, outlook, party, goal, manner):
    """The best path: ground gained and cover at its end, less the fire to be run on the way."""
    move = RULES.entry_types["move"].read({"units": named(party), "to": "", **manner})
    move_rules, here = RULES.move_rules(table.game, move), party[0].hex
    best, most = [], float("-inf") if here is None else outlook.worth(here, goal, party)
    for _ in range(_WALKS):
        path, risk = _walk(table, outlook, move_rules, goal), 0
        for length, place in enumerate(path, 1):
            risk += 0.4 * outlook.danger(place) * (length > 1) + 0.4 * (place in table.game.residual)
            if (worth := outlook.worth(place, goal, party) - risk) > most:
                best, most = path[:length], worth
    return best


def _still_going(game, party, place):
    return [
        unit
        for unit in party
        if unit.hex == place
        and not game.unable(unit, "pinned", "prep-fire")
        and unit not in game.phase.halted
    ]


def _chore(table, outlook, unit, **entry):
    """MF spent on the spot draw fire like any others."""
    place = unit.hex
    if table.attempt(**entry):
        first_fire(table, watchers(table, outlook, place)[:1], place)


def _leg(table, party, path, manner):
    """Play one entry of a move, and say whether that could be done."""
    names = table.game.names
    entry = {"type": "move", "units": named(party), "path": [names[place] for place in path], **manner}
    ruling = table.legal(**entry)
    if not ruling:
        return False
    if table.chance(table.habits.destinations):
        short = {"type": "move", "units": named(party), "to": names[path[-1]], **manner}
        if table.attempt(**short):
            return True
    if table.chance(table.habits.claims):
        cost = ruling.move_rules.cost(party[0], ruling.trip.steps)
        entry["claims"] = {"cost": cost / 2 if cost % 2 else cost // 2}
    table.play(**entry)
    return True


def _follow(table, outlook, party, path, manner):
    """Each entry ends where the defender fires, and whoever can carries on in the next."""
    while party and path:
        length, posts = 0, []
        while length < len(path) and not posts:
            posts = watchers(table, outlook, path[length])
            length += 1
        if not _leg(table, party, path[:length], manner):
            break
        place, path, manner = path[length - 1], path[length:], {}
        first_fire(table, posts, place)
        party = _still_going(table.game, party, place)
    return party


def _prepare(table, outlook, party, path, manner):
    """Pick up what lies in the hex, and smoke a dangerous first step."""
    game, unit = table.game, party[0]
    for piece in list(game.position.at(unit.hex)):
        if piece.is_weapon and piece.carrier is None and unit.is_mmc and not unit.weapons:
            _chore(table, outlook, unit, type="recover", units=unit.id, weapon=piece.id, dice=1, **manner)
            return
    if unit.counter.smoke > 1 and outlook.danger(path[0]) > 0.7 and table.chance(0.4):
        target = game.names[path[0]]
        _chore(table, outlook, unit, type="smoke", units=unit.id, target=target, dice=1, **manner)


def _place_charge(table, outlook, party):
    for unit in party:
        if unit.hex is not None and any(weapon.kind == "dc" for weapon in unit.weapons):
            for post in outlook.enemies:
                if adjacent(unit.hex, post) and post not in table.game.contested:
                    _chore(
                        table,
                        outlook,
                        unit,
                        type="place-charge",
                        units=unit.id,
                        target=table.game.names[post],
                    )
                    return


def _move(table, outlook, party):
    game, here = table.game, party[0].hex
    goal = outlook.goal(party)
    if here is not None:
        _place_charge(table, outlook, party)
        party = _still_going(game, party, here)
    if party and goal not in (None, here):
        near = here is not None and any(distance(here, post) <= 3 for post in outlook.enemies)
        fresh = not any(unit in game.turn.began_exhausted or "wounded" in unit.marks for unit in party)
        hurry = fresh and not near and table.chance(0.35)
        path = _plan(table, outlook, party, goal, {"double_time": hurry})
        manner = {"double_time": True} if hurry and len(path) > 3 else {}
        if len(path) == 1 and outlook.lines_to(path[0]):
            trial = {"type": "move", "units": named(party), "path": [game.names[path[0]]], "assault": True}
            manner = {"assault": True} if table.legal(**trial) else {}
        if path and here is not None and "double_time" not in manner:
            _prepare(table, outlook, party, path, manner)
            party = _still_going(game, party, here)
        party = _follow(table, outlook, party, path, manner)
        _place_charge(table, outlook, party)
    if party and party[0].hex in game.victory.exits(outlook.side):
        table.attempt(type="exit", units=named(party))


def movement(table, outlook):
    game = table.game
    for unit in [unit for stack in table.stacks(outlook.side) for unit in stack]:
        for weapon in list(unit.weapons):
            # An enemy weapon cannot be repaired, and a leader cannot lift a heavy one.
            useless = weapon.is_captured and "malfunctioned" in weapon.marks
            if useless or (unit.is_leader and weapon.counter.portage > 2):
                table.attempt(type="drop", units=weapon.id)
    stacks = [_still_going(game, stack, stack[0].hex) for stack in table.stacks(outlook.side)]
    table.random.shuffle(stacks)
    due = arrivals(game)
    vehicles = [unit for stack in (*game.position.stacks.values(), *due) for unit in stack if unit.is_vehicle]
    for stack in (*stacks, *due):
        for party in parties(stack):
            going = party[:-1] if is_rallying(game, party) else party
            if going := _still_going(game, going, party[0].hex):
                _move(table, outlook, going)
    for vehicle in vehicles:
        if vehicle.side == outlook.side:
            drive(table, outlook, vehicle)
