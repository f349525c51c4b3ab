"""How one entry is judged, and then applied."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from verifier.engine.codes import CLAIM_MISMATCH, WRONG_PHASE, WRONG_SIDE
from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.position import Unit, doing, ids
from verifier.findings import Fault, Rule
from verifier.prose import listing, quote


class Stray(NamedTuple):
    """An entry made out of turn. A run of them with the same side and phases has one cause."""

    fault: Fault
    side: str
    phases: tuple[str, ...]


class Ruling:
    """One entry, judged. Making a ruling only reads the game, and `apply` alone changes it.

    A constructor raises FaultError if the entry cannot be played at all.
    """

    faults: Sequence[Fault] = ()
    actors: Sequence[Unit] = ()
    side: str | None = None  # whose entry it is, where the actors do not say
    timed = False  # whether it belongs to a side and a phase
    stray: Stray | None = None  # set if it is timed, and out of turn
    begins_play = True
    allowed_after_end = False

    def overtaken(self, game: Game[Any]) -> Sequence[int]:
        """The tickets of the rolls that it is too late to make once this entry is played."""
        return game.owed.tickets_concerning(self.actors)

    def apply(self) -> None:
        """Play the entry as the players did, whatever its faults."""

    def workings(self) -> Iterable[str]:
        """The arithmetic, a line at a time. Asked for before `apply`."""
        return ()


def out_of_turn(
    game: Game[Any], units: Sequence[Unit], verb: str, phases: tuple[str, ...], side: str | None
) -> Stray | None:
    """Judge units that may act only in these phases, and only if they are of this side (None: either)."""
    now = game.now
    for unit in units:
        if side is not None and unit.side != side:
            strangers = [each for each in units if each.side != side]
            message = (
                f"{doing(strangers, 'are', 'is')} {unit.side}, but in {now} only {side} units may {verb}"
            )
            if side == now.side and len(strangers) == len(units):
                message += _heading_hint(phases[0], unit.side)
            return Stray(WRONG_SIDE.fault(message), unit.side, phases)
    if now.phase in phases:
        return None
    message = f"{ids(units)} cannot {verb} in {now}: that belongs in the {listing(phases, 'or')} phase"
    # An entry that belongs in a phase gone by is more likely an afterthought.
    order = game.scenario.calendar.phases
    if ahead := [phase for phase in order[order.index(now.phase) :] if phase in phases]:
        message += _heading_hint(ahead[0], now.side)
    return Stray(WRONG_PHASE.fault(message), units[0].side, phases)


def _heading_hint(phase: str, side: str) -> str:
    heading = f'{{"type": "phase", "phase": {quote(phase)}, "side": {quote(side)}}}'
    return f"; if a phase entry was forgotten, add one that names its side: {heading}"


class Truth(NamedTuple):
    """The right value of something that can be claimed, and how it comes about."""

    value: object
    working: str = ""


def wrong_claims(claims: Raw, truths: Mapping[str, Truth]) -> list[str]:
    return [key for key, truth in truths.items() if key in claims and claims[key] != truth.value]


def claim_faults(
    subject: str, claims: Raw, truths: Mapping[str, Truth], wrong: Sequence[str], rule: Rule = CLAIM_MISMATCH
) -> Iterator[Fault]:
    """One fault for all the wrong claims of an entry, if there are any."""
    if wrong:
        parts = (
            f"{key} is claimed as {quote(claims[key])} but is {quote(truths[key].value)}"
            + (f" [{truths[key].working}]" if truths[key].working else "")
            for key in wrong
        )
        yield rule.fault(
            f"{subject}: {'; '.join(parts)}",
            ("claims", wrong[0]),
            claimed={key: claims[key] for key in wrong},
            actual={key: truths[key].value for key in wrong},
        )
