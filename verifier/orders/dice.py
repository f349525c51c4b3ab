"""Reads typed dice, and takes nothing else for them."""

from verifier.errors import OrderError
from verifier.orders.cursor import Cursor
from verifier.orders.figures import sees_figures
from verifier.orders.grammar import DICE_WORDS, Grammar
from verifier.text.prose import quote

_MOST_DICE = 1000
_BEFORE_A_TOTAL = ("=", ">", "->", "=>", "(")


def _number(cursor: Cursor) -> int | None:
    """A die, or a number that is mistaken for one."""
    return cursor.number(99, hashed=False)


def sees_number(cursor: Cursor) -> bool:
    return cursor.sees(lambda: _number(cursor) is not None)


def sees_dice(cursor: Cursor) -> bool:
    return sees_number(cursor) or cursor.sees(lambda: cursor.word(*DICE_WORDS))


def read_dice(cursor: Cursor, grammar: Grammar, kind: str) -> list[int]:
    has_word = cursor.word(*DICE_WORDS)
    if has_word:
        cursor.word("a", "of")
    if cursor.is_done:
        raise OrderError('the dice are missing: give them, or leave out "roll" to have them owed')
    if cursor.sign():
        raise OrderError(f"{quote(cursor.sign() + cursor.peek())} is a modifier, not a die")
    is_bracketed = "(" in cursor.gap
    dice = _run_of_dice(cursor, grammar, kind, is_announced=has_word or kind == "roll")
    if any(not 1 <= die <= 6 for die in dice):
        rolled = ",".join(map(str, dice))
        raise OrderError(
            f"{rolled} is not a roll: give each die by itself, the coloured one first, as in 3,4"
        )
    if kind == "move" and is_bracketed and not has_word and len(dice) == 1:
        raise OrderError(f'({dice[0]}) could be a die or a cost; write "roll {dice[0]}" or "cost {dice[0]}"')
    return dice


def _run_of_dice(cursor: Cursor, grammar: Grammar, kind: str, *, is_announced: bool) -> list[int]:
    """`is_announced`: a word has said that these are dice, so they may be joined as in "3-4"."""
    first = _number(cursor)
    if first is None:
        raise OrderError(f"{quote(cursor.peek())} is not a die, which is a number from 1 to 6")
    dice = [first]
    joint = cursor.gap if is_announced and cursor.gap in ("-", "/") else None
    while sees_number(cursor) and len(dice) < _MOST_DICE:
        if cursor.gap != joint and not _is_another_die(cursor, grammar, kind, dice):
            break
        dice.append(_number(cursor) or 0)
    return dice


def _is_another_die(cursor: Cursor, grammar: Grammar, kind: str, dice: list[int]) -> bool:
    """The number after these dice may instead be a modifier, their total, or the start of a claim."""
    gap, sign, number = cursor.gap, cursor.sign(), cursor.peek()
    if sign and len(dice) == 1:
        raise OrderError(
            f'"{dice[0]}{sign}{number}" could be two dice, or a roll and its modifier; '
            "give each die as it fell, with commas between them and no modifier"
        )
    if len(dice) > 1 and gap.strip() in _BEFORE_A_TOTAL and number == str(sum(dice)):
        raise OrderError(f"{number} could be a die or the total; give only the dice, as in 3,4")
    has_one_die = kind in grammar.wordings and grammar.rules.entry_types[kind].dice == 1
    completes_pair = len(dice) == 1 and not has_one_die and "(" not in gap
    if sign or (sees_figures(cursor, grammar.dialect) and not completes_pair):
        return False
    if any(mark in gap for mark in "-:/>="):
        raise OrderError(f"{number} could be a die or a claim; put commas between dice, and name a claim")
    return True
