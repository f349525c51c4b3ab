"""Plays the entries that count, slotting each interruption in at its step of an earlier move."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from verifier.engine.codes import NOT_DUE
from verifier.engine.entries import Raw
from verifier.engine.movement import MoveJudgement
from verifier.engine.position import Unit, ids
from verifier.engine.replay import Replay
from verifier.engine.routes import token_name
from verifier.engine.uncertainty import Unverified
from verifier.errors import FaultError
from verifier.findings import Fault
from verifier.sealed.codes import TAKEN_BACK, TOO_LATE
from verifier.sealed.history import History
from verifier.sealed.kinds import NEVER_VOID
from verifier.sealed.move_parts import part_of_move, steps_interrupted
from verifier.text.prose import entry_numbers

SUSPENDED = "what follows an interruption whose dice are still owed"


class Interruptions:
    def __init__(
        self,
        replay: Replay,
        history: History,
        play: Callable[[int, Raw], None],
        fault: Callable[[int, Fault], None],
        pass_over: Callable[[int, Raw], None],
    ) -> None:
        """`pass_over` is told of an entry that goes on without the dice for an interruption."""
        self._replay, self._game, self._history = replay, replay.game, history
        self._play, self._fault, self._pass_over = play, fault, pass_over
        self._kinds = history.kinds
        self._left: dict[int, Raw] = {}  # what is still to be played
        self.void: set[int] = set()
        self.suspended = False
        self._latest_shot = 0  # the latest interruption played
        self._looked_at = 0  # the latest entry that was looked ahead to
        self._rolled = 0  # the latest proved roll played for one

    @property
    def is_open(self) -> bool:
        """Whether an entry added now might have to be played earlier than last."""
        if self.suspended:
            return True
        for entry in reversed(self._history.counting.values()):
            if self._kinds.is_play(entry) and entry["type"] not in self._kinds.follow_ups:
                return "during" in entry
        return False

    @cached_property
    def _later(self) -> list[int]:
        """The entries of play that may be still to come, bar interruptions."""
        return [
            at for at, entry in self._left.items() if self._kinds.is_play(entry) and "during" not in entry
        ]

    def begin(self) -> None:
        self._left = dict(self._history.counting)

    def run_up_to(self, end: int) -> None:
        """Takes the entries before this one."""
        for number, entry in list(self._left.items()):
            if number >= end:
                break
            if self._left.pop(number, None) is not None:
                self.take(number, entry)

    def is_untouched(self, number: int) -> bool:
        """Whether nothing that has been played so far rests on this entry."""
        return (
            number in self._left and number > max(self._looked_at, self._latest_shot) and not self.suspended
        )

    def is_to_come(self, number: int) -> bool:
        return number in self._left

    def take_in_changes(self, length: int) -> None:
        """The history has been read again, with more than so many entries."""
        counting = self._history.counting
        self._left = {at: each for at, each in counting.items() if at in self._left or at > length}
        for name in [
            name for name in vars(self) if isinstance(getattr(type(self), name, None), cached_property)
        ]:
            delattr(self, name)

    def take(self, number: int, entry: Raw) -> None:
        """The next entry as they are written, of those that have not been played already."""
        if self.suspended:
            self._put_off(number)
        elif shots := self._shots_at(number):
            self._interrupted(number, entry, shots)
        elif "during" in entry:  # its move has been undone since
            self._discard(number)
        else:
            self._go_on(number, entry)

    def _shots_at(self, move: int) -> list[int]:
        return [shot for shot in self._history.interruptions.get(move, ()) if shot in self._left]

    def _put_off(self, number: int) -> None:
        self._game.entry = number
        self._game.uncertainty.leave_unchecked(SUSPENDED)
        self._note_undone(self._latest_shot, [number], "puts off")

    def _go_on(self, number: int, entry: Raw, *, beyond: bool = False) -> bool:
        """Play an entry, or part of a move, and say whether what follows it still stands.

        A move written before an interruption may now run into residual fire. Its writer could not know, so
        the dice for that come later in the log, and the rest waits for them.
        """
        if number > self._latest_shot:
            self._play(number, entry)
            return True
        owed = self._game.owed
        earlier = set(owed.rolls)
        self._play(number, entry)
        is_rolled = (
            self._left.get(number + 1, entry)["type"] in self._kinds.follow_ups
            and number + 1 < self._latest_shot
        )
        if earlier.issuperset(owed.rolls) or is_rolled or entry["type"] != "move":
            return True
        movers = list(self._game.moving)
        before = condition_of(movers)
        self._settle(self._latest_shot, earlier, only_fitting=True)
        if told := not self.suspended and condition_of(movers) != before:
            effect = f"a roll on the way told on {ids(movers)}"
            self._cut_short(number, self._latest_shot, effect, beyond=beyond)
        return not (told or self.suspended)

    def _discard(self, shot: int) -> None:
        """An interruption goes, and so do the typed rolls that settle it."""
        for number in range(shot, len(self._history.entries) + 1):
            entry = self._history.entries[number - 1]
            if number > shot and (entry["type"] not in self._kinds.follow_ups or "proof" in entry):
                break
            self._left.pop(number, None)
            self.void.add(number)

    def _interrupted(self, number: int, move: Raw, shots: Sequence[int]) -> None:
        game = self._game
        try:
            judgement = self._replay.judge(move)
        except FaultError:
            judgement = None
        if not isinstance(judgement, MoveJudgement):
            for shot in shots:
                self._refuse(shot, f"entry {number} is not a move that can be played")
            self._play(number, move)
            return
        route = [token_name(game, token) for token in judgement.trip.tokens]
        stops = sorted(self._stops(number, judgement, shots))
        done = 0
        for stop, together in groupby(stops, key=lambda each: each[0]):
            part = part_of_move(game, move, judgement, route, done, stop)
            self._put_own_rolls_first(judgement, stop, shots[0])
            at_once = [shot for _, shot in together]
            if not self._go_on(number, part, beyond=stop < len(route)):
                self._judge_ahead(at_once[0])
                return
            done, before, conditions = stop, condition_of(judgement.actors), game.conditions_for_moves()
            for shot in at_once:
                if not self.suspended:
                    self._shoot(shot)
            if self.suspended:
                return
            beyond, movers = stop < len(route), judgement.actors
            if condition_of(movers) != before:
                effect = "told on"
            elif game.conditions_for_moves() != conditions or self._is_spoilt(move, judgement, route, stop):
                effect = "changed the position for"
            else:
                continue
            kind = self._history.entries[at_once[0] - 1]["type"]
            self._cut_short(number, at_once[0], f"the {kind} {effect} {ids(movers)}", beyond=beyond)
            return
        if done < len(route) or not stops:
            self._go_on(number, part_of_move(game, move, judgement, route, done, len(route)))

    def _put_own_rolls_first(self, judgement: MoveJudgement, stop: int, first_shot: int) -> None:
        """If the mover has rolls to make on the way, he may never come to this step."""
        is_at_risk = judgement.move_rules.risks(judgement.trip.steps[:stop])
        if is_at_risk and first_shot > self._history.ledger.earlier_terms:
            self._latest_shot = max(self._latest_shot, first_shot)

    def _judge_ahead(self, shot: int) -> None:
        """A draft that waits for the mover's own dice is judged as if he gets there, so that a slip shows."""
        is_waiting = self.suspended and shot == self._latest_shot and shot > self._history.ledger.sealed
        if is_waiting and shot in self._left and (error := self._error_in(self._left[shot])):
            self._fault(shot, error)

    def _is_spoilt(self, move: Raw, judgement: MoveJudgement, route: Sequence[str], stop: int) -> bool:
        """Whether the rest of a move that was legal no longer is."""
        if stop == len(route) or first_error(judgement.faults):
            return False
        return bool(self._error_in(part_of_move(self._game, move, judgement, route, stop, len(route))))

    def _stops(
        self, number: int, judgement: MoveJudgement, shots: Sequence[int]
    ) -> Iterator[tuple[int, int]]:
        """For each interruption, how many steps of the move come before it."""
        fixed = 0  # by dice that have been asked for
        for mailing, declared in groupby(shots, key=self._history.ledger.mailing_with):
            reached = fixed
            for shot in declared:
                fitting = steps_interrupted(self._game, self._left[shot], number, judgement)
                if isinstance(fitting, str):
                    self._refuse(shot, fitting)
                elif stop := next((index for index in fitting if index >= fixed), None):
                    reached = max(reached, stop)
                    yield stop, shot
                else:
                    self._refuse(shot, "dice have been asked for at a later step of that move")
            fixed = reached if mailing and mailing.requests else fixed

    def _refuse(self, shot: int, why: str) -> None:
        self._discard(shot)
        kind = self._history.entries[shot - 1]["type"]
        self._fault(shot, TOO_LATE.fault(f"this {kind} cannot interrupt: {why}", ("during",)))

    def _shoot(self, shot: int) -> None:
        """Play one interruption, and then the entries written after it that make its rolls."""
        if rolled := self._rolled_beyond(shot):
            self._refuse(shot, f"entry {rolled} has the dice for what came after that step")
            return
        earlier = set(self._game.owed.rolls)
        self._latest_shot = max(self._latest_shot, shot)
        if self._rolled > shot and self._lapses(shot):
            return
        self._play(shot, self._left.pop(shot))
        self._settle(shot, earlier)

    def _rolled_beyond(self, shot: int) -> int | None:
        """A proved roll that its writer had seen, though that is for a later part of the mover's mailing."""
        if shot <= self._history.ledger.earlier_terms:
            return None
        rolled = self._first_left(self._proved, self._left[shot]["during"])
        return rolled if rolled and rolled < shot else None

    @cached_property
    def _proved(self) -> list[int]:
        return [at for at, entry in self._history.counting.items() if "proof" in entry]

    def _first_left(self, numbers: list[int], after: int) -> int | None:
        """Those that have been played are weeded out, so that many rolls stay cheap."""
        start = index = bisect_right(numbers, after)
        while index < len(numbers) and numbers[index] not in self._left:
            index += 1
        del numbers[start:index]
        if start == len(numbers):
            return None
        self._looked_at = max(self._looked_at, numbers[start])
        return numbers[start]

    def _error_in(self, entry: Raw) -> Fault | None:
        return error_in(self._replay, entry)

    def _lapses(self, shot: int) -> bool:
        """A shot ordered before the dice of another, and is illegal after them, is nobody's fault."""
        error_found = self._error_in(self._left[shot])
        if error_found is None:
            return False
        rolls = self._rolls_for.get(shot, [])  # the first release rolled for such a shot
        if rolls and rolls[0] <= self._history.ledger.earlier_terms:
            return False
        self._discard(shot)
        for number in rolls:
            self._left.pop(number, None)
        self.void.update(rolls)
        message = f"this shot lapses, after the dice of an earlier one: {error_found.without_hint}"
        self._fault(
            shot, TAKEN_BACK.fault(message, entries=[shot, *rolls], dice=rolls).with_hint(error_found.hint)
        )
        return True

    @cached_property
    def _rolls_for(self) -> dict[int, list[int]]:
        """The proved rolls that go back to each entry."""
        rolls: dict[int, list[int]] = {}
        for number, entry in self._history.counting.items():
            if "proof" in entry:
                rolls.setdefault(entry["proof"]["entry"], []).append(number)
        return rolls

    def _settle(self, shot: int, earlier: set[int], *, only_fitting: bool = False) -> None:
        """Play the entries after this one that make the rolls now owed, beyond those that were before."""
        owed = self._game.owed
        for number, entry in self._written_after(shot):
            if entry["type"] not in self._kinds.declining and earlier.issuperset(owed.rolls):
                return
            if entry["type"] not in self._kinds.follow_ups:
                self._pass_over(number, entry)
                return
            if not only_fitting or "proof" in entry or self._fits(entry):
                self._play(number, self._left.pop(number))
                if "proof" in entry:
                    self._rolled = max(self._rolled, number)
        self.suspended = not earlier.issuperset(owed.rolls)

    def _written_after(self, shot: int) -> Iterator[tuple[int, Raw]]:
        """What is still to be played. The rest is weeded out, so that many interruptions stay cheap."""
        index = bisect_right(self._later, shot)
        while index < len(self._later):
            number = self._later[index]
            if number in self._left:
                self._looked_at = max(self._looked_at, number)
                yield number, self._left[number]
                index += 1
            else:
                del self._later[index]

    def _fits(self, entry: Raw) -> bool:
        try:
            return all(fault.rule is not NOT_DUE for fault in self._replay.judge(entry).faults)
        except FaultError:
            return False

    def _note_undone(self, shot: int, entries: Sequence[int], effect: str) -> None:
        """With no seals, a shot at an old move could be written to be rid of the dice that came after."""
        written = self._history.entries
        seen = [each for each in entries if "dice" in written[each - 1] or written[each - 1]["type"] == "end"]
        if seen and seen[0] < shot and not self._history.ledger.has_both_players:
            kind = written[shot - 1]["type"]
            why = f"this {kind} at an earlier move {effect} the dice or the end that came after it"
            self._history.unverified.append(Unverified(shot, None, why))

    def _cut_short(self, move: int, shot: int, effect: str, *, beyond: bool) -> None:
        rest = [number for number in range(move + 1, shot) if number in self._left]
        void = [number for number in rest if self._left[number]["type"] not in NEVER_VOID]
        for number in void:
            self._left.pop(number)
        self.void.update(void)
        self._note_undone(shot, void, "makes void")
        for number in (move, *void):
            for later in self._history.interruptions.get(number, ()):
                if later in self._left:
                    self._discard(later)
                    void.append(later)
        lost = [f"the rest of entry {move}"] if beyond else []
        if void:
            lost.append(entry_numbers(sorted(void)))
        if lost:
            message = f"{effect}, and makes void {' and '.join(lost)}"
            self._fault(shot, TAKEN_BACK.fault(message, entries=sorted(void), dice=[]))


def error_in(replay: Replay, entry: Raw) -> Fault | None:
    """The first that it would have, if it were played next."""
    try:
        judgement = replay.judge(entry)
    except FaultError as error:
        return first_error(error.faults)
    return first_error([*([judgement.stray.fault] if judgement.stray else []), *judgement.faults])


def first_error(faults: Sequence[Fault]) -> Fault | None:
    return next((fault for fault in faults if fault.rule.severity == "error"), None)


def condition_of(units: Sequence[Unit]) -> list[object]:
    return [(unit.status, unit.marks, unit.details()) for unit in units]
