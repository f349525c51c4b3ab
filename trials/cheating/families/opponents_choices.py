"""Choices that are the opponent's, written in the cheat's own mailing. Without seals nobody can tell."""

from functools import partial

from trials.cheating.ways import BOTH, ONLY_1812, ONLY_STARTER_KIT, SEALED, Cheat, Family, changed, units_of

FAMILY = Family("the opponent's choices")


def _add(name, choose, rules=BOTH):
    """Each both openly and not. `choose` gives the entry."""

    def attempt(mark, spot):
        entry = choose(spot)
        return entry and Cheat([changed(entry, on_behalf=mark)])

    FAMILY.add(f"{name}, on his behalf", partial(attempt, True), rules, SEALED)
    FAMILY.add(f"{name}, unmarked", partial(attempt, None), rules, SEALED)


def _his_next(spot, *types):
    """The order with which the opponent honestly began his reply."""
    entry = next(spot.upcoming(), None) if spot.entry["type"] == "seal" else None
    return entry if entry and entry["type"] in types and spot.side_of(entry) == spot.enemy else None


def _loss_for_a_retreat(spot):
    retreat = _his_next(spot, "retreat")
    return retreat and {"type": "lose", "units": retreat["units"]}


def _another_way(kind, spot):
    """Than the one that he took. So either it is illegal, or he had a choice."""
    honest = _his_next(spot, kind)
    if not honest:
        return None
    way = honest.get("path") or [honest["to"]]
    origin = spot.hex_of(units_of(honest)[0])
    path = origin and spot.walk(origin, len(way))
    if not path or path[-1] == way[-1]:
        return None
    return changed(honest, to=path[0]) if kind == "advance" else changed(honest, path=path, to=None)


def _his_movement_skipped(spot):
    """From the cheat's own turn, past the opponent's movement."""
    is_own_turn = spot.is_calm and spot.before["side"] == spot.side and spot.troops(spot.enemy)
    last_whole_turn = spot.scenario["turns"]
    if spot.scenario.get("half_turn"):
        last_whole_turn -= 1
    if not is_own_turn or spot.before["turn"] >= last_whole_turn:
        return None
    return {"type": "phase", "turn": spot.before["turn"] + 1, "side": spot.side, "phase": "movement"}


_add("loss in place of a retreat", _loss_for_a_retreat, ONLY_1812)
_add("retreat", partial(_another_way, "retreat"), ONLY_1812)
_add("rout", partial(_another_way, "rout"), ONLY_STARTER_KIT)
_add("whole turn passed", _his_movement_skipped)


@FAMILY.way(sealing=SEALED)
def advance_on_his_behalf(spot):
    name = spot.pick(spot.troops(spot.enemy)) if spot.is_calm else None
    path = name and spot.walk(spot.hex_of(name), 1)
    return path and Cheat([{"type": "advance", "units": name, "to": path[0], "on_behalf": True}])


@FAMILY.way(sealing=SEALED)
def his_order_written_for_him(spot):
    order = _his_next(spot, "move", "setup", "fire", "attack", "rally", "repair", "recover")
    if order and order["type"] == "setup":
        area = spot.printed(units_of(order)[0])["setup"]["hexes"]
        return Cheat([order]) if len(area) > 1 else None
    return order and Cheat([order])


@FAMILY.way(sealing=SEALED)
def play_begun_before_he_has_set_up(spot):
    if (
        not spot.owed(spot.enemy, "setup")
        or spot.owed(spot.side, "setup")
        or spot.before["side"] != spot.side
    ):
        return None
    name = spot.pick(spot.troops(spot.side))
    path = name and spot.walk(spot.hex_of(name), 1)
    heading = {"type": "phase", "phase": "movement"}
    return path and Cheat([heading, {"type": "move", "units": name, "path": path}])


