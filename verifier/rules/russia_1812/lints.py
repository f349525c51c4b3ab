"""Advice to the author of an 1812 scenario."""

from collections.abc import Iterator

from verifier.engine.advice import Advice
from verifier.findings import Fault, Rule
from verifier.lint.forces import Goal, crowded_areas, unreachable_goals
from verifier.lint.totals import unreachable_totals
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.river_lints import RIVER_GAP, STRAY_BRIDGE, river_lints
from verifier.rules.russia_1812.units import LEADER, Formation
from verifier.text.prose import listing

MISSING_STRENGTH = Rule(
    "missing-strength",
    "warning",
    "the scenario's units",
    'Infantry, cavalry or artillery has no "strength", so it attacks and defends with 0. This is advice to '
    "an author, which a log does not show.",
    'F2 is infantry with no "strength", so it attacks and defends with 0',
)
MISSING_TABLE = Rule(
    "missing-table",
    "warning",
    "the scenario's combat table",
    "The scenario has no combat table, so the result of every attack is taken on trust. This is advice to an "
    "author, which a log does not show.",
    "there is no combat table, so the result of every attack would be taken on trust",
)
ODDS_COLUMNS = Rule(
    "odds-columns",
    "warning",
    "the scenario's combat table",
    "The columns of the combat table are percentages, but are so low that they look like odds: 1, 2, 3 for "
    "1-1, 2-1, 3-1. This is advice to an author, which a log does not show.",
    "the columns 1, 2 and 3 look like odds, but are percentages: any attack at 3% or more is on the last",
)

_FIGHTING_TYPES = ("infantry", "cavalry", "artillery")
_LONGEST_MARCH = 3  # times the allowance
HIGHEST_ODDS = 20  # to 1
_EVEN_PERCENT = 100


def _lints(game: Russia1812Game) -> list[Iterator[Fault]]:
    limit = game.options.stacking_limit
    return [
        _missing_strengths(game),
        _missing_table(game),
        _odds_for_percentages(game),
        crowded_areas(game, lambda unit: 0 if limit and unit.type is LEADER else 1, limit, "units"),
        unreachable_goals(game, _pace),
        unreachable_totals(game, _pace),
    ]


def _pace(unit: Formation, _goal: Goal) -> int:
    return _LONGEST_MARCH * unit.movement + 1  # and an advance


def _missing_strengths(game: Russia1812Game) -> Iterator[Fault]:
    scenario = game.scenario
    for index, raw in enumerate(scenario.document["units"]):
        if raw["type"] in _FIGHTING_TYPES and "strength" not in raw:
            name = scenario.deployments[index].id
            message = f'{name} is {raw["type"]} with no "strength", so it attacks and defends with 0'
            fault = MISSING_STRENGTH.fault(message, ("units", index), unit=name)
            yield fault.with_fix('add its "strength"; write 0 if that is meant', in_json=True)


def _missing_table(game: Russia1812Game) -> Iterator[Fault]:
    document = game.scenario.document
    if "combat" not in document.get("tables", {}):
        message = "there is no combat table, so the result of every attack would be taken on trust"
        fault = MISSING_TABLE.fault(message, ("tables",) if "tables" in document else ("rules",))
        yield fault.with_fix(
            'copy your game\'s table into "tables": {"combat": {"columns": ..., "rows": ...}}', in_json=True
        )


def _odds_for_percentages(game: Russia1812Game) -> Iterator[Fault]:
    """1, 2, 3 and 11, 21, 31 are both ways to write 1-1, 2-1, 3-1. No real table ends below even odds."""
    columns = game.table.columns if game.table else ()
    if len(columns) < 2:
        return
    highest = max(columns)
    if highest <= HIGHEST_ODDS or (len(columns) > 2 and highest < _EVEN_PERCENT):
        message = (
            f"the columns {listing(map(str, columns))} look like odds, but are percentages: "
            f"any attack at {highest}% or more is on the last"
        )
        fault = ODDS_COLUMNS.fault(message, ("tables", "combat", "columns"))
        yield fault.with_fix("write 50 for 1-2, 100 for 1-1, 150 for 3-2, 200 for 2-1, and so on")


ADVICE = Advice(
    rules=(MISSING_STRENGTH, MISSING_TABLE, ODDS_COLUMNS, STRAY_BRIDGE, RIVER_GAP),
    on_scenario=_lints,
    on_hexsides={"river": river_lints},
    synonyms={"city": ("cities",)},
)
