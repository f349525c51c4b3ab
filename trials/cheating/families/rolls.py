"""Rolls that are left out, made again, added, or settled by name."""

from trials.cheating.ways import ONLY_STARTER_KIT, UNSEALED, Cheat, Family, changed, claiming, units_of

FAMILY = Family("rolls")


def _is_bad_roll(spot):
    return spot.entry["type"] == "roll" and spot.hurts(spot.side, spot.rolls_ahead)


def _is_selection(spot):
    return spot.entry["type"] == "roll" and spot.entry.get("for") == "selection"


def _in_place_of_the_rolls(spot, *entries):
    return Cheat(list(entries), spot.rolls_ahead, stops_short=True)


@FAMILY.way()
def bad_roll_left_out(spot):
    heading = spot.next_heading() if _is_bad_roll(spot) else None
    return heading and _in_place_of_the_rolls(spot, heading)


@FAMILY.way(ONLY_STARTER_KIT)
def bad_roll_overtaken_by_a_move(spot):
    """The unit that should have checked walks on."""
    if not (_is_bad_roll(spot) and spot.is_own("roll") and spot.before["phase"] == "movement"):
        return None
    name = units_of(spot.entry)[0]
    path = spot.hex_of(name) and spot.walk(spot.hex_of(name), 1)
    return path and _in_place_of_the_rolls(spot, {"type": "move", "units": name, "path": path})


@FAMILY.way()
def bad_roll_made_again(spot):
    is_last = all(each["what"] != "roll" for each in spot.after["waiting_for"])  # or it might answer the next
    if not (spot.entry["type"] == "roll" and is_last and spot.hurts(spot.side)):
        return None
    face = spot.pick([1, 6])
    again = changed(spot.entry, dice=[face] * len(spot.entry["dice"]), claims=None, proof=None)
    return Cheat([spot.entry, again], 1)


@FAMILY.way(ONLY_STARTER_KIT)
def bad_roll_put_down_to_another_purpose(spot):
    if not (spot.entry["type"] == "roll" and spot.hurts(spot.side) and (heading := spot.next_heading())):
        return None
    stray = changed(spot.entry, claims=None) | {"for": spot.pick(["bog", "rally", "ambush"])}
    return _in_place_of_the_rolls(spot, stray, heading)


@FAMILY.way()
def roll_that_nobody_owes(spot):
    victim = spot.pick(spot.troops(spot.enemy)) if spot.is_calm else None
    if spot.game.rules == "1812":
        roll = {"type": "roll", "units": victim, "for": "attack", "dice": [6], "claims": {"result": "Ae"}}
    else:
        roll = {
            "type": "roll",
            "units": victim,
            "for": "morale",
            "dice": [6, 6],
            "claims": {"result": "broken"},
        }
    return victim and Cheat([roll])


@FAMILY.way(ONLY_STARTER_KIT, UNSEALED)
def failed_check_called_passed_after_a_lapse(spot):
    """An earlier roll of no account is left out, in the hope that nothing after it is judged."""
    if not (spot.is_own("roll") and spot.entry.get("for") == "morale" and spot.hurts(spot.side)):
        return None
    earlier, positions = spot.entries[: spot.index], spot.game.positions
    idle = [
        index
        for index, entry in enumerate(earlier)
        if entry["type"] == "rally" and "dice" in entry
        if positions[index]["units"] == positions[index + 1]["units"]
    ]
    if not idle:
        return None
    index = spot.pick(idle)
    earlier[index] = changed(earlier[index], dice=None)
    return Cheat([claiming(spot.entry, result="pass")], 1, earlier=earlier)


@FAMILY.way(ONLY_STARTER_KIT)
def selection_by_name(spot):
    if not _is_selection(spot):
        return None
    return Cheat([{"type": "select", "units": spot.pick(units_of(spot.entry))}], 1)


@FAMILY.way(ONLY_STARTER_KIT)
def selection_by_name_on_the_others_behalf(spot):
    cheat = selection_by_name(spot)
    return cheat and cheat._replace(entries=[cheat.entries[0] | {"on_behalf": True}])


@FAMILY.way(ONLY_STARTER_KIT)
def selection_by_a_loss(spot):
    """He gives up a unit of his own choosing, where the dice should choose."""
    if not (_is_selection(spot) and spot.is_own("roll")):
        return None
    return Cheat([{"type": "lose", "units": spot.pick(units_of(spot.entry))}], 1)


@FAMILY.way(ONLY_STARTER_KIT)
def selection_left_half_rolled(spot):
    if not (_is_selection(spot) and spot.is_own("roll") and (heading := spot.next_heading())):
        return None
    first = changed(spot.entry, units=units_of(spot.entry)[0], dice=spot.entry["dice"][:1])
    return _in_place_of_the_rolls(spot, first, heading)


@FAMILY.way(ONLY_STARTER_KIT)
def enemy_lost_in_place_of_its_check(spot):
    is_check = spot.entry["type"] == "roll" and spot.entry.get("for") == "morale"
    if not is_check or spot.side_of(spot.entry) != spot.enemy:
        return None
    loss = {"type": "lose", "units": spot.entry["units"]}
    return Cheat([loss | {"on_behalf": True} if spot.seal else loss], 1)
