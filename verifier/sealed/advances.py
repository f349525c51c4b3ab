"""Finds an advance after combat that the attacker has had no chance to make."""

from typing import Any

from verifier.engine.entries import Raw, names
from verifier.engine.game import Game
from verifier.engine.judgement import Judgement
from verifier.engine.position import Unit
from verifier.engine.ruleset import RuleSet
from verifier.errors import FaultError


class Advances:
    def __init__(self, rules: RuleSet, game: Game[Any]) -> None:
        self._rules, self._game = rules, game
        self._phase = game.now
        self._targets: dict[Unit, Raw] = {}  # each attacker of that phase, and its attack
        self._latest = 0  # the last entry played in it

    def note(self, entry: Raw, ruling: Judgement) -> None:
        if self._phase != self._game.now:
            self._phase, self._targets = self._game.now, {}
        self._latest = self._game.entry
        if entry["type"] == "attack":
            self._targets.update(dict.fromkeys(ruling.actors, entry))

    @property
    def are_attacks_made(self) -> bool:
        """In the present phase."""
        return self._phase == self._game.now and bool(self._targets)

    def unseen(self, side: str, since: int) -> str | None:
        """One that is open to this side, if the combat has gone on from this entry without it."""
        game = self._game
        if self._phase != game.now or self._latest < since:
            return None
        for unit, attack in self._targets.items():
            for name in names(attack["target"]) if unit.side == side else ():
                place = game.grid.find(name)
                if place is not None and not game.position.at(place) and self._is_legal(unit, name):
                    return f"{unit.id} could advance to {game.names[place]}"
        return None

    def _is_legal(self, unit: Unit, place: str) -> bool:
        read, judge = self._rules.entry_types["advance"]
        try:
            return not judge(self._game, read({"type": "advance", "units": unit.id, "to": place})).faults
        except FaultError:
            return False
