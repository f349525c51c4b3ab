"""What a replay could not check. Rules ask it what is in doubt, and tell it all that they let pass."""

from typing import NamedTuple, Protocol


class Unverified(NamedTuple):
    """Something that was taken on trust."""

    entry: int
    side: str | None  # whose word was taken
    why: str


class _Present(Protocol):
    entry: int
    acting_side: str | None


class Uncertainty:
    """A rule set subclasses it to keep what a missing roll leaves unknown."""

    def __init__(self, present: _Present) -> None:
        self._present = present
        self.on_trust: dict[Unverified, None] = {}  # in order, each once
        self.unchecked: dict[str, list[int]] = {}  # by what it was, with its entries
        self.subjects: dict[str, None] = {}

    def take_on_trust(self, why: str, side: str | None = None) -> None:
        """Unchecked, the present entry changes the position or the result, or leaves a due change undone.

        The game is then not `legal`. `why` is a clause, as in "De is claimed, with no die".
        """
        present = self._present
        self.on_trust[Unverified(present.entry, side or present.acting_side, why)] = None

    def leave_unchecked(self, what: str) -> None:
        """Something in the present entry was not judged, and can change neither position nor result."""
        entries = self.unchecked.setdefault(what, [])
        if not entries or entries[-1] != self._present.entry:
            entries.append(self._present.entry)

    def touch_subject(self, subject: str) -> None:
        """Play has reached a subject that the rule set does not cover at all, such as supply."""
        self.subjects[subject] = None
