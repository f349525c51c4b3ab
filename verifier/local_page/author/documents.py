"""Opens a map or a scenario for editing, and says what a save would not keep of how it is written."""

import codecs
import json
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from verifier.errors import CommandError, FaultError, RefusalError
from verifier.files.kept_layout import text_with_changes
from verifier.files.layout import flat, tidy_text
from verifier.files.paths import path_from
from verifier.files.source import decoded, is_unicode, read_bytes
from verifier.findings import Fault
from verifier.loading import validators
from verifier.loading.documents import Document, open_file, open_part, refuse_later_formats
from verifier.loading.file_kind import identify
from verifier.loading.game_file import refused
from verifier.loading.nested_parts import with_nested_parts
from verifier.local_page.author.games import game_of_map, rules_named
from verifier.report import Kind


class OpenedFile(NamedTuple):
    path: str
    kind: Kind
    data: bytes  # as it was on disk
    text: str  # its value on one line, with keys and words spelt as the schema does
    losses: tuple[str, ...] = ()  # each ends "The file ..."

    def as_saved(self, value: dict[str, Any]) -> bytes:
        """With the layout, the line ends and the byte-order mark that it had."""
        text = tidy_text(value) if self.losses else text_with_changes(decoded(self.data), value)
        mark = codecs.BOM_UTF8 if self.data.startswith(codecs.BOM_UTF8) else b""
        has_crlf = "\r\n" in self.data.replace(b"\0", b"").decode("latin-1")
        return mark + (text.replace("\n", "\r\n") if has_crlf else text).encode()


def bytes_on_disk(path: str) -> bytes | None:
    try:
        return read_bytes(path)
    except FaultError:
        return None


def open_for_editing(path: str) -> OpenedFile:
    """Raises InputError or CommandError."""
    data = bytes_on_disk(path) or b""  # first, so that a change between the two readings is noticed
    try:
        document = open_file(path)
        kind = identify(document.value).kind
        if kind == "log":
            raise CommandError(
                f"{path} is the log of a game, whose scenario and map can no longer be changed; "
                "open the scenario or the map that it was made from"
            )
        if kind is None:
            raise CommandError(f"{path} is not a map or a scenario")
        return _opened(document, kind, data)
    except RefusalError as refusal:
        raise refused(path, None, None, refusal.findings) from refusal


def path_of_map(path: str, scenario: dict[str, Any]) -> str | None:
    """None unless the map is in a file of its own."""
    written = scenario.get("map")
    return path_from(path, written) if isinstance(written, str) else None


def open_map_of(path: str, scenario: dict[str, Any]) -> OpenedFile | None:
    """None if it cannot be read. The lint says why."""
    data = bytes_on_disk(path_of_map(path, scenario) or "") or b""
    try:
        return _opened(open_part(open_file(path, flat(scenario)), "map"), "map", data)
    except RefusalError:
        return None


def _opened(document: Document, kind: Kind, data: bytes) -> OpenedFile:
    refuse_later_formats(document, kind)
    try:
        value = _tidied_map(document.value) if kind == "map" else _tidied_scenario(document.value)
    except FaultError as error:
        raise document.refusal(*error.faults) from error
    text, losses = flat(value), []
    if not is_unicode(data):
        losses.append("was not saved as Unicode, so its letters were read as Western European ones")
    elif json.detect_encoding(data) not in ("utf-8", "utf-8-sig") or data.lstrip().startswith(b"{\\rtf"):
        losses.append("was not plain text in UTF-8")
    if not _say_the_same(document.source.text, text):
        losses.append("had its own way of writing some keys, words or numbers")
    return OpenedFile(document.source.path, kind, data, text, tuple(losses))


def _say_the_same(written: str, tidied: str) -> bool:
    try:
        return bool(json.loads(written, parse_float=Decimal) == json.loads(tidied, parse_float=Decimal))
    except ValueError:  # it has a slip that only our own reader forgives
        return False


def _tidied_map(value: Any) -> Any:
    value, _ = validators.for_map(None).conform(value, "the map")
    return validators.for_map(game_of_map(value)).conform(value, "the map")[0]


def _tidied_scenario(value: Any) -> Any:
    faults: list[Fault]
    value, faults = validators.for_envelope("scenario").conform(value, "the scenario")
    if rules := rules_named(value.get("rules")):
        value, more = validators.for_scenario(rules).conform(value, "the scenario")
        faults += more
    if "victory" in value and all(fault.at[:1] != ("victory",) for fault in faults):
        with suppress(FaultError):  # the lint names the limit
            value = {**value, "victory": with_nested_parts(value["victory"], [])}
    if isinstance(value.get("map"), dict):
        value = {**value, "map": validators.for_map(rules).conform(value["map"], "the map")[0]}
    return value
