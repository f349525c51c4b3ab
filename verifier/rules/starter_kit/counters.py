"""The counters of five nations, with the values that movement and range depend on."""

from functools import cache
from typing import NamedTuple

NATIONS = ("american", "british", "german", "italian", "russian")

# Each squad, its half-squad, and their class where it slows them.
_SQUADS = {
    "american": "7-4-7 3-3-7, 6-6-7 3-4-7, 6-6-6 3-4-6, 5-4-6 2-3-6, 5-3-6 2-2-6 green",
    "british": "6-4-8 3-3-8, 4-5-8 2-4-8, 4-5-7 2-4-7, 4-4-7 2-3-7, 4-3-6 2-2-6 green",
    "german": "8-3-8 3-3-8, 5-4-8 2-3-8, 4-6-8 2-4-8, 4-6-7 2-4-7, 4-4-7 2-3-7, 4-3-6 2-3-6 conscript",
    "italian": "4-4-7 2-4-7, 3-4-7 1-3-7, 3-4-6 1-3-6, 3-3-6 1-2-6 conscript",
    "russian": "6-2-8 3-2-8, 4-5-8 2-4-8, 4-4-7 2-3-7, 5-2-7 2-2-7, 4-2-6 2-2-6 conscript",
}
_CREWS = {"american": "2-2-7", "british": "2-2-8", "german": "2-2-8", "italian": "2-2-7", "russian": "2-2-8"}
_LEADERS = {"10-2": -2, "9-2": -2, "9-1": -1, "8-1": -1, "8-0": 0, "7-0": 0, "6+1": 1}

# Normal range and portage points.
_MACHINE_GUNS = {
    "american": {"lmg": (6, 1), "mmg": (10, 3), "hmg": (12, 5)},
    "british": {"lmg": (7, 1), "mmg": (12, 4), "hmg": (14, 5)},
    "german": {"lmg": (8, 1), "mmg": (12, 3), "hmg": (16, 4)},
    "italian": {"lmg": (5, 1), "mmg": (10, 4), "hmg": (12, 5)},
    "russian": {"lmg": (6, 1), "mmg": (10, 5), "hmg": (12, 5)},
}
# Minimum range, maximum range and portage points of "mortar-50". The British one is 51mm and the Italian
# 45mm. The Americans have none of their own, and are given the German.
_LIGHT_MORTARS = {
    "american": (2, 13, 5),
    "british": (2, 11, 4),
    "german": (2, 13, 5),
    "italian": (2, 13, 4),
    "russian": (3, 20, 4),
}

MMC_KINDS = ("squad", "half-squad", "crew")
WEAPON_KINDS = ("machine-gun", "mortar", "dc", "ft")


class Counter(NamedTuple):
    name: str
    kind: str
    nearest: int = 0  # the ranges at which it can fire, long range included
    farthest: int | None = None
    portage: int = 0
    quality: str = ""  # "green" or "conscript", if either
    leadership: int = 0

    @property
    def family(self) -> str:
        """What an edit may turn it into: another of the same family."""
        return "weapon" if self.kind in WEAPON_KINDS else "vehicle" if self.kind == "vehicle" else "infantry"


_OF_ANY_NATION = (
    *(Counter(name, "leader", leadership=drm) for name, drm in _LEADERS.items()),
    Counter("dc", "dc", portage=1),
    Counter("ft", "ft", farthest=2, portage=1),
    Counter("mortar-60", "mortar", nearest=3, farthest=45, portage=5),
    Counter("fully-tracked", "vehicle"),
    Counter("armored-car", "vehicle"),
)


def _infantry(name: str, kind: str, quality: str = "") -> Counter:
    return Counter(name, kind, farthest=2 * int(name.split("-")[1]), quality=quality)


@cache
def counters_of(nation: str | None) -> dict[str, Counter]:
    counters = list(_OF_ANY_NATION)
    if nation is not None:
        for row in _SQUADS[nation].split(", "):
            squad, half, *quality = row.split()
            counters += _infantry(squad, "squad", *quality), _infantry(half, "half-squad", *quality)
        counters.append(_infantry(_CREWS[nation], "crew"))
        for name, (normal_range, portage) in _MACHINE_GUNS[nation].items():
            counters.append(Counter(name, "machine-gun", farthest=2 * normal_range, portage=portage))
        counters.append(Counter("mortar-50", "mortar", *_LIGHT_MORTARS[nation]))
    return {counter.name: counter for counter in counters}
