"""What is shown on the counter of a weapon, a gun or a vehicle."""

from verifier.engine.evidence import Face
from verifier.rules.starter_kit.units.counters import Counter, Kind

_SHORT_NAMES = {"bazooka": "BAZ", "panzerschreck": "PSK"}


def weapon_face(counter: Counter) -> Face:
    if counter.kind is Kind.MORTAR:
        return Face(counter.kind, f"{counter.calibre} mm")
    if counter.kind is Kind.MACHINE_GUN:
        return Face(counter.kind, f"{counter.name.upper()} {counter.firepower}-{counter.range}")
    if counter.kind is Kind.LAUNCHER:
        return Face(counter.kind, _SHORT_NAMES.get(counter.name.partition("-")[0], counter.name.upper()))
    return Face(counter.kind, counter.name.upper())


def gun_face(counter: Counter, facing: int | None) -> Face:
    values = counter.gun_name if counter.kind is Kind.GUN else counter.name.upper()
    return Face(Kind.MORTAR if counter.is_mortar else Kind.GUN, values, facing)


def main_armament(counter: Counter) -> str:
    return counter.gun_name if counter.calibre else "MG"


def vehicle_face(counter: Counter, mp: int, facing: int | None, turret_facing: int | None) -> Face:
    symbol = "fully-tracked" if counter.is_tracked else "armored-car"
    if counter.kind is Kind.BARE_VEHICLE:
        return Face(symbol, f"{mp} MP", facing)
    front, side = counter.hull.armour
    return Face(symbol, f"{main_armament(counter)} {front}/{side}", facing, turret_facing)
