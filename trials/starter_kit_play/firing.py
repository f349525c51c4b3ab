"""Choosing and taking shots, in every phase that has them."""

from trials.starter_kit_play.table import named, true_result
from verifier.hexes.coordinates import distance, hexside, neighbours

_LONGEST_SHOT = 12
_CLAIMS = (("firepower", "drm"), ("firepower", "tem", "drm"), ("range", "hindrance", "tem"), ("tem", "ffmo"))


def _small_arms(stack):
    guns = [gun for unit in stack for gun in unit.weapons if gun.kind == "machine-gun"]
    return [*(unit for unit in stack if unit.is_mmc), *guns]


def _director(stack):
    leaders = [unit for unit in stack if unit.can_lead and unit.leadership <= 0]
    return sorted(leaders, key=lambda leader: leader.leadership)[:1]


def _aim(table, pieces, target):
    """The ruling on a shot by as many of these as may take it."""
    while any(not piece.is_leader for piece in pieces):
        ruling = table.judge(type="fire", units=named(pieces), target=table.game.names[target])
        if ruling is None or not ruling.faults:
            return ruling
        barred = {fault.facts.get("unit") for fault in ruling.faults}
        rest = [piece for piece in pieces if piece.id not in barred]
        if len(rest) == len(pieces):
            break
        pieces = rest
    return None


def _promise(ruling):
    """About the highest roll that would call for a morale check."""
    actual_values = ruling.aim.actual_values(ruling.cover, {})
    if ruling.group.weapon == "mortar":
        return 6 - actual_values["drm"].value
    return 4 + min(ruling.aim.column, 7) - actual_values["drm"].value


def _shoot(table, ruling):
    game, target = table.game, ruling.aim.target
    for place in ruling.group.hexes:
        holder = game.advantages.holder(hexside(place, target))
        if holder and table.chance(2 * table.habits.claims):
            table.play(type="advantage", side=holder, hexside=game.grid.hexside_name(hexside(place, target)))
    entry = {"type": "fire", "units": named(ruling.actors), "target": game.names[target], **table.own_dice(2)}
    if table.chance(2 * table.habits.claims):
        actual_values = ruling.aim.actual_values(ruling.cover, {})
        keys = table.random.choice(_CLAIMS if game.now.phase == "movement" else _CLAIMS[:-1])
        entry["claims"] = {key: actual_values[key].value for key in keys if key in actual_values}
        entry["claims"] |= true_result(ruling.throw, entry["dice"]) if "dice" in entry else {}
    table.play(**entry)


def _open_fire(table, pieces, target, least):
    """Take the shot if it promises enough, and then use any rate of fire that it keeps."""
    game, fired = table.game, False
    while (ruling := _aim(table, pieces, target)) and _promise(ruling) >= least:
        _shoot(table, ruling)
        fired = True
        kept = [piece for piece in ruling.actors if piece in game.phase.kept_rate]
        if not kept or not table.steady(target, game.opponent(kept[0].side)):
            break
        if game.now.phase == "movement" and table.chance(0.2):
            table.attempt(type="forgo", units=named(kept), what="rate-of-fire")
            break
        pieces = [*kept, *(each for each in ruling.group.directors if each.hex == kept[0].hex)]
        pieces = [piece for piece in pieces if piece.hex is not None]
    return fired


def _fire_from(table, place, side, target, least, allies=()):
    """Special weapons fire alone, and then the rest as a group, with any allies in the next hexes."""
    fired = False
    for weapon in [each for unit in table.steady(place, side) for each in unit.weapons]:
        if weapon.kind in ("mortar", "ft"):
            fired |= _open_fire(table, [weapon], target, least)
    stack = table.steady(place, side)
    own = [*_small_arms(stack), *_director(stack)]
    joined = [piece for ally in allies for piece in (*_small_arms(ally), *_director(ally))]
    if own and joined and _open_fire(table, [*own, *joined], target, least):
        return True
    return _open_fire(table, own, target, least) or fired


def _sees(game, place, target):
    return 0 < distance(place, target) <= _LONGEST_SHOT and not game.sight(place, target).block


def _fire_at_will(table, stack, least):
    game, place, side = table.game, stack[0].hex, stack[0].side

    def appeal(target):
        steady = table.steady(target, game.opponent(side))
        return distance(place, target) + game.ground.terrain(target).tem + (-len(steady) if steady else 4)

    # A shot into a melee would hit friends too.
    targets = [
        target
        for reach, target in sorted((distance(place, each), each) for each in game.enemy_hexes(side))
        if reach <= _LONGEST_SHOT
        if target not in game.contested and _sees(game, place, target)
    ]
    for target in sorted(targets, key=appeal)[:2]:
        beside = [table.steady(each, side) for each in neighbours(place) if table.chance(0.5)]
        allies = [ally for ally in beside if _small_arms(ally) and _sees(game, ally[0].hex, target)]
        harmless = not table.steady(target, game.opponent(side))
        if _fire_from(table, place, side, target, least + 2 * harmless, allies[:1]):
            return


def _spike_useless_weapons(table, stack):
    """Rather than let them fall to an enemy who is next door."""
    if any(table.game.enemies_beside(stack[0].hex, stack[0].side)):
        for weapon in [each for unit in stack for each in unit.weapons if "malfunctioned" in each.marks]:
            if table.chance(0.3):
                table.attempt(type="destroy", units=weapon.id)


def prep_fire(table, outlook):
    """A unit that fires now cannot move, so one with somewhere to go wants a good shot."""
    for stack in table.stacks(outlook.side):
        _spike_useless_weapons(table, stack)
        heavy = any(weapon.counter.portage >= 3 for unit in stack for weapon in unit.weapons)
        if outlook.goal(stack) in (None, stack[0].hex) or (heavy and table.chance(0.7)):
            _fire_at_will(table, stack, 4)
        elif table.chance(0.4):
            _fire_at_will(table, stack, 7)


def defensive_fire(table, outlook):
    for stack in table.stacks(table.game.opponent(outlook.side)):
        if stack[0].in_good_order:
            _fire_at_will(table, stack, 5)


def advancing_fire(table, outlook):
    for charge in list(table.game.charges):
        table.play(type="fire", units=charge.id, target=table.game.where(charge), **table.own_dice(2))
    for stack in table.stacks(outlook.side):
        if stack[0].in_good_order:
            _fire_at_will(table, stack, 5)


def watchers(table, outlook, place):
    """The enemy hexes that are minded to fire at movers in this one, nearest first."""
    game, found = table.game, []
    for post in outlook.enemies:
        reach = distance(post, place)
        stack = table.steady(post, game.opponent(outlook.side)) if reach <= 8 else []
        arms = _small_arms(stack)
        if not arms or not _sees(game, post, place):
            continue
        if all("final-fire" in piece.marks for piece in arms):
            keenness = 0.4 * (reach == 1)  # protective fire can break the firer
        elif all(piece.marks & {"first-fire", "final-fire"} for piece in arms):
            keenness = 0.6 * (reach <= 3)
        else:
            keenness = 0.95 if reach <= 3 else 0.5
        if table.chance(keenness):
            found.append(post)
    return sorted(found, key=lambda post: distance(post, place))


def first_fire(table, posts, place):
    game = table.game
    for post in posts:
        if any(unit.hex == place and unit.in_good_order for unit in game.moving):
            _fire_from(table, post, game.opponent(game.now.side), place, 5)
