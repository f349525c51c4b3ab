"""Puts logs in order, and joins them into one line of play in which each step counts once."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise, starmap
from typing import NamedTuple

from verifier.text.spelling import legible
from verifier.vassal.format.container import about
from verifier.vassal.format.layout import Layout
from verifier.vassal.format.marker_kinds import is_aid, markers_among
from verifier.vassal.format.module import Module
from verifier.vassal.format.piece_state import Change
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.recording import Recording, read_recording
from verifier.vassal.format.steps import LogStep

_MOST_TRIALS = 6  # of which log comes first, when gaps leave that open


def _compared_part(piece: VassalPiece | None) -> object:
    """What honest logs agree on. A piece on no map is as good as gone."""
    return (piece.id, piece.spot, piece.settings()) if piece and piece.spot else None


def _hash_of(piece: VassalPiece | None) -> int:
    return hash(_compared_part(piece)) if piece and piece.spot else 0


def differences(old: Mapping[str, VassalPiece], new: Mapping[str, VassalPiece]) -> list[Change]:
    changes = (Change(old.get(name), new.get(name)) for name in sorted(old.keys() | new.keys()))
    return [change for change in changes if _compared_part(change.before) != _compared_part(change.after)]


class SeriesFile:
    """A file in its series."""

    def __init__(self, path: str, module: Module | None, boards: str | None) -> None:
        """Raises FileError."""
        self.path = self.name = path
        self.recording: Recording = read_recording(path, module.buttons if module else None)
        self.layout = Layout(self.recording, module, boards)

    def read_through(self) -> "SeriesFile":
        """Meet now whatever fault would otherwise be met late. Raises FileError."""
        recording = self.recording
        changed = (each.piece for step in recording.steps for each in step.changes)
        with about(self.path):
            for piece in (*recording.start.values(), *changed):
                piece.settings()
                if piece.spot:
                    self.layout.place(piece.spot)
        return self

    @cached_property
    def states(self) -> list[int]:
        """A hash of the position at the start, and after each step."""
        found = [sum(map(_hash_of, self.recording.start.values()))]
        for step in self.recording.steps:
            found.append(found[-1] + sum(_hash_of(new) - _hash_of(old) for old, new in step.changes))
        return found

    @cached_property
    def later_states(self) -> set[int]:
        return set(self.states) - {self.states[0]}

    @cached_property
    def ends(self) -> tuple[set[int], set[int]]:
        return set(map(_hash_of, self.recording.start.values())), set(
            map(_hash_of, self.recording.end.values())
        )


class SeriesStep(NamedTuple):
    """A step, under the file and the number that it first had. Step 0 opens a file, with any gap."""

    log: SeriesFile
    number: int
    step: LogStep


class Link(NamedTuple):
    """How a log follows on."""

    log: SeriesFile
    previous: SeriesFile | None = None
    gaps: Sequence[Change] = ()
    repeated: int = 0
    dropped: Sequence[SeriesStep] = ()
    matches: SeriesFile | None = None  # an older log, from whose end it starts instead
    starts_over: bool = False
    markers: Sequence[Change] = ()  # those of the gaps that concern no unit


def _age(log: SeriesFile) -> tuple[object, ...]:
    name = [part.zfill(20) if part.isdigit() else part for part in re.split("([0-9]+)", log.path)]
    return log.recording.stamp.saved, name


def games_among(logs: Iterable[SeriesFile]) -> list[list[SeriesFile]]:
    """Those of one game share a module and a piece, even at one remove. Each gets its short name."""
    logs = list(logs)
    uses = Counter(os.path.basename(log.path) for log in logs)
    for log in logs:
        name = os.path.basename(log.path)
        log.name = legible(name if uses[name] == 1 else log.path)
    games: list[tuple[set[tuple[str, str]], list[SeriesFile]]] = []
    for log in sorted(logs, key=_age):
        recording = log.recording
        keys = {(recording.stamp.module, name) for name in {*recording.start, *recording.end} or {""}}
        related = [game for game in games if not keys.isdisjoint(game[0])]
        games = [game for game in games if keys.isdisjoint(game[0])]
        games.append(
            (keys.union(*(each for each, _ in related)), [*(x for _, xs in related for x in xs), log])
        )
    return sorted((in_order(members) for _, members in games), key=lambda members: _age(members[0]))


def in_order(logs: Sequence[SeriesFile]) -> list[SeriesFile]:
    """By positions. Clocks and names only settle what positions leave open."""
    if len(logs) < 2:
        return list(logs)
    by_age = sorted(logs, key=_age)
    earlier = {log: {other for other in logs if _comes_before(other, log)} for log in logs}
    firsts = [log for log in by_age if not earlier[log]] or by_age
    trials = [_following(first, by_age, earlier) for first in firsts[:_MOST_TRIALS]]
    # Markers that are tidied between logs can bring back an old position, and lead that astray.
    trials.append((sum(starmap(_unexplained, pairwise(by_age))), by_age))
    return min(trials, key=lambda trial: trial[0])[1]


def _comes_before(one: SeriesFile, other: SeriesFile) -> bool:
    if other.states[0] != one.states[0]:
        return other.states[0] in one.later_states
    if bool(one.later_states) != bool(other.later_states):  # one that moves nothing cannot come after
        return not one.later_states
    mine, theirs = ([step for step in log.recording.steps if not step.is_comment] for log in (one, other))
    return len(mine) < len(theirs) and all(map(LogStep.repeats, mine, theirs))


def _unexplained(last: SeriesFile, log: SeriesFile) -> int:
    """The differences, if one follows the other."""
    return 0 if log.states[0] in last.states else len(last.ends[1] ^ log.ends[0])


def _following(
    first: SeriesFile, by_age: list[SeriesFile], earlier: Mapping[SeriesFile, set[SeriesFile]]
) -> tuple[int, list[SeriesFile]]:
    """An order, after the number of differences that it leaves unexplained."""
    order, left, total = [first], dict.fromkeys(log for log in by_age if log is not first), 0
    while left:
        last = order[-1]
        ready = [log for log in left if left.keys().isdisjoint(earlier[log])] or list(left)
        costs = {log: _unexplained(last, log) for log in ready}
        # What starts where the last one did is dealt with first, or it would look like a step back.
        best = min(ready, key=lambda log: (costs[log], log.states[0] != last.states[0]))
        order.append(best)
        total += costs[best]
        del left[best]
    return total, order


class Series:
    """The logs of one game, in order."""

    def __init__(self, logs: Sequence[SeriesFile]) -> None:
        self.logs = logs
        self.line: list[SeriesStep] = []
        self.links: list[Link] = []
        self._states: list[int] = []  # after each step of the line
        self._last: SeriesFile | None = None  # the log that the line ends with
        self._opened = 0  # where that one's own steps begin
        for log in logs:
            self.links.append(self._join(log))

    def _extend(self, log: SeriesFile, first: int, gaps: Sequence[Change] = ()) -> None:
        opening = LogStep(0)
        opening.changes = list(gaps)
        opening.turns = {} if first else log.recording.start_turns
        self._last, self._opened = log, len(self.line)
        self.line += (SeriesStep(log, step.number, step) for step in (opening, *log.recording.steps[first:]))
        if len(self.logs) > 1:
            self._states += log.states[first:]

    def _join(self, log: SeriesFile) -> Link:
        last = self._last
        if last is None:
            self._extend(log, 0)
            return Link(log)
        starts = [index + 1 for index, state in enumerate(self._states) if state == log.states[0]]
        if starts and not log.recording.steps:  # a save from along the way
            return Link(log, last)
        starts = [
            position for position in starts if position == starts[-1] or not self.line[position - 1].number
        ]
        retraced = (self._retraced(log, position) for position in reversed(starts))
        reach, pairs, taken = max(retraced, key=lambda each: (each[0], len(each[1])), default=(0, {}, 0))
        dropped = [each for each in self.line[reach:] if each.number and not each.step.is_comment]
        if dropped and not pairs and (link := self._after_tidying(log, last)):
            return link
        if dropped and pairs and all(step.is_comment for step in log.recording.steps[taken:]):
            return Link(log, last, repeated=len(pairs))  # an earlier copy, with nothing new in it
        if starts and (not dropped or reach > self._opened + 1):
            for index, step in pairs.items():  # the later copy knows if it has been undone since
                self.line[index] = self.line[index]._replace(step=step)
            if dropped:
                del self.line[reach:], self._states[reach:]
            self._add_comments(log, taken, pairs)
            self._extend(log, taken)
            return Link(log, last, repeated=len(pairs), dropped=dropped)
        gaps = differences(last.recording.end, log.recording.start)
        older = (link.log for link in reversed(self.links) if link.log.states[-1] == log.states[0])
        self._extend(log, 0, gaps)
        return Link(
            log, last, gaps, matches=next(older, None), starts_over=bool(starts), markers=_markers(gaps, last)
        )

    def _after_tidying(self, log: SeriesFile, last: SeriesFile) -> Link | None:
        """To take markers away can bring back an earlier position, and that takes back no roll."""
        gaps = differences(last.recording.end, log.recording.start)
        if not gaps or any(each.end or is_aid(each.piece) for each in gaps) or _markers(gaps, last) != gaps:
            return None
        self._extend(log, 0, gaps)
        return Link(log, last, gaps, markers=gaps)

    def _retraced(self, log: SeriesFile, position: int) -> tuple[int, dict[int, LogStep], int]:
        """How far the log repeats the line; the steps that do; and how many of its own that takes."""
        line, pairs, taken = self.line, {}, 0
        for step in log.recording.steps:
            ahead = position
            while ahead < len(line) and not step.repeats(line[ahead].step) and _is_only_talk(line[ahead]):
                ahead += 1
            if ahead < len(line) and line[ahead].number and step.repeats(line[ahead].step):
                pairs[ahead], position, taken = step, ahead + 1, step.number
            elif not step.is_comment:
                break
        if all(step.is_comment for step in pairs.values()) and not all(map(_is_only_talk, line[position:])):
            return min(pairs, default=position), {}, 0
        return len(line) if all(map(_is_only_talk, line[position:])) else position, pairs, taken

    def _add_comments(self, log: SeriesFile, taken: int, pairs: Mapping[int, LogStep]) -> None:
        """What was typed between the repeated steps goes where it was typed."""
        places = {step.number: index for index, step in pairs.items()}
        position = 0
        for step in reversed(log.recording.steps[:taken]):
            position = places.get(step.number, position)
            if step.number not in places:
                self.line.insert(position, SeriesStep(log, step.number, step))
                self._states.insert(position, self._states[position - 1])


def _markers(gaps: Sequence[Change], last: SeriesFile) -> list[Change]:
    ids = markers_among([piece for change in gaps for piece in change if piece], last.recording)
    return [change for change in gaps if change.piece.id in ids]


def _is_only_talk(at: SeriesStep) -> bool:
    return at.step.is_comment if at.number else not at.step.changes
