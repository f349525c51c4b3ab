"""The counters of five nations."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from typing import NamedTuple

NATIONS = ("american", "british", "german", "italian", "russian")


class Kind(StrEnum):
    SQUAD = "squad"
    HALF_SQUAD = "half-squad"
    CREW = "crew"
    LEADER = "leader"
    MACHINE_GUN = "machine-gun"
    MORTAR = "mortar"
    DC = "dc"
    FT = "ft"
    GUN = "gun"
    VEHICLE = "vehicle"


MMC_KINDS = (Kind.SQUAD, Kind.HALF_SQUAD, Kind.CREW)
WEAPON_KINDS = (Kind.MACHINE_GUN, Kind.MORTAR, Kind.DC, Kind.FT, Kind.GUN)


class Counter(NamedTuple):
    name: str
    kind: Kind
    firepower: int = 0
    range: int = 0  # normal range; a mortar's longest
    minimum_range: int = 0
    morale: int = 0
    broken_morale: int = 0
    quality: str = ""
    smoke: int = 0
    assault_fire: bool = False
    half_squad: str | None = None
    replacement: str | None = None  # on failing its ELR
    leadership: int = 0
    rate_of_fire: int = 0
    portage: int = 0
    breakdown: int = 12
    repair: int = 0
    calibre: int = 0
    is_tracked: bool = False

    @property
    def family(self) -> str:
        """What an edit may turn it into: another of the same family."""
        if self.kind in WEAPON_KINDS:
            return "weapon"
        return "vehicle" if self.kind is Kind.VEHICLE else "infantry"


# Squad, class, broken morale, smoke exponent, assault fire, half-squad, its broken morale, ELR replacement.
_SQUADS = {
    "american": (
        ("7-4-7", "elite", 8, 3, True, "3-3-7", 7, None),
        ("6-6-7", "elite", 8, 3, True, "3-4-7", 7, "6-6-6"),
        ("6-6-6", "first-line", 8, 3, True, "3-4-6", 7, "5-4-6"),
        ("5-4-6", "second-line", 7, 2, True, "2-3-6", 6, "5-3-6"),
        ("5-3-6", "green", 7, 2, True, "2-2-6", 6, None),
    ),
    "british": (
        ("6-4-8", "elite", 8, 2, True, "3-3-8", 7, None),
        ("4-5-8", "elite", 8, 2, False, "2-4-8", 7, "4-5-7"),
        ("4-5-7", "first-line", 7, 2, False, "2-4-7", 6, "4-4-7"),
        ("4-4-7", "second-line", 7, 0, False, "2-3-7", 6, "4-3-6"),
        ("4-3-6", "green", 6, 0, False, "2-2-6", 5, None),
    ),
    "german": (
        ("8-3-8", "elite", 8, 3, True, "3-3-8", 7, None),
        ("5-4-8", "elite", 8, 2, True, "2-3-8", 7, "4-4-7"),
        ("4-6-8", "elite", 8, 2, False, "2-4-8", 7, "4-6-7"),
        ("4-6-7", "first-line", 7, 1, False, "2-4-7", 6, "4-4-7"),
        ("4-4-7", "second-line", 7, 0, False, "2-3-7", 6, "4-3-6"),
        ("4-3-6", "conscript", 5, 0, False, "2-3-6", 4, None),
    ),
    "italian": (
        ("4-4-7", "elite", 7, 1, False, "2-4-7", 6, "3-4-6"),
        ("3-4-7", "first-line", 6, 0, False, "1-3-7", 5, "3-3-6"),
        ("3-4-6", "first-line", 5, 0, False, "1-3-6", 4, "3-3-6"),
        ("3-3-6", "conscript", 5, 0, False, "1-2-6", 4, None),
    ),
    "russian": (
        ("6-2-8", "elite", 8, 0, True, "3-2-8", 7, "5-2-7"),
        ("4-5-8", "elite", 8, 0, False, "2-4-8", 7, "4-4-7"),
        ("4-4-7", "first-line", 7, 0, False, "2-3-7", 6, "4-2-6"),
        ("5-2-7", "first-line", 7, 0, True, "2-2-7", 6, "4-2-6"),
        ("4-2-6", "conscript", 5, 0, False, "2-2-6", 4, None),
    ),
}
# With their broken morale.
_CREWS = {
    "american": ("2-2-7", 8),
    "british": ("2-2-8", 8),
    "german": ("2-2-8", 8),
    "italian": ("2-2-7", 7),
    "russian": ("2-2-8", 8),
}
# With their morale and modifier. Each is replaced by the next.
_LEADERS = (
    ("10-2", 10, -2),
    ("9-2", 9, -2),
    ("9-1", 9, -1),
    ("8-1", 8, -1),
    ("8-0", 8, 0),
    ("7-0", 7, 0),
    ("6+1", 6, 1),
)
# Firepower, range, rate of fire, portage points and breakdown number.
_FIFTY_CALIBRE = (8, 16, 3, 5, 12)
_MACHINE_GUNS = {
    "american": {
        "lmg": (2, 6, 1, 1, 11),
        "mmg": (4, 10, 2, 3, 12),
        "hmg": (6, 12, 3, 5, 12),
        "hmg-50": _FIFTY_CALIBRE,
    },
    "british": {"lmg": (2, 7, 1, 1, 12), "mmg": (4, 12, 2, 4, 12), "hmg": (6, 14, 3, 5, 12)},
    "german": {"lmg": (3, 8, 1, 1, 12), "mmg": (5, 12, 2, 3, 12), "hmg": (7, 16, 3, 4, 12)},
    "italian": {"lmg": (2, 5, 1, 1, 11), "mmg": (4, 10, 2, 4, 11), "hmg": (6, 12, 3, 5, 11)},
    "russian": {
        "lmg": (2, 6, 1, 1, 11),
        "mmg": (4, 10, 2, 5, 11),
        "hmg": (6, 12, 3, 5, 12),
        "hmg-50": _FIFTY_CALIBRE,
    },
}
_REPAIR = {"lmg": 1, "mmg": 2, "hmg": 3, "hmg-50": 2}
# Calibre, shortest and longest range, rate of fire, portage points and breakdown number.
_AMERICAN_MORTAR = (60, 3, 45, 3, 5, 12)
_GERMAN_MORTAR = (50, 2, 13, 3, 5, 12)
_SMALL_MORTARS = {  # what "mortar-50" means. The Americans have none of their own, and get the German
    "american": _GERMAN_MORTAR,
    "british": (51, 2, 11, 2, 4, 12),
    "german": _GERMAN_MORTAR,
    "italian": (45, 2, 13, 2, 4, 11),
    "russian": (50, 3, 20, 3, 4, 12),
}
# Their fire is not judged. The light ones are carried like any weapon.
_GUNS = {"atr": 1, "bazooka": 1, "panzerschreck": 1, "piat": 1, "mortar-81": 0, "mortar-82": 0, "gun": 0}


def _infantry(name: str, kind: Kind, quality: str, broken_morale: int) -> Counter:
    firepower, normal_range, morale = map(int, name.split("-"))
    return Counter(name, kind, firepower, normal_range, 0, morale, broken_morale, quality)


def _mortar(name: str, values: tuple[int, ...]) -> Counter:
    calibre, shortest, longest, rate, portage, breakdown = values
    return Counter(name, Kind.MORTAR, 0, longest, shortest)._replace(
        rate_of_fire=rate, portage=portage, breakdown=breakdown, repair=1, calibre=calibre
    )


def _of_any_nation() -> Iterator[Counter]:
    successors = [*(name for name, _, _ in _LEADERS[1:]), None]
    for (name, morale, drm), successor in zip(_LEADERS, successors, strict=True):
        yield Counter(
            name, Kind.LEADER, morale=morale, broken_morale=morale, replacement=successor, leadership=drm
        )
    yield Counter("dc", Kind.DC, 30, 1, portage=1)
    yield Counter("ft", Kind.FT, 24, 1, portage=1, breakdown=10)
    yield _mortar("mortar-60", _AMERICAN_MORTAR)
    for name, portage in _GUNS.items():
        yield Counter(name, Kind.GUN, portage=portage, repair=2 if name == "piat" else 1)
    yield Counter("fully-tracked", Kind.VEHICLE, is_tracked=True)
    yield Counter("armored-car", Kind.VEHICLE)


def _of_nation(nation: str) -> Iterator[Counter]:
    halves = {row[0]: row[5] for row in _SQUADS[nation]}
    for squad, quality, broken, smoke, assault_fire, half, half_broken, successor in _SQUADS[nation]:
        yield _infantry(squad, Kind.SQUAD, quality, broken)._replace(
            smoke=smoke, assault_fire=assault_fire, half_squad=half, replacement=successor
        )
        yield _infantry(half, Kind.HALF_SQUAD, quality, half_broken)._replace(
            replacement=successor and halves[successor]
        )
    crew, broken = _CREWS[nation]
    yield _infantry(crew, Kind.CREW, "elite", broken)
    for name, (firepower, normal_range, rate, portage, breakdown) in _MACHINE_GUNS[nation].items():
        yield Counter(name, Kind.MACHINE_GUN, firepower, normal_range)._replace(
            rate_of_fire=rate, portage=portage, breakdown=breakdown, repair=_REPAIR[name]
        )
    small = _mortar("mortar-50", _SMALL_MORTARS[nation])
    yield small
    yield small._replace(name=f"mortar-{small.calibre}")


@cache
def counters_of(nation: str | None) -> dict[str, Counter]:
    counters = list(_of_any_nation())
    if nation:
        counters += _of_nation(nation)
    return {counter.name: counter for counter in counters}
