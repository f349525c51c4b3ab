"""Advice on a scenario's guns and armour: whatever would leave play unchecked, or is likely a slip."""

from collections.abc import Iterator

from verifier.engine.entries import Raw
from verifier.engine.position import ids
from verifier.findings import Fault, Rule
from verifier.maps.hexmap import without_remarks
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.supplies import month_text
from verifier.rules.starter_kit.units.armament import Round
from verifier.rules.starter_kit.units.counters import BARE_KINDS, Kind
from verifier.rules.starter_kit.units.pieces import Piece, armour_in, carrier_of
from verifier.rules.starter_kit.units.printed_guns import first_heat
from verifier.text.prose import quote

_ONLY_ADVICE = " This is advice to an author, which a log does not show."

MISSING_FACING = Rule(
    "missing-facing",
    "warning",
    "Starter Kit 3.2.4 and 7.1",
    "A gun or a vehicle starts on the map with no facing. Its player could choose one late, and a hit on it "
    "may be taken on trust." + _ONLY_ADVICE,
    "T starts in C6 with no facing, so its arc and its front are not known",
)
NO_CREW = Rule(
    "no-crew",
    "warning",
    "Starter Kit 6",
    "Nobody can fire a gun, or it is held by a squad or half-squad though its side has a crew to spare."
    + _ONLY_ADVICE,
    "nobody mans G, so it cannot fire until it is recovered",
)
OUT_OF_DATE = Rule(
    "out-of-date",
    "warning",
    "Starter Kit 4.4 and 6.2",
    "A weapon, or the HEAT of a scenario's own gun, was not yet in service at the scenario's date."
    + _ONLY_ADVICE,
    "P is a panzerschreck, which came into service in 1943-09, but the date is 1943-06",
)
MISSING_DATE = Rule(
    "missing-date",
    "warning",
    "the scenario's date",
    "The scenario has no date, though ammunition, Panzerfausts or the numbers to hit turn on it."
    + _ONLY_ADVICE,
    "the scenario has no date, so the dated ammunition or smoke of T would be taken on trust",
)
MISSING_EDGE = Rule(
    "missing-edge",
    "warning",
    "Starter Kit 7.10",
    "A side has vehicles but no friendly edge, so the way home of one that is recalled cannot be checked."
    + _ONLY_ADVICE,
    "german has no friendly edge, so the way home of T would not be checked after a recall",
)
BARE_COUNTER = Rule(
    "bare-counter",
    "warning",
    "the scenario's counters",
    "A gun or a vehicle has a counter with no values, so its combat is taken on trust." + _ONLY_ADVICE,
    'G is a "gun", which has no values, so its combat would be taken on trust',
)
GUN_RULES = (MISSING_FACING, NO_CREW, OUT_OF_DATE, MISSING_DATE, MISSING_EDGE, BARE_COUNTER)

_IN_SERVICE = {
    "bazooka": 4211,
    "bazooka-43": 4211,
    "bazooka-44": 4401,
    "bazooka-45": 4501,
    "piat": 4304,
    "panzerschreck": 4309,
}
_WITH_VALUES = (Kind.GUN, Kind.VEHICLE)

Listed = dict[Piece, tuple[int, Raw]]  # each unit's place in the scenario's list, and what is written there


def gun_lints(game: StarterKitGame) -> list[Iterator[Fault]]:
    written = zip(game.scenario.deployments, game.scenario.document["units"], strict=True)
    listed = {
        piece: (index, raw)
        for index, (deployment, raw) in enumerate(written)
        if (piece := game.position.units.get(deployment.id))
    }
    lints = (_missing_facings, _missing_crews, _out_of_date, _missing_date, _missing_edges, _bare_counters)
    return [lint(game, listed) for lint in lints]


def _missing_facings(game: StarterKitGame, listed: Listed) -> Iterator[Fault]:
    """One that is set up or enters later gets its facing then."""
    for piece, (index, raw) in listed.items():
        if piece.kind in _WITH_VALUES and piece.hex is not None and "facing" not in raw:
            message = (
                f"{piece.id} starts in {game.where(piece)} with no facing, "
                "so its arc and its front are not known"
            )
            fault = MISSING_FACING.fault(message, ("units", index, "counter"), unit=piece.id)
            yield fault.with_fix(
                'add "facing", with the two hexes ahead or a corner such as "north-east"', in_json=True
            )


