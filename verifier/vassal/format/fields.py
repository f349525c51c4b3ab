"""VASSAL's one list encoding, which it nests with a different delimiter at each level."""

from collections.abc import Iterator

from verifier.files.codes import too_large

ESCAPE = "\x1b"
MOST_COMMANDS = 1_000_000
MOST_STEPS = 100_000
LONGEST_COMMAND = 1_000_000
MOST_TRAITS = 1_000
_DEEPEST_QUOTES = 50


def split(text: str, delimiter: str) -> list[str]:
    """One level. A backslash escapes the delimiter and nothing else, not even a backslash."""
    fields = text.split(delimiter)
    if "\\" + delimiter in text:
        parts, fields, begun = fields, [], []
        for part in parts[:-1]:
            if part[-1:] == "\\":
                begun.append(part[:-1])
            else:
                fields.append(delimiter.join([*begun, part]) if begun else part)
                begun = []
        fields.append(delimiter.join([*begun, parts[-1]]))
    if "'" in text:
        return [each[1:-1] if len(each) > 1 and each[0] == each[-1] == "'" else each for each in fields]
    return fields


def steps_in(text: str, start: int) -> int:
    """How many top-level fields follow the one at this offset."""
    return text.count(ESCAPE, start) - text.count("\\" + ESCAPE, start)


def command_groups(text: str) -> Iterator[list[str]]:
    """The commands of each top-level field, in the order in which they run."""
    if text.count(ESCAPE) > MOST_COMMANDS:
        raise too_large("it", MOST_COMMANDS, "commands")
    if ESCAPE + "'" in text:
        yield from (_flattened(field, 0) for field in split(text, ESCAPE))
        return
    # With no quoted field, depth shows only as backslashes, so one pass does for every level.
    group = []
    *parts, last = text.split(ESCAPE)
    for part in parts:
        if part[-1:] == "\\":
            group.append(part.rstrip("\\"))
        else:
            group.append(part)
            yield group
            group = []
    yield [*group, last]


def _flattened(text: str, depth: int) -> list[str]:
    if text[:1] != "'" and ESCAPE + "'" not in text:
        return [command for group in command_groups(text) for command in group]
    fields = split(text, ESCAPE)
    if fields == [text]:
        return fields
    if depth > _DEEPEST_QUOTES:
        raise too_large("the nesting of its commands", _DEEPEST_QUOTES, "levels")
    return [command for field in fields for command in _flattened(field, depth + 1)]


def chain(text: str) -> list[str]:
    """The types or the states of a piece's traits, outermost first."""
    parts = text.split("\t")
    if len(parts) > MOST_TRAITS:
        raise too_large("one of its pieces", MOST_TRAITS, "traits")
    bare = [part.rstrip("\\") for part in parts[:-1]]
    is_regular = all(len(parts[depth]) - len(each) == depth for depth, each in enumerate(bare))
    if is_regular and text[:1] != "'" and "\t'" not in text:
        return [*bare, parts[-1]]
    traits: list[str] = []
    while len(fields := split(text, "\t")) > 1:
        *outer, text = fields
        traits += outer
    return [*traits, text]


def chained(traits: list[str]) -> str:
    """The reverse of `chain`."""
    text = traits[-1]
    for trait in reversed(traits[:-1]):
        text = "\t".join(_escaped(field) for field in (trait, text))
    return text


def _escaped(field: str) -> str:
    needs_quotes = field[:1] == "\\" or (len(field) > 1 and field[0] == field[-1] == "'")
    return (f"'{field}'" if needs_quotes else field).replace("\t", "\\\t")
