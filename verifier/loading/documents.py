"""Opens logs, scenarios and maps, whether they are files of their own or lie inside another."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from verifier.engine.entries import NOTHING
from verifier.errors import FaultError, ParseError, RefusalError
from verifier.files.codes import SCHEMA, TOO_LARGE, UNREADABLE, unreadable
from verifier.files.parsing import ReadSoFar, parse
from verifier.files.paths import path_from
from verifier.files.places import Source
from verifier.files.private_keys import HOLDS_A_KEY, unsealed_key_offset
from verifier.files.source import decoded, is_unicode, not_unicode, read_bytes
from verifier.findings import Fault, Pointer
from verifier.loading.file_kind import Certainty, NotJson, identify
from verifier.report import Finding, Kind
from verifier.text.prose import quote
from verifier.text.spelling import with_folded_keys

FORMAT_VERSION = 1


class Document(NamedTuple):
    source: Source
    base: Pointer  # where it lies in that file
    value: Any
    chain: tuple[str, ...]  # the files that led here, this one last
    tally: ReadSoFar  # of all those

    def finding(
        self,
        fault: Fault,
        *,
        side: str | None = None,
        when: str | None = None,
        rule: str | None = None,
        state: str | None = None,
    ) -> Finding:
        at = fault.at
        entry = (
            at[1] + 1
            if not self.base and at[:1] == ("entries",) and at[1:] and isinstance(at[1], int)
            else None
        )
        line, column = self.source.locate((*self.base, *at))
        return Finding(
            code=fault.rule.code,
            severity=fault.rule.severity,
            entry=entry,
            side=side,
            when=when,
            file=self.source.path,
            line=line,
            column=column,
            message=fault.message,
            rule=rule or fault.rule.source,
            facts=fault.facts,
            state=state,
        )

    def findings(self, faults: Iterable[Fault]) -> list[Finding]:
        """For faults in the file's form, as against those in play."""
        found = (self.finding(self._with_encoding(fault)) for fault in faults)
        return sorted(found, key=lambda finding: (finding.line, finding.column))

    def _with_encoding(self, fault: Fault) -> Fault:
        """An error that quotes letters beyond ASCII may come of reading them wrongly."""
        files = self.tally.not_unicode
        if not files or fault.rule.severity != "error" or fault.rule is UNREADABLE or fault.message.isascii():
            return fault
        return fault._replace(message=f"{fault.message}. The cause may be that {not_unicode(files)}")

    def refusal(self, *faults: Fault) -> RefusalError:
        return RefusalError(self.findings(faults))


def unopened(path: str) -> Document:
    """Stands for a file that has no text to point into."""
    return Document(Source(path, ""), (), None, (), ReadSoFar())


def open_file(
    path: str, text: str | None = None, *, written_from: Any = None, any_kind: bool = False
) -> Document:
    """With `text`, the file as it would be if it held that. `any_kind`: it is no log, scenario or map."""
    try:
        if text is not None:
            return _parsed(path, text, None, ReadSoFar(), written_from)
        tally = ReadSoFar()
        text = _read(path, tally)
        if any_kind or not os.path.islink(path):
            return _parsed(path, text, None, tally)
        if document := _parsed_if_ours(path, text, None, tally):
            return document
        raise unreadable("it links to a file that is not known for a log, scenario or map; check that one")
    except FaultError as error:
        fault = error.faults[0]
        raise unopened(path).refusal(
            fault._replace(message=f"cannot read the file: {fault.message}")
        ) from error


def open_part(parent: Document, kind: Kind, unsaved: Mapping[str, str] = NOTHING) -> Document:
    """The scenario of a log or the map of a scenario: the object itself, or the file that it names.

    `unsaved` has texts, by path, that stand in for what the files hold.
    """
    written = parent.value[kind]
    if isinstance(written, dict):
        return parent._replace(base=(*parent.base, kind), value=written)

    def refusal(fault: Fault) -> RefusalError:
        message = f"cannot read the {kind} {quote(written)}: {fault.message}"
        if parent.tally.not_unicode and not written.isascii():
            message += f". The cause may be that {not_unicode(parent.tally.not_unicode)}"
        return parent.refusal(fault._replace(message=message, at=(kind,)))

    path = path_from(parent.source.path, written)
    if path is None:
        raise refusal(UNREADABLE.fault("it must be a file on this computer, not a network address"))
    try:
        text = unsaved[path] if path in unsaved else _read(path, parent.tally)
    except FaultError as error:
        raise refusal(error.faults[0]) from error
    if os.path.realpath(path) in parent.chain:
        raise refusal(UNREADABLE.fault("the path loops, back to a file that leads here"))
    if not text.strip():
        raise refusal(UNREADABLE.fault("the file is empty"))
    document = _parsed_if_ours(path, text, parent, parent.tally, kind)
    if document is None:
        message = f"that file is not a {kind}, or is too faulty to be known for one; check it by itself"
        raise refusal(UNREADABLE.fault(message))
    if (found := identify(document.value).kind) != kind:
        raise refusal(UNREADABLE.fault(f"that file is a {found}, not a {kind}"))
    return document


def _read(path: str, tally: ReadSoFar) -> str:
    data = read_bytes(path)
    text = decoded(data)
    if not (text.isascii() or is_unicode(data)):
        tally.not_unicode += (path,)
    return text


def _parsed_if_ours(
    path: str, text: str, parent: Document | None, tally: ReadSoFar, kind: Kind | None = None
) -> Document | None:
    """A stranger's path or link could lead to any file, and a finding would quote from it."""
    try:
        document = _parsed(path, text, parent, tally)
    except RefusalError as refusal:
        if refusal.findings[0].code == TOO_LARGE.code:
            raise
        found = identify(NotJson(text))
        if found.certainty is Certainty.SURE and kind in (None, found.kind):
            raise
        return None
    return document if identify(document.value).certainty is Certainty.SURE else None


def _parsed(
    path: str, text: str, parent: Document | None, tally: ReadSoFar, written_from: Any = None
) -> Document:
    source = Source(path, text)
    chain = parent.chain if parent else ()
    try:
        if (offset := unsealed_key_offset(text)) is not None:
            raise ParseError(UNREADABLE, HOLDS_A_KEY.message, offset)
        return Document(source, (), parse(text, tally, written_from), (*chain, os.path.realpath(path)), tally)
    except ParseError as error:
        line, column = source.line_and_column(error.offset)
        raise RefusalError(
            [replace(unopened(path).finding(error.fault), line=line, column=column)]
        ) from error


def refuse_later_formats(document: Document, kind: Kind) -> None:
    """Say only that a file is from a later release: its other keys may be right for that one."""
    version = with_folded_keys(document.value).get("version")
    version = int(version) if isinstance(version, str) and re.fullmatch("[0-9]{1,9}", version) else version
    if type(version) is int and version > FORMAT_VERSION:
        message = (
            f"this {kind} has format version {version} and needs a newer verifier; "
            f"this one reads version {FORMAT_VERSION}"
        )
        raise document.refusal(SCHEMA.fault(message, ("version",)))
