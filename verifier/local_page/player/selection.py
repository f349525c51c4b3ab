"""What has been picked on the screen so far. The browser keeps it, and sends it with each click."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from verifier.errors import CommandError

_MOST = 500


@dataclass
class ScreenSelection:
    units: list[str] = field(default_factory=list)
    is_whole: bool = True  # they were picked by the stack, and not one by one
    order: str = ""  # the name of an offer; empty until he has chosen, or a click has
    steps: list[str] = field(default_factory=list)  # the hexes that he has clicked, and any manoeuvres
    settings: dict[str, Any] = field(default_factory=dict)  # by key of the entry

    @classmethod
    def read(cls, sent: Mapping[str, Any]) -> "ScreenSelection":
        made = cls(**{key: sent[key] for key in vars(cls()) if key in sent})
        is_sound = (
            _is_words(made.units)
            and _is_words(made.steps)
            and isinstance(made.is_whole, bool)
            and isinstance(made.order, str)
            and isinstance(made.settings, dict)
            and all(isinstance(each, str | int) or _is_words(each) for each in made.settings.values())
        )
        if not is_sound:
            raise CommandError("the request has no proper selection; load the page again")
        return made


def _is_words(value: object) -> bool:
    return isinstance(value, list) and len(value) <= _MOST and all(isinstance(each, str) for each in value)
