"""Reads each roll: as one that is owed, as that of an action, or as a slip of the mouse."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain

from verifier.engine.clues import ANY_BUTTON, Clues
from verifier.engine.entries import names
from verifier.engine.entry_types import Role
from verifier.engine.sequence import Moment
from verifier.orders.names import loosened
from verifier.vassal.format.chat import ChatRoll
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.importer.blame import PHASE, Actor, Lasting, actors, subjects_of
from verifier.vassal.importer.chat_reader import ChatReader
from verifier.vassal.importer.choice import Likeness
from verifier.vassal.importer.costs import Cost
from verifier.vassal.importer.drag_queue import DragQueue
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.evidence import Announced, Evidence
from verifier.vassal.importer.markers import MarkerCheck
from verifier.vassal.importer.observations import MarkerPut, Rolled
from verifier.vassal.importer.phase_tracker import PhaseOption, PhaseTracker
from verifier.vassal.importer.pose_check import PoseCheck
from verifier.vassal.importer.record import ConsideredReadings, RollPlace
from verifier.vassal.importer.roll_options import OTHER_BUTTON, RollOption, RollOptions
from verifier.vassal.importer.timeline import Timeline

SPARE_ROLL = "no order, and no legal reading of the board, calls for this roll"
_SLIP = "rolls that the mapping says are no part of the play"
_PREAMBLE = re.compile(r"^\s*(?:(?:this|that|the|it)(?: roll)? )?(?:was|is) (?:for )?", re.IGNORECASE)

SettledSteps = Mapping[tuple[str, int], str | None]  # by the log's name and the step


def _least_cost(way: RollOption | PhaseOption | None) -> int:
    if way is None:
        return Cost.SPARE_ROLL
    if isinstance(way, RollOption) and way.is_faulty:
        return way.cost
    if way.assumed == OTHER_BUTTON:
        return Cost.OTHER_BUTTON
    return Cost.GUESS if way.assumed else 0


def _likeness(option: RollOption | None) -> Likeness | None:
    if option is None or option.outcome is None:
        return None
    outcome = option.outcome, option.assumed, option.is_faulty, option.announced and option.announced.at
    return Likeness(outcome, frozenset(names(option.entry.get("units", []))))


def _is_named_by_purpose(option: RollOption, words: str) -> bool:
    """A roll for the game as a whole has no unit to be named by."""
    return "units" not in option.entry and option.entry["for"] in words.lower()


class Rolls:
    def __init__(
        self,
        writer: EntryWriter,
        timeline: Timeline,
        phases: PhaseTracker,
        drags: DragQueue,
        markers: MarkerCheck,
        poses: PoseCheck,
        chat: ChatReader,
        settled: SettledSteps,
    ) -> None:
        self._writer, self._timeline, self._phases, self._drags = writer, timeline, phases, drags
        self._markers, self._poses, self._chat, self._settled = markers, poses, chat, settled
        self._inference, self._options = writer.reading.rolls, RollOptions(writer)
        self.evidence = Evidence(writer, timeline, markers, chat)
        self.taken: ChatRoll | None = None  # went into the typed order before it
        self.latest: tuple[list[int], SeriesStep | None] = [], None  # its dice; and its step, if it was spare
        self._action = object()  # a new one each time that an action is played, or played again
        self._rolled_for: tuple[str, ...] = ()  # since then
        self.unsettled: tuple[SeriesStep, ...] = ()  # steps that the mapping settles in words that do not fit
        self.places: list[RollPlace] = []
        self.considered = ConsideredReadings()

    def dice_of(self, roll: ChatRoll) -> list[int]:
        """Empty if it cannot be a roll of the rules."""
        dice = list(self._inference.dice_in(roll.button, roll.dice))
        return dice if all(1 <= die <= 6 for die in dice) else []

    def side_of_player(self, name: str, at: SeriesStep) -> str | None:
        side = self._chat.synonyms.get(loosened(at.log.recording.roster.get(name, "")))
        return side if side in self._writer.game.scenario.calendar.sides else None

    def read(self, index: int, rolled: Rolled) -> None:
        writer, dice, key = self._writer, self.dice_of(rolled.roll), (rolled.at.log.name, rolled.at.number)
        writer.latest_rolls = self._timeline.latest_rolls(index, self._inference.rolls_in_question)
        self.latest = dice, None
        if rolled.roll is self.taken:
            return
        if key in self._settled and self._settled[key] is None:
            self._note_place(index, can_be_named=bool(dice))
            writer.pass_over(_SLIP, rolled.at)
        elif dice and not self.evidence.is_typed_next(index, dice):
            self._read(index, rolled, self.evidence.clues(index, rolled, tuple(dice)), self._settled.get(key))
        else:
            self.latest = dice, rolled.at
            self._note_place(index, can_be_named=False)
            writer.leave_out(SPARE_ROLL, rolled.at, self.side_of_player(rolled.roll.player, rolled.at))

    def _note_place(self, index: int, *, is_entry: bool = False, can_be_named: bool = True) -> None:
        """If it `is_entry`, that has just been written."""
        written = len(self._writer.draft.written)
        self.places.append(RollPlace(index, written - 1 if is_entry else written, is_entry, can_be_named))

    def _read(self, index: int, rolled: Rolled, clues: Clues, words: str | None) -> None:
        if self._drags:
            self._action, self._rolled_for = object(), ()
            hints = self.evidence.hints(index).union(self._chat.hexes_in(words or ""))
            self._drags.settle_before_roll(hints, is_owed=self._options.is_owed(clues))
        self._poses.before_roll(index, clues.button if len(clues.dice) == 2 else None)
        types = self._inference.types_for(clues.button, len(clues.dice))
        ways: Iterator[RollOption | PhaseOption | None]
        if words is None:
            owing = [roll.units[0] for roll in self._writer.game.owed.rolls.values() if roll.units]
            announced = self.evidence.announced(index, types) if types else []
            named = self._chat.units_meant(self.evidence.line_before(index), owing)
            ways = chain(self._options.owed(clues, named), self._other_ways(clues, announced, rolled.at))
        else:
            said = self._chat.announced(_PREAMBLE.sub("", words))
            actions = [each for each in said if each.types and "roll" not in each.types]
            announced = [Announced(-1, rolled.at, each) for each in actions[:1]]
            clues = clues._replace(button=ANY_BUTTON, markers=(), threads=())  # the referee outranks them
            if announced:
                ways = self._other_ways(clues, announced, rolled.at)
            else:
                ways = self._ways_to_be_owed(clues, words, rolled.at)
        noted = self.considered.noting(index, ways)
        way = self._writer.search.choose(noted, (), _least_cost, wanted=self._writer.latest_rolls)
        if isinstance(way, PhaseOption):
            way = self._in_phase(way, index, clues, announced, None if announced else words)
        if way is not None:
            self._play(index, rolled, way)
            return
        self._note_place(index)
        self._leave_spare(index, rolled, clues, announced)
        if words is not None:
            self.unsettled += (rolled.at,)
            self._writer.search.charge(Cost.DEAD_END, "the mapping", self._writer.latest_rolls)

    def _ways_to_be_owed(
        self, clues: Clues, words: str, at: SeriesStep
    ) -> Iterator[RollOption | PhaseOption | None]:
        """For a referee's words that name no action. A phase that is still to begin may owe the roll."""
        if owed := self._owed_as_said(clues, words):
            yield from owed
        else:
            yield from (
                each for each in self._phases_for(clues, (), at) if each.moment != self._writer.game.now
            )
        yield None

    def _owed_as_said(self, clues: Clues, words: str) -> list[RollOption]:
        rolls = self._writer.game.owed.rolls.values()
        owing = [unit for roll in rolls for unit in (roll.units if roll.per_unit else roll.units[:1])]
        named = self._chat.units_meant(words, owing)
        unguessed = (each for each in self._options.owed(clues, named) if not each.assumed)
        options = [each for each in unguessed if named or _is_named_by_purpose(each, words)]
        return [
            each for each in options if set(self._writer.units_named(each.entry)) <= set(named)
        ] or options

    def _other_ways(
        self, clues: Clues, announced: Sequence[Announced], at: SeriesStep
    ) -> Iterator[RollOption | PhaseOption | None]:
        """Than as a roll that is owed. None leaves it spare."""
        said = announced[0].announcement if announced else None
        options = self._phases_for(clues, announced, at)
        yield from sorted(
            options, key=lambda option: bool(said and said.phase not in (None, option.moment.phase))
        )
        yield None
        rolls = self._writer.latest_rolls
        is_prompt = not (self._drags or self._timeline.has_phase_between(rolls[-2:][0], rolls[-1]))
        yield from self._options.owed_but_doubtful(clues, is_prompt=is_prompt)
        if not (options or self._writer.game.owed.rolls) and self._inference.is_surely_meant(clues):
            others = self._phases_for(clues._replace(button=ANY_BUTTON), announced, at)
            yield from (each._replace(assumed=OTHER_BUTTON) for each in others if not each.assumed)

    def _phases_for(self, clues: Clues, announced: Sequence[Announced], at: SeriesStep) -> list[PhaseOption]:
        def fits(moment: Moment) -> bool:
            if self._drags and moment != self._writer.game.now:  # the drags that wait are of this phase
                return False
            each_way = [clues._replace(announcement=each.announcement) for each in announced] or [clues]
            return any(self._inference.could_be_in(self._writer.game, each, moment) for each in each_way)

        options = self._phases.options(fits, at)
        if announced or self._inference.is_surely_meant(clues):
            return options
        return [each for each in options if not self._phases.is_beyond(each.moment)]

    def _in_phase(
        self,
        phase: PhaseOption,
        index: int,
        clues: Clues,
        announced: Sequence[Announced],
        owed_by: str | None,
    ) -> RollOption | None:
        """`owed_by` is a referee's word on whose roll it is, if he has named no action."""
        writer, at = self._writer, self._timeline.observations[index].at
        is_new = phase.moment != writer.game.now
        if phase.assumed == OTHER_BUTTON:
            clues = clues._replace(button=ANY_BUTTON)
            writer.search.charge(Cost.OTHER_BUTTON - Cost.GUESS, "the button", ())
        self._phases.enter(phase, at)
        self._phases.before_roll(len(clues.dice), at)
        options = self._options.actions(clues, announced, self.evidence.result_said(index))
        # A phase may owe rolls from its start.
        owed = chain(self._options.owed(clues), options) if is_new else options
        if owed_by is not None:
            owed = iter(self._owed_as_said(clues, owed_by))
        wanted = self._actors(clues)
        ways = self.considered.noting(index, chain(owed, [None]))
        option = writer.search.choose(ways, wanted, _least_cost, wanted=wanted, likeness=_likeness)
        if option is None:
            writer.search.charge(Cost.DEAD_END, "no action", wanted)
            return None
        if writer.game.owed.rolls and option.entry["type"] != "roll":
            writer.search.charge(Cost.LAPSE, "rolls are left owing", writer.latest_rolls)
        if "units" not in option.entry:  # a roll for the game as a whole
            return option._replace(assumed=option.assumed or phase.assumed)
        actor = writer.units_named(option.entry)[0]
        return option._replace(assumed=option.assumed or phase.assumed or self._phases.doubt(actor, at))

    def _play(self, index: int, rolled: Rolled, option: RollOption) -> None:
        writer, entry, said = self._writer, option.entry, option.announced
        self._rolled_for += tuple(option.concerned)
        concerned = [writer.game.position.units[name] for name in option.concerned]
        writer.search.bears_on(option.concerned)
        if entry["type"] != "roll":
            writer.search.bears_on([Actor(name) for name in names(entry["units"])])
        if "target" in entry:  # to be shot at can leave a mark on such a unit, even to no effect
            writer.search.bears_on([Lasting(unit.id) for unit in concerned if writer.reading.is_forced(unit)])
        evidence, markers = self.evidence.account(index, entry, said)
        if option.is_as_shown:
            evidence += ", and the result from what the board then shows"
        units = writer.units_named(entry)
        marks = [unit.marks for unit in units]
        writer.add(
            entry, said.at if said else rolled.at, cost=option.cost, assumed=option.assumed, inferred=evidence
        )
        self._note_place(index, is_entry=True)
        if entry["type"] == "roll":
            if isinstance(entry.get("units"), str):  # whom a selection picks may show only in a later roll
                self._arrive()
            return
        self._action, self._rolled_for = object(), ()
        if said:
            self.evidence.forget(said)
        if entry["type"] not in writer.draft.rules.types_with(Role.ATTACK):
            return
        if option.assumed and not (said or option.is_surely_action):
            writer.note_spare_roll()  # it may as well have been for something else
        marked = {unit.hex for unit, before in zip(units, marks, strict=True) if unit.marks != before}
        for each in markers:
            marker = self._timeline.observations[each]
            if isinstance(marker, MarkerPut) and marker.hex in marked:
                self._markers.use(each)

    def _arrive(self) -> None:
        """The checks of one attack can be given their dice in many orders, and most come to the same."""
        writer, owed = self._writer, self._writer.game.owed
        if owed.dice_so_far:
            return
        units = map(writer.game.position.units.__getitem__, sorted(set(self._rolled_for)))
        states = tuple((unit.id, unit.hex, unit.marks, writer.reading.state_of(unit)) for unit in units)
        state = self._action, states, tuple(roll.subject for roll in owed.rolls.values())
        writer.search.arrive(state, writer.latest_rolls)

    def _actors(self, clues: Clues) -> list[Hashable]:
        """Those that may have made it, had an earlier roll not been read as theirs."""
        hexes = {each.hex for each in clues.markers if each.is_near}
        hexes.update(clues.mentioned, *clues.threads)
        position = self._writer.game.position
        units = [unit for place in hexes or position.stacks for unit in position.at(place)]
        return [*actors(units), *self._writer.carried_beside(units)]

    def _leave_spare(self, index: int, rolled: Rolled, clues: Clues, announced: Sequence[Announced]) -> None:
        """That is cheap, unless it leaves what is announced or owed with no roll."""
        writer, following = self._writer, self._timeline.next_roll(index, 3)
        types = (
            self._inference.types_for(self.evidence.button_of(following), len(self.dice_of(following.roll)))
            if following
            else ()
        )
        is_made_again = any(kind in types for each in announced for kind in each.announcement.types)
        cost = Cost.SPARE_ROLL
        if announced and not is_made_again:
            cost = Cost.UNEXPLAINED
            self.evidence.forget(announced[0])
            writer.suspect_combat()
        elif self._options.is_owed(clues) and not following:
            cost = Cost.UNEXPLAINED
        if self._drags and self._drags.interrupts_for_roll:
            cost = Cost.DEAD_END
        self.latest = list(clues.dice), rolled.at
        writer.note_spare_roll()
        side = self.side_of_player(rolled.roll.player, rolled.at)
        blame = [*writer.latest_rolls, *self._actors(clues), *subjects_of(writer.game.moving)]
        if writer.game.now != self._phases.stated:
            blame.append(PHASE)
        writer.leave_unexplained(SPARE_ROLL, rolled.at, side, cost, blame)
