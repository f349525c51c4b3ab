"""One map or scenario while it is edited: its unsaved value, its history, and its files on disk."""

import json
import os
import secrets
from collections.abc import Mapping
from typing import Any, NamedTuple

from verifier.errors import CommandError, InputError, ParseError
from verifier.files.layout import flat, tidy_text
from verifier.files.parsing import parse
from verifier.files.writing import write_together
from verifier.local_page.author.documents import (
    OpenedFile,
    bytes_on_disk,
    open_for_editing,
    open_map_of,
    path_of_map,
)
from verifier.local_page.author.edits import Edited, edit_named
from verifier.local_page.author.linting import Linted, Value, lint
from verifier.local_page.author.saving import name_of_copy, write_over

MOST_STEPS = 500


class EditStep(NamedTuple):
    texts: Mapping[str, str]  # of each file that has been edited, by path
    words: str = ""  # for the edit that led here
    group: str | None = None  # successive edits of one group are one step


class EditSession:
    def __init__(self, path: str, boards: str | None) -> None:
        """Raises InputError or CommandError."""
        self.path, self._boards = path, boards
        self.reload()

    def reload(self) -> None:
        """Drops whatever is unsaved."""
        file = open_for_editing(self.path)
        self.kind, self._files = file.kind, {self.path: file}
        self._begin_at({})

    def _begin_at(self, texts: Mapping[str, str]) -> None:
        self._steps, self._at = [EditStep(texts)], 0
        self._changed()

    def _changed(self) -> None:
        self.revision = secrets.token_hex(8)
        self._linted: Linted | None = None

    def _text(self, path: str) -> str:
        return self._steps[self._at].texts.get(path, self._files[path].text)

    def _values(self) -> tuple[str, Value | None, Value | None]:
        """New copies of the scenario and the map, after the path of the file that holds the map."""
        value = json.loads(self._text(self.path))
        if self.kind == "map":
            return self.path, None, value
        path = path_of_map(self.path, value)
        if path is None or path == self.path:
            return self.path, value, value["map"] if isinstance(value.get("map"), dict) else None
        if path not in self._files and (file := open_map_of(self.path, value)):
            self._files[path] = file
        return path, value, json.loads(self._text(path)) if path in self._files else None

    @property
    def linted(self) -> Linted:
        if self._linted is None:
            self._linted = lint(self.path, *self._values(), self._boards)
        return self._linted

    @property
    def unsaved(self) -> list[OpenedFile]:
        return [file for path, file in self._files.items() if self._text(path) != file.text]

    def unsaved_values(self) -> dict[str, Value]:
        return {file.path: json.loads(self._text(file.path)) for file in self.unsaved}

    @property
    def changed_elsewhere(self) -> list[str]:
        return [path for path, file in self._files.items() if bytes_on_disk(path) != file.data]

    @property
    def words_of_undo(self) -> str | None:
        return self._steps[self._at].words if self._at else None

    @property
    def words_of_redo(self) -> str | None:
        return self._steps[self._at + 1].words if self._at + 1 < len(self._steps) else None

    def apply(self, name: str, arguments: Mapping[str, Any], group: str | None = None) -> Any:
        """Gives what the edit does. Raises CommandError, and then nothing has changed."""
        named = edit_named(name)
        _readable_text(dict(arguments))  # so that no edit meets a number or a nesting that no file may have
        map_path, scenario, map_value = self._values()
        result = named.apply(Edited(scenario, map_value, self.linted), arguments)
        values = {map_path: map_value} | ({} if scenario is None else {self.path: scenario})
        texts = {path: _readable_text(value) for path, value in values.items() if value is not None}
        if all(text == self._text(path) for path, text in texts.items()):
            return result
        now = self._steps[self._at]
        is_continued = group is not None and group == now.group and self.words_of_redo is None
        kept = self._steps[: self._at if is_continued else self._at + 1][-MOST_STEPS:]
        self._steps, self._at = [*kept, EditStep({**now.texts, **texts}, named.words, group)], len(kept)
        self._changed()
        return result

    def undo(self) -> None:
        self._go_to(max(self._at - 1, 0))

    def redo(self) -> None:
        self._go_to(min(self._at + 1, len(self._steps) - 1))

    def _go_to(self, step: int) -> None:
        self._at = step
        self._changed()

    def follow_disk(self) -> None:
        """Takes up each change made elsewhere to a file that has none here, if the file can be read."""
        for path in self.changed_elsewhere:
            try:
                file = open_for_editing(path)
            except (InputError, CommandError):
                continue
            old = self._files[path]
            if file.kind != old.kind or self._text(path) not in (old.text, file.text):
                continue
            self._files[path] = file
            if file.text != old.text:  # an undo would take back the other change without a word
                texts = self._steps[self._at].texts
                self._begin_at({name: text for name, text in texts.items() if name != path})
        if self._linted and self._linted.hexmap is None:  # its map or its boards may have come since
            self._linted = None
            if self.linted.hexmap is not None:
                self._changed()

    def save(self) -> list[str]:
        """Gives what to tell the user. Raises ChangedElsewhereError, or another CommandError."""
        values = self.unsaved_values()
        changes = [(file, file.as_saved(values[file.path])) for file in self.unsaved]
        told = write_over(changes[::-1])  # the map first, since the scenario rests on it
        before = {file.path: file.text for file, _ in changes}
        self._steps = [step._replace(texts={**before, **step.texts}, group=None) for step in self._steps]
        for file, data in changes:
            self._files[file.path] = file._replace(data=data, text=self._text(file.path), losses=())
        self._changed()
        return told

    def save_copy(self) -> str:
        """Gives the copy's path. A map in a file of its own is copied only if it has changes here."""
        map_path, scenario, map_value = self._values()
        copy = name_of_copy(self.path)
        values = {copy: map_value if scenario is None else scenario}
        if scenario is not None and map_path != self.path and self._files.get(map_path) in self.unsaved:
            map_copy = name_of_copy(map_path)
            values[map_copy] = map_value
            scenario["map"] = os.path.relpath(map_copy, os.path.dirname(copy) or None).replace(os.sep, "/")
        write_together({path: tidy_text(value or {}).encode() for path, value in values.items()})
        return copy


def _readable_text(value: Value) -> str:
    """Whatever else is wrong with it, a value that is saved must open again."""
    text = flat(value)
    try:
        parse(text)
    except ParseError as error:
        raise CommandError(f"the file could not be read after that change: {error}") from error
    return text
