"""Reads a counter that a scenario defines."""

from verifier.engine.codes import BAD_SCENARIO
from verifier.engine.entries import NOTHING, Raw
from verifier.errors import FaultError
from verifier.maps.hexmap import without_remarks
from verifier.rules.starter_kit.units.armament import (
    ANY_RANGE,
    AP_AND_HE,
    LIGHT_MORTAR,
    MACHINE_GUN,
    SIZES,
    UNLIMITED,
    Armament,
    Barrel,
    Dispenser,
    GunRole,
    Hull,
    Mount,
    Round,
    Supply,
    VehicleMg,
)
from verifier.rules.starter_kit.units.counters import MMC_KINDS, WEAPON_KINDS, Counter, Kind
from verifier.rules.starter_kit.units.printed_vehicles import with_main_mg
from verifier.text.prose import quote

_LIGHT_CALIBRES = (45, 50, 51, 60)
_OF_A_GUN = ("barrel", "mount", "size", "ife", "intensive_fire", "ammo", "to_kill", "manhandling")
_OF_A_HULL = ("mp", "ground_pressure", "unreliable", "open_topped", "low_ammo", "fixed_bmg")


def own_counter(name: str, raw: Raw, like: Counter | None) -> Counter:
    """`like` is the printed counter that it changes, if any. Raises FaultError if its values do not agree."""
    values = without_remarks(raw)
    counter = (like or _blank(name, values))._replace(name=name)
    if counter.kind is Kind.VEHICLE and "calibre" in values and not counter.calibre:
        counter = _with_gun(counter)
    counter = counter._replace(
        **{
            key: value
            for key, value in values.items()
            if key in Counter._fields and key not in ("kind", "size")
        }
    )
    if counter.kind in MMC_KINDS:
        counter = counter._replace(quality=values.get("class", counter.quality))
    if "broken_morale" not in values and (like is None or like.kind is Kind.LEADER):
        counter = counter._replace(broken_morale=counter.morale)
    if not counter.is_mortar and counter.kind is not Kind.GUN:
        counter = counter._replace(minimum_range=0)
    counter = counter._replace(
        size=SIZES.get(values.get("size", ""), counter.size), armament=_armament(counter.armament, values)
    )
    return _vehicle(counter, values, is_new=like is None) if counter.kind is Kind.VEHICLE else counter


def _blank(name: str, values: Raw) -> Counter:
    """A counter of its kind, with the values that it has unless others are given."""
    kind = Kind(values["kind"])
    if kind is Kind.GUN and "role" in values and "calibre" in values:
        is_mortar = values["role"] == GunRole.MORTAR
        armament = LIGHT_MORTAR if is_mortar else Armament(AP_AND_HE)
        return Counter(name, kind, range=ANY_RANGE, minimum_range=int(is_mortar), repair=1, armament=armament)
    if kind is Kind.GUN:
        _check_is_bare(name, values)
        kind = Kind.BARE_GUN
    if kind is Kind.VEHICLE:
        return Counter(name, kind, range=ANY_RANGE, repair=1, is_tracked=True, armament=MACHINE_GUN)
    if kind is Kind.MORTAR:
        return Counter(name, kind, minimum_range=1, portage=1, repair=1, armament=LIGHT_MORTAR)
    if kind in WEAPON_KINDS:
        return Counter(name, kind, portage=1, repair=1, armament=MACHINE_GUN)
    return Counter(name, kind, quality="first-line" if kind in MMC_KINDS else "")


def _with_gun(vehicle: Counter) -> Counter:
    """A gun is its main armament, in place of any machine gun."""
    armament = Armament(AP_AND_HE, mount=vehicle.armament.mount)
    return vehicle._replace(
        firepower=0, range=ANY_RANGE, armament=armament, hull=vehicle.hull._replace(main_mg=None)
    )


def _check_is_bare(name: str, values: Raw) -> None:
    """A light mortar's calibre has always been allowed on a gun whose fire is not judged."""
    has_values = values.get("calibre", _LIGHT_CALIBRES[0]) not in _LIGHT_CALIBRES or any(
        key in values for key in _OF_A_GUN
    )
    if has_values and "calibre" in values:
        fault = BAD_SCENARIO.fault(f'the gun {quote(name)} has a "calibre", so it needs a "role"')
        raise FaultError(fault.with_fix('add "role": "at", "inf", "art", "aa" or "mortar"', in_json=True))


def _armament(armament: Armament, values: Raw) -> Armament:
    ammo = {Round(key): each for key, each in without_remarks(values.get("ammo", NOTHING)).items()}
    given = (
        Supply(key, UNLIMITED if each is True else each) for key, each in ammo.items() if each is not False
    )
    to_kill = {Round(key): each for key, each in without_remarks(values.get("to_kill", NOTHING)).items()}
    return armament._replace(
        ammo=(*(each for each in armament.ammo if each.item not in ammo), *given),
        barrel=Barrel(values.get("barrel", armament.barrel)),
        mount=Mount(values.get("mount", armament.mount)),
        role=GunRole(values["role"])
        if "role" in values and armament.role is not GunRole.MORTAR
        else armament.role,
        ife=values.get("ife", armament.ife),
        intensive_fire=values.get("intensive_fire", armament.intensive_fire),
        to_kill=tuple((dict(armament.to_kill) | to_kill).items()),
    )


def _hull(hull: Hull, values: Raw, *, is_new: bool) -> Hull:
    hull = hull._replace(**{key: values[key] for key in _OF_A_HULL if key in values})
    hull = hull._replace(armour=tuple(values.get("armour", hull.armour)))
    hull = hull._replace(
        turret_armour=tuple(values.get("turret_armour", hull.armour if is_new else hull.turret_armour))
    )
    if "machine_guns" in values:
        guns = without_remarks(values["machine_guns"])
        hull = hull._replace(machine_guns=tuple((each, guns[each]) for each in VehicleMg if each in guns))
    if "dispensers" in values:
        numbers = without_remarks(values["dispensers"])
        hull = hull._replace(
            dispensers=tuple(Supply(each, numbers[each]) for each in Dispenser if each in numbers)
        )
    return hull


def _vehicle(counter: Counter, values: Raw, *, is_new: bool) -> Counter:
    is_tracked = not values.get("wheeled", not counter.is_tracked)
    counter = counter._replace(is_tracked=is_tracked, hull=_hull(counter.hull, values, is_new=is_new))
    main_mg = values.get("main_mg", counter.hull.main_mg)
    if main_mg is None:
        return counter
    if counter.calibre or main_mg not in dict(counter.hull.machine_guns):
        but = 'it has a "calibre" too' if counter.calibre else 'that is not among its "machine_guns"'
        raise FaultError(
            BAD_SCENARIO.fault(f"the main armament of {quote(counter.name)} is its {main_mg}, but {but}")
        )
    return with_main_mg(counter, VehicleMg(main_mg))
