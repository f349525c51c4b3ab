"""The order of the steps of the rally phase."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

from verifier.findings import Fault
from verifier.rules.starter_kit.codes import HARMLESS_ORDER, OUT_OF_ORDER
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.units.pieces import Piece


class RallyStep(IntEnum):
    RECOVERY = 1
    REPAIR = 2
    TRANSFER = 3
    SELF_RALLY = 4
    RALLY_BY_LEADER = 5


_WORDS = {
    RallyStep.RECOVERY: "a recovery",
    RallyStep.REPAIR: "a repair",
    RallyStep.TRANSFER: "a transfer",
    RallyStep.SELF_RALLY: "a self-rally",
    RallyStep.RALLY_BY_LEADER: "a rally by a leader",
}


def step_order_faults(game: StarterKitGame, units: Sequence[Piece], step: RallyStep) -> Iterator[Fault]:
    """Starter Kit 3.1: the steps come in order, the attacker first in each.

    No step reaches beyond its own stack, so only there is the wrong order an error.
    """
    taken = game.phase.rally_steps
    if not taken:
        return
    later = [each for each in RallyStep if each > step]
    for unit in units:
        for other in later:
            if entry := taken.get((unit.side, unit.hex, other)):
                message = (
                    f"{_WORDS[step]} in {game.where(unit)} follows {_WORDS[other]} there (entry {entry}), "
                    "but comes before it in the rally phase"
                )
                yield OUT_OF_ORDER.fault(message)
                return
    side = units[0].side
    too_soon = [(side, other) for other in later]
    if side == game.now.side:
        too_soon += ((game.opponent(side), other) for other in (step, *later))
    for actor, other in too_soon:
        if entry := taken.get((actor, None, other)):
            yield HARMLESS_ORDER.fault(
                f"{_WORDS[step]} by {side} should have come before {_WORDS[other]} by {actor} (entry {entry})"
            )
            return


def record_step(game: StarterKitGame, units: Sequence[Piece], step: RallyStep) -> None:
    if game.now.phase == Phase.RALLY:
        for unit in units:
            game.phase.rally_steps.setdefault((unit.side, unit.hex, step), game.entry)
            game.phase.rally_steps.setdefault((unit.side, None, step), game.entry)


def busy(game: StarterKitGame, unit: Piece, doing_now: str = "") -> str | None:
    """Why a unit has no action left in the rally phase. One of a kind that it may repeat is no bar."""
    what, entry = game.phase.actions.get(unit, (doing_now, 0))
    return (
        None
        if what == doing_now
        else f"{unit.id} has had its one action of this phase ({what}, entry {entry})"
    )


def take_action(game: StarterKitGame, units: Sequence[Piece], what: str) -> None:
    for unit in units if game.now.phase == Phase.RALLY else ():
        game.phase.actions.setdefault(unit, (what, game.entry))
