"""The pieces and stacks of a game, as VASSAL's commands change them."""

from typing import NamedTuple

from verifier.files.codes import too_large, unreadable
from verifier.vassal.format.fields import MOST_TRAITS, chain, chained, split
from verifier.vassal.format.pieces import PieceKind, Spot, VassalPiece

UNKNOWN_ID = "a command names a piece that is not in the game"
STALE_MEMBER = "a stack lists a piece that is not in the game"
WRONG_START = "a piece is moved from a place where it was not, as after Load Continuation on another position"
MOST_PIECES = 100_000
_MOST_TRAITS_IN_ALL, _MOST_FIELDS_IN_ALL = 500_000, 4_000_000  # over all kinds of piece
_MOST_WORK = 1_000_000  # one short command can move a tall stack


class Change(NamedTuple):
    """What a step did to one piece. None stands for a piece that is not in the game."""

    before: VassalPiece | None
    after: VassalPiece | None

    @property
    def piece(self) -> VassalPiece:
        piece = self.after or self.before
        assert piece
        return piece

    @property
    def start(self) -> Spot | None:
        return self.before.spot if self.before else None

    @property
    def end(self) -> Spot | None:
        return self.after.spot if self.after else None


class _Stack:
    __slots__ = ("is_deck", "is_face_down", "members", "spot")

    def __init__(self, is_deck: bool) -> None:
        self.is_deck, self.is_face_down = is_deck, False
        self.members: list[str] = []  # bottom first
        self.spot: Spot | None = None


def _spot(name: str, x: str, y: str) -> Spot | None:
    if len(x) > 11 or len(y) > 11:
        raise ValueError
    return None if name == "null" else Spot(name, int(x), int(y))


def _spot_in(state: str) -> Spot | None:
    innermost = state.rpartition("\t")[2]
    fields = innermost.split(";", 3)
    if fields[0][-1:] == "\\" or "'" in fields[0] or len(fields) < 3:
        fields = split(chain(state)[-1], ";")
    return _spot(*fields[:3])


def _merged(present: str, new: str, old: str) -> str:
    """Only the traits that the command changes are set, and always the innermost."""
    if present.rpartition("\t")[0] == old.rpartition("\t")[0]:
        return new
    mine, news, olds = chain(present), chain(new), chain(old)
    if not len(mine) == len(news) == len(olds):
        return new
    outer = [own if a == b else a for own, a, b in zip(mine[:-1], news, olds, strict=False)]
    return chained([*outer, news[-1]])


