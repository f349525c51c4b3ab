"""The steps of the enemy's moves at which a player could still act."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.engine.entries import Raw, names
from verifier.engine.entry_types import Role
from verifier.engine.position import Unit, ids
from verifier.hexes.coordinates import Hex
from verifier.judging.draft import Draft
from verifier.orders.grammar import grammar_of
from verifier.orders.headings import is_yet_to_answer


class MoveStep(NamedTuple):
    keys: Raw  # those with which an entry names it
    hex: Hex
    words: str
    movers: Sequence[Unit]


def _open_moves(draft: Draft) -> Iterator[tuple[int, Raw]]:
    """By mail, those since his last mailing. Otherwise the latest, while the phase lasts."""
    log = draft.log
    if log.ledger and log.ledger.mailings:
        if not is_yet_to_answer(draft, even_in_part=True):
            return
        own = (each.entry for each in reversed(log.ledger.mailings) if each.signer == log.writer)
        numbers = range(max(next(own, 0), log.ledger.inherited) + 1, log.ledger.sealed + 1)
    elif draft.game.now.phase == grammar_of(draft.rules).dialect.move_phase:
        begun = (
            draft.game.progress[unit].entry for unit in draft.game.may_carry_on if unit in draft.game.progress
        )
        numbers = range(min(begun, default=len(draft.entries) + 1), len(draft.entries) + 1)
    else:
        return
    for number in numbers:
        if draft.entries[number - 1]["type"] == "move" and log.counts(number):
            yield number, draft.entries[number - 1]


def has_moves_to_answer(draft: Draft) -> bool:
    return bool(draft.rules.types_with(Role.INTERRUPTS)) and any(_open_moves(draft))


def open_steps(draft: Draft, units: Sequence[Unit]) -> list[MoveStep]:
    """Whether these units could act there shows only when the order is played at that step."""
    game, steps = draft.game, []
    for number, move in _open_moves(draft):
        movers = list(filter(None, map(game.find_unit, names(move["units"]))))
        if not movers or movers[0].side == units[0].side:
            continue
        here, entered = None, set()
        for index, token in enumerate(move.get("path") or [move["to"]], 1):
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
