"""Holds a value to a schema: quickly when it fits, thoroughly when it does not."""

from collections.abc import Collection
from functools import cache
from typing import Any

from jsonschema_rs import Draft202012Validator

from verifier.errors import FaultError
from verifier.files.codes import SCHEMA
from verifier.files.schemas import Schema, for_one_type, inlined
from verifier.files.tidying import tidied
from verifier.findings import Fault

# Explaining is a hundred times slower than accepting, and nobody reads further.
MAX_FAULTS = 1000
_MAX_FAULTS_IN_ENTRY = 20


class Validator:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.accepts = Draft202012Validator(schema).is_valid

    def conform(self, value: Any, subject: str, most: int = MAX_FAULTS) -> tuple[Any, list[Fault]]:
        """The value, tidied if it has to be, and what is still wrong with it. Raises past a limit."""
        if self.accepts(value):
            return value, []
        value = tidied(value, self._schema)
        if self.accepts(value):
            return value, []
        from verifier.files.explaining import explain  # slow to import, and rarely needed

        faults = explain(value, self._schema, subject, most)
        return value, faults or [SCHEMA.fault(f"{subject} does not fit the schema")]


class EntryValidator:
    def __init__(self, schema: Schema, types: Collection[str]) -> None:
        self._types = types
        self._of_type = cache(lambda kind: Draft202012Validator(for_one_type(schema, kind)).is_valid)
        self._whole = cache(lambda: Validator(inlined(schema)))

    def accepts(self, entry: Any) -> bool:
        kind = entry.get("type") if isinstance(entry, dict) else None
        if isinstance(kind, str) and kind in self._types:
            return self._of_type(kind)(entry)
        return self._whole().accepts(entry)

    def _accepts_all(self, entries: list[Any]) -> bool:
        """As `accepts` for each, with less to do for each entry of a long log."""
        try:
            kinds = {entry["type"] for entry in entries}
        except (TypeError, KeyError):
            return False
        is_valid = {kind: self._of_type(kind) if kind in self._types else self.accepts for kind in kinds}
        return all(is_valid[entry["type"]](entry) for entry in entries)

    def conform(self, entry: Any, subject: str, most: int = MAX_FAULTS) -> tuple[Any, list[Fault]]:
        return (entry, []) if self.accepts(entry) else self._whole().conform(entry, subject, most)

    def conform_entries(self, entries: list[Any]) -> tuple[list[Any], list[Fault]]:
        """As `conform` for each entry, with one fault for an entry however much is wrong with it."""
        if self._accepts_all(entries):
            return entries, []
        conformed = []
        faults: list[Fault] = []
        for index, entry in enumerate(entries):
            try:
                tidy, found = self.conform(entry, "the entry", _MAX_FAULTS_IN_ENTRY)
            except FaultError as error:
                raise FaultError(error.faults[0].within("entries", index)) from error
            conformed.append(tidy)
            if found and len(faults) == MAX_FAULTS:
                message = f"more than {MAX_FAULTS:,} entries are faulty; from here on they are not listed"
                return conformed, [*faults, SCHEMA.fault(message, ("entries", index))]
            if found:
                message = "; also, ".join(fault.message for fault in found).replace("?; also", "? Also")
                faults.append(found[0]._replace(message=message).within("entries", index))
        return conformed, faults
