"""Advice to the author of a Starter Kit scenario."""

from collections.abc import Iterator

from verifier.engine.advice import Advice
from verifier.engine.position import ids
from verifier.findings import Fault, Rule
from verifier.lint.forces import Goal, crowded_areas, unreachable_goals
from verifier.lint.totals import names_only_its_sides, unreachable_totals
from verifier.maps.hexmap import without_remarks
from verifier.rules.starter_kit.codes import NO_CARRIER
from verifier.rules.starter_kit.gun_lints import GUN_RULES, gun_lints
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.stacking import MOST_HALF_SQUADS, MOST_LEADERS, half_squads
from verifier.rules.starter_kit.units.pieces import Piece, Vehicle, Weapon, infantry_in
from verifier.text.prose import quote

MISSING_ELR = Rule(
    "missing-elr",
    "warning",
    "the scenario's ELR",
    "Units that a failed morale check could replace have no ELR, so such checks are taken on trust. This is "
    "advice to an author, which a log does not show.",
    "german has no ELR for G1 and G2, so their failed morale checks would be taken on trust",
)

_INFANTRY_PACE = 10  # 6 MF with a leader, 2 for double time, 1 for a road, and an advance


def _lints(game: StarterKitGame) -> list[Iterator[Fault]]:
    return [
        _missing_elr(game),
        _loose_weapons(game),
        *gun_lints(game),
        crowded_areas(
            game, lambda unit: half_squads(unit) if unit.is_mmc else 0, MOST_HALF_SQUADS, "half-squads"
        ),
        crowded_areas(game, lambda unit: 1 if unit.is_leader else 0, MOST_LEADERS, "leaders"),
        unreachable_goals(game, _pace),
        unreachable_totals(game, _pace),
    ]


def _pace(unit: Piece, goal: Goal) -> int | None:
    if isinstance(unit, Vehicle):
        return None if goal == "building" else 2 * unit.mp  # half an MP a hex, by road
    return _INFANTRY_PACE if unit.is_mmc or (unit.is_leader and goal in ("exit", "area")) else None


def _missing_elr(game: StarterKitGame) -> Iterator[Fault]:
    scenario = game.scenario
    has_misspelt_side = len(game.elr) < len(without_remarks(game.options.get("elr", {})))
    if has_misspelt_side or not names_only_its_sides(scenario):
        return
    lacking: dict[str, list[Piece]] = {}
    for unit in infantry_in(game.position.units.values()):
        if unit.counter.replacement and unit.elr is None:
            lacking.setdefault(unit.side, []).append(unit)
    for side, units in lacking.items():
        message = f"{side} has no ELR for {ids(units)}, so a failed morale check would be taken on trust"
        fault = MISSING_ELR.fault(message, ("sides", scenario.calendar.sides.index(side)))
        yield fault.with_fix(
            f'give the scenario card\'s ELR, as in "options": {{"elr": {{{quote(side)}: 3}}}}', in_json=True
        )


def _loose_weapons(game: StarterKitGame) -> Iterator[Fault]:
    scenario = game.scenario
    for index, (deployment, raw) in enumerate(
        zip(scenario.deployments, scenario.document["units"], strict=True)
    ):
        weapon = game.position.units.get(deployment.id)
        key = next((key for key in ("hex", "setup", "enters") if key in raw), None)
        if isinstance(weapon, Weapon) and not weapon.is_heavy_gun and key:
            beside = game.position.at(weapon.hex) if weapon.hex is not None else ()
            friend = next((unit for unit in beside if unit.is_infantry and unit.side == weapon.side), None)
            carrier = f": {quote(friend.id)}" if friend else " and the id of an infantry unit"
            message = f"nobody carries {weapon.id}, so it cannot be used until it is recovered"
            fault = NO_CARRIER.fault(message, ("units", index, key), unit=weapon.id)
            yield fault.with_fix(f'replace {quote(key)} with "carried_by"{carrier}', in_json=True)


ADVICE = Advice(
    rules=(MISSING_ELR, *GUN_RULES),
    on_scenario=_lints,
    synonyms={
        "woods": ("forest", "forests", "woodland", "trees"),
        "grain": ("wheat", "wheatfield", "grainfield", "cornfield"),
        "brush": ("scrub",),
        "hedge": ("hedgerow", "hedgerows"),
    },
)
