"""Checks the VASSAL logs that a folder holds, when nothing is said of them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from verifier.errors import FileError
from verifier.report import Report
from verifier.text.prose import listing
from verifier.vassal.format.files import recordings_among
from verifier.vassal.format.series import Series, SeriesFile, games_among, in_order
from verifier.vassal.importer.game import Sources, check_game, refusal

_MAY_BE_ONE = (
    "it is read apart from {}, which has the same pieces; if that is the same game, "
    "a log has been replaced or there is a gap"
)


def check_folders(
    folders: Mapping[str, Sequence[str]], boards: str | None, notes: list[str] | None
) -> Iterator[Report]:
    """A report on each game in these folders' files, and on each file that cannot be read.

    A game that needs its module is refused; or, if there are `notes`, only added to those.
    """
    logs = []
    for path in recordings_among(file for files in folders.values() for file in files):
        try:
            logs.append(SeriesFile(path, None, boards).read_through())
        except FileError as error:
            yield refusal(path, error)
    games = separate_games(logs)
    homes = [_home_of(game, folders, is_alone=len(games) == 1) for game in games]
    for game, home, doubt in zip(games, homes, doubts_of_separation(games), strict=True):
        if notes is None or game[0].recording.is_vasl:
            name = home if homes.count(home) == 1 else game[-1].path
            report = check_game(Sources([name], None, None, None, False, boards), game)
            yield replace(report, assumed=(*(report.assumed or ()), doubt)) if doubt else report
        else:
            notes.append(f"the VASSAL logs in {home} were not checked; for those, give --scenario")


def separate_games(logs: Sequence[SeriesFile]) -> list[Sequence[SeriesFile]]:
    """Each in the order of play. A save with no log is no game."""
    games = [game for related in games_among(logs) for game in _by_folder(related)]
    return [game for game in games if any(map(_is_log, game))]


def doubts_of_separation(games: Sequence[Sequence[SeriesFile]]) -> Iterator[str]:
    """For each: which other it could be one game with, that a gap or a replaced log has split. Or nothing.

    Games that only start from one set-up are usual, and raise no doubt.
    """
    played = [[log for log in game if log.recording.steps] or game for game in games]
    pieces = [set(logs[0].recording.start) for logs in played]
    prints = [{(log.recording.stamp.saved, *log.states) for log in logs} for logs in played]
    for one, logs in enumerate(played):
        others = [
            each[-1].path
            for other, each in enumerate(played)
            if other != one
            and pieces[one] & pieces[other]
            and (prints[one] & prints[other] or logs[0].states[0] != each[0].states[0])
        ]
        yield _MAY_BE_ONE.format(listing(others, most=3)) if others else ""


def _is_log(file: SeriesFile) -> bool:
    return bool(file.recording.steps) or not file.path.lower().endswith(".vsav")


def _home_of(game: Sequence[SeriesFile], folders: Mapping[str, Sequence[str]], *, is_alone: bool) -> str:
    last = [log for log in game if _is_log(log)][-1].path
    return (
        next(folder for folder in folders if last in folders[folder]) if is_alone else os.path.dirname(last)
    )


def _by_folder(logs: Sequence[SeriesFile]) -> Sequence[Sequence[SeriesFile]]:
    """Games from one set-up share their pieces. They are told apart if each has a folder of its own."""
    folders: dict[str, list[SeriesFile]] = {}
    for log in logs:
        if log.recording.steps:
            folders.setdefault(os.path.dirname(log.path), []).append(log)
    games = [in_order(each) for each in folders.values()]
    if len({game[0].states[0] for game in games}) > 1:
        games = _joined_up(games)
    if len(games) < 2:
        return [logs]
    return games if any(link.gaps or link.dropped for link in Series(logs).links) else [logs]


def _joined_up(folders: Sequence[list[SeriesFile]]) -> list[list[SeriesFile]]:
    """One game may have a folder for each player or turn. Each goes with the one that it best follows."""
    game_of = list(range(len(folders)))
    for index, folder in enumerate(folders):
        fits = ((_fit(other, folder[0]), at) for at, other in enumerate(folders) if other is not folder)
        fit, at = max(fits)
        if fit:
            game_of = [game_of[at] if each == game_of[index] else each for each in game_of]
    games: dict[int, list[SeriesFile]] = {}
    for game, folder in zip(game_of, folders, strict=True):
        games.setdefault(game, []).extend(folder)
    return list(map(in_order, games.values()))


def _fit(earlier: Sequence[SeriesFile], log: SeriesFile) -> int:
    """How many pieces it starts with as one of those left them; 0 if it is more like a new start."""
    start = log.ends[0]
    unmoved, kept = len(start & earlier[0].ends[0]), [len(start & each.ends[1]) for each in earlier]
    return max(kept) if max(kept) > unmoved or kept[-1] == unmoved else 0
