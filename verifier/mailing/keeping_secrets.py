"""A player's side of secret set-ups: he commits to them, plays with them in view, and opens them when due."""

import secrets
from collections.abc import Iterator, Sequence, Set
from itertools import takewhile

from verifier.engine.entries import Raw, names
from verifier.engine.position import Unit, ids
from verifier.engine.secret_setups import REVEAL, SECRET
from verifier.engine.snapshot import snapshot
from verifier.errors import CommandError
from verifier.judging.sealed_log import SealedLog, ledger_of
from verifier.loading.game_file import GameFile
from verifier.loading.saving import as_loaded
from verifier.mailing.secret_file import secrets_path, store_secrets, stored_secrets
from verifier.sealed.codes import SECRET_WITHHELD
from verifier.sealed.commitments import commitment
from verifier.text.recourse import Advised, Recourse

# An origin is left out altogether: it may quote the place, and counts for nothing under seals.
_NOT_IN_THE_OPENING = ("type", "units", "origin")


def with_own_secrets(file: GameFile, key_path: str) -> GameFile:
    """The log as the holder of this key sees it. Nothing that is written for others may come from that."""
    return file._replace(own_secrets=stored_secrets(key_path)) if has_secrets(file) else file


def has_secrets(file: GameFile) -> bool:
    return any(entry["type"] == SECRET for entry in file.entries)


def _with_entries(file: GameFile, entries: Sequence[Raw]) -> GameFile:
    """Its source is still what is on the disk, so that it can be saved over that."""
    source = file.document.source
    new = as_loaded(source.path, {**file.document.value, "entries": entries}, file.board_folder)
    return new._replace(document=new.document._replace(source=source), own_secrets=file.own_secrets)


def setups_in_clear(file: GameFile) -> dict[int, set[str]]:
    """The hidden ones that nobody has signed, each with the sides of its units."""
    draft = takewhile(lambda entry: entry["type"] != "seal", reversed(file.entries))
    if not any(entry["type"] == "setup" for entry in draft):
        return {}  # with no seal verified again
    ledger = ledger_of(file)
    unsigned = list(enumerate(file.entries, 1))[ledger.signed :]
    setups = {number: entry for number, entry in unsigned if entry["type"] == "setup"}
    if not setups:
        return {}
    game, found = SealedLog(file, ledger).game, {}
    for number, entry in setups.items():
        units = list(filter(None, map(game.find_unit, names(entry["units"]))))
        if game.sets_up_concealed(entry, units):
            found[number] = {unit.side for unit in units}
    return found


def with_commitments(file: GameFile, key_path: str, side: str) -> tuple[GameFile, list[str]]:
    """Each of those of this side gives way to a commitment. Also gives the lines to show."""
    written, new = list(file.document.value["entries"]), {}
    for number, sides in setups_in_clear(file).items():
        if sides <= {side}:
            entry = file.entries[number - 1]
            place = {key: value for key, value in entry.items() if key not in _NOT_IN_THE_OPENING}
            setup = {key: value for key, value in place.items() if not key.startswith("x-")}
            secret = {"salt": secrets.token_hex(32), "setup": setup}
            digest = commitment(file.document.value["game"], entry["units"], secret)
            written[number - 1] = {"type": SECRET, "units": entry["units"], "commitment": digest}
            new[digest] = secret
    if not new:
        return file, []
    concealed = _with_entries(file, written)
    store_secrets(key_path, new)
    remark = (
        f"your hidden set-up is in {secrets_path(key_path)}, and not in the log: keep a copy of that file"
    )
    return with_own_secrets(concealed, key_path), [remark]


def lost_secrets(log: SealedLog, key_path: str, side: str | None) -> Iterator[str]:
    """For a log that is judged with the secrets of this key."""
    for number, secret in log.secrecy.unopened().items():
        if secret.side == side and number not in log.game.secrets.known:
            yield (
                f"{secrets_path(key_path)} lacks your secret set-up of {ids(secret.units)} (entry {number}); "
                "restore that file from your copy"
            )


def with_openings(
    file: GameFile, as_sealed: GameFile, key_path: str, side: str, *, force: bool, all_now: bool
) -> GameFile:
    """The log with the openings that its next seal must cover.

    `as_sealed` has a trial seal, since only that shows whether an end is played or just proposed.
    """
    own = with_own_secrets(as_sealed, key_path)
    log = SealedLog(own, ledger_of(own))
    if not force and (lost := next(lost_secrets(log, key_path, side), None)):
        raise CommandError(
            Advised(f"nothing is sealed: {lost}, or ", Recourse.FORCE, " to resign or to ask for a ruling"),
            unless="force",
        )
    kept = [number for number in log.secrecy.unopened() if number in log.game.secrets.known]
    if not all_now:
        kept = [number for number in kept if not log.secrecy.may_keep(number, log.ledger.mailings[-1])]
    due = {number for number in kept if all_now or number in log.secrecy.due() or _is_named(log, number)}
    due |= _still_needed(log, kept, due)
    openings = [
        {"type": REVEAL, "entry": number, **own.own_secrets[file.entries[number - 1]["commitment"]]}
        for number in sorted(due)
    ]
    return _with_entries(file, [*file.document.value["entries"], *openings]) if openings else file


def _is_named(log: SealedLog, secret: int) -> bool:
    """By an order of the last mailing. One that waits, or is left in advance, has revealed nothing yet."""
    units = log.game.secrets.played[secret].units
    for number in range(max(secret, log.ledger.mailings[-1].first), log.length + 1):
        entry = log.file.entries[number - 1]
        named = names(entry.get("then", entry).get("units", []))
        is_order = entry["type"] != SECRET and number not in log.dropped
        if is_order and any(log.game.find_unit(name) in units for name in named):
            return True
    return False


def _still_needed(log: SealedLog, kept: Sequence[int], due: Set[int]) -> set[int]:
    """Those without which the opponent's replay would go another way, though no unit is revealed."""
    if due >= set(kept):
        return set()
    file, unseen = log.file, [unit for number in kept for unit in log.game.secrets.played[number].units]
    truth = _course_of_play(log, kept, unseen)

    def is_enough(opened: Set[int]) -> bool:
        digests = (file.entries[number - 1]["commitment"] for number in opened)
        shown = file._replace(own_secrets={each: file.own_secrets[each] for each in digests})
        return _course_of_play(SealedLog(shown, log.ledger), kept, unseen) == truth

    if is_enough(due):
        return set()
    needed = set(kept)
    for number in kept:
        if number not in due and is_enough(needed - {number}):
            needed.remove(number)
    return needed


def _course_of_play(log: SealedLog, kept: Sequence[int], unseen: Sequence[Unit]) -> list[object]:
    game, left_out = log.game, {unit.id for unit in unseen}
    errors = {
        (found.entry, fault.rule.code)
        for found in log.faults
        for fault in found.faults
        if fault.rule.severity == "error" and fault.rule is not SECRET_WITHHELD and found.entry not in kept
    }
    units = {name: state for name, state in snapshot(game)["units"].items() if name not in left_out}
    rolls = [(roll.entry, roll.purposes, ids(roll.units)) for roll in game.owed.rolls.values()]
    return [game.now, game.ending, game.victory.winner, set(log.void), errors, units, rolls]
