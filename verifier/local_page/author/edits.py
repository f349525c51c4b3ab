"""Named edits: plain functions that change the JSON value of a map or a scenario."""

import inspect
from collections.abc import Callable, Mapping
from types import UnionType
from typing import Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from verifier.errors import CommandError
from verifier.local_page.author.linting import Linted, Value
from verifier.local_page.author.pointers import drop_at, put_at
from verifier.text.prose import quote

Function = TypeVar("Function", bound=Callable[..., Any])
Container = TypeVar("Container", dict[str, Any], list[Any])


class Edited:
    """Copies of the documents, for an edit to change in place."""

    def __init__(self, scenario: Value | None, map_value: Value | None, before: Linted) -> None:
        self._scenario, self._map, self.before = scenario, map_value, before

    @property
    def scenario(self) -> Value:
        if self._scenario is None:
            raise CommandError("this is a map by itself, with no scenario")
        return self._scenario

    @property
    def map(self) -> Value:
        if self._map is None:
            raise CommandError("the scenario's map cannot be read, so it cannot be changed")
        return self._map

    def document(self, name: str) -> Value:
        if name not in ("scenario", "map"):
            raise CommandError(f"there is no document {quote(name)}")
        return self.scenario if name == "scenario" else self.map


class NamedEdit(NamedTuple):
    function: Callable[..., Any]
    words: str  # which end "Undo ..."

    def apply(self, edited: Edited, arguments: Mapping[str, Any]) -> Any:
        try:
            inspect.signature(self.function).bind(edited, **arguments)
        except TypeError as error:
            raise CommandError(f"{self.words} is refused: {error}") from error
        hints = get_type_hints(self.function)
        for name, value in arguments.items():
            if not _fits(value, hints.get(name, Any)):
                raise CommandError(f"{self.words} is refused: {quote(value)} will not do for {quote(name)}")
        return self.function(edited, **arguments)


_EDITS: dict[str, NamedEdit] = {}


def edit(name: str, words: str) -> Callable[[Function], Function]:
    """The function takes an `Edited`, and then its arguments from the page, which its annotations check."""

    def record(function: Function) -> Function:
        if name in _EDITS:
            raise ValueError(f'there is a second edit named "{name}"')
        _EDITS[name] = NamedEdit(function, words)
        return function

    return record


def edit_named(name: str) -> NamedEdit:
    if name not in _EDITS:
        raise CommandError(f"there is no edit {quote(name)}")
    return _EDITS[name]


def _fits(value: Any, hint: Any) -> bool:
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, each) for each in inner)
    if origin is list:
        return isinstance(value, list) and all(_fits(item, inner[0]) for item in value)
    if origin is dict:
        return isinstance(value, dict) and all(_fits(item, inner[1]) for item in value.values())
    return hint is Any or type(value) is hint or (hint is float and type(value) is int)


def member(parent: dict[str, Any], key: str, kind: type[Container]) -> Container:
    """Made if it is absent."""
    found = parent.setdefault(key, kind())
    if not isinstance(found, kind):
        what = "a list" if kind is list else "an object"
        raise CommandError(f"{quote(key)} is not {what}; mend or remove it first, in the list of problems")
    return found


@edit("set", "the change")
def set_value(edited: Edited, document: str, at: list[str | int], value: Any) -> None:
    if not at:
        raise CommandError("a whole document cannot be replaced")
    put_at(edited.document(document), at, value)


@edit("remove", "the removal")
def remove_value(edited: Edited, document: str, at: list[str | int]) -> None:
    """What is not there is no fault."""
    drop_at(edited.document(document), at)
