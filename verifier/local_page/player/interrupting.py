"""The steps of the enemy's moves at which a player could still act."""

from collections.abc import Sequence
from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.engine.entry_types import Role
from verifier.engine.position import Unit, ids
from verifier.hexes.coordinates import Hex
from verifier.judging.draft import Draft
from verifier.orders.headings import enemies_moving, open_moves, steps_of


class MoveStep(NamedTuple):
    keys: Raw  # those with which an entry names it
    hex: Hex
    words: str
    movers: Sequence[Unit]


def has_moves_to_answer(draft: Draft) -> bool:
    return bool(draft.rules.types_with(Role.INTERRUPTS)) and any(open_moves(draft))


def open_steps(draft: Draft, units: Sequence[Unit]) -> list[MoveStep]:
    """Whether these units could act there shows only when the order is played at that step."""
    game, steps = draft.game, []
    for number, move in open_moves(draft):
        movers = enemies_moving(draft, move, units[0].side)
        if not movers:
            continue
        here, entered = None, set()
        for index, token in enumerate(steps_of(move), 1):
            place = game.grid.find(token)
            here = here if place is None else place
            if here is None:
                continue
            keys = {"during": number, **({"step": index} if here in entered else {})}
            what = (
                f"entering {game.names[here]}"
                if place is not None
                else f"{token.replace('-', ' ')} in {game.names[here]}"
            )
            steps.append(MoveStep(keys, here, f"{ids(movers)}: {what} (entry {number})", movers))
            entered.add(here)
    return steps


def sees(draft: Draft, units: Sequence[Unit], place: Hex) -> bool:
    hexes = {unit.hex for unit in units if unit.hex is not None and unit.hex != place}
    views = (draft.rules.glance(draft.game, each, place) for each in hexes)
    return not any(view and view.blocked for view in views)
