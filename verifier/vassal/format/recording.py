"""Reads a log or a save: its start state, and what each step did."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from verifier.files.codes import too_large, unreadable
from verifier.vassal.format.chat import Button, ChatRoll, rolls_in, symbolic_roll
from verifier.vassal.format.container import Stamp, about, read_game
from verifier.vassal.format.fields import LONGEST_COMMAND, MOST_STEPS, command_groups, split, steps_in
from verifier.vassal.format.piece_state import PieceState
from verifier.vassal.format.pieces import Spot, VassalPiece
from verifier.vassal.format.steps import UNMATCHED_UNDO, LogStep, UndoPointer

_PIECE_COMMANDS = ("D/", "M/", "+/", "-/")
_NO_END = 'its saved game is truncated: it has no "end_save"'
_NOTHING = ("", "null")
_USUAL_MAP = "Main Map"
_PUBLIC_INFO = 7  # fields; private notes follow them
_THREAD = re.compile(r"LOS\t[^\t]*" + r"\t(-?[0-9]{1,9})" * 4)
_NO_PLAY = (
    *("begin_save", "end_save", "GlobalProperty\t", "EXT\t", "SETUP_STACK\t", "AUDIO\t", "FLARE\t"),
    *("INFO\t", "VASLLOSButtonCommand", "LINK_PIECE:", "UNLINK_PIECE:"),  # VASL's own
)


class Recording:
    """One file. It holds passwords and hidden pieces, so all that is shown goes through `Redactor`."""

    def __init__(self, path: str, stamp: Stamp) -> None:
        self.path, self.stamp = path, stamp
        self.start: dict[str, VassalPiece] = {}
        self.end: dict[str, VassalPiece] = {}
        self.start_heights: dict[str, int] = {}  # in its stack, from 0 at the bottom
        # Who moves first, the phasing side, the turn, and each side's ELR and SAN, the Axis first.
        self.scenario_info: list[str] = []
        self.start_turns: dict[str, str] = {}
        self.steps: list[LogStep] = []
        self.boards: dict[str, list[str]] = {}  # each map's picker, as fields
        self.vasl_boards: list[str] | None = None
        self.roster: dict[str, str] = {}  # each player's side, by name
        self.passwords: set[str] = set()
        self.doubts: dict[str, list[int]] = {}  # with the steps that raise each
        self.skipped: Counter[int] = Counter()  # commands of other kinds, by step

    @property
    def is_vasl(self) -> bool:
        return self.vasl_boards is not None or self.stamp.module == "VASL"


def read_recording(path: str, buttons: Mapping[str, Button] | None = None) -> Recording:
    """Raises FileError. `buttons` are the module's, if it is at hand."""
    with about(path):
        text, stamp = read_game(path)
        if "\x1bend_save" not in text:
            raise unreadable(_NO_END)
        if steps_in(text, text.index("\x1bend_save") + 1) > MOST_STEPS:
            raise too_large("it", MOST_STEPS, "steps")
        recording = Recording(path, stamp)
        _CommandReader(recording, buttons).read(command_groups(text))
        return recording


class _CommandReader:
    def __init__(self, recording: Recording, buttons: Mapping[str, Button] | None) -> None:
        self._recording, self._buttons = recording, buttons
        self._table = PieceState()
        self._results: list[tuple[str, str]] = []
        self._symbolic: list[str] = []  # the buttons that showed symbolic dice in this step
        self._thread_map = _USUAL_MAP  # a thread's command does not name its map

    def read(self, groups: Iterable[list[str]]) -> None:
        recording, table, groups = self._recording, self._table, iter(groups)
        opening = LogStep(0)
        for group in groups:
            self._pending(group, opening)
            if "end_save" in group:
                break
        else:
            raise unreadable(_NO_END)
        table.take_changes()
        recording.start, recording.start_turns = dict(table.pieces), opening.turns
        recording.start_heights = table.heights()
        maps = Counter(piece.spot.map for piece in recording.start.values() if piece.spot)
        if maps and _USUAL_MAP not in maps:
            self._thread_map = maps.most_common(1)[0][0]
        pointer = UndoPointer()
        for group in groups:
            if group == [""]:
                continue
            step = LogStep(len(pointer.steps) + 1)
            self._pending(group, step)
            step.changes = table.take_changes()
            if not pointer.add(step):
                self._doubt(UNMATCHED_UNDO, step)
            if not step.is_undo:
                step.rolls = self._rolls(step)
        recording.steps, recording.end = pointer.steps, table.pieces

    def _rolls(self, step: LogStep) -> list[ChatRoll]:
        rolls = []
        if self._results or any(line[:3] == "***" for line in step.lines):
            rolls = list(rolls_in(step.lines, self._results, self._buttons))
        results = dict(self._results)
        return rolls or [symbolic_roll(step.lines, name, results.get(name, "")) for name in self._symbolic]

    def _doubt(self, what: str, step: LogStep) -> None:
        numbers = self._recording.doubts.setdefault(what, [])
        if step.number not in numbers[-1:]:
            numbers.append(step.number)

    def _pending(self, commands: list[str], step: LogStep) -> None:
        table = self._table
        table.mover, self._results, self._symbolic = None, [], []
        for logged in commands:
            command = logged.removeprefix("LOG\t")
            if command in _NOTHING:
                continue
            if len(command) > LONGEST_COMMAND:
                raise too_large("one of its commands", LONGEST_COMMAND, "characters")
            if command.startswith(_PIECE_COMMANDS):
                table.run(command)
            elif command.startswith("CHAT"):
                step.lines.append(command[4:])
            else:
                self._other(command, step)
        if table.mover is not None:
            step.mover = table.mover
            self._recording.passwords.add(table.mover)
        while table.doubts:
            self._doubt(table.doubts.pop(), step)

    def _other(self, command: str, step: LogStep) -> None:
        head, _, rest = command.partition("\t")
        if head == "UNDO":
            step.is_undo |= rest == "true"
        elif head == "MutableProperty":
            name, _, value, *_ = [*split(rest, "\t"), "", ""]
            if name.endswith("_result"):
                self._results.append((name.removesuffix("_result"), value))
        elif head.startswith("TURN"):
            step.turns[head[4:]] = split(rest, "\t")[0]
        elif thread := _THREAD.match(command):
            x1, y1, x2, y2 = map(int, thread.groups())
            step.threads.append((Spot(self._thread_map, x1, y1), Spot(self._thread_map, x2, y2)))
        elif head == "SHOW_RESULTS":
            self._symbolic.append(split(rest, "\t")[0])
        else:
            self._component(command, step)

    def _component(self, command: str, step: LogStep) -> None:
        """The state of a part of the module, which is mostly set at the start."""
        recording = self._recording
        head, _, rest = command.partition("\t")
        if head == "INFO" and not step.number:
            recording.scenario_info = [field.strip() for field in split(rest, "\t")[:_PUBLIC_INFO]]
        elif head == "PLAYER":
            password, name, side, *_ = [*split(rest, "\t"), "", ""]
            recording.passwords.add(password)
            recording.roster[name] = side
        elif head == "bd" and not step.number:
            recording.vasl_boards = command.split("\t")
        elif head.endswith("BoardPicker") and not step.number:
            recording.boards[head.removesuffix("BoardPicker")] = split(rest, "\t") if rest else []
        elif head == "bd" or head.endswith("BoardPicker"):
            self._doubt("the boards are changed during the log; hexes are named as at its start", step)
        elif not command.startswith(_NO_PLAY):
            recording.skipped[step.number] += 1
