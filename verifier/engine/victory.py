"""Keeps the score: who controls what, what has left the map, and what has been lost."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from verifier.engine.position import Position, Unit
from verifier.engine.sequence import Moment
from verifier.engine.victory_terms import Place, Terms, VictoryCondition
from verifier.hexes.coordinates import Hex
from verifier.text.prose import counted, listing


class _UnitScore(NamedTuple):
    """What one unit has added to the score."""

    lost: int = 0
    exit: Hex | None = None
    exited: int = 0


class Victory:
    def __init__(self, terms: Terms | None, position: Position[Any], names: Mapping[Hex, str]) -> None:
        self.terms = terms
        self._position, self._names = position, names
        self._conditions = terms.conditions if terms else ()
        self.owners: dict[Place, str | None] = {}
        self._places_with: dict[Hex, list[Place]] = {}
        for place in dict.fromkeys(place for condition in self._conditions for place in condition.places):
            named = {terms.first_control.get(each) for each in place if terms} - {None}
            self.owners[place] = named.pop() if len(named) == 1 else None
            for each in place:
                self._places_with.setdefault(each, []).append(place)
        self._first_owners = dict(self.owners)
        self._exits: dict[str, frozenset[Hex]] = {}
        for condition in self._conditions:
            self._exits[condition.side] = self.exits(condition.side) | condition.exits
        self._scores: dict[Unit, _UnitScore] = {}
        self._lost: Counter[str] = Counter()
        self._exited: Counter[tuple[str, Hex | None]] = Counter()
        self._won: tuple[str, Moment] | None = None
        self.is_in_dispute = False  # a win rests on something that the loser has not accepted
        self._changed = True  # since the immediate conditions were last looked at

    def exits(self, side: str) -> frozenset[Hex]:
        return self._exits.get(side, frozenset())

    def places_with(self, hexes: Iterable[Hex | None]) -> list[Place]:
        return [place for each in hexes if each is not None for place in self._places_with.get(each, ())]

    def _sole_occupants(self, place: Place) -> list[Unit]:
        units = [unit for each in place for unit in self._position.at(each) if unit.holds_ground]
        return units if len({unit.side for unit in units}) == 1 else []

    def review(self, hexes: Iterable[Hex | None]) -> None:
        if not self.owners:
            return
        for place in self.places_with(hexes):
            self._changed = True
            for unit in self._sole_occupants(place):
                if unit.takes_control:
                    self.owners[place] = unit.side

    def reset(self, hexes: Iterable[Hex | None]) -> None:
        """A unit that is set up afresh has never held the hex where it stood before."""
        vacated = list(hexes)
        for place in self.places_with(vacated):
            self.owners[place] = self._first_owners[place]
        self.review(vacated)

    def recount(self, units: Iterable[Unit]) -> None:
        """Called when these units may have been lost, reduced, brought back, or have left the map."""
        if not self.terms:
            return
        for unit in units:
            self._changed = True
            side, lost = unit.deployment.side, unit.points_lost()
            old = self._scores.get(unit, _UnitScore())
            new = (
                _UnitScore(lost, unit.last_hex, unit.points() - lost) if unit.has_exited else _UnitScore(lost)
            )
            self._scores[unit] = new
            self._lost[side] += new.lost - old.lost
            self._exited[side, old.exit] -= old.exited
            self._exited[side, new.exit] += new.exited

    def end_phase(self, ending: Moment) -> None:
        """An immediate win is looked for only now, since the results within a phase may be simultaneous."""
        if self._changed and not self._won and (side := self.won_outright()):
            self._won = side, ending
        self._changed = False

    @property
    def winner(self) -> str | None:
        """Who has won by an immediate condition, at the end of some phase."""
        return self._won[0] if self._won else None

    def controller(self, place: Place) -> str | None:
        guards = self._sole_occupants(place) if len(place) == 1 else ()
        return next((unit.side for unit in guards if unit.lends_control), self.owners[place])

    def controllers(self) -> dict[str, str | None]:
        return {self._name(place): self.controller(place) for place in self.owners}

    def _name(self, place: Place) -> str:
        return "+".join(self._names[each] for each in sorted(place))

    def _parts(self, condition: VictoryCondition) -> Iterator[tuple[bool, str]]:
        """Whether each part of a condition holds, and how it stands."""
        side = condition.side
        if condition.places:
            held = [self._name(place) for place in condition.places if self.controller(place) == side]
            text = f"controls {len(held)} of {counted(len(condition.places), 'place')}"
            text += f" ({listing(held)})" if held else ""
            yield len(held) >= condition.places_needed, f"{text}, and needs {condition.places_needed}"
        if condition.exits:
            exited = sum(self._exited[side, place] for place in condition.exits)
            text = f"has exited {counted(exited, 'point')}, and needs {condition.exit_points}"
            yield exited >= condition.exit_points, text
        if condition.enemy_losses is not None:
            lost = self._lost.total() - self._lost[side]
            text = f"has cost the enemy {counted(lost, 'point')}, and needs {condition.enemy_losses}"
            yield lost >= condition.enemy_losses, text
        if condition.own_losses is not None:
            text = f"has lost {counted(self._lost[side], 'point')}, and may lose {condition.own_losses}"
            yield self._lost[side] <= condition.own_losses, text

    def _holds(self, condition: VictoryCondition) -> bool:
        return all(holds for holds, _ in self._parts(condition))

    def won_outright(self) -> str | None:
        """Who has won by an immediate condition, or does if the phase ends now."""
        if self._won:
            return self._won[0]
        return next((each.side for each in self._conditions if each.immediate and self._holds(each)), None)

    def leader(self) -> str | None:
        """Who wins if the game ends now; None for a draw."""
        otherwise = self.terms.otherwise if self.terms else None
        return self.won_outright() or next(
            (each.side for each in self._conditions if self._holds(each)), otherwise
        )

    def _describe(self, condition: VictoryCondition) -> str:
        return f"{condition.side} {'; '.join(text for _, text in self._parts(condition))}"

    def _outcome(self) -> str:
        if self._won:
            return f"{self._won[0]} won in {self._won[1]}"
        leader = self.leader()
        return f"{leader} wins" if leader else "it is a draw"

    def account(self) -> str:
        return f"{self._outcome()}: {'; '.join(map(self._describe, self._conditions))}"

    def standing(self, completed: bool) -> dict[str, object]:
        decided = completed or (self._won is not None and not self.is_in_dispute)
        conditions = [
            {
                "side": each.side,
                "met": self._holds(each),
                "message": f"{'met' if self._holds(each) else 'not met'}: {self._describe(each)}",
            }
            for each in self._conditions
        ]
        message = self._outcome() if decided else f"undecided; as things stand, {self._outcome()}"
        if self._won and not decided:
            message = f"undecided until the proposals are accepted; with them, {self._outcome()}"
        return {"decided": decided, "winner": self.leader(), "message": message, "conditions": conditions}