def _missing_crews(game: StarterKitGame, listed: Listed) -> Iterator[Fault]:
    spare = {unit.side: unit for unit in reversed(listed) if unit.kind is Kind.CREW and not unit.weapons}
    for gun, (index, raw) in listed.items():
        holder, crew = carrier_of(gun), spare.get(gun.side)
        if gun.kind is not Kind.GUN or (holder is None and "carried_by" in raw):  # that has its own error
            continue
        if holder is None:
            message = f"nobody mans {gun.id}, so it cannot fire until it is recovered"
        elif holder.is_leader:
            message = f"{gun.id} is held by the leader {holder.id}, who cannot fire it"
        elif holder.kind is not Kind.CREW and crew and crew.hex is not None and crew.hex == holder.hex:
            message = (
                f"{gun.id} is held by {holder.id}, which fires it badly, though the crew {crew.id} is there"
            )
        else:
            continue
        key = next((key for key in ("carried_by", "hex", "setup", "enters") if key in raw), "counter")
        fault = NO_CREW.fault(message, ("units", index, key), unit=gun.id)
        yield fault.with_fix(
            f'write "carried_by"{f": {quote(crew.id)}" if crew else " and the id of a crew"}', in_json=True
        )


def _out_of_date(game: StarterKitGame, listed: Listed) -> Iterator[Fault]:
    """A printed gun has its rounds only at their dates, so that needs no advice."""
    if game.date is None:
        return
    for piece, (index, _) in listed.items():
        counter = piece.counter
        if piece.kind is Kind.LAUNCHER:
            first, what = _IN_SERVICE.get(counter.name, 0), f"is a {counter.name}"
            fix = "give it a weapon of that date"
        elif piece.kind in _WITH_VALUES and any(
            each.item is Round.HEAT and not each.is_dated for each in counter.armament.ammo
        ):
            first, what = first_heat(piece.nation), "has HEAT"
            fix = 'give its counter "ammo": {"heat": false}'
        else:
            continue
        if game.date < first:
            message = (
                f"{piece.id} {what}, which came into service in {month_text(first)}, "
                f"but the date is {month_text(game.date)}"
            )
            fault = OUT_OF_DATE.fault(message, ("units", index, "counter"), unit=piece.id)
            yield fault.with_fix(f'{fix}, or correct the "date"', in_json=True)


def _missing_date(game: StarterKitGame, listed: Listed) -> Iterator[Fault]:
    heavy = [piece for piece in listed if piece.kind in _WITH_VALUES]
    if game.date is not None or not heavy:
        return
    turning_on_it: dict[str, list[Piece]] = {
        "the dated ammunition or smoke of {} would be taken on trust": [
            piece
            for piece in heavy
            if any(each.is_dated for each in (*piece.counter.armament.ammo, *piece.counter.hull.dispensers))
        ],
        "{} would use the black numbers to hit, which Americans have only from 1944": [
            piece
            for piece in heavy
            if piece.nation == "american" and piece.counter.calibre and not piece.counter.is_mortar
        ],
        "there would be no Panzerfaust to fire at {}": [
            vehicle
            for vehicle in armour_in(heavy)
            if "panzerfausts" not in game.options
            and any(
                unit.is_infantry and unit.nation == "german" and unit.side != vehicle.side for unit in listed
            )
        ],
    }
    if found := {words: pieces for words, pieces in turning_on_it.items() if pieces}:
        first = min(listed[piece][0] for pieces in found.values() for piece in pieces)
        effects = "; and ".join(words.format(ids(pieces)) for words, pieces in found.items())
        fault = MISSING_DATE.fault(f"the scenario has no date, so {effects}", ("units", first, "counter"))
        yield fault.with_fix('give the year and month, as in "options": {"date": "1944-07"}', in_json=True)


def _missing_edges(game: StarterKitGame, listed: Listed) -> Iterator[Fault]:
    named = without_remarks(game.options.get("friendly_edge", {}))
    if len(game.friendly_edges) < len(named):  # a misspelt side has its own error
        return
    for index, side in enumerate(game.scenario.calendar.sides):
        vehicles = [vehicle for vehicle in armour_in(listed) if vehicle.side == side]
        if vehicles and side not in game.friendly_edges:
            message = (
                f"{side} has no friendly edge, "
                f"so the way home of {ids(vehicles)} would not be checked after a recall"
            )
            fix = f'give its own edge, as in "options": {{"friendly_edge": {{{quote(side)}: "west"}}}}'
            yield MISSING_EDGE.fault(message, ("sides", index)).with_fix(fix, in_json=True)


def _bare_counters(game: StarterKitGame, listed: Listed) -> Iterator[Fault]:
    for piece, (index, _) in listed.items():
        if piece.kind in BARE_KINDS:
            message = (
                f"{piece.id} is a {quote(piece.counter.name)}, which has no values, "
                "so its combat would be taken on trust"
            )
            fault = BARE_COUNTER.fault(message, ("units", index, "counter"), unit=piece.id)
            needs = '"armour"' if piece.is_vehicle else 'a "calibre"'
            yield fault.with_fix(
                f'name a printed counter, or define one with {needs} under "counters"', in_json=True
            )
