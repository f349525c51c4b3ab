"""What the editor's page is sent after each edit. Any module can add a part."""

from collections.abc import Callable
from typing import Any, TypeVar

from verifier.files.layout import tidy_text
from verifier.local_page.author.linting import Linted
from verifier.local_page.author.session import EditSession

Part = TypeVar("Part", bound=Callable[[Linted], Any])

_PARTS: dict[str, Callable[[Linted], Any]] = {}


def view_part(name: str) -> Callable[[Part], Part]:
    """The function gives JSON, whatever errors the value has."""

    def record(function: Part) -> Part:
        if name in _PARTS:
            raise ValueError(f'there is a second part of the view named "{name}"')
        _PARTS[name] = function
        return function

    return record


def view_of(session: EditSession) -> dict[str, Any]:
    linted = session.linted
    return {
        "path": session.path,
        "kind": session.kind,
        "revision": session.revision,
        "unsaved": [file.path for file in session.unsaved],
        "unsaved_texts": {path: tidy_text(value) for path, value in session.unsaved_values().items()},
        "changed_elsewhere": session.changed_elsewhere,
        "undo": session.words_of_undo,
        "redo": session.words_of_redo,
        **{name: part(linted) for name, part in _PARTS.items()},
    }


@view_part("rules")
def _rules(linted: Linted) -> str | None:
    return linted.rules.name if linted.rules else None


@view_part("title")
def _title(linted: Linted) -> str:
    title = (linted.scenario_value or linted.map_value or {}).get("title")
    return title if isinstance(title, str) and title.strip() else linted.path


@view_part("scenario")
def _scenario(linted: Linted) -> dict[str, Any] | None:
    value = linted.scenario_value
    return value and {key: item for key, item in value.items() if key != "map" or not isinstance(item, dict)}
