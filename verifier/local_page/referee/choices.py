"""Saves a referee's choices in the mapping of a game of VASSAL logs, once an import has borne them out."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

from verifier.errors import CommandError, InputError
from verifier.files.source import decoded, not_unicode
from verifier.files.writing import locked, write_atomically
from verifier.judging.origins import step_in_words
from verifier.loading.documents import Document, open_file
from verifier.local_page.cache import files_read
from verifier.local_page.contents import Contents
from verifier.local_page.folder import OpenFolder, OpenGame, unused_name
from verifier.local_page.listing.last_choices import choose_and_note
from verifier.output.reports.terminal import plain
from verifier.text.prose import quote
from verifier.vassal.importer.game import Imported, Sources, checked_import
from verifier.vassal.mapping_edits import EMPTY_MAPPING, with_choice, without_choice

_NEW_MAPPING = "referee.mapping.json"
SLIP, NO_UNIT = "a slip of the mouse", "no unit"
_SAFE_ON_WINDOWS = re.compile(r"[\w .\\/:()+,=#@'~&-]+")


def import_of(game: OpenGame) -> tuple[Sources, Imported]:
    if not (game.sources and game.imported):
        raise CommandError(f"{game.name} is no VASSAL log, so it has no mapping")
    return game.sources, game.imported


def mapping_name(sources: Sources) -> str:
    """The one that was chosen. Any other in the folder may be an opponent's, so a new one is made."""
    return sources.mapping or unused_name(os.path.join(os.path.dirname(sources.paths[0]), _NEW_MAPPING))


def saved_choices(imported: Imported) -> Iterator[dict[str, object]]:
    """Each with the keys that lead to it in the mapping."""
    rolls = {roll.at: index for index, roll in enumerate(imported.record.rolls)}
    steps = [
        (log, step, words) for log, each in imported.mapping.steps.items() for step, words in each.items()
    ]
    for log, step, words in sorted(steps, key=lambda each: rolls.get((each[0], int(each[1])), 0)):
        yield {
            "keys": ["steps", log, step],
            "what": plain(f"{log}, {step_in_words(int(step))}"),
            "is": SLIP if words is None else plain(words),
            "roll": rolls.get((log, int(step))),
        }
    for key, unit in imported.mapping.pieces.items():
        name = imported.record.mapping_pieces.get(key, key)
        what, choice = plain(f"The piece {name}"), NO_UNIT if unit is None else plain(unit)
        yield {"keys": ["pieces", key], "what": what, "is": choice, "roll": None}


def settle_roll(folder: OpenFolder, game: OpenGame, index: int, words: str | None) -> str:
    """With no words, it was a slip of the mouse. Each of these gives the name of the mapping."""
    roll = import_of(game)[1].record.rolls[index]
    if words is not None and not roll.place.can_be_named:
        raise CommandError("this roll can be for no order of its own, so it can only be called a slip")
    keys = "steps", roll.at[0], str(roll.at[1])
    return _change(folder, game, lambda text: with_choice(text, keys, words))


def settle_piece(folder: OpenFolder, game: OpenGame, piece: str, unit: str | None) -> str:
    unfollowed = import_of(game)[1].record.unfollowed
    if not any(each.piece and each.piece.id == piece for each in unfollowed):
        raise CommandError(f"no piece that is on trust has the id {quote(piece)}")

    def require_match(tried: Imported) -> None:
        if unit is not None and tried.record.matched.get(piece) != unit:
            raise CommandError(f"nothing is saved: {unit} has another piece when this one comes into view")

    return _change(folder, game, lambda text: with_choice(text, ("pieces", piece), unit), require_match)


