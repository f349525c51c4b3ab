"""The scenario, module and mapping that a game of VASSAL logs could be read with."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from verifier.errors import CommandError, InputError, RefusalError
from verifier.judging.opening import load_game
from verifier.loading.documents import open_file
from verifier.loading.file_kind import Certainty, identify
from verifier.local_page.contents import Contents, VassalGame
from verifier.local_page.folder import OpenFolder, VassalChoices, unused_name
from verifier.local_page.listing.last_choices import choose_and_note, last_choices
from verifier.text.prose import listing
from verifier.text.spelling import with_folded_keys
from verifier.vassal.drafting.writing import mapping_path, write_draft

_MAPPING_KEYS = {"pieces", "words", "hexes", "steps"}


class VassalCandidates(NamedTuple):
    scenario: Sequence[str]
    module: Sequence[str]
    mapping: Sequence[str]


def candidates_in(folder: OpenFolder, contents: Contents) -> VassalCandidates:
    kinds = {name: folder.summaries.get(("kind", name), partial(_kind, name)) for name in contents.documents}
    scenarios = [name for name, kind in kinds.items() if kind == "scenario"]
    return VassalCandidates(
        scenarios, contents.modules, [name for name, kind in kinds.items() if kind == "mapping"]
    )


def _kind(name: str) -> str | None:
    try:
        value = open_file(name, any_kind=True).value
    except RefusalError:  # it can still be chosen, and the check then says what is wrong with it
        return next((kind for kind in ("scenario", "mapping") if name.lower().endswith(f"{kind}.json")), None)
    found = identify(value)
    if found.certainty is not Certainty.SURE and isinstance(value, dict):
        keys = with_folded_keys(value).keys()
        if "version" in keys and (keys & _MAPPING_KEYS or name.lower().endswith("mapping.json")):
            return "mapping"
    return found.kind


class Suggestion(NamedTuple):
    files: VassalChoices
    words: str


def suggestion_for(folder: OpenFolder, candidates: VassalCandidates, game: VassalGame) -> Suggestion | None:
    """For a game that has been given no files: those that it had last time, or else the nearest."""
    if any(folder.choices_for(game.logs)):
        return None
    files = last_choices(folder, game.logs)
    if files and any(files) and _are_there(files, candidates):
        return Suggestion(files, f"By a note in the folder, it was last judged with {_in_words(files)}.")
    if any(files := _nearest_files(folder, candidates, game)):
        words = f"{_in_words(files)} may belong to this game, but will not count until you say so."
        return Suggestion(files, words)
    return None


def _are_there(files: VassalChoices, candidates: VassalCandidates) -> bool:
    return all(name is None or name in known for name, known in zip(files, candidates, strict=True))


def _in_words(files: VassalChoices) -> str:
    return listing([name for name in files if name])


def _nearest_files(folder: OpenFolder, candidates: VassalCandidates, game: VassalGame) -> VassalChoices:
    """What lies with the logs or one folder up, if it has no rival in either.

    Never a mapping: that holds a referee's decisions, and one that he has not chosen before is not his.
    """
    home = PurePath(game.logs[-1]).parent

    def near(names: Sequence[str]) -> list[str]:
        return [name for name in names if PurePath(name).parent in (home, home.parent)]

    scenarios, modules = near(candidates.scenario), near(candidates.module) if game.needs_module else []
    if not game.needs_module:
        scenarios = [name for name in scenarios if _is_for_vasl(folder, name)]
    return VassalChoices(*(names[0] if len(names) == 1 else None for names in (scenarios, modules)))


def _is_for_vasl(folder: OpenFolder, scenario: str) -> bool:
    def is_played_on_boards() -> bool:
        try:
            rules = load_game(scenario, folder.boards).rules
        except (CommandError, InputError):
            return False
        return bool(rules.board_reading().legend)

    return folder.summaries.get(("is for VASL", scenario), is_played_on_boards)


def draft_scenario_for(folder: OpenFolder, game: VassalGame, module: str | None) -> tuple[str, list[str]]:
    """As `draft` does, and chooses it. Gives its name, and what the command says."""
    home = os.path.dirname(game.logs[0])
    name = unused_name(os.path.join(home, f"{os.path.basename(home) or 'drafted'}.scenario.json"))
    had_mapping = os.path.lexists(mapping_path(name))
    lines = write_draft(game.logs, module, name, reveal=False, boards=folder.boards)
    is_mapped = not had_mapping and os.path.lexists(mapping_path(name))
    mapping = mapping_path(name) if is_mapped else None
    choose_and_note(folder, game.logs[0], VassalChoices(name, module, mapping))
    return name, lines
