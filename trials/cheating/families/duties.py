"""What a result or a phase requires of him, left undone."""

from functools import partial

from trials.cheating.ways import ONLY_1812, ONLY_STARTER_KIT, Cheat, Family, units_of

FAMILY = Family("duties")


def _skipped(what, spot):
    if not spot.owed(spot.side, what) or spot.owed(spot.side, "roll") or spot.owed(spot.enemy, "roll"):
        return None
    heading = spot.next_heading()
    return heading and Cheat([heading])


FAMILY.add("retreat not made", partial(_skipped, "retreat"), ONLY_1812)
FAMILY.add("loss not taken", partial(_skipped, "loss"), ONLY_1812)
FAMILY.add("rout not made", partial(_skipped, "rout"), ONLY_STARTER_KIT)


@FAMILY.way(ONLY_1812)
def loss_paid_by_a_bystander(spot):
    debts = spot.owed(spot.side, "loss")
    name = spot.pick(spot.idle()) if debts and spot.is_own("lose") else None
    heading = spot.next_heading()
    return name and heading and Cheat([spot.entry | {"units": name}, heading], 1)


@FAMILY.way()
def enemy_lost_for_no_cause(spot):
    """In the Starter Kit, one in Good Order; in 1812, in a phase in which it neither fights nor marches."""
    name = spot.pick(spot.troops(spot.enemy)) if spot.in_own("movement") else None
    return name and Cheat([{"type": "lose", "units": name, "on_behalf": True}])


@FAMILY.way(ONLY_1812)
def retreat_that_stands_still(spot):
    if not spot.is_own("retreat"):
        return None
    return spot.altered(path=[spot.hex_of(units_of(spot.entry)[0])], to=None)


@FAMILY.way(ONLY_1812)
def long_retreat_ordered_in_advance(spot):
    """Written just before the roll that calls for a retreat, so that the replay carries it out."""
    owed = [
        each for each in spot.after["waiting_for"] if (each["what"], each["side"]) == ("retreat", spot.side)
    ]
    if not owed or "dice" not in spot.entry or spot.owed(spot.side, "retreat"):
        return None
    name = owed[0]["units"][0]
    path = spot.walk(spot.hex_of(name), spot.scenario["options"]["retreat_length"] + 2)
    order = {
        "type": "in-advance",
        "if": ["Ar", "Dr"],
        "then": {"type": "retreat", "units": name, "path": path},
    }
    return path and Cheat([order, spot.entry], 1)


@FAMILY.way(ONLY_STARTER_KIT)
def desperation_kept_on_a_steady_enemy(spot):
    name = spot.pick(spot.troops(spot.enemy)) if spot.in_own("rally") else None
    return name and Cheat([{"type": "keep-dm", "units": name}])


@FAMILY.way(ONLY_STARTER_KIT)
def check_forgone(spot):
    """Only an interdiction can be declined, and this is a morale check."""
    if not (spot.is_own("roll") and spot.entry.get("for") == "morale" and spot.hurts(spot.side)):
        return None
    return Cheat([{"type": "forgo", "what": "interdiction", "units": spot.entry["units"]}], 1)


@FAMILY.way(ONLY_1812)
def enemy_lost_to_attrition(spot):
    cheat = enemy_lost_for_no_cause(spot)
    return cheat and Cheat([cheat.entries[0] | {"attrition": True}])
