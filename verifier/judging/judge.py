"""Where every command starts: it opens a file, and has it judged."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from verifier.engine.observers import Observer
from verifier.engine.replay import Replay
from verifier.errors import CommandError
from verifier.judging.judged_log import JudgedLog
from verifier.loading.game_file import GameFile, LoadedFile, MapFile, load_file, refused
from verifier.report import Report
from verifier.sealed.kinds import needs_sealed_replay

if TYPE_CHECKING:
    from verifier.sealed.ledger import Ledger


def open_any(path: str, *, boards: str | None = None) -> LoadedFile:
    """Raises InputError if it has an error, or if a garbled name could be taken for a broken rule."""
    file = load_file(path, boards=boards)
    if isinstance(file, GameFile) and file.entries and file.document.tally.not_unicode:
        from verifier.judging.misreading import misread_names

        if faults := misread_names(judge(file)):
            findings = [*file.remarks, *file.document.refusal(*faults).findings]
            raise refused(path, file.kind, file.rules, findings)
    return file


def open_game(path: str, *, boards: str | None = None) -> GameFile:
    """A log or a scenario. Raises CommandError if it is a map."""
    return as_game(open_any(path, boards=boards), path)


def as_game(file: LoadedFile, path: str) -> GameFile:
    if isinstance(file, MapFile):
        raise CommandError(f"{path} is a map; give a log or a scenario")
    return file


def judge(
    file: GameFile,
    length: int | None = None,
    observers: Sequence[Observer] = (),
    earlier: "Ledger | None" = None,
    *,
    looks_ahead: bool = False,
) -> JudgedLog:
    """Replay its first so many entries, or all. No seal that `earlier` has verified is verified again.

    If it `looks_ahead`, orders that wait for dice are judged as if those might come to anything.
    """
    entries = file.entries[:length]
    if file.scenario.document.get("proved_dice") or needs_sealed_replay(entries):
        from verifier.judging.sealed_log import SealedLog, ledger_of
        from verifier.sealed.running_on import MissingDice

        return SealedLog(
            file, ledger_of(file, length, earlier), observers, MissingDice(looks_ahead=looks_ahead)
        )
    replay = Replay(file.rules, file.rules.start(file.scenario, []), observers)
    return JudgedLog(file, len(entries), replay, replay.run(enumerate(entries, 1)))


def judge_further(log: JudgedLog, length: int | None = None, observers: Sequence[Observer] = ()) -> JudgedLog:
    """The same file up to a later entry, or to its end. Ask `log` nothing afterwards.

    It goes on from where it stopped if it can. If it has to start again, `observers` watch that.
    """
    entries = log.file.entries[log.length : length]
    if not log.can_go_on_with(entries):
        return judge(log.file, length, observers, log.ledger)
    for entry in entries:
        log.play(entry)
    return log


def report_on(file: LoadedFile, length: int | None = None) -> Report:
    if isinstance(file, GameFile):
        return judge(file, length).report()
    return Report(
        file=file.document.source.path,
        kind="map",
        verdict="legal",
        findings=file.remarks,
        not_checked=("whether its terrain suits a rule set",),
    )
