"""What the replay can be asked, beside a verdict: one entry's arithmetic, a unit's reach, a line of sight."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from verifier.engine.evidence import Mark
from verifier.engine.game import Game
from verifier.engine.judgement import marks_on
from verifier.engine.movement import MoveRules, points
from verifier.engine.observers import Workings
from verifier.engine.position import doing, ids
from verifier.engine.routes import reachable, token_name
from verifier.engine.ruleset import RuleSet, View
from verifier.engine.scenario import build_scenario
from verifier.engine.sequence import Moment
from verifier.engine.snapshot import snapshot, waiting_for
from verifier.errors import CommandError, FaultError
from verifier.hexes.grid import Grid
from verifier.judging.judge import judge, judge_further
from verifier.judging.judged_log import JudgedLog
from verifier.judging.origins import unjudged_in
from verifier.loading import validators
from verifier.loading.game_file import GameFile, LoadedFile, MapFile
from verifier.report import Finding, OnTrust
from verifier.rules import built_in_rule_sets
from verifier.sealed.kinds import SEALED_TYPES
from verifier.text.prose import quote


class Account(NamedTuple):
    """One entry, in full."""

    line: int
    type: str
    moment: Moment
    workings: Sequence[str]
    changes: Sequence[str]
    findings: Sequence[Finding]
    on_trust: Sequence[OnTrust]
    undone_by: int | None  # a later entry that took it back
    unchecked: Sequence[str]
    waiting_for: Sequence[Mapping[str, object]]


def account_of(file: GameFile, number: int) -> Account:
    """As things stood when it was written. Only later entries can show whether it stands, or is on trust."""
    workings, entry = Workings(number), file.entries[number - 1]
    log = judge(file, number - 1, [workings])
    moment, before = log.game.now, snapshot(log.game)
    log = judge_further(log, number, [workings])
    changes, waiting = list(_changes(before, log.game)), list(waiting_for(log.game))
    findings = log.findings_of(number)
    log = judge_further(log)
    unjudged = [what for what, numbers in log.game.uncertainty.unchecked.items() if number in numbers]
    is_play = entry["type"] not in SEALED_TYPES
    return Account(
        file.document.source.locate(("entries", number - 1))[0],
        entry["type"],
        moment,
        workings.lines
        or ["it cannot be played, and changes nothing" if is_play else "it is not part of play"],
        changes,
        findings,
        [item for item in log.on_trust() if item["entry"] == number],
        log.dropped.get(number),
        [*unjudged, *unjudged_in([entry])],
        waiting,
    )


def _changes(before: Mapping[str, Any], game: Game[Any]) -> Iterator[str]:
    after = snapshot(game)
    for name, unit in after["units"].items():
        old = before["units"].get(name, {})
        if game.position.units[name].is_built_in and old.get("hex") != unit["hex"]:
            continue  # it only goes with its owner
        differing = (
            f"{key.replace('_', ' ')} {_shown(old.get(key))} -> {_shown(unit.get(key))}"
            for key in {**unit, **old}
            if old.get(key) != unit.get(key)
        )
        if text := "; ".join(differing):
            yield f"{name}: {text}"
    for key in {**after, **before}:
        was, now = before.get(key, {}), after.get(key, {})
        if key not in ("units", "victory", "ended") and isinstance(now, dict):  # the rest are kept by place
            for place in {**now, **was}:
                if was.get(place) != now.get(place):
                    what = key.replace("_", " ")
                    yield f"{place}: {what} {_shown(was.get(place))} -> {_shown(now.get(place))}"


def _shown(value: object) -> str:
    return (", ".join(value) if isinstance(value, list) else str(value or "")) or "none"


class Destination(NamedTuple):
    hex: str
    cost: float
    path: list[str]
    risks: list[str]
    ends: str = ""  # how the units then stand


class Reach(NamedTuple):
    summary: str
    points: str
    destinations: list[Destination]
    background: Sequence[Mark] = ()  # for a picture: where the units are, and what bears on their way


def reach_of(log: JudgedLog, names: Sequence[str], manner: Mapping[str, object]) -> Reach:
    """Where a stack can go: now, or else in its side's next movement phase if nothing else changes."""
    game, rules = log.game, log.rules
    for key, value in manner.items():
        if not validators.for_entries(rules).accepts({"type": "move", "units": "U", "to": "H", key: value}):
            raise CommandError(f"a move under the {rules.name} rules has no {quote(key)}")
    move = rules.entry_types["move"].read({"units": list(names), "to": "", **manner})
    try:
        move_rules = rules.reach_rules(game, move)
    except FaultError as error:
        raise CommandError(str(error)) from error
    units = move_rules.units
    if any(unit.hex != move_rules.origin or unit.side != units[0].side for unit in units):
        raise CommandError(f"{ids(units)} are not one stack")
    turn = max(game.now.turn, *(unit.deployment.arrives or 0 for unit in units if unit.hex is None), 0)
    calendar = game.scenario.calendar
    earliest = game.now if turn == game.now.turn else calendar.moment((turn - 1) * calendar.turn_length)
    moment = calendar.first_fit(earliest, move_rules.phase, units[0].side, None)
    where = f"{ids(units)} ({game.where(units[0])}) in {moment}"
    if game.ending or game.scenario.is_over_by(moment):
        return Reach(f"{doing(units, 'have', 'has')} no movement phase left", move_rules.points, [])
    if moment != game.now:
        log.play({"type": "phase", **moment._asdict()})
        move_rules = rules.reach_rules(game, move)
        where += ", if nothing changes before then"
    if move_rules.manner_in_words:
        where += f", {move_rules.manner_in_words}"
    if bar := _bar(move_rules):
        return Reach(f"{where}: {bar}", move_rules.points, [])
    destinations = [
        Destination(
            game.names[place],
            points(move_rules.cost(units[0], steps)),
            [token_name(game, step.token) for step in steps],
            list(move_rules.risks(steps)),
            move_rules.ending(steps),
        )
        for place, steps in sorted(reachable(move_rules).items())
        if not move_rules.restrictions(steps)
    ]
    destinations.sort(key=lambda destination: destination.cost)
    around = move_rules.surroundings([game.grid.hexes[each.hex] for each in destinations])
    return Reach(where, move_rules.points, destinations, [*around, *marks_on(units)])


