"""Sides with no units, and victory conditions that ask for more points than there are."""

from collections.abc import Iterator
from typing import Any

from verifier.engine.game import Game
from verifier.engine.scenario import Scenario
from verifier.engine.victory_terms import VictoryCondition
from verifier.findings import Fault, Pointer
from verifier.lint.codes import EMPTY_SIDE, UNREACHABLE_TOTAL
from verifier.lint.forces import Pace, units_able_to_exit
from verifier.text.prose import counted
from verifier.text.spelling import folded


def names_only_its_sides(scenario: Scenario) -> bool:
    """A misspelt side has its own finding, and until it is mended nothing can be counted by side."""
    document, sides = scenario.document, set(map(folded, scenario.calendar.sides))
    owned = [*document["units"], *document.get("victory", {}).get("conditions", ())]
    return all(folded(each["side"]) in sides for each in owned)


def empty_sides(scenario: Scenario) -> Iterator[Fault]:
    if not names_only_its_sides(scenario):
        return
    manned = {deployment.side for deployment in scenario.deployments}
    for index, side in enumerate(scenario.calendar.sides):
        if side not in manned:
            fault = EMPTY_SIDE.fault(f"{side} has no units", ("sides", index))
            yield fault.with_fix(f'add its units, or correct the "side" of those that are meant to be {side}')


def unreachable_totals(game: Game[Any], pace: Pace) -> Iterator[Fault]:
    scenario = game.scenario
    every_unit_is_sound = len(game.position.units) == len(scenario.deployments)
    if not (scenario.terms and every_unit_is_sound and names_only_its_sides(scenario)):
        return
    for number, condition in enumerate(scenario.terms.conditions):
        at = ("victory", "conditions", number)
        yield from _too_many_losses(game, condition, (*at, "losses", "enemy_at_least"))
        yield from _too_many_exits(game, condition, pace, (*at, "exit", "at_least"))


def _too_many_losses(game: Game[Any], condition: VictoryCondition, at: Pointer) -> Iterator[Fault]:
    enemies = [unit for unit in game.position.units.values() if unit.deployment.side != condition.side]
    worth = sum(unit.points() for unit in enemies)
    if enemies and condition.enemy_losses is not None and condition.enemy_losses > worth:
        message = (
            f"{condition.side} must cost the enemy {counted(condition.enemy_losses, 'point')}, "
            f"but all the enemy's units are worth {worth:,}"
        )
        yield _total_fault(message, at, condition.enemy_losses, worth)


def _too_many_exits(game: Game[Any], condition: VictoryCondition, pace: Pace, at: Pointer) -> Iterator[Fault]:
    if not condition.exits:
        return
    units = units_able_to_exit(game, pace, condition.side, condition.exits)
    worth = sum(unit.points() for unit in units)
    if units and condition.exit_points > worth:  # with no such unit, the exit itself is reported
        message = (
            f"{condition.side} must exit {counted(condition.exit_points, 'point')}, "
            f"but all its units that can reach the exit are worth {worth:,}"
        )
        yield _total_fault(message, at, condition.exit_points, worth)


def _total_fault(message: str, at: Pointer, needed: int, worth: int) -> Fault:
    lower = f"ask for {worth:,} or fewer, or " if worth else ""
    fault = UNREACHABLE_TOTAL.fault(message, at, needed=needed, available=worth)
    return fault.with_fix(f'{lower}add units or raise their "points"')