class PieceState:
    def __init__(self) -> None:
        self.pieces: dict[str, VassalPiece] = {}
        self.doubts: list[str] = []
        self.mover: str | None = None  # the password in the latest move: a key, never to be shown
        self._kinds: dict[str, PieceKind] = {}
        self._stacks: dict[str, _Stack] = {}
        self._stacks_at: dict[Spot | None, dict[_Stack, None]] = {}
        self._stack_of: dict[str, _Stack] = {}
        self._guessed: set[str] = set()  # pieces that joined whatever stack lay where they landed
        self._before: dict[str, VassalPiece | None] = {}
        self._work = self._traits = self._fields = 0

    def take_changes(self) -> list[Change]:
        """Since this was last called. Pieces that moved are in the order of their moves."""
        pieces, before, self._before = self.pieces, self._before, {}
        return [Change(old, new) for name, old in before.items() if (new := pieces.get(name)) != old]

    def heights(self) -> dict[str, int]:
        """Each stacked piece's place in its stack, from 0 at the bottom."""
        return {name: index for stack in self._stacks.values() for index, name in enumerate(stack.members)}

    def run(self, command: str) -> None:
        """One that begins with +/, -/, D/ or M/."""
        action, (_, name, *rest) = command[0], split(command, "/")
        try:
            if action == "+":
                self._add(name, rest[0], rest[1])
            elif name not in self.pieces and name not in self._stacks:
                # Stacks come and go without commands, so only a missing piece is worth a word.
                if action == "M" or (action == "D" and "\t" in rest[0]):
                    self.doubts.append(UNKNOWN_ID)
            elif action == "M":
                self._move(name, rest)
            elif action == "D":
                self._change(name, rest[0], rest[1] if len(rest) > 1 else None)
            else:
                self._remove(name)
        except (ValueError, IndexError, TypeError) as error:
            what = {"+": "add", "M": "move"}.get(action, "change")
            raise unreadable(f"a command to {what} a piece is cut short or damaged") from error

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise too_large("it", _MOST_WORK, "changes to pieces")

    def _set(self, piece: VassalPiece) -> None:
        old = self.pieces.get(piece.id)
        if old and old.spot != piece.spot:
            self._before[piece.id] = self._before.pop(piece.id, old)
        else:
            self._before.setdefault(piece.id, old)
        self.pieces[piece.id] = piece

    def _put(self, name: str, spot: Spot | None, stack: _Stack | None) -> None:
        piece, in_deck = self.pieces[name], stack is not None and stack.is_face_down
        if piece.spot != spot or piece.in_deck != in_deck:
            self._set(VassalPiece(name, piece.kind, piece.state, spot, in_deck))

    def _add(self, name: str, kind: str, state: str) -> None:
        if name in self.pieces or name in self._stacks:
            self._remove(name)
        if kind == "stack" or kind.startswith("deck;"):
            self._stacks[name] = stack = _Stack(kind != "stack")
            self._fill(stack, state)
            return
        if len(self.pieces) >= MOST_PIECES:
            raise too_large("it", MOST_PIECES, "pieces")
        if kind not in self._kinds:
            self._kinds[kind] = self._new_kind(kind)
        self._set(VassalPiece(name, self._kinds[kind], state, _spot_in(state)))

    def _new_kind(self, text: str) -> PieceKind:
        if (traits := text.count("\t") + 1) > MOST_TRAITS:
            raise too_large("one of its pieces", MOST_TRAITS, "traits")
        self._traits += traits
        self._fields += text.count(";")
        if self._traits > _MOST_TRAITS_IN_ALL:
            raise too_large("it", _MOST_TRAITS_IN_ALL, "traits over all its kinds of piece")
        if self._fields > _MOST_FIELDS_IN_ALL:
            raise too_large("it", _MOST_FIELDS_IN_ALL, "fields over all its kinds of piece")
        return PieceKind(text)

    def _remove(self, name: str) -> None:
        if stack := self._stacks.pop(name, None):
            self._empty(stack)
            self._stacks_at[stack.spot].pop(stack)
        else:
            self._unstack(name)
            self._before.setdefault(name, self.pieces.pop(name))

    def _change(self, name: str, new: str, old: str | None) -> None:
        if name in self._stacks:
            self._fill(self._stacks[name], new)
            return
        piece, spot = self.pieces[name], _spot_in(new)
        if spot is None and old and _spot_in(old) is None:  # a piece can lag behind its stack's map
            spot = piece.spot
        state = new if old is None else _merged(piece.state, new, old)
        self._set(VassalPiece(name, piece.kind, state, piece.spot, piece.in_deck))
        if spot != piece.spot:
            self._land(name, spot, "null")

    def _move(self, name: str, fields: list[str]) -> None:
        spot, start = _spot(*fields[:3]), _spot(*fields[4:7])
        self.mover = fields[8] if len(fields) > 8 else None
        stack = self._stacks.get(name)
        if start and start != (stack or self.pieces[name]).spot:
            self.doubts.append(WRONG_START)
        if stack is None:
            self._land(name, spot, fields[3])
            return
        if not stack.members:  # nobody drags an empty stack, so a guess was wrong
            others = self._stacks_at[stack.spot]
            self._spend(sum(1 + len(other.members) for other in others))
            for member in [each for other in others for each in other.members if each in self._guessed]:
                self._join(member, stack, len(stack.members))
        self._shift(stack, spot)

    def _land(self, name: str, spot: Spot | None, under: str) -> None:
        self._unstack(name)
        stack = self._stacks.get(under) or self._stack_of.get(under)
        if stack and stack.spot == spot:
            self._join(name, stack, stack.members.index(under) + 1 if under in stack.members else 0)
        elif spot and (there := self._stacks_at.get(spot)) and self.pieces[name].kind.stacks:
            stack = next(iter(there))
            self._join(name, stack, 0)
            self._guessed.add(name)
        else:
            stack = None
        self._put(name, spot, stack)

    def _join(self, name: str, stack: _Stack, index: int) -> None:
        self._unstack(name)
        self._spend(1 + len(stack.members) // 20)
        stack.members.insert(index, name)
        self._stack_of[name] = stack

    def _unstack(self, name: str) -> None:
        if stack := self._stack_of.pop(name, None):
            stack.members.remove(name)
            self._guessed.discard(name)
            if not stack.members and not stack.is_deck:  # last in line for whatever lands here
                there = self._stacks_at[stack.spot]
                there[stack] = there.pop(stack)

    def _empty(self, stack: _Stack) -> None:
        for member in stack.members:
            del self._stack_of[member]
        stack.members = []

    def _fill(self, stack: _Stack, state: str) -> None:
        fields = split(state, ";")
        members = fields[3:]
        if stack.is_deck:
            stack.is_face_down = fields[3:4] == ["true"]
            members = split(fields[4], ",") if len(fields) > 4 else []
        self._empty(stack)
        for member in dict.fromkeys(members):
            if member in self.pieces:
                self._join(member, stack, len(stack.members))
            elif member and not member.startswith("@@"):
                self.doubts.append(STALE_MEMBER)
        self._shift(stack, _spot(*fields[:3]))

    def _shift(self, stack: _Stack, spot: Spot | None) -> None:
        if stack.spot in self._stacks_at:
            self._stacks_at[stack.spot].pop(stack, None)
        stack.spot = spot
        there = self._stacks_at.setdefault(spot, {})
        if stack.members and there and not next(iter(there)).members:
            self._spend(len(there) // 20)
            self._stacks_at[spot] = {stack: None, **there}
        else:
            there[stack] = None
        self._spend(len(stack.members))
        for member in stack.members:
            self._put(member, spot, stack)
