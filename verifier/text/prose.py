"""Small pieces of English that messages share."""

import json
import re
from collections.abc import Callable, Iterable, Sequence

_LONGEST_QUOTE = 60

Words = str | Callable[[], str]  # text; or how to make it, where it is seldom read


def spelt_out(words: Words) -> str:
    return words if isinstance(words, str) else words()


def clip(text: str, longest: int = _LONGEST_QUOTE) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def quote(value: object) -> str:
    """Show a value from a file as JSON, but never at great length."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return "a list"
    if isinstance(value, str):
        value = clip(re.sub("[0-9a-fA-F]{32,}", "[digits hidden]", value))  # they could be a private key
    return json.dumps(value, ensure_ascii=False)


def listing(words: Iterable[str], joiner: str = "and", most: int = 12) -> str:
    """Join words as in "a, b and c"."""
    items = list(words)
    if len(items) == 1:
        return items[0]
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if items else ""


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def halves(amount: int) -> str:
    """Show a number that is held in halves: 5 is 2.5."""
    return f"{amount // 2}.5" if amount % 2 else str(amount // 2)


def entry_numbers(numbers: Sequence[int], singular: str = "entry", plural: str = "entries") -> str:
    """Show rising entry numbers as in "entries 3-5 and 9"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][1] + 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    spans = (str(first) if first == last else f"{first}-{last}" for first, last in runs)
    return f"{singular if len(numbers) == 1 else plural} {listing(spans, most=30)}"


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one is a slip for. One that only looks like it has another meaning."""
    from verifier.text.slips import word_meant  # only a faulty file pays for it

    return word_meant(clip(word), known)


def suggestion(word: str, known: Iterable[str]) -> str:
    """A tail for a message about an unknown word; empty if nothing is near."""
    match = nearest(word, known)
    return f"; did you mean {quote(match)}?" if match else ""
