"""Has a folder's games summarised, and sets the summaries against each other."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import closing
from typing import NamedTuple

import click

from verifier.checking.audit_codes import SHARED_DICE
from verifier.checking.folders import files_in
from verifier.files.stamps import refuse_stamped
from verifier.files.writing import make_folder
from verifier.loading.game_file import GameFile
from verifier.output.subjects import audit_subject
from verifier.report import Finding
from verifier.text.prose import counted, listing
from verifier.tournament.copies import families, starting_logs
from verifier.tournament.forks import settled
from verifier.tournament.mailboxes import is_mail_file
from verifier.tournament.mailed_games import MailedGames
from verifier.tournament.overdue import Deadline, Overdue, overdue, waiting_since
from verifier.tournament.pool import read_all, usual_jobs
from verifier.tournament.reading import PAGES, GameSummariser
from verifier.tournament.runs import SharedRun, shared_runs, telling_length
from verifier.tournament.summary import Summary
from verifier.tournament.totals import CodeTotal, Player, PlayerNames, code_totals, player_totals
from verifier.verdicts import EXIT_STATUS


class TournamentAudit(NamedTuple):
    folder: str
    games: Sequence[Summary]
    findings: Mapping[str, Sequence[Finding]]  # by game: the audit's own, and why a file is unchecked
    originals: Mapping[str, str]  # for each copy, the file that is counted in its place
    forked: Set[str]  # the files that are counted, but with no result
    names: PlayerNames
    players: Sequence[Player]
    codes: Sequence[CodeTotal]
    run_length: int
    skipped: Sequence[str]
    not_checked: Sequence[str]
    also_in: Mapping[str, Sequence[str]]  # by game: its other copies and its mails, which have no row
    deadline: Deadline | None
    overdue: Sequence[Overdue]
    merged: Sequence[Summary]  # the copies that have no row

    def all_findings(self) -> list[Finding]:
        return [finding for game in self.games for finding in self.findings.get(game.file, ())]

    def status(self, *, strict: bool, trust: bool) -> int:
        if any(game.verdict == "unchecked" for game in self.games):
            return EXIT_STATUS["unchecked"]
        failing = ("error", "warning") if strict else ("error",)
        tallies = (tally for game in self.games for tally in game.tallies)
        severities = {each.severity for each in tallies} | {each.severity for each in self.all_findings()}
        if not severities.isdisjoint(failing):
            return EXIT_STATUS["illegal"]
        # What an earlier copy has on trust may have been agreed since.
        if not trust and any(game.on_trust and game.file not in self.originals for game in self.games):
            return EXIT_STATUS["incomplete"]
        return EXIT_STATUS["legal"]


def _audit_games(
    reader: GameSummariser,
    games: Sequence[Summary],
    mails: MailedGames,
    skipped: Sequence[str],
    deadline: Deadline | None,
) -> TournamentAudit:
    """Raises InputError if a file that has to be read again has changed since."""
    again, merged = mails.open, set()
    also_in = {game.file: mails.files_of(game) for game in games}
    for log, game in starting_logs(games):
        also_in[game.file].append(log.file)
        merged.add(log.file)
    findings = {game.file: list(game.findings) for game in games if game.findings}
    originals, forked = {}, set()
    forkers: dict[str, list[str]] = {}
    for copies in families([game for game in games if game.file not in merged]):
        family = settled(copies, again)
        also_in[family.counted.file] += family.merged
        merged.update(family.merged)
        if family.is_forked:
            forked.add(family.counted.file)
        for file, finding in family.findings.items():
            findings.setdefault(file, []).append(finding)
            originals[file] = family.counted.file
        forkers[family.counted.file] = [each.side for each in family.findings.values() if each.side]
    rowless = [game for game in games if game.file in merged]
    games = [game for game in games if game.file not in merged]
    length = telling_length(sum(len(game.faces) for game in games))
    for ours, theirs in shared_runs(games, originals, length):
        finding = _shared(ours, again(ours.stream.game), theirs, again(theirs.stream.game))
        findings.setdefault(ours.stream.game.file, []).append(finding)
    kept, names = [game for game in games if game.file not in originals], PlayerNames(games, reader.roster)
    across = (each for game in games if game.verdict != "unchecked" for each in findings.get(game.file, ()))
    late = (
        overdue(game, mails.arrival(game), deadline, is_forked=game.file in forked)
        for game in kept
        if deadline
    )
    undated = [game for game in kept if game.to_move and not waiting_since(game, mails.arrival(game))]
    return TournamentAudit(
        reader.folder,
        games,
        findings,
        originals,
        forked,
        names,
        player_totals(kept, names, forked, forkers),
        code_totals(kept, across),
        length,
        skipped,
        list(_not_checked(reader, games, undated if deadline else [])),
        {game.file: sorted(also_in[game.file]) for game in games if also_in[game.file]},
        deadline,
        sorted(filter(None, late), key=lambda each: -each.days_over),
        rowless,
    )


def _shared(ours: SharedRun, here: GameFile, theirs: SharedRun, there: GameFile) -> Finding:
    def entries(run: SharedRun, file: GameFile) -> list[int]:
        numbers = [number for number, entry in enumerate(file.entries, 1) for _ in entry.get("dice", ())]
        return [numbers[min(place, len(numbers) - 1)] if numbers else 1 for place in run.places()]

    def whose(run: SharedRun) -> str:
        game, seat, _ = run.stream
        return "" if seat is None else f" of {game.seats[seat].side}"

    (first, last), other, span = entries(ours, here), theirs.stream.game.file, entries(theirs, there)
    message = (
        f"{ours.length:,} dice{whose(ours)} in a row, in entries {first} to {last}, "
        f"are those{whose(theirs)} in {other}, entries {span[0]} to {span[1]}"
    )
    fault = SHARED_DICE.fault(
        message, ("entries", first - 1), dice=ours.length, other=other, other_entry=span[0]
    )
    return here.document.finding(fault)


def _not_checked(
    reader: GameSummariser, games: Sequence[Summary], undated: Sequence[Summary]
) -> Iterator[str]:
    if not reader.officials:
        yield "whether the scenarios are the official ones: give --scenario"
    if not reader.roster and any(game.seals in ("intact", "broken") for game in games):
        yield "whose the keys are: give --roster"
    if undated:
        yield f"who is overdue where no sound seal gives a date: {listing([game.file for game in undated])}"
    yield "whether a game's last entries were dropped, unless another copy of it is here"
    for what, number in Counter(what for game in games for what in game.not_checked).items():
        yield f"{what} ({counted(number, 'game')})"


def audit_folder(
    reader: GameSummariser, jobs: int | None, others: Sequence[str], deadline: Deadline | None = None
) -> TournamentAudit:
    """`others` are files that somebody else sees to, and so are not counted as skipped."""
    closed: list[OSError] = []
    packages: list[str] = []
    passed = set(others)
    files = [
        path
        for path in files_in(reader.folder, closed, packages)
        if path not in passed and not _is_page(reader, path)
    ]
    paths = [path for path in files if path.lower().endswith(".json")]
    mail_paths = list(filter(is_mail_file, files))
    if reader.site is not None and (paths or mail_paths):
        # Now, before any page is written.
        refuse_stamped(os.path.join(reader.site, "index.html"), audit_subject(reader.folder))
        make_folder(reader.site, PAGES)
    with (
        closing(read_all(reader, paths, jobs or usual_jobs(len(paths)))) as results,
        click.progressbar(
            results,
            len(paths),
            "auditing",
            hidden=not (paths and sys.stderr.isatty()),
            show_pos=True,
            file=sys.stderr,
        ) as progress,
    ):
        read = {path: summary.compacted() for path, summary in progress if summary}
    games = [read[path] for path in paths if path in read]
    mails = MailedGames(reader, [path for path in mail_paths if path not in read], games)
    games += mails.games
    for error in closed:
        games.append(
            reader.failed(error.filename, f"cannot read the folder: {(error.strerror or '').lower()}")
        )
    skipped = [path for path in (*files, *packages) if path not in read and path not in mails.used]
    return _audit_games(reader, games, mails, list(map(reader.name_of, skipped)), deadline)


def _is_page(reader: GameSummariser, path: str) -> bool:
    """Of an earlier audit, so that a second run gives what the first did."""
    if reader.site is None or not path.endswith(".html"):
        return False
    site = os.path.abspath(reader.site)
    return os.path.dirname(os.path.abspath(path)) in (site, os.path.join(site, PAGES))
