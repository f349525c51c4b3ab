"""A replay that keeps what each entry changed and what it rested on, for the page and for pictures."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from verifier.engine.entries import NOTHING, Raw, names
from verifier.engine.evidence import Face, Leg, Mark, MarkKind, Overlay, Track
from verifier.engine.game import Game
from verifier.engine.judgement import Judgement
from verifier.engine.procedure import RollJudgement
from verifier.engine.replay import EntryFaults, Replay
from verifier.engine.ruleset import RuleSet
from verifier.engine.sequence import Moment
from verifier.engine.snapshot import waiting_for
from verifier.hexes.coordinates import Hex, adjacent
from verifier.judging.judged_log import play
from verifier.loading.game_file import GameFile
from verifier.sealed.kinds import SEALED_TYPES

_MOST_SHIFTS = 50
_HEXES_IN_FACTS: dict[str, MarkKind] = {
    "hex": "fault",
    "hexes": "fault",
    "destinations": "choice",
    "low_crawl": "choice",
}


class Token(NamedTuple):
    """A unit as it stands."""

    id: str
    side: str
    hex: Hex | None
    status: str
    marks: frozenset[str]
    face: Face
    label: str


class Frame(NamedTuple):
    """One entry, and how things stand after it. A move that was interrupted has one for each part."""

    entry: int  # 0 for the start
    moment: Moment
    markers: Sequence[Mark]
    waiting_for: Sequence[Mapping[str, Any]]
    changes: Sequence[tuple[Token | None, Token]] = ()  # before and after
    actors: Sequence[str] = ()
    overlays: Sequence[Overlay] = ()
    workings: Sequence[str] = ()
    outcome: Sequence[str] = ()  # of its dice


def chronicle(loaded: GameFile, entries: int | None = None, *, since: int = 1) -> list[Frame]:
    """In the order of play. The first frame is the position before entry `since`, with every unit."""
    played = play(loaded, entries, outcomes=True, make_replay=partial(_Recorder, since=since))
    recorder = played.replay
    assert isinstance(recorder, _Recorder)
    recorder.begin()
    frames = _with_gaps_shown(recorder.frames, loaded.entries)
    # An entry that was never played comes after the last earlier one that was.
    least_to_come = list(accumulate((frame.entry for frame in reversed(frames)), min))[::-1]
    idle: dict[int, list[Frame]] = {}
    for number in sorted(set(range(since, played.entries + 1)).difference(frame.entry for frame in frames)):
        index = bisect_left(least_to_come, number) - 1
        undone = played.sealed_replay.history.dropped.get(number) if played.sealed_replay else None
        is_sealed_kind = loaded.entries[number - 1]["type"] in SEALED_TYPES
        why = f"entry {undone} took it back" if undone else "an interruption came before it"
        workings = [] if is_sealed_kind and not undone else [f"it is not played: {why}"]
        idle.setdefault(index, []).append(Frame(number, *frames[index][1:4], workings=workings))
    return [each for index, frame in enumerate(frames) for each in (frame, *idle.get(index, ()))]


def _with_gaps_shown(frames: Sequence[Frame], entries: Sequence[Raw]) -> list[Frame]:
    """A gap between VASSAL logs is a note, and its evidence is in the edits that follow it."""
    shown: list[Frame] = []
    shifts: list[Overlay] = []
    for frame in reversed(frames):
        origin = entries[frame.entry - 1].get("origin", NOTHING) if frame.entry else NOTHING
        if "gap" in origin:
            ends = [Mark("fault", each.legs[-1].hex) for each in shifts if isinstance(each, Track)]
            shown.append(frame._replace(overlays=[*shifts, *ends]))
        else:
            shown.append(frame)
            shifts = [*frame.overlays, *shifts][:_MOST_SHIFTS] if origin.get("step") == 0 else []
    return shown[::-1]


class _Recorder(Replay):
    def __init__(
        self, rules: RuleSet, game: Game[Any], explained: int | None, *, outcomes: bool, since: int
    ) -> None:
        super().__init__(rules, game, explained, outcomes=outcomes)
        self.frames: list[Frame] = []
        self._since = since
        self._tokens: dict[str, Token] = {}
        self._states: dict[str, object] = {}
        self._exhibits: list[Overlay] | None = None  # None until the entry proves playable
        self._actors: list[str] = []
        self._rolled_for: dict[int, list[Overlay]] = {}

    def begin(self) -> None:
        if not self.frames:
            self.frames.append(self._frame(0))

    def play(self, number: int, entry: Raw, workings: list[str] | None = None) -> EntryFaults | None:
        if number < self._since and not self.frames:
            return super().play(number, entry)
        self.begin()
        lines: list[str] = []
        self._exhibits, self._actors = None, []
        verdict = super().play(number, entry, lines)
        overlays = list(self._named_in(entry)) if self._exhibits is None else self._exhibits
        if entry["type"] != "roll":
            self._rolled_for[number] = [each for each in overlays if not isinstance(each, Track)]
        if verdict:
            overlays += self._marks_of(verdict, overlays)
        frame = self._frame(number)
        self.frames.append(
            frame._replace(
                actors=self._actors,
                overlays=[*overlays, *_shifts(frame.changes, overlays)],
                workings=lines
                if self._exhibits is not None
                else ["it cannot be played, and changes nothing"],
                outcome=self.outcomes.get(number, ()),
            )
        )
        return verdict

    def explain(self, judgement: Judgement, workings: list[str]) -> None:
        super().explain(judgement, workings)
        actors, overlays = judgement.actors, list(judgement.evidence())
        if isinstance(judgement, RollJudgement) and judgement.ticket is not None:
            roll = self.game.owed.rolls[judgement.ticket]
            actors, overlays = roll.units, [*(self._rolled_for.get(roll.entry) or overlays)]
        self._actors, self._exhibits = [unit.id for unit in actors], overlays

    def _frame(self, number: int) -> Frame:
        game, changes = self.game, []
        for name, unit in game.position.units.items():
            state = unit.hex, unit.status, unit.marks, unit.side, unit.hex is not None and unit.details()
            if self._states.get(name) != state:
                self._states[name] = state
                token = Token(
                    name, unit.side, unit.hex, unit.shown_status(), unit.marks, unit.face(), unit.label()
                )
                if self._tokens.get(name) != token:
                    changes.append((self._tokens.get(name), token))
                self._tokens[name] = token
        markers: Sequence[Mark] = list(game.markers())
        if self.frames and markers == self.frames[-1].markers:
            markers = self.frames[-1].markers
        return Frame(number, game.now, markers, list(waiting_for(game)), changes)

    def _hex_marks(self, kind: MarkKind, written: object) -> Iterator[Mark]:
        for name in names(written) if isinstance(written, str | list) else ():
            if isinstance(name, str) and (place := self.game.grid.find(name)) is not None:
                yield Mark(kind, place)

    def _named_in(self, entry: Raw) -> Iterator[Mark]:
        for name in names(entry.get("units", [])):
            if (token := self._tokens.get(name)) and token.hex is not None:
                yield Mark("subject", token.hex)
        yield from self._hex_marks("fault", entry.get("target"))

    def _marks_of(self, verdict: EntryFaults, overlays: Sequence[Overlay]) -> list[Mark]:
        """The places that its findings name. A track that shows its faulty step has said enough."""
        is_shown = any(leg.is_faulty for each in overlays if isinstance(each, Track) for leg in each.legs)
        marks: list[Mark] = []
        for fault in verdict.faults:
            for key, kind in _HEXES_IN_FACTS.items():
                marks += self._hex_marks(kind, fault.facts.get(key))
            if (token := self._tokens.get(str(fault.facts.get("unit")))) and token.hex is not None:
                marks.append(Mark("fault", token.hex))
        return [mark for mark in dict.fromkeys(marks) if not (is_shown and mark.kind == "fault")]


def _shifts(changes: Sequence[tuple[Token | None, Token]], overlays: Sequence[Overlay]) -> Iterator[Overlay]:
    """Where units changed their place with no track to show it: in a set-up, an advance or an edit."""
    tracked = {each.start for each in overlays if isinstance(each, Track)}
    for start, end in dict.fromkeys((old.hex, new.hex) for old, new in changes if old):
        if end is not None and start != end and start not in tracked:
            yield (
                Mark("subject", end)
                if start is None
                else Track(start, [Leg(end, is_known=adjacent(start, end))])
            )
