"""Checks that a mailing extends this copy of the game, and appends it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.errors import BROKEN_RULE, CommandError
from verifier.judging.sealed_log import ledger_of
from verifier.loading.game_file import GameFile
from verifier.loading.saving import as_loaded
from verifier.mailing.enrolment import sound_ledger
from verifier.mailing.extract import IncomingMailing
from verifier.sealed.ledger import Ledger
from verifier.sealed.signing import entries_hash, fingerprint, opening_hash
from verifier.text.prose import entry_numbers
from verifier.text.recourse import Advised, Recourse


class ExtendedLog(NamedTuple):
    file: GameFile  # not yet saved
    ledger: Ledger
    first: int | None  # the first entry that is new; None if none is
    displaced: Sequence[Raw]  # this copy's own, which had to make way


def append_mailings(
    file: GameFile, mailings: Sequence[IncomingMailing], *, accept_referee: bool, set_aside: bool
) -> ExtendedLog:
    game = file.document.value.get("game")
    ours = [mailing for mailing in mailings if game and mailing.game == game]
    if not ours:
        has = f"this log's is {game}" if game else "nobody has joined this log"
        raise CommandError(
            Advised("the mailing is from another game", Recourse.FIND_GAME, theirs=mailings[0].game, ours=has)
        )
    copy = ExtendedLog(file, sound_ledger(file), None, ())
    for mailing in _joined(sorted(ours, key=lambda each: each.first)):
        if more := _extended(copy, mailing, accept_referee, set_aside):
            first = min(filter(None, (more.first, copy.first)))
            copy = more._replace(first=first, displaced=[*copy.displaced, *more.displaced])
    return copy


def _joined(mailings: Sequence[IncomingMailing]) -> Iterator[IncomingMailing]:
    """Mailings that follow on are made one, so that the log is read and its seals checked only once."""
    run: IncomingMailing | None = None
    entries: list[Raw] = []
    previous = None
    for mailing in mailings:
        if previous and previous.first == mailing.first and _is_same(previous, mailing):
            continue
        previous = mailing
        if run and _follows(run, mailing):
            entries += mailing.entries
            continue
        if run:
            yield run
        entries = list(mailing.entries)
        run = mailing._replace(entries=entries)
    if run:
        yield run


def _is_same(one: IncomingMailing, other: IncomingMailing) -> bool:
    return one.log is other.log is None and entries_hash(one.entries) == entries_hash(other.entries)


def _follows(run: IncomingMailing, mailing: IncomingMailing) -> bool:
    are_mailings = run.log is None and mailing.log is None
    is_next = mailing.first == run.first + len(run.entries)
    return are_mailings and is_next and run.entries[-1].get("type") == "seal"


def _sealed_part(mailing: IncomingMailing, have: Sequence[Raw]) -> Sequence[Raw]:
    """What no seal covers could be anybody's. Only joins may be new there, since each is signed."""
    entries = mailing.entries
    last = max((at for at, entry in enumerate(entries, 1) if entry.get("type") == "seal"), default=0)
    if mailing.log is None and last < len(entries):
        raise CommandError("the mailing has been altered: it does not end with its seal", BROKEN_RULE)
    for at in range(last, len(entries)):
        if entries[at].get("type") == "join":
            last = at + 1
        elif at >= len(have) or entries[at] != have[at]:
            break
    return entries[:last]


def _extended(
    copy: ExtendedLog, mailing: IncomingMailing, accept_referee: bool, set_aside: bool
) -> ExtendedLog | None:
    """None if the copy has all of it."""
    file, mine = copy.file, copy.ledger
    log, start = file.document.value, mailing.first - 1
    have = log["entries"]
    incoming = _sealed_part(mailing, have)
    if mailing.log is not None and opening_hash(mailing.log) != mine.opening:
        raise CommandError("that log's scenario or players are not those of this copy", BROKEN_RULE)
    if start > mine.sealed:
        raise CommandError(
            f"the mailing is out of order: it begins at entry {mailing.first}, and this copy is sealed "
            f"to entry {mine.sealed}; mailing {len(mine.mailings) + 1} must be received first"
        )
    pairs = enumerate(zip(have[start:], incoming, strict=False), start)
    shared = next(
        (at for at, (ours, theirs) in pairs if entries_hash([ours]) != entries_hash([theirs])),
        min(len(have), start + len(incoming)),
    )
    if shared == start + len(incoming):
        return None
    entries = [*have[:shared], *incoming[shared - start :]]
    try:
        longer = as_loaded(file.document.source.path, {**log, "entries": entries}, file.board_folder)
    except CommandError as error:
        raise CommandError(f"the mailing has been altered, or needs a newer verifier: {error}") from error
    theirs = ledger_of(longer, earlier=mine)
    if theirs.broken:
        raise CommandError(f"the mailing is refused: {theirs.broken[1].message} [seal-broken]", BROKEN_RULE)
    if shared < len(have):
        _refuse_to_displace(mine, theirs, shared, len(have), set_aside)
    if not accept_referee:
        _refuse_new_referee(theirs, longer.entries, shared)
    first = min(shared, max(mine.sealed, theirs.inherited)) if theirs.mailings else shared
    return ExtendedLog(longer, theirs, first + 1, file.entries[shared:])


def _refuse_new_referee(theirs: Ledger, entries: Sequence[Raw], shared: int) -> None:
    """One who joins before play needs no ruling, so he could be the opponent with a second key."""
    for number, entry in enumerate(entries[shared:], shared + 1):
        if entry["type"] == "join" and "side" not in entry and number not in theirs.applicants:
            raise CommandError(
                Advised(
                    f"it enrols a referee, with the key {fingerprint(entry['key'])}, "
                    "whose rulings would bind you; check that with the referee, and ",
                    Recourse.ACCEPT_REFEREE,
                ),
                BROKEN_RULE,
                unless="accept_referee",
            )


def _refuse_to_displace(mine: Ledger, theirs: Ledger, shared: int, length: int, set_aside: bool) -> None:
    for role, member in mine.members.items():
        if shared < member.entry and theirs.members.get(role, member).key != member.key:
            raise CommandError(
                f"it has another key for {role} than the one that joined this copy", BROKEN_RULE
            )
    ours, other = mine.mailing_with(shared + 1), theirs.mailing_with(shared + 1)
    if ours is None:
        problem = f"this copy has {entry_numbers(range(shared + 1, length + 1))}, which you have not sent"
    elif other is None:
        raise CommandError(
            f"that log parts from this copy at entry {shared + 1}, which is sealed here", BROKEN_RULE
        )
    elif ours.signer == other.signer:
        raise CommandError(
            f"this is a fork: {ours.signer} has sealed two different mailings with the number {ours.number} "
            f"({ours.hash[:16]} and {other.hash[:16]}); keep both, for the referee [seal-broken]",
            BROKEN_RULE,
        )
    elif ours is not mine.mailings[-1]:
        raise CommandError(
            f"the mailing is out of order: this copy has gone on from {ours.signer}'s mailing {ours.number}"
        )
    else:
        problem = (
            f"the mailings of {ours.signer} and {other.signer} with the number {ours.number} have crossed, "
            "so agree which one gives way"
        )
    if not set_aside:
        raise CommandError(
            Advised(
                f"{problem}; ", Recourse.SET_ASIDE, ", this copy's own entries are moved to a file of orders"
            ),
            unless="set_aside",
        )
