"""The order of the steps of the rally phase, and each unit's one action in it."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

from verifier.engine.conditions import cites, condition, first_breach
from verifier.findings import Fault
from verifier.rules.starter_kit.codes import HARMLESS_ORDER, OUT_OF_ORDER
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.units.pieces import Piece

RALLY = "Starter Kit 3.1"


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
_STEPS = tuple(RallyStep)  # they count from 1, so `_STEPS[step:]` are those that follow


@condition(OUT_OF_ORDER, RALLY)
def is_late_in_stack(game: StarterKitGame, units: Sequence[Piece], step: RallyStep) -> str | None:
    """A stack recovers, repairs, transfers, self-rallies and is rallied by its leaders, in that order."""
    for unit in units:
        for later in _STEPS[step:]:
            if entry := game.phase.rally_steps.get((unit.side, unit.hex, later)):
                return (
                    f"{_WORDS[step]} in {game.where(unit)} follows {_WORDS[later]} there (entry {entry}), "
                    "but comes before it in the rally phase"
                )
    return None


@condition(HARMLESS_ORDER, RALLY)
def is_late_in_phase(game: StarterKitGame, units: Sequence[Piece], step: RallyStep) -> str | None:
    """All stacks finish one step before the next, and the side whose turn it is goes first in each."""
    side = units[0].side
    too_soon = [(side, later) for later in _STEPS[step:]]
    if side == game.now.side:
        too_soon += ((game.opponent(side), other) for other in (step, *_STEPS[step:]))
    for actor, other in too_soon:
        if entry := game.phase.rally_steps.get((actor, None, other)):
            return (
                f"{_WORDS[step]} by {side} should have come before {_WORDS[other]} by {actor} (entry {entry})"
            )
    return None


def step_order_faults(game: StarterKitGame, units: Sequence[Piece], step: RallyStep) -> Iterator[Fault]:
    """No step reaches beyond its own stack, so only there is the wrong order an error."""
    if game.phase.rally_steps and (
        breach := first_breach((is_late_in_stack, is_late_in_phase), game, units, step)
    ):
        yield breach.condition.fault(breach.reason)


def record_step(game: StarterKitGame, units: Sequence[Piece], step: RallyStep) -> None:
    if game.now.phase == Phase.RALLY:
        for unit in units:
            game.phase.rally_steps.setdefault((unit.side, unit.hex, step), game.entry)
            game.phase.rally_steps.setdefault((unit.side, None, step), game.entry)


@cites(RALLY)
def busy(game: StarterKitGame, unit: Piece, doing_now: str = "") -> str | None:
    """A unit takes one action in the rally phase, though it may repeat that one."""
    what, entry = game.phase.actions.get(unit, (doing_now, 0))
    if what == doing_now:
        return None
    return f"{unit.id} has had its one action of this phase ({what}, entry {entry})"


def take_action(game: StarterKitGame, units: Sequence[Piece], what: str) -> None:
    if game.now.phase == Phase.RALLY:
        for unit in units:
            game.phase.actions.setdefault(unit, (what, game.entry))