def marks_of_reach(reach: Reach, grid: Grid) -> list[Mark]:
    """Each destination with its cost, and with "!" if the way there has a risk."""
    return [
        Mark(
            "choice",
            grid.hexes[each.hex],
            f"{each.cost}!" if each.risks else str(each.cost),
            "; ".join(filter(None, [" ".join(each.path), each.ends, *each.risks])),
        )
        for each in reach.destinations
    ]


def _bar(move_rules: MoveRules[Any]) -> str | None:
    if move_rules.origin is None and any(unit.awaits_setup for unit in move_rules.units):
        return "it must be set up first"
    fault = move_rules.moved_twice() or next(iter(move_rules.restrictions(())), None)
    return None if fault is None else f"{fault.message} [{fault.rule.code}]"


def view_in(
    rules: RuleSet, game: Game[Any], viewer: str, target: str, *, in_full: bool = True
) -> tuple[str, str, View]:
    """The two hexes by their proper names, and what the first sees of the second."""
    try:
        start, end = game.hex_named(viewer, ()), game.hex_named(target, ())
    except FaultError as error:
        raise CommandError(str(error)) from error
    view = (rules.view if in_full else rules.glance)(game, start, end)
    if view is None:
        raise CommandError(f"the {rules.name} rules have no line of sight")
    return game.names[start], game.names[end], view


class SightQuery:
    """Lines of sight in a position of a log, at the start of a scenario, or on a bare map."""

    def __init__(self, file: LoadedFile, entry: int | None = None) -> None:
        log = judge(file if isinstance(file, GameFile) else _with_rules_for_sight(file), entry)
        self._rules, self.game = log.rules, log.game

    def view(self, viewer: str, target: str, *, in_full: bool = True) -> tuple[str, str, View]:
        return view_in(self._rules, self.game, viewer, target, in_full=in_full)

    def picture(self, viewer: str, target: str, view: View) -> bytes:
        hexmap = self.game.scenario.map
        if hexmap.drawing is None:
            raise CommandError("a picture of a line needs a map made of VASL boards")
        from verifier.boards.picture import line_picture

        return line_picture(
            hexmap, hexmap.grid.hexes[viewer], hexmap.grid.hexes[target], view.stops, view.workings[0]
        )


def _with_rules_for_sight(file: MapFile) -> GameFile:
    """An empty scenario on a bare map, under the rule set that knows its terrain and has sight."""
    kinds = {kind for kind, found in (*file.map.terrain.items(), *file.map.hexsides.items()) if found}
    for rules in reversed(list(built_in_rule_sets())):
        if kinds <= {*rules.terrain, *rules.hexsides}:
            scenario = build_scenario({"sides": ["viewer", "target"], "units": []}, file.map, rules, [])
            return GameFile(file.document, "scenario", file.map, rules, scenario, (), ())
    raise CommandError("the map mixes the terrain of two games; give a scenario instead")
