"""Slips of the pen, in either rule set. The rest of the log is as the players wrote it."""

from trials.planting.ways import MISWRITTEN, Change, register
from verifier.hexes.coordinates import adjacent

WAYS = []
plants = register(WAYS, ("1812", "aslsk"), MISWRITTEN)

_HOME_PHASES = {"move": "movement", "attack": "combat", "advance": "advance"}  # of the side whose turn it is
_SHARED_PHASES = ("rally", "rout", "close-combat")  # each is also a type of entry
_FIRE_PHASES = {"prep-fire": True, "advancing-fire": True, "movement": False, "defensive-fire": False}


@plants("schema")
def misspelt_key(spot):
    return spot.altered(claims=None, cliams=spot.entry["claims"]) if "claims" in spot.entry else None


@plants("unknown-unit")
def misspelt_unit(spot):
    if units := spot.units():
        return spot.altered(units=[f"{units[0].id}?", *(unit.id for unit in units[1:])])
    return None


@plants("unknown-hex")
def misspelt_hex(spot):
    if "path" in spot.entry:
        path = list(spot.entry["path"])
        path[spot.dice.randrange(len(path))] = "Z99"
        return spot.altered(path=path)
    return next((spot.altered(**{key: "Z99"}) for key in ("to", "target") if key in spot.entry), None)


@plants("unknown-side")
def misspelt_side(spot):
    return spot.altered(side=spot.entry["side"][:-1]) if "side" in spot.entry else None


@plants("phase-order")
def stale_heading(spot):
    now = spot.game.now
    if now.turn > 1 and not spot.game.ending:
        return Change([{"type": "phase", **now._asdict(), "turn": now.turn - 1}])
    return None


@plants("phase-order")
def heading_with_an_old_turn(spot):
    if "turn" in spot.entry and spot.game.now.turn > 1:
        return spot.altered(turn=spot.game.now.turn - 1)
    return None


def _code_without_heading(spot):
    """What the entry after a heading would earn in the phase before."""
    if spot.entry["type"] != "phase":
        return None
    now, entry, is_1812 = spot.game.now, spot.following, spot.game.scenario.document["rules"] == "1812"
    kind = entry["type"]
    if kind in _SHARED_PHASES:
        return "wrong-phase" if now.phase != kind else None
    if kind not in ("fire", *_HOME_PHASES) or (kind == "advance" and is_1812):
        return None
    units = spot.units(entry)
    own_turn = units[0].side == now.side
    if kind != "fire":
        return "wrong-side" if not own_turn else "wrong-phase" if now.phase != _HOME_PHASES[kind] else None
    if units[0].kind == "dc":
        return None
    if now.phase == "movement" and not own_turn:
        return None if entry["target"] in map(spot.game.where, spot.game.moving) else "no-target"
    if _FIRE_PHASES.get(now.phase, True) != own_turn:
        return "wrong-side"
    return None if now.phase in _FIRE_PHASES else "wrong-phase"


for _code, _only in (("wrong-side", ()), ("wrong-phase", ()), ("no-target", [("aslsk",)])):

    @plants(_code, *_only)
    def forgotten_heading(spot, code=_code):
        return Change([], 1) if _code_without_heading(spot) == code else None


@plants("no-target")
def mistyped_target(spot):
    if spot.entry["type"] not in ("attack", "fire"):
        return None
    if any(getattr(unit, "kind", None) in ("mortar", "dc") for unit in spot.units()):
        return None  # these need no target
    empty = [name for place, name in spot.game.names.items() if not spot.game.position.at(place)]
    return spot.altered(target=spot.dice.choice(empty))


@plants("not-adjacent")
def hex_left_out(spot):
    path, hexes = spot.entry.get("path", ()), spot.game.grid.hexes
    if spot.entry["type"] != "move" or len(path) < 3 or not all(name in hexes for name in path):
        return None
    gone = spot.dice.randrange(1, len(path) - 1)
    if adjacent(hexes[path[gone - 1]], hexes[path[gone + 1]]) or spot.following["type"] == "roll":
        return None
    return spot.altered(path=[*path[:gone], *path[gone + 1 :]])


@plants("claim-mismatch")
def wrong_figure(spot):
    claims = spot.entry.get("claims", {})
    if keys := [key for key, value in claims.items() if type(value) in (int, float)]:
        key = spot.dice.choice(keys)
        return spot.altered(claims=claims | {key: claims[key] + 3})  # more than a hedge could explain
    return None


@plants("claim-mismatch")
def wrong_winner(spot):
    if spot.entry.get("reason") == "completed" and "winner" in spot.entry:
        return spot.altered(winner=spot.game.opponent(spot.entry["winner"]))
    return None


@plants("not-due")
def roll_written_twice(spot):
    is_last = spot.entry["type"] == "roll" and spot.following["type"] not in ("roll", "select", "forgo")
    return Change([spot.entry], faulty=1) if is_last else None


@plants("bad-protest")
def groundless_protest(spot):
    if spot.entry["type"] == "move":
        protest = {"type": "protest", "entry": spot.index + 1, "code": "move-allowance"}
        return Change([spot.entry, protest], 1, faulty=1)
    return None
