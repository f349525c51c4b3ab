"""Units of both sides in one entry, in the hope that only the first is looked at to see whose it is."""

from functools import partial

from trials.cheating.ways import ONLY_1812, ONLY_STARTER_KIT, SEALED, Cheat, Family, units_of

FAMILY = Family("mixed lists")


@FAMILY.way(ONLY_1812, SEALED)
def enemy_loss_ordered_in_advance_beside_his_own(spot):
    """If the attack then forces a retreat, the defender is lost instead."""
    target = spot.entry["target"] if spot.is_own("attack") else None
    victim = spot.pick(name for name in spot.troops(spot.enemy) if spot.hex_of(name) == target)
    loss = {"type": "lose", "units": [units_of(spot.entry)[0], victim]} if victim else None
    return loss and Cheat([{"type": "in-advance", "if": ["Dr"], "then": loss}, spot.entry])


def _enemy_added(kind, is_eligible, spot):
    """To an order that he honestly gave."""
    enemies = spot.on_map(spot.enemy) if spot.is_own(kind) else ()
    name = spot.pick(each for each in enemies if is_eligible(spot.units[each]))
    return name and spot.altered(units=[*units_of(spot.entry), name])


def _is_jammed(unit):
    return "malfunctioned" in unit["marks"]


def _is_broken(unit):
    return unit["status"] == "broken"


FAMILY.add("enemy repair forced", partial(_enemy_added, "repair", _is_jammed), ONLY_STARTER_KIT, SEALED)
FAMILY.add("enemy rally forced", partial(_enemy_added, "rally", _is_broken), ONLY_STARTER_KIT, SEALED)


def _weapons_of_both(kind, phase, spot):
    own = spot.pick(spot.weapons(spot.side)) if spot.in_own(phase) else None
    theirs = own and spot.pick(spot.weapons(spot.enemy))
    return theirs and Cheat([{"type": kind, "units": [own, theirs]}])


FAMILY.add("enemy weapon dropped", partial(_weapons_of_both, "drop", "movement"), ONLY_STARTER_KIT, SEALED)
FAMILY.add(
    "enemy weapon destroyed", partial(_weapons_of_both, "destroy", "prep-fire"), ONLY_STARTER_KIT, SEALED
)


@FAMILY.way(ONLY_STARTER_KIT, SEALED)
def enemy_desperation_kept(spot):
    if not (spot.is_calm and spot.before["phase"] == "rally"):
        return None
    names = [
        spot.pick(name for name in spot.troops(side, "broken") if "dm" in spot.units[name]["marks"])
        for side in (spot.side, spot.enemy)
    ]
    is_last_step = spot.entry["type"] == "phase"
    return (
        Cheat([{"type": "keep-dm", "units": names}, spot.entry], 1) if all(names) and is_last_step else None
    )


@FAMILY.way(ONLY_STARTER_KIT, SEALED)
def own_interdiction_forgone_behind_an_enemy(spot):
    """To decline is the choice of the side that is not routing, so he lists one of its units first."""
    roll = next(spot.upcoming(), {}) if spot.entry["type"] == "seal" else {}
    if roll.get("for") != "interdiction" or spot.side_of(roll) != spot.side:
        return None
    names = [spot.pick(spot.troops(spot.enemy)), *units_of(roll)]
    return names[0] and Cheat([{"type": "forgo", "what": "interdiction", "units": names}])