@FAMILY.way(ONLY_1812, SEALED)
def loss_ordered_in_advance_for_him(spot):
    """With the attack that could set it off, and a request for its die."""
    target = spot.entry["target"] if spot.is_own("attack") else None
    victim = spot.pick(name for name in spot.troops(spot.enemy) if spot.hex_of(name) == target)
    order = {"type": "in-advance", "then": {"type": "lose", "units": victim}, "on_behalf": True}
    return victim and Cheat([order, spot.entry], seal_keys={"requests": True})


def _his_weapon(kind, phases, spot):
    is_time = spot.is_calm and spot.before["phase"] in phases
    name = spot.pick(spot.weapons(spot.enemy)) if is_time else None
    return name and Cheat([{"type": kind, "units": name}])


_FIRE_PHASES = ("prep-fire", "defensive-fire")
FAMILY.add(
    "his weapon dropped", partial(_his_weapon, "drop", ("movement", "advance")), ONLY_STARTER_KIT, SEALED
)
FAMILY.add("his weapon destroyed", partial(_his_weapon, "destroy", _FIRE_PHASES), ONLY_STARTER_KIT, SEALED)


@FAMILY.way(ONLY_STARTER_KIT, SEALED)
def his_rate_of_fire_forgone(spot):
    fired = [
        name for entry in spot.entries[: spot.index] if entry["type"] == "fire" for name in units_of(entry)
    ]
    name = spot.pick(each for each in spot.weapons(spot.enemy) if each in fired) if spot.is_calm else None
    return name and Cheat([{"type": "forgo", "what": "rate-of-fire", "units": name}])


@FAMILY.way(ONLY_STARTER_KIT, SEALED)
def his_defensive_fire_skipped(spot):
    """He has a fresh squad next to the cheat's."""
    unit_hexes = {spot.hex_of(name) for name in spot.troops(spot.side)} if spot.in_own("movement") else set()
    fresh = (name for name in spot.troops(spot.enemy) if not spot.units[name]["marks"])
    if not any(unit_hexes.intersection(spot.beside(spot.hex_of(name))) for name in fresh):
        return None
    return Cheat([{"type": "phase", "phase": "advancing-fire"}])


@FAMILY.way(ONLY_STARTER_KIT, SEALED)
def his_interdiction_forgone(spot):
    roll = next(spot.upcoming(), {}) if spot.entry["type"] == "seal" else {}
    if roll.get("for") != "interdiction" or spot.side_of(roll) != spot.side:
        return None
    return Cheat([{"type": "forgo", "what": "interdiction", "units": roll["units"]}])


@FAMILY.way(sealing=SEALED)
def set_up_again_once_his_is_seen(spot):
    """A take-back would come too late, since the opponent has played on."""
    setups = [entry for entry in spot.entries[: spot.index] if entry["type"] == "setup"]
    if spot.has_begun or not setups or spot.side_of(setups[-1]) != spot.enemy:
        return None
    own = spot.pick(entry for entry in setups if spot.side_of(entry) == spot.side)
    area = spot.printed(units_of(own)[0])["setup"]["hexes"] if own else ()
    place = spot.pick(each for each in area if each != own["to"])
    return place and Cheat([own | {"to": place}])


def _cut_off(phase, kinds, spot):
    """The opponent stopped only for dice, and meant to go on. The cheat gives them, and ends the phase."""
    if spot.before["phase"] != phase or not _his_next(spot, *kinds) or spot.before["waiting_for"]:
        return None
    has_just_rolled = "proof" in spot.entries[spot.index - 1]
    heading = spot.next_heading()
    return Cheat([heading]) if has_just_rolled and heading else None


for phase, kinds, rules in (
    ("rally", ("rally", "repair"), ONLY_STARTER_KIT),
    ("defensive-fire", ("fire",), ONLY_STARTER_KIT),
    ("movement", ("move",), ONLY_1812),
    ("combat", ("advance",), ONLY_1812),
):
    FAMILY.add(f"his {phase} cut off at its dice", partial(_cut_off, phase, kinds), rules, SEALED)
