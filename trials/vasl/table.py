"""VASL itself: pieces in stacks, the commands that change them, and the logs that hold those."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tests.support.vlogs import MAP, joined, obfuscated, zipped
from trials.vasl.counters import Face, state_of, type_of

BOARD = "99"  # any number gives the standard grid; the terrain is the scenario's
_BIN = {"Axis": ("Casualties", 400, 250), "Allied": ("Casualties", 400, 650)}
_NOWHERE = ("null", 0, 0)


def _pixels(name):
    """The columns run from A to Z, and then from AA to GG."""
    letters = name.rstrip("0123456789")
    column, row = ord(name[0]) - ord("A") + 26 * (len(letters) - 1), int(name.removeprefix(letters))
    return round(400 + 56.25 * column), round(400 + 64.5 * (row - 0.5 * (1 - column % 2)))


def spot_of(name):
    return (MAP, *_pixels(name))


@dataclass(eq=False)
class Piece:
    id: str
    face: Face
    spot: tuple = _NOWHERE
    hex: str | None = None
    clone_id: str = ""


class Table:
    def __init__(self, player):
        self.player = player
        self.stacks = {}  # by spot: its id, and its pieces from the bottom up
        self.logs = []  # each one's player, start state and steps
        self.steps = []  # before the first log begins, they are recorded nowhere
        self._ids = 1_700_000_000_000
        self._rolls = {1: Counter(), 2: Counter()}

    def _fresh_id(self):
        self._ids += 1_009
        return str(self._ids)

    def _state(self, piece):
        pairs = (1, "CloneID", piece.clone_id) if piece.clone_id else (0,)
        return state_of(piece.face, joined(";", *piece.spot, len(piece.face.design.basic), *pairs))

    def _added(self, piece):
        return joined("/", "+", piece.id, type_of(piece.face.design), self._state(piece))

    def _stack_added(self, spot):
        name, pieces = self.stacks[spot]
        return f"+/{name}/stack/" + joined(";", *spot, *(piece.id for piece in pieces), "@@0")

    def _lift(self, piece):
        if piece.spot in self.stacks:
            self.stacks[piece.spot][1].remove(piece)
            if not self.stacks[piece.spot][1]:
                del self.stacks[piece.spot]

    def pile(self, spot):
        return self.stacks[spot][1] if spot in self.stacks else []

    # Commands, to be gathered into steps.

    def moved(self, piece, spot, name=None, *, above=None, to_bottom=False):
        """On top of what is there, unless it is put elsewhere in the stack."""
        old, pile = piece.spot, self.pile(piece.spot)
        was_on = pile[pile.index(piece) - 1].id if pile and pile[0] is not piece else "null"
        self._lift(piece)
        piece.spot, piece.hex = spot, name
        is_new = spot not in self.stacks
        if is_new:
            self.stacks[spot] = self._fresh_id(), []
        pile = self.pile(spot)
        height = 0 if to_bottom else pile.index(above) + 1 if above in pile else len(pile)
        pile.insert(height, piece)
        under = pile[height - 1].id if height else "null"
        command = joined("/", "M", piece.id, *spot, under, *old, was_on, f"{self.player.lower()}-s3cret")
        return [command, self._stack_added(spot)] if is_new else [command]

    def created(self, face, spot, name=None, *, above=None, clone_id=""):
        piece = Piece(self._fresh_id(), face, clone_id=clone_id)
        return piece, [self._added(piece), *self.moved(piece, spot, name, above=above)]

    def flipped(self, piece, face):
        old = self._state(piece)
        piece.face = face
        return [joined("/", "D", piece.id, self._state(piece), old)]

    def removed(self, piece):
        self._lift(piece)
        piece.spot, piece.hex = _NOWHERE, None
        return [f"-/{piece.id}"]

    def binned(self, piece, camp):
        return self.moved(piece, _BIN[camp])

    def cloned(self, piece):
        old = self._state(piece)
        piece.clone_id = piece.clone_id or piece.id
        marked = joined("/", "D", piece.id, self._state(piece), old)
        clone, commands = self.created(
            piece.face, piece.spot, piece.hex, above=piece, clone_id=piece.clone_id
        )
        return clone, [marked, *commands]

    # Steps.

    def step(self, *commands):
        if commands:
            self.steps.append(joined("\x1b", *(f"LOG\t{command}" for command in commands)))

    def drag(self, pieces, spot, name=None, *, is_reported=True):
        names, origin = ", ".join(piece.face.name for piece in pieces), pieces[0].hex
        commands = [command for piece in pieces for command in self.moved(piece, spot, name)]
        report = f"CHAT* {names} moves {origin or 'offboard'} -> {name or 'offboard'} *"
        self.step(*commands, *([report] if is_reported else []))

    def say(self, text):
        if text:
            self.step(f"CHAT&lt;{self.player}&gt; - {text}")

    def roll(self, button, dice):
        counts = self._rolls[len(dice)]
        counts.update([self.player, (self.player, button)])
        self.step(
            f"CHAT*** ({button} {'DR' if len(dice) == 2 else 'dr'}) {','.join(map(str, dice))} ***   "
            f"<{self.player}>      [{counts[self.player, button]} / {counts[self.player]}   "
            f"avg   {sum(dice)}.00 ({3.5 * len(dice):.2f})]    (01.21)"
        )

    def thread(self, source, target, reach):
        ends = (*_pixels(source), *_pixels(target))
        self.step(joined("\t", "LOS", "LOS_Thread0", *ends, "false", "true", 0, 0))
        self.step("VASLLOSButtonCommand\ttrue")
        self.step(f"CHAT{self.player} Checked LOS from {source} to {target}, Range={reach}")

    # Logs.

    def end_log(self):
        """What is done from now until the next log begins is recorded nowhere."""
        self.steps = []

    def begin_log(self, player):
        pieces = [self._added(piece) for _, pile in self.stacks.values() for piece in pile]
        everything = joined("\x1b", "", *pieces, *map(self._stack_added, self.stacks))
        start = ["begin_save", "", everything, f"bd\t0\t0\t{BOARD}\tVER\t6.1\t", "end_save"]
        self.player, self.steps = player, []
        self.logs.append((player, start, self.steps))

    @property
    def position(self):
        """The latest step: the number of its log, and its own."""
        return len(self.logs), len(self.logs[-1][2])

    def file_name(self, number):
        return f"{number:03}-{self.logs[number - 1][0].lower()}.vlog"

    def save(self, folder):
        for number, (_, start, steps) in enumerate(self.logs, 1):
            dated = f"<VassalVersion>3.7.15</VassalVersion><dateSaved>{number * 86_400_000}</dateSaved>"
            members = {
                "savedGame": obfuscated(joined("\x1b", *start, *steps)),
                "savedata": f"<data>{dated}</data>",
                "moduledata": "<data><name>VASL</name><version>6.7.0</version></data>",
            }
            zipped(Path(folder, self.file_name(number)), members)
