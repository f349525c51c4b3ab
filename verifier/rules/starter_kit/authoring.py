"""What an editor of scenarios must know of the Starter Kit."""

from collections.abc import Sequence
from types import MappingProxyType

from verifier.engine.authoring import Authoring, Remedy, StockCounter
from verifier.engine.entries import NOTHING, Raw
from verifier.errors import FaultError
from verifier.maps.hexmap import without_remarks
from verifier.rules.starter_kit.board_reading.model_names import name_of
from verifier.rules.starter_kit.deployment import TAKEN_ONLY_BY
from verifier.rules.starter_kit.gun_deployment import LISTS_OF_SIDES
from verifier.rules.starter_kit.units.arcs import FACING_KEYS, FACING_NAMES
from verifier.rules.starter_kit.units.counter_tray import CounterTray
from verifier.rules.starter_kit.units.counters import (
    GUN_KINDS,
    NATIONS,
    VEHICLE_KINDS,
    WEAPON_KINDS,
    Counter,
    Kind,
)
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.rules.starter_kit.units.printed import counters_of
from verifier.text.spelling import lowered

# A counter is in the first that has its kind.
_GROUPS = {
    "Squads": (Kind.SQUAD,),
    "Half-squads and crews": (Kind.HALF_SQUAD, Kind.CREW),
    "Leaders": (Kind.LEADER,),
    "Guns": GUN_KINDS,
    "Support weapons": WEAPON_KINDS,
    "Vehicles": VEHICLE_KINDS,
}
_ORDER = ("Squads", "Half-squads and crews", "Leaders", "Support weapons", "Guns", "Vehicles")
_NOUNS = {
    Kind.MACHINE_GUN: "machine gun",
    Kind.DC: "demolition charge",
    Kind.FT: "flamethrower",
    Kind.ATR: "anti-tank rifle",
}
_STEMS = {
    Kind.LEADER: "L",
    Kind.CREW: "C",
    Kind.MACHINE_GUN: "MG",
    Kind.MORTAR: "MTR",
    Kind.DC: "DC",
    Kind.FT: "FT",
    Kind.ATR: "AT",
    Kind.LAUNCHER: "AT",
    **dict.fromkeys(GUN_KINDS, "GUN"),
    **dict.fromkeys(VEHICLE_KINDS, "V"),
}
_NICKNAMES = {  # by how a counter's name begins
    "m4a": "Sherman",
    "m5a": "Stuart",
    "m8": "Greyhound",
    "pz-": "Panzer",
    "pz-vg": "Panther",
    "pz-vie": "Tiger",
    "pz-vib": "King Tiger",
    "jgdpz-38t": "Hetzer",
    "psw-234-2": "Puma",
    "is-2": "Stalin",
}
_FIRST_MP = 12  # of a vehicle with no values, until the author gives its own


def _in_words(nation: str | None, counter: Counter) -> str:
    kind = counter.kind
    if model := name_of(nation, counter.name):
        return model
    if kind in (Kind.SQUAD, Kind.HALF_SQUAD):
        return f"{counter.name} {counter.quality} {kind}"
    if kind in (Kind.CREW, Kind.LEADER):
        return f"{counter.name.removesuffix('-crew')} {kind}"
    if kind is Kind.MACHINE_GUN:
        return f"{counter.name.upper()} {_NOUNS[kind]}"
    if kind in (Kind.BARE_GUN, Kind.BARE_VEHICLE):
        return f"other {counter.name}"
    return _NOUNS.get(kind, counter.name.replace("-", " "))


def _stocked(nation: str | None, counter: Counter) -> StockCounter:
    group = next(name for name, kinds in _GROUPS.items() if counter.kind in kinds)
    needed = {"mp": _FIRST_MP} if counter.kind is Kind.BARE_VEHICLE else {}
    others = [name for start, name in _NICKNAMES.items() if counter.name.startswith(start)]
    if counter.kind in VEHICLE_KINDS:
        others.append("tank AFV")
    if counter.kind in GUN_KINDS:
        others.append("gun")
    values = {"counter": counter.name, **needed}
    return StockCounter(group, _in_words(nation, counter), values, " ".join(others))


