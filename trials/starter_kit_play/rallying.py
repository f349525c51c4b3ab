"""The rally phase, in the order of its steps."""

from trials.starter_kit_play.table import named


def _recover(table, side):
    for stack in table.stacks(side):
        loose = [each for each in table.game.position.at(stack[0].hex) if each.is_weapon and not each.carrier]
        free = [unit for unit in stack if unit.is_mmc and len(unit.weapons) < 2]
        for unit, weapon in zip(free, loose, strict=False):
            table.attempt(type="recover", units=unit.id, weapon=weapon.id, dice=1)


def _repair(table, side):
    for weapon in table.game.position.marked("malfunctioned"):
        if weapon.side == side and weapon.carrier:
            table.attempt(type="repair", units=weapon.id, dice=1)


def _transfer(table, side):
    """A squad can use a weapon and still fire, as nobody else can."""
    for stack in table.stacks(side):
        free = [unit for unit in stack if unit.kind == "squad" and not unit.weapons]
        spare = [unit.weapons[-1] for unit in stack if len(unit.weapons) > (unit.kind == "squad")]
        for unit, weapon in zip(free, spare, strict=False):
            table.attempt(type="transfer", units=weapon.id, receiver=unit.id)


def _leader_for(table, unit):
    leaders = [each for each in table.steady(unit.hex, unit.side) if each.is_leader]
    return min(leaders, key=lambda leader: leader.leadership, default=None)


def _shaken(table, side):
    """Leaders first, and then those with the best chance."""
    units = [unit for unit in table.game.broken if unit.side == side and unit.hex is not None]
    return sorted(units, key=lambda unit: (not unit.is_leader, "dm" in unit.marks))


def _rally(table, **entry):
    if ruling := table.legal(type="rally", **entry):
        entry |= table.own_dice(2)
        if table.chance(table.habits.claims):
            entry["claims"] = {"drm": _modifier(table.game, ruling.units[0], ruling.leader)}
        table.play(type="rally", **entry)


def _modifier(game, unit, leader):
    return (
        4 * ("dm" in unit.marks) + (leader.leadership if leader else 1) - game.ground.terrain(unit.hex).blocks
    )


def _self_rally(table, side):
    for unit in _shaken(table, side):
        if not _leader_for(table, unit):
            _rally(table, units=unit.id)


def _rally_by_leader(table, side):
    for unit in _shaken(table, side):
        if leader := _leader_for(table, unit):
            _rally(table, units=unit.id, leader=leader.id)


def _keep_desperation(table, side):
    """A unit in the open keeps its DM so that it may rout again."""
    game = table.game
    exposed = [
        unit
        for unit in _shaken(table, side)
        if "dm" in unit.marks and not game.ground.terrain(unit.hex).blocks
    ]
    if exposed and table.chance(0.3):
        table.attempt(type="keep-dm", units=named(exposed))


def rally(table, outlook):
    for step in (_recover, _repair, _transfer, _self_rally, _rally_by_leader, _keep_desperation):
        for side in (outlook.side, table.game.opponent(outlook.side)):
            step(table, side)
