"""Sides with no units, and victory conditions that ask for more than there is, or for what already is."""

from collections.abc import Iterable, Iterator
from typing import Any

from verifier.engine.game import Game
from verifier.engine.movement import points
from verifier.engine.position import Unit
from verifier.engine.scenario import Scenario
from verifier.engine.victory_measures import (
    ControlledPlaces,
    Measure,
    UnitsExited,
    UnitsInArea,
    UnitsLost,
    UnitsTaken,
    quantity,
)
from verifier.engine.victory_parts import PointsScored
from verifier.engine.victory_units import POINTS, UnitChoice
from verifier.findings import Fault
from verifier.lint.codes import EMPTY_SIDE, UNREACHABLE_TOTAL, WON_AT_START
from verifier.lint.forces import Pace, places_in_reach, units_able_to_exit
from verifier.text.prose import halves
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
            yield fault.with_fix(
                f'add its units, or correct the "side" of those that are meant to be {side}', in_json=True
            )


def unreachable_totals(game: Game[Any], pace: Pace) -> Iterator[Fault]:
    scenario = game.scenario
    every_unit_is_sound = len(game.position.units) == len(scenario.deployments)
    if not (scenario.terms and every_unit_is_sound and names_only_its_sides(scenario)):
        return
    look = game.victory.look()
    for measure, side, is_wanted, threshold in scenario.terms.uses():
        needed = threshold.bounds(look, side).at_least if threshold and is_wanted else None
        if threshold is None or needed is None or (isinstance(measure, ControlledPlaces) and measure.listed):
            continue  # each listed place has a finding of its own
        most = _most(game, pace, measure, side)
        if most is not None and needed > most:
            fault = UNREACHABLE_TOTAL.fault(
                f"{side} must {_shortfall(measure, needed, most)}",
                threshold.at,
                needed=points(needed),
                available=points(most),
            )
            lower = f"ask for {_figure(most)} or fewer, or " if most > 0 else ""
            yield fault.with_fix(lower + _remedy(measure))


def _figure(amount: int) -> str:
    return halves(amount) if amount % 2 else f"{amount // 2:,}"


def _worth(game: Game[Any], choice: UnitChoice, units: Iterable[Unit]) -> int:
    return sum(choice.worth(unit, game.victory.reader.at_start(unit)) for unit in units)


def _most(game: Game[Any], pace: Pace, measure: Measure, side: str) -> int | None:
    """The most that a side could have of it; None if there is no telling, or another finding says so."""
    if isinstance(measure, ControlledPlaces):
        return 2 * places_in_reach(game, pace, side, measure.places)
    if isinstance(measure, UnitsExited):
        able = units_able_to_exit(game, pace, side, measure.hexes)
        return _worth(game, measure.choice, able) if able else None
    if isinstance(measure, UnitsLost | UnitsInArea):
        owner = game.opponent(side) if measure.of_enemy else side
        units = [unit for unit in game.position.units.values() if unit.deployment.side == owner]
        return _worth(game, measure.choice, units) if units else None
    if isinstance(measure, PointsScored):
        return _best_score(game, pace, measure, side)
    return 2 * len(measure.targets(game.victory, side)) if isinstance(measure, UnitsTaken) else None


def _best_score(game: Game[Any], pace: Pace, score: PointsScored, side: str) -> int | None:
    total = 0
    for each, source, of_enemy in score.awards:
        whose = game.opponent(side) if of_enemy else side
        most = _most(game, pace, source, whose) if isinstance(source, Measure) else 2
        if each > 0:
            if most is None:
                return None
            total += each * most
    return total


def _shortfall(measure: Measure, needed: int, most: int) -> str:
    there = _figure(most)
    if isinstance(measure, ControlledPlaces):
        return f"control {_figure(needed)} of {len(measure.places):,}, but it holds or can reach only {there}"
    if not isinstance(measure, UnitsLost | UnitsExited | UnitsInArea):
        return f"score {_figure(needed)}, but all that it can get comes to {there}"
    wanted = quantity(needed, measure.choice.noun)
    units = "units that count" if measure.choice.kinds or measure.choice.ids else "units"
    if isinstance(measure, UnitsLost):
        return f"cost the enemy {wanted}, but all the enemy's {units} are worth {there}"
    if isinstance(measure, UnitsExited):
        return f"exit {wanted}, but all its {units} that can reach the exit are worth {there}"
    return f"have {wanted} {measure.where}, but all its {units} are worth {there}"


def _remedy(measure: Measure) -> str:
    if isinstance(measure, ControlledPlaces):
        return 'start a unit nearer, or raise "turns"'
    if isinstance(measure, UnitsLost | UnitsExited | UnitsInArea):
        return 'add units or raise their "points"' if measure.choice.by == POINTS else "add units"
    return "give more points"


def wins_at_start(game: Game[Any]) -> Iterator[Fault]:
    """Once players set up, there is no telling what holds."""
    scenario, units = game.scenario, game.position.units.values()
    if not (scenario.terms and names_only_its_sides(scenario)) or len(units) != len(scenario.deployments):
        return
    if any(unit.awaits_setup for unit in units):
        return
    look = game.victory.look()
    for side, timing, part, uses, at in scenario.terms.conditions:
        is_due = timing.is_due(scenario.start, scenario.calendar, scenario.last_moment)
        if is_due and uses and part.truth(look, side).holds:
            message = f"{side} would win as the first phase ends: it {part.words(look, side)}"
            fault = WON_AT_START.fault(message, (*at, "when"))
            yield fault.with_fix('remove "when", or add "only": {"from_turn": ...}', in_json=True)
