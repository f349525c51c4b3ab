"""Stands between a file's secrets and all output: passwords always, hidden pieces unless asked for."""

import re
from collections.abc import Sequence
from functools import cached_property

from verifier.text.prose import clip
from verifier.vassal.format.layout import Layout
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.recording import Recording

WITHHELD = "[password]"
_SHORTEST = 3  # a shorter one cannot be told from ordinary text, and blanking it there would give it away
_WORD_LIKE = 6  # a shorter one is blanked only where it is a whole word


class Redactor:
    def __init__(self, recordings: Sequence[Recording], *, reveal: bool) -> None:
        self.reveal = reveal
        self._recordings = recordings

    def _passwords(self) -> set[str]:
        found = set()
        for recording in self._recordings:
            found |= recording.passwords
            changed = (change.piece for step in recording.steps for change in step.changes)
            # Only a piece's outer traits hold an owner, and most pieces have the same ones over and over.
            pieces = {
                (each.kind, each.state.rpartition("\t")[0]): each
                for each in (*recording.start.values(), *changed)
            }
            found.update(password for piece in pieces.values() for password in piece.passwords())
        return found - {"null"}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        forms = [
            re.escape(each) if len(each) >= _WORD_LIKE else rf"(?<!\w){re.escape(each)}(?!\w)"
            for each in sorted(self._passwords(), key=lambda each: (-len(each), each))
            if len(each.strip()) >= _SHORTEST
        ]
        return re.compile("|".join(forms) or "(?!)")

    def text(self, text: str) -> str:
        """Anything that a player wrote, such as chat or a label."""
        return self._pattern.sub(WITHHELD, text)

    def player(self, name: str) -> str:
        """A name that is also the password is public already, and blanking it would say that it is."""
        shown = self.text(name)
        return clip(name if shown == WITHHELD else shown) or "(not named)"

    def is_unseen(self, piece: VassalPiece, layout: Layout) -> bool:
        """Whether the opponent cannot even tell where it is."""
        return not self.reveal and (
            piece.is_invisible() or bool(piece.spot and layout.is_private(piece.spot.map))
        )

    def is_hidden(self, piece: VassalPiece, layout: Layout) -> bool:
        return not self.reveal and (piece.mask() is not None or self.is_unseen(piece, layout))

    def name(self, piece: VassalPiece, layout: Layout) -> str:
        if self.is_unseen(piece, layout):
            return "a hidden piece"
        if self.is_hidden(piece, layout):
            return f'a masked piece ("{clip(self.text(piece.mask() or ""))}")'
        return clip(self.text(piece.shown_name())) or "a piece with no name"

    def where(self, piece: VassalPiece, layout: Layout) -> str:
        if piece.spot is None:
            return "no map"
        if self.is_unseen(piece, layout):
            return "a hidden place"
        name = layout.place(piece.spot).name
        return name if piece.spot.map == layout.main else f"{name} on {clip(self.text(piece.spot.map))}"
