"""What players say among the parts of an order, and that adds nothing to its entry."""

from verifier.orders.cursor import Cursor
from verifier.orders.details import read_detail
from verifier.orders.dialect import Entry
from verifier.orders.dice import sees_number
from verifier.orders.figures import sees_figures
from verifier.orders.grammar import Grammar
from verifier.orders.plain_words import BEFORE_FIGURES, CHAT_PADDING, CORRECTIONS, PADDING


class PaddingReader:
    """For one order. Each method takes what it finds and says so, or stays."""

    def __init__(self, cursor: Cursor, grammar: Grammar, entry: Entry, *, is_chat: bool) -> None:
        self._cursor, self._grammar, self._entry, self._is_chat = cursor, grammar, entry, is_chat
        self._kind: str = entry["type"]
        self._has_reasons = False
        self._drm_has_reason = False  # so it may be only the first term

    def read_words(self, *, follows_units: bool) -> bool:
        cursor, start = self._cursor, self._cursor.at
        if cursor.word(*PADDING) or (self._is_chat and cursor.word(*CHAT_PADDING, *CORRECTIONS)):
            return True
        if follows_units and cursor.word("is", "are") and cursor.peek().lower().endswith("ing"):
            return True
        cursor.at = start
        if cursor.word(*BEFORE_FIGURES) and (self._sees_figures() or self._sees_result()):
            return True
        cursor.at = start
        return False

    def _sees_figures(self) -> bool:
        return sees_figures(self._cursor, self._grammar.dialect) is not None

    def _sees_result(self) -> bool:
        return self._cursor.sees(lambda: self._grammar.dialect.read_result(self._cursor, self._kind))

    def read_lone_number(self) -> bool:
        """In chat it is more often a count or a strength than a die."""
        cursor, start = self._cursor, self._cursor.at
        has_one_die = self._grammar.rules.entry_types[self._kind].dice == 1 or self._kind == "roll"
        if not self._is_chat or has_one_die or cursor.sign() or self._sees_figures():
            return False
        if sees_number(cursor) and cursor.number() and not sees_number(cursor):
            return True
        cursor.at = start
        return False

    def read_reason(self) -> bool:
        """What a modifier is for, as in "6+1 (woods)" and "6 FP, +1 woods, leader -1"."""
        cursor, start = self._cursor, self._cursor.at
        if "drm" not in self._grammar.wordings[self._kind].claims or cursor.follows("="):
            return False
        has_number = bool(cursor.sign()) and cursor.number(9) is not None
        cursor.word("for", "for the")
        is_named = cursor.word(*self._grammar.reasons)
        is_claim = is_named and (cursor.word("yes", "no", "true", "false") or cursor.follows("="))
        if is_claim or not (is_named or (has_number and self._has_reasons)):
            cursor.at = start
            return False
        if not has_number and cursor.sign() and not self._sees_term():
            has_number = cursor.number(9) is not None
        if has_number and self._drm_has_reason:
            self._entry.get("claims", {}).pop("drm", None)
        self._has_reasons = True
        self._drm_has_reason |= not has_number
        return True

    def _sees_term(self) -> bool:
        cursor = self._cursor
        return cursor.sees(
            lambda: cursor.number(9) and not cursor.follows(",") and cursor.word(*self._grammar.reasons)
        )

    def read_correction(self) -> bool:
        """As in "12-1... 6-1": the later figures stand."""
        cursor, start = self._cursor, self._cursor.at
        if not (self._is_chat and "claims" in self._entry):
            return False
        is_corrected = cursor.follows("..")
        while cursor.word(*CORRECTIONS):
            is_corrected = True
        if is_corrected and self._sees_figures():
            del self._entry["claims"]
            return read_detail(cursor, self._grammar, self._entry)
        cursor.at = start
        return False
