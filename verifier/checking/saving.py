"""Saves a log only if it can be read back, and if nothing else has changed it."""

from typing import Any

from verifier.checking.loading import Loaded, load_file
from verifier.checking.report import InputError
from verifier.documents.source import MAX_FILE_BYTES, read_text
from verifier.documents.writing import CommandError, log_text, write_atomically
from verifier.findings import FaultError


def as_loaded(path: str, log: dict[str, Any]) -> Loaded:
    """The log as it would be read back. Raises CommandError if it could not be."""
    text = log_text(log)
    if len(text.encode()) > MAX_FILE_BYTES:
        raise CommandError(f"{path} would be past the limit of {MAX_FILE_BYTES:,} bytes")
    try:
        return load_file(path, text)
    except InputError as error:
        finding = next(each for each in error.report.findings if each.severity == "error")
        where = f"entry {finding.entry}: " if finding.entry else ""
        raise CommandError(f"{path} would not be a valid log: {where}{finding.message}") from error


def save_log(old: Loaded, log: dict[str, Any]) -> Loaded:
    path = old.document.source.path
    new = as_loaded(path, log)
    try:
        unchanged = read_text(path) == old.document.source.text
    except FaultError:
        unchanged = False
    if not unchanged:
        raise CommandError(
            f"{path} was changed by something else meanwhile, so it is left as it is; try again"
        )
    write_atomically(path, new.document.source.text.encode())
    return new
