"""Plays mailed moves a part at a time, with the shots at them and the standing orders that watch them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from verifier.engine.entries import Raw, names
from verifier.engine.game import PhaseOrder
from verifier.engine.movement import MoveJudgement
from verifier.engine.position import Unit, ids
from verifier.engine.routes import token_name
from verifier.engine.sequence import Moment
from verifier.engine.standing_orders import orders_for_now
from verifier.hexes.coordinates import Hex
from verifier.sealed.codes import TAKEN_BACK
from verifier.sealed.interruptions import condition_of
from verifier.sealed.move_parts import part_of_move
from verifier.sealed.running_on import Drawn, RunningOn


class MovesInParts(RunningOn):
    _moves_phase: Moment | None = None  # the phase that the next two are for
    _goals: dict[Unit, Hex | None]  # where each mover was sent; None if he was stopped
    _stopped: dict[Unit, Sequence[Unit]]  # those that may yet go on, each with its stack

    def _take_order(self, number: int, entry: Raw) -> None:
        """Any entry but a heading, once its dice are drawn."""
        kind = entry["type"]
        self._note_resumed(number, entry)
        if kind == "move" and self._is_blind(number) and self._is_let_down(number, entry):
            return
        if (playable := self._as_it_can_be_played(number, entry)) is None:
            self._goals.update(dict.fromkeys(self._units_of(entry)))
        elif kind == "move" or self._shots_at(number):
            self._move(number, playable)
        else:
            self._play(number, playable)

    def _units_of(self, entry: Raw) -> list[Unit]:
        return list(filter(None, map(self._game.find_unit, names(entry.get("units", ())))))

    def _note_resumed(self, number: int, entry: Raw) -> None:
        """A stack that was stopped may go on after the moves that were mailed with its own."""
        if self._moves_phase != self._game.now:
            self._moves_phase, self._goals, self._stopped = self._game.now, {}, {}
        if not self._stopped or self._is_blind(number) or not (units := self._units_of(entry)):
            return
        if stack := self._stopped.get(units[0]):
            self._game.may_carry_on = stack
            self._stopped = {unit: each for unit, each in self._stopped.items() if each is not stack}
        elif entry["type"] == "move" and units[0] not in self._game.may_carry_on:
            self._stopped = {}

    def _is_let_down(self, number: int, move: Raw) -> bool:
        """Whether it depends on a unit that has not got through, and so is void."""
        other = self._game.find_unit(move["depends_on"]) if "depends_on" in move else None
        if (
            other is None
            or other not in self._goals
            or (other.hex is not None and other.hex == self._goals[other])
        ):
            return False
        self._make_void(number)
        self._goals.update(dict.fromkeys(self._units_of(move)))
        self.offers.add_move(number, move)
        message = f"this move is void, since it depends on {other.id}, which has not got through"
        self._fault(number, TAKEN_BACK.fault(message, entries=[number], dice=[]))
        return True

    def _move(self, number: int, move: Raw) -> None:
        game, shots = self._game, self._shots_at(number)
        enemy = game.opponent(game.now.side)
        orders = [order for order in orders_for_now(game, enemy) if order.hexes]
        if not (shots or orders):
            self._play(number, move)
            self._note_goals(move)
        elif isinstance(judgement := self._judged(move), MoveJudgement):
            game.entry = number
            self._authorship.turn_to(number)
            self._authorship.note_chances(judgement)
            if self._authorship.chances.is_closed(number):
                for shot in shots:
                    self._refuse(
                        shot, "he had no shot at that move, so the request for dice has run on past it"
                    )
            self._move_in_parts(number, move, judgement, orders)
        else:
            self._interrupted(number, move, shots)

    def _note_goals(self, move: Raw) -> None:
        """A move is played to its end before its rolls, which may then bring a unit back."""
        if self._kinds.interrupting:
            self._goals.update({unit: unit.hex for unit in self._units_of(move)})

    def _move_in_parts(
        self, number: int, move: Raw, judgement: MoveJudgement, orders: Sequence[PhaseOrder]
    ) -> None:
        game, movers = self._game, judgement.actors
        route = [token_name(game, token) for token in judgement.trip.tokens]
        stops = [*self._stops(number, judgement, self._shots_at(number)), *_steps_watched(judgement, orders)]
        done = 0
        for stop, together in groupby(sorted(stops), key=lambda each: each[0]):
            self._play(number, part_of_move(game, move, judgement, route, done, stop))
            done, shots = stop, [shot for _, shot in together if shot]
            effect = self._effect_of_shots(number, judgement, shots, judgement.trip.steps[stop - 1].hex)
            if effect is None:
                return
            if not effect and self._is_spoilt(move, judgement, route, stop):
                effect = f"the position has changed for {ids(movers)}"
            if effect:
                rest = (
                    part_of_move(game, move, judgement, route, stop, len(route))
                    if stop < len(route)
                    else None
                )
                self._stop_stack(number, movers, rest, effect)
                return
        if done < len(route) or not stops:
            self._play(number, part_of_move(game, move, judgement, route, done, len(route)))
        self._note_goals(move)

    def _effect_of_shots(
        self, number: int, judgement: MoveJudgement, shots: Sequence[int], place: Hex | None
    ) -> str | None:
        """What stops the movers at this step, in words. Empty if nothing does; None if unknown."""
        game, movers = self._game, judgement.actors
        before, conditions = condition_of(movers), game.conditions_for_moves()
        if not self._has_dice_for(number, None):
            return None
        told = f"a shot or a roll has told on {ids(movers)}"
        if not any(unit.hex == place for unit in movers):
            return told
        for order in orders_for_now(game, game.opponent(movers[0].side)):
            if order.then and place is not None and place in order.hexes:
                shot = {**order.then, "target": game.names[place]}
                if not self._error_in(shot):
                    self._use_up(order)
                    self._carry_out(number, order.entry, shot)
                    if not self._has_dice_for(number, None):
                        return None
        for shot_number in shots:
            self._shoot(shot_number)
            if self.suspended:
                self._put_off(number)
                return None
        if condition_of(movers) != before:
            return told
        return (
            "" if game.conditions_for_moves() == conditions else f"the position has changed for {ids(movers)}"
        )

    def _stop_stack(self, number: int, movers: Sequence[Unit], rest: Raw | None, effect: str) -> None:
        shots = self._shots_at(number)
        for shot in shots:
            self._discard(shot)
        self._goals.update(dict.fromkeys(movers))
        self._stopped.update(dict.fromkeys(movers, self._game.may_carry_on))
        if rest:
            self.offers.add_move(number, rest)
            message = f"{effect}, so the rest of this move is void"
            self._fault(number, TAKEN_BACK.fault(message, entries=shots, dice=[]))

    def _shoot(self, shot: int) -> None:
        if not self._ledger.runs_on(shot):
            super()._shoot(shot)
        elif rolled := self._rolled_beyond(shot):
            self._refuse(shot, f"entry {rolled} has the dice for what came after that step")
        elif shot in self._left and (entry := self._as_it_can_be_played(shot, self._left[shot])):
            del self._left[shot]
            self._latest_shot = max(self._latest_shot, shot)
            self._play(shot, entry)
            self._settle(shot, set())

    def _settle(self, shot: int, earlier: set[int], *, only_fitting: bool = False) -> None:
        if not self._ledger.runs_on(shot):
            super()._settle(shot, earlier, only_fitting=only_fitting)
        elif self._draw(shot) is Drawn.ALL:
            # Whoever gives up a right writes that after the dice that earned it.
            after = self._first_left(self._of_play, self._latest)
            if not after or self._ledger.author_of(after) != self._ledger.author_of(shot):
                return
            if self._left[after]["type"] in self._kinds.declining and self._fits(self._left[after]):
                self._play(after, self._left.pop(after))

    def _cut_short(self, move: int, shot: int, effect: str, *, beyond: bool) -> None:
        """For a move that does not run on. Orders mailed with the shot rested on all that it voids."""
        super()._cut_short(move, shot, effect, beyond=beyond)
        if self._ledger.runs_on(shot) and self._first_left(self._of_play, shot) in range(self._latest):
            self._void_the_rest(shot, None, "the enemy's mailing is cut short")


def _steps_watched(move: MoveJudgement, orders: Sequence[PhaseOrder]) -> Iterator[tuple[int, int]]:
    """As `_stops` gives them, but with no entry: the first paid step in each hex that an order names."""
    here = None
    for index, step in enumerate(move.trip.steps, 1):
        if step.cost and step.hex != here:
            here = step.hex
            if any(here in order.hexes for order in orders):
                yield index, 0
