"""Saves a log only if it can be read back, and if nothing else has changed it."""

from typing import Any

from verifier.errors import CommandError, FaultError, InputError
from verifier.files.codes import TOO_LARGE
from verifier.files.layout import log_bytes
from verifier.files.source import decoded, not_unicode, read_bytes
from verifier.files.writing import locked, write_atomically
from verifier.loading.game_file import GameFile, load_text


def as_loaded(path: str, log: dict[str, Any], boards: str | None = None) -> GameFile:
    """The log as it would be read back. Raises CommandError if it could not be."""
    log = {**log, "entries": list(log["entries"])}
    try:
        return load_text(path, log_bytes(log).decode(), written_from=log, boards=boards)
    except UnicodeEncodeError as error:
        raise CommandError(f"{path} would not be a valid log: a name is not valid UTF-8 text") from error
    except InputError as error:
        finding = next(each for each in error.report.findings if each.severity == "error")
        where = f"entry {finding.entry}: " if finding.entry else ""
        code = f" [{finding.code}]" if finding.code == TOO_LARGE.code else ""
        raise CommandError(f"{path} would not be a valid log: {where}{finding.message}{code}") from error


def save_log(old: GameFile, log: dict[str, Any]) -> GameFile:
    return save_loaded(old, as_loaded(old.document.source.path, log, old.board_folder))


def save_loaded(old: GameFile, new: GameFile) -> GameFile:
    refuse_to_garble(old)
    path = old.document.source.path
    with locked(path):
        try:
            unchanged = decoded(read_bytes(path)) == old.document.source.text
        except FaultError:
            unchanged = False
        if not unchanged:
            raise CommandError(
                f"{path} was changed by something else meanwhile, so it is left as it is; try again"
            )
        write_atomically(path, new.document.source.text.encode(), objection=lambda same: None)
    return new._replace(own_secrets=old.own_secrets)


def refuse_to_garble(file: GameFile, *, with_its_parts: bool = False) -> None:
    """Before its text is written anew. `with_its_parts`: so is that of the files that it names."""
    own = file.document.source.path
    if files := [path for path in file.document.tally.not_unicode if with_its_parts or path == own]:
        raise CommandError(f"nothing is written: {not_unicode(files)}")
