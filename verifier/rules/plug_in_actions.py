"""Makes an entry type of a plug-in's action: how it is judged, rolled for and typed."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from verifier import kit
from verifier.engine.dice_roll import Dice, DiceRoll, Results, RollReading, every_roll
from verifier.engine.entries import NOTHING, Raw, as_written, names
from verifier.engine.entry_types import TARGET, EntryType, Operand, Role, Takes, Wording
from verifier.engine.game import Game
from verifier.engine.judgement import Judgement, out_of_turn
from verifier.engine.owed import OwedRoll
from verifier.engine.position import Unit, ids
from verifier.text.spelling import folded

_MOST_DICE = 3  # the result of every roll is worked out in advance


class _ActionRoll(DiceRoll):
    purposes = ()
    plays_wrong_claim = False  # so that a plug-in is given no word but its own

    def __init__(self, game: Game[Any], units: Sequence[Unit], kind: str, action: kit.RolledAction) -> None:
        super().__init__(game, units, f"the {kind} of {ids(units)}")
        self.dice, self._kind, self._action = action.dice, kind, action
        self.affects = [unit for place in action.hexes.values() for unit in game.position.at(place)]
        # Fixed now, so that nothing played while the roll is owed can change its chances.
        self._results = {dice: action.result(dice) for dice in every_roll(action.dice)}

    def read(self, dice: Dice) -> RollReading:
        result = self._results[dice]
        return RollReading((result,), f"{self.subject} rolls {', '.join(map(str, dice))}: {result}")

    def as_owed(self) -> OwedRoll:
        return super().as_owed()._replace(purposes=(self._kind,))

    def claimed(self, word: str) -> str:
        return next((result for result in self._results.values() if folded(result) == folded(word)), word)

    def play(self, dice: Dice, results: Results) -> None:
        self._action.apply_result(results[0])


class _ActionJudgement(Judgement):
    timed = True

    def __init__(self, action: type[kit.Action], game: Any, entry: Raw) -> None:
        self.actors = units = game.units_on_map(names(entry["units"]))
        hexes = {
            key: game.hex_named(entry[key], (key,)) for key, shape in action.keys.items() if shape == kit.HEX
        }
        self.stray = out_of_turn(game, units, entry["type"], tuple(action.phases), game.now.side)
        self._action = action(game.public, tuple(units), entry, hexes)
        self.faults = list(self._action.objections())
        self._outcome = None
        if isinstance(self._action, kit.RolledAction):
            roll = _ActionRoll(game, units, entry["type"], self._action)
            self._outcome = roll.attempt(tuple(entry.get("dice", ())), entry.get("claims", NOTHING))
            self.faults += self._outcome.faults

    def workings(self) -> Iterable[str]:
        yield from self._action.workings()
        if self._outcome:
            yield self._outcome.working

    def apply(self) -> None:
        self._action.apply()
        if self._outcome:
            self._outcome.apply()


def _dice(action: type[kit.Action]) -> int:
    if not issubclass(action, kit.RolledAction):
        return 0
    if not 1 <= action.dice <= _MOST_DICE:
        raise ValueError(f"{action.__name__} rolls {action.dice} dice, but can roll only 1 to {_MOST_DICE}")
    if taken := {"dice", "dice_source", "claims"}.intersection(action.keys):
        raise ValueError(f'{action.__name__} has the key "{min(taken)}", which its roll needs')
    return action.dice


def _spoken(name: str) -> str:
    """As the reader of orders sees a phrase."""
    return " ".join(folded(name).replace("-", " ").replace("_", " ").split())


def _wording_of_keys(verbs: str, keys: Raw) -> Wording:
    """Hexes and choices follow the verb in their order. A whole number is typed after the name of its key."""
    operands, options = [], []
    for key, shape in keys.items():
        if not isinstance(shape, Mapping):  # true is a schema too
            continue
        choices = shape.get("enum", ())
        if shape == kit.HEX:
            operands.append(TARGET._replace(key=key, leads=f"{TARGET.leads}, to"))
        elif choices and all(isinstance(each, str) for each in choices):
            operands.append(Operand(key, Takes.CHOICE, choices={each: _spoken(each) for each in choices}))
        elif shape.get("type") == "integer":
            options.append(key)
    return Wording(verbs, tuple(operands), options=tuple(options))


def _wording(name: str, action: type[kit.Action], borrowed: Wording | None, taken: Sequence[str]) -> Wording:
    if isinstance(action.words, kit.Words):  # an older plug-in may have a member of that name
        verbs = ", ".join(map(_spoken, action.words.verbs))
        return _wording_of_keys(verbs, action.keys)._replace(example=action.words.example)
    if borrowed is None:
        free = [verb for verb in (f"{_spoken(name)}s", _spoken(name)) if verb not in taken]
        return _wording_of_keys(", ".join(free or [f"does {_spoken(name)}"]), action.keys)
    operand_keys = {operand.key for operand in borrowed.operands} - {"units"}
    if operand_keys <= action.keys.keys() <= {*operand_keys, *borrowed.flags, *borrowed.options, "dice"}:
        return borrowed._replace(timings=(), example="")
    return _wording_of_keys(borrowed.verbs, action.keys)


def entry_type_of(
    name: str, action: type[kit.Action], namesake: EntryType | None, taken: Sequence[str]
) -> EntryType:
    """It is typed like its `namesake` in a built-in game, unless it says how. `taken` verbs are not free."""
    is_attack = namesake is not None and Role.ATTACK in namesake.roles
    return EntryType(
        name,
        as_written,
        partial(_ActionJudgement, action),
        wording=_wording(name, action, namesake.wording if namesake else None, taken),
        dice=_dice(action),
        roles=(Role.ATTACK,) if is_attack else (),
    )