class StarterKitAuthoring(Authoring):
    title = "ASL Starter Kit"
    grid = MappingProxyType({"numbering": "asl", "columns": 33, "rows": 10})  # one board
    sides = ("american", "german", *(each for each in NATIONS if each not in ("american", "german")))
    labels = MappingProxyType(
        {
            "counter": "Counter",
            "carried_by": "Held by",
            "facing": "Facing",
            "turret_facing": "Turret facing",
            "nationality": "Nationality",
            "status": "Starts",
            "marks": "Markers",
            "emplaced": "Emplaced",
            "mp": "Movement points",
            "ground_pressure": "Ground pressure",
            "unreliable": "Red MP",
            "date": "Date",
            "elr": "ELR",
            "friendly_edge": "Friendly edge",
            "hidden_infantry": "Squads that may set up hidden",
            "never_cower": "Never cowers",
            "no_capture_penalty": "Uses captured weapons without penalty",
            "leaders_direct_guns": "Leaders may direct guns",
            "grain_in_season": "Grain is in season",
            "orchard_in_leaf": "Orchards are in leaf",
            "hidden_guns": "Guns may set up hidden",
            "panzerfausts": "Panzerfaust shots",
            "vehicles_in_buildings": "Tanks may enter buildings",
            "late_entry": "Reinforcements may enter late",
            "british_cower": "British elite and first line units cower",
            "broken_behind_hedge": "Broken units keep a hedge's cover",
            "self_rally_beside_leader": "Self-rally beside a leader",
            "leader_loss_for_broken": "Broken units check for leader loss",
            "leader_creation_odds": "Odds count in leader creation",
        }
    )
    choice_labels = MappingProxyType({"cx": "CX", "dm": "DM", "good-order": "Good Order", "mmc": "multi-man"})
    examples = MappingProxyType({"date": "1944-07"})
    rare_keys = (
        *("nationality", "status", "marks", "emplaced", "mp", "ground_pressure", "unreliable", "elr"),
        *("british_cower", "broken_behind_hedge", "self_rally_beside_leader", "leader_loss_for_broken"),
        "leader_creation_odds",
    )
    remedies = MappingProxyType(
        {
            "missing-elr": Remedy("give the side its ELR under General"),
            "missing-edge": Remedy("give the side its friendly edge under General"),
            "missing-date": Remedy("give the date under General", ("options", "date")),
            "missing-facing": Remedy("select it, and choose its facing"),
            "no-crew": Remedy("put a crew in its hex, select the gun, and choose who holds it"),
            "no-carrier": Remedy("select it, and choose who holds it"),
            "bad-carrier": Remedy("select it, and choose who holds it"),
            "unknown-counter": Remedy("select the unit, and choose its counter or its nationality"),
            "out-of-date": Remedy("choose another counter, or correct the date"),
        }
    )
    options_by_side = ("elr", "friendly_edge", "hidden_infantry")
    options_listing_sides = ("never_cower", *LISTS_OF_SIDES)
    options_listing_units = ("never_cower",)
    objects_of_sides = ("advantage",)
    holder_key = "carried_by"
    stock_key = "nationality"
    facing_keys = FACING_KEYS
    facings = FACING_NAMES

    def stock(self, scenario: Raw, side: str, chosen: str | None) -> list[StockCounter]:
        nation = chosen or (side if side in NATIONS else None)
        own = scenario.get("counters", NOTHING)
        tray, counters = CounterTray(own), {}
        for name in (*counters_of(nation), *map(lowered, without_remarks(own))):
            try:
                counters[name] = _stocked(nation, tray.named(nation, name))
            except FaultError:  # one of the scenario's own that is faulty, or is another nation's
                continue
        return sorted(counters.values(), key=lambda each: _ORDER.index(each.group))

    def name_of(self, unit: Piece) -> str:
        return _in_words(unit.nation, unit.counter)

    def takes(self, unit: Piece, key: str) -> bool:
        if key in TAKEN_ONLY_BY:
            return TAKEN_ONLY_BY[key][1](unit)
        if key in ("status", "elr", "never_cower"):
            return unit.is_infantry
        return unit.is_weapon if key == self.holder_key else True

    def id_stem(self, unit: Piece) -> str:
        return _STEMS.get(unit.kind, "")

    def holders(self, unit: Piece, others: Sequence[Piece]) -> list[Piece]:
        def unlikeliness(other: Piece) -> tuple[bool, int, bool]:
            return other.is_leader, len(other.weapons), (other.kind is Kind.CREW) != (unit.kind in GUN_KINDS)

        able = (other for other in others if unit.is_weapon and other.is_infantry and other.side == unit.side)
        return sorted(able, key=unlikeliness)

    def kept_on_renaming(self, old: str, new: str) -> Raw:
        return {"nationality": old} if old in NATIONS and new not in NATIONS else NOTHING
