"""Stops a mailing that would waste a mail: an empty one, or one that leaves its sender's own duty undone."""

from collections.abc import Iterator, Sequence

from verifier.engine.entries import Raw
from verifier.engine.position import doing
from verifier.errors import CommandError
from verifier.judging.judged_log import JudgedLog
from verifier.judging.sealed_log import SealedLog
from verifier.sealed.kinds import REFEREE
from verifier.text.recourse import Advised, Recourse

_SAYING_NOTHING = ("note", "join")
_AWAITING_AN_ANSWER = ("protest", "ruling", "agree", "end")


def refuse_unready(log: SealedLog) -> None:
    """For the last mailing of a log that is not yet saved."""
    mailing = log.ledger.mailings[-1]
    if mailing.signer == REFEREE or mailing.requests:
        return
    entries = log.file.entries[mailing.first - 1 : mailing.entry - 1]
    if not _awaits_an_answer(log, entries) and (duty := next(duties_of(log, mailing.signer), None)):
        raise CommandError(
            Advised(f"nothing is sealed: {duty}; order that first, or ", Recourse.SEND_AS_IS), unless="as_is"
        )
    if all(entry["type"] in _SAYING_NOTHING for entry in entries) and not log.game.ending:
        held = "only notes" if any(entry["type"] == "note" for entry in entries) else "no orders"
        raise CommandError(
            Advised(
                f"nothing is sealed: the mailing holds {held}, and would count as a pass; give your orders, ",
                Recourse.PASS,
                ", or ",
                Recourse.SEND_AS_IS,
            ),
            unless="as_is",
        )


def _awaits_an_answer(log: SealedLog, entries: Sequence[Raw]) -> bool:
    """To a dispute or a proposal, to dice, or to a move that the opponent may interrupt."""
    first, game = log.ledger.mailings[-1].first, log.game
    kinds = {entry["type"] for entry in entries}
    return bool(
        game.ending
        or game.owed.rolls
        or log.waiting
        or kinds.intersection(_AWAITING_AN_ANSWER)
        or any(number >= first for number in log.proposals())
        or ("move" in kinds and log.history.kinds.interrupting)
    )


def duties_of(log: JudgedLog, side: str) -> Iterator[str]:
    """Those that fall due in this phase, and for which he need not wait."""
    game = log.game
    unplaced = [unit for unit in game.position.units.values() if unit.awaits_setup]
    own = [unit for unit in unplaced if unit.side == side]
    if own and own == unplaced:  # otherwise the opponent may be the one who sets up first
        yield f"{doing(own, 'are', 'is')} still to be set up"
    due = [(debtors[0].side, duty) for duty in game.duties([game.now]) if (debtors := duty.debtors())]
    # In what the phase itself requires, the player whose turn it is goes first.
    ahead = {duty.what for debtor, duty in due if debtor == game.now.side != side and duty.entry is None}
    for debtor, duty in due:
        if debtor == side and duty.phase == game.now.phase and duty.what not in ahead:
            yield duty.describe()
