"""What a message tells its reader to do, kept as a fact, since the page has a button for each command."""

from collections.abc import Mapping
from enum import Enum
from typing import Self


class Recourse(Enum):
    """Each as the commands word it."""

    ACCEPT = "add --accept"
    ACCEPT_AFTERWARDS = "receive again with --accept"
    ACCEPT_REFEREE = "then add --accept"
    ALLOW_TYPED_DICE = "joins with --typed-dice too"
    CHECK = "verifier check shows all"
    DECLINE_PHASE = 'write "pass" or "no {phase}" if you mean not to'
    DICE_COME = ": verifier receive gives them"
    FIND_GAME = ": its name is {theirs}, and {ours}"
    FORCE = "use --force"
    GIVE_AGAIN = 'can write "again" for these, or "again {entry}" for one'
    GIVE_DICE = "run verifier receive with --key"
    GIVE_DICE_BEFORE_ORDERS = "run verifier receive with your --key"
    GIVE_KEY = ": add --key"
    JOIN = "see verifier join"
    LET_HIM_JOIN = ", for verifier join"
    MAIL_AGAIN = "verifier send writes its mail again"
    NO_DICE = "send with --no-dice"
    PASS = 'write "pass"'
    PASS_OR_END_TURN = 'write "pass" or "end turn"'
    PLAY_FROM_FILE = ", which verifier play can read"
    PROTEST = 'play "protest {entry} {code}"'
    SEND_AS_IS = "add --as-is"
    SET_ASIDE = "with --set-aside"
    START_AGAIN = "start again with verifier new"
    TAKE_BACK = "take it back with verifier play"


_AS_COMMANDS = {recourse: recourse.value for recourse in Recourse}


class Advised(str):
    """A message as a command prints it, which still knows each recourse from the rest of its words."""

    _parts: tuple[str | Recourse, ...]
    _figures: Mapping[str, object]

    def __new__(cls, *parts: str | Recourse, **figures: object) -> Self:
        """`figures` fill the gaps in any recourse."""
        message = super().__new__(cls, _joined(parts, figures, _AS_COMMANDS))
        message._parts, message._figures = parts, figures
        return message

    def worded(self, wordings: Mapping[Recourse, str]) -> str:
        return _joined(self._parts, self._figures, wordings)


def _joined(
    parts: tuple[str | Recourse, ...], figures: Mapping[str, object], wordings: Mapping[Recourse, str]
) -> str:
    return "".join(
        wordings[part].format_map(figures) if isinstance(part, Recourse) else part for part in parts
    )