def take_back(folder: OpenFolder, game: OpenGame, keys: Sequence[str]) -> str:
    if not any(each["keys"] == list(keys) for each in saved_choices(import_of(game)[1])):
        raise CommandError("the mapping has no such choice")
    try:
        return _change(folder, game, lambda text: without_choice(text, keys))
    except InputError as error:
        match unfit_choice(error):
            case ["steps", log, step]:
                resting = f"the choice for {log}, {step_in_words(int(step))}"
                raise CommandError(f"{resting} rests on this one, so take that back first") from error
        raise


def unfit_choice(error: InputError) -> list[str] | None:
    """The keys of the choice that a mapping is refused for, if that is the cause."""
    return next((each.facts["choice"] for each in error.report.findings if "choice" in each.facts), None)


def drop_unfit_choice(folder: OpenFolder, name: str, version: str) -> None:
    """One that a later log, or a change to the scenario, has left with nothing to fit."""
    path = folder.choices(name).mapping
    try:
        folder.game(name)
        keys = None
    except InputError as error:
        keys = unfit_choice(error)
    if not (path and keys):
        raise CommandError("every choice in the mapping fits, so none is taken back")
    with locked(path):
        folder.require_version(name, version)
        document = open_file(path, any_kind=True)
        _write(path, document, without_choice(document.source.text, keys))


def _write(path: str, old: Document | None, text: str) -> None:
    """With no `old`, the file must be new."""
    if old is None:
        write_atomically(path, text.encode())
        return
    if path in old.tally.not_unicode:
        raise CommandError(f"nothing is written: {not_unicode([path])}")

    def if_changed(data: bytes) -> str | None:
        return None if decoded(data) == old.source.text else "was changed by something else meanwhile"

    write_atomically(path, text.encode(), objection=if_changed)


def _change(
    folder: OpenFolder,
    game: OpenGame,
    edit: Callable[[str], str],
    require: Callable[[Imported], None] = lambda tried: None,
) -> str:
    """Raises InputError, with what `check` would say, if the game cannot be read with the result."""
    sources, imported = import_of(game)
    path, document = mapping_name(sources), imported.mapping.document
    new = edit(document.source.text if document else EMPTY_MAPPING)
    with files_read() as read:
        report, tried = checked_import(sources._replace(mapping=path, mapping_text=new))
    if tried is None:
        raise InputError(report)
    require(tried)
    with locked(path):
        folder.require_version(game.name, game.version)
        _write(path, document, new)
        choose_and_note(folder, game.name, folder.choices(game.name)._replace(mapping=path))
        folder.keep_import(game.name, report, tried, [path, *read])
    return path


def check_command(folder: OpenFolder, sources: Sources) -> str:
    """The line that gives the same verdict, when it is run in the folder."""
    home = os.path.dirname(sources.paths[0])
    paths = [home or os.curdir] if _stands_for_logs(folder.contents(), home, sources) else sources.paths
    words = [os.path.join(os.curdir, path) if path.startswith("-") else path for path in paths]
    for option in ("scenario", "module", "mapping", "boards"):
        if path := getattr(sources, option):
            words += (f"--{option}", path)
    return plain(command_line(["verifier", "check", *words], for_windows=os.name == "nt"))


def command_line(words: Sequence[str], *, for_windows: bool) -> str:
    """No way of quoting is safe in both of Windows' shells, and an opponent may have named a file."""
    if not for_windows:
        return shlex.join(words)
    if not all(map(_SAFE_ON_WINDOWS.fullmatch, words)):
        return "# A name has a character that is not safe in a command. Rename that file or folder."
    return " ".join(word if re.fullmatch(r"[\w-]+", word) else f'"{word}"' for word in words)


def _stands_for_logs(contents: Contents, home: str, sources: Sources) -> bool:
    """Whether to check that folder is to check just these logs."""
    others = () if sources.scenario or sources.mapping else contents.documents
    checked = [name for name in (*contents.recordings, *others) if PurePath(name).is_relative_to(home)]
    # Logs that share a name are known to a mapping by their paths, which must then be given just so.
    return set(checked) == set(sources.paths) and len(set(map(os.path.basename, checked))) == len(checked)
